#include "core/data/date_text.h"

#include "core/data/cell_text.h"

#include <QLocale>
#include <QRegularExpression>

namespace midcourse {
namespace {

/// The names of the months, whole and shortened, in the languages that write dates in Latin letters most often.
std::map<QString, int> monthNames() {
    std::map<QString, int> months{{"sept", 9}, {"mrz", 3}};
    for (const auto language : {QLocale::English, QLocale::French, QLocale::German, QLocale::Spanish, QLocale::Italian,
                                QLocale::Portuguese, QLocale::Dutch, QLocale::Swedish, QLocale::Danish})
        for (int month = 1; month <= 12; ++month)
            for (const auto form : {QLocale::LongFormat, QLocale::ShortFormat}) {
                const std::string name = QLocale(language).monthName(month, form).remove('.').toStdString();
                months.emplace(QString::fromStdString(textKey(name)), month);
            }
    return months;
}

std::optional<Day> dayFrom(const QString& year, int month, const QString& day) {
    const int written = year.toInt();
    const int full = year.size() == 2 ? written + (written < 69 ? 2000 : 1900) : year.size() == 4 ? written : 0;
    return day.size() <= 2 ? dayOf(full, month, day.toInt()) : std::nullopt;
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
    if (key.size() > 60)
        return std::nullopt;
    static const auto digits = dateForm(R"((\d{1,4})(?:[-/.年] ?| )(\d{1,2})(?:[-/.月] ?| )(\d{1,4})[.日]?)");
    static const auto packed = dateForm(R"(((?:19|20)\d\d)(\d\d)(\d\d))");
    static const auto nameInside =
        dateForm(R"((\d{1,4})(?:st|nd|rd|th|er|\.)?(?:[-/ ]| de )?(\p{L}{3,})\.?(?:[-/ ]|, | de )?(\d{1,4}))");
    static const auto nameFirst = dateForm(R"((\p{L}{3,})\.?[-/ ](\d{1,2})(?:st|nd|rd|th)?(?:[-/ ]|, ?)(\d{2,4}))");
    static const auto months = monthNames();
    const auto month = [](const QString& name) {
        const auto found = months.find(name);
        return found == months.end() ? name.toInt() : found->second;
    };

    const QString text = QString::fromUtf8(key);
    for (const QRegularExpression* form : {&digits, &packed, &nameInside, &nameFirst}) {
        const QStringList parts = form->match(text).capturedTexts();
        if (parts.size() != 4)
            continue;
        if (parts[1].size() == 4 && form != &nameFirst)
            return dayFrom(parts[1], month(parts[2]), parts[3]);
        if (form == &nameFirst || (form == &digits && order == DateOrder::MonthFirst))
            return dayFrom(parts[3], month(parts[1]), parts[2]);
        return order == DateOrder::YearFirst ? dayFrom(parts[1], month(parts[2]), parts[3])
                                             : dayFrom(parts[3], month(parts[2]), parts[1]);
    }
    return std::nullopt;
}

} // namespace midcourse
