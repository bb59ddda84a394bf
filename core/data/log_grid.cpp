#include "core/data/log_grid.h"

#include "core/data/cell_text.h"
#include "core/data/date_text.h"
#include "core/data/readers.h"
#include "core/model/row_form.h"
#include "core/numerics/no_result.h"
#include "core/report/numbers.h"
#include "core/trial/limits.h"
#include "core/trial/problem.h"

namespace midcourse {
namespace {

/// The word that `key` is, or else the only one that it begins.
std::optional<std::size_t> wordBegun(const std::string& key, const std::vector<std::string>& words) {
    std::vector<std::size_t> begun;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (textKey(words[i]) == key)
            return i;
        if (!key.empty() && textKey(words[i]).starts_with(key))
            begun.push_back(i);
    }
    return begun.size() == 1 ? std::optional(begun.front()) : std::nullopt;
}

/// A single comma before three digits could group thousands.
std::optional<double> typedNumber(const std::string& key) {
    const auto point = numberOf(key, DecimalMark::Point);
    const auto comma = numberOf(key, DecimalMark::Comma);
    if (point && comma && point != comma && key.find(',') != std::string::npos)
        throw NoResult("Write it with a point for decimals, and no mark for thousands.");
    return point ? point : comma;
}

LoggedOutcome outcomeIn(const LoggedPatient& patient, const std::string& endpoint) {
    return patient.outcomes.contains(endpoint) ? patient.outcomes.at(endpoint) : LoggedOutcome();
}

void readOutcome(const std::string& key, OutcomeKind kind, const std::vector<std::string>& levels,
                 const std::string& hint, LoggedOutcome& outcome) {
    // A level's whole name comes first, since it may be "None"; P and L keep their meanings.
    if (const auto level = wordBegun(key, levels);
        level &&
        (textKey(levels[*level]) == key || !(spellsMissing(key) || wordBegun(key, {"pending", "lost to follow-up"})))) {
        outcome.value = static_cast<double>(*level + 1);
        return;
    }
    if ((spellsMissing(key) && !spellsError(key)) || wordBegun(key, {"pending"}))
        return;
    outcome.lost = wordBegun(key, {"lost to follow-up"}).has_value();
    if (outcome.lost)
        return;
    if (kind == OutcomeKind::Measurement)
        outcome.value = typedNumber(key);
    else if (const auto word = wordBegun(key, {"no", "yes", "0", "1", "false", "true"}); word && hasEvents(kind))
        outcome.value = static_cast<double>(*word % 2);
    if (!outcome.value)
        throw NoResult(hint);
}

std::string outcomeText(const LoggedOutcome& outcome, OutcomeKind kind, const std::vector<std::string>& levels) {
    if (outcome.lost && outcome.value.value_or(0) == 0 && (!outcome.value || kind == OutcomeKind::TimeToEvent))
        return "Lost";
    if (!outcome.value)
        return "Pending";
    if (*outcome.value >= 1 && *outcome.value <= static_cast<double>(levels.size()))
        return levels[static_cast<std::size_t>(*outcome.value) - 1];
    if (!hasEvents(kind) || (outcome.value != 0.0 && outcome.value != 1.0))
        return exactText(*outcome.value);
    return outcome.value == 1.0 ? "Yes" : "No";
}

} // namespace

LogGrid::LogGrid(const Trial& trial, Day today) : trial_(trial), today_(today) {
    columns_.push_back(
        {"Patient", "Type a study number, and no name.", {}, [](const LoggedPatient& row) { return row.patient; }});
    columns_.push_back({"Entered", "Type the date of entry, such as " + isoDate(today) + ".",
                        [this](const std::string& key, LoggedPatient& row) { row.entered = isoDate(entryOf(key)); },
                        [](const LoggedPatient& row) { return row.entered; }});
    if (trial.arms.size() > 1) {
        const std::string hint = "Type " + listText(trial.arms, " or ") + "; the first letters are enough.";
        const auto read = [&trial, hint](const std::string& key, LoggedPatient& row) {
            const auto arm = wordBegun(key, trial.arms);
            if (!arm)
                throw NoResult(hint);
            row.arm = static_cast<int>(*arm) + 1;
        };
        columns_.push_back({"Arm", hint, read, [&trial](const LoggedPatient& row) {
                                return row.arm >= 1 && row.arm <= std::ssize(trial.arms) ? trial.arms[row.arm - 1] : "";
                            }});
    }
    for (const Endpoint& endpoint : trial.endpoints)
        if (readsTables(endpoint))
            addOutcome(endpoint);
}

