#include "core/numerics/sampling_tails.h"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/gamma.hpp>

namespace midcourse {
namespace {

namespace policies = boost::math::policies;
using Policy = policies::policy<policies::promote_double<false>, policies::overflow_error<policies::ignore_error>>;
using Student = boost::math::students_t_distribution<double, Policy>;

} // namespace

Tails studentTails(double t, double df) {
    constexpr double squareOverflows = 1e150;
    const double smaller = std::abs(t) > squareOverflows ? 0 : cdf(Student(df), -std::abs(t));
    return t < 0 ? Tails{smaller, 1 - smaller} : Tails{1 - smaller, smaller};
}

double studentDensity(double t, double df) {
    return pdf(Student(df), t);
}

double studentQuantile(double p, double df) {
    if (p <= 0 || p >= 1)
        return p <= 0 ? -infinity : infinity;
    return quantile(Student(df), p);
}

Tails gammaTails(double x, double shape) {
    if (x <= 0 || x == infinity)
        return x <= 0 ? Tails{0, 1} : Tails{1, 0};
    const double smaller =
        x < shape ? boost::math::gamma_p(shape, x, Policy()) : boost::math::gamma_q(shape, x, Policy());
    return x < shape ? Tails{smaller, 1 - smaller} : Tails{1 - smaller, smaller};
}

double gammaDensity(double x, double shape) {
    return x <= 0 || x == infinity ? 0 : boost::math::gamma_p_derivative(shape, x, Policy());
}

} // namespace midcourse
