#include "core/trial/problem.h"

#include "core/trial/days.h"
#include "core/trial/limits.h"

#include <charconv>

namespace midcourse {
namespace {

std::string joinedMessages(const std::vector<Problem>& problems) {
    constexpr std::size_t shown = 20;
    std::string text;
    for (std::size_t i = 0; i < std::min(problems.size(), shown); ++i)
        text += (i ? "\n" : "") + problems[i].message();
    if (problems.size() > shown)
        text += "\nand " + std::to_string(problems.size() - shown) + " more problems";
    return text;
}

template <class Shape, class CheckShape>
bool checkParts(const Checker& check, const Mixture<Shape>& parts, const CheckShape& checkShape) {
    const std::size_t before = check.count();
    if (!check.that(!parts.empty(), "is needed") || !(check / "mixture").atMost(parts.size(), limits::mixtureParts))
        return false;
    double total = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Checker part = parts.size() == 1 ? check : (check / "mixture")[i];
        (part / "weight")
            .that(parts[i].weight >= 0 && parts[i].weight < 1e100, "must be 0 or more", exactText(parts[i].weight));
        checkShape(part, parts[i].shape);
        total += std::abs(parts[i].weight);
    }
    (check / "mixture").that(total > 0, "needs a weight above 0");
    return check.count() == before;
}

} // namespace

std::string Problem::message() const {
    return field + (value.empty() ? " " : " is " + value + ", but ") + constraint;
}

Refusal::Refusal(std::vector<Problem> problems)
    : std::runtime_error(joinedMessages(problems)), problems_(std::move(problems)) {}

Refusal::Refusal(std::string field, std::string value, std::string constraint)
    : Refusal(std::vector<Problem>{{std::move(field), std::move(value), std::move(constraint)}}) {}

std::string exactText(double value) {
    std::array<char, 40> text{};
    const bool plain = value == 0 || (std::abs(value) >= 1e-6 && std::abs(value) < 1e15);
    const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

std::string exactText(const PerArm<double>& values) {
    std::string text;
    for (const double value : values)
        text += (text.empty() ? "" : ",") + exactText(value);
    return text;
}

std::string groupedText(long long value) {
    std::string text = std::to_string(value);
    for (int at = static_cast<int>(text.size()) - 3; at > (value < 0 ? 1 : 0); at -= 3)
        text.insert(at, ",");
    return text;
}

std::string inQuotes(const std::string& name) {
    return "“" + name + "”";
}

std::string numbersWanted(std::size_t count) {
    if (count > 2)
        return "must be " + std::to_string(count) + " numbers";
    return count == 1 ? "must be one number" : "must be a pair, one number for each arm";
}

FieldPath FieldPath::operator/(std::string_view key) const {
    return FieldPath((text_.empty() ? text_ : text_ + ".") + std::string(key));
}

FieldPath FieldPath::operator[](std::size_t index) const {
    return FieldPath(text_ + "[" + std::to_string(index + 1) + "]");
}

bool Checker::that(bool holds, const std::string& constraint, const std::string& value) const {
    if (!holds)
        problems_->push_back({path_.text(), value, constraint});
    return holds;
}

bool Checker::inside(double value, Range range) const {
    if (range.low < value && value < range.high)
        return true;
    const bool floored = std::isfinite(range.low);
    const bool capped = std::isfinite(range.high);
    return that(false,
                floored && capped ? "must be between " + exactText(range.low) + " and " + exactText(range.high)
                : floored         ? "must be above " + exactText(range.low)
                : capped          ? "must be below " + exactText(range.high)
                                  : "must be a finite number",
                exactText(value));
}

bool Checker::probability(double value) const {
    return inside(value, {0, 1});
}

bool Checker::date(const std::string& text) const {
    return that(text.empty() || dayOf(text), "must be a date written as year-month-day, such as 2026-03-02",
                inQuotes(text));
}

bool Checker::atMost(std::size_t items, int limit) const {
    return that(items <= static_cast<std::size_t>(limit), "may have at most " + groupedText(limit) + " entries");
}

bool Checker::counts(const PerArm<int>& values, std::size_t arms, bool optional) const {
    if (values.empty())
        return that(optional, "is needed");
    if (values.size() != arms)
        return that(false, numbersWanted(arms));
    return std::ranges::all_of(values, [&](int value) {
        return (value >= 0 && value <= limits::patients) ||
               that(false, "must be from 0 to " + groupedText(limits::patients), std::to_string(value));
    });
}

bool Checker::mixture(const BetaMixture& parts) const {
    return checkParts(*this, parts, [](const Checker& part, Beta beta) {
        for (const double shape : {beta.a, beta.b})
            (part / "beta")
                .that(shape == 0 || Range{limits::leastShape, limits::greatestShape}.contains(shape),
                      shape < 0 ? "a shape must not be negative" : "a shape must be 0, or from 1e-12 to 10,000,000",
                      exactText(shape));
    });
}

bool Checker::mixture(const NormalMixture& parts) const {
    return checkParts(*this, parts, [](const Checker& part, Normal normal) {
        (part / "normal").that(std::abs(normal.mean) < 1e100, "the mean must be finite", exactText(normal.mean));
        (part / "normal")
            .that(normal.sd > 1e-100 && normal.sd < 1e100, "the standard deviation must be above 0",
                  exactText(normal.sd));
    });
}

} // namespace midcourse
