#pragma once

#include "core/outcomes/shared/three_rates/rate_function.h"

namespace midcourse {

/// The rates at which a function has one value, and the probability on each side of them. The rate that matters most
/// there is handled in closed form, which leaves a smooth integrand in the other two.
class LevelSurface {
public:
    enum class Part { Below, Above, Density };

    LevelSurface(const RateFunction& function, const BetaTriple& shapes, double value);

    /// The side that does not hold the mean rates, which is usually the less probable.
    Part farSide() const { return farSide_; }
    /// Good to about seven digits of itself or of `floor`, whichever is larger.
    double integral(Part part, double floor) const;
    double quickAbove(int size) const;

private:
    /// For each fraction, top - value · bottom and then bottom, at the corners of the rates not yet fixed.
    template <std::size_t Corners>
    using Slice = std::array<std::array<double, Corners>, 4>;

    void arrange(const Slice<8>& cube, const BetaTriple& shapes, std::array<int, 3> order);
    double alongLast(const Slice<2>& line, Part part) const;
    std::vector<double> firstKinks() const;
    void middleKinks(const Slice<4>& face, std::vector<double>& kinks) const;
    double integrateAt(Part part, double scale) const;

    std::size_t fractions_;
    Slice<8> cube_{};
    BetaTriple shapes_;
    double logNormaliser_ = 0; ///< of the last shape
    Part farSide_;
    double expected_ = 0; ///< a guess at the far side's probability
    double spread_ = 0;   ///< a guess at the function's standard deviation
};

} // namespace midcourse
