#include "core/model/family.h"

namespace midcourse {
namespace {

Conclusion concluding(std::string name, bool above, double cut, double guarantee) {
    Conclusion conclusion{.name = std::move(name), .guarantee = guarantee};
    (above ? conclusion.above : conclusion.below) = cut;
    return conclusion;
}

} // namespace

const std::vector<Family>& families() {
    static const std::vector<Family> all = [] {
        std::vector<Family> list;
        for (const auto& group : {countFamilies(), continuousFamilies(), tableFamilies()})
            list.insert(list.end(), group.begin(), group.end());
        return list;
    }();
    return all;
}

const Family* familyOf(const Trial& trial, const Endpoint& endpoint) {
    for (const Family& family : families())
        if (family.type == endpoint.type && family.arms == trial.arms.size() &&
            std::ranges::count(family.measures, endpoint.measure) > 0)
            return &family;
    return nullptr;
}

std::unique_ptr<Model> makeModel(const Trial& trial, const Endpoint& endpoint) {
    const Family* family = familyOf(trial, endpoint);
    if (!family)
        throw Refusal("measure", std::string(spell(endpoint.measure)), "does not suit this type of endpoint");
    return family->model(trial, endpoint);
}

Endpoint plannedEndpoint(const Intent& intent, double cut, const Size& finalSize) {
    Size half;
    for (const int size : finalSize)
        half.push_back(size / 2);
    const double guarantee = finalSize.size() == 1 && cut == intent.reference && cut != 1 ? 0.95 : 0.975;
    return {.name = intent.name,
            .plan = {half, finalSize},
            .conclusions = {concluding("Effective", intent.higherIsBetter, cut, guarantee),
                            concluding("Ineffective", !intent.higherIsBetter, cut, guarantee)},
            .rules = {{.stop = Stop::Futility, .when = Quantity::Predictive, .of = "Effective", .below = {{0.05}}}}};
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
    endpoint.scenarios.clear();
    endpoint.regions = {{cut},
                        {intent.higherIsBetter ? "Harm" : "No harm", intent.higherIsBetter ? "No harm" : "Harm"}};
    endpoint.conclusions = {concluding("Harmful", !intent.higherIsBetter, cut, 0.95)};
    endpoint.rules = {{.stop = Stop::Harm, .when = Quantity::Posterior, .of = "Harmful", .atLeast = {{0.95}}}};
    return endpoint;
}

} // namespace midcourse
