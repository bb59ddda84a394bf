#pragma once

#include "core/conduct/conduct.h"

#include <functional>

// Adverse events, counted by patient. The conduct must have them.
namespace midcourse {

/// Who had any of some events.
struct Incidence {
    std::vector<std::uint32_t> patients;
    PerArm<int> affected;
    PerArm<int> events;
    std::vector<PerArm<int>> worst; ///< by severity from 1; the first is of patients whose events have none
};

struct EventTally {
    struct Term {
        std::string name; ///< empty where the table gives none
        Incidence incidence;
    };
    struct OrganClass : Term {
        std::vector<Term> terms;
    };

    Incidence any;
    std::vector<OrganClass> classes;
};

/// The places of those that fit. Names match whatever their case.
std::vector<std::uint32_t> eventsChosen(const Conduct& conduct, const EventChoice& choice);
Incidence incidenceOf(const Conduct& conduct, const EventChoice& choice);
EventTally tallyEvents(const Conduct& conduct, const EventChoice& choice = {});
/// By name alone, where one term stands under several classes.
std::map<std::string, Incidence> incidenceByTerm(const Conduct& conduct);

/// The name of a level from 1, or nothing for 0.
const std::string& levelName(const Levels& levels, int level);

} // namespace midcourse
