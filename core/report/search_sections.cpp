#include "core/report/search_sections.h"

#include "core/design/harm_calibration.h"
#include "core/model/family.h"
#include "core/report/curves.h"
#include "core/report/design_sections.h"

namespace midcourse {
namespace {

/// The aim's, and where that is not the whole story those of all that the verdict may rest on.
std::vector<std::string> conclusionSentences(const Trial& trial, const Endpoint& own,
                                             const std::map<std::size_t, Endpoint>& others) {
    std::vector<std::string> sentences;
    const auto model = makeModel(trial, own);
    for (const Conclusion& conclusion : own.conclusions)
        if (sentences.empty() || own.conclusions.front().compound() || !own.noGo.empty())
            sentences.push_back(Wording(*model).conclusion(conclusion));
    for (const auto& entry : others)
        for (const Conclusion& conclusion : entry.second.conclusions)
            sentences.push_back(entry.second.name + ": " +
                                Wording(*makeModel(trial, entry.second)).conclusion(conclusion));
    return sentences;
}

} // namespace

Section sampleSizeSection(const Model& model, const SizeGoal& goal, const SizeCurve& curve) {
    const Wording words(model);
    const auto pointAt = [&](std::size_t i) { return Point{1.0 * curve.sizes[i].total(), 100 * curve.chances[i]}; };
    const auto sizeText = [&](std::size_t i) {
        return words.counted(curve.sizes[i]) +
               (curve.sizes[i].size() > 1 ? " (" + Wording::size(curve.sizes[i]) + ")" : "");
    };
    Series line{.tone = Tone::Favourable, .name = "Chance"};
    const std::size_t tried = std::ranges::count_if(curve.chances, [](double chance) { return !std::isnan(chance); });
    for (std::size_t i = 0; i < curve.sizes.size(); i += 1 + tried / 2000)
        if (!std::isnan(curve.chances[i]))
            line.points.push_back(pointAt(i));
    Figure figure{.x = {.title = capitalised(words.unit()) + "s in all",
                        .range = {0, 1.0 * curve.sizes.back().total()},
                        .whole = true},
                  .y = {"Chance of success (%)", {0, 100}},
                  .series = {line, {.kind = Series::Kind::Markers}},
                  .guidelines = {{100 * goal.target, false, Tone::Muted, Stroke::Dashed}}};
    const std::string target = thresholdText(goal.target);
    std::string sentence = "No size up to " + sizeText(curve.sizes.size() - 1) + " reaches " + target + ".";
    if (curve.first) {
        figure.series.back().points.push_back(pointAt(*curve.first));
        figure.labels.push_back({pointAt(*curve.first), "first at " + Wording::size(curve.sizes[*curve.first]),
                                 Tone::Plain, Label::Place::Above});
        sentence = "The chance first reaches " + target + " at " + sizeText(*curve.first) +
                   (!curve.stays                 ? ", but does not stay there."
                    : curve.stays == curve.first ? ", and stays there."
                                                 : ", and stays there from " + sizeText(*curve.stays) + ".");
    }
    if (curve.stays && curve.stays != curve.first) {
        figure.series.back().points.push_back(pointAt(*curve.stays));
        figure.labels.push_back({{pointAt(*curve.stays).x, 100 * goal.target - 6},
                                 "stays from " + Wording::size(curve.sizes[*curve.stays])});
    }
    return {.title = "Sample size",
            .subtitle =
                goal.prior.empty() ? "power at " + words.truth(goal.truth) : "predicted with " + inQuotes(goal.prior),
            .figure = figure,
            .sentences = {sentence},
            .notes = {"Sizes up to " + words.counted(curve.sizes.back()) + " were searched" +
                      (curve.withStops ? ", with every rule counted and the looks at the same fractions." : ".") +
                      (curve.trials > 0
                           ? " Those near the answer had " + countText(curve.trials, "simulated trial") + " each."
                           : "")}};
}

namespace {

std::string amongNulls(const Model& model, const DesignGoal& goal) {
    if (goal.nulls.size() < 2 || model.traits().truthWidth != 2 || isJudgedByArm(model.trial()))
        return goal.nulls.size() < 2 ? "" : " at worst";
    const auto [low, high] = std::ranges::minmax(goal.nulls, {}, [](const Truth& null) { return null[1]; });
    return " at worst, with " + model.trial().arms.back() + " from " + shortText(100 * low[1]) + "% to " +
           shortText(100 * high[1]) + "%";
}

} // namespace

Section calibrationSection(const Trial& original, std::size_t endpoint, const DesignGoal& goal,
                           const Calibration& calibration) {
    Trial trial = original;
    calibration.applyTo(trial, endpoint);
    const auto model = makeModel(trial, trial.endpoints[endpoint]);
    const Wording words(*model);
    const DesignScore& score = calibration.score;
    const std::string error = chanceText(Chance{shortOfCertain(score.error), calibration.errorError},
                                         calibration.errorError > 0 ? std::nullopt : std::optional(goal.alpha));
    const std::string power =
        !goal.alternative
            ? ""
            : chanceText(Chance{shortOfCertain(score.power), calibration.powerError},
                         calibration.powerError > 0 || goal.power == 0 ? std::nullopt : std::optional(goal.power)) +
                  " at " + words.truth(*goal.alternative);
    const bool harm = goal.harm || isSafetyEndpoint(calibration.endpoint);
    Section section{.title = "The calibrated plan"};
    if (!harm)
        section.sentences = conclusionSentences(trial, calibration.endpoint, calibration.others);
    for (const Rule& rule : calibration.endpoint.rules)
        if (!harm || rule.stop == Stop::Harm)
            section.sentences.push_back(words.rule(rule));
    if (original.endpoints[endpoint].stopsFor(Stop::Futility) && !calibration.endpoint.stopsFor(Stop::Futility))
        section.sentences.emplace_back(
            "This design never stops for futility: adopting it removes the plan’s futility rule.");
    if (harm)
        section.sentences.push_back("Its chance of a false alarm is " + error +
                                    (power.empty() ? "" : ", and of detecting harm " + power) + ".");
    else
        section.sentences.push_back(
            (isJudgedByArm(trial) ? "Its chance of a false success of any arm is " : "Its type I error is ") + error +
            (calibration.others.empty() ? amongNulls(*model, goal)
             : goal.everyPartAtCut      ? " if every endpoint is at its limit"
                                        : " at worst") +
            (goal.binding ? " if every futility stop is obeyed" : "") +
            (TrialDesign::about(trial, endpoint).parts.size() > 1 && calibration.others.empty()
                 ? " with no credit for other endpoints’ harm stops"
                 : "") +
            (power.empty() ? "" : ", its power " + power) + ", and with no benefit it needs " +
            fixedText(score.expectedSize, 1) + " " + words.unit() + "s on average.");
    if (!harm && goal.alternative && !calibration.endpoint.noGo.empty())
        section.sentences.push_back("Its chance of a false no-go is " +
                                    percentText(shortOfCertain(score.falseNoGo), goal.falseNoGo) + ".");
    if (calibration.errorError > 0 || calibration.powerError > 0)
        section.notes = {"Figures with ± were confirmed on other simulated trials than those that set the thresholds, "
                         "and give their standard error."};
    return section;
}

Section tradeSection(const Model& model, const std::vector<Calibration>& designs, std::size_t chosen) {
    Series line{.tone = Tone::Neutral};
    Series marks{.kind = Series::Kind::Markers, .tone = Tone::Neutral};
    for (const Calibration& design : designs) {
        marks.points.push_back({design.score.expectedSize, 100 * design.score.power});
        marks.tips.push_back("Power " + designChance(design.score.power) + ", expected size " +
                             fixedText(design.score.expectedSize, 1));
    }
    line.points = marks.points;
    std::ranges::reverse(line.points);
    const auto around = [](double low, double high) {
        return Range{low - 0.12 * (high - low) - 0.5, high + 0.12 * (high - low) + 0.5};
    };
    return {.title = "Power against size",
            .figure = Figure{.x = {capitalised(Wording(model).unit()) + "s needed on average if there is no benefit",
                                   around(line.points.front().x, line.points.back().x)},
                             .y = {"Power (%)", around(line.points.front().y, line.points.back().y)},
                             .series = {line,
                                        marks,
                                        {.kind = Series::Kind::Markers,
                                         .tone = Tone::Favourable,
                                         .points = {marks.points[chosen]},
                                         .width = 1.6,
                                         .tips = {marks.tips[chosen]}}},
                             .labels = {{marks.points[chosen], "chosen", Tone::Favourable, Label::Place::Below}}}};
}

std::vector<Section> comparisonSections(const Study& first, const std::string& firstName, const Study& second,
                                        const std::string& secondName) {
    const Wording& words = first.words();
    const auto truthsIn = [&](const Study::Judged& judged) {
        std::vector<Truth> all;
        std::ranges::transform(judged.worlds, std::back_inserter(all),
                               [&](const World& world) { return first.truthIn(world); });
        return all;
    };
    const auto judged = [](const Study& study, const std::vector<Truth>& at, int share) {
        std::vector<World> worlds;
        std::ranges::transform(at, std::back_inserter(worlds),
                               [&](const Truth& truth) { return worldWith(study.judge().design(), {nullptr, truth}); });
        return study.judge()(worlds,
                             {.simulation = {study.judgeOptions(share).simulation.trials, false}, .withTimes = false});
    };
    const bool safety = watchesOnly(first.judge().design());
    const std::string headline = safety ? "Harm rule met" : "Success";
    const auto chanceIn = [safety](const Performance& at) { return safety ? at.harm() : at.success; };
    const std::vector<Truth> scenarios = truthsIn(first.atScenarios());
    const std::vector<Truth> truths = truthsIn(first.acrossTruths());
    const Axis x =
        measureAxis(words, {first.model().measureOf(truths.front()), first.model().measureOf(truths.back())});
    Section table{.id = "comparison",
                  .title = "Two plans side by side",
                  .table = Table{{"", firstName, secondName}, {{"Looks"}, {"Aim"}, {"Rules"}}, {0, 1, 2}}};
    Section power{.id = "compared-power",
                  .title = safety ? "Alarms of both plans" : "Power of both plans",
                  .figure = Figure{x, {headline + " (%)", {0, 100}}}};
    Section size{.id = "compared-size",
                 .title = "Expected size of both plans",
                 .figure = Figure{x, {capitalised(words.unit()) + "s, on average", {0, 1}}}};
    auto& rows = table.table->rows;
    for (const Truth& truth : scenarios)
        for (const std::string& what : {headline, std::string("Expected size")})
            rows.push_back({what + " at " + words.truth(truth)});

    for (const Study* study : {&first, &second}) {
        std::vector<std::string> sizes;
        std::ranges::transform(plannedSizes(*study->judge().design().leader().model), std::back_inserter(sizes),
                               Wording::size);
        rows[0].emplace_back(sizes.size() > 12 ? countText(std::ssize(sizes), "look") + " up to " + sizes.back()
                                               : listText(sizes));
        rows[1].emplace_back(study->words().conclusion(study->endpoint().conclusions.front()));
        rows[2].emplace_back(study->endpoint().rules.empty() ? "None" : "");
        for (const Rule& rule : study->endpoint().rules)
            rows[2].back().text += (rows[2].back().text.empty() ? "" : " ") + study->words().rule(rule);
        const auto atScenarios = judged(*study, scenarios, 1);
        for (std::size_t i = 0; i < atScenarios.size(); ++i) {
            rows[3 + 2 * i].emplace_back(designChance(atScenarios[i], chanceIn(atScenarios[i])), Tone::Plain, true);
            rows[4 + 2 * i].emplace_back(fixedText(atScenarios[i].expectedSize, 1));
        }
        const auto across = judged(*study, truths, 10);
        for (Section* section : {&power, &size}) {
            Series line{.tone = study == &first ? Tone::FirstArm : Tone::SecondArm,
                        .name = study == &first ? firstName : secondName,
                        .stroke = strokeOf(study == &first ? 0 : 1),
                        .width = 1.2,
                        .inLegend = true};
            for (std::size_t i = 0; i < truths.size(); ++i)
                line.points.push_back({words.scale().shown(first.model().measureOf(truths[i])),
                                       section == &power ? 100 * chanceIn(across[i]) : across[i].expectedSize});
            section->figure->series.push_back(std::move(line));
        }
        size.figure->y.range.high =
            std::max(size.figure->y.range.high, 1.1 * study->judge().design().leader().timetable.back().size.total());
    }
    return {table, power, size};
}

} // namespace midcourse
