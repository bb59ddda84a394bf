#pragma once

#include "core/trial/trial.h"

#include <span>

namespace midcourse {

/// For a time to an event: the event, still followed, or follow-up ended without it.
enum class Status { Known, Pending, Lost };

/// One patient, for one endpoint, at one look.
struct Patient {
    std::size_t arm = 0;
    Status status = Status::Pending;
    double value = 0; ///< if known: the measurement, the level from 1, or 1 for an event and 0 for none
    double time = 0;  ///< of follow-up, for a time to an event
    bool operator==(const Patient&) const = default;
};

/// How a type of endpoint makes its data from patients.
struct RowForm {
    OutcomeKind kind; ///< the data of a time to an event keep their patients, in `Data::patients`
    /// The patients are in order of entry.
    Data (*dataOf)(const Trial&, const Endpoint&, std::span<const Patient>);
    /// Whether two data have the same results, as far as the order of a sum allows. Null for a time to an event.
    bool (*sameResults)(const Data&, const Data&) = nullptr;
    /// The names of a scale's levels, in order.
    std::vector<std::string> (*levels)(const Endpoint&) = nullptr;
};

/// Null for a type that no table of patients can give.
const RowForm* rowFormOf(const Endpoint& endpoint);
std::optional<OutcomeKind> kindOf(const Endpoint& endpoint);
/// Empty unless a result is a level.
std::vector<std::string> levelsOf(const Endpoint& endpoint);
inline bool readsTables(const Endpoint& endpoint) {
    return rowFormOf(endpoint) != nullptr;
}

/// Of an outcome that is no time.
std::vector<Patient> patientsInRows(const KeptRows& rows);
/// Data with only `n`, `pending` and `lost`.
Data countedPatients(std::span<const Patient> patients, std::size_t arms);

} // namespace midcourse
