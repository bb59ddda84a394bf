#include "core/design/exact/count_table_search.h"

#include "core/numerics/job.h"
#include "core/numerics/special.h"

#include "core/numerics/count_mass.h"
#include <utility>

namespace midcourse {
namespace {

/// Beyond this, counts of paths overflow; thresholds are then so fine that nothing is left to gain.
constexpr int greatestSize = 400;
/// The search gives up its proof, though not its best table, after so many additions.
constexpr long long effortAllowed = 40'000'000;

using Values = std::vector<double>;

/// The trial as paths through the table of size and count, mirrored so that futility lies at the low counts. Forwards
/// it counts paths; backwards it sums what one path into each cell is worth.
class TableSearch {
public:
    TableSearch(const Protocol& protocol, const Boundaries& boundaries, bool mirrored, const DesignGoal& goal,
                double sizeToBeat)
        : goal_(goal), least_(sizeToBeat * (1 - 1e-6)), cuts_(protocol.interims()) {
        for (std::size_t look = 0; look <= protocol.interims(); ++look)
            addLook(protocol, boundaries, look, mirrored);
    }

    std::optional<std::vector<int>> run() {
        // Prices on power and on error turn the constraints into a lower bound on the size, which is tightest at its
        // peak.
        const double scale = looks_.back().size;
        for (int round = 0; round < (goal_.binding ? 3 : 1); ++round) {
            const auto priceAt = [&](double position) { return scale * std::expm1(position); };
            powerPrice_ = priceAt(findPeak([&](double at) { return bound(priceAt(at), errorPrice_); }, {0, 7}));
            errorPrice_ = goal_.binding
                              ? priceAt(findPeak([&](double at) { return bound(powerPrice_, priceAt(at)); }, {0, 7}))
                              : 0;
        }
        if (bound(powerPrice_, errorPrice_) < least_) {
            sumBackwards(
                &Look::powerAhead, [](const Look& look, int x) { return look.wins[x] ? look.alternative[x] : 0; },
                false);
            branch(0, {1.0}, {0, 0, Values(goal_.nulls.size())});
        }
        return best_;
    }

private:
    struct Look {
        int size = 0;
        std::vector<Values> nulls; ///< the probability of one path into each count
        Values alternative;
        Values patients;        ///< that probability, averaged over the nulls, times the size of a trial that ends here
        std::vector<char> ends; ///< by another rule, or at the final analysis
        std::vector<char> wins;
        Values powerAhead; ///< for a path that futility does not stop here
        Values costAhead;
        bool tunable = false;
    };
    struct Totals {
        double size;
        double power;
        Values errors;
    };

    void addLook(const Protocol& protocol, const Boundaries& boundaries, std::size_t index, bool mirrored) {
        const int n = protocol.size(index)[0];
        const bool final = index == protocol.interims();
        const auto paths = [&](const Truth& truth) {
            const double rate = *protocol.model->binomialRate(truth);
            Values chances(n + 1);
            for (int x = 0; x <= n; ++x)
                chances[mirrored ? n - x : x] = std::pow(rate, x) * std::pow(1 - rate, n - x);
            return chances;
        };
        Look look{n,
                  {},
                  paths(*goal_.alternative),
                  Values(n + 1),
                  std::vector<char>(n + 1, final ? 1 : 0),
                  std::vector<char>(n + 1),
                  {},
                  {},
                  protocol.tunable(index)};
        for (const Truth& null : goal_.nulls)
            for (int x = 0; const double chance : look.nulls.emplace_back(paths(null)))
                look.patients[x++] += chance * protocol.enrolled(index).total() / goal_.nulls.size();
        const auto mark = [&](const Boundary& region, bool wins) {
            for (const Span& span : region)
                for (int x = static_cast<int>(span.low); x <= span.high; ++x) {
                    look.ends[mirrored ? n - x : x] = 1;
                    look.wins[mirrored ? n - x : x] = wins ? 1 : 0;
                }
        };
        // What comes first in the order of rules is marked last.
        if (final)
            mark(boundaries.final.conclusions.front(), true);
        for (const Boundary& region : final ? boundaries.final.harm : std::vector<Boundary>{})
            mark(region, false);
        for (auto rule = boundaries.order.rbegin(); !final && rule != boundaries.order.rend(); ++rule)
            mark(boundaries.rules[*rule][index], protocol.rules[*rule].stop == Stop::Efficacy);
        looks_.push_back(std::move(look));
    }

