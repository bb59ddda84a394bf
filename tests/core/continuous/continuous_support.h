#pragma once

#include "core/design/exact/operating.h"
#include "tests/core/support.h"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_real_distribution.hpp>

namespace midcourse {

/// A trial with the model and the protocol of its one endpoint.
struct Modelled {
    explicit Modelled(Trial given)
        : trial(std::move(given)), model(makeModel(trial, trial.endpoints.front())),
          protocol(*model, plannedTimetable(*model)) {}

    const Prior& prior(std::size_t index = 0) const { return model->endpoint().priors[index]; }
    const Data& data() const { return *trial.looks.back().find(model->endpoint().name); }
    const Claim& aim() const { return protocol.claims.front(); }
    Performance under(const Belief& belief) const { return operate(protocol, Boundaries(protocol), {belief}).front(); }
    Performance at(double truth) const { return under({nullptr, {truth}}); }

    Trial trial;
    std::unique_ptr<Model> model;
    Protocol protocol;
};

class SeededDraws {
public:
    explicit SeededDraws(unsigned seed) : engine_(seed) {}

    double normal(double mean = 0, double sd = 1) { return boost::random::normal_distribution<>(mean, sd)(engine_); }
    double uniform(double low = 0, double high = 1) {
        return boost::random::uniform_real_distribution<>(low, high)(engine_);
    }
    double exponential() { return boost::random::exponential_distribution<>()(engine_); }
    double gamma(double shape) { return boost::random::gamma_distribution<>(shape)(engine_); }
    double chiSquare(double df) { return 2 * gamma(df / 2); }

private:
    boost::random::mt19937 engine_;
};

/// Four standard errors of a share among so many simulated trials.
inline double simulationSlack(double share, double trials) {
    return 4 * std::sqrt(std::max(share * (1 - share), 1 / trials) / trials);
}

/// The share of an unnormalised density that lies below `cut`, by the midpoint rule on each side of it.
template <class Density>
double bruteShareBelow(const Density& density, double cut, double reach, int steps = 4000) {
    std::array<double, 2> sides{};
    for (int i = -steps; i < steps; ++i)
        sides[i < 0 ? 0 : 1] += density(cut + (i + 0.5) * reach / steps);
    return sides[0] / (sides[0] + sides[1]);
}

} // namespace midcourse
