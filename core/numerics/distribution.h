#pragma once

#include "core/numerics/mixture.h"
#include "core/numerics/no_result.h"
#include "core/numerics/probability.h"
#include "core/numerics/range.h"
#include "core/numerics/square.h"

#include <memory>
#include <optional>
#include <vector>

namespace midcourse {

/// Maps a support onto the whole line: a logit between two ends, a log beside one, and the identity otherwise.
struct Unbounding {
    Range support;

    double toLine(double x) const;
    double fromLine(double z) const;
};

/// What is believed about one number. A model supplies the first five functions; every summary follows from them.
class Distribution {
public:
    virtual ~Distribution() = default;

    virtual Range support() const = 0;
    virtual Tails tails(double x) const = 0;
    virtual double density(double x) const = 0;
    /// Absent where it is infinite or undefined.
    virtual std::optional<double> mean() const = 0;
    /// A rough normal mixture on the scale of `Unbounding`, which tells searches and plots where to look.
    virtual NormalMixture sketch() const = 0;

    /// False where a zero shape has left a point mass.
    virtual bool proper() const { return true; }
    /// The weights of a mixture's parts; empty for any other distribution.
    virtual std::vector<double> weights() const { return {}; }
    virtual double quantile(double probability) const;
    /// Absent where the density has no single highest point.
    virtual std::optional<double> mode() const;

    Range equalTails(double level) const { return {quantile((1 - level) / 2), quantile((1 + level) / 2)}; }
    /// The shortest set with this probability, in several pieces if the density has several peaks.
    std::vector<Range> highestDensity(double level) const;
    /// The probability between each pair of neighbouring cuts, and beyond the outer ones.
    std::vector<double> regions(const std::vector<double>& cuts) const;
};

using DistributionPtr = std::shared_ptr<const Distribution>;

} // namespace midcourse
