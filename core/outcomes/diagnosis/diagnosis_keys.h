#pragma once

#include "core/trial/data.h"

namespace midcourse {

struct DiagnosisPlan {
    using Owner = Endpoint;
    std::vector<double> planningRates; ///< what the design expects of each sample

    static void keys(auto& self, auto& key) { key("planning_rates", self.planningRates); }
    bool operator==(const DiagnosisPlan&) const = default;
};

struct DiagnosisPrior {
    using Owner = Prior;
    std::vector<BetaMixture> rates; ///< one for each sample

    static void keys(auto& self, auto& key) { key("rates", self.rates); }
    bool operator==(const DiagnosisPrior&) const = default;
};

/// The three samples of a diagnosis, in the order of its data: what is counted, and the rate's name.
struct DiagnosisSample {
    const char* counted;
    const char* rate;
};
inline constexpr std::array<DiagnosisSample, 3> diagnosisSamples{{{"Ill, in the population", "Prevalence"},
                                                                  {"Positive, if ill", "Sensitivity"},
                                                                  {"Positive, if well", "False positive rate"}}};

} // namespace midcourse
