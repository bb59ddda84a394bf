#include "ui/import/form_words.h"

#include "core/report/numbers.h"

#include <QRegularExpression>

#include <map>

namespace midcourse {

QString inFormWords(const std::string& message) {
    static const std::vector<std::pair<QRegularExpression, QString>> phrases{
        {QRegularExpression("source.time is needed, or else both entry and date"),
         "choose the time followed, or else both dates"},
        {QRegularExpression("; --look \\d+ --replace reads this one again"),
         "; to read this one again, put the data in that look"},
        {QRegularExpression("fits the dates under no source.time_unit"), "fits the dates in no unit"},
        {QRegularExpression(", or give the trial’s timing.unit"), ", or set the trial’s unit of time"},
        {QRegularExpression("the order dmy"), "which the day is first"},
        {QRegularExpression("the order mdy"), "which the month is first"},
        {QRegularExpression("the order ymd"), "which the year is first"},
        {QRegularExpression("filter them with (source|subjects).where"), "add a filter"},
        {QRegularExpression("give (source|subjects).encoding"), "choose another text encoding"}};
    static const std::map<QString, QString> names{{"arm", "the choice of arms"},
                                                  {"arm.column", "the column of arms"},
                                                  {"arm.values", "the choice of arms"},
                                                  {"class", "the organ class"},
                                                  {"date", "the column of dates"},
                                                  {"fatal", "“Fatal if”"},
                                                  {"fatal.column", "“Fatal if”"},
                                                  {"serious", "“Serious if”"},
                                                  {"serious.column", "“Serious if”"},
                                                  {"severity", "the list of severities"},
                                                  {"severity.column", "the severity"},
                                                  {"severity.values", "the list of severities"},
                                                  {"term", "the term"},
                                                  {"encoding", "the text encoding"},
                                                  {"ended.date", "the date of leaving"},
                                                  {"ended.reason", "the reason for leaving"},
                                                  {"entry", "the date of entry"},
                                                  {"first_day", "“The day of entry is”"},
                                                  {"groups", "a baseline group"},
                                                  {"id", "the patient identifier"},
                                                  {"lost", "“Lost to follow-up if”"},
                                                  {"lost.column", "the column of those lost"},
                                                  {"lost.values", "“Lost to follow-up if”"},
                                                  {"missing", "“No result if”"},
                                                  {"numbers", "a baseline number"},
                                                  {"outcome", "the choice of outcomes"},
                                                  {"outcome.column", "the outcome"},
                                                  {"outcome.levels", "the choice of levels"},
                                                  {"sheet", "the sheet"},
                                                  {"site", "the site"},
                                                  {"table", "the table"},
                                                  {"time", "the column of times"},
                                                  {"time_unit", "the unit of time"},
                                                  {"where", "a filter"},
                                                  {"window", "the outcome window"}};
    QString text = QString::fromStdString(message);
    for (const auto& [phrase, words] : phrases)
        text.replace(phrase, words);
    // What stands in quotes is the user's own.
    static const QRegularExpression key(
        R"(“[^”]*”(*SKIP)(*FAIL)|\b(?:source|subjects|adverse_events)\.([a-z_]+(?:\.[a-z]+)?))");
    for (auto match = key.match(text); match.hasMatch();) {
        const auto found = names.find(match.captured(1));
        const QString words = found == names.end() ? "the mapping" : found->second;
        match = key.match(text.replace(match.capturedStart(), match.capturedLength(), words), match.capturedStart());
    }
    QStringList lines = text.split('\n');
    for (QString& line : lines)
        line = QString::fromStdString(capitalised(line.toStdString())) + (line.endsWith('.') ? "" : ".");
    return lines.join('\n');
}

} // namespace midcourse
