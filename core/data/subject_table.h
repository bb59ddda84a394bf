#pragma once

#include "core/data/date_text.h"
#include "core/data/row_selection.h"
#include "core/trial/trial.h"

namespace midcourse {

/// The trial's table of subjects, read. It refers to the file and the trial.
class SubjectTable {
public:
    struct Subject {
        std::size_t arm = 0;
        std::optional<DayRange> entry;
        std::optional<DayRange> ended;
    };

    SubjectTable(const TableFile& file, const Trial& trial, std::optional<Day> cutOff);
    SubjectTable(const SubjectTable&) = delete;
    SubjectTable& operator=(const SubjectTable&) = delete;

    const TableFile& file() const { return file_; }
    const Subjects& mapping() const { return mapping_; }
    const PatientTable& table() const { return table_; }
    const Remarks& remarks() const { return remarks_; }
    /// Its patients are the subjects.
    const RowSelection& selection() const { return selection_; }
    bool counts(std::size_t subject) const { return selection_.fate(subject) == RowSelection::Fate::Kept; }
    /// Only of one that counts.
    const Subject& operator[](std::size_t subject) const { return subjects_[subject]; }
    /// Those enrolled by the cut-off in arms that the trial leaves out.
    int otherArms() const { return otherArms_; }

    /// Adds the site, the covariates and the reason for leaving of these subjects.
    void describe(const std::vector<std::uint32_t>& subjects, KeptRows& rows) const;

private:
    void readNumbers();
    Levels levelsOf(const std::string& key, const std::string& name, const std::vector<std::uint32_t>& subjects,
                    bool onceEnded = false) const;

    const TableFile& file_;
    const Subjects& mapping_;
    std::optional<Day> cutOff_;
    Remarks remarks_;
    PatientTable table_;
    RowSelection selection_;
    std::vector<Subject> subjects_;
    std::map<std::string, std::vector<std::optional<double>>> numbers_;
    int otherArms_ = 0;
};

/// The table that a source reads, once its columns are there and its rows line up.
PatientTable regularTable(const TableFile& file, const Source& source, const NamedColumns& columns, Remarks& remarks);

/// How many of the patients in other arms had entered by the cut-off.
int enteredInOtherArms(const PatientTable& table, const Source& source, const RowSelection& selection,
                       std::optional<Day> cutOff);

} // namespace midcourse
