#include "core/conduct/baseline.h"

#include "core/numerics/square.h"

#include <numeric>

namespace midcourse {
namespace {

template <class Value>
bool followsArms(const Conduct& conduct, const std::vector<Value>& values) {
    std::map<int, Value> byArm;
    for (std::size_t patient = 0; patient < values.size(); ++patient)
        if (values[patient] != Value{} &&
            byArm.try_emplace(conduct.armOf[patient], values[patient]).first->second != values[patient])
            return false;
    return std::ranges::any_of(byArm, [&](const auto& arm) { return arm.second != byArm.begin()->second; });
}

} // namespace

NumberSummary summaryOf(std::vector<double> values) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    if (values.empty())
        return {0, none, none, none, {none, none}, {none, none}};
    std::ranges::sort(values);
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values)
        squares += square(value - mean);
    const auto quantile = [&](double share) {
        const double place = share * (count - 1);
        return std::lerp(values[static_cast<std::size_t>(place)], values[static_cast<std::size_t>(std::ceil(place))],
                         place - std::floor(place));
    };
    return {static_cast<int>(values.size()),
            mean,
            count > 1 ? std::sqrt(squares / (count - 1)) : none,
            quantile(0.5),
            {quantile(0.25), quantile(0.75)},
            {values.front(), values.back()}};
}

std::vector<int> countLevels(const Levels& levels, std::span<const std::uint32_t> patients) {
    std::vector<int> counts(levels.names.size() + 1);
    for (const std::uint32_t patient : patients)
        ++counts[levels.of.empty() ? 0 : levels.of[patient]];
    return counts;
}

Baseline baselineOf(const ConductRecord& record, std::span<const std::uint32_t> patients) {
    Baseline baseline{static_cast<int>(patients.size())};
    for (const std::string& name : record.columns) {
        BaselineColumn column{name, record.labels.contains(name) ? record.labels.at(name) : name};
        if (const auto numbers = record.patients.numbers.find(name); numbers != record.patients.numbers.end()) {
            std::vector<double> values;
            for (const std::uint32_t patient : patients)
                if (patient < numbers->second.size() && numbers->second[patient])
                    values.push_back(*numbers->second[patient]);
            column.numbers = summaryOf(std::move(values));
            column.missing = baseline.patients - column.numbers->count;
        } else if (const auto group = record.patients.groups.find(name); group != record.patients.groups.end()) {
            const std::vector<int> counts = countLevels(group->second, patients);
            column.missing = counts.front();
            for (std::size_t level = 1; level < counts.size(); ++level)
                column.levels.emplace_back(group->second.names[level - 1], counts[level]);
        }
        baseline.columns.push_back(std::move(column));
    }
    return baseline;
}

bool tellsTheArm(const Conduct& conduct, const std::string& column) {
    const KeptRows& rows = conduct.record->patients;
    if (rows.numbers.contains(column))
        return followsArms(conduct, rows.numbers.at(column));
    return rows.groups.contains(column) && followsArms(conduct, rows.groups.at(column).of);
}

} // namespace midcourse
