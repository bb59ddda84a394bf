#pragma once

#include "core/trial/figure_choices.h"
#include "core/trial/patient_log.h"
#include "core/trial/record.h"

#include <set>

namespace midcourse {

struct Look {
    std::string label{};
    std::string date{}; ///< year-month-day, or empty
    LookData data{};    ///< with any corrections
    std::optional<Lock> locked{};
    std::vector<Correction> corrections{};
    std::optional<Decision> decision{};
    std::map<std::string, std::string> comments{}; ///< the statistician's, by the part of a report
    std::vector<Decision> earlierDecisions{};      ///< oldest first
    std::vector<std::string> closed{};             ///< arms that had closed before it, besides those of earlier looks
    std::optional<ConductRecord> conduct{};

    const Data* find(const std::string& endpoint) const;

    static void keys(auto& self, auto& key) {
        key("label", self.label);
        key("date", self.date);
        key("data", self.data, required);
        key("conduct", self.conduct);
        key("closed", self.closed);
        key("comments", self.comments);
        key("decision", self.decision);
        key("earlier_decisions", self.earlierDecisions);
        key("corrections", self.corrections);
        key("locked", self.locked);
    }
    bool operator==(const Look&) const = default;
};

inline constexpr int currentFormat = 2;

struct Trial {
    int format = currentFormat;
    std::string title{};
    std::string note{};
    std::vector<std::string> arms{};
    Allocation allocation{};
    std::map<std::string, std::string> opens{}; ///< the date of each arm that joins later
    std::optional<int> seed{};
    bool openPooledEvents = false; ///< whether the open report may show events in both arms together
    std::optional<Timing> timing{};
    std::optional<Subjects> subjects{};
    std::optional<AdverseEvents> adverseEvents{};
    std::vector<Endpoint> endpoints{};
    std::vector<TrialScenario> scenarios{};
    std::vector<LoggedPatient> log{};
    std::vector<Look> looks{};
    std::vector<Amendment> amendments{};
    Record record{};
    FigureChoices figures{};

    int simulationSeed() const { return seed.value_or(1); }
    TimeUnit timeUnit() const { return timing ? timing->unit : TimeUnit::Days; }

    static void keys(auto& self, auto& key) {
        key("format", self.format, required);
        key("title", self.title);
        key("note", self.note);
        key("arms", self.arms, required);
        key("allocation", self.allocation);
        key("opens", self.opens);
        key("seed", self.seed);
        key("open_pooled_events", self.openPooledEvents);
        key("timing", self.timing);
        key("subjects", self.subjects);
        key("adverse_events", self.adverseEvents);
        key("endpoints", self.endpoints, required);
        key("scenarios", self.scenarios);
        key("figures", self.figures);
        key("log", self.log);
        key("looks", self.looks);
        key("amendments", self.amendments);
        key("record", self.record);
    }
    bool operator==(const Trial&) const = default;
};

/// Whether a second arm enrols patients beside the first, as a historical control does not.
bool hasConcurrentControl(const Trial& trial);
/// Whether the second endpoint's event includes the first's, as any response includes a complete one.
inline bool isNested(const Trial& trial) {
    return trial.endpoints.size() > 1 && trial.endpoints[1].includesPrimary;
}

/// The endpoint that a conclusion or a condition of `own` names. Null if there is none.
const Endpoint* endpointNamed(const Trial& trial, const Endpoint& own, std::string_view name);
/// The other endpoints that a conclusion of `own` rests on, by their places in the trial.
std::set<std::size_t> endpointsBehind(const Trial& trial, const Endpoint& own, const Conclusion& conclusion);
/// Those of its aim and its no-go, for which the final analysis waits.
std::set<std::size_t> endpointsBehindVerdict(const Trial& trial, const Endpoint& own);
/// Those of all its conclusions and rules.
std::set<std::size_t> endpointsBehind(const Trial& trial, const Endpoint& own);

/// How many coefficients the design takes the covariates to need: as the plan says, or as the latest patients show.
int plannedCoefficients(const Trial& trial, const Endpoint& endpoint);

// Names tie the parts of a trial together, so a rename carries every reference along.
void renameEndpoint(Trial& trial, std::size_t endpoint, const std::string& name);
void renamePrior(Trial& trial, std::size_t endpoint, std::size_t prior, const std::string& name);
void renameConclusion(Trial& trial, std::size_t endpoint, std::size_t conclusion, const std::string& name);

template <class Value>
void renameKey(std::map<std::string, Value>& byName, const std::string& old, const std::string& name) {
    if (auto entry = byName.extract(old)) {
        entry.key() = name;
        byName.insert(std::move(entry));
    }
}

/// `wanted`, or `wanted` and a number, so that no item has it yet.
template <class Items>
std::string unusedName(const Items& items, const std::string& wanted) {
    std::string name = wanted;
    for (int i = 2; std::ranges::any_of(items, [&](const auto& item) { return item.name == name; }); ++i)
        name = wanted + " " + std::to_string(i);
    return name;
}

} // namespace midcourse
