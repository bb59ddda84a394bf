#pragma once

#include "core/data/table_file.h"
#include "core/trial/days.h"
#include "core/trial/trial.h"

namespace midcourse {

/// An endpoint's data as a table gives them, with their `ImportRecord`.
struct DataCut {
    Data data;
    // These may quote the table, so the trial does not keep them.
    std::vector<std::string> notes;
    std::vector<std::string> cautions;
};

/// Follows the endpoint's source. Throws a Refusal that names the key, or the row and the value, at fault.
DataCut cutData(const TableFile& file, const Trial& trial, const Endpoint& endpoint, std::optional<Day> cutOff);

} // namespace midcourse
