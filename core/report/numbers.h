#pragma once

#include "core/trial/problem.h"

#include <optional>
#include <string>
#include <vector>

namespace midcourse {

inline constexpr const char* noValue = "–";

/// With a true minus sign, and no "−0".
std::string fixedText(double value, int decimals);
/// So many significant digits, without trailing zeros.
std::string shortText(double value, int digits = 3);

/// Never 0% or 100% unless it is certain, and with the digits that show on which side of `threshold` it lies.
std::string percentText(double probability, std::optional<double> threshold = std::nullopt);
/// The same as a decimal, for a p-value.
std::string decimalText(double probability, std::optional<double> threshold = std::nullopt);
/// "= 12%" for a number that these write, but "> 99.999%" for ">99.999%".
std::string equalTo(const std::string& number);
/// A threshold as it was set, such as 5% or 99.5%.
std::string thresholdText(double probability);
/// A threshold rounded as a protocol prints it, such as 99.37%. It has more digits where one of `values`, as
/// percentText() writes it against this threshold, would otherwise seem to be on the wrong side.
std::string percentThresholdBeside(double threshold, const std::vector<double>& values);
/// The same for values that decimalText() writes.
std::string decimalThresholdBeside(double threshold, const std::vector<double>& values);
/// 12.3, or 1/12.3 below 1.
std::string factorText(double bayesFactor);

/// "1 patient", "2,000 patients"
std::string countText(long long count, const std::string& singular, const std::string& plural = {});
/// "a, b and c"
std::string listText(const std::vector<std::string>& items, const std::string& last = " and ",
                     const std::string& between = ", ");
std::string capitalised(std::string text);
/// "2 March 2026" for "2026-03-02"
std::string dateText(const std::string& date);

} // namespace midcourse
