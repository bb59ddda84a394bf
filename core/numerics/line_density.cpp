#include "core/numerics/line_density.h"

#include "core/numerics/trapezoid.h"

namespace midcourse {

// The trapezoid rule in t, where z = centre + 2 sd sinh t.
LineDensity::LineDensity(const NormalMixture& mixture, const std::function<double(double)>& logFactor, Normal bulk) {
    constexpr double step = 0.04;
    constexpr int fewestNodes = 20; // each way, to pass the bulk
    constexpr double negligibleNode = 1e-12;
    constexpr double underflowScore = 37;
    const double reference = logFactor(bulk.mean);
    double total = 0;
    visitNodesOutwards([&](int i) {
        const double z = bulk.mean + 2 * bulk.sd * std::sinh(i * step);
        double height = 0;
        for (const auto& [weight, normal] : mixture)
            if (const double score = (z - normal.mean) / normal.sd; std::abs(score) < underflowScore)
                height += weight / normal.sd * std::exp(-score * score / 2);
        const double spacing = 2 * bulk.sd * std::cosh(i * step) * step;
        const double mass = height * std::exp(logFactor(z) - reference) * spacing;
        spacings_.insert(i < 0 ? spacings_.begin() : spacings_.end(), spacing);
        points_.insert(i < 0 ? points_.begin() : points_.end(), {z, mass});
        total += mass;
        return std::abs(i) <= fewestNodes || mass > negligibleNode * total;
    });
    if (!(total > 0 && total < infinity))
        throwNoConvergence();
    for (QuadratureNode& point : points_)
        point.weight /= total;
}

ScoreCurve LineDensity::curve() const {
    const auto mass = [&](std::ptrdiff_t i) { return i < 0 || i >= std::ssize(points_) ? 0 : points_[i].weight; };
    constexpr double leastTail = 1e-9; // a thousand times what the nodes leave out
    std::vector<ScoreCurve::Knot> knots;
    double below = 0;
    for (std::ptrdiff_t i = 0; i < std::ssize(points_); ++i) {
        // Euler and Maclaurin's end correction, with central differences for the derivatives.
        const double tail =
            below + mass(i) / 2 - 41 * (mass(i + 1) - mass(i - 1)) / 720 + 11 * (mass(i + 2) - mass(i - 2)) / 1440;
        below += mass(i);
        if (tail > leastTail && tail < 1 - leastTail)
            knots.push_back(ScoreCurve::Knot::of(points_[i].position, {tail, 1 - tail}, mass(i) / spacings_[i]));
    }
    return ScoreCurve(knots);
}

} // namespace midcourse
