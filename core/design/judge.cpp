#include "core/design/judge.h"

#include "core/design/exact/whole_trial.h"
#include "core/design/simulation/recruitment.h"

#include "core/model/outcome_type.h"

namespace midcourse {
namespace {

bool tied(const World& world) {
    return !world.both.empty() || world.correlation != 0;
}

/// Whether the calendar leaves every look with the patients that the plan names.
bool calendarIsIdle(const TrialDesign& design) {
    if (!hasCalendar(*design.trial))
        return true;
    const Protocol& leader = design.leader();
    if (leader.model->traits().plansEvents)
        return !leader.model->followsInTime();
    const std::vector<double> delays = calendarDelays(design);
    const bool countsPending = design.stopsFor(Stop::Enrolment) || anyAsks(leader.rules, Quantity::PredictiveEnrolled);
    return std::ranges::count(delays, delays.front()) == std::ssize(delays) &&
           (delays.front() == 0 || (design.trial->timing->dropout == 0 && !countsPending));
}

/// Whether a part's own analyses include every one of the leader's planned looks, in the same patients.
bool followsLeader(const Protocol& part, const Protocol& leader) {
    const auto same = [](const Size& one, const Size& other) {
        return one.size() == other.size() ? one == other : one.size() == 1 && one.total() == other.total();
    };
    const auto shared = [&](const Analysis& look) {
        return look.skipped || look.check > 0 || std::ranges::any_of(part.timetable, [&](const Analysis& own) {
                   return !own.skipped && own.check == 0 && own.final == look.final && same(own.size, look.size);
               });
    };
    return !part.model->traits().plansEvents && !leader.model->traits().plansEvents &&
           std::ranges::all_of(leader.timetable, shared);
}

} // namespace

bool Judge::partsAreSummed() const {
    if (design_.byArm())
        return false;
    const Protocol& leader = design_.leader();
    const auto exact = [](const TrialDesign::Part& part) {
        return !part.protocol.timetable.empty() && !part.model->needsSimulation();
    };
    if (!std::ranges::all_of(design_.parts, exact) || !calendarIsIdle(design_))
        return false;
    const bool checked = std::ranges::any_of(leader.rules, [](const Rule& rule) { return rule.every.has_value(); });
    if (design_.stopsFor(Stop::Enrolment) && (checked || design_.parts.size() > 1))
        return false;
    const auto others = std::span(design_.parts).subspan(1);
    return std::ranges::all_of(others,
                               [&](const TrialDesign::Part& part) { return followsLeader(part.protocol, leader); });
}

bool Judge::worldIsSummed(const World& world) const {
    if (world.drift != 0 || world.onset != 0)
        return false;
    const auto plainCount = [&](std::size_t part) {
        return typeOf(design_.parts[part].model->endpoint()).yesNo && !world.beliefs[part].prior;
    };
    return !(tied(world) || design_.interlocks()) || (design_.parts.size() == 2 && design_.trial->arms.size() == 1 &&
                                                      plainCount(0) && plainCount(1) && fewEnoughToSumJointly(design_));
}

std::span<const Boundaries> Judge::boundaries() {
    for (std::size_t part = boundaries_.size(); part < design_.parts.size(); ++part)
        boundaries_.emplace_back(design_.parts[part].protocol);
    return boundaries_;
}

Simulator& Judge::simulator() {
    if (!simulator_)
        simulator_.emplace(design_);
    return *simulator_;
}

std::vector<Performance> Judge::summed(std::span<const World> worlds, bool overriding) {
    std::vector<Performance> all;
    if (design_.interlocks()) {
        all = operateJointly(design_, worlds, overriding);
    } else if (std::ranges::none_of(worlds, tied)) {
        all = operateIndependent(design_, boundaries(), worlds);
    } else {
        all.reserve(worlds.size());
        for (const World& world : worlds)
            all.push_back((tied(world) ? operateJointly(design_, {&world, 1}, overriding)
                                       : operateIndependent(design_, boundaries(), {&world, 1}))
                              .front());
    }
    for (Performance& performance : all)
        gatherAtPlannedLooks(design_.leader(), performance);
    return all;
}

std::vector<Performance> Judge::operator()(std::span<const World> worlds, const JudgeOptions& options) {
    std::vector<World> nested;
    if (isNested(*design_.trial)) {
        std::ranges::transform(worlds, std::back_inserter(nested),
                               [&](const World& world) { return withNesting(design_, world); });
        worlds = nested;
    }
    const bool summable = !options.force && partsAreSummed();
    const auto isSummed = [&](const World& world) { return summable && worldIsSummed(world); };
    const bool timed =
        options.withTimes && hasCalendar(*design_.trial) && !design_.leader().model->traits().plansEvents;
    if (!timed && !worlds.empty() && std::ranges::all_of(worlds, isSummed))
        return summed(worlds, options.simulation.overriding);
    std::vector<World> toSum;
    std::vector<World> toSimulate;
    for (const World& world : worlds) {
        if (isSummed(world))
            toSum.push_back(world);
        if (!isSummed(world) || timed)
            toSimulate.push_back(world);
    }
    std::vector<Performance> simulated =
        toSimulate.empty() ? std::vector<Performance>() : simulator().simulate(toSimulate, options.simulation);
    if (toSum.empty())
        return simulated;
    std::vector<Performance> sums = summed(toSum, options.simulation.overriding);
    std::vector<Performance> all;
    auto nextSum = sums.begin();
    auto nextSimulated = simulated.begin();
    for (const World& world : worlds) {
        Performance& performance = all.emplace_back(std::move(isSummed(world) ? *nextSum++ : *nextSimulated++));
        if (!isSummed(world) || !timed)
            continue;
        Performance& inTime = *nextSimulated++;
        performance.duration = inTime.duration;
        performance.patients = inTime.patients;
        performance.lookTimes = std::move(inTime.lookTimes);
        if (calendarDelays(design_).front() == 0) {
            performance.patients = {performance.expectedSize};
        } else {
            performance.expectedSize = inTime.expectedSize;
            performance.expectedSizeError = inTime.expectedSizeError;
        }
    }
    return all;
}

} // namespace midcourse
