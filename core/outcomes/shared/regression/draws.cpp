#include "core/outcomes/shared/regression/draws.h"

#include "core/numerics/job.h"
#include "core/numerics/random.h"
#include "core/numerics/sobol.h"
#include "core/numerics/special.h"

#include <Eigen/Cholesky>
#include <bit>
#include <numeric>

namespace midcourse::regression {

namespace {

// Both give a column for each pair. With the opposites, each row has the middles of twice as many strata of a normal.
Matrix sobolScores(Index axes, Index pairs) {
    const std::vector<double> corners = sobolPoints(axes, pairs);
    return Eigen::Map<const Matrix>(corners.data(), axes, pairs).unaryExpr([&](double corner) {
        return normalQuantile(corner + 0.25 / static_cast<double>(pairs));
    });
}

Matrix shuffledScores(Index axes, Index pairs) {
    std::vector<double> sizes(pairs);
    for (Index i = 0; i < pairs; ++i)
        sizes[i] = normalQuantile((static_cast<double>(i) + 0.5) / static_cast<double>(2 * pairs));
    Random random(0, pairs, 0);
    Matrix half(axes, pairs);
    for (Index j = 0; j < axes; ++j) {
        // Fisher and Yates's shuffle, since the library's differs between machines.
        for (Index i = pairs - 1; i > 0; --i)
            std::swap(sizes[i], sizes[random() % (i + 1)]);
        for (Index i = 0; i < pairs; ++i)
            half(j, i) = random() % 2 == 0 ? sizes[i] : -sizes[i];
    }
    return half;
}

} // namespace

// The first axes move only the first parameters. Those that the data hardly bound are the skewed ones, so in this order
// each long tail lies along an axis and drags nothing else with it.
Draws::Draws(const Likelihood& likelihood, const Ridge& centre)
    : likelihood_(likelihood), order_(centre.information.rows()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](Index i) { return centre.information(i, i); });
}

Matrix Draws::axesOn(const Ridge& ridge) const {
    const Index others = std::ssize(order_);
    const Eigen::LLT<Matrix> factor(Matrix(ridge.information(order_, order_)));
    if (factor.info() != Eigen::Success)
        throwNoConvergence();
    Matrix axes = Matrix::Zero(others + 1, others);
    for (Index j = 0; j < others; ++j) {
        const Vector axis = factor.matrixU().solve(Vector(Vector::Unit(others, j)));
        for (Index i = 0; i <= j; ++i)
            axes(order_[i], j) = axis[i];
    }
    return axes;
}

void Draws::followShape(const Ridge& centre) {
    if (followsShape())
        return;
    mirror_.resize(0);
    const Matrix axes = axesOn(centre);
    for (Index j = 0; j < axes.cols(); ++j) {
        checkpoint();
        shapes_.emplace_back(
            [&](double z) { return centre.height - likelihood_.logAt(centre.peak + z * axes.col(j)); });
    }
    matchMoments(centre);
}

// With hardly any event the posterior is a funnel, far wider than its slices through the peak. Student's distribution
// about the draws' own weighted moments then takes their place, for as long as that makes the weights of fresh ones
// more even.
void Draws::matchMoments(const Ridge& centre) {
    constexpr Index trialPairs = 128;
    constexpr double evenEnough = 0.7;
    constexpr int mostRounds = 5;
    constexpr double df = 8;
    Array weights;
    const auto evennessWith = [&](Index pairs) {
        draw(pairs);
        // One great weight would pass for the whole posterior.
        weights = relativeWeights(logWeightsOn(centre)).min(std::sqrt(count()));
        return square(weights.mean()) / weights.square().mean();
    };
    if (!(evennessWith(trialPairs) < evenEnough))
        return;
    const Index pairs = std::max(trialPairs, mostPairsFor(likelihood_) / 8);
    const AxisShape student([](double z) { return (df + 1) / 2 * std::log1p(z * z / (df - 1)); });
    double best = evennessWith(pairs);
    for (int round = 1; round <= mostRounds && best < evenEnough; ++round) {
        const Vector mean = points_ * Vector(weights / weights.sum());
        const Eigen::LLT<Matrix> factor(
            weightedSquares((points_.colwise() - mean).transpose(), weights / weights.sum()));
        if (factor.info() != Eigen::Success)
            return;
        const std::tuple before(shapes_, stretch_, shift_);
        std::ranges::fill(shapes_, student);
        stretch_ = factor.matrixL();
        shift_ = mean;
        const double evenness = evennessWith(pairs + round);
        if (!(evenness > best)) {
            std::tie(shapes_, stretch_, shift_) = before;
            return;
        }
        best = evenness;
    }
}

