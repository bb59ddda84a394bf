#pragma once

#include "core/numerics/mixture.h"
#include "core/numerics/no_result.h"
#include "core/numerics/range.h"
#include "core/trial/per_arm.h"

#include <stdexcept>
#include <string>
#include <vector>

namespace midcourse {

struct Problem {
    std::string field;      ///< a path such as endpoints[1].plan[2], counted from 1, or an option such as --at
    std::string value;      ///< empty where the field is missing or has no short form
    std::string constraint; ///< such as "must be between 0 and 1"

    std::string message() const;
    bool operator==(const Problem&) const = default;
};

/// Bad input. Nothing has been changed.
class Refusal : public std::runtime_error {
public:
    explicit Refusal(std::vector<Problem> problems);
    Refusal(std::string field, std::string value, std::string constraint);

    const std::vector<Problem>& problems() const { return problems_; }

private:
    std::vector<Problem> problems_;
};

/// The shortest text that reads back as this number, whatever the locale.
std::string exactText(double value);
std::string exactText(const PerArm<double>& values);
/// 12,345
std::string groupedText(long long value);
std::string inQuotes(const std::string& name);

/// The constraint on a key that takes one number for each of so many arms.
std::string numbersWanted(std::size_t count);

/// Where in a trial something stands.
class FieldPath {
public:
    FieldPath() = default;
    explicit FieldPath(std::string text) : text_(std::move(text)) {}

    FieldPath operator/(std::string_view key) const;
    /// `index` counts from 0 and is written from 1.
    FieldPath operator[](std::size_t index) const;
    const std::string& text() const { return text_; }

private:
    std::string text_;
};

/// Collects every problem at one place of a trial and below it. Each check returns whether it passed.
class Checker {
public:
    explicit Checker(std::vector<Problem>& problems, FieldPath path = {})
        : problems_(&problems), path_(std::move(path)) {}

    Checker operator/(std::string_view key) const { return Checker(*problems_, path_ / key); }
    Checker operator[](std::size_t index) const { return Checker(*problems_, path_[index]); }
    std::size_t count() const { return problems_->size(); }

    bool that(bool holds, const std::string& constraint, const std::string& value = {}) const;
    /// Strictly inside `range`, whose ends may be infinite.
    bool inside(double value, Range range) const;
    bool probability(double value) const;
    /// Empty, or a real date written year-month-day.
    bool date(const std::string& text) const;
    bool atMost(std::size_t items, int limit) const;
    /// One count for each of `arms`, from 0 to the limit on patients. `optional` lets them be absent.
    bool counts(const PerArm<int>& values, std::size_t arms, bool optional = false) const;
    bool mixture(const BetaMixture& parts) const;
    bool mixture(const NormalMixture& parts) const;

private:
    std::vector<Problem>* problems_;
    FieldPath path_;
};

} // namespace midcourse
