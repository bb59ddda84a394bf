#pragma once

#include "core/outcomes/binary/linked_rates.h"

#include <deque>
#include <map>

namespace midcourse {

/// One arm's results in the order of its events, with the other's held.
struct ResultLine {
    std::vector<double> logChances; ///< before the data, of any one order of the outcomes, up to a constant
    std::vector<double> outlook;    ///< the probability of something, given the result

    /// Each step takes the last patient away, who had either outcome.
    void shortenTo(int n);
};
/// By the second arm's events.
using ResultLines = std::vector<ResultLine>;

/// Every result of two arms under linked rates, worked out a tile at a time as it is asked for. One more event
/// multiplies each node's weight by its odds, so the nodes of a tile's middle serve all of it.
class LinkedTable {
public:
    LinkedTable(Contrast contrast, double value, NormalMixture effect, BetaMixture control);
    /// The same one for all the models of this thread's job, since the variants of a design ask for the same results.
    static std::shared_ptr<LinkedTable> shared(Contrast contrast, double value, const NormalMixture& effect,
                                               const BetaMixture& control);

    struct Cell {
        double above; ///< P(contrast > value)
        double logChance;
    };
    Cell at(std::array<int, 2> events, std::array<int, 2> n);
    /// All the results of a size at once, which `at` then uses too. They are valid until the next call. A smaller
    /// trial's follow from a larger one's much faster than from tiles.
    const ResultLines& whole(std::array<int, 2> n);

private:
    struct Whole {
        std::array<int, 2> n;
        ResultLines lines;
    };
    ResultLines tiled(std::array<int, 2> n) const;

    struct Tile {
        std::array<int, 2> low;
        std::array<int, 2> high;
        /// By the second arm's events, then the first's. Empty if one set of nodes cannot serve them all.
        std::vector<Cell> cells{};
    };
    void fill(Tile& tile, std::array<int, 2> n) const;
    const Tile& tileAt(std::array<int, 2> events, std::array<int, 2> n);

    ContrastCurve curve_;
    NormalMixture effect_;
    BetaMixture control_;
    std::map<std::array<int, 6>, Tile> tiles_; ///< by the sizes and the corners
    std::size_t cells_ = 0;
    std::optional<std::pair<std::array<int, 2>, Tile*>> latest_;
    std::deque<Whole> wholes_; ///< the first is from tiles, and the rest follow from it
};

/// The chance of a final event from every result at an earlier size, by backward induction.
class LinkedOutlook {
public:
    /// `holds` gives the final results in which it happens: for the second arm's events, a 1 or 0 by the first's.
    LinkedOutlook(LinkedTable& table, std::array<int, 2> n, std::array<int, 2> horizon,
                  const std::function<std::vector<double>(int)>& holds);

    double at(std::array<int, 2> events) const { return lines_[events[1]].outlook[events[0]]; }

private:
    ResultLines lines_;
};

} // namespace midcourse
