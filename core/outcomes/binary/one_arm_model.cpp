#include "core/outcomes/binary/one_arm_model.h"
#include "core/numerics/rate_distribution.h"
#include "core/outcomes/binary/binary_data.h"

namespace midcourse {

Traits OneArmModel::traits() const {
    return {.support = {0, 1},
            .discrete = true,
            .endpointKeys = {"lag"},
            .priorKeys = {"arms"},
            .dataFields = binaryFields(endpoint(), 1)};
}

void OneArmModel::checkPrior(const Prior& prior, bool forHarm, const Checker& check) const {
    if ((check / "arms").that(partOf<RatePriors>(prior).arms.size() == 1, "must hold one distribution"))
        checkRatePrior(mixtureOf(prior), forHarm, (check / "arms")[0]);
}

void OneArmModel::checkData(const Data& data, const Checker& check) const {
    checkBinaryLook(data, 1, check);
}

void OneArmModel::checkTruth(const Truth& truth, const Checker& check) const {
    if (truth.size() != 1)
        RateModel::checkTruth(truth, check);
    else if (!Range{0, 1}.contains(truth[0]))
        check.that(false, "must be a rate from 0 to 1", exactText(truth));
}

DistributionPtr OneArmModel::posterior(const Prior& prior, const Data& data) const {
    return std::make_shared<RateDistribution>(updatedMixture(prior, data));
}

DistributionPtr OneArmModel::oddsPosterior(const Prior& prior, const Data& data) const {
    return std::make_shared<RateDistribution>(updatedMixture(prior, data), 1);
}

Forecast OneArmModel::forecast(const Data& data, const Belief& belief, std::array<int, 2> more) const {
    CountMass count = finalCount(data, belief, data.n[0] + more[0]);
    count.first -= data.events[0];
    return {{1, {std::move(count), CountMass{}}}};
}

void OneArmModel::place(Data& data, const Size& size, int /*row*/, int column) const {
    data.n = size;
    data.events = {column};
}

} // namespace midcourse
