#include "core/outcomes/estimate/estimate_model.h"

#include "core/model/pending.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

std::vector<DataField> fieldsByArm(const Model& model) {
    const bool ratio = isRatio(model.endpoint().measure);
    const bool events = partOf<EstimatePlan>(model.endpoint()).unit == CountedUnit::Events;
    return {{"n", events ? "Events" : "Patients", model.arms(), commonLens<int, &Data::n>()},
            {"estimate", ratio ? "Ratio" : "Estimate", model.arms() - 1,
             DataLens<double>([](auto& data) -> auto& { return partOf<ReportedEstimate>(data).estimate; })},
            {"se", ratio ? "Standard error of its log" : "Standard error", model.arms() - 1,
             DataLens<double>([](auto& data) -> auto& { return partOf<ReportedEstimate>(data).se; })}};
}

} // namespace

Traits EstimateModel::traits() const {
    return {.support = support(),
            .plansEvents = partOf<EstimatePlan>(endpoint()).unit == CountedUnit::Events,
            .endpointKeys = {"unit", "unit_sd", "lag"},
            .priorKeys = {"effect"},
            .dataFields =
                isJudgedByArm(trial()) ? fieldsByArm(*this) : std::vector<DataField>{{"estimate"}, {"se"}, {"n"}}};
}

Size EstimateModel::enrolled(const Data& data) const {
    if (cameAfterEnrolment(data))
        return {std::max(data.n.total(), enteredInAll())};
    const int pending = expectedPending(*this, {data.n.total()})[0];
    const int room = endpoint().plan.empty() ? pending : std::max(endpoint().plan.back()[0] - data.n.total(), 0);
    return {data.n.total() + std::min(pending, room)};
}

const Data* EstimateModel::standIn() const {
    if (endpoint().spender())
        for (const Look& look : trial().looks)
            if (const Data* data = look.find(endpoint().name); data && !isEmpty(*data) && data->n.total() > 0)
                return data;
    return nullptr;
}

void EstimateModel::checkEndpoint(const Checker& check) const {
    ScoreModel::checkEndpoint(check);
    (check / "unit_sd")
        .that(partOf<ScorePlan>(endpoint()).unitSd || !endpoint().spender() || standIn(),
              "is needed to spend error: it is the standard error times the root of n");
}

void EstimateModel::checkData(const Data& data, const Checker& check) const {
    const auto& [estimate, se] = partOf<ReportedEstimate>(data);
    const std::size_t judged = judgedArms(trial());
    // Where comparisons share a control, each arm has a size of its own.
    const bool byArm = isJudgedByArm(trial()) || (data.n.size() == 2 && partOf<OfOneArm>(endpoint()).made);
    const bool counted = (check / "n").counts(data.n, byArm ? arms() : 1, endpoint().plan.empty() && !byArm);
    if (estimate.empty() && se.empty() && data.n.total() == 0)
        return;
    const auto checkEach = [&](const PerArm<double>& values, const Checker& at, Range meaningful, Range computable) {
        const std::string wanted =
            judged == 1 ? "must be one number" : "must be one number for each arm but the control";
        if (!at.that(values.size() == judged, values.empty() ? "is needed" : wanted))
            return;
        for (std::size_t arm = 0; arm < judged; ++arm)
            if ((!byArm || data.n[arm] > 0 || values[arm] != 0) && at.inside(values[arm], meaningful))
                at.inside(values[arm], computable);
    };
    checkEach(estimate, check / "estimate", support(), {-1e50, 1e50});
    checkEach(se, check / "se", {0, infinity}, {1e-50, 1e50});
    if (counted && !endpoint().plan.empty())
        (check / "n").that(data.n.total() > 0, "must be above 0 once there is an estimate", "0");
}

double EstimateModel::usualUnitSd() const {
    if (const Data* data = standIn())
        return partOf<ReportedEstimate>(*data).se[0] * std::sqrt(data->n.total());
    throw MissingAssumption("unit_sd", "Give the standard error × √size that you expect of “" + endpoint().name + "”.");
}

Normal EstimateModel::estimateOf(const Data& data) const {
    if (isEmpty(data))
        throw NoResult("There is no estimate yet.");
    return {toLine(partOf<ReportedEstimate>(data).estimate[0]), partOf<ReportedEstimate>(data).se[0]};
}

DistributionPtr EstimateModel::posterior(const Prior& prior, const Data& data) const {
    return std::make_shared<NormalMixtureDistribution>(
        effectUnder({&prior}, isEmpty(data) ? std::nullopt : std::optional(estimateOf(data))),
        isRatio(endpoint().measure));
}

double EstimateModel::pValue(const Claim& claim, const Data& data) const {
    return waldReading(claim, data, 0.95).tests.front().p;
}

Chance EstimateModel::predict(const Claim& claim, const Data& data, const Belief& belief, const Size& horizon) const {
    if (isEmpty(data))
        return predictKnown(claim, {}, belief, designError(horizon));
    if (data.n.total() == 0)
        throw NoResult("A prediction needs the number of patients or events behind the estimate.");
    const Normal now = estimateOf(data);
    return predictKnown(claim, now, belief, now.sd * std::sqrt(1.0 * data.n.total() / horizon[0]));
}

Classical EstimateModel::classical(const Claim& claim, const Data& data, double level) const {
    return waldReading(claim, data, level);
}

Reported fromInterval(Range interval, double level, bool ratio) {
    if (ratio && !(interval.low > 0))
        throw NoResult("The limits of a ratio must be above 0.");
    if (!(interval.width() > 0))
        throw NoResult("The upper limit must be above the lower limit.");
    if (level <= 0 || level >= 1)
        throw NoResult("The confidence level must be between 0 and 100%.");
    const double width = ratio ? std::log(interval.high / interval.low) : interval.width();
    return {ratio ? std::sqrt(interval.low * interval.high) : (interval.low + interval.high) / 2,
            width / (2 * normalQuantile((1 + level) / 2))};
}

Reported fromLogRank(double observedLessExpected, double variance) {
    if (!(variance > 0))
        throw NoResult("The variance V must be above 0.");
    return {std::exp(observedLessExpected / variance), 1 / std::sqrt(variance)};
}

} // namespace midcourse
