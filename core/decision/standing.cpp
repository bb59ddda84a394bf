#include "core/decision/standing.h"

namespace midcourse {

std::map<std::string, Standing> standingOf(const Results& results) {
    std::map<std::string, Standing> all;
    for (const EndpointResults& endpoint : results.endpoints) {
        const Stage& stage = endpoint.stage();
        if (!stage.data || endpoint.carried())
            continue;
        Standing& standing = all[endpoint.endpoint().name];
        standing.planned = stage.kind == Stage::Kind::Extra ? 0 : static_cast<int>(stage.reached);
        for (const Reading& reading : endpoint.advice().rules)
            standing.thresholds.push_back(
                reading.applies && reading.hasThreshold ? std::optional(reading.criterion.threshold) : std::nullopt);
        if (stage.kind == Stage::Kind::Final)
            std::ranges::transform(endpoint.protocol().claims, std::back_inserter(standing.levels), &Claim::level);
    }
    return all;
}

std::map<std::string, Standing> standingInFormat1(const Trial& trial) {
    return standingOf(Results(trial));
}

} // namespace midcourse
