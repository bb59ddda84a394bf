#include "core/report/subgroup_sections.h"

#include "core/decision/subgroups.h"
#include "core/model/row_form.h"
#include "core/report/forest.h"
#include "core/report/numbers.h"

namespace midcourse {
namespace {

std::vector<std::string> sizeCells(const Data& summary) {
    std::vector<std::string> cells(summary.n.size());
    for (std::size_t arm = 0; arm < cells.size(); ++arm)
        cells[arm] =
            (summary.events.empty() ? "" : groupedText(summary.events[arm]) + "/") + groupedText(summary.n[arm]);
    return cells;
}

} // namespace

Section subgroupsSection(const Model& model, const Data& data, std::span<const Subgrouping> all, double level) {
    const Wording words(model);
    Forest forest(words.scale(), level, model.trial().arms);
    Table table{{"Subgroups by", "Probability that the effect differs", "Test of interaction, p"}};
    constexpr double likely = 0.8;
    std::vector<std::string> differing;
    for (const Subgrouping& by : all) {
        const SubgroupAnalysis analysis = analyseSubgroups(model, data, by);
        for (const auto& [name, summary, own, shrunken] : analysis.subgroups) {
            Forest::Row row{by.column, sizeCells(summary), own};
            row.name.append(": ").append(name);
            if (shrunken)
                row.shrunken = {shrunken->quantile(0.5), shrunken->equalTails(level)};
            forest.add(std::move(row));
        }
        table.rows.push_back({by.column, analysis.differs ? percentText(*analysis.differs) : noValue,
                              analysis.interactionP ? decimalText(*analysis.interactionP) : noValue});
        if (analysis.differs >= likely)
            differing.push_back(by.column);
    }
    forest.addOverall({"All patients", sizeCells(model.summary(data)), model.estimateOf(data)});
    return {
        .title = "The effect in subgroups",
        .subtitle = std::string(hasEvents(*kindOf(model.endpoint())) ? "events/patients" : "patients") + " in each arm",
        .figure = forest.figure(words.axisTitle(), "Subgroup alone"),
        .table = table,
        .sentences = {differing.empty()
                          ? "The data give no strong sign that the effect differs between these subgroups."
                          : "The effect probably differs by " + listText(differing) + ".",
                      "A shrunken estimate allows for the play of chance among subgroups, and is the more reliable."},
        .notes = {"From the plan’s model in each subgroup, with no prior on the overall effect, and with " +
                  thresholdText(level) +
                  " intervals. Before the data, it was as likely as not that the effect differs."}};
}

std::optional<Section> plannedSubgroupsSection(const Study& study) {
    if (study.endpoint().subgroups.empty() || study.model().isEmpty(study.data()))
        return std::nullopt;
    return subgroupsSection(study.model(), study.data(), study.endpoint().subgroups, study.level());
}

} // namespace midcourse
