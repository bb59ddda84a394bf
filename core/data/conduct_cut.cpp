#include "core/data/conduct_cut.h"

#include "core/data/covariate_columns.h"
#include "core/data/date_column.h"
#include "core/numerics/job.h"
#include "core/trial/limits.h"

namespace midcourse {
namespace {

/// The day before the earliest that a table may hold, so that 0 is free to mean none.
constexpr const char* conductDayZero = "1900-12-31";

bool meansDeath(const std::string& reason, const Codes& listed) {
    if (!listed.empty())
        return std::ranges::any_of(listed, [&](const Code& code) { return codeKey(code.text) == codeKey(reason); });
    return std::ranges::any_of(std::array{"death", "died", "dead", "deceased"},
                               [&](const char* word) { return hasWords(reason, word); });
}

Levels severitiesIn(const PatientTable& table, const AdverseEvents& mapping, std::span<const std::uint32_t> rows) {
    const CodedColumn& listed = *mapping.columns.severity;
    std::vector<Codes> lists;
    Levels levels;
    for (const Code& code : listed.values)
        lists.push_back({code});
    CodeColumn column(table, "severity.column", listed.column, lists, mapping.source.missing);
    for (const Code& code : listed.values)
        levels.names.emplace_back(column.label(code.text).empty() ? code.text : column.label(code.text));
    for (const std::uint32_t row : rows) {
        const auto reading = column(row);
        if (!reading.list && !reading.missing)
            column.refuse(row, "source.severity lists only " + citedCodes(listed.values) +
                                   "; list every severity, mildest first");
        levels.of.push_back(reading.list ? static_cast<int>(*reading.list) + 1 : 0);
    }
    return levels;
}

/// Any other value means "no", so another spelling of "yes" would hide the events that matter most.
void markGravity(const PatientTable& table, const AdverseEvents& mapping, Gravity gravity,
                 std::span<const std::uint32_t> rows, std::vector<int>& marks, Remarks& remarks) {
    const bool fatal = gravity == Gravity::Fatal;
    const CodedColumn& listed = fatal ? *mapping.columns.fatal : *mapping.columns.serious;
    const std::string key = fatal ? "fatal" : "serious";
    CodeColumn column(table, key + ".column", listed.column, {listed.values}, mapping.source.missing);
    std::map<std::string_view, std::uint32_t> others;
    long long blanks = 0;
    marks.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto reading = column(rows[i]);
        if (reading.list)
            marks[i] = static_cast<int>(gravity);
        else if (reading.missing)
            ++blanks;
        else
            others.emplace(column.text(rows[i]), rows[i]);
    }
    const std::set<std::string> yes{"y", "yes", "true", "t", key};
    const std::set<std::string> no{"n", "no", "false", "f", "0"};
    const bool noneMarked = column.unseen().size() == listed.values.size();
    for (const auto& [text, row] : others) {
        const std::string spelled = textKey(column.label(text).empty() ? text : column.label(text));
        const auto resembles = [&](const Code& code) {
            return likenessOf(textKey(code.text), spelled) == Likeness::SameLetters;
        };
        if (yes.contains(spelled) || std::ranges::any_of(listed.values, resembles) ||
            (!fatal && noneMarked && others.size() > 1 && !no.contains(spelled)))
            column.refuse(row, "source." + key + " lists only " + citedCodes(listed.values) + "; if this also means " +
                                   (fatal ? "fatal" : "serious") + ", list it too");
    }
    if (blanks > 0 && !others.empty() && !fatal)
        remarks.cautions.push_back(cited(listed.column) + " is blank for " + countText(blanks, "event") +
                                   ", counted as not serious.");
}

Levels namesOfEvents(const PatientTable& table, const Source& source, const std::string& key, const std::string& name,
                     int limit, std::span<const std::uint32_t> rows) {
    if (name.empty())
        return {{}, std::vector<int>(rows.size())};
    requireNoIdentifier(table, source, "source." + key, name);
    Levels levels = levelsIn({table, key, name, source.missing}, rows);
    if (std::ssize(levels.names) > limit)
        throw Refusal("source." + key, cited(name),
                      "has over " + groupedText(limit) + " different values, which is the limit");
    return levels;
}

} // namespace

NamedColumns columnsOf(const AdverseEvents& mapping) {
    const AdverseEventColumns& own = mapping.columns;
    NamedColumns columns = columnsOf(mapping.source);
    columns.insert(columns.end(), {{"class", own.organClass},
                                   {"term", own.term},
                                   {"severity.column", own.severity ? own.severity->column : ""},
                                   {"serious.column", own.serious ? own.serious->column : ""},
                                   {"fatal.column", own.fatal ? own.fatal->column : ""}});
    std::erase_if(columns, [](const auto& column) { return column.second.empty(); });
    return columns;
}

