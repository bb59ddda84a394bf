#pragma once

#include "core/data/time_scale.h"
#include "core/model/row_form.h"

namespace midcourse {

/// One patient as they stood on the day of the cut-off.
struct Settled {
    Patient patient;
    bool enteredLater = false;
    bool earlyEvent = false;         ///< pending, although the event has happened
    bool late = false;               ///< the event came after the window
    bool unsure = false;             ///< taken as still followed, although follow-up may have ended
    std::optional<Day> countsFrom{}; ///< of a result
};

/// Takes patients back to the cut-off, or leaves them as the table has them if there is none. It refers to the rows.
class CutOff {
public:
    /// Times come out in `unit`, if theirs is known.
    CutOff(const PatientRows& rows, std::optional<Day> day, const TimeScale& scale, TimeUnit unit);

    /// The day of entry, if the row gives it or it follows.
    std::optional<Day> entryOf(const PatientRow& patient) const;
    /// Throws a Refusal if what the row lacks, or gives only in part, would decide anything.
    Settled operator()(const PatientRow& patient) const;

private:
    /// A patient's dates, each taken as one day.
    struct Days {
        std::optional<Day> entry;
        std::optional<Day> date;
        std::optional<Day> ended{};
    };
    Days completed(const PatientRow& patient, Days days) const;
    Settled settle(const PatientRow& patient, const Days& given) const;
    void settleOutcome(const PatientRow& patient, const Days& days, Settled& settled) const;
    void settleFollowUp(const PatientRow& patient, Days days, Settled& settled) const;
    Day lastDayWithoutTime(const PatientRow& patient, const Days& days) const;
    bool byCutOff(std::optional<Day> day) const { return day && (!day_ || *day <= *day_); }
    [[noreturn]] void refuseUnknown(const PatientRow& patient, const std::string& constraint) const;

    const PatientRows& rows_;
    const Source& source_;
    std::optional<Day> day_;
    TimeScale scale_;
    TimeUnit unit_;
    std::optional<Day> lastDay_; ///< that the table knows of
};

} // namespace midcourse
