#pragma once

#include "core/model/arm_outcomes.h"

namespace midcourse {

/// Which arm is the best on one endpoint, at one simulated look after another. It works roughly, and as a real look
/// does only where that could change a rule's answer. A prior is given by its place among the endpoint's.
class SimulatedContest {
public:
    /// The trial has no looks. Both must outlive it.
    SimulatedContest(const Trial& plan, std::size_t endpoint, ArmOutcomes& outcomes);

    /// Begins a look, by which the `field` have opened. `late` of them did so after the start.
    void convene(ArmSet field, ArmSet late);
    /// Null if the arms cannot be ranked.
    const BestChances* chances(std::size_t prior, Side side) { return found(prior, side, false); }
    /// For a criterion on the probability of being the best.
    std::optional<bool> meets(std::size_t arm, const Criterion& criterion, std::size_t prior);
    /// For one on the chance that this is concluded when each arm has reached `end`. The arms' values are taken to
    /// be normal, and futures are drawn until the answer is clear.
    std::optional<bool> meetsPrediction(std::size_t arm, const Criterion& criterion, std::size_t judge,
                                        std::size_t belief, const Size& end);

private:
    struct Known {
        std::size_t prior;
        Side side;
        std::optional<BestChances> best;
    };
    struct Ahead {
        std::size_t judge;
        std::size_t belief;
        Side side;
        Size end;
        std::array<NearlyNormal, limits::arms> judged{};
        std::array<NearlyNormal, limits::arms> believed{};
        std::vector<PerArm<double>> futures{}; ///< the final chances in each that has been drawn
    };

    const BestChances* found(std::size_t prior, Side side, bool exactly);
    std::optional<BestChances> asInRealLook(std::size_t prior, Side side);
    /// An arm that has not opened lies out of reach on the wrong side.
    bool roughValues(std::size_t prior, Side side, std::span<NearlyNormal> values, bool compared = false);
    std::optional<BestChances> roughBest(std::size_t prior, Side side);
    void drawFuture(Ahead& ahead) const;

    const Trial& plan_;
    std::size_t endpoint_;
    ArmOutcomes& outcomes_;
    ArmSet field_;
    bool concurrent_ = false; ///< whether a late arm has controls of its own
    bool plain_ = true;       ///< all arms take part, and share their controls
    std::vector<Known> known_;
    std::optional<Ahead> ahead_;
};

} // namespace midcourse
