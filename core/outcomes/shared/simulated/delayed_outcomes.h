#pragma once

#include "core/model/simulated_outcomes.h"

namespace midcourse {

/// Some patients of one arm, as far as an analysis needs them.
struct PatientSums {
    int known = 0;
    int pending = 0;
    int lost = 0;
    double sum = 0;
    double squares = 0;

    void add(const PatientSums& more) {
        known += more.known;
        pending += more.pending;
        lost += more.lost;
        sum += more.sum;
        squares += more.squares;
    }
};

/// Outcomes that are known a fixed time after entry, and so in the order of entry, unless the patient is lost first.
class DelayedOutcomes : public SimulatedOutcomes {
public:
    void draw(Roster& roster, const Circumstances& circumstances, Luck& luck) final;
    double timeOfSize(int total) final;
    double timeOfEnd(std::size_t entered) final { return roster_->entry[entered - 1] + delay_; }
    Headway observe(double time, std::size_t entered) final;
    /// In place of patients of its own, takes these counts for each group.
    Headway adoptCounts(std::span<const PatientSums> groups, bool steady);

protected:
    /// Patients fall into groups: their arms, unless `groupsOf` says otherwise.
    DelayedOutcomes(const Model& model, std::size_t groups);

    /// Gives every patient an outcome, and forgets those added.
    virtual void drawOutcomes(Roster& roster, const Circumstances& circumstances, Luck& luck) = 0;
    virtual std::span<const std::uint8_t> groupsOf(const Roster& roster) { return roster.arm; }
    /// These patients' outcomes have become known.
    virtual void add(std::span<const std::uint32_t> patients, std::span<const std::uint8_t> groups) = 0;

    /// The counts of `n`, `pending` and `lost`, by group.
    Data counted() const { return {.n = known_, .pending = pending_, .lost = lost_}; }
    const Size& known() const { return known_; }
    bool isKnown(std::size_t patient) const { return patient < settled_ && roster_->stayOf(patient) >= delay_; }
    bool steady() const { return steady_; }

private:
    Headway headway() const;
    Size inPlanUnit(const Size& byGroup) const { return planWidth_ == 1 ? Size{byGroup.total()} : byGroup; }

    std::size_t planWidth_;
    const Roster* roster_ = nullptr;
    std::span<const std::uint8_t> groups_;
    double delay_ = 0;
    bool steady_ = true;
    std::vector<std::uint32_t> kept_; ///< the patients who are not lost
    std::size_t added_ = 0;           ///< of those
    std::size_t settled_ = 0;         ///< the patients whose outcome is due
    Size known_;
    Size pending_;
    Size lost_;
    Size lostAndDue_;
};

} // namespace midcourse
