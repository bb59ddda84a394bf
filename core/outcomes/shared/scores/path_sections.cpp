#include "core/model/family.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/scores/score_sections.h"
#include "core/report/curves.h"
#include "core/report/endings.h"
#include "core/report/prediction_sections.h"
#include "core/report/rule_sections.h"

namespace midcourse {
namespace {

/// Widens the figure to hold these values; the bars that ran to its edges still do.
void makeRoomFor(Range values, const Study& study, Figure& figure) {
    const Scale& scale = study.words().scale();
    const Range old = figure.y.range;
    const Range wanted = scale.shown(rangeAround({values}, study.model().traits().support, scale));
    figure.y.range = {std::min(old.low, wanted.low), std::max(old.high, wanted.high)};
    for (Series& series : figure.series)
        for (Point& point : series.points)
            if (series.kind == Series::Kind::Segments && (point.y == old.low || point.y == old.high))
                point.y = point.y == old.low ? figure.y.range.low : figure.y.range.high;
}

/// Where 90% of the trial's futures run.
void addFutures(const Study& study, const ScoreModel& model, int steps, Figure& figure) {
    const Scale& scale = study.words().scale();
    const Size now = model.evaluated(study.data());
    const Size end = model.finalSize(study.data());
    const auto at = [&](const Size& size, double value) { return Point{1.0 * size.total(), scale.shown(value)}; };
    const Point start = at(now, model.position(study.data()).low);
    Series fan{.kind = Series::Kind::Area,
               .tone = Tone::Neutral,
               .points = {start},
               .lower = {start},
               .name = "90% prediction",
               .faint = true};
    for (int step = 1; step <= steps; ++step) {
        Size size = now;
        for (std::size_t arm = 0; arm < size.size(); ++arm)
            size[arm] += static_cast<int>(std::ceil((end[arm] - now[arm]) * square(1.0 * step / steps)));
        const Range range =
            NormalMixtureDistribution(model.finalEstimate(study.data(), {&study.endpoint().priors.front()}, size),
                                      scale.logarithmic)
                .equalTails(0.9);
        makeRoomFor(range, study, figure);
        fan.points.push_back(at(size, range.high));
        fan.lower.push_back(at(size, range.low));
    }
    // The aim's own label is on the aim's side.
    const bool under = study.endpoint().favourableSide() == Side::Above;
    if (4 * (end.total() - now.total()) > end.total())
        figure.labels.push_back({(under ? fan.lower : fan.points).back(), fan.name, Tone::Muted, Label::Place::Left});
    figure.series.insert(figure.series.begin(), std::move(fan));
}

} // namespace

std::optional<Section> estimatePathSection(const Study& study) {
    const ScoreModel& model = scoreModel(study);
    if (study.endpoint().plan.empty())
        return std::nullopt;
    // With the spread that the data really have, the latest point is in a bar just when the rule is met.
    const Endpoint observed = ifDefined([&] { return model.asObserved(study.data()); }).value_or(study.endpoint());
    const auto observedModel = makeModel(model.trial(), observed);
    Protocol course = study.course();
    course.model = observedModel.get();
    const bool onlyEnd = !model.sizeFixesError();
    if (onlyEnd)
        course.rules.clear();
    Section section{.title = "The path so far", .figure = pathFigure(study, course, Boundaries(course), true)};
    section.sentences = {onlyEnd ? "The bar marks, approximately, the results that would conclude the trial at the end."
                                 : "The bars mark the results that would stop the trial at a planned look, or "
                                   "conclude it at the end, if the data’s variability stays as it is."};
    if (!model.isEmpty(study.data()))
        section.subtitle = "at the observed precision";
    if (onlyEnd)
        section.figure->x.title = "Patients entered";
    if (study.hasFuture() && !model.isEmpty(study.data()) && study.results().prior(0).posterior &&
        model.finalSize(study.data()) != model.evaluated(study.data()))
        addFutures(study, model, onlyEnd ? 1 : 8, *section.figure);
    if (!study.endpoint().conclusions.empty())
        section.figure->guidelines.push_back(
            {.value = study.words().scale().shown(course.aim().cut), .vertical = false, .stroke = Stroke::Dotted});
    return section;
}

std::optional<Section> estimateEndingSection(const Study& study, ScoreNotes notes) {
    const ScoreModel& model = scoreModel(study);
    if (!endsByItself(study))
        return std::nullopt;
    const Wording& words = study.words();
    const Scale& scale = words.scale();
    const PriorResult& main = study.results().prior(0);
    const Size end = model.finalSize(study.data());
    if (end == model.evaluated(study.data()) && !model.awaitsOutcomes(study.data()))
        return std::nullopt;
    if (!main.posterior)
        return Section{.title = "How the trial may end", .sentences = {main.noResult}};
    const NormalMixtureDistribution later(model.finalEstimate(study.data(), {main.prior}, end), scale.logarithmic);
    const Range support = model.traits().support;
    const Range bulk = bulkOf(support, later.quantile(0.5), later.equalTails(0.95));
    const Range range = rangeAround({bulk}, support, scale);

    // Each edge is where the curve's tail holds that ending's chance, so the areas are the numbers above them.
    const std::vector<Ending> endings = endingsOf(study);
    const auto valueAt = [&](double rank) {
        return std::clamp(later.quantile(std::clamp(normalTails(rank).below, 1e-9, 1 - 1e-9)), range.low, range.high);
    };
    const ResultSpace line{{{0, -infinity, infinity}}};
    std::vector<Boundary> ranks;
    Boundary open = line.whole;
    for (const Ending& ending : std::span(endings).first(endings.size() - 1)) {
        const double edge = normalQuantile(ending.chance.value);
        const Span tail = ending.claim.side == Side::Above ? Span{0, -edge, infinity} : Span{0, -infinity, edge};
        double error = 0;
        ranks.push_back(ending.claim.monotone()
                            ? Boundary{tail}
                            : model.concludingRanks(ending.claim, study.data(), {main.prior}, end, error));
        open = line.overlap(open, line.outside(ranks.back()));
    }
    ranks.push_back(open);
    std::vector<double> edges;
    for (const Boundary& region : ranks)
        for (const Span& span : region)
            edges.insert(edges.end(), {valueAt(span.low), valueAt(span.high)});
    const std::vector<Point> curve = densityCurve(later, samplesOver(range, bulk, scale, edges), scale);
    std::vector<double> places;
    std::vector<Series> series;
    for (std::size_t i = 0; i < endings.size(); ++i) {
        const double outOfSight = endings[i].claim.side == Side::Above ? range.high : range.low;
        Range widest{outOfSight, outOfSight};
        for (const Span& span : ranks[i]) {
            const Range part{valueAt(span.low), valueAt(span.high)};
            widest = part.width() >= widest.width() ? part : widest;
            Series& area = series.emplace_back(
                Series{.kind = Series::Kind::Area, .tone = endings[i].tone, .name = endings[i].name});
            std::ranges::copy_if(curve, std::back_inserter(area.points),
                                 [&](Point point) { return scale.shown(part).contains(point.x); });
        }
        places.push_back(
            scale.shown(scale.logarithmic ? std::sqrt(widest.low * widest.high) : (widest.low + widest.high) / 2));
    }
    series.push_back({.points = curve, .width = 0.75});

    Section section = endingSection(study, endings, places);
    Figure& figure = *section.figure;
    figure.x = measureAxis(words, range);
    figure.x.title = "Estimated " + words.measure() + " at " + words.counted(end) +
                     (scale.suffix.empty()  ? ""
                      : scale.suffix == "%" ? " (%)"
                                            : " (points)");
    figure.series = std::move(series);
    figure.y = densityAxis(figure);
    if (ranks.front().size() == 1) {
        const Range needed{valueAt(ranks.front().front().low), valueAt(ranks.front().front().high)};
        const bool above = ranks.front().front().high == infinity;
        const std::string start = inQuotes(endings.front().name) + " needs a final estimate of about ";
        const bool bounded = !above && ranks.front().front().low > -infinity;
        if (bounded && range.low < needed.low && needed.high < range.high)
            section.sentences.push_back(start + words.interval(needed) + ".");
        else if (const double edge = above ? needed.low : needed.high;
                 !bounded && range.low < edge && edge < range.high)
            section.sentences.push_back(start + words.value(edge, bulk.width()) +
                                        (above ? " or above." : " or below."));
    }
    section.notes = {notes.prediction(study)};
    return section;
}

} // namespace midcourse
