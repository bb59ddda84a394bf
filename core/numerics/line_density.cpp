#include "core/numerics/line_density.h"

namespace midcourse {

// The trapezoid rule in t, where z = centre + 2 sd sinh t.
LineDensity::LineDensity(const NormalMixture& mixture, const std::function<double(double)>& logFactor, Normal bulk) {
    constexpr double step = 0.04;
    const double reference = logFactor(bulk.mean);
    double total = 0;
    for (const int direction : {-1, 1}) {
        for (int i = direction > 0 ? 1 : 0; i < 1000; ++i) {
            const double z = bulk.mean + 2 * bulk.sd * std::sinh(direction * i * step);
            double height = 0;
            for (const auto& [weight, normal] : mixture)
                if (const double score = (z - normal.mean) / normal.sd; std::abs(score) < 37)
                    height += weight / normal.sd * std::exp(-score * score / 2);
            spacings_.push_back(2 * bulk.sd * std::cosh(i * step) * step);
            points_.push_back({z, height * std::exp(logFactor(z) - reference) * spacings_.back()});
            total += points_.back().weight;
            if (i > 20 && !(points_.back().weight > 1e-12 * total))
                break;
        }
        if (direction < 0) {
            std::ranges::reverse(points_);
            std::ranges::reverse(spacings_);
        }
    }
    for (QuadratureNode& point : points_)
        point.weight /= total;
}

ScoreCurve LineDensity::curve() const {
    const auto mass = [&](std::ptrdiff_t i) { return i < 0 || i >= std::ssize(points_) ? 0 : points_[i].weight; };
    std::vector<ScoreCurve::Knot> knots;
    double below = 0;
    for (std::ptrdiff_t i = 0; i < std::ssize(points_); ++i) {
        // Euler and Maclaurin's end correction, with central differences for the derivatives.
        const double tail =
            below + mass(i) / 2 - 41 * (mass(i + 1) - mass(i - 1)) / 720 + 11 * (mass(i + 2) - mass(i - 2)) / 1440;
        below += mass(i);
        if (tail > 1e-9 && tail < 1 - 1e-9)
            knots.push_back(ScoreCurve::Knot::of(points_[i].position, {tail, 1 - tail}, mass(i) / spacings_[i]));
    }
    return ScoreCurve(knots);
}

} // namespace midcourse
