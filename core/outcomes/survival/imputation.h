#pragma once

#include "core/outcomes/survival/survival_keys.h"
#include "core/outcomes/survival/weibull.h"

namespace midcourse {

/// One arm's patients, with times in units of the landmark.
struct WeibullArm {
    WeibullSample all;
    WeibullSample settled;       ///< those who have had the event, are lost, or have completed follow-up
    std::vector<double> waiting; ///< the log times of the others, minus infinity for a time of 0
    int patients = 0;
};

std::vector<WeibullArm> weibullArms(const Patients& patients, std::size_t arms, double landmark, double followUp);
WeibullStart weibullStart(const Prior& prior, std::size_t arm);
std::vector<WeibullPosterior> weibullPosteriors(const Prior& prior, const std::vector<WeibullArm>& arms);

/// How to complete a trial many times over.
struct Completion {
    std::vector<WeibullPosterior> source; ///< what the parameters are drawn from
    std::optional<double> truth{};        ///< the measure, if it is held fixed
    Size size;
    double followUp = 1; ///< in units of the landmark
    const Prior* judge = nullptr;
    int count = 0;
    unsigned seed = 0;
};

/// The final posterior of each arm, condensed to one gamma, for each completion. The seed alone decides them.
std::vector<std::vector<WeibullPosterior>> impute(const std::vector<WeibullArm>& arms, const Completion& completion);

} // namespace midcourse
