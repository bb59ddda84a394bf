#include "core/report/meeting/outcome_section.h"

#include "core/model/keep_arms.h"
#include "core/model/outcome_type.h"
#include "core/model/row_form.h"
#include "core/report/arms/arm_words.h"
#include "core/report/catalogue.h"
#include "core/report/numbers.h"

namespace midcourse {
namespace {

std::string wholePercentOf(const Data& data, std::size_t arm) {
    const double percent = 100.0 * data.events[arm] / data.n[arm];
    return fixedText(percent, percent > 0 && std::min(percent, 100 - percent) < 5 && data.n[arm] > 100 ? 1 : 0) + "%";
}

Figure barsByArm(const Trial& trial, const Data& data) {
    // A shorter axis would make much of a few events.
    constexpr double leastHeight = 20;
    Figure figure{{.range = {-0.7, static_cast<double>(trial.arms.size()) - 0.3}}, {"Patients (%)", {0, leastHeight}}};
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
        const auto x = static_cast<double>(arm);
        figure.x.ticks.emplace_back(x, trial.arms[arm]);
        if (data.n[arm] == 0)
            continue;
        const double percent = 100.0 * data.events[arm] / data.n[arm];
        figure.series.push_back({.kind = Series::Kind::Bars,
                                 .tone = toneOfArm(trial, arm),
                                 .points = {{x, percent}},
                                 .name = trial.arms[arm],
                                 .width = 0.5});
        figure.headlines.push_back({x, wholePercentOf(data, arm),
                                    groupedText(data.events[arm]) + " of " + groupedText(data.n[arm]),
                                    toneOfArm(trial, arm)});
        figure.y.range.high = std::max(figure.y.range.high, std::min(1.08 * percent, 100.0));
    }
    return figure;
}

} // namespace

bool hasDataByArm(const Model& model, const Data& data) {
    return typeOf(model.endpoint()).severalArms && (readsTables(model.endpoint()) || !hasControl(model.trial()) ||
                                                    data.events.size() == model.trial().arms.size());
}

Section outcomeSection(const Model& model, const Data& data) {
    constexpr std::size_t mostInTitle = 4;
    const Trial& trial = model.trial();
    const OutcomeType& type = typeOf(model.endpoint());
    if (!hasDataByArm(model, data) || (trial.arms.size() == 1 && !type.yesNo && !type.severalArms->picture))
        return {.id = "outcomes", .title = "So far: " + describeData(model, data)};
    Section section{.id = "outcomes"};
    Table table{{"Arm", "So far"}, {}, {0, 1}};
    std::vector<std::string> parts;
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
        table.rows.push_back({{trial.arms[arm], Tone::Plain, true}, armData(model, data, arm)});
        if (!type.yesNo || data.n[arm] > 0)
            parts.push_back(
                (type.yesNo ? wholePercentOf(data, arm) : type.severalArms->describe(model.summary(data), arm)) +
                (trial.arms.size() > 1 ? " on " + trial.arms[arm] : " of the patients"));
    }
    if (type.yesNo)
        section.figure = barsByArm(trial, data);
    else if (type.severalArms->picture)
        section = type.severalArms->picture(model, data);
    else
        section.table = std::move(table);
    section.title = parts.size() > mostInTitle
                        ? "The outcomes in each of " + countText(std::ssize(parts), "arm")
                        : capitalised(listText(parts, parts.size() == 2 ? ", against " : " and "));
    if (type.yesNo && data.pending.total() > 0)
        section.notes = {countText(data.pending.total(), "more patient has", "more patients have") +
                         " no outcome yet."};
    return section;
}

std::optional<Section> outcomeSection(const TrialResults& results, std::size_t endpoint) {
    const Stage stage = results.stage(endpoint);
    const Model& model = results.model(endpoint);
    if (!stage.data || model.isEmpty(*stage.data))
        return std::nullopt;
    const auto& then = armsAt(*results.trial, stage.look);
    if (then.size() == results.trial->arms.size())
        return outcomeSection(model, *stage.data);
    Data widened = *stage.data;
    keepArms(widened, model.endpoint(), widening(then, *results.trial));
    return outcomeSection(model, widened);
}

} // namespace midcourse
