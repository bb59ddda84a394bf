#pragma once

#include "core/numerics/mixture.h"
#include "core/numerics/no_result.h"
#include "core/numerics/probability.h"
#include "core/numerics/range.h"
#include "core/numerics/square.h"

#include <optional>

namespace midcourse {

/// A point of [0, 1] with its complement and their logs, each exact even where another rounds to 0 or 1.
struct UnitPoint {
    double p;
    double q;
    double logP;
    double logQ;

    static UnitPoint at(double p);
    static UnitPoint fromLogit(double logit);
    UnitPoint flipped() const { return {q, p, logQ, logP}; }
};

/// `logNormaliser` is logBeta(a, b), which a caller with many points computes once. The shapes must be positive.
Tails betaTails(Beta beta, const UnitPoint& point, double logNormaliser);
Tails betaTails(Beta beta, const UnitPoint& point);
Tails betaTails(const BetaMixture& mixture, const UnitPoint& point);
double betaDensity(const BetaMixture& mixture, const UnitPoint& point);

/// The mean and standard deviation of the logit of a proper Beta.
Normal logitMoments(Beta beta);

bool isProper(const BetaMixture& mixture);
double mixtureMean(const BetaMixture& mixture);

/// The posterior after `events` of `n`, with weights that sum to 1. Throws NoResult where zero shapes leave no limit.
BetaMixture updated(const BetaMixture& prior, int events, int n);

/// What a prior is worth in patients: its expected local information ratio, which is a + b for a single Beta.
std::optional<double> effectiveSize(const BetaMixture& prior);

/// The probabilities of fewer than `k` events among `n` (below), and of `k` or more (above).
Tails binomialTails(int k, int n, double rate);

} // namespace midcourse
