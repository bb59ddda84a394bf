#include "core/outcomes/shared/hierarchy/borrowing.h"

#include "core/numerics/mixture_fit.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/rate_distribution.h"
#include "core/outcomes/shared/hierarchy/centres.h"

namespace midcourse {
namespace {

constexpr int mostParts = 4;
constexpr double closeEnough = 0.005;

void requireSound(const Borrowing& borrowing) {
    std::vector<Problem> problems;
    const Checker check(problems);
    const auto& studies = borrowing.studies;
    (check / "studies").that(!studies.empty(), "needs at least one earlier study");
    (check / "studies").atMost(studies.size(), mostGroups);
    for (std::size_t i = 0; i < studies.size(); ++i) {
        const Checker at = (check / "studies")[i];
        const EarlierStudy& study = studies[i];
        const bool sized = (at / "n").counts({study.n}, 1) && (at / "n").that(study.n > 0, "must be above 0", "0");
        if (!borrowing.rates) {
            (at / "estimate").inside(study.estimate, {-1e9, 1e9});
            (at / "se").inside(study.se, {0, 1e9});
        } else if (sized) {
            (at / "events")
                .that(study.events >= 0 && study.events <= study.n,
                      "must be from 0 to the study’s " + groupedText(study.n) + " patients",
                      std::to_string(study.events));
        }
    }
    checkHeterogeneity(borrowing.heterogeneity,
                       {logitHeterogeneities.low / logitUnitSd, logitHeterogeneities.high / logitUnitSd},
                       check / "heterogeneity");
    (check / "vague_weight")
        .that(borrowing.vagueWeight >= 0 && borrowing.vagueWeight < 1, "must be from 0 to below 1",
              exactText(borrowing.vagueWeight));
    if (!problems.empty())
        throw Refusal(std::move(problems));
}

/// The pooled estimate, with the standard deviation that one patient would give it.
Normal unitInformation(const std::vector<EarlierStudy>& studies) {
    double patients = 0;
    double information = 0;
    double sum = 0;
    for (const EarlierStudy& study : studies) {
        patients += study.n;
        information += 1 / square(study.se);
        sum += study.estimate / square(study.se);
    }
    const Normal unit{sum / information, std::sqrt(patients / information)};
    for (std::size_t i = 0; i < studies.size(); ++i)
        if (!(std::abs(studies[i].estimate - unit.mean) < 100 * unit.sd) || studies[i].se < 1e-9)
            throw Refusal((FieldPath("studies")[i] / "se").text(), exactText(studies[i].se),
                          "is far too small for the differences between the estimates: check their units");
    return unit;
}

/// To a multiple of the power of ten below `precision`, so that the adopted prior can be written in a protocol.
double rounded(double value, double precision) {
    const double scale = std::pow(10, std::max(0.0, -std::floor(std::log10(precision))));
    return std::round(value * scale) / scale;
}

Beta rounded(Beta beta) {
    return {rounded(beta.a, beta.a / 1000), rounded(beta.b, beta.b / 1000)};
}

Normal rounded(Normal normal) {
    return {rounded(normal.mean, normal.sd / 1000), rounded(normal.sd, normal.sd / 1000)};
}

/// The fewest parts that follow the prediction closely, then the vague part.
template <class Shape>
Mixture<Shape> robustFit(const LineDensity& prediction, Weighted<Shape> vague, double& gap) {
    Mixture<Shape> mixture;
    gap = 1;
    for (int parts = 1; parts <= mostParts && gap > closeEnough; ++parts) {
        mixture = fittedMixture<Shape>(prediction, parts);
        gap = greatestGap(prediction, mixture);
    }
    for (auto& [weight, shape] : mixture) {
        weight = rounded(weight * (1 - vague.weight), 2e-4 * (1 - vague.weight));
        shape = rounded(shape);
    }
    if (vague.weight > 0)
        mixture.push_back({vague.weight, rounded(vague.shape)});
    return mixture;
}

Estimated estimated(const ScoreCurve& curve) {
    const double score = normalQuantile(0.975);
    return {curve.at(0), {curve.at(-score), curve.at(score)}};
}

} // namespace

Estimated estimatedRate(const ScoreCurve& logit) {
    const auto [median, interval] = estimated(logit);
    return {expit(median), {expit(interval.low), expit(interval.high)}};
}

Estimated rateAlone(int events, int n) {
    const RateDistribution posterior(updated({{1, {0.5, 0.5}}}, events, n));
    return {posterior.quantile(0.5), posterior.equalTails(0.95)};
}

BorrowedPrior borrow(const Borrowing& borrowing) {
    requireSound(borrowing);
    const bool rates = borrowing.rates;
    const Normal unit = rates ? Normal{0, logitUnitSd} : unitInformation(borrowing.studies);
    BorrowedPrior result;
    std::vector<GroupEvidence> groups;
    for (const EarlierStudy& study : borrowing.studies) {
        groups.push_back({study.events, study.n, study.estimate, rates ? 0 : study.se});
        const double reach = normalQuantile(0.975) * study.se;
        result.alone.push_back(rates ? rateAlone(study.events, study.n)
                                     : Estimated{study.estimate, {study.estimate - reach, study.estimate + reach}});
    }
    // Estimates have any unit, so their common mean gets a prior that is flat for all practical purposes.
    const Hierarchy hierarchy(groups, rates ? meanLogitPrior : Normal{unit.mean, 1e4 * unit.sd},
                              borrowing.heterogeneity * unit.sd);
    const auto summary = rates ? estimatedRate : estimated;
    for (std::size_t i = 0; i < groups.size(); ++i)
        result.shrunken.push_back(summary(hierarchy.shrunken(i).curve()));
    const LineDensity prediction = hierarchy.newGroup();
    result.predicted = summary(prediction.curve());
    for (const auto& [z, weight] : prediction.points())
        result.mean += weight * (rates ? expit(z) : z);
    for (const auto& [z, weight] : prediction.points())
        result.sd += weight * square((rates ? expit(z) : z) - result.mean);
    result.sd = std::sqrt(result.sd);

    if (rates) {
        result.rate = robustFit<Beta>(prediction, {borrowing.vagueWeight, {1, 1}}, result.gap);
        result.worth = effectiveSize(result.rate);
    } else {
        result.effect = robustFit<Normal>(prediction, {borrowing.vagueWeight, {result.mean, unit.sd}}, result.gap);
        result.worth = mixtureInformation(normalised(result.effect)) * square(unit.sd);
    }
    return result;
}

} // namespace midcourse
