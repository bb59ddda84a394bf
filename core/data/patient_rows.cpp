#include "core/data/patient_rows.h"

#include "core/data/cell_text.h"
#include "core/data/columns.h"
#include "core/numerics/job.h"
#include "core/report/numbers.h"
#include "core/trial/source_check.h"

namespace midcourse {
namespace {

/// Whole numbers match by value. Others stay text, since patients 1.1 and 1.10 are different people.
std::string identity(std::string_view text) {
    std::string key = textKey(text);
    if (key.ends_with(".0"))
        key.resize(key.size() - 2);
    if (key.starts_with('0') && key.find_first_not_of("0123456789") == std::string::npos)
        key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
    return key;
}

void requireDistinct(const Column& id, const std::vector<std::size_t>& rows) {
    std::vector<std::pair<std::size_t, std::size_t>> hashed;
    hashed.reserve(rows.size());
    for (const std::size_t row : rows) {
        const std::string key = identity(id.text(row));
        if (id.isMissing(id.text(row), key))
            id.refuse(row, "must identify a patient");
        hashed.emplace_back(std::hash<std::string>()(key), row);
    }
    checkpoint();
    std::ranges::sort(hashed);
    std::optional<std::pair<std::size_t, std::size_t>> firstRepeat;
    for (std::size_t i = 1; i < hashed.size(); ++i) {
        const std::pair repeat(hashed[i].second, hashed[i - 1].second);
        if (hashed[i].first == hashed[i - 1].first &&
            identity(id.text(repeat.first)) == identity(id.text(repeat.second)))
            firstRepeat = std::min(firstRepeat.value_or(repeat), repeat);
    }
    if (firstRepeat)
        id.refuse(firstRepeat->first, id.table().rowName(firstRepeat->second) +
                                          " has the same patient; each may have only one of the rows kept");
}

std::string listed(const Codes& codes) {
    std::vector<std::string> texts;
    for (const Code& code : codes)
        texts.push_back(code.text);
    return texts.empty() ? "nothing" : citedList(texts);
}

/// Counts rows by a value, for a note.
class Tally {
public:
    void add(std::string_view value) {
        ++total_;
        if (counts_.size() < 5 || counts_.contains(value))
            ++counts_[value];
    }
    long long total() const { return total_; }
    /// "“Low dose” (84) and blank (2)"
    std::string text() const {
        std::vector<std::string> parts;
        long long others = total_;
        for (const auto& [value, count] : counts_) {
            parts.push_back(cited(value) + " (" + groupedText(count) + ")");
            others -= count;
        }
        if (others > 0)
            parts.push_back("others (" + groupedText(others) + ")");
        return listText(parts);
    }

private:
    std::map<std::string_view, long long> counts_;
    long long total_ = 0;
};

std::vector<std::size_t> keptRows(const PatientTable& table, const Source& source, PatientRows& result) {
    std::vector<std::size_t> rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0);
    for (const auto& [name, values] : source.where) {
        CodeColumn filter(table, "where", name, {values});
        Tally dropped;
        std::erase_if(rows, [&](std::size_t row) {
            const bool kept = filter(row).list.has_value();
            if (!kept)
                dropped.add(filter.text(row));
            return !kept;
        });
        checkpoint();
        if (rows.empty())
            throw Refusal("source.where", "",
                          "keeps no row: " + cited(name) + " must be " + listed(values) + ", but is " + dropped.text());
        if (dropped.total() > 0)
            result.notes.push_back("The filter on " + cited(name) + " leaves out " + dropped.text() + ".");
        if (const auto unseen = filter.unseen(); !unseen.empty())
            result.cautions.push_back("The filter on " + cited(name) + " keeps " + citedList(unseen) +
                                      ", but no row has that. Check its spelling.");
    }
    result.filteredOut = table.rows() - rows.size();
    return rows;
}

class RowReader {
public:
    RowReader(const PatientTable& table, const Endpoint& endpoint, bool needsDates)
        : source_(*endpoint.source), type_(endpoint.type), needsDates_(needsDates),
          outcome_(table, "outcome.column", source_.outcome.column, {source_.outcome.noEvent, source_.outcome.event}) {
        if (source_.arm) {
            std::vector<Codes> arms;
            for (const Code& code : source_.arm->values)
                arms.push_back({code});
            arm_.emplace(table, "arm.column", source_.arm->column, arms);
        }
        if (type_ == EndpointType::Normal)
            measurement_.emplace(table, "outcome.column", source_.outcome.column, source_);
        if (source_.lost)
            lost_.emplace(table, "lost.column", source_.lost->column, std::vector<Codes>{source_.lost->values});
        if (!source_.entry.empty())
            entry_.emplace(table, "entry", source_.entry, source_);
        if (!source_.date.empty())
            date_.emplace(table, "date", source_.date, source_);
        if (!source_.time.empty())
            time_.emplace(table, "time", source_.time, source_);
    }