ConductCut::ConductCut(const SubjectTable& subjects, std::optional<Day> cutOff)
    : subjects_(subjects), cutOff_(cutOff), placeOf_(subjects.selection().patients()),
      record_{subjects.file().name, subjects.file().sha256, cutOff ? isoDate(*cutOff) : "", conductDayZero,
              subjects.otherArms()} {
    const Subjects& mapping = subjects.mapping();
    const auto keptDay = [&, zero = *dayOf(conductDayZero)](const std::optional<DayRange>& days) {
        return days && days->middle() <= cutOff.value_or(days->last) ? days->middle() - zero : 0;
    };
    std::vector<std::uint32_t> entered;
    for (std::uint32_t i = 0; i < placeOf_.size(); ++i)
        if (subjects.counts(i) && (!subjects[i].entry || keptDay(subjects[i].entry) > 0))
            entered.push_back(i);
    std::ranges::stable_sort(entered, {}, [&](std::uint32_t i) { return keptDay(subjects[i].entry); });
    for (const std::uint32_t i : entered) {
        record_.patients.arm.push_back(static_cast<int>(subjects[i].arm) + 1);
        placeOf_[i] = static_cast<int>(record_.patients.arm.size());
        if (!mapping.source.entry.empty())
            record_.entry.push_back(keptDay(subjects[i].entry));
        if (mapping.ended)
            record_.left.push_back(keptDay(subjects[i].ended));
    }
    subjects.describe(entered, record_.patients);
    std::ranges::copy_if(record_.patients.ended.names, std::back_inserter(record_.deaths),
                         [&](const std::string& reason) { return meansDeath(reason, mapping.ended->deaths); });
    for (const auto* names : {&mapping.numbers, &mapping.groups})
        for (const std::string& name : *names) {
            record_.columns.push_back(name);
            if (const std::string& label = subjects.table().notes(subjects.table().find(name).front()).label;
                !label.empty())
                record_.labels[name] = label;
        }
}

Remarks ConductCut::readAdverseEvents(const TableFile& file, const AdverseEvents& mapping) {
    const auto& [source, columns] = mapping;
    AdverseEventRows& kept = record_.adverseEvents.emplace(AdverseEventRows{file.name, file.sha256});
    Remarks remarks;
    if (const PatientTable bare = tableFor(file, source); bare.rows() == 0 && !bare.find(columns.term).empty())
        return {{}, {"The table has no rows, so no patient has had an adverse event."}};
    const PatientTable table = regularTable(file, source, columnsOf(mapping), remarks);
    // A patient may have many rows, so each row stands for itself.
    const RowSelection selection(table, {.where = source.where}, remarks);
    const Identities patients(table, source.id);
    std::optional<DateColumn> date;
    if (!source.date.empty())
        date.emplace(table, "date", source.date, source);
    else if (cutOff_)
        remarks.cautions.emplace_back("The events have no dates, so any that began after the cut-off are counted.");

    const Day zero = *dayOf(conductDayZero);
    std::vector<std::optional<std::size_t>> subjectOf(patients.patients());
    for (std::size_t i = 0; i < subjectOf.size(); ++i)
        subjectOf[i] = subjects_.selection().identities()->find(patients.column().text(patients.firstRow(i)));
    std::vector<std::uint32_t> rows;
    long long early = 0;
    kept.filteredOut = static_cast<int>(table.rows() - selection.keptRows());
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
        if (selection.fate(row) != RowSelection::Fate::Kept)
            continue;
        const auto subject = subjectOf[patients.patientOf(row)];
        if (!subject)
            patients.column().refuse(row, patients.isAnonymous(row) ? "must identify a patient"
                                                                    : subjects_.file().name + " has no such patient");
        const auto days = date ? (*date)(row) : std::nullopt;
        // A partial date that may lie before the cut-off stays in, as no date does.
        const bool later = days && cutOff_ && days->first > *cutOff_;
        if (later || placeOf_[*subject] == 0) {
            ++(later ? kept.later : kept.ofOthers);
            continue;
        }
        const auto& entry = subjects_[*subject].entry;
        early += days && entry && days->last < entry->first ? 1 : 0;
        rows.push_back(row);
        kept.patient.push_back(placeOf_[*subject]);
        kept.day.push_back(days && days->whole() ? days->first - zero : 0);
    }
    checkpoint();
    kept.organClass = namesOfEvents(table, source, "class", columns.organClass, limits::organClasses, rows);
    kept.term = namesOfEvents(table, source, "term", columns.term, limits::terms, rows);
    if (columns.severity)
        kept.severity = severitiesIn(table, mapping, rows);
    if (columns.serious)
        markGravity(table, mapping, Gravity::Serious, rows, kept.gravity, remarks);
    if (columns.fatal)
        markGravity(table, mapping, Gravity::Fatal, rows, kept.gravity, remarks);
    if (early > 0)
        remarks.cautions.push_back(countText(early, "event") + " began before the patient entered, and " +
                                   (early == 1 ? "is" : "are") +
                                   " counted. A filter can keep only those that emerged on treatment.");
    return remarks;
}

} // namespace midcourse
