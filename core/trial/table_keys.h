#pragma once

#include "core/numerics/mixture.h"
#include "core/trial/keys.h"

#include <string>
#include <vector>

// The keys that only the types `table` and `diagnosis`, and data by centre, use.
namespace midcourse {

enum class TableIndex { Implication, Equivalence, PairedDifference };
constexpr auto spellings(TableIndex) {
    return std::array{"implication", "equivalence", "paired_difference"};
}

struct TablePlan {
    std::vector<std::string> attributes; ///< what the rows, and the columns, say yes or no to
    std::optional<TableIndex> index;     ///< what two arms differ in
    std::optional<int> rareCell;

    static void keys(auto& self, auto& key) {
        key("attributes", self.attributes);
        key("index", self.index);
        key("rare_cell", self.rareCell);
    }
    bool operator==(const TablePlan&) const = default;
};

struct Dirichlet {
    std::vector<double> weights;

    static void keys(auto& self, auto& key) { key("dirichlet", self.weights, required); }
    bool operator==(const Dirichlet&) const = default;
};

struct TablePrior {
    std::optional<Dirichlet> cells;
    std::optional<Dirichlet> controlCells; ///< the second arm's, where it differs from the first's
    std::vector<BetaMixture> rates;

    static void keys(auto& self, auto& key) {
        key("cells", self.cells);
        key("control_cells", self.controlCells);
        key("rates", self.rates);
    }
    bool operator==(const TablePrior&) const = default;
};

/// Lists of equal length, with an entry for each centre. Two arms are counted together.
struct Centres {
    std::vector<std::string> name;
    std::vector<int> n;
    std::vector<int> events;
    std::optional<double> standard;      ///< the rate that centres are held against
    std::optional<double> heterogeneity; ///< the scale of the half-normal prior on the spread of their logits

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("n", self.n, required);
        key("events", self.events, required);
        key("standard", self.standard);
        key("heterogeneity", self.heterogeneity);
    }
    bool operator==(const Centres&) const = default;
};

struct TableData {
    std::vector<int> cells;
    std::vector<int> controlCells;
    std::optional<Centres> centres;

    static void keys(auto& self, auto& key) {
        key("cells", self.cells);
        key("control_cells", self.controlCells);
        key("centres", self.centres);
    }
    bool operator==(const TableData&) const = default;
};

} // namespace midcourse
