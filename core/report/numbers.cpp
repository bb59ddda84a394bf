#include "core/report/numbers.h"

#include "core/trial/problem.h"

#include <charconv>

namespace midcourse {
namespace {

double roundedTo(double value, int decimals) {
    const double scale = std::pow(10, decimals);
    return std::round(value * scale) / scale;
}

/// `unit` is what certainty is written as: 100 or 1.
std::string probabilityText(double probability, std::optional<double> threshold, double unit, int decimals) {
    if (probability <= 0 || probability >= 1)
        return fixedText(probability <= 0 ? 0 : unit, 0);
    const double value = probability * unit;
    const double limit = threshold.value_or(-1) * unit;
    const auto atEnd = [&](int digits) { return roundedTo(value, digits) <= 0 || roundedTo(value, digits) >= unit; };
    const auto misleads = [&](int digits) {
        const double shown = roundedTo(value, digits);
        if (!threshold || std::abs(value - limit) <= 1e-12 * limit)
            return false;
        if (atEnd(digits))
            return std::min(limit, unit - limit) > 0 && std::abs(shown - limit) < std::pow(10, -digits);
        return std::abs(shown - limit) <= 1e-12 * limit || (shown < limit) != (value < limit);
    };
    const int usualMost = decimals + 2;
    while (decimals < 13 && ((atEnd(decimals) && decimals < usualMost) || misleads(decimals)))
        ++decimals;
    if (!atEnd(decimals))
        return fixedText(value, decimals);
    const double step = std::pow(10, -decimals);
    return probability < 0.5 ? "<" + fixedText(step, decimals) : ">" + fixedText(unit - step, decimals);
}

} // namespace

std::string fixedText(double value, int decimals) {
    if (std::isnan(value))
        return noValue;
    std::array<char, 400> digits{};
    const std::string text =
        std::isinf(value)
            ? "∞"
            : std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(value),
                                                       std::chars_format::fixed, std::clamp(decimals, 0, 30))
                                             .ptr);
    return value < 0 && text.find_first_not_of("0.") != std::string::npos ? "−" + text : text;
}

std::string shortText(double value, int digits) {
    if (value == 0 || !std::isfinite(value))
        return fixedText(value, 0);
    const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
    if (magnitude >= 9 || magnitude < -6)
        return shortText(value / std::pow(10, magnitude), 2) + "e" + std::to_string(magnitude);
    if (magnitude >= std::max(digits - 1, 3))
        return (value < 0 ? "−" : "") + groupedText(std::llround(std::abs(value)));
    std::string text = fixedText(value, digits - 1 - magnitude);
    if (text.find('.') != std::string::npos)
        text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.')
        text.pop_back();
    return text;
}

std::string percentText(double probability, std::optional<double> threshold) {
    return probabilityText(probability, threshold, 100, 1) + "%";
}

std::string decimalText(double probability, std::optional<double> threshold) {
    return probabilityText(probability, threshold, 1, probability < 0.01 ? 4 : 3);
}

std::string equalTo(const std::string& number) {
    const bool bound = number.starts_with('<') || number.starts_with('>');
    return bound ? number.front() + (" " + number.substr(1)) : "= " + number;
}

std::string thresholdText(double probability) {
    const double rest = 1 - probability;
    const int nines = rest > 0 && rest < 0.1 ? static_cast<int>(-std::log10(rest)) : 0;
    return shortText(100 * probability, std::min(4 + nines, 15)) + "%";
}

std::string factorText(double bayesFactor) {
    constexpr double million = 1e6;
    if (bayesFactor > million || bayesFactor < 1 / million)
        return bayesFactor > 1 ? ">1,000,000" : "<1/1,000,000";
    return bayesFactor < 0.995 ? "1/" + shortText(1 / bayesFactor) : shortText(bayesFactor);
}

std::string inQuotes(const std::string& name) {
    return "“" + name + "”";
}

std::string countText(long long count, const std::string& singular, const std::string& plural) {
    return groupedText(count) + " " + (count == 1 ? singular : plural.empty() ? singular + "s" : plural);
}

std::string listText(const std::vector<std::string>& items, const std::string& last, const std::string& between) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i)
        text += (i == 0 ? "" : i + 1 == items.size() ? last : between) + items[i];
    return text;
}

std::string capitalised(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text;
}

std::string dateText(const std::string& date) {
    static constexpr std::array months{"January", "February", "March",     "April",   "May",      "June",
                                       "July",    "August",   "September", "October", "November", "December"};
    if (date.size() != 10)
        return date;
    return std::to_string(std::stoi(date.substr(8))) + " " + months.at(std::stoi(date.substr(5, 2)) - 1) + " " +
           date.substr(0, 4);
}

} // namespace midcourse
