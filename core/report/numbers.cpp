#include "core/report/numbers.h"

#include "core/trial/problem.h"

#include <charconv>

namespace midcourse {
namespace {

constexpr int mostDecimals = 13;

double roundedTo(double value, int decimals) {
    const double scale = std::pow(10, decimals);
    return std::round(value * scale) / scale;
}

/// How a probability is written: `unit` stands for certainty, with at least so many decimals.
struct Notation {
    double unit;
    int decimals;
};

Notation asPercent(double /*probability*/) {
    return {100, 1};
}

Notation asDecimal(double probability) {
    return {1, probability < 0.01 ? 4 : 3};
}

bool roundsToEnd(double value, double unit, int decimals) {
    return roundedTo(value, decimals) <= 0 || roundedTo(value, decimals) >= unit;
}

/// Whether two numbers as written fail to stand in the order that they really have.
bool misordered(double shown, double shownLimit, bool below) {
    return std::abs(shown - shownLimit) <= 1e-12 * shownLimit || (shown < shownLimit) != below;
}

int decimalsOf(double probability, std::optional<double> threshold, Notation notation) {
    const double unit = notation.unit;
    const double value = probability * unit;
    const double limit = threshold.value_or(-1) * unit;
    const auto misleads = [&](int digits) {
        const double shown = roundedTo(value, digits);
        if (!threshold || std::abs(value - limit) <= 1e-12 * limit)
            return false;
        if (roundsToEnd(value, unit, digits))
            return std::min(limit, unit - limit) > 0 && std::abs(shown - limit) < std::pow(10, -digits);
        return misordered(shown, limit, value < limit);
    };
    int decimals = notation.decimals;
    while (decimals < mostDecimals &&
           ((roundsToEnd(value, unit, decimals) && decimals < notation.decimals + 2) || misleads(decimals)))
        ++decimals;
    return decimals;
}

std::string probabilityText(double probability, std::optional<double> threshold, Notation notation) {
    const double unit = notation.unit;
    if (probability <= 0 || probability >= 1)
        return fixedText(probability <= 0 ? 0 : unit, 0);
    const int decimals = decimalsOf(probability, threshold, notation);
    if (!roundsToEnd(probability * unit, unit, decimals))
        return fixedText(probability * unit, decimals);
    const double step = std::pow(10, -decimals);
    return probability < 0.5 ? "<" + fixedText(step, decimals) : ">" + fixedText(unit - step, decimals);
}

std::string withoutTrailingZeros(std::string text) {
    if (text.find('.') != std::string::npos)
        text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.')
        text.pop_back();
    return text;
}

std::string roundedThreshold(double threshold, const std::vector<double>& beside, Notation (*notationOf)(double)) {
    const double unit = notationOf(threshold).unit;
    const double limit = threshold * unit;
    const auto misleads = [&](int digits) {
        // Two significant digits of the tail, and no less than a hundredth of a percent.
        const double tail = std::min(limit, unit - limit);
        if (tail > 0 && std::pow(10, -digits) > 1.000001 * std::min(tail / 10, unit / 1e4))
            return true;
        const double shownLimit = roundedTo(limit, digits);
        return std::abs(shownLimit - limit) > 1e-12 * limit && std::ranges::any_of(beside, [&](double value) {
                   const double shown = roundedTo(value * unit, decimalsOf(value, threshold, notationOf(value)));
                   return misordered(shown, shownLimit, value < threshold);
               });
    };
    int decimals = 0;
    while (decimals < mostDecimals && misleads(decimals))
        ++decimals;
    return withoutTrailingZeros(fixedText(limit, decimals));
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
    return withoutTrailingZeros(fixedText(value, digits - 1 - magnitude));
}

std::string percentText(double probability, std::optional<double> threshold) {
    return probabilityText(probability, threshold, asPercent(probability)) + "%";
}

std::string decimalText(double probability, std::optional<double> threshold) {
    return probabilityText(probability, threshold, asDecimal(probability));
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

std::string percentThresholdBeside(double threshold, const std::vector<double>& values) {
    return roundedThreshold(threshold, values, asPercent) + "%";
}

std::string decimalThresholdBeside(double threshold, const std::vector<double>& values) {
    return roundedThreshold(threshold, values, asDecimal);
}

std::string factorText(double bayesFactor) {
    constexpr double million = 1e6;
    if (bayesFactor > million || bayesFactor < 1 / million)
        return bayesFactor > 1 ? ">1,000,000" : "<1/1,000,000";
    return bayesFactor < 0.995 ? "1/" + shortText(1 / bayesFactor) : shortText(bayesFactor);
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