void LogGrid::addOutcome(const Endpoint& endpoint) {
    const OutcomeKind kind = *kindOf(endpoint);
    const std::string& name = endpoint.name;
    const std::vector<std::string> levels = levelsOf(endpoint);
    const std::string hint = std::array{
        "Type Y, N, P for pending or L for lost.", "Type a number, P for pending or L for lost.",
        "Type Y for the event, N while still followed without it, or L once follow-up has ended.",
        "Type the level, or how its name begins; P for pending or L for lost."}[static_cast<std::size_t>(kind)];
    columns_.push_back(
        {name, hint,
         [=](const std::string& key, LoggedPatient& row) { readOutcome(key, kind, levels, hint, row.outcomes[name]); },
         [=](const LoggedPatient& row) { return outcomeText(outcomeIn(row, name), kind, levels); }});
    if (kind != OutcomeKind::TimeToEvent)
        return;
    const TimeUnit unit = trial_.timeUnit();
    const std::string timeHint =
        "Type the " + std::string(spell(unit)) + " from entry to the event, or to when the patient was last seen.";
    const auto read = [=, this](const std::string& key, LoggedPatient& row) {
        LoggedOutcome& outcome = row.outcomes[name];
        outcome.time = key.empty() ? std::nullopt : typedNumber(key);
        if (outcome.time ? *outcome.time < 0 : !key.empty() || outcome.value || outcome.lost)
            throw NoResult(timeHint);
        // A time in weeks or months may be rounded up.
        if (const auto entry = dayOf(row.entered);
            entry && outcome.time && (*outcome.time - 1) * daysIn(unit) > today_ - *entry)
            throw NoResult("That reaches past today. " + timeHint);
    };
    columns_.push_back(
        {capitalised(std::string(spell(unit))) + ": " + name, timeHint, read, [=](const LoggedPatient& row) {
             const auto time = outcomeIn(row, name).time;
             return time ? exactText(*time) : "";
         }});
}

Day LogGrid::entryOf(const std::string& key) const {
    std::set<Day> days;
    for (const DateOrder order : allDateOrders)
        if (const auto day = dateOf(key, dateOrder.value_or(order)))
            days.insert(*day);
    if (days.size() > 1)
        throw NoResult("That could be more than one day. Choose the order in dates, below.");
    if (days.empty() || *days.begin() < dayOf(1901, 1, 1))
        throw NoResult(hint(EnteredColumn));
    if (*days.begin() > today_)
        throw NoResult("That is after today.");
    return *days.begin();
}

std::vector<LogGrid::Row> LogGrid::rowsOf(const std::vector<LoggedPatient>& log) const {
    std::vector<Row> rows(log.size());
    for (std::size_t i = 0; i < log.size(); ++i)
        for (const Field& column : columns_)
            rows[i].push_back(column.write(log[i]));
    return rows;
}

std::string LogGrid::tidied(std::size_t column, const std::string& text) const {
    if (column == PatientColumn)
        return text;
    try {
        LoggedPatient patient;
        columns_[column].read(textKey(text), patient);
        return columns_[column].write(patient);
    } catch (const NoResult&) {
        return text;
    }
}

LogGrid::Reading LogGrid::read(const std::vector<Row>& rows) const {
    Reading reading;
    std::set<std::string> seen;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (std::ranges::all_of(rows[row], &std::string::empty))
            continue;
        LoggedPatient& patient = reading.log.emplace_back(LoggedPatient{rows[row][PatientColumn]});
        if (patient.patient.empty() || !seen.insert(textKey(patient.patient)).second)
            reading.faults.push_back({row, PatientColumn, "Each patient needs a number of their own."});
        for (std::size_t column = EnteredColumn; column < columns(); ++column) {
            try {
                columns_[column].read(textKey(rows[row][column]), patient);
            } catch (const NoResult& why) {
                reading.faults.push_back({row, column, why.what()});
            }
        }
        std::erase_if(patient.outcomes, [](const auto& outcome) { return outcome.second == LoggedOutcome(); });
    }
    return reading;
}

std::vector<LogGrid::Row> LogGrid::pasted(const std::string& text) const {
    std::vector<Row> rows;
    try {
        // The first line, which is not kept, settles the separator.
        const Sheet sheet = readDelimited("sep=\t\n" + text, {});
        for (std::size_t row = 1; row < sheet.rows(); ++row) {
            if (sheet.rowNumber(row) > limits::loggedPatients + 2)
                throw BadTable("has more than the limit of " + groupedText(limits::loggedPatients) + " patients");
            // An empty cell of a single column still takes its row.
            rows.resize(sheet.rowNumber(row) - 1, Row(1));
            rows.back().clear();
            for (std::size_t column = 0; column < sheet.width(row); ++column)
                rows.back().emplace_back(sheet.cell(row, column));
        }
    } catch (const BadTable& fault) {
        throw Refusal("What was pasted", "", fault.what());
    }
    const auto isHeading = [&](const std::string& cell) {
        return std::ranges::any_of(columns_,
                                   [&](const Field& column) { return textKey(column.heading) == textKey(cell); });
    };
    if (!rows.empty() && std::ranges::any_of(rows.front(), isHeading))
        rows.erase(rows.begin());
    return rows;
}

} // namespace midcourse
