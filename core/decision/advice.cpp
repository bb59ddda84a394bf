#include "core/decision/advice.h"

#include "core/numerics/job.h"
#include "core/numerics/search.h"

namespace midcourse {
namespace {

void evaluate(const Model& model, const Data& data, Reading& reading) {
    try {
        reading.value = model.quantity(reading.criterion, data);
        reading.met = reading.hasThreshold && reading.criterion.metBy(reading.value->value);
    } catch (const NoResult& reason) {
        reading.noResult = reason.what();
    }
}

Size finalSizeOf(const Model& model, const Data& data) {
    return model.endpoint().plan.empty() ? Size{} : model.finalSize(data);
}

void takePrior(Criterion& criterion, const Prior* instead) {
    if (instead && criterion.quantity == Quantity::Posterior)
        criterion.claim.prior = instead;
    else if (instead && criterion.belief.prior)
        criterion.belief.prior = instead;
}

Agenda agendaAt(const Protocol& protocol, const Sitting& sitting, const Analysis& analysis, const Data& data) {
    const Model& model = *protocol.model;
    const Stage& stage = sitting.stage;
    Agenda agenda{.stopped = sitting.stopped};
    protocol.setAgenda(agenda, analysis, model.enrolled(data), finalSizeOf(model, data), Phrasing::Shown);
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
        rule.stop == Stop::Harm || (stage.planned == 0 && !stage.ended() && rule.when != Quantity::Events);
    const auto would =
        waits ? protocol.ruleAt(index, {.size = model.evaluated(data), .planned = look, .reached = stage.reached},
                                enrolled, end, Phrasing::Shown)
              : std::nullopt;
    return {would.value_or(protocol.criterion(rule, enrolled, end)), would.has_value()};
}

/// Evaluates a question when it is asked.
class Computed final : public Evidence {
public:
    Computed(const Model& model, const Data& data) : model_(model), data_(data) {}
    std::optional<bool> meets(std::size_t endpoint, const Question& question) override {
        return concludes(endpoint, question.criterion);
    }
    std::optional<bool> concludes(std::size_t /*endpoint*/, const Criterion& aim) override {
        Reading reading{aim, true};
        evaluate(model_, data_, reading);
        return reading.value ? std::optional(reading.met) : std::nullopt;
    }

private:
    const Model& model_;
    const Data& data_;
};

} // namespace

bool Reading::near() const {
    if (!hasThreshold || !value || met)
        return false;
    const double threshold = criterion.threshold;
    if (criterion.quantity == Quantity::Events)
        return std::abs(value->value - threshold) <= (criterion.comparison == Comparison::AtLeast ? 1 : 0);
    return std::abs(logit(value->value) - logit(threshold)) <= std::log(4.0);
}

bool Reading::withinError() const {
    return hasThreshold && value && value->standardError > 0 &&
           std::abs(value->value - criterion.threshold) <= 2 * value->standardError;
}

std::optional<bool> Readings::meets(std::size_t endpoint, const Question& question) {
    const Reading& reading = endpoints_[endpoint]->reading(question.rule);
    return reading.value ? std::optional(reading.met) : std::nullopt;
}

std::optional<bool> Readings::concludes(std::size_t endpoint, const Criterion& /*aim*/) {
    const Reading& aim = *endpoints_[endpoint]->aim;
    return aim.value ? std::optional(aim.met) : std::nullopt;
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
        reading = applies ? Reading{asked->criterion, true, true} : idleReading(protocol, sitting.stage, data, rule);
        takePrior(reading.criterion, instead);
        evaluate(applies ? protocol.judge(analysis) : *protocol.model, data, reading);
    }
    if (advice.agenda.aim) {
        advice.aim = {*advice.agenda.aim, true, true};
        takePrior(advice.aim->criterion, instead);
        evaluate(protocol.judge(analysis), data, *advice.aim);
    }
    Readings readings({&advice});
    const Ruling ruling = decide({&advice.agenda, 1}, readings);
    advice.guidance = ruling.guidance;
    advice.decisive = ruling.rule;
    advice.conflict =
        ruling.rule && std::ranges::any_of(advice.agenda.questions, [&](const Question& question) {
            return advice.reading(question.rule).met && question.stop != protocol.rules[*ruling.rule].stop;
        });
    return advice;
}

std::optional<Guidance> guidanceAt(const Protocol& protocol, const Sitting& sitting) {
    const Analysis analysis = analysisOf(*protocol.model, sitting.stage);
    const Agenda agenda = agendaAt(protocol, sitting, analysis, *sitting.stage.data);
    Computed evidence(protocol.judge(analysis), *sitting.stage.data);
    return decide({&agenda, 1}, evidence).guidance;
}

std::optional<Fragility> fragilityOf(const Protocol& protocol, const Sitting& sitting, const Data& data,
                                     const Advice& advice) {
    const Model& model = *protocol.model;
    std::vector<Reading> readings = advice.rules;
    if (advice.aim)
        readings.push_back(*advice.aim);
    std::optional<Fragility> least;
    // The advice can change only where some reading flips, and each flips at most once in a direction.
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
                        evaluate(model, *changed, after);
                    return !changed || after.met != reading.met;
                };
                const int most = least ? std::abs(least->change) - 1 : model.evaluated(data).total();
                const int count = firstTrueNear(1, most, 1, flipped);
                const auto changed =
                    count <= most ? model.withOutcomesChanged(data, arm, direction * count) : std::nullopt;
                if (const auto guidance = changed ? advise(protocol, sitting, *changed).guidance : advice.guidance;
                    guidance != advice.guidance)
                    least = {arm, direction * count, guidance};
            }
    return least;
}

} // namespace midcourse
