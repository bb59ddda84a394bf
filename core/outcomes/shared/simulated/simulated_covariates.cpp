#include "core/outcomes/shared/simulated/simulated_covariates.h"
#include "core/outcomes/shared/scores/score_model.h"

#include <bit>
#include <numeric>

namespace midcourse {

SimulatedCovariates::SimulatedCovariates(const Model& model)
    : coefficients_(plannedCoefficients(model.trial(), model.endpoint())),
      explained_(model.endpoint().adjust.explained.value_or(0)), numbers_(coefficients_) {
    if (const std::vector<Size>& plan = planFollowedBy(model.trial(), model.endpoint()); !plan.empty())
        firstSize_ = plan.front().total();
    const auto& adjust = model.endpoint().adjust;
    if (adjust.groups.empty())
        return;
    numbers_ = std::min(numbers_, std::max<std::size_t>(adjust.numbers.size(), explained_ > 0 ? 1 : 0));
    const std::size_t left = coefficients_ - numbers_;
    levels_.assign(std::min(left, adjust.groups.size()), 1);
    for (std::size_t i = 0; i < left; ++i)
        ++levels_[i % levels_.size()];
}

bool SimulatedCovariates::needRefitting(double events) const {
    constexpr double fewestEvents = 40;
    constexpr double eventsForEach = 15;
    constexpr double mostExplained = 0.3;
    return coefficients_ > 0 && (explained_ > mostExplained ||
                                 std::round(events * firstSize_) < fewestEvents + eventsForEach * coefficients_);
}

RegressionRows SimulatedCovariates::begin(std::size_t patients) const {
    RegressionRows rows;
    rows.arm.reserve(patients);
    rows.outcome.reserve(patients);
    rows.columns.resize(std::reduce(levels_.begin(), levels_.end(), numbers_));
    for (std::vector<double>& column : rows.columns)
        column.reserve(patients);
    return rows;
}

void SimulatedCovariates::addUnrelated(RegressionRows& rows, int arm, double value, double own) const {
    Random random(std::bit_cast<std::uint64_t>(own), 0, 0);
    rows.value.push_back(value);
    add(rows, arm, random.normal(), random);
}

void SimulatedCovariates::add(RegressionRows& rows, int arm, double prognosis, Random& random) const {
    rows.arm.push_back(arm);
    std::size_t column = 0;
    for (; column < numbers_; ++column)
        rows.columns[column].push_back(column == 0 ? prognosis : random.normal());
    for (const std::size_t levels : levels_) {
        const std::size_t own = random() % levels;
        for (std::size_t level = 0; level < levels; ++level)
            rows.columns[column++].push_back(level == own ? 1 : 0);
    }
}

SimulatedCases SimulatedCovariates::finish(RegressionRows rows) const {
    const auto count = static_cast<double>(rows.arm.size());
    for (std::size_t i = 0; i < rows.columns.size(); ++i) {
        std::vector<double>& column = rows.columns[i];
        const double mean = std::accumulate(column.begin(), column.end(), 0.0) / count;
        double squares = 0;
        for (const double value : column)
            squares += square(value - mean);
        const double scale = i < numbers_ && squares > 0 ? std::sqrt((count - 1) / squares) : 1;
        for (double& value : column)
            value = (value - mean) * scale;
    }
    return {std::make_shared<const RegressionRows>(std::move(rows))};
}

SimulatedCases SimulatedCovariates::behind(std::array<std::span<const double>, 2> counts,
                                           std::array<const LatentScale*, 2> scales, Source source) const {
    RegressionRows rows = begin(
        std::lround(std::reduce(counts[0].begin(), counts[0].end()) + std::reduce(counts[1].begin(), counts[1].end())));
    for (const int arm : {0, 1})
        for (std::size_t level = 0; level < counts[arm].size(); ++level) {
            Random random(source.seed, arm == 0 ? source.arm + 1 : 0, level);
            for (int i = 0; i < counts[arm][level]; ++i)
                add(rows, arm, scales[arm]->drawPrognosis(level, random), random);
            rows.outcome.resize(rows.arm.size(), static_cast<int>(level));
        }
    return finish(std::move(rows));
}

} // namespace midcourse
