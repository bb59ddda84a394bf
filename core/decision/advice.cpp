#include "core/decision/advice.h"

#include "core/decision/joint_prediction.h"
#include "core/numerics/job.h"
#include "core/numerics/search.h"

namespace midcourse {
namespace {

Reading readingOf(const Criterion& criterion, bool applies) {
    Reading reading{criterion, !criterion.rests, applies && !criterion.rests};
    reading.parts.reserve(criterion.parts.size());
    for (const Criterion& part : criterion.parts)
        reading.parts.push_back(readingOf(part, reading.applies));
    return reading;
}

Chance foreignQuantity(const Trial& trial, std::size_t look, Criterion& condition) {
    const Companion other(trial, *condition.claim.other, look);
    const Model& model = other.model();
    if (model.isEmpty(other.data()))
        throw NoResult("“" + model.endpoint().name + "” has no results yet.");
    const bool toTheEnd = condition.predicts() && condition.quantity != Quantity::PredictiveEnrolled;
    condition = fitted(condition, model.evaluated(other.data()), model.enrolled(other.data()),
                       toTheEnd ? plannedEnd(model, other.data()) : Size{});
    return model.quantity(condition, other.data());
}

/// Other endpoints count with their data at `look`.
void evaluate(const Model& model, const Data& data, std::size_t look, Reading& whole) {
    for (Reading* reading : leavesOf(whole)) {
        Criterion& criterion = reading->criterion;
        try {
            if (criterion.claim.other)
                reading->value = foreignQuantity(model.trial(), look, criterion);
            else
                reading->value = predictsJointly(criterion) ? jointQuantity(model, data, look, criterion)
                                                            : model.quantity(criterion, data);
        } catch (const NoResult& reason) {
            reading->noResult = reason.what();
        }
    }
    whole.settle();
}

/// Harm is judged on the latest data. Any other rule is used once, with what was known at the endpoint's own look.
std::size_t lookFor(const Sitting& sitting, Stop reason) {
    return reason == Stop::Harm ? sitting.look : sitting.stage.look;
}

Size finalSizeOf(const Model& model, const Data& data) {
    return model.endpoint().plan.empty() ? Size{} : model.finalSize(data);
}

void takePrior(Reading& whole, const Prior* instead) {
    for (Reading* reading : instead ? leavesOf(whole) : std::vector<Reading*>()) {
        Criterion& criterion = reading->criterion;
        if (!criterion.claim.other && criterion.quantity == Quantity::Posterior)
            criterion.claim.prior = instead;
        else if (!criterion.claim.other && criterion.belief.prior)
            criterion.belief.prior = instead;
    }
}

/// Locked data that stand in at a later look are watched for harm as the plan now says.
void takeTodaysHarmRules(Agenda& agenda, const Protocol& protocol, Analysis analysis, const Data& data) {
    const auto isHarm = [](const Question& question) { return question.stop == Stop::Harm; };
    const Model& model = *protocol.model;
    analysis.stage.reset();
    Agenda today;
    protocol.setAgenda(today, analysis, model.enrolled(data), finalSizeOf(model, data), Phrasing::Shown);
    std::erase_if(agenda.questions, isHarm);
    std::ranges::copy_if(today.questions, std::back_inserter(agenda.questions), isHarm);
}

Agenda agendaAt(const Protocol& protocol, const Sitting& sitting, const Analysis& analysis, const Data& data) {
    const Model& model = *protocol.model;
    const Stage& stage = sitting.stage;
    Agenda agenda{.stopped = sitting.stopped};
    protocol.setAgenda(agenda, analysis, model.enrolled(data), finalSizeOf(model, data), Phrasing::Shown);
    if (stage.asLocked && sitting.look > stage.look && *stage.asLocked != model.endpoint())
        takeTodaysHarmRules(agenda, protocol, analysis, data);
    const auto& plan = model.endpoint().plan;
    const auto holdsNot = [&](std::size_t rule) {
        const bool planned = stage.kind == Stage::Kind::Interim && stage.planned < plan.size();
        return planned && protocol.rules[rule].stop != Stop::Harm &&
               countIsOpen(model, protocol.rules[rule], stage.planned, data);
    };
    const std::size_t open =
        std::erase_if(agenda.questions, [&](const Question& question) { return holdsNot(question.rule); });
    if (open > 0 &&
        std::ranges::all_of(agenda.questions, [](const Question& question) { return question.stop == Stop::Harm; }))
        agenda.otherwise = Guidance::BetweenLooks;
    if (model.isEmpty(data))
        std::erase_if(agenda.questions, [](const Question& question) { return question.stop == Stop::Harm; });
    if (stage.kind == Stage::Kind::AfterFinal)
        agenda.otherwise = sitting.finalAdvice;
    return agenda;
}

/// A rule that does not apply shows what it would say at the next planned look, or else at the last.
Reading idleReading(const Protocol& protocol, const Stage& stage, const Data& data, std::size_t index) {
    const Model& model = *protocol.model;
    const Rule& rule = protocol.rules[index];
    const Size enrolled = model.enrolled(data);
    const Size end = finalSizeOf(model, data);
    const std::size_t interims = std::max<std::size_t>(model.endpoint().plan.size(), 2) - 1;
    const std::size_t look = std::min(stage.reached + 1, interims);
    const bool waits =
        rule.stop == Stop::Harm || (stage.planned == 0 && !stage.ended() && !anyAsks({rule}, Quantity::Events));
    const auto would =
        waits ? protocol.ruleAt(index, {.size = model.evaluated(data), .planned = look, .reached = stage.reached},
                                enrolled, end, Phrasing::Shown)
              : std::nullopt;
    return readingOf(would ? *would : protocol.resting(rule, enrolled, end), false);
}

/// Evaluates a question when it is asked.
class Computed final : public Evidence {
public:
    Computed(const Model& model, const Sitting& sitting) : model_(model), sitting_(sitting) {}
    std::optional<bool> meets(std::size_t /*endpoint*/, const Question& question) override {
        return answer(question.criterion, lookFor(sitting_, question.stop));
    }
    std::optional<bool> concludes(std::size_t /*endpoint*/, const Criterion& aim) override {
        return answer(aim, sitting_.stage.look);
    }

private:
    std::optional<bool> answer(const Criterion& criterion, std::size_t look) const {
        Reading reading = readingOf(criterion, true);
        evaluate(model_, *sitting_.stage.data, look, reading);
        return reading.truth();
    }

