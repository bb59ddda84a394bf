#include "core/arms/closing.h"

namespace midcourse {

TrialRuling combine(std::span<const ArmRuling> arms) {
    const auto has = [&](ArmState state, std::optional<Guidance> guidance) {
        return std::ranges::any_of(
            arms, [&](const ArmRuling& arm) { return arm.state == state && arm.guidance == guidance; });
    };
    const auto open = [&](std::optional<Guidance> guidance) { return has(ArmState::Open, guidance); };
    if (open(Guidance::Stopped))
        return {Guidance::Stopped, {}, true};
    TrialRuling ruling;
    bool anyLeft = false;
    bool stopsAll = false;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        const bool stops = arms[arm].state == ArmState::Open && isStop(arms[arm].guidance);
        // Enrolment ends for all arms at once, which then stay open for their final analysis.
        const bool endsEnrolment = stops && arms[arm].guidance == Guidance::StopEnrolment;
        ruling.closing[arm] = stops && !endsEnrolment;
        stopsAll = stopsAll || (ruling.closing[arm] && arms[arm].endsTrial);
        ruling.ends = ruling.ends || endsEnrolment || stopsAll;
        anyLeft = anyLeft || (arms[arm].state != ArmState::Closed && !ruling.closing[arm]);
    }
    const bool wonEarlier = has(ArmState::Closed, Guidance::StopEfficacy);
    const auto ended = [&](std::optional<Guidance> guidance) { return TrialRuling{guidance, ruling.closing, true}; };
    if (open(Guidance::FinalMet) || (open(Guidance::FinalNotMet) && wonEarlier))
        return ended(Guidance::FinalMet);
    if (ruling.ends || !anyLeft) {
        if (wonEarlier)
            return ended(Guidance::StopEfficacy);
        // An arm that only stops enrolling may yet succeed, so the others' failure is not the trial's.
        if (!stopsAll && !open(Guidance::StopEfficacy) && open(Guidance::StopEnrolment))
            return ended(Guidance::StopEnrolment);
        for (const ArmState state : {ArmState::Open, ArmState::Closed})
            for (const Guidance reason : {Guidance::StopEfficacy, Guidance::StopHarm, Guidance::StopFutility})
                if (has(state, reason))
                    return ended(reason);
        return ended(Guidance::Stopped);
    }
    if (open(Guidance::FinalNotMet))
        return ended(open(std::nullopt) ? std::nullopt : std::optional(Guidance::FinalNotMet));
    if (ruling.closing.any())
        ruling.guidance = Guidance::CloseArms;
    else if (!open(std::nullopt))
        ruling.guidance = open(Guidance::Continue) ? Guidance::Continue : Guidance::BetweenLooks;
    return ruling;
}

int countedTotal(const Size& planned, ArmSet closed) {
    int total = 0;
    for (std::size_t arm = 0; arm < planned.size(); ++arm)
        total += planned.size() > 1 && closed[arm] ? 0 : planned[arm];
    return total;
}

} // namespace midcourse
