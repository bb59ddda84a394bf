#include "core/report/arms/overview.h"

#include "core/arms/contest.h"
#include "core/model/outcome_type.h"
#include "core/numerics/job.h"
#include "core/report/arms/arm_words.h"
#include "core/report/curves.h"
#include "core/report/meeting/outcome_section.h"
#include "core/report/meeting/trial_sections.h"
#include "core/report/prediction_sections.h"
#include "core/report/reading_words.h"

namespace midcourse {
namespace {

std::string estimateTitle(const Trial& trial, const Wording& words) {
    const std::string control = hasControl(trial) ? trial.arms.back() : "";
    if (words.scale().suffix.size() > 1 && !control.empty())
        return "Difference, in points";
    return capitalised(words.measure());
}

/// "+41 (18 to 61)": the heading names the unit.
std::string estimateText(const Wording& words, const PriorResult& result, double width) {
    if (!result.interval)
        return noValue;
    const Scale& scale = words.scale();
    const auto number = [&](double value) {
        std::string text = words.value(value, width);
        if (scale.suffix.size() > 1)
            text.resize(text.size() - scale.suffix.size());
        return text;
    };
    const Range interval = *result.interval;
    return (scale.suffix.size() > 1 && *result.median > 0 ? "+" : "") + number(*result.median) + " (" +
           number(scale.reversed() ? interval.high : interval.low) + " to " +
           number(scale.reversed() ? interval.low : interval.high) + ")";
}

/// A rule's threshold, to be read against every arm's value.
std::string thresholdForArms(const TrialResults& results, std::size_t endpoint, std::size_t rule, double threshold) {
    std::vector<double> values;
    for (const ArmResults& arm : results.arms)
        if (const auto& rules = arm.results.endpoints[endpoint].advice().rules;
            rule < rules.size() && rules[rule].value)
            values.push_back(rules[rule].value->value);
    return percentThresholdBeside(threshold, values);
}

/// "efficacy if 99.5% likely to be better · futility if under 10% likely to succeed"
std::vector<std::string> rulesInBrief(const TrialResults& trial, std::size_t endpoint, const EndpointResults& results) {
    std::vector<std::string> all;
    for (std::size_t i = 0; i < results.advice().rules.size(); ++i) {
        const Reading& reading = results.advice().rules[i];
        const Criterion& criterion = reading.criterion;
        const bool ofAim = criterion.claim.side == results.protocol().claims.front().side &&
                           criterion.claim.best == results.protocol().claims.front().best &&
                           criterion.claim.cut == results.protocol().claims.front().cut;
        const bool plain = criterion.quantity == Quantity::Posterior || criterion.quantity == Quantity::Predictive;
        if (!reading.applies || !reading.hasThreshold || !reading.parts.empty() || !ofAim || !plain)
            continue;
        const bool better = criterion.claim.side == results.endpoint().favourableSide();
        const bool ofValue =
            !criterion.predicts() && !criterion.claim.best &&
            (!hasControl(results.model().trial()) || criterion.claim.cut != noEffectOf(results.endpoint().measure));
        all.push_back(std::string(spell(results.endpoint().rules[i].stop)) + " if " +
                      (ofValue ? Wording(results.model()).inequality(criterion.claim) + " is " : "") +
                      (criterion.comparison == Comparison::AtLeast ? "" : "under ") +
                      thresholdForArms(trial, endpoint, i, criterion.threshold) +
                      (criterion.predicts()   ? " likely to succeed"
                       : criterion.claim.best ? " likely to be best"
                       : ofValue              ? " likely"
                       : better               ? " likely to be better"
                                              : " likely to be worse"));
    }
    return all;
}

class Overview {
public:
    Overview(const TrialResults& results, std::size_t endpoint)
        : results_(results), trial_(*results.trial), index_(endpoint), words_(leading().model()) {}

