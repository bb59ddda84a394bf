#include "core/report/import/mapping_words.h"

#include "core/data/cell_text.h"
#include "core/model/row_form.h"
#include "core/report/numbers.h"
#include "core/trial/source_check.h"

namespace midcourse {
namespace {

std::string anyOf(const Codes& codes) {
    std::vector<std::string> texts;
    for (const Code& code : codes)
        texts.push_back(cited(code.text));
    return texts.empty() ? "no value" : listText(texts, " or ");
}

void addFilters(const std::string& whose, const Source& source, std::vector<std::string>& sentences) {
    std::vector<std::string> filters;
    filters.reserve(source.where.size());
    for (const auto& [column, values] : source.where)
        // The trial keeps these sentences, and no identifiers.
        filters.push_back(textKey(column) == textKey(source.id)
                              ? cited(column) + " is one of a list of " + countText(std::ssize(values), "patient")
                              : cited(column) + " is " + anyOf(values));
    if (!filters.empty())
        sentences.push_back(whose + " are kept only where " + listText(filters) + ".");
}

void addSubjects(const Subjects& subjects, std::vector<std::string>& sentences) {
    const Source& source = subjects.source;
    sentences.push_back(
        "The patients are those of the table " + cited(source.table) + ", joined on " + cited(source.id) +
        ". One with no result is pending" +
        (subjects.ended ? ", or lost once the date in " + cited(subjects.ended->date) + " has passed." : "."));
    addFilters("Its patients", source, sentences);
}

std::string timesSentence(const Source& source, std::optional<TimeUnit> unit, int firstDay) {
    return cited(source.time) + " is the time from entry, in " +
           (unit ? std::string(spell(*unit)) : "a unit that is not stated") +
           (firstDay == 1 ? ", with the day of entry as day 1." : ".");
}

std::string levelsSentence(const OutcomeColumn& outcome, const std::vector<std::string>& levels) {
    std::vector<std::string> parts(std::min(levels.size(), outcome.levels.size()));
    for (std::size_t level = 0; level < parts.size(); ++level)
        parts[level] = anyOf(outcome.levels[level].values).append(" is ").append(cited(levels[level]));
    return "There " + listText(parts, "; ", "; ") + ".";
}

void addFollowUp(const Source& source, std::vector<std::string>& sentences) {
    if (source.lost)
        sentences.push_back("A patient without a result is lost if " + cited(source.lost->column) + " is " +
                            anyOf(source.lost->values) + ".");
    if (source.censored)
        sentences.push_back(
            std::string("A patient last seen without the event before the cut-off ") +
            (source.censored == Censored::Ended ? "is censored then, and no longer followed." : "is still followed."));
    if (source.noTime)
        sentences.push_back(
            std::string("A patient with neither the event nor a time ") +
            (source.noTime == NoTime::CutOff ? "is free of the event until the cut-off." : "has no follow-up yet."));
    if (source.window)
        sentences.push_back(source.window == 0 ? "The outcome is immediate."
                                               : "A patient is pending until " + countText(*source.window, "day") +
                                                     " after entry, even if the outcome is known sooner.");
    if (source.late)
        sentences.push_back(std::string("An event after that window ") +
                            (source.late == LateEvents::Count ? "counts." : "does not count."));
}

} // namespace

std::string outcomeClause(const Source& source, OutcomeKind kind) {
    const OutcomeColumn& outcome = source.outcome;
    if (!hasEvents(kind))
        return "the outcome is " + cited(outcome.column);
    return "the event is " + (outcome.dated ? "a date" : anyOf(outcome.event)) + " in " + cited(outcome.column);
}

std::string armsClause(const CodedColumn& arm, const std::vector<std::string>& arms) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < std::min(arms.size(), arm.values.size()); ++i)
        parts.push_back(arms[i] + " is " + cited(arm.values[i].text));
    return listText(parts) + " in " + cited(arm.column);
}

std::vector<std::string> mappingSentences(const Trial& trial, const Endpoint& endpoint, std::optional<TimeUnit> unit,
                                          int firstDay) {
    const Source& source = *endpoint.source;
    const OutcomeKind kind = *kindOf(endpoint);
    const Subjects* subjects = subjectsOf(trial, source);
    std::vector<std::string> sentences;
    if (subjects)
        addSubjects(*subjects, sentences);
    else if (!source.id.empty())
        sentences.push_back(cited(source.id) + " identifies the patient.");
    addFilters("Rows", source, sentences);
    if (const auto& arm = source.arm || !subjects ? source.arm : subjects->source.arm)
        sentences.push_back(armsClause(*arm, trial.arms) + ".");
    const std::string none = source.outcome.dated ? "a blank" : anyOf(source.outcome.noEvent);
    sentences.push_back(capitalised(outcomeClause(source, kind)) +
                        (hasEvents(kind) ? ", and " + none + " means none." : "."));
    if (kind == OutcomeKind::Level)
        sentences.push_back(levelsSentence(source.outcome, levelsOf(endpoint)));
    if (source.missing)
        sentences.push_back(source.missing->empty() ? "Every number is real, and none a code for missing."
                                                    : capitalised(anyOf(*source.missing)) + " means no result.");
    if (const std::string& entry = !source.entry.empty() || !subjects ? source.entry : subjects->source.entry;
        !entry.empty())
        sentences.push_back(cited(entry) + " is the date of entry.");
    if (!source.date.empty())
        sentences.push_back(cited(source.date) + " is the date " +
                            (source.outcome.dated               ? "when a patient without it was last seen."
                             : kind == OutcomeKind::TimeToEvent ? "of the event or of the last follow-up."
                                                                : "of the outcome."));
    if (!source.time.empty())
        sentences.push_back(timesSentence(source, unit, firstDay));
    addFollowUp(source, sentences);
    return sentences;
}

} // namespace midcourse
