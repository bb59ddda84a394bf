#pragma once

#include "core/conduct/conduct.h"
#include "core/report/advice_words.h"
#include "core/report/meeting/shown_look.h"
#include "core/report/section.h"

#include <set>

namespace midcourse {

inline constexpr const char* unblindedMark = "CONFIDENTIAL: unblinded results, for the committee alone";
inline constexpr const char* codedMark = "CONFIDENTIAL: results by coded arm, for the committee alone";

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
    bool summaryPage = false; ///< the first chapter has a page to itself
    std::vector<Chapter> chapters{};
    std::optional<Table> cover{}; ///< its facts; a report with a cover also has contents and numbered captions
    bool rough = false;           ///< it was asked to be, and has simulated figures
};

enum class ReportKind { Closed, Open, Design, Letter, Key };

struct ReportPart {
    const char* id;
    const char* title;
};
/// What can be chosen, and commented on.
std::vector<ReportPart> partsOf(ReportKind kind, bool coded = false);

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
    std::string author{};
    std::string date{}; ///< of the report, as year-month-day
    ArmOrder letters{}; ///< codes the arms of a closed report, and is needed for their key
    bool rough = false; ///< its simulated figures may come from a few trials
};

/// Throws a Refusal if the trial has not what that kind of report needs.
Report reportOf(const Trial& trial, const ReportOptions& options);

} // namespace midcourse
