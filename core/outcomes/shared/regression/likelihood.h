#pragma once

#include "core/outcomes/shared/regression/regression.h"

#include <Eigen/Core>

namespace midcourse::regression {

using Array = Eigen::ArrayXd;
using Index = Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

struct Expansion {
    double value = 0;
    Vector gradient{};
    Matrix information{}; ///< minus the Hessian, at least where the gradient is zero
};

/// A model's log likelihood, with the log prior of every parameter but the arm's coefficient. The parameters are the
/// model's own, then one for each column, and last the arm's.
class Likelihood {
public:
    virtual ~Likelihood() = default;

    virtual Vector start() const = 0;
    double logAt(const Vector& parameters) const;
    Expansion expandAt(const Vector& parameters) const;
    /// Roughly the multiplications in one `logAt`.
    double cost() const;

    /// The log odds or log hazard of each row, without the model's own parameters.
    Array predictor(const Vector& parameters) const { return design_ * parameters.tail(design_.cols()); }

protected:
    /// Takes these of the rows, in this order. The place −1 makes a row of zeros.
    Likelihood(const RegressionRows& rows, const std::vector<Index>& order);

    /// The columns, and last the arm.
    const Matrix& design() const { return design_; }
    /// These two leave out the columns' priors.
    virtual double ownLogAt(const Vector& parameters) const = 0;
    virtual Expansion ownExpansion(const Vector& parameters) const = 0;

private:
    Matrix design_;
};

/// The sum over rows of the weight times the outer product of the row.
Matrix weightedSquares(const Matrix& rows, const Array& weights);
/// 0 to the number of rows, less one.
std::vector<Index> everyRow(const RegressionRows& rows);

} // namespace midcourse::regression