    /// Fills `ahead` from the worth of each ending, and gives its sum over all paths. With `mayStop`, any path may also
    /// end for futility where that costs less.
    template <class Worth>
    double sumBackwards(Values Look::* ahead, const Worth& worth, bool mayStop) {
        Values values(looks_.back().size + 1);
        for (std::size_t k = looks_.size(); k-- > 0;) {
            Look& look = looks_[k];
            for (int x = 0; x <= look.size; ++x)
                values[x] = look.ends[x] ? worth(look, x) : values[x];
            (look.*ahead).assign(values.begin(), values.begin() + look.size + 1);
            for (int x = 0; mayStop && look.tunable && x <= look.size; ++x)
                values[x] = std::min(values[x], look.patients[x]);
            for (int n = look.size; n > (k == 0 ? 0 : looks_[k - 1].size); --n)
                for (int x = 0; x < n; ++x)
                    values[x] += values[x + 1];
        }
        return values[0];
    }

    double bound(double powerPrice, double errorPrice) {
        const auto cost = [&](const Look& look, int x) {
            return look.patients[x] +
                   (look.wins[x] ? errorPrice * look.nulls[0][x] - powerPrice * look.alternative[x] : 0);
        };
        return sumBackwards(&Look::costAhead, cost, true) + powerPrice * goal_.power - errorPrice * goal_.alpha;
    }

    void branch(std::size_t k, Values paths, Totals totals) {
        const Look& look = looks_[k];
        effort_ += 100 + (look.size + 5 - std::ssize(paths)) * look.size;
        while (std::ssize(paths) <= look.size) {
            paths.push_back(0);
            for (std::size_t x = paths.size() - 1; x > 0; --x)
                paths[x] += paths[x - 1];
        }
        double power = totals.power;
        double cost =
            totals.size + powerPrice_ * (goal_.power - totals.power) - errorPrice_ * (goal_.alpha - totals.errors[0]);
        for (int x = 0; x <= look.size; ++x) {
            power += paths[x] * look.powerAhead[x];
            cost += paths[x] * look.costAhead[x];
            if (!look.ends[x])
                continue;
            const double ended = std::exchange(paths[x], 0);
            totals.size += ended * look.patients[x];
            totals.power += look.wins[x] ? ended * look.alternative[x] : 0;
            for (std::size_t i = 0; look.wins[x] && i < totals.errors.size(); ++i)
                totals.errors[i] += ended * look.nulls[i][x];
        }
        if (k + 1 == looks_.size()) {
            if (totals.size < least_ && totals.power >= goal_.power &&
                (!goal_.binding || std::ranges::max(totals.errors) <= goal_.alpha)) {
                least_ = totals.size;
                best_ = cuts_;
            }
            return;
        }
        checkpoint();
        if (!look.tunable)
            return branch(k + 1, std::move(paths), std::move(totals));
        for (int cut = 0;
             cut <= look.size && power >= goal_.power && effort_ < effortAllowed && !look.wins[std::max(cut - 1, 0)];
             ++cut) {
            // Stopping a count that no path reaches changes nothing, and one that cannot succeed costs nothing.
            const bool worthTrying = paths[cut] > 0 && look.powerAhead[cut] > 0;
            if (cost < least_ && (worthTrying || cut == look.size || look.wins[cut])) {
                cuts_[k] = cut;
                branch(k + 1, paths, totals);
            }
            const double stopped = std::exchange(paths[cut], 0);
            totals.size += stopped * look.patients[cut];
            power -= stopped * look.powerAhead[cut];
            cost += stopped * (look.patients[cut] - look.costAhead[cut]);
        }
    }

    const DesignGoal& goal_;
    std::vector<Look> looks_;
    double powerPrice_ = 0;
    double errorPrice_ = 0;
    double least_;
    std::vector<int> cuts_;
    std::optional<std::vector<int>> best_;
    long long effort_ = 0;
};

} // namespace

std::optional<std::vector<int>> bestCountTable(const Protocol& protocol, const Boundaries& boundaries, bool upward,
                                               const DesignGoal& goal, double sizeToBeat) {
    if (!protocol.model->binomialRate({1}) || boundaries.final.size.total() > greatestSize ||
        !boundaries.afterEnrolment.empty())
        return std::nullopt;
    return TableSearch(protocol, boundaries, upward, goal, sizeToBeat).run();
}

} // namespace midcourse
