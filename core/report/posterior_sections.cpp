#include "core/report/posterior_sections.h"

#include "core/model/arm_edits.h"
#include "core/model/family.h"
#include "core/report/catalogue.h"
#include "core/report/curves.h"
#include "core/trial/history.h"

#include "core/report/figures/cropped_figure.h"
#include <functional>

namespace midcourse {
namespace {

bool drawable(const PriorResult& result) {
    return result.posterior && result.posterior->proper() && result.interval;
}

Range bulkOf(const Study& study, const PriorResult& result) {
    return bulkOf(result.posterior->support(), *result.median, *result.interval, study.results().options().level);
}

/// The regions' cuts, or else those of the statements behind the aim.
std::vector<double> cutsOf(const Study& study) {
    const auto& claims = study.results().protocol().claims;
    if (!study.endpoint().regions.cuts.empty() || claims.empty() || study.endpoint().aim().best)
        return study.endpoint().regions.cuts;
    std::set<double> cuts{study.results().protocol().aim().cut};
    for (const Claim* statement : leavesOf(claims.front()))
        if (!statement->other && !statement->best)
            cuts.insert({statement->cut, statement->upTo.value_or(statement->cut)});
    return {cuts.begin(), cuts.end()};
}

Range plotRange(const Study& study) {
    std::vector<Range> parts;
    for (const double cut : cutsOf(study))
        parts.push_back({cut, cut});
    for (const std::size_t i : study.shownPriors())
        if (drawable(study.results().prior(i)))
            parts.push_back(bulkOf(study, study.results().prior(i)));
    return rangeAround(parts, study.model().traits().support, study.words().scale());
}

std::string intervalName(const Study& study) {
    return thresholdText(study.results().options().level) + " credible interval";
}

std::string whyNoCurve(const Study& study, const PriorResult& result) {
    if (!result.noResult.empty())
        return result.noResult;
    return "The posterior is improper: it counts as its limit, with all probability at " +
           study.words().chosen(*result.median) + ".";
}

std::string regionName(const Study& study, std::size_t index) {
    const auto& [cuts, labels] = study.endpoint().regions;
    // A conclusion of the same name has another probability, unless it has the same cut.
    if (const Conclusion* namesake = labels.empty() ? nullptr : study.endpoint().findConclusion(labels[index]);
        namesake && !namesake->compound() && !namesake->best && (index == 0 || index == cuts.size()) &&
        namesake->cut() != cuts[index == 0 ? 0 : index - 1])
        return study.words().region(index);
    if (!labels.empty())
        return labels[index];
    if (const std::vector<double> aims = cutsOf(study); !cuts.empty() || aims.size() > 1)
        return study.words().region(aims, index);
    return capitalised(study.words().inequality(index == 0 ? Side::Below : Side::Above, study.endpoint().aim().cut()));
}

/// The threshold that a region's probability is read against, if it is that of a conclusion's statement.
std::optional<double> thresholdFor(const Study& study, Range region) {
    const auto isStatement = [&](const Claim& claim) {
        return !claim.other && !claim.best && claim.parts.empty() &&
               region == (claim.side == Side::Above ? Range{claim.cut, claim.upTo.value_or(infinity)}
                                                    : Range{-infinity, claim.cut});
    };
    for (const Reading* reading : study.results().advice().conditions())
        if (reading->criterion.quantity == Quantity::Posterior && reading->hasThreshold &&
            isStatement(reading->criterion.claim))
            return reading->criterion.threshold;
    for (const Claim& claim : study.results().protocol().claims)
        if (!claim.byTest && isStatement(claim))
            return claim.level;
    return std::nullopt;
}

void shadeRegions(const Study& study, const PriorResult& result, const std::vector<Point>& curve, Range range,
                  Section& section) {
    const Scale& scale = study.words().scale();
    const std::vector<double> cuts = cutsOf(study);
    const bool own = !study.endpoint().regions.cuts.empty();
    const std::vector<double> masses = own ? result.regions : result.posterior->regions(cuts);
    Figure& figure = *section.figure;
    if (cuts.empty())
        figure.series.push_back({Series::Kind::Area, Tone::Neutral, curve});
    for (std::size_t i = 0; i < masses.size(); ++i) {
        const Range region{i == 0 ? -infinity : cuts[i - 1], i == cuts.size() ? infinity : cuts[i]};
        const Range shown = scale.shown(Range{std::max(region.low, range.low), std::min(region.high, range.high)});
        const Tone tone = study.words().regionTone(cuts, i);
        Series area{.kind = Series::Kind::Area, .tone = tone, .name = regionName(study, i)};
        std::ranges::copy_if(curve, std::back_inserter(area.points),
                             [&](Point point) { return shown.contains(point.x); });
        figure.series.push_back(std::move(area));
        figure.headlines.push_back(
            {scale.logarithmic ? std::sqrt(shown.low * shown.high) : (shown.low + shown.high) / 2,
             percentText(masses[i], thresholdFor(study, region)), regionName(study, i), tone});
    }
    for (std::size_t i = 0; i < cuts.size(); ++i)
        figure.guidelines.push_back(
            {.value = scale.shown(cuts[i]),
             .cut = own && lockedLooks(study.model().trial()) == 0 ? std::optional(i) : std::nullopt});
}

/// The likelihood is the posterior over the prior, drawn as high as the posterior.
void addPriorAndLikelihood(const Study& study, const std::vector<Point>& posterior, const std::vector<double>& samples,
                           Range range, Figure& figure) {
    const Scale& scale = study.words().scale();
    const PriorResult& main = study.results().prior(0);
    if (study.view().showPrior && main.before)
        figure.series.push_back({.tone = Tone::SecondArm,
                                 .points = densityCurve(*main.before, samplesOver(range, range, scale), scale),
                                 .name = "Prior",
                                 .inLegend = true});
    if (!study.view().showLikelihood || study.model().isEmpty(study.data()))
        return;
    for (std::size_t i = 0; i < study.endpoint().priors.size(); ++i) {
        const PriorResult& source = study.results().prior(i);
        if (!source.before || !drawable(source))
            continue;
        std::vector<Point> points;
        for (const double x : samples)
            if (const double ratio = source.posterior->density(x) / source.before->density(x); std::isfinite(ratio))
                points.push_back({scale.shown(x), ratio});
        if (points.empty())
            continue;
        const double factor = posterior[posterior.size() / 2].y > 0
                                  ? densityAxis({.series = {{.points = posterior}}}).range.high / 1.06
                                  : 1;
        const double highest = std::ranges::max(points, {}, &Point::y).y;
        for (Point& point : points)
            point.y *= factor / highest;
        figure.series.push_back({.tone = Tone::FirstArm, .points = points, .name = "Likelihood", .inLegend = true});
        return;
    }
}

std::vector<Cell> estimateRow(const std::string& name, const Distribution& distribution, double level,
                              const std::function<std::string(double, double)>& value,
                              const std::function<std::string(Range)>& interval) {
    const Range central = distribution.equalTails(level);
    const auto optional = [&](std::optional<double> x) { return x ? value(*x, central.width()) : noValue; };
    std::vector<std::string> pieces;
    for (const Range piece : distribution.highestDensity(level))
        pieces.push_back(interval(piece));
    return {name + (distribution.proper() ? "" : " (improper)"),
            optional(distribution.mean()),
            optional(distribution.quantile(0.5)),
            optional(distribution.mode()),
            interval(central),
            listText(pieces)};
}

} // namespace

std::optional<Section> posteriorSection(const Study& study) {
    const Wording& words = study.words();
    const PriorResult& main = study.results().prior(0);
    const bool empty = study.model().isEmpty(study.data());
    Section section{.title = "Where the " + study.analysedMeasure() + " lies" + (empty ? ", before any data" : "")};
    if (!drawable(main)) {
        section.sentences = {whyNoCurve(study, main)};
        return section;
    }
    const std::string median = words.value(*main.median, main.interval->width());
    section.subtitle = "median " + median + " · " + intervalName(study) + " " + words.interval(*main.interval);
    section.sentences = {"The best estimate of the " + study.analysedMeasure() + " is " + median + ", and with " +
                         thresholdText(study.results().options().level) + " probability it lies from " +
                         words.interval(*main.interval) + "."};
    const Range range = plotRange(study);
    Figure& figure = section.figure.emplace(Figure{measureAxis(words, range)});
    const std::vector<std::size_t> shown = study.shownPriors();
    double ownHeight = infinity;
    for (const std::size_t i : shown) {
        const PriorResult& result = study.results().prior(i);
        if (!drawable(result))
            continue;
        const auto samples = samplesOver(range, bulkOf(study, result), words.scale(), cutsOf(study));
        const auto curve = densityCurve(*result.posterior, samples, words.scale());
        if (i == 0) {
            ownHeight = densityAxis({.series = {{.points = curve}}}).range.high;
            shadeRegions(study, result, curve, range, section);
            addPriorAndLikelihood(study, curve, samples, range, figure);
        }
        figure.series.push_back({.points = curve,
                                 .name = result.prior->name,
                                 .stroke = strokeOf(i),
                                 .width = i == 0 ? 1.3 : 0.75,
                                 .inLegend = shown.size() > 1});
    }
    figure.y = densityAxis(figure);
    // A far sharper curve leaves the plot, so that the analysis posterior keeps its shape.
    constexpr double mostHeights = 2.2;
    if (figure.y.range.high > mostHeights * ownHeight) {
        figure.y.range.high = mostHeights * ownHeight;
        cropToAxes(figure);
    }
    return section;
}

Section priorSection(const Model& model, const Prior& prior) {
    const Wording words(model);
    Section section{.title = prior.name, .subtitle = words.prior(prior)};
    const auto drawn = model.asDrawn(prior);
    const auto alone = ifDefined([&] { return model.posterior(drawn.first, model.noData()); });
    if (!alone || !(*alone)->proper()) {
        section.sentences = {"This prior is improper: it has no curve, and gives results only once there are data."};
        return section;
    }
    const Distribution& distribution = **alone;
    const double median = distribution.quantile(0.5);
    const Range interval = distribution.equalTails(0.95);
    const Range bulk = bulkOf(distribution.support(), median, interval);
    const Range support = distribution.support();
    const Range range = support == Range{0, 1} ? support : rangeAround({bulk}, support, words.scale());
    const auto curve = densityCurve(distribution, samplesOver(range, bulk, words.scale()), words.scale());
    Figure& figure = section.figure.emplace(
        Figure{.x = measureAxis(words, range),
               .series = {{Series::Kind::Area, Tone::Neutral, curve}, {.points = curve, .name = prior.name}}});
    figure.y = densityAxis(figure);
    std::string sentence = (drawn.second.empty() ? "Median " : drawn.second + ": median ") +
                           words.value(median, interval.width()) + "; 95% from " + words.interval(interval);
    if (const auto& conclusions = model.endpoint().conclusions; !conclusions.empty() && !model.endpoint().aim().best) {
        const Claim aim = claimOf(model.endpoint(), model.endpoint().aim());
        figure.guidelines.push_back({words.scale().shown(aim.cut)});
        sentence += "; P(" + words.inequality(aim) + ") " + equalTo(percentText(probabilityOf(aim, distribution)));
    }
    section.sentences = {sentence + "."};
    return section;
}

std::optional<Section> cumulativeSection(const Study& study) {
    if (!drawable(study.results().prior(0)))
        return std::nullopt;
    const Wording& words = study.words();
    const Scale& scale = words.scale();
    const Range range = plotRange(study);
    Figure figure{measureAxis(words, range), {"Probability of a lower value (%)", {0, 100}}};
    for (const std::size_t i : study.shownPriors()) {
        const PriorResult& result = study.results().prior(i);
        if (!drawable(result))
            continue;
        Series line{.name = result.prior->name, .stroke = strokeOf(i), .width = i == 0 ? 1.3 : 0.75, .inLegend = true};
        const auto samples = samplesOver(range, bulkOf(study, result), scale);
        for (std::size_t j = 0; j < samples.size(); j += j + 3 < samples.size() ? 2 : 1)
            line.points.push_back(
                {scale.shown(samples[j]),
                 100 * onSide(result.posterior->tails(samples[j]), scale.reversed() ? Side::Above : Side::Below)});
        figure.series.push_back(std::move(line));
    }
    for (const double cut : cutsOf(study))
        figure.guidelines.push_back({scale.shown(cut)});
    return Section{.title = "The cumulative probability", .figure = figure};
}

std::optional<Section> estimatesSection(const Study& study) {
    const Wording& words = study.words();
    const double level = study.results().options().level;
    const bool odds = study.view().odds && study.endpoint().measure == Measure::Rate;
    Table table{{"Prior", "Mean", "Median", "Mode", thresholdText(level) + ", equal tails",
                 thresholdText(level) + ", highest density"}};
    Section section{.title = odds ? "Estimates of the odds" : "Estimates of the " + words.measure()};
    for (const std::size_t i : study.shownPriors()) {
        const PriorResult& result = study.results().prior(i);
        const std::string& name = result.prior->name;
        if (!result.interval)
            section.notes.push_back(name + ": " + result.noResult);
        else if (odds)
            table.rows.push_back(estimateRow(
                name, *study.model().oddsPosterior(*result.prior, study.data()), level,
                [](double x, double) { return shortText(x, 4); },
                [](Range range) { return shortText(range.low, 4) + " to " + shortText(range.high, 4); }));
        else
            table.rows.push_back(estimateRow(
                name, *result.posterior, level, [&](double x, double width) { return words.value(x, width); },
                [&](Range range) { return words.interval(range); }));
    }
    section.table = table;
    return section;
}

std::optional<Section> regionsSection(const Study& study) {
    const auto& [cuts, labels] = study.endpoint().regions;
    if (cuts.empty())
        return std::nullopt;
    Table table{{"Region"}};
    for (std::size_t region = 0; region <= cuts.size(); ++region)
        table.rows.push_back({{(labels.empty() ? "" : labels[region] + " · ") + study.words().region(region),
                               study.words().regionTone(cuts, region)}});
    for (const std::size_t i : study.shownPriors()) {
        const PriorResult& result = study.results().prior(i);
        table.header.push_back(result.prior->name);
        for (std::size_t region = 0; region <= cuts.size(); ++region)
            table.rows[region].emplace_back(result.regions.empty() ? noValue : percentText(result.regions[region]));
    }
    return Section{.title = "The probability of each region", .table = table};
}

std::optional<Section> priorCheckSection(const Study& study) {
    Section section{.title = "How much each prior counts",
                    .table = Table{{"Prior", "Worth", "Prior’s share", "Data’s share", "Agreement with the data"}}};
    bool any = false;
    for (const std::size_t i : study.shownPriors()) {
        const PriorResult& result = study.results().prior(i);
        const PriorCheck check =
            ifDefined([&] { return study.model().priorCheck(*result.prior, study.data()); }).value_or(PriorCheck{});
        any = any || check.worth || check.weight || check.surprise;
        const bool conflict = check.surprise && *check.surprise < 0.05;
        section.table->rows.push_back({result.prior->name, check.worth ? study.words().worth(*check.worth) : noValue,
                                       check.weight ? percentText(*check.weight) : noValue,
                                       check.weight ? percentText(1 - *check.weight) : noValue,
                                       check.surprise ? Cell(std::string(conflict ? "In conflict" : "Consistent") +
                                                                 " (" + decimalText(*check.surprise, 0.05) + ")",
                                                             conflict ? Tone::Caution : Tone::Plain)
                                                      : Cell(noValue)});
        std::vector<std::string> weights;
        for (const double weight : result.posterior ? result.posterior->weights() : std::vector<double>{})
            weights.push_back(percentText(weight));
        if (!weights.empty())
            section.sentences.push_back("The parts of " + inQuotes(result.prior->name) + " now weigh " +
                                        listText(weights) + ".");
    }
    section.notes = {
        "The shares are the weights of prior and data in the posterior mean. Agreement is the prior predictive "
        "p-value: below 0.05, prior and data conflict. A reference prior favours no value, and cannot conflict."};
    return any ? std::optional(section) : std::nullopt;
}

Section priorPreview(const Trial& trial, std::size_t endpoint, const Prior& prior) {
    const auto whole = makeModel(trial, trial.endpoints[endpoint]);
    if (!isJudgedByArm(trial))
        return priorSection(*whole, prior);
    Trial with{
        .arms = trial.arms, .allocation = trial.allocation, .endpoints = trial.endpoints, .scenarios = trial.scenarios};
    with.endpoints[endpoint].priors.push_back(prior);
    const Trial one = firstComparison(with);
    Section section = priorSection(*makeModel(one, one.endpoints[endpoint]), one.endpoints[endpoint].priors.back());
    section.subtitle = Wording(*whole).prior(prior);
    return section;
}

} // namespace midcourse
