#include "core/outcomes/ordinal/odds_model.h"

#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/scores/cases.h"
#include "core/outcomes/shared/scores/ratio_prior.h"

namespace midcourse {

void OddsModel::checkPrior(const Prior& prior, bool /*forHarm*/, const Checker& check) const {
    checkRatioPrior(prior, "the arms do not overlap", "odds ratio", check);
}

void OddsModel::checkTruth(const Truth& truth, const Checker& check) const {
    if (truth.size() == 1 && truth[0] > 0)
        check.inside(truth[0], {1e-9, 1e9});
    else
        OrdinalModel::checkTruth(truth, check);
}

RegressionPtr OddsModel::fitOf(const Data& data) const {
    return cache<RecentFits<RegressionPtr>>().of(data, [&] {
        const int count = static_cast<int>(levels().size());
        if (isAdjusted(endpoint(), data))
            return proportionalOddsRegression(casesOf(endpoint(), data).rows, count);
        const LevelTable table = tableOf(data);
        RegressionRows rows;
        for (const int arm : {0, 1})
            for (int level = 0; level < count; ++level) {
                rows.arm.push_back(arm);
                rows.outcome.push_back(level);
                rows.weight.push_back(table[arm][level]);
            }
        return proportionalOddsRegression(rows, count);
    });
}

double OddsModel::informationLeft() const {
    auto& left = cache<std::optional<double>>();
    if (!left)
        left = endpoint().adjust.explained > 0
                   ? informationAfterAdjusting(plannedShares(), *endpoint().adjust.explained)
                   : 1;
    return *left;
}

Normal OddsModel::estimateOf(const Data& data) const {
    if (!(rankScore(tableOf(data)).information > 0))
        throw NoResult("An odds ratio needs patients in both arms, and at two levels.");
    if (isAdjusted(endpoint(), data))
        return fitOf(data)->estimate();
    const auto fit = fitOdds(tableOf(data));
    return fit ? fit->logOdds : fitOf(data)->peakUnder(vague);
}

DistributionPtr OddsModel::posterior(const Prior& prior, const Data& data) const {
    if (isEmpty(data))
        return std::make_shared<NormalMixtureDistribution>(normalised(prior.effect), true);
    return std::make_shared<EffectPosterior>(fitOf(data), prior.effect);
}

Tails OddsModel::statement(const Prior& prior, const Data& data, double cut) const {
    return hasSimulatedCases(data) && !isEmpty(data) ? roughStatement(prior, data, cut)
                                                     : Model::statement(prior, data, cut);
}

double OddsModel::testScore(double cut, const Data& data) const {
    Score score = rankScore(tableOf(data));
    if (!(score.information > 0))
        throw NoResult("The test needs patients in both arms, and at two levels.");
    if (cut != 1 || isAdjusted(endpoint(), data))
        score = fitOf(data)->scoreAt(std::log(cut));
    if (!(score.information > 0))
        throw NoResult("The data say nothing of the odds ratio near this value.");
    return score.slope / std::sqrt(score.information);
}

double OddsModel::pValue(const Claim& claim, const Data& data) const {
    return shortOfCertain(onSide(normalTails(testScore(claim.cut, data)), claim.side));
}

Classical OddsModel::classical(const Claim& claim, const Data& data, double level) const {
    Classical all{{{claim.cut == 1 && !isAdjusted(endpoint(), data) ? "Wilcoxon–Mann–Whitney test" : "Score test",
                    pValue(claim, data)}}};
    if (fitOdds(tableOf(data))) {
        const Classical wald = waldReading(claim, data, level);
        const std::string reading = "A normal approximation, which is poor with few patients";
        all.tests.push_back({"Wald test", wald.tests.front().p, reading});
        all.intervals.push_back({"Proportional odds, Wald", wald.intervals.front().range, reading});
    }
    return all;
}

Chance OddsModel::predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    return predictFromScore(*this, claim, data, belief, horizon);
}

} // namespace midcourse
