#include "core/conduct/incidence.h"

#include "core/data/cell_text.h"

namespace midcourse {
namespace {

class PatientCounter {
public:
    explicit PatientCounter(const Conduct& conduct) : conduct_(conduct), worst_(conduct.patients(), unseen) {}

    Incidence operator()(std::span<const std::uint32_t> events) {
        const AdverseEventRows& rows = *conduct_.record->adverseEvents;
        const auto none = PerArm<int>::filled(conduct_.arms.size());
        Incidence incidence{{}, none, none, std::vector(rows.severity.names.size() + 1, none)};
        for (const std::uint32_t event : events) {
            const int patient = rows.patient[event] - 1;
            if (worst_[patient] == unseen)
                incidence.patients.push_back(patient);
            worst_[patient] = std::max(worst_[patient], rows.severity.of.empty() ? 0 : rows.severity.of[event]);
            ++incidence.events[conduct_.armOf[patient]];
        }
        for (const std::uint32_t patient : incidence.patients) {
            ++incidence.affected[conduct_.armOf[patient]];
            ++incidence.worst[std::exchange(worst_[patient], unseen)][conduct_.armOf[patient]];
        }
        return incidence;
    }

private:
    static constexpr int unseen = -1;

    const Conduct& conduct_;
    std::vector<int> worst_;
};

/// For each level from 0, whether it is the one wanted. All are if none is named.
std::vector<bool> levelsNamed(const Levels& levels, const std::string& wanted) {
    std::vector<bool> fits(levels.names.size() + 1, wanted.empty());
    for (std::size_t i = 0; !wanted.empty() && i < levels.names.size(); ++i)
        fits[i + 1] = codeKey(levels.names[i]) == codeKey(wanted);
    return fits;
}

std::map<int, std::vector<std::uint32_t>> splitBy(const Levels& levels, std::span<const std::uint32_t> events) {
    std::map<int, std::vector<std::uint32_t>> parts;
    for (const std::uint32_t event : events)
        parts[levels.of[event]].push_back(event);
    return parts;
}

} // namespace

const std::string& levelName(const Levels& levels, int level) {
    static const std::string none;
    return level == 0 ? none : levels.names[level - 1];
}

std::vector<std::uint32_t> eventsChosen(const Conduct& conduct, const EventChoice& choice) {
    const AdverseEventRows& rows = *conduct.record->adverseEvents;
    const auto classes = levelsNamed(rows.organClass, choice.organClass);
    const auto terms = levelsNamed(rows.term, choice.term);
    auto severities = levelsNamed(rows.severity, choice.severity);
    for (std::size_t level = 1; level < severities.size(); ++level)
        severities[level] = severities[level] || severities[level - 1];
    std::vector<std::uint32_t> events;
    for (std::uint32_t event = 0; event < rows.patient.size(); ++event)
        if (conduct.armOf[rows.patient[event] - 1] != Conduct::noArm && classes[rows.organClass.of[event]] &&
            terms[rows.term.of[event]] && severities[rows.severity.of.empty() ? 0 : rows.severity.of[event]] &&
            (!choice.serious || rows.gravityOf(event) != Gravity::Ordinary))
            events.push_back(event);
    return events;
}

Incidence incidenceOf(const Conduct& conduct, const EventChoice& choice) {
    return PatientCounter(conduct)(eventsChosen(conduct, choice));
}

EventTally tallyEvents(const Conduct& conduct, const EventChoice& choice) {
    const AdverseEventRows& rows = *conduct.record->adverseEvents;
    const std::vector<std::uint32_t> events = eventsChosen(conduct, choice);
    PatientCounter count(conduct);
    EventTally tally{count(events), {}};
    for (const auto& [organClass, ofClass] : splitBy(rows.organClass, events)) {
        auto& own = tally.classes.emplace_back(
            EventTally::OrganClass{{levelName(rows.organClass, organClass), count(ofClass)}, {}});
        for (const auto& [term, ofTerm] : splitBy(rows.term, ofClass))
            own.terms.push_back({levelName(rows.term, term), count(ofTerm)});
    }
    return tally;
}

std::map<std::string, Incidence> incidenceByTerm(const Conduct& conduct) {
    const Levels& terms = conduct.record->adverseEvents->term;
    PatientCounter count(conduct);
    std::map<std::string, Incidence> all;
    for (const auto& [term, events] : splitBy(terms, eventsChosen(conduct, {})))
        all.emplace(levelName(terms, term), count(events));
    return all;
}

} // namespace midcourse
