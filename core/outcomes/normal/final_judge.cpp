#include "core/outcomes/normal/final_judge.h"

#include "core/numerics/job_caches.h"
#include "core/numerics/roots.h"
#include "core/numerics/sampling_tails.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

/// Whether a critical value of t alone decides the claim.
bool hasCriticalValue(const Claim& claim) {
    return isPivotal(claim) && (claim.byTest || !claim.upTo);
}

} // namespace

// Successive predictions nearly always end at the same size, so the last table of critical values is kept.
FinalJudge::FinalJudge(const Claim& claim, double firstDf, double secondDf)
    : claim_(claim), needed_(normalQuantile(guaranteeOf(claim))), critical_(jobCaches().shared<CriticalValues>()) {
    const std::array df{firstDf, secondDf};
    const double guarantee = hasCriticalValue(claim) ? guaranteeOf(claim) : std::clamp(claim.level, 0.75, 0.999);
    if (critical_.df != df || critical_.guarantee != guarantee || critical_.byTest != claim.byTest)
        critical_ = {df, guarantee, claim.byTest};
}

const FinalJudge::CriticalValues::Entry& FinalJudge::CriticalValues::at(int index) {
    if (entries[index])
        return *entries[index];
    const double share = std::clamp(1.0 * index / intervals, 1e-9, 1 - 1e-9);
    StudentEstimate unit{0, {{df[0], share}, {df[1], 1 - share}}};
    const double welch = studentQuantile(guarantee, df[1] == 0 ? df[0] : unit.df());
    const auto excess = [&](double t) {
        unit.value = t;
        return normalScoreAbove(studentStatement({}, unit, 0, quickFineness)) - normalQuantile(guarantee);
    };
    const bool student = byTest || df[1] == 0 || std::isinf(welch);
    return entries[index].emplace(Entry{student ? welch : risingRoot(excess, welch, 0.25), welch});
}

double FinalJudge::margin(double estimate, const std::array<double, 2>& variances) {
    const auto [firstDf, secondDf] = critical_.df;
    const double variance = variances[0] + variances[1];
    const double share = variances[0] / variance;
    const int index = std::min(static_cast<int>(share * intervals), intervals - 1);
    const auto& high = critical_.at(index + 1);
    const auto& low = secondDf == 0 ? high : critical_.at(index);
    const auto between = [&](double a, double b) { return a == b ? a : a + (b - a) * (share * intervals - index); };
    const double error = std::sqrt(variance);
    if (hasCriticalValue(claim_)) {
        const double lead = claim_.side == Side::Above ? estimate - claim_.cut : claim_.cut - estimate;
        return std::min(lead, claim_.upTo.value_or(infinity) - estimate) / error - between(low.own, high.own);
    }
    // For separate variances, Welch's t stands in for the Behrens–Fisher likelihood, widened to the same critical
    // value.
    student_.value = estimate;
    const double df = secondDf == 0 ? firstDf : 1 / (square(share) / firstDf + square(1 - share) / secondDf);
    const double widening = between(low.own / low.welch, high.own / high.welch);
    student_.sources.front() = {df, variance * square(widening)};
    const auto tailsAt = [&](double cut) {
        return isPivotal(claim_) ? studentTails((cut - estimate) / (error * widening), df)
                                 : studentStatement(claim_.prior->effect, student_, cut, quickFineness);
    };
    if (claim_.upTo)
        return normalQuantile(probabilityOf(claim_, tailsAt)) - needed_;
    return (claim_.side == Side::Above ? 1 : -1) * normalScoreAbove(tailsAt(claim_.cut)) - needed_;
}

} // namespace midcourse
