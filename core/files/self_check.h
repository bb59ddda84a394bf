#pragma once

#include "core/files/json_value.h"
#include "core/report/meeting/report.h"

#include <QString>

namespace midcourse {

inline constexpr const char* builtInReferences = ":/reference-values.json";

struct CheckedValue {
    std::string trial;
    std::string source;
    std::string quantity;
    double expected = 0;
    double tolerance = 0;
    std::optional<double> found;

    bool agrees() const { return found && std::abs(*found - expected) <= tolerance; }
};

/// Recomputes each value of a file of reference values, through the same code as the commands.
std::vector<CheckedValue> checkReferences(const QString& path);
bool allAgree(const std::vector<CheckedValue>& values);

/// For a trials unit to file: each value with its source, tolerance and result, and the machine that it was computed
/// on.
Report validationReport(const std::vector<CheckedValue>& values);
Json validationJson(const std::vector<CheckedValue>& values);

} // namespace midcourse
