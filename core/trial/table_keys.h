#pragma once

#include "core/trial/keys.h"

// The keys that only the types `table` and `diagnosis`, and data by centre, use.
namespace midcourse {

struct TablePlan {
    std::optional<int> rareCell;

    static void keys(auto& self, auto& key) { key("rare_cell", self.rareCell); }
    bool operator==(const TablePlan&) const = default;
};

struct TablePrior {
    static void keys(auto& /*self*/, auto& /*key*/) {}
    bool operator==(const TablePrior&) const = default;
};

struct TableData {
    static void keys(auto& /*self*/, auto& /*key*/) {}
    bool operator==(const TableData&) const = default;
};

} // namespace midcourse
