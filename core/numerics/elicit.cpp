#include "core/numerics/elicit.h"

#include "core/numerics/beta.h"
#include "core/numerics/count_mass.h"
#include "core/numerics/rate_distribution.h"
#include "core/numerics/roots.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

void require(bool holds, const char* reason) {
    if (!holds)
        throw NoResult(reason);
}

/// Means from 1e-11 to as near 1, and worths from under 0.01 to three million patients.
constexpr Range searchedLogits{-25, 25};
constexpr Range searchedLogWorths{-5, 15};

/// The Beta of this worth for which `lowerMass`, which falls as the mean rises, is `target`.
template <class Mass>
Beta centred(double worth, const Mass& lowerMass, double target) {
    const auto at = [&](double centre) { return Beta{worth * expit(centre), worth * expit(-centre)}; };
    const auto centre = rootIfBracketed([&](double logit) { return lowerMass(at(logit)) - target; }, searchedLogits);
    require(centre.has_value(), "That value is too extreme for a prior to be centred on it.");
    return at(*centre);
}

/// Matches the first probability by the mean, and the second by the worth.
template <class Lower, class Upper>
Beta matched(const Lower& lower, const Upper& upper, Range probabilities, const char* failure) {
    const auto at = [&](double logWorth) { return centred(std::exp(logWorth), lower, probabilities.low); };
    const auto logWorth =
        rootIfBracketed([&](double tried) { return upper(at(tried)) - probabilities.high; }, searchedLogWorths);
    require(logWorth.has_value(), failure);
    return at(*logWorth);
}

} // namespace

Beta betaFromWorth(double mean, double patients) {
    require(mean > 0 && mean < 1, "The mean must be between 0 and 100%.");
    require(patients > 0, "The worth must be above 0.");
    return {mean * patients, patients - mean * patients};
}

Beta betaFromQuantiles(Range values, Range probabilities) {
    require(0 < values.low && values.low < values.high && values.high < 1,
            "The two rates must increase, between 0 and 100%.");
    require(0 < probabilities.low && probabilities.low < probabilities.high && probabilities.high < 1,
            "The two probabilities must increase, between 0 and 100%.");
    return matched([&](Beta beta) { return betaTails(beta, UnitPoint::at(values.low)).below; },
                   [&](Beta beta) { return betaTails(beta, UnitPoint::at(values.high)).below; }, probabilities,
                   "No Beta distribution has these two quantiles.");
}

Beta betaFromExpectedCounts(int n, Range counts, double level) {
    require(0 < counts.low && counts.low <= counts.high && counts.high < n,
            "The range must lie above 0 and below the number of patients.");
    require(level > 0 && level < 1, "The probability must be between 0 and 100%.");
    const auto upTo = [n](double count) {
        return [n, count](Beta beta) { return betaBinomialMass(n, {{1, beta}}).between(0, static_cast<int>(count)); };
    };
    return matched(upTo(counts.low - 1), upTo(counts.high), {(1 - level) / 2, (1 + level) / 2},
                   "Chance alone spreads the count wider than this, even if the rate were known. Widen the range.");
}

Beta betaFromPilot(int events, int n, double weight) {
    require(0 <= events && events <= n, "The pilot's count must be from 0 to its number of patients.");
    require(weight >= 0 && weight <= 1, "The discount must be from 0 to 100%.");
    return {0.5 + weight * events, 0.5 + weight * (n - events)};
}

Beta shareFromRatio(double median, double events, double allocationRatio) {
    require(median > 0, "The rate ratio must be above 0.");
    require(events > 0, "The worth must be above 0.");
    const UnitPoint share = UnitPoint::fromLogit(std::log(median * allocationRatio));
    return centred(events, [&](Beta beta) { return betaTails(beta, share).below; }, 0.5);
}

Beta reallocatedShare(Beta share, double factor) {
    if (!share.proper() || factor == 1)
        return share;
    return shareFromRatio(RateDistribution(BetaMixture{{1, share}}, 1).quantile(0.5), share.a + share.b, factor);
}

Normal normalFromTail(double centre, double far, double chance) {
    require(std::isfinite(centre) && std::isfinite(far) && centre != far,
            "The two effects must differ, and a ratio must be above 0.");
    require(chance > 0 && chance < 0.5, "The chance must be between 0 and 50%.");
    return {centre, std::abs(far - centre) / -normalQuantile(chance)};
}

} // namespace midcourse