    const Model& model_;
    const Sitting& sitting_;
};

} // namespace

void Reading::settle() {
    if (parts.empty()) {
        met = value && hasThreshold && criterion.metBy(value->value);
        return;
    }
    std::ranges::for_each(parts, &Reading::settle);
    std::map<const Criterion*, const Reading*> readings;
    const auto leaves = leavesOf(*this);
    for (auto leaf = leaves.begin(); const Criterion* asked : leavesOf(criterion)) {
        noResult = noResult.empty() && (*leaf)->hasThreshold ? (*leaf)->noResult : noResult;
        readings[asked] = *leaf++;
    }
    const std::optional<bool> holds =
        judged(criterion, [&](const Criterion& asked) { return readings[&asked]->truth(); });
    met = holds == true;
    value = holds ? std::optional(Chance{met ? 1.0 : 0.0}) : std::nullopt;
}

bool Reading::near() const {
    if (!hasThreshold || !value || met)
        return false;
    if (!parts.empty())
        return criterion.junction == Junction::All
                   ? std::ranges::all_of(parts, [](const Reading& part) { return part.met || part.near(); })
                   : std::ranges::any_of(parts, &Reading::near);
    const double threshold = criterion.threshold;
    if (criterion.quantity == Quantity::Events)
        return std::abs(value->value - threshold) <= (criterion.comparison == Comparison::AtLeast ? 1 : 0);
    return std::abs(logit(value->value) - logit(threshold)) <= std::log(4.0);
}

bool Reading::withinError() const {
    if (!parts.empty())
        return std::ranges::any_of(parts, &Reading::withinError);
    return hasThreshold && value && value->standardError > 0 &&
           std::abs(value->value - criterion.threshold) <= 2 * value->standardError;
}

std::vector<const Reading*> Advice::conditions() const {
    std::vector<const Reading*> all;
    for (const Reading& rule : rules)
        std::ranges::copy(leavesOf(rule), std::back_inserter(all));
    return all;
}

std::optional<bool> Readings::meets(std::size_t endpoint, const Question& question) {
    return endpoints_[endpoint]->reading(question.rule).truth();
}

std::optional<bool> Readings::concludes(std::size_t endpoint, const Criterion& /*aim*/) {
    return endpoints_[endpoint]->aim->truth();
}

Advice advise(const Protocol& protocol, const Sitting& sitting, const Data& data, const Prior* instead) {
    const std::size_t today = protocol.model->endpoint().rules.size();
    const Analysis analysis = analysisOf(*protocol.model, sitting.stage);
    Advice advice{.agenda = agendaAt(protocol, sitting, analysis, data)};
    for (std::size_t rule = 0; rule < protocol.rules.size(); ++rule) {
        const auto asked = std::ranges::find(advice.agenda.questions, rule, &Question::rule);
        const bool applies = asked != advice.agenda.questions.end();
        Reading& reading = (rule < today ? advice.rules : advice.retired).emplace_back();
        if (!applies && rule >= today)
            continue;
        reading = applies ? readingOf(asked->criterion, true) : idleReading(protocol, sitting.stage, data, rule);
        takePrior(reading, instead);
        evaluate(applies ? protocol.judge(analysis) : *protocol.model, data,
                 lookFor(sitting, protocol.rules[rule].stop), reading);
    }
    const auto concluded = [&](const Criterion& criterion) {
        Reading reading = readingOf(criterion, true);
        takePrior(reading, instead);
        evaluate(protocol.judge(analysis), data, sitting.stage.look, reading);
        return reading;
    };
    if (advice.agenda.aim) {
        advice.aim = concluded(*advice.agenda.aim);
        const Protocol::Locked* locked = protocol.lockOf(analysis);
        for (std::size_t i = 0; i < (locked ? locked->claims : protocol.claims).size(); ++i) {
            const Reading reading =
                i == 0 ? *advice.aim : concluded(protocol.conclusionAt(i, analysis, Phrasing::Shown));
            if (reading.met)
                advice.drawn.push_back(i);
            if (i == (locked ? locked->noGo : protocol.noGo))
                advice.noGo = reading;
        }
    }
    Readings readings({&advice});
    const Ruling ruling = decide({&advice.agenda, 1}, readings);
    advice.guidance = ruling.guidance;
    advice.decisive = ruling.rule;
    if (const bool harm = ruling.guidance == Guidance::StopHarm;
        advice.noGo && !sitting.stopped && (harm || (advice.aim->value && advice.noGo->value)))
        advice.verdict = finalVerdict(advice.aim->met, advice.noGo->met, harm);
    // Futility and harm both speak against the treatment.
    const auto isAgainst = [](Stop stop) { return stop == Stop::Futility || stop == Stop::Harm; };
    advice.conflict = ruling.rule && std::ranges::any_of(advice.agenda.questions, [&](const Question& question) {
                          const Stop decisive = protocol.rules[*ruling.rule].stop;
                          return advice.reading(question.rule).met && question.stop != decisive &&
                                 !(isAgainst(question.stop) && isAgainst(decisive));
                      });
    return advice;
}

std::optional<Guidance> guidanceAt(const Protocol& protocol, const Sitting& sitting) {
    const Analysis analysis = analysisOf(*protocol.model, sitting.stage);
    const Agenda agenda = agendaAt(protocol, sitting, analysis, *sitting.stage.data);
    Computed evidence(protocol.judge(analysis), sitting);
    return decide({&agenda, 1}, evidence).guidance;
}

std::optional<Fragility> fragilityOf(const Protocol& protocol, const Sitting& sitting, const Data& data,
                                     const Advice& advice) {
    const Model& model = *protocol.model;
    std::vector<Reading> readings;
    const auto gather = [&](const Reading& whole) {
        for (const Reading* leaf : leavesOf(whole))
            if (!leaf->criterion.claim.other)
                readings.push_back(*leaf);
    };
    std::ranges::for_each(advice.rules, gather);
    for (const auto* conclusion : {&advice.aim, &advice.noGo})
        if (*conclusion)
            gather(**conclusion);
    std::optional<Fragility> least;
    // The advice can change only where some reading flips, and a one-sided one flips at most once in a direction.
    for (std::size_t arm = 0; arm < model.arms(); ++arm)
        for (const int direction : {-1, 1})
            for (const Reading& reading : readings) {
                if (!reading.applies || !reading.hasThreshold)
                    continue;
                const auto flipped = [&](int count) {
                    checkpoint();
                    const auto changed = model.withOutcomesChanged(data, arm, direction * count);
                    Reading after{reading.criterion, true};
                    if (changed)
                        evaluate(model, *changed, sitting.look, after);
                    return !changed || after.met != reading.met;
                };
                const int most = least ? std::abs(least->change) - 1 : model.evaluated(data).total();
                int count = 1;
                if (reading.criterion.claim.monotone())
                    count = firstTrueNear(1, most, 1, flipped);
                else
                    while (count <= most && !flipped(count))
                        ++count;
                const auto changed =
                    count <= most ? model.withOutcomesChanged(data, arm, direction * count) : std::nullopt;
                if (const Advice other = changed ? advise(protocol, sitting, *changed) : advice;
                    changed && (other.guidance != advice.guidance || (advice.noGo && other.verdict != advice.verdict)))
                    least = {arm, direction * count, other.guidance, other.verdict};
            }
    return least;
}

} // namespace midcourse
