#include "core/outcomes/normal/normal_rows.h"

#include "core/outcomes/normal/normal_keys.h"

#include <cmath>

namespace midcourse {
namespace {

Data normalDataOf(const Trial& trial, const Endpoint& /*endpoint*/, std::span<const Patient> patients) {
    const std::size_t arms = trial.arms.size();
    PerArm<int> seen = PerArm<int>::filled(arms);
    auto mean = PerArm<double>::filled(arms);
    auto squares = mean;
    // Welford's update, which loses no digits to a large mean.
    for (const Patient& patient : patients)
        if (patient.status == Status::Known) {
            const double step = patient.value - mean[patient.arm];
            mean[patient.arm] += step / ++seen[patient.arm];
            squares[patient.arm] += step * (patient.value - mean[patient.arm]);
        }
    Data data = countedPatients(patients, arms);
    partOf<Means>(data).mean = mean;
    for (std::size_t arm = 0; arm < arms; ++arm)
        partOf<Means>(data).sd.push_back(seen[arm] > 1 ? std::sqrt(squares[arm] / (seen[arm] - 1)) : 0);
    return data;
}

bool sameMeans(const Data& one, const Data& other) {
    constexpr double roundingShare = 1e-8;
    const auto& first = partOf<Means>(one);
    const auto& second = partOf<Means>(other);
    for (std::size_t arm = 0; arm < one.n.size(); ++arm)
        if (std::max(std::abs(first.mean[arm] - second.mean[arm]), std::abs(first.sd[arm] - second.sd[arm])) >
            roundingShare * (std::abs(first.mean[arm]) + first.sd[arm]))
            return false;
    return one.n == other.n;
}

} // namespace

const RowForm normalRows{OutcomeKind::Measurement, normalDataOf, sameMeans};

} // namespace midcourse
