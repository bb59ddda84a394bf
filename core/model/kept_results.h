#pragma once

#include "core/model/row_form.h"

// The totals of data that keep their patients' rows, and changes to both that a what-if makes.
namespace midcourse {

/// Makes the totals those of the rows, after these have changed.
void recount(const Endpoint& endpoint, Data& data);
/// Whether the data keep a row for each patient, and have not been edited since.
bool keepsRows(const Endpoint& endpoint, const Data& data);
/// Gives this result to so many more of an arm's patients: to those with the status, evenly in order of entry, and
/// beyond them to newcomers who are like those so far.
void giveResults(const Endpoint& endpoint, Data& data, std::size_t arm, Status status, int count, double result);

} // namespace midcourse