    Section make(bool curves) {
        const Endpoint& endpoint = trial_.endpoints[index_];
        Section section{.id = overviewId(index_), .title = endpoint.name};
        const bool adjusted = endpoint.adjusted() && leading().data().imported;
        table_ = {{"", "So far", estimateTitle(trial_, words_) + (adjusted ? ", adjusted" : "")}};
        // A column has the same digits in every row.
        double narrowest = infinity;
        for (const ArmResults& arm : results_.arms)
            narrowest = std::min(narrowest, own(arm).prior(0).interval.value_or(Range{0, infinity}).width());
        for (const ArmResults& arm : results_.arms) {
            checkpoint();
            table_.rows.push_back(
                {{trial_.arms[arm.arm], arm.state == ArmState::Open ? Tone::Plain : Tone::Muted, true},
                 armData(own(arm).model(), own(arm).data(), 0),
                 arm.state == ArmState::Waiting ? noValue : estimateText(words_, own(arm).prior(0), narrowest)});
        }
        if (curves)
            addCurves();
        addConclusions();
        addHarm();
        addShares(section);
        addColumn("Advice", [&](const ArmResults& arm) { return adviceCell(arm, index_); });
        section.table = std::move(table_);

        std::vector<std::string> facts =
            endpoint.conclusions.empty() ? std::vector<std::string>() : rulesInBrief(results_, index_, leading());
        if (const std::string control = controlText(); !control.empty())
            facts.insert(facts.begin(), trial_.arms.back() + ": " + control);
        section.subtitle = listText(facts, " · ", " · ");
        addNotes(section);
        return section;
    }

private:
    const EndpointResults& own(const ArmResults& arm) const { return arm.results.endpoints[index_]; }
    /// The first arm that is open, whose thresholds stand for all.
    const EndpointResults& leading() const {
        const auto open = std::ranges::find(results_.arms, ArmState::Open, &ArmResults::state);
        return own(open == results_.arms.end() ? results_.arms.front() : *open);
    }

    const Claim& aim() const { return leading().protocol().aim(); }

    /// An arm's data at this look, closed or not. Empty if the look has none.
    std::string latestText(std::size_t arm) const {
        const Stage stage = results_.stage(index_);
        const auto place = stage.data ? placeAmong(armsAt(trial_, stage.look), trial_, arm) : std::nullopt;
        return place ? armData(results_.model(index_), *stage.data, *place) : "";
    }

    std::string controlText() const {
        const bool byArm = typeOf(trial_.endpoints[index_]).severalArms && !leading().model().isEmpty(leading().data());
        return hasControl(trial_) && byArm ? latestText(trial_.arms.size() - 1) : "";
    }

    /// Empty unless the arm has closed, and has had outcomes since.
    std::string laterText(const ArmResults& arm) const {
        const std::string now = arm.state == ArmState::Closed ? latestText(arm.arm) : "";
        if (now.empty() || now == armData(own(arm).model(), own(arm).data(), 0))
            return "";
        const ArmTrial today = trialOfArm(*results_.lineup, arm.arm, results_.look);
        const EndpointResults all(today.trial, index_,
                                  {.level = own(arm).options().level, .recompute = true, .forDesign = true});
        const PriorResult& result = all.prior(0);
        return now + (!result.interval
                          ? ""
                          : ", and " + words_.measure() + " " + estimateText(words_, result, result.interval->width()) +
                                (words_.scale().suffix.size() > 1 ? words_.scale().suffix : "") +
                                (hasControl(trial_) ? " against today’s controls" : ""));
    }

    void addColumn(const std::string& title, const std::function<Cell(const ArmResults&)>& cell) {
        table_.header.push_back(title);
        for (std::size_t row = 0; row < results_.arms.size(); ++row)
            table_.rows[row].push_back(cell(results_.arms[row]));
    }

