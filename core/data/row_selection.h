#pragma once

#include "core/data/identities.h"
#include "core/data/tally.h"

namespace midcourse {

/// The rows of a table that a source keeps, and what its filters say of the patients whose rows it does not.
class RowSelection {
public:
    enum class Fate : std::uint8_t {
        Kept,     ///< one of the patient's rows is kept
        Awaited,  ///< the patient has rows, but none yet for the visit or the parameter that is read
        OtherArm, ///< only the filter on the arm leaves the patient out
        LeftOut
    };

    /// A filter that is the same on all of each patient's rows chooses patients; any other chooses among their rows.
    /// Where no patient has several rows, `choosesRows` tells by the column's name. It refers to the table.
    RowSelection(const PatientTable& table, const Source& source, Remarks& remarks,
                 const std::function<bool(const std::string&)>& choosesRows = {});

    /// Null if the source has no `id`; each row is then a patient.
    const Identities* identities() const { return identities_ ? &*identities_ : nullptr; }
    std::size_t patients() const { return fates_.size(); }
    Fate fate(std::size_t patient) const { return fates_[patient]; }
    /// The row that is kept, or else the patient's first.
    std::size_t row(std::size_t patient) const { return rows_[patient]; }
    std::size_t keptRows() const { return keptRows_; }

    /// For a fact about a patient that a long file may give on one row only: the row to read it from, by patient.
    /// Refuses a patient whose other rows disagree about it.
    std::vector<std::uint32_t> rowsGiving(const Column& column) const;

private:
    std::size_t patientOf(std::size_t row) const { return identities_ ? identities_->patientOf(row) : row; }
    void keep(std::size_t row);

    const PatientTable* table_;
    std::optional<Identities> identities_;
    std::vector<Fate> fates_;
    std::vector<std::uint32_t> rows_;
    std::size_t keptRows_ = 0;
};

/// "“Yes” and “Y”", or "nothing".
std::string citedCodes(const Codes& codes);

} // namespace midcourse
