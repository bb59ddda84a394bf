#pragma once

#include "core/trial/keys.h"

#include <map>
#include <string>

namespace midcourse {

/// One endpoint of one logged patient. With neither a value nor `lost`, it is pending.
struct LoggedOutcome {
    std::optional<double> value; ///< the measurement, or 1 for an event and 0 for none
    std::optional<double> time;  ///< to the event, or followed so far, in the trial's unit
    bool lost = false;

    static void keys(auto& self, auto& key) {
        key("value", self.value);
        key("time", self.time);
        key("lost", self.lost);
    }
    bool operator==(const LoggedOutcome&) const = default;
};

/// A row of the log that a small trial keeps in place of a data system.
struct LoggedPatient {
    std::string patient;                             ///< a study number
    std::string entered{};                           ///< year-month-day
    int arm = 1;                                     ///< from 1
    std::map<std::string, LoggedOutcome> outcomes{}; ///< by endpoint

    static void keys(auto& self, auto& key) {
        key("patient", self.patient, required);
        key("entered", self.entered, required);
        key("arm", self.arm, required);
        key("outcomes", self.outcomes);
    }
    bool operator==(const LoggedPatient&) const = default;
};

} // namespace midcourse
