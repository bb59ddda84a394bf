#pragma once

#include "core/outcomes/diagnosis/diagnosis_keys.h"
#include "core/outcomes/shared/three_rates/three_rate_model.h"

namespace midcourse {

/// A predictive value from three samples: of the prevalence, of the ill and of the well.
class DiagnosisModel final : public ThreeRateModel {
public:
    using ThreeRateModel::ThreeRateModel;

    Traits traits() const override;
    void checkEndpoint(const Checker& check) const override;
    void checkPrior(const Prior& prior, bool forHarm, const Checker& check) const override;
    void checkData(const Data& data, const Checker& check) const override;

    Data noData() const override { return {.n = Size::filled(3), .events = Size::filled(3)}; }

    std::optional<int> patientsEntered(const Data& /*data*/) const override { return std::nullopt; }

    const RateFunction& function() const override;
    Counts countsOf(const Data& data, std::size_t arm) const override;

protected:
    RateTriple plannedRates() const override;
    Data dataWith(const std::vector<Counts>& counts, const Data& counted) const override;
    std::size_t rateOfSample(std::size_t sample) const override { return (3 - sample) % 3; }
    RateMixtures priorRates(const Prior& prior, std::size_t arm) const override;
    Future futureTo(const Size& horizon, const Data& data, std::size_t arm) const override;
};

} // namespace midcourse
