#pragma once

#include "core/design/exact/operating.h"

namespace midcourse {

/// For one binary arm, the posterior under the Jeffreys prior of the sequential design: the usual one times the root of
/// the expected size at each rate. It refers to the protocol and the boundaries.
DistributionPtr stoppingRulePosterior(const Protocol& protocol, const Boundaries& boundaries, int events, int n);

} // namespace midcourse
