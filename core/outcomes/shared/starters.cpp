#include "core/outcomes/shared/starters.h"

#include "core/trial/arms.h"

namespace midcourse {
namespace {

Side betterSide(const Intent& intent) {
    return intent.higherIsBetter ? Side::Above : Side::Below;
}

} // namespace

Endpoint plannedEndpoint(const Intent& intent, Measure measure, double cut, const Size& finalSize) {
    if (intent.interimLooks >= std::ranges::max(finalSize))
        throw NoResult("There must be fewer interim looks than patients or events.");
    const double guarantee = comparesArms(measure) ? 0.975 : 0.95;
    Endpoint endpoint{.name = intent.name,
                      .conclusions = {statementOn("Effective", betterSide(intent), cut, guarantee)}};
    endpoint.measure = measure;
    for (long long look = 1; look <= intent.interimLooks + 1; ++look) {
        Size& size = endpoint.plan.emplace_back();
        for (const int end : finalSize)
            size.push_back(static_cast<int>(end * look / (intent.interimLooks + 1)));
        if (size.size() == 2)
            size[0] = static_cast<int>(std::lround(size[0] * intent.allocationRatio));
    }
    if (intent.interimLooks > 0)
        endpoint.rules = {{.stop = Stop::Futility, .when = Quantity::Predictive, .of = "Effective", .below = {{0.05}}}};
    return endpoint;
}

Endpoint hopefulEndpoint(const Intent& intent, EndpointType type, Measure measure, Range hopes, const Size& size) {
    const auto [cut, hoped] = hopes;
    Endpoint endpoint = plannedEndpoint(intent, measure, cut, size);
    endpoint.type = type;
    endpoint.scenarios = {{"No benefit", {cut}}, {"As hoped", {hoped}}};
    endpoint.regions = regionsBetween(cut, hoped);
    return endpoint;
}

Regions regionsBetween(double cut, double hoped) {
    if (hoped > cut)
        return {{cut, hoped}, {"No benefit", "Some benefit", "As hoped or better"}};
    return {{hoped, cut}, {"As hoped or better", "Some benefit", "No benefit"}};
}

Endpoint finished(Endpoint endpoint, const Intent& intent) {
    if (!intent.safety)
        return endpoint;
    const double cut = endpoint.conclusions.front().cut();
    endpoint.priors.resize(1);
    endpoint.plan.clear();
    endpoint.scenarios.front().name = "No harm";
    endpoint.scenarios.back().name = "Harm";
    endpoint.regions = {{cut},
                        {intent.higherIsBetter ? "Harm" : "No harm", intent.higherIsBetter ? "No harm" : "Harm"}};
    endpoint.conclusions = {statementOn("Harmful", opposite(betterSide(intent)), cut, 0.95)};
    endpoint.rules = {{.stop = Stop::Harm, .when = Quantity::Posterior, .of = "Harmful", .atLeast = {{0.95}}}};
    return endpoint;
}

Endpoint withOnePrior(const Intent& intent, EndpointType type, Measure measure, const Size& size, Prior prior) {
    Endpoint endpoint = hopefulEndpoint(intent, type, measure, {intent.reference, intent.hoped}, size);
    prior.name = "Jeffreys";
    prior.note = vagueNote;
    endpoint.priors = {std::move(prior)};
    return finished(std::move(endpoint), intent);
}

} // namespace midcourse
