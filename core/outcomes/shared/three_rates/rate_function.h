#pragma once

#include "core/numerics/beta.h"

#include <array>
#include <functional>

namespace midcourse {

using RateTriple = std::array<double, 3>;
using BetaTriple = std::array<Beta, 3>;

/// A function of three rates that is linear in each, held as its values at the corners of the unit cube. The first rate
/// is the highest bit of the index.
using Trilinear = std::array<double, 8>;
Trilinear trilinear(const std::function<double(double, double, double)>& formula);

struct TrilinearFraction {
    Trilinear top;
    Trilinear bottom; ///< never negative
};

/// A fraction of three rates, or the smaller of two. Given two of the rates, it exceeds any value on an interval of the
/// third, so its distribution under independent Betas is a double integral.
struct RateFunction {
    std::vector<TrilinearFraction> fractions;
    Range support;

    /// Not a number at 0/0.
    double operator()(const RateTriple& rates) const;
    /// Maps the support onto the whole line, keeping its order.
    double toLine(double x) const;
    double fromLine(double z) const;
    /// The slope of `fromLine`.
    double speed(double z) const;
};

/// Three independent Betas under a function of them. A Beta with one zero shape is a point mass.
class RateFunctionLaw {
public:
    /// Throws NoResult where zero shapes leave the function without a limit. `function` must outlive the law.
    RateFunctionLaw(const RateFunction& function, BetaTriple shapes);

    const RateFunction& function() const { return *function_; }
    const BetaTriple& shapes() const { return shapes_; }
    /// The only possible value, where zero shapes leave just one.
    std::optional<double> point() const { return point_; }
    /// A rough normal on the scale of `toLine`.
    Normal rough() const;

    /// The smaller tail is good to about seven digits of itself, or of `floor` if that is larger, which saves time.
    Tails tails(double x, double floor = 0) const;
    double density(double x, double floor = 0) const;
    /// The upper tail by a Gauss rule of `size` by `size` points: quick, and rough if `size` or a shape is small.
    double quickAbove(double x, int size) const;

private:
    const RateFunction* function_;
    BetaTriple shapes_;
    std::optional<double> point_;
};

} // namespace midcourse
