#include "core/outcomes/shared/scores/score_starters.h"
#include "core/numerics/elicit.h"

namespace midcourse {

Endpoint scoreEndpoint(const Intent& intent, EndpointType type, Measure measure, Range hopes, const Size& size) {
    const auto [cut, hoped] = hopes;
    if (cut == hoped)
        throw NoResult("The value hoped for must differ from the one to beat.");
    if (isRatio(measure) && std::min(cut, hoped) <= 0)
        throw NoResult("A ratio must be above 0.");
    return hopefulEndpoint(intent, type, measure, hopes, size);
}

Endpoint withEffectPriors(const Intent& intent, EndpointType type, Measure measure, const Size& size, Prior vague) {
    Endpoint endpoint = scoreEndpoint(intent, type, measure, {intent.reference, intent.hoped}, size);
    const double cut = isRatio(measure) ? std::log(intent.reference) : intent.reference;
    const double hoped = isRatio(measure) ? std::log(intent.hoped) : intent.hoped;
    endpoint.priors = {
        std::move(vague),
        {.name = "Sceptical", .effect = {{1, normalFromTail(cut, hoped, 0.05)}}, .note = scepticalNote},
        {.name = "Enthusiastic", .effect = {{1, normalFromTail(hoped, cut, 0.05)}}, .note = enthusiasticNote}};
    return endpoint;
}

} // namespace midcourse
