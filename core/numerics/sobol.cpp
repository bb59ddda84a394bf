#include "core/numerics/sobol.h"

#include "core/numerics/random.h"

#include <bit>
#include <boost/random/sobol.hpp>

namespace midcourse {

std::vector<double> sobolPoints(std::size_t dimensions, std::size_t count) {
    const int spareBits = 64 - std::countr_zero(count);
    // Turning the same digits of every point keeps them even, and takes the first off the cube's corner.
    std::vector<std::uint64_t> turned(dimensions);
    std::ranges::generate(turned, Random(0, 0, 0));
    boost::random::sobol_engine<std::uint64_t, 64> sequence(dimensions); // it leaves out the first point, of zeros
    std::vector<double> points(dimensions * count);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const std::uint64_t digits = (i < dimensions ? 0 : sequence()) ^ turned[i % dimensions];
        points[i] = static_cast<double>(digits >> spareBits) / static_cast<double>(count);
    }
    return points;
}

} // namespace midcourse
