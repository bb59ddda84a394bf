#pragma once

#include "core/data/columns.h"

namespace midcourse {

/// Which rows of a table belong to the same patient. Patients count from 0, in the order of their first rows.
class Identities {
public:
    /// Each row without an identifier is a patient of its own. It refers to the table.
    Identities(const PatientTable& table, const std::string& column);

    const Column& column() const { return column_; }
    std::size_t patients() const { return firstRows_.size(); }
    bool repeat() const { return patients() < patientOf_.size(); }
    std::size_t patientOf(std::size_t row) const { return patientOf_[row]; }
    std::size_t firstRow(std::size_t patient) const { return firstRows_[patient]; }
    bool isAnonymous(std::size_t row) const { return anonymous_[row]; }
    /// The patient whom another table identifies by this text.
    std::optional<std::size_t> find(std::string_view text) const;
    /// What a look keeps in place of the identifier.
    int code(std::size_t patient) const;

private:
    template <class Text>
    std::size_t slotFor(std::uint64_t digest, const Text& text) const;

    Column column_;
    std::vector<std::uint32_t> patientOf_;
    std::vector<bool> anonymous_;
    std::vector<std::uint32_t> firstRows_;
    std::vector<std::uint16_t> codes_;
    std::vector<std::uint32_t> slots_; ///< a hash table of patients, from 1
};

/// As `Identities::code`.
int codeOfIdentifier(std::string_view identifier);

} // namespace midcourse
