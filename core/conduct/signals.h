#pragma once

#include "core/conduct/incidence.h"
#include "core/conduct/proportions.h"
#include <span>

namespace midcourse {

/// A term is a signal from this probability that an arm makes it more common.
inline constexpr double signalLevel = 0.8;

/// Sets each arm against the controls who entered since it opened. A coded arm is set against each other arm in turn,
/// since any may be the control, and pooling them would hide a harm that two doses share.
class ArmContrasts {
public:
    explicit ArmContrasts(const Conduct& conduct);

    /// The arm of each contrast that has patients on both sides.
    const std::vector<std::size_t>& arms() const { return arms_; }
    /// For each of them, the share of these patients in the arm and among its controls.
    std::vector<std::array<Proportion, 2>> operator()(std::span<const std::uint32_t> patients) const;
    /// Deals the arms out afresh among the patients who entered while the same arms were open.
    void reshuffle(class Random& random);

private:
    std::vector<int> countCells(std::span<const std::uint32_t> patients) const;
    std::array<int, 2> sides(std::size_t arm, std::size_t control, const std::vector<int>& cells) const;

    std::size_t armCount_;
    std::vector<std::size_t> arms_;
    std::vector<std::size_t> controls_;
    std::vector<int> openings_;          ///< in increasing order, from 0
    PerArm<std::size_t> firstPeriod_;    ///< by arm
    std::vector<std::uint16_t> cellOf_;  ///< by patient: the period of entry and the arm
    std::vector<std::uint32_t> counted_; ///< in order of entry
    std::vector<std::array<int, 2>> sizes_;
};

/// By contrast, and then by term in the tally's order: the probability that the arm makes the term more common.
std::vector<std::vector<double>> signalsIn(const ArmContrasts& contrasts, const EventTally& tally);

/// How often at least one term is marked when no arm affects any, found by reshuffling the arms among these patients.
struct FalseAlarms {
    int reshuffles = 0;
    double together = 0;
    double oneByOne = 0; ///< if any term were marked whose own interval lies above 0
};
FalseAlarms falseAlarms(const ArmContrasts& contrasts, const EventTally& tally, int seed);

} // namespace midcourse
