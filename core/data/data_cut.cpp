#include "core/data/data_cut.h"

#include "core/data/columns.h"
#include "core/data/dated_data.h"
#include "core/data/patient_rows.h"
#include "core/model/outcome_type.h"
#include "core/numerics/job.h"
#include "core/report/numbers.h"
#include "core/trial/source_check.h"

namespace midcourse {
namespace {

void requireUsable(const Trial& trial, const Endpoint& endpoint, bool hasCutOff) {
    if (!readsTables(endpoint))
        throw Refusal("type", std::string(spell(endpoint.type)),
                      "only binary, normal and survival endpoints are read from a table of patients");
    if (!endpoint.source)
        throw Refusal("source", "",
                      "is needed in the endpoint " + inQuotes(endpoint.name) +
                          ": it says which columns to read. Opening the table in the window sets it up");
    std::vector<Problem> problems;
    const Checker check(problems, FieldPath("source"));
    checkSource(trial, endpoint, check);
    const Source& source = *endpoint.source;
    if (hasCutOff) {
        (check / "window")
            .that(endpoint.type != EndpointType::Binary || source.window,
                  "is needed with a cut-off: the days of follow-up that the outcome takes, or 0 if it is immediate. "
                  "Counting outcomes as they come would favour those that are known sooner");
        const bool datesSuffice = !source.date.empty() && (!source.time.empty() || source.window.value_or(0) == 0);
        (check / "entry")
            .that(!source.entry.empty() || datesSuffice, "is needed with a cut-off: the column of dates of entry");
    }
    if (!problems.empty())
        throw Refusal(std::move(problems));
}

/// When the outcome counts: not before it is known, nor before its window has passed.
std::optional<Day> countsFrom(const PatientRow& patient, const Source& source) {
    if (!patient.entry || !source.window)
        return patient.date;
    const Day complete = *patient.entry + *source.window;
    return std::max(complete, patient.date.value_or(complete));
}

void cutFollowUp(const std::vector<PatientRow>& rows, std::optional<Day> cutOff, Data& data) {
    Patients& patients = data.patients.emplace();
    for (const PatientRow& row : rows) {
        const int excess = cutOff && row.date ? std::max(*row.date - *cutOff, 0) : 0;
        const bool event = row.outcome == 1.0 && excess == 0;
        patients.arm.push_back(static_cast<int>(row.arm) + 1);
        patients.time.push_back(std::max(row.time.value_or(0) - excess, 0.0));
        patients.event.push_back(event ? 1 : 0);
        patients.ongoing.push_back(!event && (excess > 0 || !row.lost) ? 1 : 0);
    }
}

/// Under play-the-winner, equal failures leave the next arm open, and the last patient settles it.
void setNextArm(const std::vector<PatientRow>& rows, Data& data) {
    if (data.n[0] - data.events[0] == data.n[1] - data.events[1] && !rows.empty() && rows.back().outcome)
        data.next = static_cast<int>(rows.back().outcome == 1.0 ? rows.back().arm : 1 - rows.back().arm) + 1;
}

void cutOutcomes(const std::vector<PatientRow>& rows, const Endpoint& endpoint, std::size_t arms,
                 std::optional<Day> cutOff, DataCut& cut) {
    const auto zeros = Size::filled(arms);
    Size pending = zeros;
    Size lost = zeros;
    Size early = zeros;
    const auto summary = typeOf(endpoint).rows->tally(arms);
    std::vector<std::pair<Day, const PatientRow*>> dated;
    for (const PatientRow& row : rows) {
        const auto from = countsFrom(row, *endpoint.source);
        if ((cutOff && from > cutOff) || (!row.outcome && !row.lost)) {
            ++pending[row.arm];
            if (endpoint.type == EndpointType::Binary && row.outcome == 1.0 && row.date <= cutOff)
                ++early[row.arm];
        } else if (row.outcome) {
            summary->add(row.arm, *row.outcome);
            if (from)
                dated.emplace_back(*from, &row);
        } else {
            ++lost[row.arm];
        }
    }
    ImportRecord record = std::move(*cut.data.imported);
    cut.data = summary->data();
    cut.data.pending = pending == zeros ? Size{} : pending;
    cut.data.lost = lost == zeros ? Size{} : lost;
    record.earlyEvents = early == zeros ? Size{} : early;
    if (std::ssize(dated) == cut.data.n.total() && !dated.empty()) {
        std::ranges::sort(dated);
        if (record.dayZero.empty())
            record.dayZero = isoDate(dated.front().first);
        const Day zero = *dayOf(record.dayZero);
        for (const auto& [day, row] : dated) {
            record.outcomes.day.push_back(day - zero);
            record.outcomes.arm.push_back(static_cast<int>(row->arm) + 1);
            record.outcomes.value.push_back(*row->outcome);
        }
    }
    cut.data.imported = std::move(record);
}

/// Puts the rows in order of entry, and keeps those days, if every row has one.
void recordEntry(std::vector<PatientRow>& rows, const Source& source, DataCut& cut) {
    const auto undated = std::ranges::count(rows, std::optional<Day>(), &PatientRow::entry);
    if (undated > 0) {
        if (!source.entry.empty())
            cut.cautions.push_back("The date of entry is missing for " + countText(undated, "patient") +
                                   ", so there will be no forecast.");
        return;
    }
    std::ranges::sort(rows, {}, [](const PatientRow& patient) { return std::pair(*patient.entry, patient.row); });
    ImportRecord& record = *cut.data.imported;
    record.dayZero = isoDate(*rows.front().entry);
    for (const PatientRow& row : rows)
        record.entry.push_back(*row.entry - *rows.front().entry);
}

void cautionOnTiming(const Endpoint& endpoint, bool hasCutOff, std::vector<std::string>& cautions) {
    const Source& source = *endpoint.source;
    if (!hasCutOff && source.window > 0)
        cautions.push_back("There is no cut-off, so the window of " + countText(*source.window, "day") +
                           " is not applied, and outcomes that are known sooner are favoured.");
    if (hasCutOff && !source.window && source.date.empty() && source.time.empty())
        cautions.emplace_back("The outcomes have neither a date nor a window, so any that became known after the "
                              "cut-off are counted.");
    if (hasCutOff && source.entry.empty() && source.time.empty())
        cautions.emplace_back(
            "There are no dates of entry, so patients who entered after the cut-off count as pending.");
}

} // namespace

DataCut cutData(const TableFile& file, const Trial& trial, const Endpoint& endpoint, std::optional<Day> cutOff) {
    requireUsable(trial, endpoint, cutOff.has_value());
    const Source& source = *endpoint.source;
    const PatientTable table = tableFor(file, source);
    // A column that is missing explains more than the odd rows that a wrong header leaves.
    for (const auto& [key, name] : columnsOf(source))
        static_cast<void>(Column(table, key, name));
    table.requireRegular(file.name);
    PatientRows read = readPatients(table, endpoint, cutOff.has_value());
    std::vector<PatientRow>& rows = read.patients;
    const std::size_t later = std::erase_if(rows, [&](const PatientRow& row) { return cutOff && row.entry > cutOff; });
    if (rows.empty())
        throw Refusal("the cut-off", isoDate(*cutOff), "every patient entered after it");

    DataCut cut{{}, std::move(read.notes), std::move(read.cautions)};
    cut.data.imported = {.file = file.name,
                         .sha256 = file.sha256,
                         .cutOff = cutOff ? isoDate(*cutOff) : "",
                         .rows = static_cast<int>(table.rows()),
                         .filteredOut = static_cast<int>(read.filteredOut),
                         .enteredLater = static_cast<int>(later)};
    if (file.sheets.size() > 1)
        cut.notes.insert(cut.notes.begin(), "Read from the sheet " + inQuotes(table.sheet().name) + ".");
    if (table.otherRows() > 0)
        cut.notes.push_back("Passed over " + countText(static_cast<long long>(table.otherRows()), "line") +
                            " of titles or comments.");
    if (table.sheet().endsWithinLine)
        cut.cautions.emplace_back("The file’s last line has no line end. Check that the file was not cut short.");
    cautionOnTiming(endpoint, cutOff.has_value(), cut.cautions);
    recordEntry(rows, source, cut);
    checkpoint();
    if (endpoint.type == EndpointType::Survival)
        cutFollowUp(rows, cutOff, cut.data);
    else
        cutOutcomes(rows, endpoint, trial.arms.size(), cutOff, cut);
    if (trial.allocation == Allocation::PlayTheWinner && endpoint.name == trial.endpoints.front().name)
        setNextArm(rows, cut.data);
    return cut;
}

} // namespace midcourse
