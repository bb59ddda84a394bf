#include "core/conduct/proportions.h"

#include "core/numerics/special.h"

namespace midcourse {

Range scoreInterval(Proportion proportion) {
    static const double z = normalQuantile(0.975);
    const auto [x, n] = proportion;
    const double centre = (x + z * z / 2) / (n + z * z);
    const double reach = z * std::sqrt(1.0 * x * (n - x) / n + z * z / 4) / (n + z * z);
    return {x == 0 ? 0 : centre - reach, x == n ? 1 : centre + reach};
}

Range differenceInterval(Proportion first, Proportion second) {
    const Range one = scoreInterval(first);
    const Range other = scoreInterval(second);
    const double difference = first.value() - second.value();
    return {difference - std::hypot(first.value() - one.low, other.high - second.value()),
            difference + std::hypot(one.high - first.value(), second.value() - other.low)};
}

} // namespace midcourse
