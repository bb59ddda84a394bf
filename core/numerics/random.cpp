#include "core/numerics/random.h"

#include "core/numerics/probability.h"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

namespace midcourse {

double Random::normal() {
    return boost::random::normal_distribution<>()(*this);
}

double Random::exponential() {
    return boost::random::exponential_distribution<>()(*this);
}

// On the log scale, since a gamma variable of a small shape underflows.
double Random::beta(double a, double b) {
    const auto logGamma = [this](double shape) {
        const double raised = boost::random::gamma_distribution<>(shape + 1)(*this);
        return std::log(raised) - exponential() / shape;
    };
    const double first = logGamma(a);
    return expit(first - logGamma(b));
}

} // namespace midcourse
