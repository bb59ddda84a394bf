#pragma once

#include "core/model/model.h"

#include <functional>

namespace midcourse {

/// A threshold with the results that meet it.
struct Level {
    double threshold = 0;
    Range beside; ///< the attainable values on either side; any threshold between them gives the same region
    Boundary region;
};

/// The criterion's threshold, moved midway between the attainable values beside it.
Level levelOf(const Model& model, const Size& size, const Criterion& criterion, const Boundary& near = {});

/// The level that lets most results meet the criterion while `error`, which grows with them, stays within `budget`.
/// Absent if only a level that nothing meets would do.
std::optional<Level> mostLenient(const Model& model, const Size& size, Criterion criterion,
                                 const std::function<double(const Level&)>& error, double budget);

/// How hard a probability threshold is to meet, as a normal score, and back.
double strictness(const Criterion& criterion, double threshold);
double thresholdAt(const Criterion& criterion, double strictness);
/// The strictness of the two attainable values beside a level.
Range strictnessBeside(const Criterion& criterion, const Level& level);

} // namespace midcourse
