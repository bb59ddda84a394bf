#pragma once

#include "core/conduct/conduct.h"
#include "core/numerics/range.h"
#include <span>

namespace midcourse {

/// Each is NaN where there are too few values.
struct NumberSummary {
    int count = 0;
    double mean = 0;
    double sd = 0;
    double median = 0;
    Range quartiles{};
    Range range{};

    bool operator==(const NumberSummary&) const = default;
};
/// The quantiles are those of R's default, Hyndman and Fan's seventh.
NumberSummary summaryOf(std::vector<double> values);

/// One baseline column among some patients.
struct BaselineColumn {
    std::string name;
    std::string label;
    std::optional<NumberSummary> numbers{};
    std::vector<std::pair<std::string, int>> levels{};
    int missing = 0;

    bool operator==(const BaselineColumn&) const = default;
};
struct Baseline {
    int patients = 0;
    std::vector<BaselineColumn> columns{};

    bool operator==(const Baseline&) const = default;
};

Baseline baselineOf(const ConductRecord& record, std::span<const std::uint32_t> patients);
/// How many of the patients have each level; the first entry is of those with none.
std::vector<int> countLevels(const Levels& levels, std::span<const std::uint32_t> patients);
/// Whether a column is the same within each arm but not in all, as a dose or the arm itself is.
bool tellsTheArm(const Conduct& conduct, const std::string& column);

} // namespace midcourse
