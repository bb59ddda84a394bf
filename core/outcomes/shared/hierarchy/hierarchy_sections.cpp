#include "core/outcomes/shared/hierarchy/hierarchy_sections.h"

#include "core/numerics/beta.h"
#include "core/numerics/normal_mixture.h"
#include "core/outcomes/shared/hierarchy/centre_results.h"
#include "core/report/curves.h"

#include <numeric>

namespace midcourse {
namespace {

constexpr std::size_t mostRows = 12;
constexpr double worthALook = 0.95;

/// Rows from the top down, each with an estimate alone and the same drawn towards the others.
class Forest {
public:
    enum class Values { Rates, Plain, Logs };

    explicit Forest(Values values) : values_(values) {}

    double shown(double value) const {
        return values_ == Values::Rates ? 100 * value : values_ == Values::Logs ? std::exp(value) : value;
    }
    std::string text(double value) const {
        return values_ == Values::Rates ? percentText(value) : shortText(shown(value));
    }
    std::string text(Range range) const { return text(range.low) + " to " + text(range.high); }
    std::string text(const Estimated& estimate) const {
        return text(estimate.median) + " (" + text(estimate.interval) + ")";
    }
    double bottom() const { return -static_cast<double>(figure_.y.ticks.size()); }

    void add(const std::string& name, const std::optional<Estimated>& alone, const Estimated& shrunken, Tone tone) {
        const double y = bottom() - 1;
        figure_.y.ticks.emplace_back(y, name);
        if (alone)
            draw(*alone, y + 0.16, Tone::Neutral, 0.6, alone_);
        draw(shrunken, alone ? y - 0.16 : y, tone, 1.3, shrunken_);
    }

    /// A range that holds every interval and `also`.
    Range range(std::vector<Range> also) const {
        also.insert(also.end(), intervals_.begin(), intervals_.end());
        return rangeAround(also, values_ == Values::Rates ? Range{0, 1} : Range{-infinity, infinity},
                           Scale(Endpoint{.measure = Measure::Mean}));
    }

    Figure figure(const std::string& title, Range range) const {
        Figure figure = figure_;
        figure.x = {title, {shown(range.low), shown(range.high)}, values_ == Values::Logs};
        figure.y.range = {bottom() - 0.7, -0.3};
        figure.series.insert(figure.series.end(), {alone_, shrunken_});
        return figure;
    }

private:
    void draw(const Estimated& estimate, double y, Tone tone, double width, Series& markers) {
        const auto [low, high] = estimate.interval;
        intervals_.push_back(estimate.interval);
        figure_.series.push_back({.tone = tone, .points = {{shown(low), y}, {shown(high), y}}, .width = width});
        markers.points.push_back({shown(estimate.median), y});
        markers.tips.push_back(figure_.y.ticks.back().second + ": " + text(estimate));
    }

