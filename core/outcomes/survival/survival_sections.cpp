#include "core/outcomes/survival/survival_sections.h"
#include "core/numerics/special.h"
#include "core/outcomes/survival/kaplan_meier.h"
#include "core/outcomes/survival/landmark_model.h"
#include "core/outcomes/survival/time_axis.h"
#include "core/report/arms/arm_words.h"
#include "core/report/curves.h"
#include "core/report/prediction_sections.h"

namespace midcourse {
namespace {

constexpr double mostSteps = 400;

/// From that arm's patients alone, since risk sets hold at most two arms.
KaplanMeier curveOfArm(const Patients& patients, std::size_t arm) {
    Patients own;
    for (std::size_t i = 0; i < patients.time.size(); ++i)
        if (patients.armOf(i) == arm) {
            own.time.push_back(patients.time[i]);
            own.event.push_back(patients.event[i]);
        }
    return {own, riskSets(own), 0};
}

/// Where few patients have had the event, the curves rise from 0, on an axis that fits them.
class CurvePlot {
public:
    CurvePlot(const Patients& patients, const Trial& trial, double end, std::optional<TimeUnit> unit, double level)
        : trial_(trial), patients_(patients), end_(end > 0 ? end : 1) {
        const auto& arms = trial.arms;
        constexpr double fewEvents = 0.75;
        constexpr int mostTicks = 8;
        std::vector<KaplanMeier> curves;
        curves.reserve(arms.size());
        double lowest = 1;
        for (std::size_t arm = 0; arm < arms.size(); ++arm)
            if (const auto& steps = curves.emplace_back(curveOfArm(patients, arm)).steps(); !steps.empty())
                lowest = std::min(lowest, steps.back().interval(level).value_or(Range{0, 0}).low);
        rises_ = lowest > fewEvents && lowest < 1;
        figure = {
            {unit ? capitalised(std::string(spell(*unit))) + " since entry" : "Time since entry", {0, 1.02 * end_}},
            {rises_ ? "With the event (%)" : "Event-free (%)", {0, rises_ ? 1.1 * height(lowest) : 102}}};
        figure.x.ticks = {{0, "0"}};
        for (const double time : roundTimes(end_, mostTicks, unit))
            figure.x.ticks.emplace_back(time, shortText(time, 6));
        figure.rows = {{"At risk", Tone::Muted}};
        figure.lines = 24;
        for (std::size_t arm = 0; arm < arms.size(); ++arm) {
            addCurve(curves[arm], arm, arms[arm], level);
            addTimes(curves[arm], arm, arms[arm]);
        }
    }

    double height(double survival) const { return 100 * (rises_ ? 1 - survival : survival); }
    double end() const { return end_; }
    std::vector<RiskSet> sets() const { return riskSets(patients_); }

    Figure figure;

private:
    /// Steps too close together to be seen are drawn as one.
    std::vector<Point> staircase(const KaplanMeier& curve, const auto& survivalAt) const {
        std::vector<Point> points{{0, height(1)}};
        for (const KaplanMeier::Step& step : curve.steps()) {
            if (points.size() == 1 || step.time - points.back().x > end_ / mostSteps)
                points.insert(points.end(), 2, {step.time, points.back().y});
            points.back().y = height(survivalAt(step));
        }
        points.push_back({curve.longest(), points.back().y});
        return points;
    }

    void addCurve(const KaplanMeier& curve, std::size_t arm, const std::string& name, double level) {
        const auto band = [&](const KaplanMeier::Step& step) { return step.interval(level).value_or(Range{0, 0}); };
        figure.series.push_back({.kind = Series::Kind::Area,
                                 .tone = toneOfArm(trial_, arm),
                                 .points = staircase(curve, [&](const auto& step) { return band(step).high; }),
                                 .lower = staircase(curve, [&](const auto& step) { return band(step).low; }),
                                 .faint = true});
        figure.series.push_back({.tone = toneOfArm(trial_, arm),
                                 .points = staircase(curve, [](const auto& step) { return step.survival; }),
                                 .name = name,
                                 .width = arm == 0 ? 1.3 : 0.8,
                                 .inLegend = true});
    }

    /// The marks of censoring, and the numbers at risk.
    void addTimes(const KaplanMeier& curve, std::size_t arm, const std::string& name) {
        std::vector<long long> atRisk(figure.x.ticks.size());
        std::map<int, double> censored;
        for (std::size_t i = 0; i < patients_.time.size(); ++i) {
            if (patients_.armOf(i) != arm)
                continue;
            const double time = patients_.time[i];
            for (std::size_t tick = 0; tick < atRisk.size() && !isBefore(time, figure.x.ticks[tick].first); ++tick)
                ++atRisk[tick];
            if (patients_.event[i] == 0)
                censored.emplace(static_cast<int>(mostSteps * time / end_), time);
        }
        Series& marks = figure.series.emplace_back(Series{.kind = Series::Kind::Ticks, .tone = toneOfArm(trial_, arm)});
        for (const auto& [place, time] : censored)
            marks.points.push_back({time, height(curve.at(time)->survival)});
        Margin& row = figure.rows.emplace_back(Margin{name, toneOfArm(trial_, arm)});
        for (std::size_t tick = 0; tick < atRisk.size(); ++tick)
            row.entries.emplace_back(figure.x.ticks[tick].first, groupedText(atRisk[tick]));
    }

