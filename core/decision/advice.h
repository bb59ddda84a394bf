#pragma once

#include "core/decision/protocol.h"

namespace midcourse {

/// The stops come first, in the order of `Stop`.
enum class Guidance {
    StopEfficacy,
    StopFutility,
    StopHarm,
    StopEnrolment,
    Continue,
    BetweenLooks,
    FinalMet,
    FinalNotMet
};
constexpr auto spellings(Guidance) {
    return std::array{"stop_efficacy", "stop_futility", "stop_harm", "stop_enrolment",
                      "continue",      "between_looks", "final_met", "final_not_met"};
}

/// One rule, or the aim at the final analysis, against the data.
struct Reading {
    Criterion criterion;
    bool hasThreshold = false; ///< false where the rule rests
    bool applies = false;      ///< false where it only shows what the rule would say
    std::optional<Chance> value;
    std::string noResult; ///< why there is no value
    bool met = false;

    bool decides() const { return applies && met; }
    /// Not met, but a little more evidence would meet it.
    bool near() const;
    /// The simulation's error leaves the comparison open.
    bool withinError() const;
};

struct Advice {
    std::optional<Guidance> guidance;
    std::vector<Reading> rules;
    std::optional<Reading> aim;          ///< at the final analysis
    std::optional<std::size_t> decisive; ///< the rule behind a stop
    bool conflict = false;               ///< rules with different reasons are met
};

/// With `instead`, every rule and the final analysis take that prior in place of their own.
Advice advise(const Protocol& protocol, const Stage& stage, const Data& data, const Prior* instead = nullptr);

/// The fewest outcomes that would have to differ for other advice.
struct Fragility {
    std::size_t arm = 0;
    int change = 0; ///< more events, or fewer if negative
    std::optional<Guidance> becomes;
};
/// Absent if no outcomes at this size would change the advice.
std::optional<Fragility> fragilityOf(const Protocol& protocol, const Stage& stage, const Data& data,
                                     const Advice& advice);

} // namespace midcourse
