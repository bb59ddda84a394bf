#include "core/outcomes/events/events_model.h"
#include "core/numerics/rate_distribution.h"
#include "core/outcomes/shared/simulated/event_time_keys.h"

namespace midcourse {
namespace {

/// At each size, the exposure is that of the look nearest to it.
class ExposedModel final : public EventsModel {
public:
    ExposedModel(const Model& planned, std::span<const Data* const> looks)
        : EventsModel(planned.trial(), planned.endpoint()), latestFirst_(looks.rbegin(), looks.rend()) {}

private:
    Boundary leafBoundary(const Size& size, const Criterion& criterion, const Boundary& near) const override {
        const auto distance = [&](const Data* look) { return std::abs(look->events.total() - size[0]); };
        const Endpoint observed = asObserved(*std::ranges::min(latestFirst_, {}, distance));
        return EventsModel(trial(), observed).boundary(size, criterion, near);
    }

    std::vector<const Data*> latestFirst_;
};

} // namespace

Traits EventsModel::traits() const {
    return {.support = {0, infinity},
            .plansEvents = true,
            .discrete = true,
            .endpointKeys = {"allocation_ratio", "display", "control_median", "planning_shape"},
            .priorKeys = {"share"},
            .dataFields = {{"events", "Events", arms(), commonLens<int, &Data::events>()},
                           {"exposure", "Exposure", arms(), commonLens<double, &Data::exposure>()}}};
}

void EventsModel::checkEndpoint(const Checker& check) const {
    checkEventTimePlan(endpoint(), arms(), check);
    if (endpoint().allocationRatio)
        (check / "allocation_ratio").inside(*endpoint().allocationRatio, {1e-6, 1e6});
}

void EventsModel::checkPrior(const Prior& prior, bool forHarm, const Checker& check) const {
    checkRatePrior(mixtureOf(prior), forHarm, check / "share");
}

void EventsModel::checkData(const Data& data, const Checker& check) const {
    (check / "events").counts(data.events, arms());
    if (!data.exposure.empty() &&
        (check / "exposure")
            .that(data.exposure.size() == arms(), arms() == 2 ? "must be given for both arms, or for neither"
                                                              : "must be given for every arm, or for none"))
        for (std::size_t arm = 0; arm < arms(); ++arm)
            // One of several arms may not have opened yet.
            if (arms() == 2 || arm + 1 == arms() || data.exposure[arm] != 0 || data.events[arm] > 0)
                (check / "exposure").inside(data.exposure[arm], {0, 1e15});
}

Endpoint EventsModel::asObserved(const Data& data) const {
    Endpoint observed = endpoint();
    if (!data.exposure.empty())
        observed.allocationRatio = exposureRatio(data);
    return observed;
}

std::unique_ptr<Model> EventsModel::exposedAs(std::span<const Data* const> looks) const {
    const auto asPlanned = [&](const Data* look) { return exposureRatio(*look) == exposureRatio({}); };
    return std::ranges::all_of(looks, asPlanned) ? nullptr : std::make_unique<ExposedModel>(*this, looks);
}

DistributionPtr EventsModel::posterior(const Prior& prior, const Data& data) const {
    return std::make_shared<RateDistribution>(updatedMixture(prior, data), exposureRatio(data));
}

void EventsModel::place(Data& data, const Size& size, int /*row*/, int column) const {
    data.events = {column, size[0] - column};
}

double EventsModel::exposureRatio(const Data& data) const {
    if (data.exposure.empty())
        return endpoint().allocationRatio.value_or(1);
    if (!(data.exposure[0] > 0 && data.exposure[1] > 0))
        throw NoResult("An arm has no exposure yet.");
    return data.exposure[0] / data.exposure[1];
}

double EventsModel::rateAt(double value, const Data& data) const {
    return exposureRatio(data) * value / (exposureRatio(data) * value + 1);
}

double EventsModel::valueAt(double rate, const Data& data) const {
    return rate / (1 - rate) / exposureRatio(data);
}

double EventsModel::plainEstimate(int events, int n) const {
    return std::log((events + 0.5) / (n - events + 0.5) / exposureRatio({}));
}

} // namespace midcourse
