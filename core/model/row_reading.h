#pragma once

#include "core/trial/data.h"

namespace midcourse {

/// Sums up one value for each patient into a type's data.
class Tally {
public:
    virtual ~Tally() = default;
    virtual void add(std::size_t arm, double value) = 0;
    virtual Data data() const = 0;
    /// Whether `data` are, up to rounding, the summary of the values so far.
    virtual bool agreesWith(const Data& data) const = 0;
};

/// What a table of patients gives for each of them.
enum class RowOutcome {
    YesNo,       ///< a code that means the event (tallied as 1) or none (0)
    Measurement, ///< a number
    FollowUp     ///< a time, and a code for whether it ended with the event. These are kept, in `Data::patients`
};

/// How a type reads patients' rows.
struct RowReading {
    RowOutcome outcome;
    /// Null for `FollowUp`.
    std::unique_ptr<Tally> (*tally)(std::size_t arms) = nullptr;
};

template <class Kind>
std::unique_ptr<Tally> tallyOf(std::size_t arms) {
    return std::make_unique<Kind>(arms);
}

} // namespace midcourse
