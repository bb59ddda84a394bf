#pragma once

#include "core/data/kept_rows.h"

namespace midcourse {

/// What became of one patient between two cuts.
enum class Change {
    None,
    Added,
    FollowedLonger, ///< or the outcome has come in
    Revised,        ///< the later cut contradicts the earlier one
    Removed
};

/// Two cuts of one endpoint, patient by patient.
struct CutComparison {
    struct Pair {
        Change change = Change::None;
        std::optional<Patient> before; ///< with its time in the later cut's unit
        std::optional<Patient> after;
        std::optional<Day> entry;
        bool otherCovariates = false;

        /// Whether an event, or a measurement, is there no longer.
        bool vanished(OutcomeKind kind) const;
    };
    std::vector<Pair> pairs{};
    bool byCode = false; ///< or else by arm and day of entry alone

    /// Per arm.
    PerArm<int> count(std::size_t arms, const std::function<bool(const Pair&)>& test) const;
    /// The earlier cut's patients, with only these changes made.
    std::vector<Patient> withChanges(const std::vector<Change>& changes) const;
};

/// The last look before this one that has data of the endpoint.
std::optional<std::size_t> lookBefore(const Trial& trial, const Endpoint& endpoint, std::size_t look);
/// The last such that the committee saw. Looks that the log formed, and that were locked along with a later one, are
/// not.
std::optional<std::size_t> meetingBefore(const Trial& trial, const Endpoint& endpoint, std::size_t look);
/// The one before, or the last meeting where the log forms looks in between.
std::optional<std::size_t> lookToCompare(const Trial& trial, const Endpoint& endpoint, std::size_t look);

/// Nothing unless both data keep their patients' rows.
std::optional<CutComparison> compareCuts(const Trial& trial, const Endpoint& endpoint, const Data& before,
                                         const Data& after);

} // namespace midcourse
