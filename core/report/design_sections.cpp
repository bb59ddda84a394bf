#include "core/report/design_sections.h"

#include "core/numerics/job.h"
#include "core/report/curves.h"
#include "core/report/rule_sections.h"

namespace midcourse {
namespace {

constexpr std::array everyStop{Stop::Efficacy, Stop::Futility, Stop::Harm, Stop::Enrolment};

bool judgeable(const Study& study) {
    return study.hasDesign() && ifDefined([&] { return study.model().cohort({}); });
}

std::vector<Stop> stopsOf(const Protocol& protocol) {
    std::vector<Stop> stops;
    std::ranges::copy_if(everyStop, std::back_inserter(stops), [&](Stop reason) {
        return protocol.interims() > 0 && std::ranges::count(protocol.rules, reason, &Rule::stop) > 0;
    });
    return stops;
}

std::string stopName(Stop reason) {
    return reason == Stop::Enrolment ? "Stops enrolment" : "Stops for " + std::string(spell(reason));
}

std::vector<std::string> scenarioTitles(const Study& study) {
    std::vector<std::string> titles;
    for (const Scenario& scenario : scenariosOf(study.model()))
        titles.push_back(scenario.name + " (" + study.words().truth(scenario.at) + ")");
    return titles;
}

const Performance& performanceAt(const Study& study, const Truth& truth) {
    const auto& [truths, performances] = study.atScenarios();
    return performances[std::ranges::find(truths, truth) - truths.begin()];
}

/// A figure over the true value, with a line at the aim's cut.
Figure overTruths(const Study& study, const std::vector<Truth>& truths, Axis y) {
    const Model& model = study.model();
    Figure figure{measureAxis(study.words(), {model.measureOf(truths.front()), model.measureOf(truths.back())}),
                  std::move(y)};
    figure.x.title = "If the truth is: " + figure.x.title;
    figure.guidelines.push_back({study.words().scale().shown(study.endpoint().conclusions.front().cut())});
    return figure;
}

template <class Value>
std::vector<Point> pointsOver(const Study& study, const std::vector<Truth>& truths, const Value& valueAt) {
    std::vector<Point> points;
    points.reserve(truths.size());
    for (std::size_t i = 0; i < truths.size(); ++i)
        points.push_back({study.words().scale().shown(study.model().measureOf(truths[i])), valueAt(i)});
    std::ranges::sort(points, {}, &Point::x);
    return points;
}

std::string controlNote(const Study& study) {
    const Truth null = nullTruth(study.model());
    return null.size() == 2 ? study.model().trial().arms[1] + " at " + shortText(100 * null[1]) + "%" : "";
}

std::string successName(const Study& study) {
    return "Ends " + inQuotes(study.endpoint().conclusions.front().name) + " or stops for efficacy";
}

/// Coverage of a count jumps about, so it gets more points where they are cheap.
std::pair<std::vector<Truth>, std::vector<Accuracy>> accuracies(const Study& study, bool fine) {
    const Size& size = study.endpoint().plan.back();
    const bool cheap =
        study.model().rows(size) == 1 && study.design().interims() <= 20 && study.model().traits().discrete;
    std::vector<Truth> truths = truthsAround(study.model(), fine && cheap ? 201 : 21);
    const Range support = study.model().traits().support;
    std::erase_if(truths, [&](const Truth& truth) {
        return !(support.low < study.model().measureOf(truth) && study.model().measureOf(truth) < support.high);
    });
    std::vector<Accuracy> all;
    for (const Truth& truth : truths) {
        reportProgress(static_cast<double>(all.size()) / truths.size());
        all.push_back(accuracyAt(study.design(), study.boundaries(), truth, study.results().options().level));
    }
    return {truths, all};
}

} // namespace

std::string designChance(double probability) {
    return percentText(shortOfCertain(probability));
}

Table performanceTable(const Protocol& protocol, const std::vector<std::string>& titles,
                       const std::vector<Performance>& performances) {
    const Wording words(*protocol.model);
    const auto& conclusions = protocol.model->endpoint().conclusions;
    Table table{{""}};
    table.header.insert(table.header.end(), titles.begin(), titles.end());
    const auto addRow = [&](const Cell& title, const auto& text) {
        auto& row = table.rows.emplace_back(1, title);
        for (const Performance& performance : performances)
            row.emplace_back(text(performance), Tone::Plain, title.strong);
    };
    const auto stops = stopsOf(protocol);
    addRow({"Success", Tone::Plain, true}, [](const Performance& at) { return designChance(at.success); });
    if (std::ranges::count(stops, Stop::Futility) > 0)
        addRow("Success if futility stops are overridden",
               [](const Performance& at) { return designChance(at.successIfFutilityIgnored); });
    for (const Stop reason : stops)
        addRow({stopName(reason), toneOf(reason)},
               [&](const Performance& at) { return designChance(at.stop(reason)); });
    for (std::size_t i = 0; i < conclusions.size(); ++i)
        addRow({"Reaches the end and concludes " + inQuotes(conclusions[i].name), words.toneOf(conclusions[i])},
               [&](const Performance& at) { return designChance(at.final[i]); });
    if (std::ranges::count(protocol.rules, Stop::Harm, &Rule::stop) > 0)
        addRow({"Meets a harm rule at the end", Tone::Harm},
               [](const Performance& at) { return designChance(at.harmAtClosing); });
    if (protocol.model->cohortIsApproximate())
        table.header.front() = "Approximately";
    addRow("Expected " + std::string(words.unit()) + "s",
           [](const Performance& at) { return fixedText(at.expectedSize, 1); });
    return table;
}

Table stopsTable(const Protocol& protocol, const std::vector<std::string>& titles,
                 const std::vector<Performance>& performances) {
    Table table{{"Look", "Size", ""}, {}, {0, 2}};
    table.header.insert(table.header.end(), titles.begin(), titles.end());
    const auto stops = stopsOf(protocol);
    for (std::size_t look = 0; look < protocol.interims(); ++look)
        for (const Stop reason : stops) {
            const bool first = reason == stops.front();
            auto& row = table.rows.emplace_back(std::vector<Cell>{first ? analysisName(protocol.timetable[look]) : "",
                                                                  first ? Wording::size(protocol.size(look)) : "",
                                                                  {stopName(reason), toneOf(reason)}});
            const bool awake = std::ranges::any_of(protocol.rules, [&](const Rule& rule) {
                return rule.stop == reason && protocol.ruleAt(&rule - protocol.rules.data(), look);
            });
            for (const Performance& performance : performances)
                row.emplace_back(awake ? designChance(performance.stop(reason, look)) : noValue);
        }
    return table;
}

std::string designSummary(const Study& study, bool withWorstError) {
    const Wording& words = study.words();
    const Truth null = nullTruth(study.model());
    const Truth hoped = hopedTruth(study.model());
    const Performance& atNull = performanceAt(study, null);
    const std::string error = designChance(atNull.success);
    const std::string overridden = designChance(atNull.successIfFutilityIgnored);
    const bool aimIsGood = study.endpoint().conclusions.front().side() == study.endpoint().favourableSide();
    if (!aimIsGood) {
        const auto alarm = [](const Performance& at) { return designChance(at.stop(Stop::Harm) + at.harmAtClosing); };
        return "False alarm " + alarm(atNull) + " at " + words.truth(null) + " · harm detected " +
               alarm(performanceAt(study, hoped)) + " at " + words.truth(hoped);
    }
    std::string text = (study.model().cohortIsApproximate() ? "Approximate type I error " : "Type I error ") + error +
                       " at " + words.truth(null) +
                       (overridden != error ? " (" + overridden + " if futility stops are overridden)" : "");
    if (withWorstError && study.worstError())
        text += " · at worst " + designChance(study.worstError()->error);
    return text + " · power " + designChance(performanceAt(study, hoped).success) + " at " + words.truth(hoped);
}

std::optional<Section> scenariosSection(const Study& study) {
    if (!judgeable(study))
        return std::nullopt;
    return Section{.title = "How the design behaves",
                   .table = performanceTable(study.design(), scenarioTitles(study), study.atScenarios().performances),
                   .notes = {"Success is a stop for efficacy, or an end that concludes " +
                             inQuotes(study.endpoint().conclusions.front().name) +
                             ". At the cut it is the type I error; beyond it, the power."}};
}

std::optional<Section> powerSection(const Study& study) {
    if (!judgeable(study))
        return std::nullopt;
    const auto& [truths, performances] = study.acrossTruths();
    const auto& all = performances;
    Figure figure = overTruths(study, truths, {"Probability (%)", {0, 100}});
    figure.series.push_back({.tone = study.words().toneOf(study.endpoint().conclusions.front()),
                             .points = pointsOver(study, truths, [&](std::size_t i) { return 100 * all[i].success; }),
                             .name = "Success",
                             .width = 1.3,
                             .inLegend = true});
    std::size_t stroke = 0;
    for (const Stop reason : stopsOf(study.design()))
        figure.series.push_back(
            {.tone = toneOf(reason),
             .points = pointsOver(study, truths, [&](std::size_t i) { return 100 * all[i].stop(reason); }),
             .name = stopName(reason),
             .stroke = strokeOf(++stroke),
             .inLegend = true});
    Series marks{.kind = Series::Kind::Markers};
    for (const Truth& truth : {nullTruth(study.model()), hopedTruth(study.model())}) {
        const double success = performanceAt(study, truth).success;
        marks.points.push_back({study.words().scale().shown(study.model().measureOf(truth)), 100 * success});
        marks.tips.push_back(successName(study) + ": " + designChance(success) + " at " + study.words().truth(truth));
        figure.labels.push_back({marks.points.back(), designChance(success), Tone::Plain,
                                 success > 0.5 ? Label::Place::Below : Label::Place::Above});
    }
    figure.series.push_back(std::move(marks));
    return Section{.title = "Power",
                   .subtitle = controlNote(study),
                   .figure = figure,
                   .sentences = {designSummary(study, false) + "."}};
}

std::optional<Section> expectedSizeSection(const Study& study) {
    if (!judgeable(study) || stopsOf(study.design()).empty())
        return std::nullopt;
    const Study::Judged& judged = study.acrossTruths();
    const double most = study.boundaries().final.size.total();
    Figure figure =
        overTruths(study, judged.truths, {capitalised(study.words().unit()) + "s, on average", {0, 1.1 * most}});
    figure.guidelines.push_back({most, false, Tone::Muted, Stroke::Dashed});
    figure.series.push_back(
        {.points = pointsOver(study, judged.truths, [&](std::size_t i) { return judged.performances[i].expectedSize; }),
         .name = "Expected size",
         .width = 1.3});
    return Section{.title = "Expected size", .subtitle = controlNote(study), .figure = figure};
}

std::optional<Section> assuranceSection(const Study& study) {
    if (!judgeable(study))
        return std::nullopt;
    const Claim& aim = study.design().claims.front();
    Table table{{"Prior", "P(" + study.words().inequality(aim.side, aim.cut) + ")", "Assurance", "Expected size"}};
    for (const Prior& prior : study.endpoint().priors) {
        const auto row = ifDefined([&] {
            const auto alone = study.model().posterior(prior, study.model().noData());
            if (!alone->proper())
                throw NoResult("improper");
            const Performance performance =
                operate(study.design(), study.boundaries(), {{&prior}}, Futility::Counted).front();
            return std::vector<Cell>{prior.name, percentText(onSide(alone->tails(aim.cut), aim.side)),
                                     designChance(performance.success), fixedText(performance.expectedSize, 1)};
        });
        table.rows.push_back(row.value_or(std::vector<Cell>{prior.name, noValue, noValue, noValue}));
    }
    return Section{.title = "The chance of success before any data",
                   .table = table,
                   .notes = {"Assurance is the chance of success averaged over a prior. An improper prior has none."}};
}

std::optional<Section> worstErrorSection(const Study& study) {
    if (!judgeable(study) || !study.worstError())
        return std::nullopt;
    const WorstError& worst = *study.worstError();
    Series line{.tone = Tone::Unfavourable, .name = "Type I error", .width = 1.3};
    for (const auto& [rate, error] : worst.curve)
        line.points.push_back({100 * rate, 100 * error});
    const Point peak{100 * worst.at[1], 100 * worst.error};
    const std::string& control = study.model().trial().arms[1];
    return Section{.title = "Type I error across control rates",
                   .subtitle = "futility stops overridden",
                   .figure = Figure{.x = {"True rate on " + control + " (%)", {0, 100}},
                                    .y = {"Type I error (%)", {0, std::clamp(1.25 * peak.y, 0.1, 100.0)}},
                                    .series = {line, {.kind = Series::Kind::Markers, .points = {peak}}},
                                    .labels = {{peak, designChance(worst.error), Tone::Plain, Label::Place::Above}}},
                   .sentences = {"The error is greatest, " + designChance(worst.error) + ", where the rate on " +
                                 control + " is " + shortText(peak.x, 2) + "%."}};
}

std::optional<Section> stoppingSection(const Study& study) {
    if (!judgeable(study) || stopsOf(study.design()).empty())
        return std::nullopt;
    const Protocol& protocol = study.design();
    const double end = study.boundaries().final.size.total();
    Figure figure{{.title = capitalised(study.words().unit()) + "s", .range = {0, end}, .whole = true},
                  {"Stopped so far (%)", {0, 100}}};
    std::size_t stroke = 0;
    for (const Truth& truth : {nullTruth(study.model()), hopedTruth(study.model())}) {
        for (const Stop reason : stopsOf(protocol)) {
            Series line{.tone = toneOf(reason),
                        .points = {{0, 0}},
                        .name = capitalised(std::string(spell(reason))) + " at " + study.words().truth(truth),
                        .stroke = strokeOf(stroke),
                        .inLegend = true};
            for (std::size_t look = 0; look < protocol.interims(); ++look) {
                const Point before{1.0 * protocol.size(look).total(), line.points.back().y};
                line.points.insert(
                    line.points.end(),
                    {before, {before.x, before.y + 100 * performanceAt(study, truth).stop(reason, look)}});
            }
            line.points.push_back({end, line.points.back().y});
            figure.series.push_back(std::move(line));
        }
        ++stroke;
    }
    return Section{.title = "Stopping by look", .figure = figure};
}

std::optional<Section> sizeDistributionSection(const Study& study) {
    if (!judgeable(study) || stopsOf(study.design()).empty())
        return std::nullopt;
    const Protocol& protocol = study.design();
    const int end = study.boundaries().final.size.total();
    double gap = end / 6.0;
    for (std::size_t look = 0; look < protocol.interims(); ++look)
        if (const int step = protocol.enrolled(look + 1).total() - protocol.enrolled(look).total(); step > 0)
            gap = std::min<double>(gap, step);
    Figure figure{{.title = capitalised(study.words().unit()) + "s when the trial ends",
                   .range = {0, end + 0.6 * gap},
                   .whole = true},
                  {"Probability (%)", {0, 1}}};
    for (const bool hoped : {false, true}) {
        const Truth truth = hoped ? hopedTruth(study.model()) : nullTruth(study.model());
        std::map<int, double> sizes{{end, 1}};
        for (std::size_t look = 0; look < protocol.interims(); ++look) {
            sizes[protocol.enrolled(look).total()] += performanceAt(study, truth).stopAt(look);
            sizes[end] -= performanceAt(study, truth).stopAt(look);
        }
        Series bars{.kind = Series::Kind::Bars,
                    .tone = hoped ? Tone::Favourable : Tone::Neutral,
                    .name = "At " + study.words().truth(truth),
                    .width = 0.4 * gap,
                    .inLegend = true};
        for (const auto& [size, mass] : sizes) {
            bars.points.push_back({size + (hoped ? 0.21 : -0.21) * gap, 100 * mass});
            bars.tips.push_back(bars.name + ", ends with " + countText(size, study.words().unit()) + ": " +
                                designChance(mass));
            figure.y.range.high = std::max(figure.y.range.high, std::min(115 * mass, 100.0));
        }
        figure.series.push_back(std::move(bars));
    }
    return Section{.title = "The size of the trial", .figure = figure};
}

std::optional<Section> stoppingTableSection(const Study& study) {
    if (!judgeable(study) || stopsOf(study.design()).empty())
        return std::nullopt;
    return Section{.title = "The chance of each stop",
                   .table = stopsTable(study.design(), scenarioTitles(study), study.atScenarios().performances)};
}

std::optional<Section> coverageSection(const Study& study) {
    if (!judgeable(study))
        return std::nullopt;
    const auto found = accuracies(study, true);
    const double level = 100 * study.results().options().level;
    const auto points = pointsOver(study, found.first, [&](std::size_t i) { return 100 * found.second[i].coverage; });
    const double least = std::ranges::min(points, {}, &Point::y).y;
    Figure figure = overTruths(study, found.first, {"Coverage (%)", {std::max(std::min(least, level) - 4, 0.0), 100}});
    figure.guidelines.push_back({level, false, Tone::Muted, Stroke::Dashed});
    figure.series.push_back({.points = points, .name = "Coverage"});
    return Section{.title = "How often the credible interval holds the truth",
                   .subtitle = controlNote(study),
                   .figure = figure,
                   .sentences = {"Under the stopping rules, the " + shortText(level) + "% interval covers at least " +
                                 fixedText(least, 1) + "% of the time at the values shown."}};
}

std::optional<Section> biasSection(const Study& study) {
    if (!judgeable(study))
        return std::nullopt;
    const auto found = accuracies(study, false);
    const Scale& scale = study.words().scale();
    const bool ratio = isRatio(study.endpoint().measure);
    const auto points = pointsOver(study, found.first, [&](std::size_t i) {
        return ratio ? 100 * std::expm1(found.second[i].bias) : scale.factor * found.second[i].bias;
    });
    const double reach =
        std::max(1.2 * std::abs(std::ranges::max(points, {}, [](Point point) { return std::abs(point.y); }).y), 1e-3);
    Figure figure = overTruths(study, found.first,
                               {ratio                  ? "Bias (% of the ratio)"
                                : scale.suffix.empty() ? "Bias"
                                                       : "Bias (percentage points)",
                                {-reach, reach}});
    figure.guidelines.push_back({0, false, Tone::Muted, Stroke::Dashed});
    figure.series.push_back({.points = points, .name = "Bias", .width = 1.3});
    return Section{
        .title = "The bias of the observed " + (scale.reversed() ? std::string("rate ratio") : study.words().measure()),
        .subtitle = controlNote(study),
        .figure = figure,
        .sentences = {"Trials stop on extreme results, so on average the estimate at the end leans towards them."}};
}

} // namespace midcourse
