#include "core/outcomes/survival/imputation.h"

#include "core/numerics/job.h"
#include "core/numerics/sampling_tails.h"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/seed_seq.hpp>
#include <boost/random/uniform_01.hpp>

namespace midcourse {
namespace {

using Engine = boost::random::mt19937_64;

struct Parameters {
    double shape;
    double hazard;
};

template <class Weight>
const WeibullPosterior::Node& drawNode(const WeibullPosterior& arm, const Weight& weightOf, Engine& engine) {
    double total = 0;
    for (const auto& node : arm.nodes)
        total += weightOf(node);
    double left = total * boost::random::uniform_01<>()(engine);
    for (const auto& node : arm.nodes) {
        left -= weightOf(node);
        if (left <= 0)
            return node.shape;
    }
    return arm.nodes.front().shape;
}

Parameters drawParameters(const WeibullPosterior& arm, Engine& engine) {
    const auto& node = drawNode(arm, [](const auto& each) { return each.weight; }, engine);
    return {node.shape, boost::random::gamma_distribution<>(arm.events)(engine) / node.rate};
}

Parameters drawGivenSurvival(const WeibullPosterior& arm, double survival, Engine& engine) {
    const double hazard = -std::log(std::clamp(survival, 1e-9, 1 - 1e-9));
    const auto weightOf = [&](const auto& node) {
        return node.weight * node.shape.rate * gammaDensity(hazard * node.shape.rate, arm.events);
    };
    return {drawNode(arm, weightOf, engine).shape, hazard};
}

/// A patient's cumulative hazard goes on from its value so far by a unit exponential.
void complete(const WeibullArm& arm, int size, Parameters truth, double logEnd, Engine& engine, WeibullSample& sample) {
    sample = arm.settled;
    const double end = std::exp(truth.shape * logEnd);
    double completers = 0;
    const auto follow = [&](double sofar) {
        const double power = sofar + boost::random::exponential_distribution<>()(engine) / truth.hazard;
        if (power < end)
            sample.add(std::log(power) / truth.shape, true);
        else
            ++completers;
    };
    for (const double logTime : arm.waiting)
        follow(std::exp(truth.shape * logTime));
    for (int patient = arm.patients; patient < size; ++patient)
        follow(0);
    sample.logTimes.push_back({completers, logEnd});
}

} // namespace

std::vector<WeibullArm> weibullArms(const Patients& patients, std::size_t count, double landmark, double followUp) {
    // A Weibull density has no finite value at 0, so an event there counts at half the earliest other time.
    double earliest = landmark;
    for (const double time : patients.time)
        earliest = time > 0 ? std::min(earliest, time) : earliest;
    std::vector<WeibullArm> arms(count);
    for (std::size_t i = 0; i < patients.time.size(); ++i) {
        WeibullArm& arm = arms[patients.armOf(i)];
        const bool event = patients.event[i] == 1;
        const double time = event && patients.time[i] == 0 ? earliest / 2 : patients.time[i];
        const double logTime = std::log(time) - std::log(landmark);
        ++arm.patients;
        if (time > 0)
            arm.all.add(logTime, event);
        if (patients.observed(i) && isBefore(time, followUp))
            arm.waiting.push_back(logTime);
        else if (time > 0)
            arm.settled.add(logTime, event);
    }
    return arms;
}

// The mean of exp(−H) under a gamma is (exposure / (exposure + 1)) to the power of its events.
WeibullStart weibullStart(const Prior& prior, std::size_t arm) {
    const WeibullPrior own = partOf<WeibullPriors>(prior).weibullOf(arm);
    return {own.events, 1 / std::expm1(-std::log(own.survival) / own.events), own.logShape()};
}

std::vector<WeibullPosterior> weibullPosteriors(const Prior& prior, const std::vector<WeibullArm>& arms) {
    std::vector<WeibullPosterior> posteriors;
    posteriors.reserve(arms.size());
    for (std::size_t arm = 0; arm < arms.size(); ++arm)
        posteriors.push_back(weibullPosterior(weibullStart(prior, arm), arms[arm].all));
    return posteriors;
}

std::vector<std::vector<WeibullPosterior>> impute(const std::vector<WeibullArm>& arms, const Completion& completion) {
    constexpr std::size_t batch = 100;
    std::vector<std::vector<WeibullPosterior>> finals(completion.count);
    parallelFor((finals.size() + batch - 1) / batch, [&](std::size_t index) {
        boost::random::seed_seq seeds{completion.seed, static_cast<unsigned>(index)};
        Engine engine(seeds);
        WeibullSample sample;
        for (std::size_t i = index * batch; i < std::min(finals.size(), (index + 1) * batch); ++i) {
            finals[i].resize(arms.size());
            // The last arm comes first, since a fixed difference is measured from it.
            double control = 0;
            for (std::size_t arm = arms.size(); arm-- > 0;) {
                const Parameters truth =
                    arm == 0 && completion.truth
                        ? drawGivenSurvival(completion.source[arm], control + *completion.truth, engine)
                        : drawParameters(completion.source[arm], engine);
                control = std::exp(-truth.hazard);
                complete(arms[arm], completion.size[arm], truth, std::log(completion.followUp), engine, sample);
                finals[i][arm] =
                    weibullPosterior(weibullStart(*completion.judge, arm), sample, WeibullGrid::Quick).condensed();
            }
        }
    });
    return finals;
}

} // namespace midcourse
