#pragma once

#include "core/model/model.h"
#include "core/numerics/beta.h"
#include "core/numerics/search.h"

namespace midcourse {

/// A model whose possible results at a size are the cells of a table. It finds edges; its subclasses say what a cell
/// stands for.
class LatticeModel : public Model {
public:
    using Model::Model;

    /// The cells that conclude a claim are found alike, whatever its kind.
    Chance predictCompound(const Claim& claim, const Data& data, const Belief& belief,
                           const Size& horizon) const override {
        return predict(claim, data, belief, horizon);
    }
    Boundary boundaryWithin(const Size& size, const Criterion& criterion, Range rows, Range columns) const override;
    Range attainable(const Size& size, const Criterion& criterion, const Boundary& region) const override;
    void place(Data& data, const Size& size, int row, int column) const override = 0;

protected:
    Boundary leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const override;
    /// The criterion's quantity to within 1e-10, quickly if the last call was for a cell nearby.
    virtual double nearby(const Criterion& criterion, const Data& data) const {
        return quantity(criterion, data).value;
    }
    /// Whether the quantity is monotone along each row, so that an edge can be searched for and need not be scanned.
    bool monotone(const Criterion& criterion) const;
    /// The same where the criterion's claim is one-sided.
    virtual bool sideIsMonotone(const Criterion& /*criterion*/) const { return true; }

    /// Whether the quantity may have no value in some cells of this one's size, which lie at the ends of a row if it is
    /// monotone. No advice rests on such a cell, so it meets nothing. Any other NoResult is a failure, and leaves no
    /// boundary.
    virtual bool mayLackValue(const Criterion& criterion, const Data& cell) const = 0;
    /// The same for any claim.
    bool lacksValues(const Criterion& criterion, const Data& cell) const;
    /// `nearby` is right to a tenth of this.
    static constexpr double nearbyDoubt = 1e-9;
    /// Where the search of a single row starts, from a similar boundary; −1 for nowhere in particular.
    static int edgeOf(const Boundary& near, const Criterion& criterion);
    /// Appends the columns that meet a monotone criterion. `edge` is where to start, or −1, and where it was found.
    static void addUpToEdge(Span columns, bool upward, const std::predicate<int> auto& met, int& edge,
                            Boundary& found) {
        const auto first = static_cast<int>(columns.low);
        const auto last = static_cast<int>(columns.high);
        const auto past = [&](int column) { return met(column) == upward; };
        edge = edge < 0 ? firstTrue(first, last, past) : firstTrueNear(first, last, edge, past);
        (upward ? columns.low : columns.high) = upward ? edge : edge - 1;
        if (columns.low <= columns.high)
            found.push_back(columns);
    }

    /// The cells that conclude a claim at one size, found a row at a time when first asked for.
    class Concluding {
    public:
        Concluding(const LatticeModel& model, const Claim& claim, const Size& size, const Data& like);
        bool serves(const Claim& claim, const Size& size, const Data& like) const;
        bool monotone() const { return monotone_; }
        /// Right at least within `columns`, and valid until the next call.
        std::span<const Span> row(int row, Range columns);

    private:
        struct Found {
            Range columns{0, -1};
            std::size_t begin = 0;
            std::size_t end = 0;
        };
        const LatticeModel* model_;
        Criterion criterion_;
        bool monotone_;
        Size size_;
        Data cell_;
        int edge_ = -1;
        std::vector<Found> rows_;
        Boundary spans_;
    };
    Concluding& concluding(const Claim& claim, const Size& size, const Data& like) const;

private:
    /// Exact where it is within `doubt` of the threshold.
    std::optional<double> cellValue(const Criterion& criterion, const Data& cell, double doubt) const;
    /// The stretch of a row in which the quantity of an equivalence is on the side of its threshold that favours it.
    std::optional<Range> passingCells(Data& cell, const Size& size, int row, Range columns, const Criterion& criterion,
                                      int& edge) const;
    /// Appends the cells of `columns` that meet the criterion. `edge` carries the search's start from row to row.
    void searchRow(Data& cell, const Size& size, int row, Range columns, const Criterion& criterion, int& edge,
                   Boundary& found) const;
};

/// The priors on which the criterion's quantity depends: of its claim and of its belief, each null if there is none.
std::array<const Prior*, 2> priorsOf(const Criterion& criterion);
/// Such a prior has no posterior at extreme counts, which can make a prediction turn back near them.
inline bool isImproperMixture(const BetaMixture& rate) {
    return rate.size() > 1 && !isProper(rate);
}

} // namespace midcourse
