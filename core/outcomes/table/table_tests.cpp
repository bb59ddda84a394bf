#include "core/outcomes/table/table_tests.h"

#include "core/numerics/beta.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

/// The probabilities of a count below, at and above the one observed.
using Split = std::array<double, 3>;

/// The rare cell given all margins. A true index is read as a cross product at the observed margins.
class ConditionalCell {
public:
    explicit ConditionalCell(const OrientedTable& table)
        : seen_(table[0]), row_(table[0] + table[1]), column_(table[0] + table[2]), n_(row_ + table[2] + table[3]) {}

    Range counts() const { return {std::max(0.0, row_ + column_ - n_), std::min(row_, column_)}; }
    double indexAt(double count) const { return 1 - count * n_ / (row_ * column_); }
    double countAt(double index) const { return (1 - index) * row_ * column_ / n_; }

    /// Where the true table, scaled to these margins, has `expected` in the rare cell.
    Split split(double expected) const {
        const double rest = n_ - row_ - column_;
        const double crossProduct = expected * (rest + expected) / ((row_ - expected) * (column_ - expected));
        const auto ratio = [&](int k) {
            return crossProduct * (row_ - k) * (column_ - k) / ((k + 1) * (rest + k + 1));
        };
        Split sums{};
        const auto add = [&](int k, double term) { sums[k < seen_ ? 0 : k == seen_ ? 1 : 2] += term; };
        const int start = static_cast<int>(std::lround(expected));
        add(start, 1);
        double term = 1;
        for (int k = start; k < counts().high && term > 1e-300; ++k)
            add(k + 1, term *= ratio(k));
        term = 1;
        for (int k = start - 1; k >= counts().low && term > 1e-300; --k)
            add(k, term /= ratio(k));
        const double total = sums[0] + sums[1] + sums[2];
        return {sums[0] / total, sums[1] / total, sums[2] / total};
    }

    /// `share` of the observed table's own probability counts in each tail.
    Range interval(double level, double share) const {
        const auto end = [&](std::size_t tail, double extreme) {
            const auto excess = [&](double expected) {
                const Split at = split(expected);
                return at[tail] + share * at[1] - (1 - level) / 2;
            };
            return indexAt(seen_ == extreme ? extreme : findRoot(excess, {counts().low, counts().high}));
        };
        return {end(0, counts().high), end(2, counts().low)};
    }

private:
    int seen_;
    double row_;
    double column_;
    double n_;
};

std::vector<Classical::Test> exactTests(const std::string& name, double beyond, double own, bool bayesian) {
    const auto reading = [&](const char* text) { return bayesian ? text : ""; };
    return {
        {name + ", inclusive", std::min(beyond + own, 1.0),
         reading("Equals the posterior probability of the null hypothesis under the least favourable prior of the "
                 "ignorance zone")},
        {name + ", exclusive", beyond, reading("The same under its most favourable prior")},
        {name + ", mid-p", beyond + own / 2, reading("The mean of those two; close to that under Jeffreys’s prior")}};
}

} // namespace

Classical tableTests(TableIndex index, const OrientedTable& table, const Claim& claim, double level) {
    const bool above = claim.side == Side::Above;
    if (index == TableIndex::PairedDifference) {
        const int discordant = table[0] + table[3];
        if (claim.cut != 0 || discordant == 0)
            return {};
        const int favourable = table[above ? 0 : 3];
        return {exactTests("McNemar", binomialTails(favourable + 1, discordant, 0.5).above,
                           std::exp(logChoose(discordant, favourable) + discordant * std::log(0.5)), true)};
    }
    const ConditionalCell cell(table);
    if (cell.counts().width() == 0)
        return {};
    Classical classical;
    const double expected = cell.countAt(claim.cut);
    if ((claim.cut == 0 || index == TableIndex::Implication) && cell.counts().low < expected &&
        expected < cell.counts().high) {
        const Split split = cell.split(expected);
        classical.tests =
            exactTests(claim.cut == 0 ? "Fisher" : "Conditional", split[above ? 0 : 2], split[1], claim.cut == 0);
    }
    if (index == TableIndex::Implication)
        classical.intervals = {{"Exact conditional", cell.interval(level, 1),
                                "Fisher’s interval for the cross product, read at the observed margins"},
                               {"Conditional, mid-p", cell.interval(level, 0.5), "The same from the mid-p test"}};
    return classical;
}

} // namespace midcourse
