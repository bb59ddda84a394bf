#pragma once

#include "core/outcomes/shared/regression/regression.h"
#include "core/trial/trial.h"

#include <deque>

// A look's patients and the covariates of the plan, as a regression takes them.
namespace midcourse {

/// The patients behind a simulated look's data, where they were given covariates. It is never saved.
struct SimulatedCases {
    using Owner = Data;
    std::shared_ptr<const RegressionRows> rows;
    bool operator==(const SimulatedCases&) const = default;
};
inline bool hasSimulatedCases(const Data& data) {
    return partOf<SimulatedCases>(data).rows != nullptr;
}

/// Totals have no covariates. Those of a simulated trial, or of a look from before an amendment, get the crude model.
inline bool isAdjusted(const Endpoint& endpoint, const Data& data) {
    return endpoint.adjusted() && (data.imported || hasSimulatedCases(data));
}

struct Cases {
    RegressionRows rows;
    std::vector<std::string> remarks; ///< on covariates that are missing, constant or collinear
};
/// Of those with a result. Throws NoResult if a covariate was not read, or the covariates tell the arm.
Cases casesOf(const Endpoint& endpoint, const Data& data);

/// What has been worked out from the data last asked about: the history of a trial goes back and forth among its looks.
template <class Fit>
class RecentFits {
public:
    Fit& of(const Data& data, const std::invocable auto& make) {
        constexpr std::size_t mostKept = 8;
        for (auto& [seen, fit] : fits_)
            if (seen == data)
                return fit;
        fits_.emplace_front(data, make());
        if (fits_.size() > mostKept)
            fits_.pop_back();
        return fits_.front().second;
    }

private:
    std::deque<std::pair<Data, Fit>> fits_;
};

} // namespace midcourse
