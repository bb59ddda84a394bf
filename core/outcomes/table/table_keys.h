#pragma once

#include "core/trial/data.h"

namespace midcourse {

enum class TableIndex { Implication, Equivalence, PairedDifference };
constexpr auto spellings(TableIndex) {
    return std::array{"implication", "equivalence", "paired_difference"};
}

struct TablePlan {
    using Owner = Endpoint;
    std::vector<std::string> attributes{}; ///< what the rows, and the columns, say yes or no to
    std::optional<TableIndex> index;       ///< what two arms differ in
    std::optional<int> rareCell;
    std::vector<double> planningCells{}; ///< how common the design expects each cell to be

    static void keys(auto& self, auto& key) {
        key("attributes", self.attributes);
        key("index", self.index);
        key("rare_cell", self.rareCell);
        key("planning_cells", self.planningCells);
    }
    bool operator==(const TablePlan&) const = default;
};

struct Dirichlet {
    std::vector<double> weights;

    static void keys(auto& self, auto& key) { key("dirichlet", self.weights, required); }
    bool operator==(const Dirichlet&) const = default;
};

struct TablePrior {
    using Owner = Prior;
    std::optional<Dirichlet> cells;
    std::optional<Dirichlet> controlCells{}; ///< the second arm's, where it differs from the first's

    static void keys(auto& self, auto& key) {
        key("cells", self.cells);
        key("control_cells", self.controlCells);
    }
    bool operator==(const TablePrior&) const = default;
};

struct TableData {
    using Owner = Data;
    std::vector<int> cells;
    std::vector<int> controlCells;

    static void keys(auto& self, auto& key) {
        key("cells", self.cells);
        key("control_cells", self.controlCells);
    }
    bool operator==(const TableData&) const = default;
};

} // namespace midcourse
