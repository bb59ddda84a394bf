#pragma once

#include "core/outcomes/shared/counts/contrast.h"
#include "core/trial/endpoint.h"

namespace midcourse {

/// The score statistic for a contrast equal to `value`, with the rates that are likeliest under that constraint
/// (Farrington and Manning). It is 0 where the data carry no information.
double scoreStatistic(Contrast contrast, double value, const PerArm<int>& events, const PerArm<int>& n);
Range scoreInterval(Contrast contrast, const PerArm<int>& events, const PerArm<int>& n, double level);

struct ExactTest {
    double inclusive;
    double exclusive;
};
/// One-sided, for a first rate on this side of the second.
ExactTest fisherTest(const PerArm<int>& events, const PerArm<int>& n, Side side);

} // namespace midcourse
