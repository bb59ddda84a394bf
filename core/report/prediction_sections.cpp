#include "core/report/prediction_sections.h"

#include "core/numerics/job.h"
#include "core/numerics/probability.h"
#include "core/report/advice_words.h"
#include "core/report/curves.h"
#include "core/report/import/accounting.h"
#include "core/trial/scenarios.h"

namespace midcourse {
namespace {

/// A condition of this advice whose odds are within half of its threshold's, on either side. Empty if none is.
std::string closeCallText(const Study& study, const Advice& advice, const Prior& prior) {
    const double closeness = std::log(1.5);
    const auto words = [&](const Reading& reading, const std::string& of) -> std::string {
        const Criterion& criterion = reading.criterion;
        if (!reading.value || !reading.hasThreshold || !reading.parts.empty() ||
            criterion.quantity == Quantity::Events ||
            !(std::abs(logit(reading.value->value) - logit(criterion.threshold)) < closeness))
            return "";
        return "Under " + inQuotes(prior.name) +
               " it is close: " + Wording::quantityValue(criterion.quantity, *reading.value, criterion.threshold) +
               " against the " + Wording::thresholdBeside(criterion, reading.value) + " of " + of + ".";
    };
    for (std::size_t i = 0; i < advice.rules.size(); ++i)
        for (const Reading* leaf : advice.rules[i].applies ? leavesOf(advice.rules[i]) : std::vector<const Reading*>())
            if (std::string text = words(*leaf, "the " + std::string(spell(study.endpoint().rules[i].stop)) + " rule");
                !text.empty())
                return text;
    return advice.aim ? words(*advice.aim, "the final analysis") : "";
}

std::string fragilityText(const Study& study) {
    const EndpointResults& results = study.results();
    const Model& model = study.model();
    const bool canChange = model.withOutcomesChanged(study.data(), 0, 0).has_value() && results.advice().guidance &&
                           !model.isEmpty(study.data()) && !results.sitting().stopped &&
                           results.stage().kind != Stage::Kind::AfterFinal && !study.turnsOnOtherArms();
    if (!canChange)
        return "";
    const auto fragility = fragilityOf(results.protocol(), results.sitting(), study.data(), results.advice());
    if (!fragility)
        return results.advice().guidance == Guidance::BetweenLooks
                   ? ""
                   : "No other outcomes at this size would change the advice.";
    const int count = std::abs(fragility->change);
    const std::string& arm = model.trial().arms[fragility->arm];
    const std::string change = groupedText(count) + (fragility->change > 0 ? " more" : " fewer");
    const std::string where = model.arms() == 2 ? " on " + arm : "";
    return (model.traits().plansEvents ? "With " + change + " of the events" + where
                                       : "If " + change + (count == 1 ? " patient" : " patients") + where +
                                             " had the outcome " + inQuotes(study.endpoint().name)) +
           ", the advice would be: " + headlineOf(study.endpoint(), fragility->becomes, fragility->verdict) + ".";
}

} // namespace

std::optional<double> thresholdOn(const Study& study, Quantity quantity, const Claim& claim) {
    for (const Reading* reading : study.results().advice().conditions())
        if (const Claim& own = reading->criterion.claim;
            reading->hasThreshold && reading->criterion.quantity == quantity && !own.other && own.cut == claim.cut &&
            own.side == claim.side && own.best == claim.best && own.upTo == claim.upTo && own.parts == claim.parts)
            return reading->criterion.threshold;
    return quantity == Quantity::Posterior && !claim.byTest ? std::optional(claim.level) : std::nullopt;
}

std::optional<Section> priorsSection(const Study& study) {
    const EndpointResults& results = study.results();
    const Endpoint& endpoint = study.endpoint();
    const Wording& words = study.words();
    const bool hasAim = !endpoint.conclusions.empty();
    const bool predicts = hasAim && study.hasFuture();
    const bool advises = results.advice().guidance && !study.model().isEmpty(study.data()) &&
                         !results.sitting().stopped && results.stage().kind != Stage::Kind::AfterFinal;
    const Claim aim = hasAim ? results.protocol().aim() : Claim{};

    Section section{.title = "Does the prior matter?", .table = Table{{"Prior"}}};
    auto& header = section.table->header;
    if (!predicts)
        header.emplace_back("Median");
    header.push_back(hasAim ? "P(" + words.inequality(aim) + ")"
                            : thresholdText(results.options().level) + " interval");
    if (predicts) {
        header.push_back(inQuotes(endpoint.conclusions.front().name) + " at the end");
        section.notes = {"Each row predicts with its own prior; the final result is judged " +
                         (aim.byTest ? "by the test." : "with " + inQuotes(aim.prior->name) + ".")};
    }
    if (advises)
        header.emplace_back("Advice");

    std::vector<std::string> dissenting;
    std::vector<std::string> closeCalls;
    const auto shown = study.shownPriors();
    for (const std::size_t i : shown) {
        const PriorResult& result = results.prior(i);
        std::vector<Cell> row{{result.prior->name, Tone::Plain, i == 0}};
        if (!predicts)
            row.emplace_back(result.median ? words.value(*result.median, result.interval->width()) : noValue);
        if (!hasAim)
            row.emplace_back(result.interval ? words.interval(*result.interval) : noValue);
        else if (const auto posterior = result.conclusions[results.protocol().lead].posterior)
            row.emplace_back(percentText(*posterior, thresholdOn(study, Quantity::Posterior, aim)));
        else
            row.emplace_back(noValue);
        if (predicts)
            row.emplace_back(chanceText(result.conclusions.front().predictive,
                                        thresholdOn(study, Quantity::Predictive, results.protocol().claims.front())));
        if (advises) {
            const Advice own = advise(results.protocol(), results.sitting(), study.data(), result.prior);
            const Conclusion* harm = concludedHarm(study.model(), own);
            Verdict brief = briefVerdictOf(study.model(), own);
            if (!harm && !own.verdict && (own.guidance == Guidance::FinalMet || own.guidance == Guidance::FinalNotMet))
                brief.headline = own.guidance == Guidance::FinalMet ? "Concluded" : "Not concluded";
            row.emplace_back(brief.headline, brief.tone);
            if (own.guidance != results.advice().guidance ||
                (i > 0 &&
                 (own.verdict != results.advice().verdict || harm != concludedHarm(study.model(), results.advice()))))
                dissenting.push_back(inQuotes(result.prior->name));
            if (std::string close = closeCallText(study, own, *result.prior); !close.empty())
                closeCalls.push_back(std::move(close));
        }
        section.table->rows.push_back(std::move(row));
    }
    if (!dissenting.empty())
        section.sentences.push_back("The advice would differ if every rule used the prior " +
                                    listText(dissenting, " or ") + ".");
    else if (advises && shown.size() > 1)
        section.sentences.emplace_back(shown.size() == 2 ? "Both priors give the same advice."
                                                         : "All these priors give the same advice.");
    std::ranges::move(closeCalls, std::back_inserter(section.sentences));
    if (std::string text = fragilityText(study); !text.empty())
        section.sentences.push_back(std::move(text));
    return section;
}

std::optional<Section> conclusionsSection(const Study& study) {
    const auto& conclusions = study.endpoint().conclusions;
    if (conclusions.empty())
        return std::nullopt;
    const Model& model = study.model();
    const Wording& words = study.words();
    const bool future = study.hasFuture();
    const bool pending = model.awaitsOutcomes(study.data());
    Size end = future ? model.finalSize(study.data()) : model.evaluated(study.data());
    if (const auto borrowed = study.endpoint().plan.empty() ? plannedSizes(model) : std::vector<Size>();
        !borrowed.empty())
        end = std::ranges::max(end, borrowed.back(), {}, &Size::total);
    const bool needs = model.beforeOutcomes(study.data()) == model.noData() && end.total() > 0 &&
                       model.rows(end) == 1 &&
                       ifDefined([&] { return model.boundary(end, criterionOf(study.results().protocol().aim())); });

    Table table{{"Conclusion", "Prior", "Probability now"}, {}, {0, 1}};
    if (pending)
        table.header.emplace_back("Concluded with those enrolled");
    if (future)
        table.header.push_back("Concluded at " + (study.turnsOnOtherArms() ? "the end" : words.counted(end)));
    Section section{.title = "The chance of each conclusion"};
    if (future && partOf<OfOneArm>(study.endpoint()).amongSeveral && model.arms() > 1)
        section.notes.emplace_back("The final size is that expected of the arm and its control together, if no arm "
                                   "closes at this look or later.");
    if (const auto& record = study.data().imported; record && record->earlyEvents.total() > 0)
        section.notes.push_back("These predictions treat all pending outcomes as unknown, although " +
                                countText(record->earlyEvents.total(), "patient has", "patients have") +
                                " had the event" + byArmText(model.trial(), record->earlyEvents) + ".");
    for (std::size_t c = 0; c < conclusions.size(); ++c) {
        const Claim& claim = study.results().protocol().claims[c];
        for (const std::size_t i : study.shownPriors()) {
            const ConclusionResult& result = study.results().prior(i).conclusions[c];
            std::vector<Cell> row{
                {i == 0 ? conclusions[c].name + (claim.parts.empty() ? ": " + words.inequality(claim) : "") : "",
                 words.toneOf(conclusions[c]), true},
                study.endpoint().priors[i].name,
                result.posterior ? percentText(*result.posterior, thresholdOn(study, Quantity::Posterior, claim))
                                 : noValue};
            if (pending)
                row.emplace_back(
                    chanceText(result.predictiveEnrolled, thresholdOn(study, Quantity::PredictiveEnrolled, claim)));
            if (future)
                row.emplace_back(chanceText(result.predictive, thresholdOn(study, Quantity::Predictive, claim)));
            table.rows.push_back(std::move(row));
        }
        if (!claim.parts.empty())
            section.sentences.push_back(words.conclusion(conclusions[c]));
        if (!needs || reachesBeyond(claim, study.endpoint()) || asksForBest(claim))
            continue;
        const bool barred =
            future && ifDefined([&] { return unreachable(study.course(), study.courseBoundaries(), c); }) == true;
        const Boundary region = model.boundary(end, criterionOf(claim));
        section.sentences.push_back(inQuotes(conclusions[c].name) +
                                    (region.empty() ? " cannot be concluded" : " needs " + words.results(end, region)) +
                                    (model.traits().discrete && !region.empty() ? " of " : " at ") +
                                    words.counted(end) +
                                    (barred ? ", which the trial can reach only if a stop is overridden." : "."));
    }
    section.table = std::move(table);
    if (future || pending)
        section.notes = {
            "Future outcomes are predicted with the prior of each row; the conclusion is judged as the plan says."};
    return section;
}

std::vector<std::string> conditionalSentences(const Study& study) {
    const Model& model = study.model();
    const Wording& words = study.words();
    const Claim& aim = study.results().protocol().claims.front();
    std::vector<std::string> parts;
    const auto add = [&](const Truth& truth, const std::string& name) {
        if (const auto chance = study.results().chanceAtEnd(aim, {nullptr, truth}))
            parts.push_back(chanceText(chance) + " at " + name);
    };
    const std::vector<Scenario> scenarios = truthsOf(model.trial(), study.endpoint());
    const Truth hoped = hopedTruth(model);
    if (std::ranges::count(scenarios, hoped, &Scenario::at) > 0)
        add(hoped, "the planned effect (" + words.truth(hoped) + ")");
    if (!model.isEmpty(study.data()))
        add({}, "the current trend");
    std::vector<std::string> sentences{"The chance of each conclusion at the end, given the data so far, if the true " +
                                       words.measure() + " were known."};
    if (!parts.empty())
        sentences.push_back("For " + inQuotes(study.endpoint().conclusions.front().name) + " it is " +
                            listText(parts, ", and ") + ".");
    return sentences;
}

std::optional<Section> conditionalSection(const Study& study) {
    if (!study.hasFuture() || !study.hasDesign())
        return std::nullopt;
    const Model& model = study.model();
    const Wording& words = study.words();
    const auto& conclusions = study.endpoint().conclusions;
    const PriorResult& main = study.results().prior(0);
    const auto around = truthsAround(model, 2);
    std::vector<Range> parts{{model.measureOf(around.front()), model.measureOf(around.back())}};
    if (main.interval && !model.isEmpty(study.data()))
        parts.push_back(*main.interval);
    const Range range = rangeAround(parts, model.traits().support, words.scale());
    // Two binary arms hold the control rate at its estimate.
    const bool heldControl = model.traits().truthWidth == 2;
    const Truth like = heldControl && study.data().n[1] > 0 ? Truth{0, 1.0 * study.data().events[1] / study.data().n[1]}
                                                            : nullTruth(model);

    Figure figure{measureAxis(words, range), {"Chance of the conclusion (%)", {0, 100}}};
    figure.x.title = words.truthTitle();
    const auto samples = samplesOver(range, range, words.scale());
    for (std::size_t c = 0; c < conclusions.size(); ++c) {
        Series line{
            .tone = words.toneOf(conclusions[c]), .name = conclusions[c].name, .stroke = strokeOf(c), .inLegend = true};
        for (std::size_t i = 0; i < samples.size(); i += 3) {
            checkpoint();
            if (const auto chance = study.results().chanceAtEnd(study.results().protocol().claims[c],
                                                                {nullptr, model.truthWith(samples[i], like)}))
                line.points.push_back({words.scale().shown(samples[i]), 100 * chance->value});
        }
        if (!line.points.empty())
            figure.series.push_back(std::move(line));
    }
    if (figure.series.empty())
        return std::nullopt;
    if (main.median && !model.isEmpty(study.data())) {
        figure.guidelines.push_back({.value = words.scale().shown(*main.median), .stroke = Stroke::Dashed});
        figure.labels.push_back({{words.scale().shown(*main.median), 50}, "posterior median", Tone::Muted});
    }
    return Section{.title = "Conditional power",
                   .subtitle = heldControl ? model.trial().arms[1] + " held at " + shortText(100 * like[1]) + "%" : "",
                   .figure = figure,
                   .sentences = conditionalSentences(study)};
}

} // namespace midcourse
