#include "core/model/row_form.h"

#include "core/model/outcome_type.h"

namespace midcourse {

const RowForm* rowFormOf(const Endpoint& endpoint) {
    return typeOf(endpoint).rows;
}

std::optional<OutcomeKind> kindOf(const Endpoint& endpoint) {
    const RowForm* form = rowFormOf(endpoint);
    return form ? std::optional(form->kind) : std::nullopt;
}

std::vector<std::string> levelsOf(const Endpoint& endpoint) {
    const RowForm* form = rowFormOf(endpoint);
    return form && form->levels ? form->levels(endpoint) : std::vector<std::string>();
}

std::vector<Patient> patientsInRows(const KeptRows& rows) {
    std::vector<Patient> patients;
    patients.reserve(rows.arm.size());
    for (std::size_t i = 0; i < rows.arm.size(); ++i)
        patients.push_back(
            {static_cast<std::size_t>(rows.arm[i] - 1), static_cast<Status>(rows.status[i]), rows.value[i]});
    return patients;
}

Data countedPatients(std::span<const Patient> patients, std::size_t arms) {
    const PerArm<int> zeros = PerArm<int>::filled(arms);
    std::array counts{zeros, zeros, zeros};
    for (const Patient& patient : patients)
        ++counts[static_cast<std::size_t>(patient.status)][patient.arm];
    const auto& [known, pending, lost] = counts;
    Data data;
    data.n = known;
    data.pending = pending == zeros ? PerArm<int>{} : pending;
    data.lost = lost == zeros ? PerArm<int>{} : lost;
    return data;
}

} // namespace midcourse
