#pragma once

#include "core/outcomes/shared/starters.h"

namespace midcourse {

/// As `hopefulEndpoint`, but throws NoResult if the two values are equal, or a ratio is not above 0.
Endpoint scoreEndpoint(const Intent& intent, EndpointType type, Measure measure, Range hopes, const Size& size);
/// With `vague` first, then a sceptic and an enthusiast.
Endpoint withEffectPriors(const Intent& intent, EndpointType type, Measure measure, const Size& size, Prior vague);

} // namespace midcourse
