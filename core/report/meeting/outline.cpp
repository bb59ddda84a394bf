#include "core/report/meeting/outline.h"

#include "core/report/numbers.h"

namespace midcourse {
namespace {

void addParagraph(Passage& passage, Style style, const std::string& text) {
    if (!text.empty())
        passage.emplace_back(Paragraph{style, text});
}

/// A sentence may end its own line.
std::string runOn(const std::vector<std::string>& sentences) {
    std::string text;
    for (const std::string& sentence : sentences)
        text += (text.empty() || text.back() == '\n' || sentence.empty() ? "" : " ") + sentence;
    return text;
}

Passage captioned(const Section& section, const std::string& figureLabel, const std::string& tableLabel) {
    Passage passage;
    const std::string& label = section.figure ? figureLabel : tableLabel;
    addParagraph(passage, Style::Heading,
                 label.empty() || section.title.empty() ? label + section.title : label + " · " + section.title);
    addParagraph(passage, Style::Lead, capitalised(section.subtitle));
    if (section.figure)
        passage.emplace_back(&*section.figure);
    if (section.figure && section.table && !tableLabel.empty())
        addParagraph(passage, Style::Lead, tableLabel + " · The numbers of " + figureLabel);
    if (section.table)
        passage.emplace_back(&*section.table);
    addParagraph(passage, Style::Body, runOn(section.sentences));
    addParagraph(passage, Style::Note, runOn(section.notes));
    return passage;
}

std::string chapterTitle(const Report& report, std::size_t chapter) {
    return (report.chapters.size() > 1 ? std::to_string(chapter + 1) + "  " : "") + report.chapters[chapter].title;
}

Leaves openingOf(const Report& report) {
    Leaves opening{report.cover ? Leaves::Cover : Leaves::Flowing, {{}}};
    addParagraph(opening.passages.back(), Style::Kind, report.kind);
    addParagraph(opening.passages.back(), Style::Title, report.title.empty() ? "Untitled trial" : report.title);
    addParagraph(opening.passages.back(), Style::Subtitle, report.subtitle);
    if (!report.cover)
        return opening;
    opening.passages.push_back({&*report.cover});
    Contents contents;
    for (std::size_t chapter = 0; chapter < report.chapters.size(); ++chapter)
        contents.chapters.push_back(chapterTitle(report, chapter));
    opening.passages.push_back({Paragraph{Style::Kind, "Contents"}, contents});
    return opening;
}

} // namespace

Passage passageOf(const Section& section) {
    return captioned(section, "", "");
}

bool hasHeadings(const Table& table) {
    return std::ranges::count(table.header, "") < std::ssize(table.header);
}

std::vector<Leaves> outlineOf(const Report& report) {
    std::vector<Leaves> all{openingOf(report)};
    if (report.cover)
        all.push_back({report.summaryPage ? Leaves::OnePage : Leaves::Flowing});
    if (report.verdict && !report.summaryPage)
        all.back().passages.push_back({&*report.verdict});
    int figures = 0;
    int tables = 0;
    const auto label = [&](bool present, const char* kind, int& count) {
        return present && report.cover ? kind + std::to_string(++count) : "";
    };
    for (std::size_t number = 0; number < report.chapters.size(); ++number) {
        const Chapter& chapter = report.chapters[number];
        if (number == 1 && report.summaryPage)
            all.emplace_back();
        Passage lead;
        addParagraph(lead, Style::Chapter, chapterTitle(report, number));
        if (number == 0 && report.summaryPage) {
            addParagraph(lead, Style::Lead, report.subtitle);
            if (report.verdict)
                lead.emplace_back(&*report.verdict);
        }
        if (!chapter.comment.empty())
            addParagraph(lead, Style::Body, "The statistician comments: " + chapter.comment);
        if (lead.size() > 1)
            all.back().passages.push_back(std::exchange(lead, {}));
        for (const Section& section : chapter.sections) {
            const std::string figureLabel = label(section.figure.has_value(), "Figure ", figures);
            std::ranges::move(captioned(section, figureLabel, label(section.table.has_value(), "Table ", tables)),
                              std::back_inserter(lead));
            all.back().passages.push_back(std::exchange(lead, {}));
        }
    }
    return all;
}

} // namespace midcourse
