#include "core/outcomes/survival/risk_summary.h"

#include "core/outcomes/survival/patients.h"

#include <algorithm>
#include <functional>

namespace midcourse {
namespace {

/// A band holds a share of those at risk at its end, so that the last, small risk sets are kept exactly: it is their
/// events that later follow-up weighs anew.
std::vector<TimeBand> emptyBands(std::vector<double> times) {
    constexpr std::size_t shareOfRiskSet = 3;
    constexpr std::size_t shareOfAll = 12;
    std::ranges::sort(times, std::greater());
    std::vector<TimeBand> bands{{times.empty() ? 0 : times.front()}};
    const std::size_t widest = std::max<std::size_t>(times.size() / shareOfAll, 1);
    for (std::size_t later = 1; later < times.size();
         later += std::clamp<std::size_t>(later / shareOfRiskSet, 1, widest))
        if (times[later] > 0 && isBefore(times[later], bands.back().end))
            bands.push_back({times[later]});
    std::ranges::reverse(bands);
    return bands;
}

/// From the latest fifth of the patients under observation, whose times are given.
void addPace(std::vector<double> times, RiskSummary& summary) {
    constexpr std::size_t fewestRecent = 10;
    constexpr double longestPause = 6; // in mean gaps, which a Poisson process outlasts once in 400 times
    if (times.empty())
        return;
    const std::size_t recent = std::min(std::max(times.size() / 5, fewestRecent), times.size());
    std::ranges::nth_element(times, times.begin() + recent - 1);
    const double earliest = times[recent - 1];
    summary.sinceLastEntry = std::ranges::min(times);
    if (summary.sinceLastEntry * (recent - 1) < longestPause * (earliest - summary.sinceLastEntry))
        summary.recentPace = recent / earliest;
}

} // namespace

RiskSummary summariseRisk(const Patients& patients, Banding banding) {
    RiskSummary summary{banding == Banding::Fine ? emptyBands(patients.time)
                                                 : std::vector<TimeBand>{{longestTime(patients)}}};
    auto& bands = summary.bands;
    const auto startOf = [&](std::size_t band) { return band == 0 ? 0 : bands[band - 1].end; };
    std::vector<std::array<double, 2>> ending(bands.size());
    std::vector<double> observedTimes;
    for (std::size_t i = 0; i < patients.time.size(); ++i) {
        const double time = patients.time[i];
        const std::size_t arm = patients.armOf(i);
        const std::size_t band = std::ranges::lower_bound(bands, time, {}, &TimeBand::end) - bands.begin();
        ++ending[band][arm];
        bands[band].events[arm] += patients.event[i];
        bands[band].exposure[arm] += time - startOf(band);
        summary.events += patients.event[i];
        summary.exposure += time;
        if (patients.observed(i)) {
            observedTimes.push_back(time);
            bands[band].observedTime[arm] += (time - bands[band].observedTime[arm]) / ++bands[band].observed[arm];
        }
    }
    for (std::size_t band = bands.size(); band-- > 0;)
        for (std::size_t arm = 0; arm < 2; ++arm) {
            bands[band].exposure[arm] += summary.entered[arm] * (bands[band].end - startOf(band));
            summary.entered[arm] += ending[band][arm];
        }
    summary.observed = observedTimes.size();
    summary.lost = patients.time.size() - summary.events - summary.observed;
    addPace(std::move(observedTimes), summary);
    return summary;
}

} // namespace midcourse
