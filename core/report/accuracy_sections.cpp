#include "core/report/accuracy_sections.h"

#include "core/numerics/job.h"
#include "core/report/truth_figures.h"

namespace midcourse {
namespace {

bool hasEstimate(const Study& study) {
    // An endpoint with no rule of its own ends when another's say, which its own figures would not count.
    const bool primary = study.endpoint().name == study.model().trial().endpoints.front().name;
    return study.canBeJudged() && study.judge().design().subject == 0 && (primary || !study.endpoint().rules.empty());
}

bool stopsEarly(const Study& study) {
    return study.judge().design().leader().interims() > 0 && !study.endpoint().rules.empty();
}

void requireEstimates(std::span<const Performance> all) {
    if (std::ranges::any_of(all, [](const Performance& at) { return !at.accuracy; }))
        throw NoResult("No simulated trial ended with an estimate.");
}

std::vector<Performance> simulatedAccuracy(const Study& study, std::span<const World> worlds, int share) {
    SimulationOptions options = study.judgeOptions(share).simulation;
    options.overriding = false;
    options.level = study.level();
    return study.judge().simulator().simulate(worlds, options);
}

/// Coverage of a count jumps about, so it gets more points where they are cheap.
Study::Judged accuracyAcrossTruths(const Study& study, bool fine) {
    Judge& judge = study.judge();
    const Protocol& leader = judge.design().leader();
    const Model& model = study.model();
    World like = study.atScenarios().worlds[study.atScenarios().hoped];
    like.both = {};
    const bool summed = judge.design().parts.size() == 1 && judge.sums(like) && !model.traits().slowBoundaries;
    const bool cheap =
        model.rows(leader.timetable.back().size) == 1 && leader.interims() <= 20 && model.traits().discrete;
    const int points = fine && cheap ? 201 : 21;
    const Range support = model.traits().support;
    Study::Judged all;
    for (const Truth& truth : truthsAround(model, summed ? points : 9))
        if (support.low < model.measureOf(truth) && model.measureOf(truth) < support.high) {
            like.beliefs.front().truth = truth;
            all.worlds.push_back(like);
        }
    if (!summed) {
        all.performances = simulatedAccuracy(study, all.worlds, 10);
        requireEstimates(all.performances);
        return all;
    }
    for (const World& world : all.worlds) {
        reportProgress(static_cast<double>(all.performances.size()) / all.worlds.size());
        all.performances.push_back(
            {.accuracy = accuracyAt(leader, judge.boundaries().front(), study.truthIn(world), study.level())});
    }
    return all;
}

/// An error on the log of a ratio is shown as a percentage of the ratio, and any other as the measure is.
double shownError(const Endpoint& endpoint, double error) {
    return isRatio(endpoint.measure) ? 100 * std::expm1(error) : Scale(endpoint).factor * error;
}

std::string errorUnit(const Endpoint& endpoint) {
    if (isRatio(endpoint.measure))
        return " (% of the ratio)";
    return Scale(endpoint).suffix.empty() ? "" : " (percentage points)";
}

} // namespace

Section accuracyTable(const DesignFigures& figures, double level) {
    const Endpoint& endpoint = figures.design.leader().model->endpoint();
    const auto worlds = figures.worlds;
    const auto all = figures.performances;
    requireEstimates(all);
    const double factor = isRatio(endpoint.measure) ? 1 : std::abs(Scale(endpoint).factor);
    const std::string scale = isRatio(endpoint.measure) ? " of the log" : "";
    Table table{{""},
                {{"Bias" + errorUnit(endpoint)},
                 {"Mean squared error" + scale},
                 {"Root mean squared error" + scale},
                 {"Coverage of the " + thresholdText(level) + " interval"}}};
    for (std::size_t i = 0; i < worlds.size(); ++i) {
        const auto [bias, squared, coverage] = *all[i].accuracy;
        table.header.push_back(worldTitle(figures.design, worlds[i]));
        table.rows[0].emplace_back(shortText(shownError(endpoint, bias.value), 2) + " ± " +
                                   shortText(std::abs(shownError(endpoint, bias.standardError)), 1));
        table.rows[1].emplace_back(shortText(square(factor) * squared->value) + " ± " +
                                   shortText(square(factor) * squared->standardError, 1));
        table.rows[2].emplace_back(shortText(factor * std::sqrt(squared->value)));
        table.rows[3].emplace_back(designChance(all[i], coverage.value));
    }
    return Section{.title = figures.design.byArm() ? "The estimate of the arm that is selected"
                                                   : "The estimate when the trial ends",
                   .table = table,
                   .notes = {"Bias and error are of the observed estimate, with no prior; coverage is of the analysis "
                             "prior’s interval. From " +
                             countText(all.front().trials, "simulated trial") + " with seed " +
                             std::to_string(figures.design.trial->simulationSeed()) + "; ± is the standard error."}};
}

std::optional<Section> accuracySection(const Study& study) {
    if (!hasEstimate(study))
        return std::nullopt;
    const auto& worlds = study.atScenarios().worlds;
    return accuracyTable({study.judge().design(), worlds, simulatedAccuracy(study, worlds, 2)}, study.level());
}

std::optional<Section> coverageSection(const Study& study) {
    if (!hasEstimate(study))
        return std::nullopt;
    const Study::Judged found = accuracyAcrossTruths(study, true);
    const double level = 100 * study.level();
    const auto points = pointsOver(study, found.worlds,
                                   [&](std::size_t i) { return 100 * found.performances[i].accuracy->coverage.value; });
    const double least = std::ranges::min(points, {}, &Point::y).y;
    Figure figure = overTruths(study, found.worlds, {"Coverage (%)", {std::max(std::min(least, level) - 4, 0.0), 100}});
    figure.guidelines.push_back({level, false, Tone::Muted, Stroke::Dashed});
    figure.series.push_back({.points = points, .name = "Coverage"});
    return Section{.title = study.byArm() ? "How often the selected arm’s interval holds the truth"
                                          : "How often the credible interval holds the truth",
                   .subtitle = heldNote(study, found.performances.front()),
                   .figure = figure,
                   .sentences = {(stopsEarly(study) ? "Under the stopping rules, the " : "The ") + shortText(level) +
                                 "% interval covers at least " + fixedText(least, 1) +
                                 "% of the time at the values shown."}};
}

std::optional<Section> biasSection(const Study& study) {
    if (!hasEstimate(study) ||
        !(stopsEarly(study) || study.byArm() || study.model().trial().allocation == Allocation::PlayTheWinner))
        return std::nullopt;
    const Study::Judged found = accuracyAcrossTruths(study, false);
    const auto points = pointsOver(study, found.worlds, [&](std::size_t i) {
        return shownError(study.endpoint(), found.performances[i].accuracy->bias.value);
    });
    const double reach =
        std::max(1.2 * std::abs(std::ranges::max(points, {}, [](Point point) { return std::abs(point.y); }).y), 1e-3);
    Figure figure = overTruths(study, found.worlds, {"Bias" + errorUnit(study.endpoint()), {-reach, reach}});
    figure.guidelines.push_back({0, false, Tone::Muted, Stroke::Dashed});
    figure.series.push_back({.points = points, .name = "Bias", .width = 1.3});
    return Section{
        .title = (study.byArm() ? "The bias of the selected arm’s " : "The bias of the observed ") +
                 (study.words().scale().reversed() ? std::string("rate ratio") : study.words().measure()),
        .subtitle = heldNote(study, found.performances.front()),
        .figure = figure,
        .sentences = {
            study.byArm()
                ? "An arm is selected for its good results, so on average its estimate is too favourable."
                : "Trials stop on extreme results, so on average the estimate at the end leans towards them."}};
}

} // namespace midcourse