    const Trial& trial_;
    const Patients& patients_;

    double end_;
    bool rises_ = false;
};

Section curvesSection(const CurvePlot& plot, const std::vector<std::string>& arms, double level) {
    Section section{
        .title = "Kaplan–Meier curves",
        .figure = plot.figure,
        .notes = {
            "The bands are " + thresholdText(level) +
            " confidence intervals at each time. A tick marks where a patient’s follow-up stands, without the event."}};
    if (const Score score = logRank(plot.sets()); score.information > 0) {
        const double p = shortOfCertain(2 * normalTails(std::abs(score.slope) / std::sqrt(score.information)).above);
        section.subtitle = "log-rank two-sided p " + equalTo(decimalText(p));
        section.sentences = {arms[0] + " had " + fixedText(std::abs(score.slope), 1) +
                             (score.slope < 0 ? " fewer" : " more") +
                             " events than expected if the arms were alike (O − E = " + fixedText(score.slope, 2) +
                             ", V = " + fixedText(score.information, 2) + ")."};
    }
    return section;
}

void addWeibull(const Study& study, const LandmarkModel& model, const CurvePlot& plot, Section& section) {
    const auto& names = model.trial().arms;
    const auto posteriors = model.armPosteriors(study.endpoint().priors.front(), study.data());
    Figure& figure = *section.figure;
    section.sentences.clear();
    const double reach = normalQuantile((1 + study.level()) / 2);
    for (std::size_t arm = 0; arm < posteriors.size(); ++arm) {
        Series line{.tone = toneOfArm(model.trial(), arm),
                    .name = names[arm] + ", Weibull",
                    .stroke = arm == 0 ? Stroke::Dashed : Stroke::Dotted,
                    .width = 0.8,
                    .inLegend = true};
        for (int i = 0; i <= 80; ++i) {
            const double time = plot.end() * square(i / 80.0);
            line.points.push_back({time, plot.height(posteriors[arm].meanSurvival(time / model.landmark()))});
        }
        figure.series.push_back(std::move(line));
        const auto [mean, sd] = posteriors[arm].logShapeMoments();
        section.sentences.push_back(names[arm] + ": " + percentText(posteriors[arm].meanSurvival()) +
                                    " at the landmark, shape " + fixedText(std::exp(mean), 2) + " (" +
                                    fixedText(std::exp(mean - reach * sd), 2) + " to " +
                                    fixedText(std::exp(mean + reach * sd), 2) + ").");
    }
    figure.guidelines.push_back({model.landmark()});
    figure.labels.push_back({{model.landmark(), figure.y.range.high}, "landmark", Tone::Muted, Label::Place::Left});
    section.title = "Kaplan–Meier and Weibull";
    section.notes.emplace_back("With a shape below 1 the hazard falls with time; above 1 it rises.");
}

} // namespace

Section kaplanMeierSection(const Patients& patients, const std::vector<std::string>& arms) {
    const double level = AnalysisOptions().level;
    const Trial compared{.arms = arms,
                         .endpoints = {{.measure = arms.size() > 1 ? Measure::HazardRatio : Measure::Survival}}};
    Section section = curvesSection({patients, compared, longestTime(patients), std::nullopt, level}, arms, level);
    section.figure->lines = 0;
    return section;
}

std::optional<Section> survivalSection(const Study& study) {
    const Patients& patients = patientsOf(study.data());
    if (patients.time.empty())
        return std::nullopt;
    const auto* landmark = dynamic_cast<const LandmarkModel*>(&study.model());
    const double end = std::max(longestTime(patients), landmark ? landmark->landmark() : 0);
    const Trial& trial = study.model().trial();
    const CurvePlot plot(patients, trial, end, unitOfTimes(trial, study.data()), study.level());
    Section section = curvesSection(plot, trial.arms, study.level());
    if (study.endpoint().adjusted() && !section.subtitle.empty())
        section.subtitle.insert(0, "unadjusted ");
    if (landmark)
        addWeibull(study, *landmark, plot, section);
    return section;
}

Section everyArmsCurves(const Model& model, const Data& data) {
    const Patients& patients = patientsOf(data);
    const double level = AnalysisOptions().level;
    Figure figure =
        CurvePlot(patients, model.trial(), longestTime(patients), unitOfTimes(model.trial(), data), level).figure;
    for (Series& series : figure.series)
        series.width = 1;
    return {.id = "survival",
            .figure = std::move(figure),
            .notes = {"Kaplan–Meier curves, with " + thresholdText(level) +
                      " bands. A tick marks a patient whose follow-up stops there."}};
}

std::optional<Section> hazardsSection(const Study& study) {
    if (study.endpoint().measure != Measure::HazardRatio || study.model().isEmpty(study.data()))
        return std::nullopt;
    const std::vector<RiskSet> sets = riskSets(patientsOf(study.data()));
    Section section{.title = "Is the hazard ratio steady over time?"};
    const auto trend = hazardTrend(sets);
    if (!trend) {
        section.sentences = {"There are too few events to tell."};
        return section;
    }
    const Wording& words = study.words();
    const double reach = normalQuantile((1 + study.results().options().level) / 2);
    const int events = eventsOf(patientsOf(study.data()));
    const int periods = events < 60 ? 2 : 3;
    const auto unit = unitOfTimes(study.model().trial(), study.data());
    Table table{{unit ? capitalised(std::string(spell(*unit))) : "Time", "Events", "Hazard ratio",
                 thresholdText(study.results().options().level) + " interval"}};
    auto next = sets.begin();
    for (int period = 1, counted = 0; period <= periods && next != sets.end(); ++period) {
        const auto first = next;
        const int before = counted;
        for (; next != sets.end() && (next == first || counted * periods < events * period); ++next)
            counted += next->events[0] + next->events[1];
        const auto fit = CoxLikelihood({first, next}).maximum();
        const Range interval =
            fit ? Range{std::exp(fit->mean - reach * fit->sd), std::exp(fit->mean + reach * fit->sd)} : Range{};
        table.rows.push_back(
            {(period == 1 ? "0" : shortText(std::prev(first)->time)) + " to " + shortText(std::prev(next)->time),
             groupedText(counted - before), fit ? words.value(std::exp(fit->mean), interval.width()) : noValue,
             fit ? words.interval(interval) : noValue});
    }
    const double p = shortOfCertain(2 * normalTails(std::abs(*trend)).above);
    section.subtitle = "test of a trend: two-sided p " + equalTo(decimalText(p, 0.05));
    section.table = std::move(table);
    section.sentences = {
        p < 0.05 ? std::string("The hazard ratio seems to ") + (*trend > 0 ? "rise" : "fall") +
                       " with time. One ratio then describes the trial poorly, and predictions "
                       "that assume it may mislead."
                 : "The data show no clear departure from proportional hazards, though the test has little power."};
    section.notes = {"Grambsch and Therneau’s score test, with time measured by the pooled Kaplan–Meier curve."};
    if (study.endpoint().adjusted())
        section.notes.emplace_back("The table and the test ignore the strata and covariates.");
    return section;
}

// Every point is a simulation of its own, so there are fewer points, and fewer imputations, than elsewhere.
std::optional<Section> landmarkConditionalSection(const Study& study) {
    const auto* model = dynamic_cast<const LandmarkModel*>(&study.model());
    if (!model || !study.hasFuture() || !study.hasDesign() || model->isEmpty(study.data()))
        return std::nullopt;
    const Wording& words = study.words();
    const auto& conclusions = study.endpoint().conclusions;
    Endpoint quick = study.endpoint();
    partOf<SurvivalPlan>(quick).imputations = std::min(model->imputations(), 1000);
    const LandmarkModel quickModel(model->trial(), quick);
    const Normal now = model->estimateOf(study.data());
    const Range support = model->traits().support;
    const Range range{std::max(std::min(now.mean - 2 * now.sd, study.endpoint().aim().cut()), support.low + 0.01),
                      std::min(std::max(now.mean + 2 * now.sd, study.endpoint().aim().cut()), support.high - 0.01)};
    Figure figure{measureAxis(words, rangeAround({range}, support, words.scale())),
                  {"Chance of the conclusion (%)", {0, 100}}};
    figure.x.title = words.truthTitle();
    for (std::size_t c = 0; c < conclusions.size(); ++c)
        figure.series.push_back({.tone = words.toneOf(conclusions[c]),
                                 .name = conclusions[c].name,
                                 .stroke = strokeOf(c),
                                 .inLegend = true});
    for (int i = 0; i <= 12; ++i)
        for (std::size_t c = 0; c < conclusions.size(); ++c) {
            const double truth = std::lerp(range.low, range.high, i / 12.0);
            const Chance chance = quickModel.chanceOf(study.results().protocol().claims[c], study.data(),
                                                      {nullptr, {truth}}, model->finalSize(study.data()));
            figure.series[c].points.push_back({words.scale().shown(truth), 100 * chance.value});
        }
    return Section{.title = "Conditional power",
                   .figure = std::move(figure),
                   .sentences = conditionalSentences(study),
                   .notes = {"Each point is from " + groupedText(quickModel.imputations()) +
                             " simulated completions, with a standard error of at most " +
                             fixedText(50 / std::sqrt(quickModel.imputations()), 1) + " points."}};
}

} // namespace midcourse
