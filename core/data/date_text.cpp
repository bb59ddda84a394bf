#include "core/data/date_text.h"

#include <QLocale>
#include <QRegularExpression>

namespace midcourse {
namespace {

constexpr std::size_t longestDate = 60;

/// Without case, accents or a final point.
QString monthKey(const QString& name) {
    static const QRegularExpression marks(R"([\x{300}-\x{36F}.])");
    return name.normalized(QString::NormalizationForm_KD).toCaseFolded().remove(marks);
}

using MonthNames = std::map<QString, int>;

/// Whole and shortened, as they stand in a date and alone. A name that two of the languages give to different months
/// stands for 0.
MonthNames monthNames(const std::vector<QLocale::Language>& languages, MonthNames months) {
    for (const auto language : languages) {
        const QLocale locale(language);
        for (int month = 1; month <= 12; ++month)
            for (const auto form : {QLocale::LongFormat, QLocale::ShortFormat})
                for (const QString& name : {locale.monthName(month, form), locale.standaloneMonthName(month, form)})
                    if (int& known = months.emplace(monthKey(name), month).first->second; known != month)
                        known = 0;
    }
    return months;
}

/// From 1, or 0 if the text is neither a month's number nor its name.
int monthOf(const QString& text) {
    if (text.isEmpty() || text.front().isDigit())
        return text.toInt();
    using enum QLocale::Language;
    static const MonthNames usual =
        monthNames({English, French, German, Spanish, Italian, Portuguese, Dutch, Swedish, Danish},
                   {{"sept", 9}, {"mrz", 3}, {"maerz", 3}, {"fev", 2}, {"aou", 8}, {"setiembre", 9}});
    if (const auto found = usual.find(monthKey(text)); found != usual.end())
        return found->second;
    static const MonthNames others =
        monthNames({NorwegianBokmal, Finnish,    Icelandic, Estonian,  Latvian, Lithuanian, Polish,  Czech, Slovak,
                    Slovenian,       Hungarian,  Romanian,  Bulgarian, Russian, Ukrainian,  Serbian, Greek, Turkish,
                    Catalan,         Indonesian, Malay,     Afrikaans, Hebrew,  Arabic,     Hindi},
                   {});
    const auto found = others.find(monthKey(text));
    return found == others.end() ? 0 : found->second;
}

int yearOf(const QString& year) {
    constexpr int firstOfLastCentury = 69;
    const int written = year.toInt();
    if (year.size() == 2)
        return written + (written < firstOfLastCentury ? 2000 : 1900);
    return year.size() == 4 ? written : 0;
}

std::optional<Day> dayFrom(const QString& year, int month, const QString& day) {
    return day.size() <= 2 ? dayOf(yearOf(year), month, day.toInt()) : std::nullopt;
}

QRegularExpression dateForm(const QString& date) {
    const QString weekday = R"((?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?)";
    const QString time =
        R"((?:(?:t|,? |:)\d{1,2}(?::\d\d){1,2}(?:[.,]\d+)? ?(?:[ap]m)? ?(?:[a-z]{1,4})?(?:[+-]\d\d(?::?\d\d)?)?)?)";
    return QRegularExpression(QRegularExpression::anchoredPattern(weekday + date + time));
}

} // namespace

std::optional<Day> dateOf(std::string_view key, DateOrder order) {
    if (const auto day = dayOf(key))
        return day;
    if (key.size() > longestDate)
        return std::nullopt;
    static const auto digits = dateForm(R"((\d{1,4})(?:[-/.年년] ?| )(\d{1,2})(?:[-/.月월] ?| )(\d{1,4})[.日일]?)");
    static const auto packed = dateForm(R"(((?:19|20)\d\d)(\d\d)(\d\d))");
    static const auto nameInside = dateForm(
        R"((\d{1,4})(?:st|nd|rd|th|er|o|\.)?(?:[-/ ]| de | of )?([\p{L}\p{M}]{3,})\.?(?:[-/ ]|, | de )?(\d{1,4})(?: ?[гr])?\.?)");
    static const auto nameFirst =
        dateForm(R"(([\p{L}\p{M}]{3,})\.?[-/ ](\d{1,2})(?:st|nd|rd|th)?(?:[-/ ]|, ?)(\d{2,4}))");

    const QString text = QString::fromUtf8(key);
    for (const QRegularExpression* form : {&digits, &packed, &nameInside, &nameFirst}) {
        const QStringList parts = form->match(text).capturedTexts();
        if (parts.size() != 4)
            continue;
        if (parts[1].size() == 4 && form != &nameFirst)
            return dayFrom(parts[1], monthOf(parts[2]), parts[3]);
        if (form == &nameFirst || (form == &digits && order == DateOrder::MonthFirst))
            return dayFrom(parts[3], monthOf(parts[1]), parts[2]);
        return order == DateOrder::YearFirst ? dayFrom(parts[1], monthOf(parts[2]), parts[3])
                                             : dayFrom(parts[3], monthOf(parts[2]), parts[1]);
    }
    return std::nullopt;
}

std::optional<DayRange> partialDateOf(std::string_view key) {
    static const auto form = [](QString pattern) {
        pattern.replace("UNKNOWN", R"((?:unkn?|un|uk|nk|uu|xxx?|\?\?\??|---?|00|99))");
        pattern.replace("YEAR", R"((?<year>(?:19|20)\d\d))");
        pattern.replace("MONTH", R"((?<month>\d\d?|[\p{L}\p{M}]{3,}))");
        return QRegularExpression(QRegularExpression::anchoredPattern(pattern));
    };
    static const std::array forms{form(R"(YEAR(?:[-/. ]UNKNOWN){0,2})"),
                                  form(R"(YEAR(?:---|[-/.]UNKNOWN[-/.])\d\d)"),
                                  form(R"((?:UNKNOWN[-/. ]?){1,2}YEAR)"),
                                  form(R"(YEAR[-/. ]MONTH(?:[-/. ]UNKNOWN|-|--)?)"),
                                  form(R"((?:UNKNOWN[-/. ]?)?MONTH\.?[-/. ]YEAR)"),
                                  form(R"(UNKNOWN?(?<month>\p{L}{3})YEAR)"),
                                  form(R"(MONTH[-/. ]UNKNOWN[-/. ]YEAR)")};
    const QString text = QString::fromUtf8(key.substr(0, longestDate));
    for (const QRegularExpression& pattern : forms) {
        const QRegularExpressionMatch match = pattern.match(text);
        if (!match.hasMatch())
            continue;
        const int year = match.captured("year").toInt();
        // In 03/UN/2026 the 03 could be the day.
        const QString name = match.captured("month");
        if (name.isEmpty() || (&pattern == &forms.back() && name.front().isDigit()))
            return DayRange{*dayOf(year, 1, 1), *dayOf(year, 12, 31)};
        const int month = monthOf(name);
        if (const auto first = dayOf(year, month, 1))
            return DayRange{*first, *dayOf(year + month / 12, month % 12 + 1, 1) - 1};
    }
    return std::nullopt;
}

} // namespace midcourse
