#pragma once

#include "core/outcomes/shared/starters.h"

namespace midcourse {

/// A planned endpoint with scenarios and regions from the value to beat to the one hoped for.
Endpoint scoreEndpoint(const Intent& intent, EndpointType type, Measure measure, Range hopes, const Size& size);
/// With `vague` first, then a sceptic and an enthusiast.
Endpoint withEffectPriors(const Intent& intent, EndpointType type, Measure measure, const Size& size, Prior vague);

} // namespace midcourse
