#include "core/outcomes/binary/linked_table.h"

#include "core/numerics/job.h"
#include "core/numerics/special.h"
#include "core/numerics/wide.h"

#include <numeric>

namespace midcourse {
namespace {

/// The counts that share a tile with this one: about two standard deviations of them.
std::pair<int, int> tileRun(int events, int n) {
    constexpr int widest = 64;
    int width = widest;
    const auto fits = [&](int low) {
        const double nearest = std::min(low, n - low - width + 1);
        return square(width / 2.4) <= nearest * (n - nearest) / n;
    };
    while (width > 1 && !fits(events / width * width))
        width /= 2;
    return {events / width * width, events / width * width + width - 1};
}

/// Nodes with one second logit, on one side of the curve.
struct NodeSlice {
    std::size_t begin;
    std::size_t end;
    double second;
    bool above;
};

/// Takes one patient from results of this size, given the odds of each against the one before.
MIDCOURSE_WIDE void takePatientAway(double* odds, double* outlook, int size) {
    for (int i = 0; i + 1 < size; ++i) {
        const double without = 1 / (1 + odds[i]);
        outlook[i] = (outlook[i] + odds[i] * outlook[i + 1]) * without;
        odds[i] *= (1 + odds[i + 1]) * without;
    }
    outlook[size - 1] = (outlook[size - 1] + odds[size - 1] * outlook[size]) / (1 + odds[size - 1]);
}

ResultLines shortened(ResultLines rows, std::array<int, 2> n) {
    parallelFor(rows.size(), [&](std::size_t second) { rows[second].shortenTo(n[0]); });
    parallelFor(n[0] + 1, [&](std::size_t first) {
        ResultLine column;
        for (const ResultLine& row : rows) {
            column.logChances.push_back(row.logChances[first]);
            column.outlook.push_back(row.outlook[first]);
        }
        column.shortenTo(n[1]);
        for (int second = 0; second <= n[1]; ++second) {
            rows[second].logChances[first] = column.logChances[second];
            rows[second].outlook[first] = column.outlook[second];
        }
    });
    rows.resize(n[1] + 1);
    return rows;
}

/// Whether shortening results of one size to another is quicker than tiles, whose time grows with the patients.
bool followsQuickly(std::array<int, 2> n, std::array<int, 2> from) {
    constexpr double stepsForPatient = 1e6;
    return n[0] <= from[0] && n[1] <= from[1] &&
           1.0 * (from[0] - n[0] + from[1] - n[1]) * from[0] * from[1] < stepsForPatient * (n[0] + n[1]);
}

} // namespace

void ResultLine::shortenTo(int n) {
    if (n + 1 == std::ssize(outlook))
        return;
    std::vector<double> odds(logChances.size() - 1);
    for (std::size_t i = 0; i < odds.size(); ++i)
        odds[i] = std::exp(std::clamp(logChances[i + 1] - logChances[i], -300.0, 300.0));
    for (int size = static_cast<int>(odds.size()); size > n; --size) {
        logChances[0] += std::log1p(odds[0]);
        takePatientAway(odds.data(), outlook.data(), size);
    }
    logChances.resize(n + 1);
    outlook.resize(n + 1);
    for (int i = 0; i < n; ++i)
        logChances[i + 1] = logChances[i] + std::log(odds[i]);
}

LinkedTable::LinkedTable(Contrast contrast, double value, NormalMixture effect, BetaMixture control)
    : curve_(contrast, value), effect_(std::move(effect)), control_(std::move(control)) {}

std::shared_ptr<LinkedTable> LinkedTable::shared(Contrast contrast, double value, const NormalMixture& effect,
                                                 const BetaMixture& control) {
    using Key = std::tuple<Contrast, double, NormalMixture, BetaMixture>;
    using Entry = std::pair<Key, std::shared_ptr<LinkedTable>>;
    constexpr std::size_t mostKept = 4;
    auto& kept = jobCaches().shared<std::vector<Entry>>();
    Key key{contrast, value, effect, control};
    if (const auto found = std::ranges::find(kept, key, &Entry::first); found != kept.end())
        return found->second;
    if (kept.size() == mostKept)
        kept.erase(kept.begin());
    return kept.emplace_back(std::move(key), std::make_shared<LinkedTable>(contrast, value, effect, control)).second;
}

LinkedTable::Cell LinkedTable::at(std::array<int, 2> events, std::array<int, 2> n) {
    if (const auto known = std::ranges::find(wholes_, n, &Whole::n); known != wholes_.end())
        return {known->lines[events[1]].outlook[events[0]], known->lines[events[1]].logChances[events[0]]};
    const Tile& tile = tileAt(events, n);
    return tile.cells[(events[1] - tile.low[1]) * (tile.high[0] - tile.low[0] + 1) + events[0] - tile.low[0]];
}

ResultLines LinkedTable::tiled(std::array<int, 2> n) const {
    std::vector<int> bands{0};
    while (bands.back() <= n[1])
        bands.push_back(std::min(tileRun(bands.back(), n[1]).second, n[1]) + 1);
    ResultLines lines(n[1] + 1);
    parallelFor(bands.size() - 1, [&](std::size_t band) {
        LinkedTable own(curve_.contrast, curve_.value, effect_, control_);
        for (int second = bands[band]; second < bands[band + 1]; ++second)
            for (int first = 0; first <= n[0]; ++first) {
                const Cell cell = own.at({first, second}, n);
                lines[second].logChances.push_back(cell.logChance);
                lines[second].outlook.push_back(cell.above);
            }
    });
    return lines;
}

const ResultLines& LinkedTable::whole(std::array<int, 2> n) {
    constexpr std::size_t mostKept = 3;
    if (const auto known = std::ranges::find(wholes_, n, &Whole::n); known != wholes_.end())
        return known->lines;
    const auto serves = [&](const Whole& each) { return followsQuickly(n, each.n); };
    if (std::ranges::none_of(wholes_, serves)) {
        // A second size that is larger is a search's, which will go on to others.
        const std::array ahead{n[0] + n[0] / 2, n[1] + n[1] / 2};
        const bool searching = !wholes_.empty() && wholes_.front().n < n && followsQuickly(n, ahead);
        wholes_ = {};
        wholes_.push_back({searching ? ahead : n, tiled(searching ? ahead : n)});
        if (!searching)
            return wholes_.back().lines;
    }
    ResultLines lines = shortened(std::find_if(wholes_.rbegin(), wholes_.rend(), serves)->lines, n);
    if (wholes_.size() == mostKept)
        wholes_.erase(std::next(wholes_.begin()));
    return wholes_.emplace_back(Whole{n, std::move(lines)}).lines;
}

const LinkedTable::Tile& LinkedTable::tileAt(std::array<int, 2> events, std::array<int, 2> n) {
    if (latest_ && latest_->first == n) {
        const Tile& tile = *latest_->second;
        if (tile.low[0] <= events[0] && events[0] <= tile.high[0] && tile.low[1] <= events[1] &&
            events[1] <= tile.high[1])
            return tile;
    }
    latest_.reset();
    constexpr std::size_t mostCells = 4'000'000;
    if (cells_ > mostCells) {
        tiles_.clear();
        cells_ = 0;
    }
    Tile wanted{};
    for (int arm = 0; arm < 2; ++arm)
        std::tie(wanted.low[arm], wanted.high[arm]) = tileRun(events[arm], n[arm]);
    while (true) {
        const auto& [low, high, cells] = wanted;
        const std::array key{n[0], n[1], low[0], low[1], high[0], high[1]};
        auto found = tiles_.find(key);
        if (found == tiles_.end()) {
            fill(wanted, n);
            cells_ += cells.size() + 8;
            found = tiles_.emplace(key, wanted).first;
        }
        if (!found->second.cells.empty())
            return *latest_.emplace(n, &found->second).second;
        const int arm = high[0] - low[0] >= high[1] - low[1] ? 0 : 1;
        const int middle = (low[arm] + high[arm]) / 2;
        if (events[arm] <= middle)
            wanted.high[arm] = middle;
        else
            wanted.low[arm] = middle + 1;
    }
}

void LinkedTable::fill(Tile& tile, std::array<int, 2> n) const {
    checkpoint();
    constexpr double negligible = 1e-24;
    const std::array middle{(tile.low[0] + tile.high[0]) / 2, (tile.low[1] + tile.high[1]) / 2};
    const LinkedRates rates(effect_, control_, middle, n);
    auto nodes = rates.nodes({&curve_, {}, negligible});
    const LinkedRates::Node heaviest = std::ranges::max(nodes, {}, &LinkedRates::Node::weight);
    std::erase_if(nodes, [&](const auto& node) { return node.weight < negligible * heaviest.weight; });
    // No node may gain more than this on the heaviest, in logs, so that those left out stay negligible.
    constexpr double mostGain = 26;
    if (std::ranges::any_of(nodes, [&](const auto& node) {
            return (tile.high[0] - middle[0]) * std::abs(node.first - heaviest.first) +
                       (tile.high[1] - middle[1]) * std::abs(node.second - heaviest.second) >
                   mostGain;
        }))
        return;

    std::vector<NodeSlice> slices;
    std::vector<double> weights(nodes.size());
    std::vector<double> odds(nodes.size());
    const int width = tile.high[0] - tile.low[0] + 1;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (slices.empty() || slices.back().second != nodes[i].second || slices.back().above != nodes[i].above)
            slices.push_back({i, i, nodes[i].second, nodes[i].above});
        ++slices.back().end;
        const double apart = width == 1 ? 0 : nodes[i].first - heaviest.first;
        weights[i] = nodes[i].weight * std::exp((tile.low[0] - middle[0]) * apart);
        odds[i] = std::exp(apart);
    }
    std::vector<double> sums(slices.size() * width);
    for (int column = 0; column < width; ++column) {
        for (std::size_t slice = 0; slice < slices.size(); ++slice)
            sums[slice * width + column] =
                std::reduce(&weights[slices[slice].begin], weights.data() + slices[slice].end);
        std::ranges::transform(weights, odds, weights.begin(), std::multiplies());
    }
    for (int second = tile.low[1] - middle[1]; second <= tile.high[1] - middle[1]; ++second) {
        std::array sides{std::vector<double>(width), std::vector<double>(width)};
        for (std::size_t slice = 0; slice < slices.size(); ++slice) {
            const double factor = std::exp(second * (slices[slice].second - heaviest.second));
            std::vector<double>& side = sides[slices[slice].above ? 1 : 0];
            for (int column = 0; column < width; ++column)
                side[column] += factor * sums[slice * width + column];
        }
        for (int column = 0; column < width; ++column) {
            const double total = sides[0][column] + sides[1][column];
            tile.cells.push_back({sides[1][column] / total, rates.logUnit() + std::log(total) +
                                                                second * heaviest.second +
                                                                (tile.low[0] + column - middle[0]) * heaviest.first});
        }
    }
}

LinkedOutlook::LinkedOutlook(LinkedTable& table, std::array<int, 2> n, std::array<int, 2> horizon,
                             const std::function<std::vector<double>(int)>& holds)
    : lines_(table.whole(horizon)) {
    for (int second = 0; second <= horizon[1]; ++second)
        lines_[second].outlook = holds(second);
    lines_ = shortened(std::move(lines_), n);
}

} // namespace midcourse
