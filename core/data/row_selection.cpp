#include "core/data/row_selection.h"

#include "core/numerics/job.h"

namespace midcourse {
namespace {

/// Why a row is not kept, as bits.
enum Failure : std::uint8_t { OnRow = 1, OnArm = 2, OnPatient = 4 };

bool variesWithinPatient(const Column& column, const Identities& identities) {
    for (std::size_t row = 0; row < column.table().rows(); ++row) {
        const std::string_view first = column.text(identities.firstRow(identities.patientOf(row)));
        if (column.text(row) != first && codeKey(column.text(row)) != codeKey(first))
            return true;
    }
    return false;
}

} // namespace

std::string citedCodes(const Codes& codes) {
    std::vector<std::string> texts;
    for (const Code& code : codes)
        texts.push_back(code.text);
    return texts.empty() ? "nothing" : citedList(texts);
}

RowSelection::RowSelection(const PatientTable& table, const Source& source, Remarks& remarks,
                           const std::function<bool(const std::string&)>& choosesRows)
    : table_(&table) {
    if (!source.id.empty())
        identities_.emplace(table, source.id);
    fates_.assign(identities_ ? identities_->patients() : table.rows(), Fate::LeftOut);
    rows_.resize(patients());
    for (std::size_t patient = 0; patient < patients(); ++patient)
        rows_[patient] = static_cast<std::uint32_t>(identities_ ? identities_->firstRow(patient) : patient);
    const bool repeat = identities_ && identities_->repeat();

    std::vector<std::uint8_t> failures(table.rows());
    for (const auto& [name, values] : source.where) {
        CodeColumn filter(table, "where", name, {values});
        const bool onArm = source.arm && table.find(source.arm->column) == std::vector{filter.index()};
        const std::vector<std::uint32_t> armRows = onArm ? rowsGiving(filter) : std::vector<std::uint32_t>();
        const bool onRow = repeat ? variesWithinPatient(filter, *identities_) : choosesRows && choosesRows(name);
        const Failure failure = onRow ? OnRow : OnPatient;
        Tally dropped;
        for (std::size_t row = 0; row < table.rows(); ++row) {
            const std::size_t from = onArm && filter(row).missing && !filter(row).list ? armRows[patientOf(row)] : row;
            const auto reading = filter(from);
            if (reading.list)
                continue;
            if (failures[row] == 0)
                dropped.add(filter.text(from));
            // Someone with no arm was never randomised.
            if (onArm)
                failures[row] |= reading.missing ? OnPatient : OnArm;
            else
                failures[row] |= failure;
        }
        checkpoint();
        filter.requireNoNearMiss([name = name](Source& edited) -> Codes& { return edited.where[name]; });
        if (std::ranges::count(failures, 0) == 0)
            throw Refusal("source.where", "",
                          "keeps no row: " + cited(name) + " must be " + citedCodes(values) + ", but is " +
                              dropped.text());
        if (dropped.total() > 0)
            remarks.notes.push_back("The filter on " + cited(name) + " leaves out " + dropped.text() + ".");
        if (const auto unseen = filter.unseen(); !unseen.empty())
            remarks.cautions.push_back("The filter on " + cited(name) + " keeps " + citedList(unseen) +
                                       ", but no row has that. Check its spelling.");
    }

    for (std::size_t row = 0; row < table.rows(); ++row) {
        Fate& fate = fates_[patientOf(row)];
        if (failures[row] == 0)
            keep(row);
        else if ((failures[row] & OnPatient) == 0 && !(identities_ && identities_->isAnonymous(row)))
            fate = std::min(fate, (failures[row] & OnArm) != 0 ? Fate::OtherArm : Fate::Awaited);
    }
}

void RowSelection::keep(std::size_t row) {
    const std::size_t patient = patientOf(row);
    if (identities_ && identities_->isAnonymous(row)) {
        identities_->column().requireNoError(row);
        identities_->column().refuse(row, "must identify a patient");
    }
    if (fates_[patient] == Fate::Kept)
        identities_->column().refuse(row,
                                     table_->rowName(rows_[patient]) +
                                         " has the same patient; each may have only one of the rows kept. In a file "
                                         "with a row for each visit, let source.where choose the visit");
    fates_[patient] = Fate::Kept;
    rows_[patient] = static_cast<std::uint32_t>(row);
    ++keptRows_;
}

std::vector<std::uint32_t> RowSelection::rowsGiving(const Column& column) const {
    std::vector<std::uint32_t> giving = rows_;
    if (!identities_ || !identities_->repeat())
        return giving;
    for (std::size_t row = 0; row < table_->rows(); ++row) {
        const std::size_t patient = patientOf(row);
        if (!column.isMissing(rows_[patient]) || column.isMissing(row))
            continue;
        if (column.isMissing(giving[patient]))
            giving[patient] = static_cast<std::uint32_t>(row);
        else if (codeKey(column.text(giving[patient])) != codeKey(column.text(row)))
            column.refuse(row, table_->rowName(giving[patient]) + " has " + cited(column.text(giving[patient])) +
                                   " for the same patient, and " + table_->rowName(rows_[patient]) + " has neither");
    }
    return giving;
}

} // namespace midcourse
