#pragma once

#include "core/decision/stage.h"

// The rules that a locked look used, which no amendment changes.
namespace midcourse {

struct LockedRule {
    const Rule* rule; ///< in the locked plan
    Criterion criterion;
    std::optional<std::size_t> today; ///< the rule of today's plan that asks the same question, if one does
};

/// Those that applied. The stage must be locked.
std::vector<LockedRule> rulesAsLocked(const Model& model, const Stage& stage);
/// Each conclusion with the level that it had. Those that today's plan still has refer to today's priors.
std::vector<Claim> claimsAsLocked(const Model& model, const Stage& stage);

/// Whether two versions of an endpoint give the same advice, whatever their notes, regions and sources.
bool sameDesign(const Endpoint& one, const Endpoint& other);

/// A rule as a criterion with no threshold yet. `horizon` is where its predictions end.
Criterion criterionOf(const Endpoint& endpoint, const Rule& rule, std::span<const Claim> claims, const Size& horizon);

} // namespace midcourse