    Values values_;
    Figure figure_;
    std::vector<Range> intervals_;
    Series alone_{
        .kind = Series::Kind::Markers, .tone = Tone::Neutral, .name = "Alone", .width = 0.6, .inLegend = true};
    Series shrunken_{
        .kind = Series::Kind::Markers, .name = "In the light of the others", .width = 0.9, .inLegend = true};
};

/// At most `mostRows` places in their own order: those that rank highest.
template <class Rank>
std::vector<std::size_t> rowsToShow(std::size_t count, const Rank& rank) {
    std::vector<std::size_t> rows(count);
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::sort(rows, {}, [&](std::size_t row) { return std::pair(-rank(row), row); });
    rows.resize(std::min(count, mostRows));
    std::ranges::sort(rows);
    return rows;
}

Tone centreTone(const Study& study, const CentreResult& centre) {
    if (std::max(centre.beside.above, centre.beside.below) < worthALook)
        return Tone::Plain;
    // In two arms, and without an aim, the plan does not say which rates are good.
    if (study.endpoint().conclusions.empty() || study.model().arms() == 2)
        return Tone::Caution;
    return onSide(centre.beside, study.endpoint().favourableSide()) > 0.5 ? Tone::Favourable : Tone::Unfavourable;
}

std::string standardText(const CentreResults& results) {
    return results.pooledStandard ? "the overall " + percentText(results.standard)
                                  : "the standard of " + thresholdText(results.standard);
}

} // namespace

std::optional<Section> centresSection(const Study& study) {
    const auto& data = partOf<ByCentre>(study.data()).centres;
    if (!data)
        return std::nullopt;
    const CentreResults results(study.endpoint(), *data);
    const auto& centres = results.centres;
    Forest forest(Forest::Values::Rates);
    for (const std::size_t i :
         rowsToShow(centres.size(), [&](std::size_t k) { return std::abs(centres[k].beside.above - 0.5); }))
        forest.add(data->name[i], data->n[i] > 0 ? std::optional(rateAlone(data->events[i], data->n[i])) : std::nullopt,
                   centres[i].shrunken, centreTone(study, centres[i]));
    Section section{
        .title = centres.size() > mostRows ? "The centres most clearly off the standard" : "The rate at each centre",
        .subtitle = std::string("median and 95% interval") + (study.model().arms() == 2 ? ", both arms together" : ""),
        .figure = forest.figure(study.endpoint().name + " (%)", forest.range({{results.standard, results.standard}}))};
    section.figure->guidelines.push_back({forest.shown(results.standard)});
    section.figure->labels.push_back(
        {{forest.shown(results.standard), forest.bottom() - 0.5}, standardText(results), Tone::Muted});
    for (const Side side : {Side::Above, Side::Below}) {
        std::vector<std::string> names;
        for (std::size_t i = 0; i < centres.size(); ++i)
            if (onSide(centres[i].beside, side) >= worthALook)
                names.push_back(data->name[i]);
        if (!names.empty())
            section.sentences.push_back("With at least " + thresholdText(worthALook) + " probability, the rate is " +
                                        (side == Side::Above ? "above " : "below ") + standardText(results) + " at " +
                                        (names.size() > 6 ? countText(std::ssize(names), "centre") : listText(names)) +
                                        ".");
    }
    if (section.sentences.empty())
        section.sentences = {"No centre is clearly above or below " + standardText(results) + "."};
    return section;
}

std::optional<Section> centreTableSection(const Study& study) {
    const auto& data = partOf<ByCentre>(study.data()).centres;
    if (!data)
        return std::nullopt;
    const CentreResults results(study.endpoint(), *data);
    const Forest words(Forest::Values::Rates);
    const std::string standard =
        results.pooledStandard ? percentText(results.standard) : thresholdText(results.standard);
    Table table{{"Centre", "Observed", "Shrunken", "95% interval", "P(below " + standard + ")", "P(above)"}};
    for (std::size_t i = 0; i < results.centres.size(); ++i) {
        const CentreResult& centre = results.centres[i];
        const auto chance = [&](double probability) {
            return Cell(percentText(probability, worthALook),
                        probability > 0.5 ? centreTone(study, centre) : Tone::Plain, probability >= worthALook);
        };
        table.rows.push_back({data->name[i], groupedText(data->events[i]) + " of " + groupedText(data->n[i]),
                              words.text(centre.shrunken.median), words.text(centre.shrunken.interval),
                              chance(centre.beside.below), chance(centre.beside.above)});
    }
    return Section{
        .title = "Centres against " + standardText(results),
        .table = table,
        .sentences = {"A new centre would have a rate near " + words.text(results.newCentre) + "."},
        .notes = {"Each rate is drawn towards the others, the more so the smaller the centre. Their logits are "
                  "taken as normal, with a half-normal(" +
                  shortText(results.heterogeneity) + ") standard deviation. The advice does not use this model."}};
}

Section borrowingSection(const Borrowing& borrowing, const BorrowedPrior& result, bool ratio) {
    const auto& studies = borrowing.studies;
    Forest forest(borrowing.rates ? Forest::Values::Rates : ratio ? Forest::Values::Logs : Forest::Values::Plain);
    for (const std::size_t i : rowsToShow(studies.size(), [&](std::size_t k) { return studies[k].n; }))
        forest.add(studies[i].name.empty() ? "Study " + std::to_string(i + 1) : studies[i].name, result.alone[i],
                   result.shrunken[i], Tone::Plain);
    forest.add("A new study", std::nullopt, result.predicted, Tone::FirstArm);
    const Range range = forest.range({});
    Figure figure = forest.figure(borrowing.rates ? "Rate (%)" : ratio ? "Ratio" : "Effect", range);

    const double room = 1.5 - forest.bottom() / 5;
    const double base = forest.bottom() - 0.6 - room;
    Series curve{.tone = Tone::FirstArm, .name = "The prior"};
    for (const double x : samplesOver(range, result.predicted.interval, Scale(Endpoint{.measure = Measure::Mean})))
        curve.points.push_back({forest.shown(x), borrowing.rates ? betaDensity(result.rate, UnitPoint::at(x))
                                                                 : mixtureDensity(result.effect, x)});
    const double top = densityAxis({.series = {curve}}).range.high;
    for (Point& point : curve.points)
        point.y = base + room * std::min(point.y / top, 1.0);
    figure.series.push_back(
        {.kind = Series::Kind::Area, .tone = Tone::FirstArm, .points = curve.points, .faint = true});
    figure.series.push_back(std::move(curve));
    figure.y.ticks.emplace_back(base + room / 2, "The prior");
    figure.y.range.low = base;

    Section section{.title =
                        "What " + countText(std::ssize(studies), "earlier study predicts", "earlier studies predict"),
                    .subtitle = studies.size() > mostRows ? "the largest are shown" : "median and 95% interval",
                    .figure = figure,
                    .sentences = {"A new study’s true value would be near " + forest.text(result.predicted) + "."}};
    if (result.worth)
        section.sentences.push_back("The prior is worth about " +
                                    shortText(*result.worth, *result.worth < 100 ? 2 : 3) + " patients.");
    section.notes = {
        (borrowing.rates ? mixtureText(result.rate) : mixtureText(result.effect)) +
        (borrowing.vagueWeight > 0 ? ". The last part is the vague one; the others follow" : ". It follows") +
        " the prediction to " + shortText(result.gap, 1) + " in probability."};
    return section;
}

std::string borrowingNote(const Borrowing& borrowing, bool ratio) {
    std::vector<std::string> studies;
    studies.reserve(borrowing.studies.size());
    for (const EarlierStudy& study : borrowing.studies)
        studies.push_back((study.name.empty() ? "" : study.name + " ") +
                          (borrowing.rates ? std::to_string(study.events) + "/" + std::to_string(study.n)
                                           : shortText(ratio ? std::exp(study.estimate) : study.estimate, 5) +
                                                 (ratio ? " (standard error of its log " : " (standard error ") +
                                                 shortText(study.se, 5) + ", " + countText(study.n, "patient") + ")"));
    return "Predicted from " + listText(studies) + ". Between studies: half-normal(" +
           (borrowing.rates ? shortText(logitUnitSd * borrowing.heterogeneity) + ") on logits"
                            : shortText(borrowing.heterogeneity) + " of one patient’s standard deviation)") +
           ". Vague part: " + thresholdText(borrowing.vagueWeight);
}

} // namespace midcourse
