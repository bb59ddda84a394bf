#pragma once

#include "core/report/wording.h"

#include <QString>

// Numbers as a user types them: with the locale's decimal mark, or with a point.
namespace midcourse {

/// How a field shows a stored value, and which stored values it takes.
struct Units {
    Units(Range allowed = {-infinity, infinity}, bool closed = false) : allowed(allowed), closed(closed) {}
    /// An endpoint's measure, such as a rate in percent.
    Units(const Scale& scale, Range allowed, bool closed = false) : scale(scale), allowed(allowed), closed(closed) {}
    /// A probability, typed in percent.
    static Units percent(bool closed = false) { return {Scale(Endpoint{}), {0, 1}, closed}; }
    static Units positive() { return {{0, infinity}}; }

    QString suffix() const { return scale ? QString::fromStdString(scale->suffix).trimmed() : QString(); }

    std::optional<Scale> scale;
    Range allowed;
    bool closed; ///< whether the ends of `allowed` are allowed too
};

/// Text that a field cannot take. The message completes "Name of the field: ".
class Unreadable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

QString numberText(double stored, const Units& units = {});
double readNumber(const QString& text, const Units& units = {});

/// Separated by commas and spaces; a dash stands for an absent entry.
QString listText(const std::vector<std::optional<double>>& stored, const Units& units = {});
QString listText(const std::vector<double>& stored, const Units& units = {});
std::vector<double> readList(const QString& text, const Units& units = {});

/// Whole numbers, in which "10 to 50 by 10" stands for a run.
QString sizesText(const std::vector<int>& sizes);
std::vector<int> readSizes(const QString& text);

} // namespace midcourse
