#pragma once

#include "core/report/meeting/shown_look.h"

#include <set>

namespace midcourse {

struct Chapter {
    std::string title;
    std::vector<Section> sections{};
    std::string comment{}; ///< the statistician's
};

/// A document for people, before it has a format.
struct Report {
    std::string title;
    std::string kind; ///< "Closed report"
    std::string subtitle;
    std::string mark; ///< on every page
    bool confidential = false;
    std::optional<TrialVerdict> verdict{};
    bool summaryPage = false; ///< the first chapter has the first page to itself
    std::vector<Chapter> chapters{};
};

enum class ReportKind { Closed, Open, Design };

struct ReportPart {
    const char* id;
    const char* title;
};
/// What can be chosen, and commented on.
std::vector<ReportPart> partsOf(ReportKind kind);

struct ReportOptions {
    ReportKind kind = ReportKind::Closed;
    std::optional<std::size_t> look{};
    std::set<std::string> leftOut{}; ///< ids of parts
    std::string version{};
    std::string fileName{}; ///< empty if the trial is not saved as it stands
    std::string fileDigest{};
    std::vector<std::string> findings{}; ///< of the record's audit
    std::vector<std::string> notes{};    ///< of the same
    LookView view = LookView::AsLocked;
};

Report reportOf(const Trial& trial, const ReportOptions& options);

/// One question of a meeting, with its answer in a sentence.
struct Slide {
    std::string question;
    std::string answer;
    Tone tone = Tone::Plain;
    std::string headline{};
    Section section{};
};
std::vector<Slide> slidesOf(const ShownLook& shown);

} // namespace midcourse
