#include "core/conduct/conduct.h"

#include "core/model/keep_arms.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

std::shared_ptr<const ConductRecord> recordOfEndpoint(const Data& data) {
    const ImportRecord& imported = *data.imported;
    const auto patients = static_cast<std::size_t>(imported.entered());
    const KeptRows& rows = imported.patients;
    // A day of 0 is a real one there.
    ConductRecord record{imported.file,      imported.sha256,
                         imported.cutOff,    isoDate(dayOf(imported.dayZero).value_or(0) - 1),
                         imported.otherArms, {rows.code, {}, {}, {}, {}, rows.site, rows.numbers, rows.groups, {}},
                         imported.entry};
    for (const std::size_t arm : armsOfPatients(data))
        record.patients.arm.push_back(static_cast<int>(arm) + 1);
    if (data.patients && data.patients->arm.empty())
        record.patients.arm.assign(data.patients->time.size(), 1);
    if (patients == 0 || record.patients.arm.size() != patients ||
        (!record.entry.empty() && record.entry.size() != patients))
        return nullptr;
    for (int& day : record.entry)
        ++day;
    for (const auto& column : rows.numbers)
        record.columns.push_back(column.first);
    for (const auto& column : rows.groups)
        if (!rows.numbers.contains(column.first))
            record.columns.push_back(column.first);
    return std::make_shared<const ConductRecord>(std::move(record));
}

std::optional<Conduct> latestRecord(const Trial& trial, std::size_t last) {
    for (std::size_t look = last + 1; look-- > 0;)
        if (const auto& own = trial.looks[look].conduct)
            return Conduct{{std::shared_ptr<void>(), &*own}, look};
    for (std::size_t look = last + 1; look-- > 0;)
        if (const Data* data = trial.looks[look].find(trial.endpoints.front().name); data && data->imported)
            if (auto record = recordOfEndpoint(*data))
                return Conduct{std::move(record), look};
    return std::nullopt;
}

int lastDayOf(const ConductRecord& record) {
    int last = 0;
    for (const auto* days :
         {&record.entry, &record.left, record.adverseEvents ? &record.adverseEvents->day : &record.left})
        last = days->empty() ? last : std::max(last, std::ranges::max(*days));
    return last;
}

} // namespace

std::string armLetter(std::size_t place) {
    return "Arm " + std::string(1, static_cast<char>('A' + place));
}

int Conduct::daysInTrial(std::size_t patient) const {
    return std::max((hasLeft(patient) ? record->left[patient] : end) - record->entry[patient], 0) + 1;
}

std::vector<std::uint32_t> Conduct::patientsOf(std::size_t arm) const {
    std::vector<std::uint32_t> own;
    for (std::uint32_t patient = 0; patient < patients(); ++patient)
        if (std::cmp_equal(armOf[patient], arm))
            own.push_back(patient);
    return own;
}

PerArm<double> Conduct::patientYears() const {
    auto years = PerArm<double>::filled(hasEntries() ? arms.size() : 0);
    for (std::size_t patient = 0; !years.empty() && patient < patients(); ++patient)
        if (armOf[patient] != noArm)
            years[armOf[patient]] += daysInTrial(patient) / daysIn(TimeUnit::Years);
    return years;
}

std::optional<Conduct> conductAt(const Trial& trial, std::optional<std::size_t> look, const ArmOrder& order) {
    auto conduct = trial.looks.empty() ? std::nullopt : latestRecord(trial, look.value_or(trial.looks.size() - 1));
    if (!conduct)
        return std::nullopt;
    const ConductRecord& record = *conduct->record;
    conduct->coded = !order.empty();
    conduct->zero = *dayOf(record.dayZero);
    conduct->end = record.cutOff.empty() ? lastDayOf(record) : *dayOf(record.cutOff) - conduct->zero;
    std::vector<int> shownAs(limits::arms + 1, Conduct::noArm);
    for (std::size_t shown = 0; shown < trial.arms.size(); ++shown) {
        const std::size_t arm = conduct->coded ? order[shown] : shown;
        conduct->arms.push_back(conduct->coded ? armLetter(shown) : trial.arms[arm]);
        if (const auto then = placeAmong(armsAt(trial, conduct->look), trial, arm))
            shownAs[*then + 1] = static_cast<int>(shown);
        const auto opens = trial.opens.find(trial.arms[arm]);
        conduct->opened.push_back(opens == trial.opens.end() ? 0 : dayOf(opens->second).value_or(0) - conduct->zero);
    }
    conduct->enrolled = PerArm<int>::filled(trial.arms.size());
    conduct->armOf.reserve(record.patients.arm.size());
    for (const int arm : record.patients.arm)
        if (conduct->armOf.emplace_back(shownAs[arm]) != Conduct::noArm)
            ++conduct->enrolled[shownAs[arm]];
    conduct->controlled = !conduct->coded && hasControl(trial) && conduct->enrolled[trial.arms.size() - 1] > 0;
    return conduct;
}

} // namespace midcourse
