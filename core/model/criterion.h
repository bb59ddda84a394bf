#pragma once

#include "core/numerics/distribution.h"
#include "core/trial/endpoint.h"

#include <functional>
#include <span>

namespace midcourse {

/// A conclusion with its names resolved: a statement and what it takes to conclude it, or a junction of others.
struct Claim {
    // A junction has here the statement that stands for it, on the side that it wants.
    Side side = Side::Above;
    double cut = 0;
    const Prior* prior = nullptr;
    bool byTest = false;
    double level = 0;             ///< the guarantee, or the test's alpha
    std::optional<double> upTo{}; ///< equivalence: the measure is above `cut`, and below this

    const Endpoint* other = nullptr; ///< of a statement that concerns another endpoint
    Junction junction = Junction::All;
    std::vector<Claim> parts{};
    bool best = false; ///< in place of a cut: the arm lies furthest to `side` of all

    bool oneSided() const { return parts.empty() && !upTo && !best; }
    /// Whether results further to `side` always favour it.
    bool monotone() const;
    /// The two halves of an equivalence, each at this level.
    std::array<Claim, 2> halves(double at) const {
        return {Claim{Side::Above, cut, prior, byTest, at}, Claim{Side::Below, *upTo, prior, byTest, at}};
    }
    bool operator==(const Claim&) const = default;
};

/// The statement itself, or the one that stands for a compound conclusion.
Claim claimOf(const Endpoint& endpoint, const Conclusion& conclusion);
/// Each conclusion of one of these endpoints, whole.
std::vector<Claim> claimsOf(std::span<const Endpoint> all, const Endpoint& own);
/// Rebuilds the junctions among an endpoint's claims from the statements among them.
void joinClaims(std::span<const Endpoint> all, const Endpoint& own, std::vector<Claim>& claims);
/// A conclusion of another endpoint, as a part of one of `own`.
Claim foreignClaim(std::span<const Endpoint> all, const Endpoint& own, const Endpoint& other,
                   const Conclusion& conclusion);
Claim joined(Junction junction, std::vector<Claim> parts);

/// A statement behind a claim, and whether the claim needs it not to be drawn.
struct Behind {
    const Claim* statement;
    bool denied;
};
std::vector<Behind> statementsOf(const Claim& claim);

/// Whether a statement is true of this value of the measure. A value at a cut, up to rounding, is not beyond it.
bool holdsAt(const Claim& statement, double value);
/// The probability of a statement, from the tails at a point.
double probabilityOf(const Claim& statement, const std::invocable<double> auto& tailsAt) {
    const Tails first = tailsAt(statement.cut);
    if (!statement.upTo)
        return onSide(first, statement.side);
    const Tails second = tailsAt(*statement.upTo);
    return shortOfCertain(first.above < second.below ? first.above - second.above : second.below - first.below);
}
inline double probabilityOf(const Claim& statement, const Distribution& distribution) {
    return probabilityOf(statement, [&](double cut) { return distribution.tails(cut); });
}

/// Where future data come from: a prior updated with the data so far, or a fixed truth, or else the current estimate.
struct Belief {
    const Prior* prior = nullptr;
    Truth truth{};
    bool nobodyEnters = false; ///< only the patients now enrolled bring them

    bool operator==(const Belief&) const = default;
};

/// A probability, with the standard error that it has if it was simulated.
struct Chance {
    double value = 0;
    double standardError = 0;
};

enum class Comparison { AtLeast, Below, AtMost };

/// A quantity against a threshold, or a junction of such. Rules and final conclusions are both this.
struct Criterion {
    Quantity quantity = Quantity::Posterior;
    Claim claim{};   ///< `Posterior` takes its prior from here
    Belief belief{}; ///< for the quantities that predict
    Size horizon{};  ///< the evaluated size at which those judge the claim
    Comparison comparison = Comparison::AtLeast;
    double threshold = 0;
    bool rests = false; ///< a condition with no threshold at this look, which nothing meets
    Junction junction = Junction::All;
    std::vector<Criterion> parts{};

    bool operator==(const Criterion&) const = default;
    /// A value that equals the threshold up to rounding counts as equal.
    bool metBy(double value) const {
        const double slack = std::min(1e-12 * threshold, 1e-3 * std::abs(1 - threshold));
        if (comparison == Comparison::AtMost)
            return value <= threshold + slack;
        return (value >= threshold - slack) == (comparison == Comparison::AtLeast);
    }
    /// Whether what is asked about is a test, and not a posterior.
    bool byTest() const { return quantity == Quantity::PValue || (predicts() && claim.byTest); }
    bool predicts() const {
        return quantity == Quantity::Predictive || quantity == Quantity::PredictiveEnrolled ||
               quantity == Quantity::Conditional;
    }
    /// Whether it is high results of the first arm that meet it.
    bool upward() const {
        const bool rises =
            quantity == Quantity::Events || (claim.side == Side::Above) != (quantity == Quantity::PValue);
        return rises == (comparison == Comparison::AtLeast);
    }
};

Criterion criterionOf(const Claim& claim);
/// `all` rests where any part does, and `any` where all do.
Criterion joined(Junction junction, std::vector<Criterion> parts);
/// Whether any of it depends on the other arms.
bool asksForBest(const Claim& claim);
bool asksForBest(const Criterion& criterion);
/// Whether any of it concerns another endpoint than this one.
bool reachesBeyond(const Claim& claim, const Endpoint& own);
bool reachesBeyond(const Criterion& criterion, const Endpoint& own);

/// Whether a tree of claims or criteria holds, given whether each leaf does. Nothing means that it cannot be told.
template <class Tree, class Leaf>
std::optional<bool> judged(const Tree& tree, const Leaf& holds) {
    if constexpr (requires { tree.rests; })
        if (tree.rests)
            return false;
    if (tree.parts.empty())
        return holds(tree);
    bool unknown = false;
    for (const Tree& part : tree.parts) {
        const std::optional<bool> met = judged(part, holds);
        if (met == (tree.junction != Junction::All))
            return tree.junction == Junction::Any;
        unknown = unknown || !met;
    }
    return unknown ? std::nullopt : std::optional(tree.junction != Junction::Any);
}

/// In order. `Tree` may be const.
template <class Tree>
std::vector<Tree*> leavesOf(Tree& tree) {
    if (tree.parts.empty())
        return {&tree};
    std::vector<Tree*> leaves;
    for (Tree& part : tree.parts)
        std::ranges::copy(leavesOf(part), std::back_inserter(leaves));
    return leaves;
}

/// A criterion on an equivalence, where one-sided ones settle it: both halves must pass its threshold, and it is passed
/// if each leaves no more than half of what may be left. Otherwise `inFull` answers.
std::optional<bool> judgedByHalves(const Criterion& criterion,
                                   const std::function<std::optional<bool>(const Criterion&)>& oneSided,
                                   const std::function<std::optional<bool>()>& inFull);

} // namespace midcourse
