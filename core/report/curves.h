#pragma once

#include "core/report/wording.h"

// Distributions as points of a figure.
namespace midcourse {

/// Where nearly all of a distribution lies, judged from its median and its central interval at `level`.
Range bulkOf(Range support, double median, Range interval, double level = 0.95);
Range bulkOf(const Distribution& distribution);
/// A range of the measure that holds all of these, with a margin, and reaches an end of the support that is near.
Range rangeAround(const std::vector<Range>& parts, Range support, const Scale& scale);
Axis measureAxis(const Wording& words, Range range);

/// Values across `range`, evenly spaced on the axis, more closely within `bulk`, and with each of `marks`.
std::vector<double> samplesOver(Range range, Range bulk, const Scale& scale, const std::vector<double>& marks = {});
/// In order of x, as shown. On a log axis the height is the density of the log, so that areas stay probabilities.
std::vector<Point> densityCurve(const Distribution& distribution, const std::vector<double>& samples,
                                const Scale& scale);
/// A hidden axis that fits the curves, apart from a spike at either end.
Axis densityAxis(const Figure& figure);

} // namespace midcourse
