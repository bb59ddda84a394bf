#include "core/trial/endpoint.h"

#include "core/trial/limits.h"

namespace midcourse {
namespace {

template <class Owner>
void gatherConditions(Owner& rule, std::vector<Owner*>& found) {
    if (!rule.compound())
        found.push_back(&rule);
    for (Owner& part : rule.all.empty() ? rule.any : rule.all)
        gatherConditions(part, found);
}

/// `depth` ends the search in a plan that is still being typed, whose conclusions may name each other.
std::optional<Endpoint::Lead> firstStatement(const Endpoint& endpoint, const Conclusion& conclusion,
                                             std::size_t depth) {
    if (!conclusion.compound()) {
        const std::size_t index = endpoint.findConclusion(conclusion.name) - endpoint.conclusions.data();
        return Endpoint::Lead{index, false};
    }
    for (const ConclusionName& part : conclusion.parts()) {
        const Conclusion* named = endpoint.isNamed(part.endpoint) ? endpoint.findConclusion(part.of) : nullptr;
        if (const auto lead = named && depth > 0 ? firstStatement(endpoint, *named, depth - 1) : std::nullopt)
            return Endpoint::Lead{lead->index, lead->denied != (conclusion.junction() == Junction::None)};
    }
    return std::nullopt;
}

} // namespace

Conclusion statementOn(std::string name, Side side, double cut, double guarantee) {
    Conclusion conclusion{.name = std::move(name), .guarantee = guarantee};
    (side == Side::Above ? conclusion.above : conclusion.below) = cut;
    return conclusion;
}

Junction Conclusion::junction() const {
    if (!all.empty())
        return Junction::All;
    return any.empty() ? Junction::None : Junction::Any;
}

const std::vector<ConclusionName>& Conclusion::parts() const {
    if (!all.empty())
        return all;
    return any.empty() ? none : any;
}

std::vector<const Rule*> Rule::conditions() const {
    std::vector<const Rule*> found;
    gatherConditions(*this, found);
    return found;
}

std::vector<Rule*> Rule::conditions() {
    std::vector<Rule*> found;
    gatherConditions(*this, found);
    return found;
}

bool anyAsks(const std::vector<Rule>& rules, Quantity quantity) {
    return std::ranges::any_of(rules, [&](const Rule& rule) {
        return rule.compound() ? anyAsks(rule.parts(), quantity) : rule.when == quantity;
    });
}

std::vector<Covariate> Endpoint::covariates() const {
    std::vector<Covariate> all;
    all.reserve(adjust.numbers.size() + adjust.groups.size() + strata.size() + subgroups.size());
    for (const std::string& column : adjust.numbers)
        all.push_back({"adjust.numbers", column, true});
    for (const std::string& column : adjust.groups)
        all.push_back({"adjust.groups", column, false});
    for (const std::string& column : strata)
        all.push_back({"strata", column, false});
    for (const Subgrouping& each : subgroups)
        all.push_back({"subgroups", each.column, !each.cuts.empty()});
    return all;
}

bool Endpoint::sameAnalysis(const Endpoint& other) const {
    return measure == other.measure && adjust.numbers == other.adjust.numbers && adjust.groups == other.adjust.groups &&
           strata == other.strata;
}

const Prior* Endpoint::findPrior(std::string_view wanted) const {
    const auto found = wanted.empty() ? priors.begin() : std::ranges::find(priors, wanted, &Prior::name);
    return found == priors.end() ? nullptr : &*found;
}

const Conclusion* Endpoint::findConclusion(std::string_view wanted) const {
    const auto found = std::ranges::find(conclusions, wanted, &Conclusion::name);
    return found == conclusions.end() ? nullptr : &*found;
}

const Prior* Endpoint::priorOf(const Rule& rule) const {
    const Conclusion* conclusion = rule.prior.empty() ? findConclusion(rule.of) : nullptr;
    return findPrior(conclusion ? conclusions[leadOf(*conclusion).index].prior : rule.prior);
}

const Rule* Endpoint::spender() const {
    for (const Rule& rule : rules)
        if (rule.spending || rule.compound())
            for (const Rule* condition : rule.conditions())
                if (condition->spending)
                    return condition;
    return nullptr;
}

bool Endpoint::spendsOn(const Conclusion& conclusion) const {
    const Rule* rule = spender();
    return rule && rule->of == conclusion.name;
}

bool Endpoint::stopsFor(Stop reason) const {
    return std::ranges::count(rules, reason, &Rule::stop) > 0;
}

const Conclusion* Endpoint::firstBest() const {
    const auto found = std::ranges::find_if(conclusions, [](const Conclusion& each) { return each.best.has_value(); });
    return found == conclusions.end() ? nullptr : &*found;
}

Endpoint::Lead Endpoint::leadOf(const Conclusion& conclusion) const {
    if (const auto lead = firstStatement(*this, conclusion, limits::nesting))
        return *lead;
    const auto plain = std::ranges::find(conclusions, false, &Conclusion::compound);
    return {plain == conclusions.end() ? 0 : static_cast<std::size_t>(plain - conclusions.begin()), false};
}

Side Endpoint::sideOf(const Conclusion& conclusion) const {
    const auto [index, denied] = leadOf(conclusion);
    return denied ? opposite(conclusions[index].side()) : conclusions[index].side();
}

Side Endpoint::favourableSide() const {
    if (conclusions.empty())
        return isRatio(measure) ? Side::Below : Side::Above;
    const Conclusion& first = conclusions.front();
    const auto watches = [&](const Rule* each) {
        return isNamed(each->endpoint) && each->of == first.name &&
               each->wantsHigh() == (each->when != Quantity::PValue);
    };
    const bool feared = std::ranges::any_of(rules, [&](const Rule& rule) {
        return rule.stop == Stop::Harm && std::ranges::any_of(rule.conditions(), watches);
    });
    return feared ? opposite(sideOf(first)) : sideOf(first);
}

} // namespace midcourse
