#include "core/model/kept_results.h"

#include "core/model/keep_arms.h"

namespace midcourse {
namespace {

std::vector<std::size_t> rowsWith(const KeptRows& rows, std::size_t arm, std::optional<Status> status) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < rows.arm.size(); ++i)
        if (rows.arm[i] == static_cast<int>(arm) + 1 && (!status || rows.status[i] == static_cast<int>(*status)))
            found.push_back(i);
    return found;
}

/// One of `count` that are spread evenly among these.
std::size_t evenChoice(const std::vector<std::size_t>& among, std::size_t index, std::size_t count) {
    return among[(2 * index + 1) * among.size() / (2 * count)];
}

void addNewcomers(Data& data, std::size_t arm, Status status, std::size_t count) {
    KeptRows& rows = data.imported->patients;
    const std::vector<std::size_t> own = rowsWith(rows, arm, std::nullopt);
    if (own.empty())
        throw NoResult("An arm has no patients yet whom the next ones could be like.");
    std::vector<int> copies(rows.arm.size(), 1);
    for (std::size_t i = 0; i < count; ++i)
        ++copies[evenChoice(own, i, count)];
    repeatPatients(data, copies);
    auto first = rows.status.begin();
    for (const int each : copies) {
        std::fill_n(first + 1, each - 1, static_cast<int>(status));
        first += each;
    }
}

/// The totals that the kept rows give, with no record. Not for a time to an event, whose data are their own rows.
Data totalsOfRows(const Endpoint& endpoint, const Data& data) {
    const std::vector<Patient> patients = patientsInRows(data.imported->patients);
    std::size_t arms = data.n.size();
    for (const Patient& patient : patients)
        arms = std::max(arms, patient.arm + 1);
    return rowFormOf(endpoint)->dataOf({.arms = std::vector<std::string>(arms)}, endpoint, patients);
}

} // namespace

void recount(const Endpoint& endpoint, Data& data) {
    if (data.patients)
        return;
    Data counted = totalsOfRows(endpoint, data);
    counted.planned = data.planned;
    counted.imported = std::move(data.imported);
    data = std::move(counted);
}

bool keepsRows(const Endpoint& endpoint, const Data& data) {
    if (!data.imported || data.patients)
        return data.imported && data.imported->entered() == std::ssize(data.patients->time);
    const RowForm* form = rowFormOf(endpoint);
    return form && form->sameResults(data, totalsOfRows(endpoint, data));
}

void giveResults(const Endpoint& endpoint, Data& data, std::size_t arm, Status status, int count, double result) {
    const auto wanted = static_cast<std::size_t>(count);
    KeptRows& rows = data.imported->patients;
    if (const std::size_t ready = rowsWith(rows, arm, status).size(); ready < wanted)
        addNewcomers(data, arm, status, wanted - ready);
    const std::vector<std::size_t> among = rowsWith(rows, arm, status);
    for (std::size_t i = 0; i < wanted; ++i) {
        rows.status[evenChoice(among, i, wanted)] = static_cast<int>(Status::Known);
        rows.value[evenChoice(among, i, wanted)] = result;
    }
    recount(endpoint, data);
}

} // namespace midcourse
