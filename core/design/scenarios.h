#pragma once

#include "core/design/exact/operating.h"

// The true values at which a design is shown. The endpoint must have a conclusion.
namespace midcourse {

/// The aim's cut: success here is a type I error. Two arms take the control rate of the first scenario.
Truth nullTruth(const Model& model);
/// Where a rule spends error, or else `nullTruth`.
Truth errorNull(const Model& model);
/// The first scenario that lies beyond the aim's cut, or else a round value that the design would often detect.
Truth hopedTruth(const Model& model);
/// Evenly spaced values from where the aim is rarely concluded to where it nearly always is, in increasing order.
std::vector<Truth> truthsAround(const Model& model, int count);

/// Truths at the aim's cut for control rates across this range; for two binary arms.
std::vector<Truth> nullsOver(const Model& model, Range controlRates, int count);

struct WorstError {
    Truth at;
    double error = 0;
    std::vector<std::pair<double, double>> curve; ///< control rate and error, in order
};
/// The greatest type I error over the control rate, on a grid that is refined around its peak. Only two binary arms
/// that both enrol patients have one.
std::optional<WorstError> worstError(const Protocol& protocol, const Boundaries& boundaries, Futility futility);

/// The name of the proper prior that is worth least, or nothing if no prior has a worth.
std::string vaguestPrior(const Model& model);

/// A value near `value` with few digits, no farther off than about `tolerance`.
double roundValue(double value, double tolerance);

} // namespace midcourse
