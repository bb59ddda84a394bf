#include "core/design/harm_calibration.h"

#include "core/design/calibration_steps.h"
#include "core/design/round_thresholds.h"
#include "core/numerics/search.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

class HarmSearch {
public:
    HarmSearch(const Trial& trial, std::size_t endpoint, const DesignGoal& goal)
        : design_(TrialDesign::alone(trial, endpoint)), protocol_(design_.parts[design_.subject].protocol),
          judge_(design_), goal_(goal),
          rule_(std::ranges::find(protocol_.rules, Stop::Harm, &Rule::stop) - protocol_.rules.begin()) {
        for (Rule& rule : protocol_.rules)
            if (rule.stop != Stop::Harm)
                thresholdsOf(rule) = {{std::nullopt}};
        for (const Truth& null : goal.nulls)
            nulls_.push_back(worldAt(design_, {nullptr, null}));
    }

    Calibration run() {
        const double threshold = protocol_.rules[rule_].when == Quantity::Events ? count() : probability();
        Calibration found{design_.model().endpoint()};
        thresholdsOf(found.endpoint.rules[rule_]) = {{threshold}};
        const Performance alarms = alarmsAt(threshold, 1);
        found.score = {alarms.harm(), 0, alarms.expectedSize};
        found.errorError = alarms.chance(alarms.harm()).standardError;
        if (goal_.alternative) {
            const Performance detection = judge_(worldAt(design_, {nullptr, *goal_.alternative}), optionsFor(1));
            found.score.power = detection.harm();
            found.powerError = detection.chance(detection.harm()).standardError;
        }
        return found;
    }

private:
    static JudgeOptions optionsFor(int round) {
        return {.simulation = {.overriding = false, .round = round}, .withTimes = false};
    }

    Performance alarmsAt(double threshold, int round = 0) {
        thresholdsOf(protocol_.rules[rule_]) = {{threshold}};
        judge_.forgetBoundaries();
        return std::ranges::max(judge_(nulls_, optionsFor(round)), {}, &Performance::harm);
    }

    double count() {
        const int most = design_.leader().timetable.back().size.total();
        const bool high = protocol_.rules[rule_].wantsHigh();
        const int steps = firstTrue(
            0, most - 1, [&](int step) { return alarmsAt(high ? step + 1 : most - step).harm() <= goal_.alpha; });
        if (steps == most)
            refuseAlpha(goal_);
        return high ? steps + 1 : most - steps;
    }

    double probability() {
        const Criterion criterion = protocol_.criterion(protocol_.rules[rule_], {}, {});
        const bool summed = judge_.sums(nulls_.front());
        const bool stepped = summed && design_.model().traits().discrete;
        const auto excess = [&](double at) {
            return normalQuantile(std::clamp(alarmsAt(thresholdAt(criterion, at)).harm(), 1e-9, 1 - 1e-9)) -
                   normalQuantile(goal_.alpha);
        };
        const auto found = leastStrictness(excess, -normalQuantile(goal_.alpha), summed ? 1e-6 : 0.005);
        const double exact = found ? thresholdAt(criterion, *found) : 0;
        const double alarms = found ? alarmsAt(exact).harm() : 0;
        if (alarms == 0)
            refuseAlpha(goal_);
        constexpr int mostDigits = 8;
        for (int digits = 1; stepped && digits < mostDigits; ++digits)
            if (const double rounded = roundedStrictly(exact, criterion.comparison, digits);
                alarmsAt(rounded).harm() == alarms)
                return rounded;
        return stepped ? exact : roundedStrictly(exact, criterion.comparison, summed ? 4 : 3);
    }

    TrialDesign design_;
    Protocol& protocol_;
    Judge judge_;
    const DesignGoal& goal_;
    std::size_t rule_;
    std::vector<World> nulls_;
};

} // namespace

bool isSafetyEndpoint(const Endpoint& endpoint) {
    return std::ranges::count(endpoint.rules, Stop::Harm, &Rule::stop) > 0 &&
           (endpoint.conclusions.empty() || endpoint.conclusions.front().side() != endpoint.favourableSide());
}

Calibration calibrateHarm(const Trial& trial, std::size_t endpoint, const DesignGoal& goal) {
    if (std::ranges::count(trial.endpoints[endpoint].rules, Stop::Harm, &Rule::stop) == 0)
        throw Refusal("rules", "", "needs a harm rule to calibrate");
    return HarmSearch(trial, endpoint, goal).run();
}

} // namespace midcourse
