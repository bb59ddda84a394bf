#pragma once

#include "core/outcomes/events/events_keys.h"
#include "core/outcomes/shared/counts/rate_model.h"

namespace midcourse {

/// A rate ratio, from the first arm's share of all events.
class EventsModel : public RateModel {
public:
    using RateModel::RateModel;

    Traits traits() const override;
    std::unique_ptr<SimulatedOutcomes> simulated() const override;
    bool followsInTime() const override;
    void checkEndpoint(const Checker& check) const override;
    void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const override;
    void checkData(const Data& data, const Checker& check) const override;

    Size evaluated(const Data& data) const override { return {data.events.total()}; }
    bool outlastsEnrolment() const override { return !endpoint().plan.empty(); }
    Data beforeOutcomes(const Data& data) const override { return {.events = {0, 0}, .exposure = data.exposure}; }
    Endpoint asObserved(const Data& data) const override;
    std::unique_ptr<Model> exposedAs(std::span<const Data* const> looks) const override;

    DistributionPtr posterior(const Prior& prior, const Data& data) const override;
    void place(Data& data, const Size& size, int row, int column) const override;

    const BetaMixture& mixtureOf(const Prior& prior) const override { return partOf<SharePrior>(prior).share; }
    double rateAt(double value, const Data& data) const override;
    double valueAt(double rate, const Data& data) const override;

private:
    double plainEstimate(int events, int n) const override;
    double exposureRatio(const Data& data) const;
};

} // namespace midcourse
