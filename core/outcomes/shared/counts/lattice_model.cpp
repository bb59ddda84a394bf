#include "core/outcomes/shared/counts/lattice_model.h"

#include "core/numerics/job.h"

#include <deque>

namespace midcourse {

namespace {

/// Whether `holds` for the criterion with any one side of its claim in place of the whole.
bool forAnySide(const Criterion& criterion, const std::function<bool(const Criterion&)>& holds) {
    return std::ranges::any_of(statementsOf(criterion.claim), [&](const Behind& each) {
        const Claim& statement = *each.statement;
        const auto holdsFor = [&](const Claim& side) {
            return holds(
                criterion.predicts()
                    ? Criterion{criterion.quantity, side, criterion.belief}
                    : Criterion{criterion.parts.empty() ? criterion.quantity : criterionOf(side).quantity, side});
        };
        return statement.upTo ? std::ranges::any_of(statement.halves(statement.level), holdsFor) : holdsFor(statement);
    });
}

} // namespace

bool LatticeModel::monotone(const Criterion& criterion) const {
    if (criterion.claim.oneSided())
        return sideIsMonotone(criterion);
    return criterion.claim.monotone() &&
           !forAnySide(criterion, [&](const Criterion& side) { return !sideIsMonotone(side); });
}

bool LatticeModel::lacksValues(const Criterion& criterion, const Data& cell) const {
    if (criterion.claim.oneSided())
        return mayLackValue(criterion, cell);
    return forAnySide(criterion, [&](const Criterion& side) { return mayLackValue(side, cell); });
}

std::array<const Prior*, 2> priorsOf(const Criterion& criterion) {
    const bool judges = criterion.quantity == Quantity::Posterior || (criterion.predicts() && !criterion.claim.byTest);
    return {judges ? criterion.claim.prior : nullptr, criterion.predicts() ? criterion.belief.prior : nullptr};
}

std::optional<double> LatticeModel::cellValue(const Criterion& criterion, const Data& cell, double doubt) const {
    try {
        const double rough = nearby(criterion, cell);
        return std::abs(rough - criterion.threshold) > doubt ? rough : quantity(criterion, cell).value;
    } catch (const NoResult&) {
        if (!lacksValues(criterion, cell))
            throw;
        return std::nullopt;
    }
}

// Each half must pass by itself, which leaves a few cells to try from either end.
std::optional<Range> LatticeModel::passingCells(Data& cell, const Size& size, int row, Range columns,
                                                const Criterion& criterion, int& edge) const {
    Criterion passing = criterion;
    if (criterion.quantity != Quantity::PValue)
        passing.comparison = Comparison::AtLeast;
    else if (criterion.comparison == Comparison::AtLeast)
        passing.comparison = Comparison::Below;
    int upperEdge = -1;
    for (const Claim& side : criterion.claim.halves(criterion.claim.level)) {
        Criterion half = passing;
        half.claim = side;
        Boundary own;
        searchRow(cell, size, row, columns, half, side.side == Side::Above ? edge : upperEdge, own);
        if (own.empty())
            return std::nullopt;
        columns = {own.front().low, own.front().high};
    }
    const auto passes = [&](double column) {
        place(cell, size, row, static_cast<int>(column));
        return passing.metBy(*cellValue(passing, cell, nearbyDoubt));
    };
    while (columns.low <= columns.high && !passes(columns.low))
        ++columns.low;
    while (columns.low < columns.high && !passes(columns.high))
        --columns.high;
    return columns.low <= columns.high ? std::optional(columns) : std::nullopt;
}

void LatticeModel::searchRow(Data& cell, const Size& size, int row, Range columns, const Criterion& criterion,
                             int& edge, Boundary& found) const {
    checkpoint();
    if (!criterion.parts.empty()) {
        const ResultSpace cells{{{row, columns.low, columns.high}}, 1};
        std::ranges::copy(cells.meeting(criterion,
                                        [&](const Criterion& leaf) {
                                            Boundary own;
                                            searchRow(cell, size, row, columns, leaf, edge, own);
                                            return own;
                                        }),
                          std::back_inserter(found));
        return;
    }
    if (criterion.claim.upTo && criterion.claim.parts.empty()) {
        place(cell, size, row, static_cast<int>(columns.low));
        if (!lacksValues(criterion, cell) &&
            !forAnySide(criterion, [&](const Criterion& side) { return !sideIsMonotone(side); })) {
            const auto cells = passingCells(cell, size, row, columns, criterion, edge);
            const Boundary passing = cells ? Boundary{{row, cells->low, cells->high}} : Boundary{};
            const bool wanted =
                (criterion.comparison == Comparison::AtLeast) != (criterion.quantity == Quantity::PValue);
            std::ranges::copy(wanted ? passing : ResultSpace{{{row, columns.low, columns.high}}, 1}.outside(passing),
                              std::back_inserter(found));
            return;
        }
    }
    const auto valueAt = [&](int column) {
        place(cell, size, row, column);
        return cellValue(criterion, cell, nearbyDoubt);
    };
    const auto met = [&](int column) {
        const auto value = valueAt(column);
        return value && criterion.metBy(*value);
    };
    int first = static_cast<int>(columns.low);
    int last = static_cast<int>(columns.high);
    if (monotone(criterion)) {
        place(cell, size, row, first);
        const bool trims = lacksValues(criterion, cell);
        while (trims && first <= last && !valueAt(first))
            ++first;
        while (trims && first < last && !valueAt(last))
            --last;
        if (first <= last)
            addUpToEdge({row, 1.0 * first, 1.0 * last}, criterion.upward(), met, edge, found);
        return;
    }
    for (int column = first; column <= last; ++column) {
        if (!met(column))
            continue;
        if (column > first && !found.empty() && found.back().row == row && found.back().high == column - 1)
            found.back().high = column;
        else
            found.push_back({row, static_cast<double>(column), static_cast<double>(column)});
    }
}

int LatticeModel::edgeOf(const Boundary& near, const Criterion& criterion) {
    if (near.empty())
        return -1;
    return static_cast<int>(criterion.upward() ? near.front().low : near.front().high + 1);
}

Boundary LatticeModel::leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const {
    Data cell = noData();
    const int count = rows(size);
    int edge = count > 1 ? 0 : edgeOf(near, criterion);
    Boundary found;
    found.reserve(count);
    for (int row = 0; row < count; ++row)
        searchRow(cell, size, row, extent(size, row), criterion, edge, found);
    return found;
}

Boundary LatticeModel::boundaryWithin(const Size& size, const Criterion& criterion, Range rows, Range columns) const {
    Data cell = noData();
    Boundary found;
    int edge = -1;
    for (int row = static_cast<int>(rows.low); row <= rows.high; ++row) {
        const Range whole = extent(size, row);
        if (const Range part{std::max(columns.low, whole.low), std::min(columns.high, whole.high)}; part.width() >= 0)
            searchRow(cell, size, row, part, criterion, edge, found);
    }
    return found;
}

Range LatticeModel::attainable(const Size& size, const Criterion& criterion, const Boundary& region) const {
    Data cell = noData();
    Range beside{-infinity, infinity};
    for (const bool inside : {true, false}) {
        const bool high = inside == (criterion.comparison == Comparison::AtLeast);
        for (const Span& span : inside ? region : complement(size, region)) {
            const int nearest = static_cast<int>(inside == criterion.upward() ? span.low : span.high);
            const Range columns =
                monotone(criterion) ? Range{1.0 * nearest, 1.0 * nearest} : Range{span.low, span.high};
            for (int column = static_cast<int>(columns.low); column <= columns.high; ++column) {
                place(cell, size, span.row, column);
                if (const auto value = cellValue(criterion, cell, 10 * nearbyDoubt))
                    beside = high ? Range{beside.low, std::min(beside.high, *value)}
                                  : Range{std::max(beside.low, *value), beside.high};
            }
        }
    }
    return beside;
}

LatticeModel::Concluding::Concluding(const LatticeModel& model, const Claim& claim, const Size& size, const Data& like)
    : model_(&model), criterion_(criterionOf(claim)), monotone_(model.monotone(criterion_)), size_(size),
      rows_(model.rows(size)) {
    cell_.exposure = like.exposure;
}

bool LatticeModel::Concluding::serves(const Claim& claim, const Size& size, const Data& like) const {
    return size_ == size && cell_.exposure == like.exposure && criterion_.claim == claim;
}

std::span<const Span> LatticeModel::Concluding::row(int row, Range columns) {
    Found& found = rows_[row];
    if (!found.columns.contains(columns.low) || !found.columns.contains(columns.high)) {
        const bool firstScan = found.columns.width() < 0 && !monotone_;
        found.columns = firstScan ? columns : model_->extent(size_, row);
        found.begin = spans_.size();
        model_->searchRow(cell_, size_, row, found.columns, criterion_, edge_, spans_);
        found.end = spans_.size();
    }
    return {spans_.data() + found.begin, found.end - found.begin};
}

LatticeModel::Concluding& LatticeModel::concluding(const Claim& claim, const Size& size, const Data& like) const {
    auto& all = cache<std::deque<Concluding>>();
    if (!all.empty() && all.back().serves(claim, size, like))
        return all.back();
    const Claim kept = lasting(claim);
    const auto known =
        std::find_if(all.rbegin(), all.rend(), [&](const Concluding& each) { return each.serves(kept, size, like); });
    if (known != all.rend())
        return *known;
    // A search over sizes or guarantees never comes back to the old ones.
    if (all.size() > 16)
        all.pop_front();
    return all.emplace_back(*this, kept, size, like);
}

} // namespace midcourse
