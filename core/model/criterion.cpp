#include "core/model/criterion.h"

namespace midcourse {
namespace {

/// `statementAt` gives each statement of `own`, by its place.
Claim wholeClaim(std::span<const Endpoint> all, const Endpoint& own, const Endpoint& holder,
                 const Conclusion& conclusion, const std::function<Claim(std::size_t)>& statementAt, int depth = 0) {
    if (!conclusion.compound() && &holder == &own)
        return statementAt(&conclusion - own.conclusions.data());
    Claim claim = claimOf(holder, conclusion);
    claim.other = &holder == &own ? nullptr : &holder;
    claim.junction = conclusion.compound() ? conclusion.junction() : Junction::All;
    for (const ConclusionName& part : conclusion.parts()) {
        const std::string& name = part.endpoint.empty() ? holder.name : part.endpoint;
        const auto other = std::ranges::find(all, name, &Endpoint::name);
        const Endpoint* named = name == own.name ? &own : other == all.end() ? nullptr : &*other;
        const Conclusion* found = named ? named->findConclusion(part.of) : nullptr;
        // An edit of the plan may ask while another is still unfinished.
        if (!found || depth > limits::nesting)
            throw NoResult("A combination names a conclusion that the plan lacks, or names itself.");
        claim.parts.push_back(wholeClaim(all, own, *named, *found, statementAt, depth + 1));
    }
    return claim;
}

void gatherStatements(const Claim& claim, bool denied, std::vector<Behind>& found) {
    if (claim.parts.empty())
        found.push_back({&claim, denied});
    for (const Claim& part : claim.parts)
        gatherStatements(part, denied != (claim.junction == Junction::None), found);
}

} // namespace

bool Claim::monotone() const {
    return oneSided() || std::ranges::all_of(statementsOf(*this), [&](const Behind& each) {
               return !each.statement->upTo && (each.statement->side == side) != each.denied;
           });
}

Claim claimOf(const Endpoint& endpoint, const Conclusion& conclusion) {
    const Conclusion& lead =
        conclusion.compound() ? endpoint.conclusions[endpoint.leadOf(conclusion).index] : conclusion;
    return {conclusion.compound() ? endpoint.sideOf(conclusion) : lead.side(),
            lead.cut(),
            endpoint.findPrior(lead.prior),
            lead.alpha.has_value(),
            lead.alpha ? *lead.alpha : lead.guarantee.value_or(0),
            lead.between() ? lead.below : std::nullopt,
            nullptr,
            Junction::All,
            {},
            lead.best.has_value()};
}

std::vector<Claim> claimsOf(std::span<const Endpoint> all, const Endpoint& own) {
    std::vector<Claim> claims;
    claims.reserve(own.conclusions.size());
    for (const Conclusion& conclusion : own.conclusions)
        claims.push_back(claimOf(own, conclusion));
    joinClaims(all, own, claims);
    return claims;
}

void joinClaims(std::span<const Endpoint> all, const Endpoint& own, std::vector<Claim>& claims) {
    for (std::size_t i = 0; i < claims.size(); ++i)
        if (own.conclusions[i].compound())
            claims[i] = wholeClaim(all, own, own, own.conclusions[i], [&](std::size_t at) { return claims[at]; });
}

Claim foreignClaim(std::span<const Endpoint> all, const Endpoint& own, const Endpoint& other,
                   const Conclusion& conclusion) {
    return wholeClaim(all, own, other, conclusion, [&](std::size_t at) { return claimOf(own, own.conclusions[at]); });
}

Claim joined(Junction junction, std::vector<Claim> parts) {
    Claim whole = parts.front();
    whole.side = junction == Junction::None ? opposite(whole.side) : whole.side;
    whole.junction = junction;
    whole.parts = std::move(parts);
    return whole;
}

std::vector<Behind> statementsOf(const Claim& claim) {
    std::vector<Behind> found;
    gatherStatements(claim, false, found);
    return found;
}

bool holdsAt(const Claim& statement, double value) {
    constexpr double rounding = 1e-9;
    if (statement.side == Side::Below)
        return value < statement.cut - rounding;
    return value > statement.cut + rounding && value < statement.upTo.value_or(infinity) - rounding;
}

Criterion criterionOf(const Claim& claim) {
    Criterion criterion{claim.byTest ? Quantity::PValue : Quantity::Posterior,   claim,      {}, {},
                        claim.byTest ? Comparison::AtMost : Comparison::AtLeast, claim.level};
    criterion.junction = claim.junction;
    for (const Claim& part : claim.parts)
        criterion.parts.push_back(criterionOf(part));
    return criterion;
}

Criterion joined(Junction junction, std::vector<Criterion> parts) {
    Criterion whole = parts.front();
    whole.rests = junction == Junction::All ? std::ranges::any_of(parts, &Criterion::rests)
                                            : std::ranges::all_of(parts, &Criterion::rests);
    whole.junction = junction;
    whole.parts = std::move(parts);
    return whole;
}

bool asksForBest(const Claim& claim) {
    return claim.parts.empty() ? claim.best
                               : std::ranges::any_of(claim.parts, [](const Claim& part) { return asksForBest(part); });
}

bool asksForBest(const Criterion& criterion) {
    if (criterion.parts.empty())
        return asksForBest(criterion.claim);
    return std::ranges::any_of(criterion.parts, [](const Criterion& part) { return asksForBest(part); });
}

bool reachesBeyond(const Claim& claim, const Endpoint& own) {
    if (claim.parts.empty())
        return claim.other && claim.other->name != own.name;
    return std::ranges::any_of(claim.parts, [&](const Claim& part) { return reachesBeyond(part, own); });
}

bool reachesBeyond(const Criterion& criterion, const Endpoint& own) {
    if (criterion.parts.empty())
        return reachesBeyond(criterion.claim, own);
    return std::ranges::any_of(criterion.parts, [&](const Criterion& part) { return reachesBeyond(part, own); });
}

std::optional<bool> judgedByHalves(const Criterion& criterion,
                                   const std::function<std::optional<bool>(const Criterion&)>& oneSided,
                                   const std::function<std::optional<bool>()>& inFull) {
    const bool byTest = criterion.quantity == Quantity::PValue;
    // A p-value is the greater of the halves', so that it is low where a probability is high.
    const bool metIfPassed = (criterion.comparison == Comparison::AtLeast) != byTest;
    const auto bothPass = [&](double level, double threshold) {
        Criterion half = criterion;
        half.threshold = threshold;
        std::optional<bool> both = true;
        for (const Claim& claim : criterion.claim.halves(level)) {
            half.claim = claim;
            const std::optional<bool> met = oneSided(half);
            if (met == !metIfPassed)
                return std::optional(false);
            both = met ? both : std::nullopt;
        }
        return both;
    };
    const double level = criterion.claim.level;
    const std::optional<bool> needed = bothPass(level, criterion.threshold);
    if (needed == false || (needed && byTest))
        return *needed == metIfPassed;
    const double halfway = criterion.claim.byTest ? level : (1 + level) / 2;
    return bothPass(criterion.predicts() ? halfway : level, (1 + criterion.threshold) / 2) == true ? metIfPassed
                                                                                                   : inFull();
}

} // namespace midcourse
