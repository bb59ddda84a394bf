#include "core/outcomes/events/events_model.h"
#include "core/outcomes/shared/simulated/event_times.h"
#include "core/outcomes/shared/simulated/known_regions.h"

namespace midcourse {
namespace {

double logRateRatio(const Size& events, double exposureRatio) {
    return std::log((events[0] + 0.5) / (events[1] + 0.5) / exposureRatio);
}

Headway casesHeadway(const Model& model, int cases) {
    const auto& plan = model.endpoint().plan;
    return {{cases}, {cases}, {std::max(cases, plan.empty() ? 0 : plan.back()[0])}};
}

class BareCases final : public SimulatedOutcomes {
public:
    explicit BareCases(const Model& model) : SimulatedOutcomes(model), regions_(model) {}

    void requirePatients() const override {
        throw MissingAssumption("control_median", "Give the control’s median time to “" + model().endpoint().name +
                                                      "”, to judge it beside other endpoints.");
    }
    void draw(Roster& roster, const Circumstances& circumstances, Luck& luck) override {
        const double share = *model().binomialRate(circumstances.truth);
        onFirstArm_.resize(roster.size() + 1);
        for (std::size_t i = 0; i < roster.size(); ++i)
            onFirstArm_[i + 1] = onFirstArm_[i] + (luck.uniform(i) > 1 - share ? 1 : 0);
    }
    double timeOfSize(int total) override { return total; }
    double timeOfEnd(std::size_t entered) override { return static_cast<double>(entered); }
    Headway observe(double /*time*/, std::size_t entered) override {
        events_ = {onFirstArm_[entered], static_cast<int>(entered) - onFirstArm_[entered]};
        return casesHeadway(model(), events_.total());
    }
    Data data() const override { return {.events = events_}; }
    std::optional<bool> meets(const Criterion& criterion) override {
        const auto met = regions_.meet(criterion, {events_.total()}, {0, 1.0 * events_[0], 1.0 * events_[0]});
        return met ? met : meetsInFull(criterion, data());
    }
    std::optional<double> estimate() override {
        return logRateRatio(events_, model().endpoint().allocationRatio.value_or(1));
    }

private:
    KnownRegions regions_;
    std::vector<int> onFirstArm_;
    Size events_;
};

/// A patient's exposure ends with their first event.
class CasesInTime final : public EventTimes {
public:
    explicit CasesInTime(const Model& model) : EventTimes(model) {}

    double allocationRatio() const override { return model().endpoint().allocationRatio.value_or(1); }
    double timeOfSize(int total) override { return dateOfEvent(total); }
    double timeOfEnd(std::size_t entered) override {
        return dateOfEventOrLast(model().endpoint().plan.back()[0], entered);
    }
    Headway observe(double time, std::size_t entered) override {
        data_ = {.events = {0, 0}, .exposure = {0, 0}};
        for (std::size_t i = 0; i < entered; ++i) {
            const Exit& exit = exits()[i];
            data_.events[exit.arm] += exit.event && exit.date <= time ? 1 : 0;
            data_.exposure[exit.arm] += std::min(exit.time, time - roster().entry[i]);
        }
        if (data_.exposure[0] * data_.exposure[1] == 0)
            data_.exposure = {};
        return casesHeadway(model(), data_.events.total());
    }
    Data data() const override { return data_; }
    std::optional<bool> meets(const Criterion& criterion) override { return meetsInFull(criterion, data_); }
    std::optional<double> estimate() override {
        return logRateRatio(Size(data_.events),
                            data_.exposure.empty() ? allocationRatio() : data_.exposure[0] / data_.exposure[1]);
    }

private:
    Law lawOf(std::size_t arm, const Truth& truth) const override { return lawUnderRatio(arm, truth[0]); }

    Data data_;
};

} // namespace

bool EventsModel::followsInTime() const {
    return partOf<EventTimePlan>(endpoint()).controlMedian.has_value();
}

std::unique_ptr<SimulatedOutcomes> EventsModel::simulated() const {
    if (followsInTime())
        return std::make_unique<CasesInTime>(*this);
    return std::make_unique<BareCases>(*this);
}

} // namespace midcourse
