#pragma once

#include "core/decision/results.h"

namespace midcourse {

/// What an amendment of the design after a locked look did to the chance of a false success from there on. If it did
/// not rise, the type I error holds even if the results prompted the change (Müller and Schäfer, 2001).
struct ConditionalErrors {
    std::size_t look; ///< the last that was locked before the amendment
    Truth null;
    std::optional<double> original{}; ///< absent where the type of endpoint cannot give it
    std::optional<double> amended{};
};

/// The latest locked look, of those analysed, whose design differs from today's.
const Stage* lastBeforeAmendment(const EndpointResults& results);
/// Absent if there is no such look, or it was the final analysis.
std::optional<ConditionalErrors> conditionalErrors(const EndpointResults& results);

} // namespace midcourse
