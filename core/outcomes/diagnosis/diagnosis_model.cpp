#include "core/outcomes/diagnosis/diagnosis_model.h"

#include "core/outcomes/shared/counts/rate_model.h"

namespace midcourse {
namespace {

/// Every combination of the three mixtures' parts is an integral of its own.
constexpr std::size_t mostCombinations = 64;

/// The rates are the prevalence, the positives among the well, and the positives among the ill.
const RateFunction& diagnosisFunction(Measure measure) {
    static const RateFunction positive{
        {{trilinear([](double ill, double, double hit) { return ill * hit; }),
          trilinear([](double ill, double alarm, double hit) { return ill * hit + (1 - ill) * alarm; })}},
        {0, 1}};
    static const RateFunction negative{
        {{trilinear([](double ill, double alarm, double) { return (1 - ill) * (1 - alarm); }),
          trilinear([](double ill, double alarm, double hit) { return (1 - ill) * (1 - alarm) + ill * (1 - hit); })}},
        {0, 1}};
    return measure == Measure::PositivePredictiveValue ? positive : negative;
}

/// A file lists the ill before the well; the function takes them the other way round.
template <class Pick>
auto inFunctionOrder(const Pick& pick) {
    return std::array{pick(0), pick(2), pick(1)};
}

} // namespace

Traits DiagnosisModel::traits() const {
    return {.support = {0, 1},
            .planWidth = 3,
            .hasTest = false,
            .hasBoundaries = false,
            .endpointKeys = {"planning_rates"},
            .priorKeys = {"rates"},
            .dataFields = {{"n", "", 3}, {"events", "", 3}}};
}

void DiagnosisModel::checkEndpoint(const Checker& check) const {
    const auto& rates = partOf<DiagnosisPlan>(endpoint()).planningRates;
    if (!rates.empty() &&
        (check / "planning_rates")
            .that(rates.size() == 3,
                  "must be three rates: prevalence, positives among the ill, positives among the well"))
        for (const double rate : rates)
            (check / "planning_rates").probability(rate);
}

void DiagnosisModel::checkPrior(const Prior& prior, bool forHarm, const Checker& check) const {
    const auto& rates = partOf<DiagnosisPrior>(prior).rates;
    const Checker at = check / "rates";
    if (!at.that(rates.size() == 3,
                 "must hold three distributions: prevalence, positives among the ill, positives among the well"))
        return;
    for (std::size_t i = 0; i < 3; ++i)
        checkRatePrior(rates[i], forHarm, at[i]);
    at.that(rates[0].size() * rates[1].size() * rates[2].size() <= mostCombinations,
            "the three mixtures may have at most " + std::to_string(mostCombinations) + " combinations of parts");
}

void DiagnosisModel::checkData(const Data& data, const Checker& check) const {
    checkBinaryData(data, 3, check);
}

const RateFunction& DiagnosisModel::function() const {
    return diagnosisFunction(endpoint().measure);
}

Counts DiagnosisModel::countsOf(const Data& data, std::size_t /*arm*/) const {
    return inFunctionOrder([&](std::size_t i) { return Count{data.events[i], data.n[i]}; });
}

RateMixtures DiagnosisModel::priorRates(const Prior& prior, std::size_t /*arm*/) const {
    return inFunctionOrder([&](std::size_t i) { return partOf<DiagnosisPrior>(prior).rates[i]; });
}

RateTriple DiagnosisModel::plannedRates() const {
    const auto& rates = partOf<DiagnosisPlan>(endpoint()).planningRates;
    if (rates.empty())
        throw MissingAssumption("planning_rates",
                                "Give the prevalence, the sensitivity and the false positive rate that you expect, "
                                "since error and power depend on more than the predictive value.");
    return inFunctionOrder([&](std::size_t i) { return rates[i]; });
}

Data DiagnosisModel::dataWith(const std::vector<Counts>& counts, const Data& counted) const {
    const auto [prevalence, ill, well] = inFunctionOrder([&](std::size_t i) { return counts.front()[i].events; });
    return {.n = counted.n, .events = {prevalence, ill, well}};
}

Future DiagnosisModel::futureTo(const Size& horizon, const Data& data, std::size_t /*arm*/) const {
    return {.more = inFunctionOrder([&](std::size_t i) { return std::max(horizon[i] - data.n[i], 0); })};
}

} // namespace midcourse