// Householder's reflection, which takes the nearest axis to that direction.
void Draws::stratifyFor(const Ridge& centre, const ParameterFunction& quantity) {
    const Matrix axes = axesOn(centre);
    const auto along = [&](Index axis, double score) {
        Vector point = score * Vector::Unit(axes.cols(), axis);
        place(point);
        return quantity(centre.peak + axes * point);
    };
    Vector slope(axes.cols());
    for (Index j = 0; j < axes.cols(); ++j)
        slope[j] = along(j, 1) - along(j, -1);
    if (!(slope.cwiseAbs().maxCoeff(&mirrored_) > 0))
        return;
    slope[mirrored_] += std::copysign(slope.norm(), slope[mirrored_]);
    mirror_ = slope.normalized();
}

double Draws::place(Vector& scores) const {
    if (shapes_.empty())
        return scores.squaredNorm() / 2;
    double depth = 0;
    for (Index j = 0; j < scores.size(); ++j) {
        const AxisShape::Point point = shapes_[j].quantile(normalTails(scores[j]).below);
        scores[j] = point.z;
        depth += point.depth;
    }
    if (stretch_.size() > 0)
        scores = shift_ + stretch_ * scores;
    return depth;
}

void Draws::draw(Index pairs) {
    constexpr double furtherReach = 1.5;
    const Index others = std::ssize(order_);
    // Too few of Sobol's points tie some axes to others.
    const Matrix half = std::has_single_bit<std::size_t>(pairs) && pairs >= 4 * others * others
                            ? sobolScores(others, pairs)
                            : shuffledScores(others, pairs);
    points_.resize(others, 2 * pairs);
    points_ << half, -half;
    depths_ = Array::Zero(2 * pairs);
    Vector point;
    for (Index i = 0; i < 2 * pairs; ++i) {
        point = points_.col(i);
        if (mirror_.size() > 0) {
            const double reach = followsShape() ? furtherReach : 1;
            depths_[i] = square(point[mirrored_]) * (1 - square(reach)) / 2;
            point[mirrored_] *= reach;
            point -= 2 * mirror_.dot(point) * mirror_;
        }
        depths_[i] += place(point);
        points_.col(i) = point;
    }
}

Array Draws::valuesOn(const Ridge& ridge, const ParameterFunction& function) const {
    const Matrix axes = axesOn(ridge);
    Array values(count());
    constexpr Index block = 64;
    parallelFor((count() + block - 1) / block, [&](std::size_t index) {
        Vector parameters;
        const Index first = block * static_cast<Index>(index);
        for (Index i = first; i < std::min(first + block, count()); ++i) {
            checkpoint();
            parameters = ridge.peak;
            parameters.noalias() += axes * points_.col(i);
            values[i] = function(parameters);
        }
    });
    return values;
}

Array Draws::logWeightsOn(const Ridge& ridge) const {
    return valuesOn(ridge, [&](const Vector& at) { return likelihood_.logAt(at); }) - ridge.height + depths_;
}

Index mostPairsFor(const Likelihood& likelihood) {
    constexpr double mostPairs = 16384;
    constexpr double mostMultiplications = 1e9;
    constexpr double fewestPairs = 16;
    return Index{1} << std::lround(
               std::log2(std::clamp(mostMultiplications / (2 * likelihood.cost()), fewestPairs, mostPairs)));
}

Array relativeWeights(const Array& logWeights) {
    const Array weights = (logWeights - logWeights.maxCoeff()).exp();
    return weights / weights.mean();
}

} // namespace midcourse::regression
