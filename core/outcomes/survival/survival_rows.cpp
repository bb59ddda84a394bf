#include "core/outcomes/survival/survival_rows.h"

namespace midcourse {
namespace {

Data survivalDataOf(const Trial& /*trial*/, const Endpoint& /*endpoint*/, std::span<const Patient> patients) {
    Data data;
    Patients& lists = data.patients.emplace();
    for (std::vector<int>* list : {&lists.arm, &lists.event, &lists.ongoing})
        list->reserve(patients.size());
    lists.time.reserve(patients.size());
    for (const Patient& patient : patients) {
        lists.arm.push_back(static_cast<int>(patient.arm) + 1);
        lists.time.push_back(patient.time);
        lists.event.push_back(patient.status == Status::Known ? 1 : 0);
        lists.ongoing.push_back(patient.status == Status::Pending ? 1 : 0);
    }
    return data;
}

} // namespace

const RowForm survivalRows{OutcomeKind::TimeToEvent, survivalDataOf};

} // namespace midcourse
