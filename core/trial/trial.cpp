#include "core/trial/trial.h"

#include "core/trial/arms.h"
#include "core/trial/limits.h"

#include <utility>

namespace midcourse {
namespace {

void gatherEndpoints(const Trial& trial, const Endpoint& own, const Conclusion& conclusion, std::size_t depth,
                     std::set<std::size_t>& found) {
    for (const ConclusionName& part : conclusion.parts()) {
        const Endpoint* endpoint = endpointNamed(trial, own, part.endpoint);
        const Conclusion* named = endpoint ? endpoint->findConclusion(part.of) : nullptr;
        if (named && endpoint != &own)
            found.insert(endpoint - trial.endpoints.data());
        if (named && depth > 0)
            gatherEndpoints(trial, *endpoint, *named, depth - 1, found);
    }
}

/// Visits each name of a conclusion, and each condition, with the name of the endpoint that it concerns.
void visitReferences(Trial& trial, const auto& visit) {
    for (Endpoint& owner : trial.endpoints) {
        const auto concerned = [&](const auto& reference) {
            return reference.endpoint.empty() ? owner.name : reference.endpoint;
        };
        for (Conclusion& conclusion : owner.conclusions)
            for (auto* list : {&conclusion.all, &conclusion.any, &conclusion.none})
                for (ConclusionName& part : *list)
                    visit(part, concerned(part));
        for (Rule& rule : owner.rules)
            for (Rule* condition : rule.conditions())
                visit(*condition, concerned(*condition));
    }
}

} // namespace

const Data* Look::find(const std::string& endpoint) const {
    const auto found = data.find(endpoint);
    return found == data.end() ? nullptr : &found->second;
}

bool hasConcurrentControl(const Trial& trial) {
    const Endpoint& primary = trial.endpoints.front();
    const auto bothArms = [](const PerArm<int>& size) {
        return size.size() < 2 || (size[size.size() - 1] > 0 && size.total() > size[size.size() - 1]);
    };
    const auto enrolsBoth = [&](const Look& look) {
        return !look.find(primary.name) || bothArms(look.find(primary.name)->n);
    };
    return hasControl(trial) && (primary.plan.empty() ? trial.looks.empty() || enrolsBoth(trial.looks.back())
                                                      : bothArms(primary.plan.back()));
}

const Endpoint* endpointNamed(const Trial& trial, const Endpoint& own, std::string_view name) {
    if (own.isNamed(name))
        return &own;
    const auto found = std::ranges::find(trial.endpoints, name, &Endpoint::name);
    return found == trial.endpoints.end() ? nullptr : &*found;
}

std::set<std::size_t> endpointsBehind(const Trial& trial, const Endpoint& own, const Conclusion& conclusion) {
    std::set<std::size_t> found;
    gatherEndpoints(trial, own, conclusion, limits::nesting, found);
    std::erase_if(found, [&](std::size_t index) { return trial.endpoints[index].name == own.name; });
    return found;
}

std::set<std::size_t> endpointsBehindVerdict(const Trial& trial, const Endpoint& own) {
    std::set<std::size_t> found;
    for (const Conclusion& conclusion : own.conclusions)
        if (&conclusion == own.conclusions.data() || conclusion.name == own.noGo)
            found.merge(endpointsBehind(trial, own, conclusion));
    return found;
}

std::set<std::size_t> endpointsBehind(const Trial& trial, const Endpoint& own) {
    std::set<std::size_t> found;
    for (const Conclusion& conclusion : own.conclusions)
        found.merge(endpointsBehind(trial, own, conclusion));
    for (const Rule& rule : own.rules)
        for (const Rule* condition : rule.compound() ? rule.conditions() : std::vector<const Rule*>())
            if (const Endpoint* other = endpointNamed(trial, own, condition->endpoint); other && other != &own)
                found.insert(other - trial.endpoints.data());
    return found;
}

void renameEndpoint(Trial& trial, std::size_t endpoint, const std::string& name) {
    visitReferences(trial, [&](auto& reference, const std::string& concerned) {
        if (!reference.endpoint.empty() && concerned == trial.endpoints[endpoint].name)
            reference.endpoint = name;
    });
    for (Look& look : trial.looks)
        renameKey(look.data, trial.endpoints[endpoint].name, name);
    for (TrialScenario& scenario : trial.scenarios)
        renameKey(scenario.at, trial.endpoints[endpoint].name, name);
    for (LoggedPatient& patient : trial.log)
        renameKey(patient.outcomes, trial.endpoints[endpoint].name, name);
    for (FigureEdit& edit : trial.figures.edits)
        if (edit.endpoint == trial.endpoints[endpoint].name)
            edit.endpoint = name;
    trial.endpoints[endpoint].name = name;
}

int plannedCoefficients(const Trial& trial, const Endpoint& endpoint) {
    constexpr std::size_t usualLevels = 3;
    std::size_t count = endpoint.adjust.numbers.size();
    for (const std::string& group : endpoint.adjust.groups) {
        std::size_t levels = usualLevels;
        for (const Look& look : trial.looks)
            if (const Data* data = look.find(endpoint.name);
                data && data->imported && data->imported->patients.groups.contains(group))
                levels = std::max<std::size_t>(data->imported->patients.groups.at(group).names.size(), 1);
        count += levels - 1;
    }
    return endpoint.adjust.coefficients.value_or(static_cast<int>(count));
}

void renamePrior(Trial& trial, std::size_t endpoint, std::size_t prior, const std::string& name) {
    Endpoint& own = trial.endpoints[endpoint];
    const std::string old = std::exchange(own.priors[prior].name, name);
    for (Conclusion& conclusion : own.conclusions)
        if (conclusion.prior == old)
            conclusion.prior = name;
    visitReferences(trial, [&](auto& reference, const std::string& concerned) {
        if constexpr (requires { reference.prior; })
            if (concerned == own.name && reference.prior == old)
                reference.prior = name;
    });
}

void renameConclusion(Trial& trial, std::size_t endpoint, std::size_t conclusion, const std::string& name) {
    Endpoint& own = trial.endpoints[endpoint];
    const std::string old = std::exchange(own.conclusions[conclusion].name, name);
    if (!old.empty() && own.noGo == old)
        own.noGo = name;
    if (own.conclusions[conclusion].best && trial.allocation.follow == old)
        trial.allocation.follow = name;
    visitReferences(trial, [&](auto& reference, const std::string& concerned) {
        if (concerned == own.name && reference.of == old)
            reference.of = name;
    });
}

} // namespace midcourse
