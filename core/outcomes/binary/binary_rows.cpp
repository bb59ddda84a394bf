#include "core/outcomes/binary/binary_rows.h"

namespace midcourse {
namespace {

Data binaryDataOf(const Trial& trial, const Endpoint& endpoint, std::span<const Patient> patients) {
    Data data = countedPatients(patients, trial.arms.size());
    data.events = PerArm<int>::filled(trial.arms.size());
    for (const Patient& patient : patients)
        data.events[patient.arm] += patient.status == Status::Known && patient.value == 1 ? 1 : 0;
    // Under play-the-winner, equal failures leave the next arm open, and the last patient settles it.
    if (trial.allocation == Allocation::PlayTheWinner && endpoint.name == trial.endpoints.front().name &&
        data.n[0] - data.events[0] == data.n[1] - data.events[1] && !patients.empty() &&
        patients.back().status == Status::Known)
        data.next = static_cast<int>(patients.back().value == 1 ? patients.back().arm : 1 - patients.back().arm) + 1;
    return data;
}

} // namespace

const RowForm binaryRows{OutcomeKind::YesNo, binaryDataOf, [](const Data& one, const Data& other) {
                             return one.n == other.n && one.events == other.events;
                         }};

} // namespace midcourse
