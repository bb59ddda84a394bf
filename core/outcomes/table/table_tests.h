#pragma once

#include "core/model/model.h"
#include "core/outcomes/table/table_keys.h"

namespace midcourse {

/// The rare cell, the rest of its row, the rest of its column, and the cell opposite.
using OrientedTable = std::array<int, 4>;

/// Fisher's or McNemar's exact test of the claim, and for an implication the conditional interval. Whatever does not
/// exist for this index, cut and table is left out.
Classical tableTests(TableIndex index, const OrientedTable& table, const Claim& claim, double level);

} // namespace midcourse
