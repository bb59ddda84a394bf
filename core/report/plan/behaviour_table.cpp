#include "core/report/plan/behaviour_table.h"

#include "core/report/design_tables.h"

namespace midcourse {
namespace {

struct EndingColumn {
    std::string title;
    std::function<double(const Performance&)> chance;
};

std::vector<EndingColumn> endingColumns(const TrialDesign& design) {
    if (watchesOnly(design))
        return {{"Harm", &Performance::harm}};
    const auto verdict = [](FinalVerdict which) { return [=](const Performance& at) { return at.verdict(which); }; };
    if (design.leader().noGo)
        return {{"Go", verdict(FinalVerdict::Go)},
                {"Consider", verdict(FinalVerdict::Consider)},
                {"No-go", verdict(FinalVerdict::NoGo)}};
    std::vector<EndingColumn> columns{{"Success", &Performance::success}};
    if (design.byArm())
        columns.push_back({"False success", [](const Performance& at) {
                               return at.family->allActive ? std::nan("") : at.family->falseSuccess;
                           }});
    else if (std::ranges::count(stopsOf(design), Stop::Futility) > 0)
        columns.push_back({"Futility", [](const Performance& at) { return at.stop(Stop::Futility); }});
    if (design.stopsFor(Stop::Harm))
        columns.push_back({"Harm", &Performance::harm});
    return columns;
}

/// "20%, 15%", or "45% v 30%"
std::string briefTruths(const TrialDesign& design, const World& world) {
    std::vector<std::string> truths;
    truths.reserve(design.parts.size());
    for (std::size_t part = 0; part < design.parts.size(); ++part) {
        const Truth& truth = world.beliefs[part].truth;
        truths.push_back(truth.size() == 2
                             ? shortText(100 * truth[0]) + "%\u00a0v\u00a0" + shortText(100 * truth[1]) + "%"
                             : Wording(*design.parts[part].model).truth(truth));
    }
    return listText(truths, ", ");
}

} // namespace

Section behaviourTable(const Study& study) {
    const TrialDesign& design = study.judge().design();
    const Study::Scenarios& all = study.atScenarios();
    const std::vector<EndingColumn> columns = endingColumns(design);
    Table table{{"Scenario", "Truth"}, {}, {0, 1}};
    std::ranges::transform(columns, std::back_inserter(table.header), &EndingColumn::title);
    table.header.push_back(capitalised(study.words().unit()) + "s");
    for (std::size_t i = 0; i < all.worlds.size(); ++i) {
        const Performance& at = all.performances[i];
        std::vector<Cell> row{all.worlds[i].name, {briefTruths(design, all.worlds[i]), Tone::Muted}};
        for (const EndingColumn& column : columns)
            row.emplace_back(std::isnan(column.chance(at)) ? noValue : bareChance(at, column.chance(at)), Tone::Plain,
                             &column == columns.data());
        row.emplace_back(at.expectedSize < 100 && at.expectedSizeError == 0
                             ? fixedText(at.expectedSize, 1)
                             : groupedText(std::llround(at.expectedSize)));
        table.rows.push_back(std::move(row));
    }
    if (design.byArm()) {
        // So many true values do not fit, so the column says of how many arms the aim is true.
        table.header[1] = design.protocol().aim().best ? "Best arm" : "Arms that work";
        for (std::size_t i = 0; i < all.worlds.size(); ++i) {
            const auto& arms = all.performances[i].family->arms;
            const auto active = std::ranges::count_if(arms, &ArmPerformance::active);
            std::string& text = table.rows[i][1].text =
                active == 0 ? "none" : std::to_string(active) + " of " + std::to_string(design.arms.size());
            if (active == 1)
                text = design.trial->arms[std::ranges::find_if(arms, &ArmPerformance::active) - arms.begin()];
        }
    }
    const Performance& simulated = *std::ranges::max_element(all.performances, {}, &Performance::trials);
    return {.title = "How the whole trial behaves",
            .subtitle = simulated.trials == 0 ? "exact, with every rule counted"
                                              : countText(simulated.trials, "trial") + ", ± " +
                                                    fixedText(100 * simulated.chance(0.5).standardError, 1) + " points",
            .table = std::move(table)};
}

} // namespace midcourse
