#pragma once

#include "core/model/simulated_outcomes.h"
#include "core/outcomes/shared/simulated/event_time_keys.h"
#include "core/trial/patients.h"

namespace midcourse {

/// Weibull times to an event, watched in calendar time.
class EventTimes : public SimulatedOutcomes {
public:
    void draw(Roster& roster, const Circumstances& circumstances, Luck& luck) override;
    double timeOfPatients(int total) override {
        return total <= std::ssize(*roster_) ? roster_->entry[total - 1] : infinity;
    }

protected:
    using SimulatedOutcomes::SimulatedOutcomes;

    /// The cumulative hazard is `hazard` × (time / `scale`) to the power of `shape`.
    struct Law {
        double hazard = 1;
        double scale = 1;
        double shape = 1;

        double cumulative(double time) const { return hazard * std::pow(time / scale, shape); }
        double timeOf(double sum) const {
            return scale * (shape == 1 ? sum / hazard : std::pow(sum / hazard, 1 / shape));
        }
    };
    virtual Law lawOf(std::size_t arm, const Truth& truth) const = 0;
    /// From the control's median. With unlike shapes, the ratio is that of the cumulative hazards at that time.
    Law lawUnderRatio(std::size_t arm, double ratio) const;
    /// The longest that a patient is followed.
    virtual double longest() const { return infinity; }

    /// How a patient's follow-up ends if the trial goes on for ever.
    struct Exit {
        double time; ///< from entry
        double date;
        std::uint8_t arm;
        bool event;
    };
    const Roster& roster() const { return *roster_; }
    /// In order of entry.
    const std::vector<Exit>& exits() const { return exits_; }
    /// If the trial went on for ever.
    int eventsEver() const { return static_cast<int>(eventDates_.size()); }
    /// The date of this event, from 1; infinite if there are fewer.
    double dateOfEvent(int number);
    /// The date of that event or, if the patients who enter never have so many, of their last.
    double dateOfEventOrLast(int number, std::size_t entered);

    void cutAt(double date, std::size_t entered) {
        date_ = date;
        entered_ = entered;
    }
    double date() const { return date_; }
    std::size_t entered() const { return entered_; }
    Patients patients() const;

private:
    const Roster* roster_ = nullptr;
    std::vector<Exit> exits_;
    std::vector<double> eventDates_; ///< in order only as far as `dateOfEvent` has needed
    std::size_t placed_ = 0;         ///< so many of them are the earliest
    double date_ = 0;
    std::size_t entered_ = 0;
};

} // namespace midcourse
