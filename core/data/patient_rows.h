#pragma once

#include "core/data/date_column.h"
#include "core/data/subject_table.h"

namespace midcourse {

/// What the tables say of one patient, before any cut-off.
struct PatientRow {
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    std::uint32_t row = none; ///< the one that is kept
    std::uint32_t subject = none;
    std::uint32_t patient = none; ///< among those of the source's table
    std::uint8_t arm = 0;
    bool lost = false;
    std::optional<double> outcome{}; ///< the measurement, or 1 for an event and 0 for none
    std::optional<double> time{};    ///< as the table gives it
    std::optional<DayRange> entry{};
    std::optional<DayRange> date{};
};

/// The patients that an endpoint's source gives. It refers to the file, the source and the subjects.
class PatientRows {
public:
    /// `subjects` is null unless the source joins them.
    PatientRows(const TableFile& file, const Trial& trial, const Source& source, OutcomeKind kind,
                const SubjectTable* subjects, std::optional<Day> cutOff);
    PatientRows(const PatientRows&) = delete;
    PatientRows& operator=(const PatientRows&) = delete;

    /// The first of the columns of time, date and entry that the patient's row leaves blank, or gives only in part.
    const Column* firstUnknown(const PatientRow& patient) const;
    /// Empty if the source has no `id`.
    std::string_view identifier(const PatientRow& patient) const;
    std::optional<int> code(const PatientRow& patient) const;
    bool hasEntry() const { return entry || (subjects && !subjects->mapping().source.entry.empty()); }

    const Source& source;
    const OutcomeKind kind;
    const SubjectTable* const subjects;
    Remarks remarks;

private:
    /// The source without the filters that only the subjects' table can answer.
    const Source own_;

public:
    const PatientTable table;
    std::optional<DateColumn> entry;
    std::optional<DateColumn> date; ///< the source's, or else that of a dated outcome
    std::optional<NumberColumn> time;
    std::vector<PatientRow> patients;
    std::size_t filteredOut = 0;
    int otherArms = 0;
    int leftOut = 0;

private:
    void choosePatients(const Trial& trial);
    void joinSubjects(std::optional<Day> cutOff);
    void readOutcomes();
    void readTimes();
    void readEventDates();

    std::optional<DateColumn> eventDate_;
    RowSelection selection_;
};

} // namespace midcourse
