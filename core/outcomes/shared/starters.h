#pragma once

#include "core/model/family.h"

namespace midcourse {

inline constexpr const char* vagueNote = "Adds almost nothing to the data";
inline constexpr const char* scepticalNote =
    "Centred on no benefit, with a 5% chance of an effect as large as the one planned for";
inline constexpr const char* enthusiasticNote = "Centred on the effect planned for, with a 5% chance of no benefit";

/// An endpoint with evenly spaced looks, an aim beyond `cut`, and a futility rule if it has an interim look.
Endpoint plannedEndpoint(const Intent& intent, Measure measure, double cut, const Size& finalSize);
/// The same with scenarios and regions from the value to beat to the one hoped for, and no prior yet.
Endpoint hopefulEndpoint(const Intent& intent, EndpointType type, Measure measure, Range hopes, const Size& size);
Regions regionsBetween(double cut, double hoped);
/// Turns an endpoint that is meant for safety into one that watches for harm under its first, vague prior.
Endpoint finished(Endpoint endpoint, const Intent& intent);

/// A finished endpoint with Jeffreys's prior alone, whose keys `prior` gives.
Endpoint withOnePrior(const Intent& intent, EndpointType type, Measure measure, const Size& size, Prior prior);

} // namespace midcourse
