#pragma once

#include "core/report/meeting/report.h"

#include <variant>

// A report as the run of paragraphs, figures and tables that every format writes out.
namespace midcourse {

enum class Style { Kind, Title, Subtitle, Chapter, Heading, Lead, Body, Note };

struct Paragraph {
    Style style = Style::Body;
    std::string text;
};
struct Contents {
    std::vector<std::string> chapters; ///< as their paragraphs have them
};
using Element = std::variant<Paragraph, const Figure*, const Table*, const TrialVerdict*, Contents>;

/// What belongs together on a page.
using Passage = std::vector<Element>;

/// Each begins a new page.
struct Leaves {
    enum Kind { Cover, OnePage, Flowing };
    Kind kind = Flowing;
    std::vector<Passage> passages{};
};

/// It refers to the report.
std::vector<Leaves> outlineOf(const Report& report);
/// With no number in its caption.
Passage passageOf(const Section& section);
/// A table whose headings are all empty is drawn without them.
bool hasHeadings(const Table& table);

} // namespace midcourse
