#include "core/data/missing_codes.h"

#include "core/data/cell_text.h"
#include "core/report/numbers.h"

#include <QRegularExpression>

namespace midcourse {
namespace {

/// Such as -1, 9, -99, 888, 9998 and 999.9.
bool isWrittenLikeCode(double value) {
    static const QRegularExpression form(
        R"(^(-[1-9]|9|-?(9{2,}[6-8]?|9[78]|8{2,}|7{2,}|6{3,}|5{3,})|-?9+\.9+|-10{2,})$)");
    return QString::number(value, 'g', 15).contains(form);
}

} // namespace

std::vector<double> suspectedCodes(std::span<const double> values) {
    // Codes lie beyond the real values, so only the few at each end need a look.
    constexpr std::size_t mostCodesAtEnd = 6;
    std::set<double> ends;
    Range inner{infinity, -infinity};
    for (const double value : values)
        if ((value < inner.low || value > inner.high) && ends.insert(value).second &&
            ends.size() > 2 * mostCodesAtEnd) {
            const auto upper = ends.erase(std::next(ends.begin(), mostCodesAtEnd));
            inner = {*std::prev(upper), *upper};
        }
    std::vector<double> codes;
    std::ranges::copy_if(ends, std::back_inserter(codes), isWrittenLikeCode);
    if (codes.empty())
        return codes;
    // Single digits are so often real that they stay among the rest while the others are judged.
    const auto isShort = [](double code) { return std::abs(code) < 10; };
    std::vector<double> suspects;
    for (const double code : codes) {
        Range rest{infinity, -infinity};
        double count = 0;
        double mean = 0;
        double squares = 0;
        for (const double value : values) {
            if (std::ranges::count(codes, value) > 0 && (isShort(code) || !isShort(value)))
                continue;
            rest = {std::min(rest.low, value), std::max(rest.high, value)};
            const double step = value - mean;
            mean += step / ++count;
            squares += step * (value - mean);
        }
        constexpr double fewestBesideShortCode = 8;
        constexpr double deviationsAway = 3;
        constexpr double shareOfCodeAway = 0.25;
        constexpr double multipleOfShortCodeAway = 5;
        const double gap = std::max(rest.low - code, code - rest.high);
        if (count == 0 ||
            (isShort(code) && count < fewestBesideShortCode && gap < multipleOfShortCodeAway * std::abs(code)))
            continue;
        const bool far = gap > std::max(deviationsAway * std::sqrt(squares / count), shareOfCodeAway * std::abs(code));
        const bool onlyNegative = code < 0 && (isShort(code) ? rest.low > -code : rest.low >= 0);
        if (far || onlyNegative)
            suspects.push_back(code);
    }
    return suspects;
}

void requireRealValues(const Column& column, const std::vector<double>& suspects, const Source& source,
                       std::vector<std::string>& cautions) {
    if (suspects.empty() || (source.missing && source.missing->empty()))
        return;
    std::vector<std::string> texts;
    Codes codes;
    for (const double suspect : suspects)
        codes.push_back({texts.emplace_back(exactText(suspect))});
    const std::string found = listText(texts);
    const std::string fact = "has " + found + ", far from its other values";
    if (source.missing) {
        cautions.push_back("The column " + cited(column.name()) + " " + fact +
                           ". Check that this is no code for missing.");
        return;
    }
    throw OpenQuestion(
        {"column " + cited(column.name()), "",
         fact + "; give source.missing as [" + listText(texts, ", ") +
             "] if that means no result, or as [] if every value is real"},
        {"The column " + cited(column.name()) + " " + fact + ". Is that a code for a missing result?",
         {answer("Yes: " + found + (texts.size() == 1 ? " means" : " mean") + " no result", &Source::missing, codes),
          answer("No: every value is real", &Source::missing, Codes())}});
}

} // namespace midcourse
