#include "ui/forms/typed_numbers.h"

#include "core/numerics/parse_number.h"
#include "core/trial/limits.h"

#include <QLocale>
#include <QRegularExpression>

namespace midcourse {
namespace {

bool commaIsDecimal() {
    return QLocale().decimalPoint() == ",";
}

QStringList entriesOf(const QString& text) {
    static const QRegularExpression anyComma(R"([\s;,]+)");
    static const QRegularExpression spacedComma(R"((,?[\s;])+|,$)");
    static const QRegularExpression thousands(R"((^|[^\d.])[1-9]\d{0,2}[,]\d{3}($|\D))");
    if (!commaIsDecimal() && text.contains(thousands))
        throw Unreadable("leave out thousands separators, and put a space after each comma");
    return QString(text).remove('%').split(commaIsDecimal() ? spacedComma : anyComma, Qt::SkipEmptyParts);
}

void checkRange(double stored, const Units& units) {
    const auto [low, high] = units.allowed;
    if (units.closed ? units.allowed.contains(stored) : low < stored && stored < high)
        return;
    const auto end = [&](double value) {
        return (numberText(value, units) + (units.suffix() == "%" ? "%" : "")).toStdString();
    };
    const bool reversed = units.scale && units.scale->reversed();
    if (std::isfinite(high) && std::isfinite(low))
        throw Unreadable(units.closed ? "must be from " + end(low) + " to " + end(high)
                                      : "must be between " + end(low) + " and " + end(high));
    const bool above = std::isfinite(low) != reversed;
    const std::string limit = end(std::isfinite(low) ? low : high);
    throw Unreadable(units.closed ? (above ? "must be at least " : "must be at most ") + limit
                                  : (above ? "must be above " : "must be below ") + limit);
}

} // namespace

QString numberText(double stored, const Units& units) {
    const double shown = units.scale ? units.scale->shown(stored) : stored;
    return QString::number(std::abs(shown) < 1e-13 && units.scale ? 0 : shown, 'g', 10)
        .replace('.', QLocale().decimalPoint());
}

double readNumber(const QString& text, const Units& units) {
    QString digits = QString(text).remove('%').replace(u'−', '-').trimmed();
    static const QRegularExpression thousands(R"(^-?[1-9]\d{0,2}([.,])\d{3}$)");
    if (const auto match = thousands.match(digits); match.hasMatch() && match.captured(1) != QLocale().decimalPoint())
        throw Unreadable("could be read in two ways: leave out the thousands separator");
    const auto number = parseNumber(digits.replace(',', '.').toStdString());
    if (!number)
        throw Unreadable(digits.isEmpty() ? "needs a number" : "must be a number");
    const double stored = units.scale ? units.scale->stored(*number) : *number;
    checkRange(stored, units);
    return stored;
}

QString listText(const std::vector<std::optional<double>>& stored, const Units& units) {
    QStringList entries;
    for (const auto& value : stored)
        entries.append(value ? numberText(*value, units) : "–");
    return entries.join(commaIsDecimal() ? "; " : ", ");
}

QString listText(const std::vector<double>& stored, const Units& units) {
    return listText(std::vector<std::optional<double>>(stored.begin(), stored.end()), units);
}

std::vector<double> readList(const QString& text, const Units& units) {
    std::vector<double> values;
    for (const QString& entry : entriesOf(text))
        values.push_back(readNumber(entry, units));
    return values;
}

QString sizesText(const std::vector<int>& sizes) {
    QStringList entries;
    for (std::size_t i = 0; i < sizes.size();) {
        std::size_t last = i + 1;
        while (last < sizes.size() && sizes[last] > sizes[i] &&
               sizes[last] - sizes[last - 1] == sizes[i + 1] - sizes[i])
            ++last;
        const bool run = last - i > 6;
        entries.append(run ? QString("%1 to %2 by %3").arg(sizes[i]).arg(sizes[last - 1]).arg(sizes[i + 1] - sizes[i])
                           : QString::number(sizes[i]));
        i = run ? last : i + 1;
    }
    return entries.join(", ");
}

std::vector<int> readSizes(const QString& text) {
    const QStringList words = entriesOf(text);
    const auto sizeAt = [&](qsizetype i) {
        bool valid = false;
        const int size = words.value(i).toInt(&valid);
        if (!valid || size < 0 || size > limits::patients)
            throw Unreadable("takes whole numbers up to 1,000,000, such as 20, 40, 60, or a run such as 10 to 60 by 5");
        return size;
    };
    std::vector<int> sizes;
    for (qsizetype i = 0; i < words.size(); ++i) {
        sizes.push_back(sizeAt(i));
        if (words.value(i + 1) != "to")
            continue;
        const int end = sizeAt(i += 2);
        const int step = words.value(i + 1) == "by" ? std::max(sizeAt(i += 2), 1) : 1;
        while (sizes.back() < end && std::ssize(sizes) <= limits::looks)
            sizes.push_back(std::min(sizes.back() + step, end));
    }
    if (std::ssize(sizes) > limits::looks)
        throw Unreadable("may have at most " + groupedText(limits::looks) + " looks");
    return sizes;
}

} // namespace midcourse