    PatientRow read(std::size_t row) {
        PatientRow patient{row};
        if (arm_) {
            const auto arm = (*arm_)(row).list;
            if (!arm)
                arm_->refuse(row, "source.arm lists only " + listed(source_.arm->values) +
                                      "; to leave other rows out, add a filter (where)");
            patient.arm = *arm;
        }
        patient.lost = lost_ && (*lost_)(row).list;
        patient.outcome = outcome(row, patient.lost && lost_->index() == outcome_.index());
        readTimes(row, patient);
        requireTimes(row, patient);
        return patient;
    }

    void report(PatientRows& result) const {
        if (spelledBlanks_.total() > 0)
            result.notes.push_back("In " + cited(outcome_.name()) + ", " + spelledBlanks_.text() + " counts as blank.");
        if (firstDiscord_)
            result.cautions.push_back(cited(time_->name()) + " is not the days from " + cited(entry_->name()) + " to " +
                                      cited(date_->name()) + ", first in " + time_->table().rowName(*firstDiscord_) +
                                      ". Check that it is in days.");
    }

private:
    std::optional<double> outcome(std::size_t row, bool saysLost) {
        if (measurement_) {
            const auto value = saysLost ? std::nullopt : (*measurement_)(row);
            if (!value && !saysLost && !outcome_.text(row).empty())
                spelledBlanks_.add(outcome_.text(row));
            return value;
        }
        const auto reading = outcome_(row);
        if (!reading.list && !reading.missing && !saysLost)
            outcome_.refuse(row, "source.outcome lists only " + listed(source_.outcome.event) + " as the event and " +
                                     listed(source_.outcome.noEvent) + " as no event");
        // A value that is listed as lost is no blank, whatever a blank means.
        if (saysLost && reading.spelledOut)
            return std::nullopt;
        if (reading.spelledOut)
            spelledBlanks_.add(outcome_.text(row));
        return reading.list ? std::optional(static_cast<double>(*reading.list)) : std::nullopt;
    }

    void readTimes(std::size_t row, PatientRow& patient) {
        auto& entry = patient.entry = entry_ ? (*entry_)(row) : std::nullopt;
        auto& date = patient.date = date_ ? (*date_)(row) : std::nullopt;
        auto& time = patient.time = time_ ? (*time_)(row) : std::nullopt;
        if (time && !Range{0, longestSpan}.contains(*time))
            time_->refuse(row, "must be from 0 to " + groupedText(longestSpan) + " days");
        if (entry && date && *date < *entry)
            date_->refuse(row, "that is before the patient’s entry, " + cited(entry_->text(row)));
        // CDISC counts the day of entry as day 1.
        if (entry && date && time && std::abs(*date - *entry - *time) > 1.5 && !firstDiscord_)
            firstDiscord_ = row;
        if (entry && date && !time)
            time = *date - *entry;
        if (date && time && !entry_)
            entry = *date - static_cast<int>(std::ceil(*time));
        if (entry && time && !date)
            date = *entry + static_cast<int>(std::ceil(*time));
    }

    void requireTimes(std::size_t row, const PatientRow& patient) const {
        const auto refuseBlank = [&](const std::string& constraint) {
            for (const Column* column : std::initializer_list<const Column*>{
                     time_ ? &*time_ : nullptr, date_ ? &*date_ : nullptr, entry_ ? &*entry_ : nullptr})
                if (column && column->isMissing(column->text(row), textKey(column->text(row))))
                    column->refuse(row, constraint);
        };
        if (type_ == EndpointType::Survival && patient.outcome && !patient.time)
            refuseBlank("the time to the event or to the end of follow-up is needed");
        if (!needsDates_)
            return;
        if (entry_ && !patient.entry)
            entry_->refuse(row, "the cut-off needs each patient’s date of entry");
        if (patient.outcome && ((!patient.date && !source_.window) || (!patient.entry && source_.window > 0)))
            refuseBlank("the cut-off needs the date on which this outcome was known");
    }

    const Source& source_;
    EndpointType type_;
    bool needsDates_;
    CodeColumn outcome_;
    std::optional<CodeColumn> arm_;
    std::optional<CodeColumn> lost_;
    std::optional<NumberColumn> measurement_;
    std::optional<NumberColumn> time_;
    std::optional<DateColumn> entry_;
    std::optional<DateColumn> date_;
    Tally spelledBlanks_;
    std::optional<std::size_t> firstDiscord_;
};

} // namespace

PatientRows readPatients(const PatientTable& table, const Endpoint& endpoint, bool needsDates) {
    const Source& source = *endpoint.source;
    PatientRows result;
    const std::vector<std::size_t> rows = keptRows(table, source, result);
    RowReader reader(table, endpoint, needsDates);
    result.patients.reserve(rows.size());
    for (const std::size_t row : rows) {
        if (result.patients.size() % 4096 == 0)
            checkpoint();
        result.patients.push_back(reader.read(row));
    }
    if (!source.id.empty())
        requireDistinct(Column(table, "id", source.id), rows);
    else
        result.notes.emplace_back("No column identifies the patients, so a repeated row would count twice.");
    reader.report(result);
    return result;
}

} // namespace midcourse
