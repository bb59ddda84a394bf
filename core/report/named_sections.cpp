#include "core/report/named_sections.h"

#include "core/report/design_tables.h"
#include "core/report/plan/behaviour_table.h"
#include "core/report/plan/boundary_table.h"

namespace midcourse {

namespace {

std::string unitsCounted(const FoundDesign& found) {
    return std::string(Wording(*makeModel(found.trial, found.trial.endpoints.front())).unit()) + "s";
}

void explainHarmSearch(Section& section, const FoundDesign& found, const std::optional<BetterDesign>& better) {
    section.sentences = {better
                             ? "Within the same limit on false alarms, and with at least the same chance of detection, "
                               "the search’s boundary treats " +
                                   fixedText(better->saved, 1) + " fewer patients on average at the rate to detect."
                             : "The search finds no boundary that stops sooner within the same limit on false alarms "
                               "and with the same chance of detection."};
    section.notes.push_back("The figures are those of the rule on " +
                            inQuotes(found.trial.endpoints[found.endpoint].name) +
                            " by itself. Sizes are in patients, and the average is at the rate to detect.");
}

void explainSearch(Section& section, const FoundDesign& found, const std::optional<BetterDesign>& better) {
    const std::string units = unitsCounted(found);
    const std::string limits = found.goal.falseNoGo ? "limits on a false go and a false no-go" : "limit on the error";
    section.sentences = {better
                             ? "Within the same " + limits + ", and with a power of at least " +
                                   percentText(found.goal.power) + ", the search saves " + fixedText(better->saved, 1) +
                                   " " + units + " on average where there is no benefit."
                             : "The search finds no design that needs fewer " + units +
                                   " within the same limits on error and power."};
    section.notes.push_back(
        "Sizes are in " + units + ", and the average is where there is no benefit. The error holds " +
        (found.goal.binding ? "if every futility stop is obeyed." : "even if futility stops are overridden."));
}

} // namespace

Section namedComparison(const NamedDesign& design, const FoundDesign& found,
                        const std::optional<BetterDesign>& better) {
    const DesignGoal& goal = found.goal;
    const Endpoint& primary = found.trial.endpoints.front();
    const bool joint = !goal.harm && !endpointsBehindVerdict(found.trial, primary).empty();
    const bool verdicts = !goal.harm && !primary.noGo.empty();
    Table table{{"", "Looks", "At most", "On average", joint ? "Error*" : "Error", "Power"}};
    if (goal.harm)
        table.header = {"", "At most", "On average", "False alarms", "Detection"};
    else if (verdicts)
        table.header = {"", "Looks", "At most", "On average", "False go", "Power", "False no-go"};
    const auto addRow = [&](const std::string& name, const Trial& trial) {
        const DesignScore score = scoreOf(trial, goal, found.endpoint);
        const auto& plan = trial.endpoints.front().plan;
        std::vector<Cell> row{name, groupedText(plan.back().total()), fixedText(score.expectedSize, 1),
                              percentText(shortOfCertain(score.error), goal.alpha), designChance(score.power)};
        if (!goal.harm)
            row.emplace(row.begin() + 1, groupedText(std::ssize(plan)));
        if (verdicts)
            row.emplace_back(designChance(score.falseNoGo));
        table.rows.push_back(std::move(row));
    };
    addRow("As named", found.trial);
    if (better)
        addRow("The search’s best", better->trial);
    Section section{.id = "named", .title = design.title, .table = std::move(table), .notes = found.sentences};
    (goal.harm ? explainHarmSearch : explainSearch)(section, found, better);
    if (joint)
        section.notes.emplace_back("* With both endpoints at their cuts, which is what BOP2 limits.");
    return section;
}

std::vector<Section> designAtAGlance(const Trial& trial) {
    const EndpointResults results(trial, 0, {});
    constexpr int quickTrials = 10'000;
    const Study study(results, {.trials = quickTrials});
    std::vector<Section> sections{behaviourTable(study), trialBoundaryTable(study.judge())};
    sections[0].id = "behaviour";
    sections[1].id = "boundaries";
    return sections;
}

} // namespace midcourse
