#include "core/outcomes/shared/counts/count_sections.h"
#include "core/numerics/job.h"
#include "core/outcomes/shared/counts/rate_model.h"
#include "core/report/prediction_sections.h"
#include "core/report/rule_sections.h"

namespace midcourse {
namespace {

const RateModel* rateModel(const Study& study) {
    return dynamic_cast<const RateModel*>(&study.model());
}

/// What a rule with a single threshold would say at every size, planned or not.
std::optional<Series> ruleShade(const Study& study, const Rule& rule, int end) {
    const auto& thresholds = rule.thresholds().byLook;
    if (rule.when == Quantity::Events || rule.when == Quantity::PredictiveEnrolled || thresholds.size() != 1 ||
        !thresholds.front())
        return std::nullopt;
    Criterion criterion = study.course().criterion(rule, {}, {end});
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
        figure.labels.push_back({fan.points[steps / 2], "90% of futures", Tone::Muted, Label::Place::Left});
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
    if (!model || !study.hasFuture() || !study.hasDesign())
        return std::nullopt;
    const auto& conclusions = study.endpoint().conclusions;
    const Size end = model->finalSize(study.data());
    const CountMass count = model->finalCount(study.data(), {&study.endpoint().priors.front()}, end[0], 1e-100);
    std::vector<std::optional<Range>> needed;
    for (const Claim& claim : study.results().protocol().claims)
        needed.push_back(model->concludingCounts(claim, study.data(), end));
    const auto outcomeOf = [&](int x) {
        return std::ranges::find_if(needed, [&](const auto& range) { return range && range->contains(x); }) -
               needed.begin();
    };

    Range shown{1.0 * count.quantile(1e-4), 1.0 * count.quantile(1 - 1e-4)};
    const double margin = std::max(shown.width(), 8.0);
    for (std::size_t i = 0; i < needed.size(); ++i)
        if (const double edge = !needed[i]                             ? shown.low
                                : conclusions[i].side() == Side::Above ? needed[i]->low
                                                                       : needed[i]->high;
            Range{shown.low - margin, shown.high + margin}.contains(edge))
            shown = {std::min(shown.low, edge - 2), std::max(shown.high, edge + 2)};
    shown = {std::max(shown.low, 0.0), std::min<double>(shown.high, end[0])};

    const int stride = 1 + static_cast<int>(shown.width()) / 400;
    std::vector<Series> bars(conclusions.size() + 1, {.kind = Series::Kind::Bars,
                                                      .tone = Tone::Neutral,
                                                      .name = "Inconclusive",
                                                      .width = shown.width() > 80 ? stride : 0.84});
    for (std::size_t i = 0; i < conclusions.size(); ++i) {
        bars[i].tone = study.words().toneOf(conclusions[i]);
        bars[i].name = conclusions[i].name;
    }
    double highest = 0;
    for (int x = static_cast<int>(shown.low); x <= shown.high; x += stride) {
        Series& series = bars[outcomeOf(x)];
        series.points.push_back({1.0 * x, count.at(x)});
        series.tips.push_back(groupedText(x) + " of " + groupedText(end[0]) + ": " +
                              (count.at(x) > 0 ? percentText(count.at(x)) : "out of reach") + " · " + series.name);
        highest = std::max(highest, count.at(x));
    }
    double inconclusive = 0;
    bool anyConcludes = false;
    for (int x = count.first; x <= count.last(); ++x) {
        const bool open = outcomeOf(x) == std::ssize(conclusions);
        inconclusive += open ? count.at(x) : 0;
        anyConcludes = anyConcludes || !open;
    }
    std::vector<double> places;
    for (std::size_t i = 0; i < bars.size(); ++i) {
        const auto& points = bars[i].points;
        const bool above =
            i < conclusions.size() ? conclusions[i].side() == Side::Above : conclusions.front().side() != Side::Above;
        const double inset = i < conclusions.size() ? 0 : 0.01;
        places.push_back(!points.empty() ? (points.front().x + points.back().x) / 2
                         : above         ? shown.high - inset
                                         : shown.low + inset);
    }

    // Counts beyond the window are possible, however unlikely, unless the window holds every count that can occur.
    const bool whole = std::ssize(count.mass) > end[0] - model->evaluated(study.data())[0] || count.mass.size() == 1;
    Section section = endingSection(
        study, whole && (inconclusive == 0 || !anyConcludes) ? std::round(inconclusive) : shortOfCertain(inconclusive),
        places);

    section.figure->x = {.title = study.words().countTitle() + " among all " + study.words().counted(end),
                         .range = {shown.low - 0.8, shown.high + 0.8},
                         .whole = true};
    section.figure->y = {.range = {0, 1.04 * highest}, .hidden = true};
    section.figure->series = std::move(bars);
    return section;
}

} // namespace midcourse
