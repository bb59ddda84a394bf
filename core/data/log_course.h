#pragma once

#include "core/data/time_scale.h"
#include "core/model/row_form.h"

namespace midcourse {

/// The `file` of data that come from the log.
inline constexpr const char* logName = "the patient log";
bool isFromLog(const Look& look);

/// A point in the trial's course: so many patients have entered, and follow-up stops on this day.
struct Moment {
    Day day;
    std::size_t patients;
    bool now = false;
    auto operator<=>(const Moment&) const = default;
};

/// A trial's patient log, in order of entry. It refers to the trial.
class Course {
public:
    /// Throws a Refusal that names the entry at fault.
    Course(const Trial& trial, Day today);

    Moment now() const { return {today_, rows_.size(), true}; }
    /// Each entry and each timed event, in order, and then the present.
    std::vector<Moment> moments() const;
    std::vector<Patient> patients(const Endpoint& endpoint, const Moment& moment) const;
    /// With the record that lets them be compared with other looks. The log must not be empty.
    Data data(const Endpoint& endpoint, const Moment& moment) const;

private:
    struct Row {
        const LoggedPatient* logged;
        Day entry;
        int code;
    };

    const Trial& trial_;
    Day today_;
    TimeScale scale_;
    std::vector<Row> rows_;
};

} // namespace midcourse