    void addCurves() {
        const Range support = leading().model().traits().support;
        const auto bulk = [&](const ArmResults& arm) -> std::optional<Range> {
            const PriorResult& result = own(arm).prior(0);
            if (!result.interval || !result.posterior->proper() || arm.state == ArmState::Waiting)
                return std::nullopt;
            return bulkOf(support, *result.median, *result.interval, own(arm).options().level);
        };
        std::vector<Range> parts;
        for (const ArmResults& arm : results_.arms)
            if (const auto range = bulk(arm); range)
                parts.push_back(*range);
        if (parts.empty())
            return;
        const Endpoint& endpoint = leading().endpoint();
        std::optional<double> mark;
        if (!endpoint.conclusions.empty() && !endpoint.aim().best)
            mark = endpoint.aim().cut();
        else if (hasControl(trial_))
            mark = noEffectOf(endpoint.measure);
        if (mark)
            parts.push_back({*mark, *mark});
        const Scale& scale = words_.scale();
        const Range range = rangeAround(parts, support, scale);
        const Axis axis = measureAxis(words_, range);
        const auto along = [&](double shown) {
            const auto onAxis = [&](double value) { return scale.logarithmic ? std::log(value) : value; };
            return (onAxis(shown) - onAxis(axis.range.low)) / (onAxis(axis.range.high) - onAxis(axis.range.low));
        };
        table_.curves = {table_.header.size(), axis, mark ? std::optional(along(scale.shown(*mark))) : std::nullopt};
        addColumn("", [&](const ArmResults& arm) {
            checkpoint();
            const Tone tone = adviceCell(arm, index_).tone;
            Cell cell{"", tone == Tone::Plain || tone == Tone::Muted ? Tone::Neutral : tone};
            const auto core = bulk(arm);
            if (!core)
                return cell;
            // A row is too low to show what a figure's density needs.
            constexpr std::size_t stride = 3;
            const std::vector<double> all = samplesOver(range, *core, scale);
            std::vector<double> samples;
            for (std::size_t i = 0; i < all.size(); ++i)
                if (i % stride == 0 || i + 1 == all.size())
                    samples.push_back(all[i]);
            cell.curve = densityCurve(*own(arm).prior(0).posterior, samples, scale);
            const double top = densityAxis({.series = {{.points = cell.curve}}}).range.high;
            for (Point& point : cell.curve)
                point = {along(point.x), std::min(point.y / top, 1.0)};
            return cell;
        });
    }

    Cell probabilityCell(const ArmResults& arm, std::size_t conclusion) const {
        // A closed arm still competes, so today's chance keeps the column's sum.
        if (const Claim& claim = own(arm).protocol().claims[conclusion]; claim.best && arm.state == ArmState::Closed) {
            const auto chance = ifDefined([&] {
                return results_.lineup->contest(index_, results_.look).best(arm.arm, claim.side, *claim.prior);
            });
            return chance ? percentText(chance->value) : noValue;
        }
        const std::size_t prior =
            conclusion == own(arm).protocol().lead ? decidingPrior(own(arm), own(arm).protocol().aim()) : 0;
        const auto posterior =
            arm.state == ArmState::Waiting ? std::nullopt : own(arm).prior(prior).conclusions[conclusion].posterior;
        const auto threshold =
            thresholdOn(Study(own(arm)), Quantity::Posterior, own(arm).protocol().claims[conclusion]);
        return posterior ? percentText(*posterior, threshold) : noValue;
    }

    void addConclusions() {
        const auto& conclusions = leading().endpoint().conclusions;
        if (conclusions.empty())
            return;
        const std::size_t lead = leading().protocol().lead;
        addColumn(claimTitle(trial_, leading(), aim()),
                  [&](const ArmResults& arm) { return probabilityCell(arm, lead); });
        if (Study(leading()).hasFuture())
            addColumn(leading().endpoint().favourableSide() == leading().protocol().claims.front().side
                          ? "Success at the end"
                          : inQuotes(conclusions.front().name) + " at the end",
                      [&](const ArmResults& arm) {
                          return chanceText(
                              arm.state != ArmState::Open ? std::nullopt
                                                          : own(arm).prior(0).conclusions.front().predictive,
                              thresholdOn(Study(own(arm)), Quantity::Predictive, own(arm).protocol().claims.front()));
                      });
        if (const Conclusion* best = leading().endpoint().firstBest(); best && !conclusions[lead].best)
            addColumn("Best of all",
                      [&](const ArmResults& arm) { return probabilityCell(arm, best - conclusions.data()); });
    }

    /// The quantity of a harm rule that no other column has, once some arm meets it or is close.
    void addHarm() {
        const Endpoint& endpoint = leading().endpoint();
        const auto rule = std::ranges::find(endpoint.rules, Stop::Harm, &Rule::stop);
        if (rule == endpoint.rules.end() || rule->compound() || rule->when != Quantity::Posterior ||
            rule->of == endpoint.aim().name)
            return;
        const std::size_t index = rule - endpoint.rules.begin();
        const auto readingOf = [&](const ArmResults& arm) {
            const auto& rules = own(arm).advice().rules;
            return arm.state != ArmState::Waiting && index < rules.size() ? rules[index] : Reading{};
        };
        const auto close = std::ranges::find_if(
            results_.arms, [&](const ArmResults& arm) { return readingOf(arm).met || readingOf(arm).near(); });
        if (close != results_.arms.end())
            addColumn("Chance of harm (stop at " +
                          thresholdForArms(results_, index_, index, readingOf(*close).criterion.threshold) + ")",
                      [&](const ArmResults& arm) {
                          const Reading reading = readingOf(arm);
                          return Cell(chanceText(reading.value, reading.criterion.threshold),
                                      reading.met ? Tone::Harm : Tone::Plain);
                      });
    }

