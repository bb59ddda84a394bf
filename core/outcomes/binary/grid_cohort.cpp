#include "core/outcomes/binary/grid_cohort.h"

#include "core/numerics/job.h"
#include "core/numerics/vector_loops.h"

#include <numeric>

namespace midcourse {
namespace {

/// Leaving out counts this much rarer than the likeliest costs less than 1e-12 of any probability.
constexpr double rare = 1e-13;
constexpr std::ptrdiff_t mostCells = 100'000'000;

std::pair<int, int> bulk(const CountMass& count) {
    const double least = rare * std::ranges::max(count.mass);
    const auto matters = [&](double mass) { return mass > least; };
    return {count.first + static_cast<int>(std::ranges::find_if(count.mass, matters) - count.mass.begin()),
            count.last() -
                static_cast<int>(std::find_if(count.mass.rbegin(), count.mass.rend(), matters) - count.mass.rbegin())};
}

} // namespace

GridCohort::GridCohort(const TwoArmModel& model, std::vector<Belief> beliefs)
    : model_(&model), tables_(std::make_shared<Tables>(Tables{std::move(beliefs), {}, {}})) {}

const std::vector<Forecast>& GridCohort::forecasts(std::array<int, 2> size) const {
    if (tables_->forecasts.size() > 64 && !tables_->forecasts.contains(size))
        tables_->forecasts.clear();
    auto& known = tables_->forecasts[size];
    for (std::size_t i = known.size(); i < tables_->beliefs.size(); ++i)
        known.push_back(model_->forecast(model_->noData(), tables_->beliefs[i], size));
    return known;
}

const CountMass& GridCohort::earlier(int before, int after, int count) const {
    const auto [entry, added] = tables_->earlier.try_emplace({before, after, count});
    if (added)
        entry->second = hypergeometricMass(after, count, before, rare);
    return entry->second;
}

std::vector<GridCohort::Row> GridCohort::reachable(std::array<int, 2> size) const {
    std::vector<Row> rows(size[1] + 1, {size[0] + 1, -1});
    for (const Forecast& forecast : forecasts(size))
        for (const auto& term : forecast) {
            const auto [first, last] = bulk(term.shape[0]);
            const auto [top, bottom] = bulk(term.shape[1]);
            for (int row = top; row <= bottom; ++row)
                rows[row] = {std::min(rows[row].first, first), std::max(rows[row].last, last)};
        }
    return rows;
}

std::vector<double> GridCohort::allocate(std::vector<Row>& rows) {
    std::ptrdiff_t cells = 0;
    for (Row& row : rows) {
        row.origin = cells - row.first;
        cells += std::max(row.last - row.first + 1, 0);
    }
    if (cells > mostCells)
        throw NoResult("So wide a prior reaches too many results at this size to follow them all.");
    return std::vector<double>(cells);
}

void GridCohort::growFirst(int size) {
    std::vector<Row> rows = reachable({size, size_[1]});
    int least = size + 1;
    int greatest = -1;
    for (std::size_t r = 0; r < rows.size(); ++r) {
        const bool alive = rows_[r].first <= rows_[r].last;
        rows[r] = {std::max(rows[r].first, rows_[r].first),
                   alive ? std::min(rows[r].last, rows_[r].last + size - size_[0]) : -1};
        if (rows[r].first <= rows[r].last) {
            least = std::min(least, rows[r].first);
            greatest = std::max(greatest, rows[r].last);
        }
    }
    std::vector<const CountMass*> kernels;
    for (int column = least; column <= greatest; ++column)
        kernels.push_back(&earlier(size_[0], size, column));
    std::vector<double> running = allocate(rows);
    for (std::size_t r = 0; r < rows.size(); ++r) {
        checkpoint();
        const Row& from = rows_[r];
        for (int column = rows[r].first; column <= rows[r].last; ++column) {
            const CountMass& kernel = *kernels[column - least];
            const int first = std::max(kernel.first, from.first);
            const int count = std::min(kernel.last(), from.last) - first + 1;
            if (count > 0)
                running[rows[r].origin + column] =
                    dot(&kernel.mass[first - kernel.first], &running_[from.origin + first], count);
        }
    }
    rows_ = std::move(rows);
    running_ = std::move(running);
    size_[0] = size;
}

void GridCohort::growSecond(int size) {
    std::vector<Row> rows = reachable({size_[0], size});
    std::vector<double> running = allocate(rows);
    for (int r = 0; r <= size; ++r) {
        Row& to = rows[r];
        if (to.first > to.last)
            continue;
        checkpoint();
        const CountMass& kernel = earlier(size_[1], size, r);
        Row touched{to.last + 1, -1, to.origin};
        for (int source = kernel.first; source <= kernel.last(); ++source) {
            const Row& from = rows_[source];
            const int first = std::max(to.first, from.first);
            const int count = std::min(to.last, from.last) - first + 1;
            if (count <= 0)
                continue;
            addWeighted(&running[to.origin + first], kernel.mass[source - kernel.first], &running_[from.origin + first],
                        count);
            touched = {std::min(touched.first, first), std::max(touched.last, first + count - 1), to.origin};
        }
        to = touched;
    }
    rows_ = std::move(rows);
    running_ = std::move(running);
    size_[1] = size;
}

void GridCohort::advance(const Size& size) {
    if (tables_->earlier.size() > 50000)
        tables_->earlier.clear();
    if (!rows_.empty() && size[0] > size_[0])
        growFirst(size[0]);
    if (!rows_.empty() && size[1] > size_[1])
        growSecond(size[1]);
    size_ = {size[0], size[1]};
}

void GridCohort::remove(const Boundary& region) {
    if (rows_.empty() && !region.empty()) {
        rows_ = reachable(size_);
        running_ = allocate(rows_);
        std::ranges::fill(running_, 1);
    }
    for (const Span& span : region) {
        Row& row = rows_[span.row];
        if (span.low <= row.first)
            row.first = std::max(row.first, static_cast<int>(span.high) + 1);
        else if (span.high >= row.last)
            row.last = std::min(row.last, static_cast<int>(span.low) - 1);
        else
            std::fill_n(&running_[row.origin + static_cast<int>(span.low)], static_cast<int>(span.high - span.low) + 1,
                        0.0);
    }
}

void GridCohort::sum(const Boundary& region, std::span<double> sums, bool timesEstimate) const {
    const std::vector<Forecast>& all = forecasts(size_);
    for (std::size_t belief = 0; belief < sums.size(); ++belief)
        for (const auto& [weight, arms] : all[belief]) {
            const auto& [columns, rows] = arms;
            for (auto span = std::ranges::lower_bound(region, rows.first, {}, &Span::row);
                 span != region.end() && span->row <= rows.last(); ++span) {
                const Row row = rows_.empty() ? Row{0, size_[0]} : rows_[span->row];
                const int first = std::max({static_cast<int>(span->low), row.first, columns.first});
                const int last = std::min({static_cast<int>(span->high), row.last, columns.last()});
                double sum = 0;
                if (timesEstimate)
                    for (int column = first; column <= last; ++column)
                        sum += columns.at(column) * (rows_.empty() ? 1 : running_[row.origin + column]) *
                               model_->plainEstimate({column, span->row}, {size_[0], size_[1]});
                else if (rows_.empty())
                    sum = columns.between(first, last);
                else if (first <= last)
                    sum = dot(&columns.mass[first - columns.first], &running_[row.origin + first], last - first + 1);
                sums[belief] += weight * rows.at(span->row) * sum;
            }
        }
}

} // namespace midcourse
