#include "core/outcomes/shared/counts/count_sections.h"
#include "core/numerics/job.h"
#include "core/outcomes/shared/counts/rate_model.h"
#include "core/report/endings.h"
#include "core/report/prediction_sections.h"
#include "core/report/rule_sections.h"

namespace midcourse {
namespace {

const RateModel* rateModel(const Study& study) {
    return study.model().needsSimulation() && !study.model().traits().plansEvents
               ? nullptr
               : dynamic_cast<const RateModel*>(&study.model());
}

/// What a rule with a single threshold would say at every size, planned or not.
std::optional<Series> ruleShade(const Study& study, const Rule& rule, int end) {
    const auto& thresholds = rule.thresholds().byLook;
    if (rule.compound() || rule.when == Quantity::Events || rule.when == Quantity::PredictiveEnrolled ||
        thresholds.size() != 1 || !thresholds.front())
        return std::nullopt;
    Criterion criterion = study.course().criterion(rule, {}, {end});
    if (!criterion.claim.monotone())
        return std::nullopt;
    criterion.threshold = *thresholds.front();
    const auto exposed = withExposure(study.course(), study.results().stages());
    const Model& model = exposed ? *exposed->model : study.model();
    Series shade{.kind = Series::Kind::Area, .tone = toneOf(rule.stop), .faint = true};
    Boundary region;
    const int stride = 1 + end / 150;
    for (int n = 1; n <= end; n = n == end ? end + 1 : std::min(n + stride, end)) {
        region = model.boundary({n}, criterion, region);
        const double nothing = criterion.upward() ? n : 0;
        const Span span = region.empty() ? Span{0, nothing, nothing} : region.front();
        for (const double x : stride == 1 ? std::vector{n - 0.5, std::min(n + 0.5, 1.0 * end)} : std::vector{1.0 * n}) {
            shade.points.push_back({x, span.high});
            shade.lower.push_back({x, span.low});
        }
    }
    return shade;
}

void addFutures(const Study& study, const RateModel& model, int end, Figure& figure) {
    const int now = model.evaluated(study.data())[0];
    Series fan{.kind = Series::Kind::Area, .tone = Tone::Neutral, .faint = true};
    const int steps = std::min(end - now, 12);
    for (int step = 0; step <= steps; ++step) {
        const int size = now + (end - now) * step / steps;
        const CountMass count = model.finalCount(study.data(), {&study.endpoint().priors.front()}, size, 1e-6);
        fan.points.push_back({1.0 * size, 1.0 * count.quantile(0.95)});
        fan.lower.push_back({1.0 * size, 1.0 * count.quantile(0.05)});
    }
    figure.y.range.high = std::max(figure.y.range.high, 1.08 * fan.points.back().y);
    if (end - now > end / 4)
        figure.labels.push_back({fan.points[steps / 2], "90% prediction", Tone::Muted, Label::Place::Left});
    figure.series.insert(figure.series.begin(), std::move(fan));
}

} // namespace

std::optional<Section> countPathSection(const Study& study) {
    const RateModel* model = rateModel(study);
    auto section = model ? pathSection(study) : std::nullopt;
    if (!section)
        return std::nullopt;
    Figure& figure = *section->figure;
    const int end = study.course().timetable.back().size[0];
    if (study.hasFuture() && study.results().prior(0).posterior && end > model->evaluated(study.data())[0] &&
        !model->isEmpty(study.data()))
        addFutures(study, *model, end, figure);
    for (const Rule& rule : study.endpoint().rules)
        if (auto shade = ruleShade(study, rule, end)) {
            const std::size_t at = shade->points.size() * 4 / 5;
            const double top = std::min(shade->points[at].y, figure.y.range.high);
            if (top - shade->lower[at].y > figure.y.range.width() / 4 && study.endpoint().plan.size() <= 12)
                figure.labels.push_back({{shade->points[at].x, std::lerp(shade->lower[at].y, top, 0.6)},
                                         std::string(spell(rule.stop)) + " zone",
                                         shade->tone,
                                         Label::Place::Centre});
            figure.series.insert(figure.series.begin(), std::move(*shade));
            section->notes = {
                "Shading shows where a rule would be met at other sizes; only a harm rule applies there."};
        }
    return section;
}

std::optional<Section> countEndingSection(const Study& study) {
    const RateModel* model = rateModel(study);
    if (!model || !endsByItself(study))
        return std::nullopt;
    const Size end = model->finalSize(study.data());
    const CountMass count = model->finalCount(study.data(), {&study.endpoint().priors.front()}, end[0], 1e-100);
    const std::vector<Ending> endings = endingsOf(study);
    Range shown{1.0 * count.quantile(1e-4), 1.0 * count.quantile(1 - 1e-4)};
    const double margin = std::max(shown.width(), 8.0);
    const Range near{std::max(shown.low - margin, 1.0), std::min(shown.high + margin, end[0] - 1.0)};
    std::vector<Boundary> regions;
    for (const Ending& ending : endings) {
        const auto spans = model->concludingCounts(ending.claim, study.data(), end);
        for (const Span& span : regions.emplace_back(spans.begin(), spans.end()))
            for (const double edge : {span.low, span.high})
                if (near.contains(edge))
                    shown = {std::min(shown.low, edge - 2), std::max(shown.high, edge + 2)};
    }
    shown = {std::max(shown.low, 0.0), std::min<double>(shown.high, end[0])};

    const int stride = 1 + static_cast<int>(shown.width()) / 400;
    std::vector<Series> bars;
    std::vector<double> places;
    double highest = 0;
    for (std::size_t i = 0; i < endings.size(); ++i) {
        Series& series = bars.emplace_back(Series{.kind = Series::Kind::Bars,
                                                  .tone = endings[i].tone,
                                                  .name = endings[i].name,
                                                  .width = shown.width() > 80 ? stride : 0.84});
        for (int x = static_cast<int>(shown.low); x <= shown.high; x += stride) {
            if (std::ranges::none_of(regions[i], [&](const Span& span) { return span.low <= x && x <= span.high; }))
                continue;
            series.points.push_back({1.0 * x, count.at(x)});
            series.tips.push_back(groupedText(x) + " of " + groupedText(end[0]) + ": " +
                                  (count.at(x) > 0 ? percentText(count.at(x)) : "out of reach") + " · " + series.name);
            highest = std::max(highest, count.at(x));
        }
        // What is left lies nearer to the middle than an ending that is out of sight too.
        const double inset = i + 1 < endings.size() ? 0 : 0.01;
        const double outOfSight = endings[i].claim.side == Side::Above ? shown.high - inset : shown.low + inset;
        places.push_back(series.points.empty() ? outOfSight : series.points[series.points.size() / 2].x);
    }
    Section section = endingSection(study, endings, places);
    section.figure->x = {.title = study.words().countTitle() + " among all " + study.words().counted(end),
                         .range = {shown.low - 0.8, shown.high + 0.8},
                         .whole = true};
    section.figure->y = {.range = {0, 1.04 * highest}, .hidden = true};
    section.figure->series = std::move(bars);
    return section;
}

} // namespace midcourse