    void addShares(Section& section) {
        if (trial_.allocation.way != Allocation::AtRandom || index_ != followedEndpoint(trial_).value_or(0))
            return;
        try {
            const Shares shares = results_.shares();
            if (shares.total() == 0)
                return;
            const auto text = [&](std::size_t arm) { return shares[arm] > 0 ? percentText(shares[arm]) : "none"; };
            addColumn("Next patients", [&](const ArmResults& arm) { return text(arm.arm); });
            if (hasControl(trial_))
                section.notes.push_back(trial_.arms.back() + " takes " + text(trial_.arms.size() - 1) +
                                        " of the next patients.");
        } catch (const NoResult& reason) {
            section.sentences.push_back(std::string("There are no shares for the next patients. ") + reason.what());
        }
    }

    void addNotes(Section& section) const {
        for (const ArmResults& arm : results_.arms) {
            const EndpointResults& results = own(arm);
            const std::string& name = trial_.arms[arm.arm];
            const bool counted = !controlText().empty() && !results.model().isEmpty(results.data());
            const std::string controls = counted ? armData(results.model(), results.data(), 1) : "";
            if (const std::string later = laterText(arm); arm.state == ArmState::Closed && arm.results.look)
                section.notes.push_back(name + " is shown with its data of " +
                                        inQuotes(lookTitle(trial_, *arm.results.look, false)) +
                                        (counted ? ", when its controls had " + controls + "." : ".") +
                                        (later.empty() ? "" : " With its later outcomes: " + later + "."));
            else if (counted && controls != controlText())
                section.notes.push_back(std::string(name)
                                            .append(" is compared with its concurrent controls only: ")
                                            .append(controls)
                                            .append("."));
            if (const std::string& reason = results.prior(0).noResult;
                !reason.empty() && arm.state != ArmState::Waiting && std::ranges::count(section.sentences, reason) == 0)
                section.sentences.push_back(reason);
        }
        if (const auto& priors = leading().endpoint().priors;
            !leading().endpoint().conclusions.empty() && decidingPrior(leading(), aim()) > 0)
            section.notes.push_back(inQuotes(claimTitle(trial_, leading(), aim())) + " is under the prior " +
                                    inQuotes(priors[decidingPrior(leading(), aim())].name) +
                                    ", by which the plan judges it. The rest is under " +
                                    inQuotes(priors.front().name) + ".");
        if (leading().carried())
            section.sentences.push_back(carriedSentence(leading()));
    }

    const TrialResults& results_;
    const Trial& trial_;
    std::size_t index_;
    Wording words_;
    Table table_;
};

} // namespace

std::string claimTitle(const Trial& trial, const EndpointResults& results, const Claim& aim) {
    const Endpoint& endpoint = results.endpoint();
    if (aim.best)
        return "Best of all";
    if (hasControl(trial) && aim.oneSided() && aim.cut == noEffectOf(endpoint.measure))
        return (aim.side == endpoint.favourableSide() ? "Better than " : "Worse than ") + trial.arms.back();
    return capitalised(Wording(results.model()).inequality(aim));
}

std::optional<Section> everyArmsDataSection(const TrialResults& results, std::size_t endpoint) {
    const Endpoint& own = results.trial->endpoints[endpoint];
    const auto& byArm = typeOf(own).severalArms;
    auto section = byArm && byArm->picture ? outcomeSection(results, endpoint) : std::nullopt;
    if (!section || !section->figure)
        return std::nullopt;
    section->id = everyArmsDataId;
    section->title = "The outcomes in every arm";
    section->endpoint = own.name;
    return section;
}

bool hasOverview(const Trial& trial) {
    return isJudgedByArm(trial) || trial.endpoints.size() > 1;
}

std::string overviewId(std::size_t endpoint) {
    return endpoint == 0 ? "whole-trial" : "whole-trial-" + std::to_string(endpoint + 1);
}

Section overviewSection(const TrialResults& results, std::size_t endpoint, bool curves) {
    return Overview(results, endpoint).make(curves);
}

} // namespace midcourse
