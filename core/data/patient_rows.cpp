#include "core/data/patient_rows.h"

#include "core/data/arm_column.h"
#include "core/data/missing_codes.h"
#include "core/numerics/job.h"

namespace midcourse {
namespace {

using Fate = RowSelection::Fate;

Source withOwnFilters(Source source, const TableFile& file, const SubjectTable* subjects) {
    if (subjects) {
        const PatientTable table = tableFor(file, source);
        std::erase_if(source.where, [&](const auto& filter) {
            return table.find(filter.first).empty() && !subjects->table().find(filter.first).empty();
        });
    }
    return source;
}

/// ADaM marks the rows and the dates that a programmer filled in.
void pointOutImputed(const PatientRows& rows, Remarks& remarks) {
    for (const char* name : {"DTYPE", "ADTF", "STARTDTF"})
        for (const std::size_t column : rows.table.find(name)) {
            Tally imputed;
            for (const PatientRow& patient : rows.patients)
                if (patient.row != PatientRow::none && !spellsMissing(textKey(rows.table.cell(patient.row, column))))
                    imputed.add(rows.table.cell(patient.row, column));
            if (imputed.total() > 0)
                remarks.cautions.push_back("Of the rows kept, " + countText(imputed.total(), "was", "were") +
                                           " imputed or derived, not observed: " + cited(name) + " is " +
                                           imputed.text() + ". A filter that keeps only its blanks leaves them out.");
        }
}

std::string listedOnly(const OutcomeColumn& outcome) {
    if (!outcome.levels.empty())
        return "source.outcome gives it no level";
    return "source.outcome lists only " + citedCodes(outcome.event) + " as the event and " +
           citedCodes(outcome.noEvent) + " as no event";
}

/// A time with no status counts as free of the event, so a column that was exported empty would erase every event.
void pointOutBlankStatus(const PatientRows& rows, Remarks& remarks) {
    const auto blanks = std::ranges::count_if(rows.patients, [](const PatientRow& patient) {
        return !patient.outcome && !patient.lost && (patient.time || patient.date);
    });
    const OutcomeColumn& listed = rows.source.outcome;
    if (blanks == 0 || listed.noEvent.empty())
        return;
    if (std::ranges::none_of(rows.patients, [](const PatientRow& patient) { return patient.outcome.has_value(); }))
        throw OpenQuestion(
            {"source.outcome.column", cited(listed.column),
             "that column is blank for every patient; if a blank means no event, list \"\" in source.outcome.no_event"},
            {cited(listed.column) + " is blank for every patient. Has nobody had the event?",
             {{"Nobody has: a blank means no event", [](Source& source) { source.outcome.noEvent.emplace_back(); }}}});
    remarks.cautions.push_back(cited(listed.column) + " is blank for " + countText(blanks, "patient") +
                               " with a time of follow-up. They count as free of the event until then.");
}

void requireAfterEntry(const PatientRow& patient, const std::optional<DateColumn>& column) {
    if (patient.entry && patient.date && patient.date->last < patient.entry->first)
        column->refuse(patient.row,
                       "that is before the patient’s entry, on " + dateText(isoDate(patient.entry->first)));
}

} // namespace

PatientRows::PatientRows(const TableFile& file, const Trial& trial, const Source& read, OutcomeKind outcomeKind,
                         const SubjectTable* joined, std::optional<Day> cutOff)
    : source(read), kind(outcomeKind), subjects(joined), own_(withOwnFilters(read, file, joined)),
      table(regularTable(file, own_, columnsOf(own_), remarks)),
      selection_(table, own_, remarks,
                 [joined](const std::string& column) { return joined && joined->table().find(column).empty(); }) {
    if (source.id.empty())
        remarks.notes.emplace_back("No column identifies the patients, so a repeated row would count twice.");
    choosePatients(trial);
    if (subjects)
        joinSubjects(cutOff);
    otherArms = subjects ? subjects->otherArms() : enteredInOtherArms(table, own_, selection_, cutOff);
    filteredOut = table.rows() - std::ranges::count_if(patients, [](const PatientRow& patient) {
                      return patient.row != PatientRow::none;
                  });
    checkpoint();
    readOutcomes();
    checkpoint();
    readTimes();
    if (source.outcome.dated)
        readEventDates();
    if (kind == OutcomeKind::TimeToEvent)
        pointOutBlankStatus(*this, remarks);
    pointOutImputed(*this, remarks);
}

void PatientRows::choosePatients(const Trial& trial) {
    std::optional<ArmColumn> arm;
    if (source.arm)
        arm.emplace(table, source, trial.arms, selection_, remarks);
    const Column* id = selection_.identities() ? &selection_.identities()->column() : nullptr;
    long long crossed = 0;
    patients.reserve(selection_.patients());
    for (std::size_t i = 0; i < selection_.patients(); ++i) {
        const Fate fate = selection_.fate(i);
        if (fate != Fate::Kept && fate != Fate::Awaited)
            continue;
        const std::size_t row = selection_.row(i);
        PatientRow patient{.row = fate == Fate::Kept ? static_cast<std::uint32_t>(row) : PatientRow::none,
                           .patient = static_cast<std::uint32_t>(i)};
        if (subjects) {
            const auto subject = subjects->selection().identities()->find(id->text(row));
            if (!subject && fate == Fate::Kept)
                id->refuse(row, subjects->file().name + " has no such patient");
            if (!subject || !subjects->counts(*subject))
                continue;
            patient.subject = static_cast<std::uint32_t>(*subject);
            patient.arm = static_cast<std::uint8_t>((*subjects)[*subject].arm);
        }
        if (arm && (fate == Fate::Kept || !subjects)) {
            // Someone who was only screened has rows, but no arm.
            if (fate == Fate::Awaited && !arm->knows(i))
                continue;
            const auto own = static_cast<std::uint8_t>((*arm)(i));
            crossed += subjects && own != patient.arm ? 1 : 0;
            patient.arm = own;
        }
        patients.push_back(patient);
    }
    if (crossed > 0)
        remarks.cautions.push_back("For " + countText(crossed, "patient") + ", " + cited(source.arm->column) +
                                   " gives another arm than " + subjects->file().name + " does. It is the one used.");
}

void PatientRows::joinSubjects(std::optional<Day> cutOff) {
    const RowSelection& all = subjects->selection();
    enum class Place : std::uint8_t { Absent, Present, LeftOut };
    std::vector<Place> places(all.patients(), Place::Absent);
    for (std::size_t i = 0; i < selection_.patients(); ++i)
        if (const auto subject = all.identities()->find(selection_.identities()->column().text(selection_.row(i))))
            places[*subject] = selection_.fate(i) <= Fate::Awaited ? Place::Present : Place::LeftOut;
    // A filter that the subjects' table can answer also decides about those who have no row here.
    for (const auto& [name, values] : source.where) {
        if (subjects->table().find(name).empty())
            continue;
        const bool alsoOwn = own_.where.contains(name);
        CodeColumn filter(subjects->table(), "where", name, {values});
        std::vector<bool> passes(places.size());
        for (std::size_t subject = 0; subject < places.size(); ++subject)
            passes[subject] = subjects->counts(subject) && filter(all.row(subject)).list;
        const auto fails = [&](const PatientRow& patient) { return !passes[patient.subject]; };
        // The same name may mean another thing there, as a visit does.
        if (alsoOwn && std::ranges::any_of(patients, fails))
            continue;
        filter.requireNoNearMiss([name = name](Source& edited) -> Codes& { return edited.where[name]; });
        if (const auto dropped = static_cast<long long>(std::erase_if(patients, fails)))
            remarks.notes.push_back("The filter on " + cited(name) + ", a column of " + subjects->file().name +
                                    ", leaves out " + countText(dropped, "patient") + ".");
        for (std::size_t subject = 0; subject < places.size(); ++subject)
            places[subject] = passes[subject] ? places[subject] : Place::LeftOut;
    }
    for (std::uint32_t subject = 0; subject < places.size(); ++subject) {
        if (!subjects->counts(subject))
            continue;
        const auto& [arm, entered, ended] = (*subjects)[subject];
        if (places[subject] == Place::Absent)
            patients.push_back({.subject = subject, .arm = static_cast<std::uint8_t>(arm)});
        if (places[subject] == Place::LeftOut && !(cutOff && entered && entered->middle() > *cutOff))
            ++leftOut;
    }
    if (patients.empty())
        throw Refusal("source.where", "", "keeps none of the subjects");
}

void PatientRows::readOutcomes() {
    const OutcomeColumn& listed = source.outcome;
    CodeColumn coded(table, "outcome.column", listed.column, listed.lists(), source.missing, true);
    std::optional<NumberColumn> measured;
    if (kind == OutcomeKind::Measurement)
        measured.emplace(table, "outcome.column", listed.column, source);
    std::optional<CodeColumn> lost;
    std::vector<bool> lostElsewhere(selection_.patients());
    if (source.lost) {
        lost.emplace(table, "lost.column", source.lost->column, std::vector<Codes>{source.lost->values});
        // A long file tells of a patient's leaving on a row of its own.
        const Identities* ids = selection_.identities();
        for (std::size_t row = 0; ids && ids->repeat() && lost->index() != coded.index() && row < table.rows(); ++row)
            if (!(*lost)(row).missing && (*lost)(row).list)
                lostElsewhere[ids->patientOf(row)] = true;
    }
    Tally spelledBlanks;
    std::vector<double> measurements;
    measurements.reserve(measured ? patients.size() : 0);
    for (PatientRow& patient : patients) {
        const std::size_t row = patient.row;
        if (patient.patient != PatientRow::none && (row == PatientRow::none || (lost && (*lost)(row).missing)))
            patient.lost = lostElsewhere[patient.patient];
        if (row == PatientRow::none)
            continue;
        patient.lost = patient.lost || (lost && (*lost)(row).list);
        const bool saysLost = patient.lost && lost->index() == coded.index();
        if (listed.dated)
            continue;
        if (measured) {
            patient.outcome = saysLost ? std::nullopt : (*measured)(row);
            if (patient.outcome)
                measurements.push_back(*patient.outcome);
            else if (!saysLost && !coded.text(row).empty())
                spelledBlanks.add(coded.text(row));
            continue;
        }
        const auto reading = coded(row);
        if (!reading.list && !reading.missing && !saysLost)
            throw OpenQuestion(
                coded.problem(row, listedOnly(listed) + "; if it means no result, list it in source.missing"),
                missingQuestion(capitalised(table.rowName(row)) + " has " + cited(coded.text(row)) + " in " +
                                    cited(coded.name()) + ", which has no meaning chosen yet.",
                                coded.text(row)));
        // A value that is listed as lost is no blank, whatever a blank means.
        if (saysLost && reading.spelledOut)
            continue;
        if (reading.spelledOut)
            spelledBlanks.add(coded.text(row));
        if (reading.list)
            patient.outcome = static_cast<double>(*reading.list) + (kind == OutcomeKind::Level ? 1 : 0);
    }
    if (lost)
        lost->requireNoNearMiss([](Source& edited) -> Codes& { return edited.lost->values; });
    requireRealValues(coded, suspectedCodes(measurements), source, remarks.cautions);
    if (spelledBlanks.total() > 0)
        remarks.notes.push_back("In " + cited(coded.name()) + ", " + spelledBlanks.text() + " counts as blank.");
}

void PatientRows::readTimes() {
    if (!source.entry.empty())
        entry.emplace(table, "entry", source.entry, source);
    if (!source.date.empty())
        date.emplace(table, "date", source.date, source);
    else if (source.outcome.dated)
        date.emplace(table, "outcome.column", source.outcome.column, source);
    if (!source.time.empty())
        time.emplace(table, "time", source.time, source);
    const auto entryRows = entry ? selection_.rowsGiving(*entry) : std::vector<std::uint32_t>();
    for (PatientRow& patient : patients) {
        if (entry && patient.patient != PatientRow::none)
            patient.entry = (*entry)(entryRows[patient.patient]);
        if (subjects && !patient.entry)
            patient.entry = (*subjects)[patient.subject].entry;
        const std::size_t row = patient.row;
        if (row == PatientRow::none)
            continue;
        patient.date = date ? (*date)(row) : std::nullopt;
        patient.time = time ? (*time)(row) : std::nullopt;
        if (patient.time && *patient.time < 0)
            throw OpenQuestion(
                time->problem(row, "a time cannot be negative; if it means no result, list it in source.missing"),
                missingQuestion(capitalised(table.rowName(row)) + " has the time " + cited(time->text(row)) + " in " +
                                    cited(time->name()) + ", which cannot be real.",
                                time->text(row)));
        requireAfterEntry(patient, date);
    }
}

void PatientRows::readEventDates() {
    eventDate_.emplace(table, "outcome.column", source.outcome.column, source);
    for (PatientRow& patient : patients) {
        if (patient.row == PatientRow::none)
            continue;
        if (const auto happened = (*eventDate_)(patient.row)) {
            patient.outcome = 1;
            patient.date = happened;
            requireAfterEntry(patient, eventDate_);
        } else if (!eventDate_->isStatedMissing(eventDate_->text(patient.row))) {
            patient.outcome = 0;
        }
    }
}

const Column* PatientRows::firstUnknown(const PatientRow& patient) const {
    if (patient.row == PatientRow::none)
        return nullptr;
    if (time && !patient.time)
        return &*time;
    if (date && !(patient.date && patient.date->whole()))
        return eventDate_ && patient.outcome == 1.0 ? &*eventDate_ : &*date;
    return entry && !(patient.entry && patient.entry->whole()) ? &*entry : nullptr;
}

std::string_view PatientRows::identifier(const PatientRow& patient) const {
    if (subjects)
        return subjects->selection().identities()->column().text(subjects->selection().row(patient.subject));
    return selection_.identities() ? selection_.identities()->column().text(selection_.row(patient.patient)) : "";
}

std::optional<int> PatientRows::code(const PatientRow& patient) const {
    if (subjects)
        return subjects->selection().identities()->code(patient.subject);
    return selection_.identities() ? std::optional(selection_.identities()->code(patient.patient)) : std::nullopt;
}

} // namespace midcourse
