#include "core/report/conduct/arm_columns.h"

#include "core/report/numbers.h"
#include "core/trial/problem.h"

#include <QStringList>

namespace midcourse {

std::string shareText(int count, int of) {
    if (count == 0 || of == 0)
        return of == 0 ? noValue : "0";
    const double percent = 100.0 * count / of;
    const double nearestEnd = std::min(percent, count == of ? 100 : 100 - percent);
    if (nearestEnd < 0.05)
        return groupedText(count) + (percent < 1 ? " (<0.1%)" : " (>99.9%)");
    return groupedText(count) + " (" + fixedText(percent, nearestEnd < 0.95 ? 1 : 0) + "%)";
}

std::string readable(const std::string& name) {
    constexpr int longestAbbreviation = 3;
    const QString text = QString::fromStdString(name);
    if (text != text.toUpper() || text.size() <= longestAbbreviation)
        return name;
    QStringList words = text.split(' ');
    // ST, QT, I/E and COVID-19 stay as they are.
    for (QString& word : words)
        if (word.size() > 1 &&
            std::ranges::any_of(word, [](QChar letter) { return QStringView(u"AEIOUY").contains(letter); }) &&
            std::ranges::none_of(word, [](QChar letter) { return letter.isDigit(); }))
            word = word.toLower();
    const QString whole = words.join(' ');
    return (whole.left(1).toUpper() + whole.mid(1)).toStdString();
}

Tone toneOf(const Conduct& conduct, std::size_t arm) {
    if (conduct.controlled && arm + 1 == conduct.arms.size() && arm > 1)
        return Tone::Neutral;
    return toneOfPlace(arm);
}

Table tableByArm(const Conduct& conduct, const std::string& firstHeading) {
    Table table{{firstHeading}};
    for (std::size_t arm = 0; arm < conduct.arms.size(); ++arm)
        table.header.push_back(conduct.arms[arm] + "\n" + countText(conduct.enrolled[arm], "patient"));
    return table;
}

void addShares(std::vector<Cell>& row, const Conduct& conduct, const PerArm<int>& counts) {
    for (std::size_t arm = 0; arm < conduct.arms.size(); ++arm)
        row.emplace_back(shareText(counts[arm], conduct.enrolled[arm]), counts[arm] > 0 ? Tone::Plain : Tone::Muted);
}

Cell indented(std::string text) {
    Cell cell(std::move(text));
    cell.indented = true;
    return cell;
}

std::string shortDate(Day day) {
    const std::string whole = dateText(isoDate(day));
    return whole.substr(0, whole.find(' ') + 4) + whole.substr(whole.rfind(' '));
}

} // namespace midcourse
