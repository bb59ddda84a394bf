#include "core/math/job.h"
#include "core/math/line_search.h"
#include "core/math/normal_mixture.h"
#include "core/models/continuous/landmark_model.h"
#include "core/models/family.h"
#include "core/report/continuous/continuous_sections.h"
#include "core/report/curves.h"
#include "core/report/prediction_sections.h"
#include "core/report/rule_sections.h"

namespace midcourse {
namespace {

std::string predictionNote(const Study& study) {
    const Endpoint& endpoint = study.endpoint();
    if (const auto* landmark = dynamic_cast<const LandmarkModel*>(&study.model()))
        return landmark->isEmpty(study.data())
                   ? "Before any patient has entered, the final estimate is taken as normal."
                   : "From " + groupedText(landmark->imputations()) +
                         " simulated completions, with follow-up to time " + shortText(landmark->followUp(), 5) +
                         ". Patients who are lost stay censored; ± is the simulation’s standard error.";
    if (endpoint.type == EndpointType::Survival)
        return "The events to come count as one normal estimate of the log hazard ratio, each as informative as those "
               "so far.";
    if (endpoint.type == EndpointType::Normal)
        return "The chances allow for the standard deviation changing too, so the edges shown are typical ones.";
    return "The standard error is taken to shrink with the root of the size.";
}

} // namespace

std::optional<Section> estimatePathSection(const Study& study) {
    const ScoreModel* model = scoreModel(study);
    if (!model || study.endpoint().plan.empty())
        return std::nullopt;
    // With the spread that the data really have, the latest point is in a bar just when the rule is met.
    Endpoint observed = study.endpoint();
    observed.continuous = ifDefined([&] { return model->observedPlan(study.data()); }).value_or(observed.continuous);
    const auto observedModel = makeModel(model->trial(), observed);
    Protocol course = study.course();
    course.model = observedModel.get();
    const bool landmark = dynamic_cast<const LandmarkModel*>(model) != nullptr;
    // An interim look at a landmark depends on how long each patient has been followed, and so has no bar.
    if (landmark)
        course.rules.clear();
    Section section{.title = "The path so far", .figure = pathFigure(study, course, Boundaries(course), true)};
    section.sentences = {landmark
                             ? "The bar marks, approximately, the results that would conclude the trial at the end."
                             : "The bars mark the results that would stop the trial at a planned look, or "
                               "conclude it at the end, if the spread of the data stays as it is."};
    if (landmark)
        section.figure->x.title = "Patients entered";
    if (!study.endpoint().conclusions.empty())
        section.figure->guidelines.push_back({.value = study.words().scale().shown(course.claims.front().cut),
                                              .vertical = false,
                                              .stroke = Stroke::Dotted});
    return section;
}

std::optional<Section> estimateEndingSection(const Study& study) {
    const ScoreModel* model = scoreModel(study);
    if (!model || !study.hasFuture() || !study.hasDesign())
        return std::nullopt;
    const Wording& words = study.words();
    const Scale& scale = words.scale();
    const auto& conclusions = study.endpoint().conclusions;
    const PriorResult& main = study.results().prior(0);
    const Size end = model->finalSize(study.data());
    if (end == model->evaluated(study.data()) && !model->awaitsOutcomes(study.data()))
        return std::nullopt;
    if (!main.posterior)
        return Section{.title = "How the trial may end", .sentences = {main.noResult}};
    const NormalMixtureDistribution later(model->finalEstimate(study.data(), {main.prior}, end), scale.logarithmic);
    const Range support = model->traits().support;
    const Range bulk = bulkOf(support, later.quantile(0.5), later.equalTails(0.95));
    const Range range = rangeAround({bulk}, support, scale);

    // Each edge is where the curve's tail holds that conclusion's chance, so the areas are the numbers above them.
    std::vector<double> edges;
    std::array<double, 2> greatest{};
    Range open = range;
    for (std::size_t i = 0; i < conclusions.size(); ++i) {
        const double chance = main.conclusions[i].predictive.value_or(Chance{}).value;
        const bool above = conclusions[i].side() == Side::Above;
        const double tail = std::clamp(chance, 1e-9, 1 - 1e-9);
        edges.push_back(std::clamp(later.quantile(above ? 1 - tail : tail), range.low, range.high));
        greatest[above ? 1 : 0] = std::max(greatest[above ? 1 : 0], chance);
        open = above ? Range{open.low, std::min(open.high, edges[i])} : Range{std::max(open.low, edges[i]), open.high};
    }
    const std::vector<Point> curve = densityCurve(later, samplesOver(range, bulk, scale, edges), scale);
    std::vector<double> places(conclusions.size() + 1);
    std::vector<Series> series;
    const auto shade = [&](std::size_t i, Range part, Tone tone, const std::string& name) {
        places[i] = scale.shown(
            model->fromLine(scale.logarithmic ? std::log(part.low * part.high) / 2 : (part.low + part.high) / 2));
        Series& area = series.emplace_back(Series{.kind = Series::Kind::Area, .tone = tone, .name = name});
        std::ranges::copy_if(curve, std::back_inserter(area.points),
                             [&](Point point) { return scale.shown(part).contains(point.x); });
    };
    shade(conclusions.size(), open, Tone::Neutral, "Inconclusive");
    for (std::size_t i = conclusions.size(); i-- > 0;)
        shade(i, conclusions[i].side() == Side::Above ? Range{edges[i], range.high} : Range{range.low, edges[i]},
              words.toneOf(conclusions[i]), conclusions[i].name);
    series.push_back({.points = curve, .width = 0.75});

    const double left = 1 - greatest[0] - greatest[1];
    Section section = endingSection(study, left < -1e-9 ? 0 : uncertain(left), places);
    Figure& figure = *section.figure;
    figure.x = measureAxis(words, range);
    figure.x.title = "Estimated " + words.measure() + " at " + words.counted(end) +
                     (scale.suffix.empty()  ? ""
                      : scale.suffix == "%" ? " (%)"
                                            : " (points)");
    figure.series = std::move(series);
    figure.y = densityAxis(figure);
    if (range.low < edges.front() && edges.front() < range.high)
        section.sentences.push_back(inQuotes(conclusions.front().name) + " needs a final estimate of about " +
                                    words.value(edges.front(), bulk.width()) +
                                    (conclusions.front().side() == Side::Above ? " or above." : " or below."));
    section.notes = {predictionNote(study)};
    return section;
}

std::optional<Section> tippingSection(const Study& study) {
    const ScoreModel* model = scoreModel(study);
    const Endpoint& endpoint = study.endpoint();
    const auto unit = model ? model->unitSd(study.data()) : std::nullopt;
    if (!unit || dynamic_cast<const LandmarkModel*>(model) || endpoint.conclusions.empty() ||
        model->isEmpty(study.data()))
        return std::nullopt;
    const Wording& words = study.words();
    const Claim& aim = study.results().protocol().claims.front();
    const double level = aim.byTest ? 1 - aim.level : aim.level;
    const double cut = model->toLine(aim.cut);
    const double sign = aim.side == Side::Above ? 1 : -1;
    const auto probability = [&](double logWorth) {
        checkpoint();
        const Prior sceptic{.effect = {{1, {cut, *unit * std::exp(-logWorth / 2)}}}};
        return onSide(model->statement(sceptic, study.data(), aim.cut), aim.side);
    };
    const double dataWorth = square(*unit / model->estimateOf(study.data()).sd);
    const Range logWorths{std::log(dataWorth / 100), std::log(dataWorth * 30)};

    Series line{
        .tone = words.toneOf(endpoint.conclusions.front()), .name = words.inequality(aim.side, aim.cut), .width = 1.3};
    for (int i = 0; i <= 40; ++i) {
        const double logWorth = std::lerp(logWorths.low, logWorths.high, i / 40.0);
        line.points.push_back({std::exp(logWorth), 100 * probability(logWorth)});
    }
    const double lowest = std::min(std::ranges::min(line.points, {}, &Point::y).y, 100 * level);
    Figure figure{{"Worth of the sceptic’s prior, in " + std::string(words.unit()) + "s",
                   {line.points.front().x, line.points.back().x},
                   true},
                  {"P(" + line.name + ") (%)", {std::max(0.0, lowest - 5), 101}},
                  {line}};
    figure.guidelines.push_back({.value = 100 * level, .vertical = false, .stroke = Stroke::Dashed});
    figure.labels.push_back({{line.points.back().x, 100 * level},
                             "convinced at " + thresholdText(level),
                             Tone::Muted,
                             Label::Place::Below});
    Section section{.title = "How sceptical must one be to stay unconvinced?",
                    .notes = {"The sceptic’s prior is normal and centred on " + words.chosen(aim.cut) + "."}};
    const std::string statement = words.statement(aim.side, aim.cut);
    const auto doubt = [&](double logWorth) { return level - probability(logWorth); };
    if (doubt(logWorths.low - 5) >= 0) {
        section.sentences = {"No scepticism is needed: even an open mind is not yet " + thresholdText(level) +
                             " sure that " + statement + "."};
    } else if (doubt(logWorths.high) < 0) {
        section.sentences = {"Even a sceptic whose prior is worth 30 times these data is " + thresholdText(level) +
                             " sure that " + statement + "."};
    } else {
        const double worth = std::exp(findRoot(doubt, {logWorths.low - 5, logWorths.high}, 1e-6));
        const double far = model->fromLine(cut + sign * normalQuantile(0.95) * *unit / std::sqrt(worth));
        const std::string amount = shortText(worth, 3) + " " + words.unit() + "s";
        if (figure.x.range.contains(worth)) {
            figure.series.push_back({.kind = Series::Kind::Markers, .points = {{worth, 100 * level}}});
            figure.labels.push_back({{worth, 100 * level}, "tips at " + amount, Tone::Plain, Label::Place::Below});
        }
        section.sentences = {"To stay less than " + thresholdText(level) + " sure that " + statement +
                             ", a sceptic needs a prior worth more than " + amount + ": one that gave " +
                             words.value(far, std::abs(far - aim.cut)) + " or beyond less than a 5% chance."};
    }
    section.figure = std::move(figure);
    return section;
}

} // namespace midcourse
