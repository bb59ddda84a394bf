#pragma once

#include "core/data/question.h"
#include "core/data/subject_table.h"

namespace midcourse {

/// An endpoint's data as the tables give them, with their `ImportRecord`.
struct DataCut : Remarks {
    Data data{};
    /// One that the data do not wait for, but on which the forecasts depend.
    std::optional<TableQuestion> question{};
    /// Of the patients kept, in their order, or none. They refer to the files.
    std::vector<std::string_view> identifiers{};
};

/// Follows the endpoint's source. `subjects` is null unless the source joins them. Throws a Refusal that names the key,
/// or the row and the value, at fault.
DataCut cutData(const TableFile& file, const Trial& trial, const Endpoint& endpoint, std::optional<Day> cutOff,
                const SubjectTable* subjects = nullptr);

/// Throws a Refusal unless the endpoint has a source that can be followed, with a cut-off if there is one.
void requireUsable(const Trial& trial, const Endpoint& endpoint, bool hasCutOff);

} // namespace midcourse
