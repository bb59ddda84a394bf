#include "core/data/arm_column.h"

namespace midcourse {
namespace {

std::vector<Codes> listForEach(const Codes& values) {
    std::vector<Codes> lists;
    for (const Code& code : values)
        lists.push_back({code});
    return lists;
}

/// The value's label where it has one.
std::string shownValue(const Column& column, const Code& code) {
    for (const auto& [value, label] : column.table().notes(column.index()).valueLabels)
        if (codeKey(value) == codeKey(code.text))
            return label;
    return code.text;
}

void requireOwnNames(const Column& column, const Codes& values, const std::vector<std::string>& arms) {
    std::vector<std::string> shown;
    for (const Code& code : values)
        shown.push_back(textKey(shownValue(column, code)));
    const auto is = [&](std::size_t value, std::size_t arm) {
        return shown[value] == textKey(arms[arm]) ||
               likenessOf(shown[value], textKey(arms[arm])) == Likeness::SameLetters;
    };
    const auto mentions = [&](std::size_t value, std::size_t arm) {
        return is(value, arm) || hasWords(shown[value], arms[arm]) || hasWords(arms[arm], shown[value]);
    };
    for (std::size_t arm = 0; arm < arms.size(); ++arm)
        for (std::size_t other = 0; other < arms.size(); ++other) {
            const bool crossed = mentions(arm, other) && mentions(other, arm) && !mentions(arm, arm);
            if (other == arm || is(arm, arm) || !(is(arm, other) || crossed))
                continue;
            const std::string fact = cited(shownValue(column, values[arm])) + " for the arm " + inQuotes(arms[arm]) +
                                     ", although it names the arm " + inQuotes(arms[other]);
            throw OpenQuestion(
                {"source.arm.values", "", "gives " + fact + "; list the values in the order of the trial’s arms"},
                {"The mapping takes " + fact +
                     ". That would reverse the result. If it is right, rename the trial’s arms.",
                 {{"Swap the two values",
                   [=](Source& source) { std::swap(source.arm->values[arm], source.arm->values[other]); }}}});
        }
}

} // namespace

ArmColumn::ArmColumn(const PatientTable& table, const Source& source, const std::vector<std::string>& arms,
                     const RowSelection& selection, Remarks& remarks)
    : listed_(*source.arm), column_(table, "arm.column", listed_.column, listForEach(listed_.values)),
      rows_(selection.rowsGiving(column_)) {
    requireOwnNames(column_, listed_.values, arms);
    long long borrowed = 0;
    for (std::size_t patient = 0; patient < rows_.size(); ++patient)
        borrowed +=
            selection.fate(patient) == RowSelection::Fate::Kept && rows_[patient] != selection.row(patient) ? 1 : 0;
    if (borrowed > 0)
        remarks.notes.push_back("For " + countText(borrowed, "patient") +
                                ", the arm is taken from another of their rows.");
}

std::size_t ArmColumn::operator()(std::size_t patient) {
    const std::size_t row = rows_[patient];
    if (const auto arm = column_(row).list)
        return *arm;
    throw OpenQuestion(column_.problem(row, "source.arm lists only " + citedCodes(listed_.values) +
                                                "; to leave other rows out, filter them with source.where"),
                       {capitalised(column_.table().rowName(row)) + " has " + cited(column_.text(row)) + " in " +
                            cited(column_.name()) +
                            ", which is none of the trial’s arms. Should such patients be left out of the analysis?",
                        {{"Leave out the other arms",
                          [](Source& source) { source.where[source.arm->column] = source.arm->values; }}}});
}

} // namespace midcourse
