#include "core/trial/trial.h"

#include <utility>

namespace midcourse {

const Prior* Endpoint::findPrior(std::string_view wanted) const {
    const auto found = wanted.empty() ? priors.begin() : std::ranges::find(priors, wanted, &Prior::name);
    return found == priors.end() ? nullptr : &*found;
}

const Conclusion* Endpoint::findConclusion(std::string_view wanted) const {
    const auto found = std::ranges::find(conclusions, wanted, &Conclusion::name);
    return found == conclusions.end() ? nullptr : &*found;
}

const Prior* Endpoint::priorOf(const Rule& rule) const {
    const Conclusion* conclusion = findConclusion(rule.of);
    return findPrior(rule.prior.empty() && conclusion ? conclusion->prior : rule.prior);
}

bool Endpoint::spendsOn(const Conclusion& conclusion) const {
    return std::ranges::any_of(rules, [&](const Rule& rule) { return rule.spending && rule.of == conclusion.name; });
}

Side Endpoint::favourableSide() const {
    if (conclusions.empty())
        return isRatio(measure) ? Side::Below : Side::Above;
    const Conclusion& aim = conclusions.front();
    const bool feared = std::ranges::any_of(rules, [&](const Rule& rule) {
        return rule.stop == Stop::Harm && rule.of == aim.name && rule.wantsHigh() == (rule.when != Quantity::PValue);
    });
    return feared ? opposite(aim.side()) : aim.side();
}

const Data* Look::find(const std::string& endpoint) const {
    const auto found = data.find(endpoint);
    return found == data.end() ? nullptr : &found->second;
}

bool hasConcurrentControl(const Trial& trial) {
    const Endpoint& primary = trial.endpoints.front();
    const auto bothArms = [](const PerArm<int>& size) { return size.size() != 2 || (size[0] > 0 && size[1] > 0); };
    const auto enrolsBoth = [&](const Look& look) {
        return !look.find(primary.name) || bothArms(look.find(primary.name)->n);
    };
    return trial.arms.size() == 2 && (primary.plan.empty() ? trial.looks.empty() || enrolsBoth(trial.looks.back())
                                                           : bothArms(primary.plan.back()));
}

void renameEndpoint(Trial& trial, std::size_t endpoint, const std::string& name) {
    for (Look& look : trial.looks)
        if (auto entry = look.data.extract(trial.endpoints[endpoint].name)) {
            entry.key() = name;
            look.data.insert(std::move(entry));
        }
    for (TrialScenario& scenario : trial.scenarios)
        if (auto entry = scenario.at.extract(trial.endpoints[endpoint].name)) {
            entry.key() = name;
            scenario.at.insert(std::move(entry));
        }
    for (LoggedPatient& patient : trial.log)
        if (auto entry = patient.outcomes.extract(trial.endpoints[endpoint].name)) {
            entry.key() = name;
            patient.outcomes.insert(std::move(entry));
        }
    trial.endpoints[endpoint].name = name;
}

void renamePrior(Endpoint& endpoint, std::size_t prior, const std::string& name) {
    const std::string old = std::exchange(endpoint.priors[prior].name, name);
    for (Conclusion& conclusion : endpoint.conclusions)
        if (conclusion.prior == old)
            conclusion.prior = name;
    for (Rule& rule : endpoint.rules)
        if (rule.prior == old)
            rule.prior = name;
}

void renameConclusion(Endpoint& endpoint, std::size_t conclusion, const std::string& name) {
    const std::string old = std::exchange(endpoint.conclusions[conclusion].name, name);
    for (Rule& rule : endpoint.rules)
        if (rule.of == old)
            rule.of = name;
}

} // namespace midcourse
