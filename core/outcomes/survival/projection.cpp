#include "core/outcomes/survival/projection.h"
#include "core/numerics/roots.h"

namespace midcourse {
namespace {

constexpr int entrySlices = 12;
constexpr int laterBands = 16; // beyond the longest time so far
/// The hazard is constant in each of a few periods, with enough events to estimate it.
constexpr double mostPeriods = 4;
constexpr double eventsPerPeriod = 20;
/// After so many mean lifetimes, nobody is left.
constexpr double lifetimes = 12;
constexpr double timeTolerance = 1e-5; // on the log
/// A log hazard ratio beyond this leaves one arm without events.
constexpr double greatestEffect = 12;

using ArmPair = std::array<double, 2>;

/// Patients of one arm who have the same time so far, and the same time left until the final analysis.
struct Group {
    std::size_t arm;
    double size;
    double time;
    double left;
};

/// What happens to one patient of a group within one band, given that they reach it.
struct Passage {
    std::size_t band;
    double width;
    double survival;
    double exposure;
    double event; ///< the chance of one
};

/// The time spent in the band by those who leave within it: a truncated exponential, or where few leave a uniform.
Normal stayOf(const Passage& passage) {
    constexpr double fewLeave = 1e-3;
    const double leaving = 1 - passage.survival;
    if (leaving < fewLeave)
        return {passage.width / 2, passage.width / std::sqrt(12)};
    const double lifetime = passage.exposure / leaving;
    return {lifetime - passage.width * passage.survival / leaving,
            std::sqrt(square(lifetime) - passage.survival * square(passage.width / leaving))};
}

/// What an event, and a unit of exposure, add to the score.
struct Influence {
    ArmPair event{};
    ArmPair exposure{};
};

/// One arm's sums over its patients, whose influence W and count of events K are independent from one to the next.
struct ArmMoments {
    double events = 0;
    double eventVariance = 0;
    double covariance = 0;
    double variance = 0;
    double eventRate = 0; ///< of K at the final analysis
    double scoreRate = 0; ///< of W
};

/// The hazard is piecewise constant, and the score is that of the bands' events and exposure.
class Projection {
public:
    Projection(const RiskSummary& summary, const Prospects& prospects, double effect)
        : summary_(summary), prospects_(prospects),
          relative_{std::exp(std::clamp(effect, -greatestEffect, greatestEffect)), 1}, bands_(summary.bands),
          entered_(summary.entered[0] + summary.entered[1]) {
        fitHazards();
        bands_.push_back({infinity});
        findEnd();
    }

    double eventsOfFirstArm() const {
        std::vector<Group> groups = groupsAt(time_);
        std::erase_if(groups, [](const Group& group) { return group.arm > 0; });
        return eventsOf(groups);
    }

    ScoreOutlook outlook(double at, double z) && {
        divideLaterTimes();
        const std::vector<Group> groups = groupsAt(time_);
        std::vector<TimeBand> final = bands_;
        for (const Group& group : groups)
            follow(group, [&](const Passage& passage, double reaching) {
                final[passage.band].events[group.arm] += group.size * reaching * passage.event;
                final[passage.band].exposure[group.arm] += group.size * reaching * passage.exposure;
            });
        const Score now = scoreOf(bands_, at);
        const Score then = scoreOf(final, at);
        const double tilt = then.information > 0 ? z / (2 * std::sqrt(then.information)) : 0;
        const std::vector<Influence> influences = influencesOn(final, at, tilt);
        std::array<ArmMoments, 2> arms;
        for (const Group& group : groups)
            addMoments(group, influences, arms[group.arm]);
        ScoreOutlook outlook{.gain = {then.slope - now.slope, then.information - now.information},
                             .events = arms[0].events + arms[1].events,
                             .time = time_};
        addSpread(arms, outlook);
        return outlook;
    }

private:
    double hazard(std::size_t band, std::size_t arm) const {
        return hazards_[std::min(band, hazards_.size() - 1)] * relative_[arm];
    }

    void fitHazards() {
        const auto risk = [&](const TimeBand& band) { return band.exposure[0] * relative_[0] + band.exposure[1]; };
        if (summary_.events == 0 || summary_.exposure == 0) {
            hazards_ = {prospects_.controlHazard * prospects_.hazardFactor};
            return;
        }
        const double needed = std::max(eventsPerPeriod, summary_.events / mostPeriods);
        double left = summary_.events;
        double events = 0;
        double exposure = 0;
        for (std::size_t band = 0; band < bands_.size(); ++band) {
            events += bands_[band].events[0] + bands_[band].events[1];
            exposure += risk(bands_[band]);
            if (band + 1 < bands_.size() && (events < needed || left - events < needed / 2))
                continue;
            hazards_.resize(band + 1, prospects_.hazardFactor * events / exposure);
            left -= events;
            events = exposure = 0;
        }
    }

    std::vector<Group> groupsAt(double time) const {
        std::vector<Group> groups;
        groups.reserve(2 * (summary_.bands.size() + entrySlices));
        for (const TimeBand& band : summary_.bands)
            for (std::size_t arm = 0; arm < 2; ++arm)
                if (band.observed[arm] > 0)
                    groups.push_back({arm, band.observed[arm], band.observedTime[arm], time});
        if (prospects_.entrants == 0)
            return groups;
        const Accrual& accrual = prospects_.accrual;
        const double end = accrual.timeOf(entered_) + time;
        double last = std::min(accrual.patientsBy(end), entered_ + prospects_.entrants);
        if (last <= entered_)
            return groups;
        const double lastEntry = accrual.timeOf(last);
        for (int i = 1; i <= entrySlices; ++i) {
            const double first = std::max(
                accrual.patientsBy(lastEntry - widening(lastEntry - end + time, 1.0 * i / entrySlices)), entered_);
            const double left = end - accrual.timeOf((first + last) / 2);
            groups.push_back({0, (last - first) * prospects_.firstShare, 0, left});
            groups.push_back({1, (last - first) * (1 - prospects_.firstShare), 0, left});
            last = first;
        }
        return groups;
    }

    /// Visits each band that the group passes through, with the chance of reaching it.
    template <class Visit>
    void follow(const Group& group, const Visit& visit) const {
        double time = group.time;
        double left = group.left;
        double reaching = 1;
        for (std::size_t band = std::ranges::upper_bound(bands_, time, {}, &TimeBand::end) - bands_.begin(); left > 0;
             ++band) {
            const double width = std::min(bands_[band].end - time, left);
            const double rate = hazard(band, group.arm) + prospects_.dropout;
            const double leaving = -std::expm1(-rate * width);
            visit(Passage{band, width, 1 - leaving, leaving / rate, leaving * hazard(band, group.arm) / rate},
                  reaching);
            reaching *= 1 - leaving;
            time += width;
            left -= width;
        }
    }

    double eventsBy(double time) const { return eventsOf(groupsAt(time)); }

    double eventsOf(const std::vector<Group>& groups) const {
        double events = 0;
        for (const Group& group : groups)
            follow(group,
                   [&](const Passage& passage, double reaching) { events += group.size * reaching * passage.event; });
        return events;
    }

    void findEnd() {
        time_ = prospects_.time;
        if (!prospects_.events)
            return;
        const double slowest = std::ranges::min(hazards_) * std::min(relative_[0], 1.0) + prospects_.dropout;
        if (std::isfinite(prospects_.entrants)) {
            const Accrual& accrual = prospects_.accrual;
            time_ = lifetimes / slowest +
                    (prospects_.entrants > 0 ? accrual.timeOf(entered_ + prospects_.entrants) - accrual.timeOf(entered_)
                                             : 0);
            if (eventsBy(time_) < *prospects_.events + 0.25)
                return;
        }
        endsAtCount_ = true;
        const double mean = hazards_.back() * (relative_[0] + 1) / 2;
        const double guess = *prospects_.events / (mean * (summary_.observed + *prospects_.events));
        const auto excess = [&](double logTime) { return eventsBy(std::exp(logTime)) / *prospects_.events - 1; };
        time_ = std::exp(risingRoot(excess, std::log(guess), 1, timeTolerance));
        if (!std::isfinite(time_))
            throw NoResult("At this pace of enrolment, the planned events are never reached.");
    }

    /// Divides a span of time into steps that widen geometrically, and so resolve the arm that empties first as well as
    /// the other.
    double widening(double span, double share) const {
        const double lifetime = 1 / (hazards_.back() * std::max(relative_[0], 1.0) + prospects_.dropout);
        return lifetime * std::expm1(std::log1p(std::max(span, 0.0) / lifetime) * share);
    }

    void divideLaterTimes() {
        for (int i = 1; i < laterBands; ++i)
            bands_.insert(bands_.end() - 1, {summary_.bands.back().end + widening(time_, 1.0 * i / laterBands)});
    }

    /// The first arm's share of a band's risk.
    static double shareOf(const TimeBand& band, double ratio) {
        const double first = band.exposure[0] * ratio;
        return first > 0 ? first / (first + band.exposure[1]) : 0;
    }

    static Score scoreOf(const std::vector<TimeBand>& bands, double at) {
        Score score;
        for (const TimeBand& band : bands) {
            const double share = shareOf(band, std::exp(at));
            const double events = band.events[0] + band.events[1];
            score.slope += band.events[0] - events * share;
            score.information += events * share * (1 - share);
        }
        return score;
    }

    /// The derivatives of the score less `tilt` times its information (Lin and Wei, JASA 1989).
    static std::vector<Influence> influencesOn(const std::vector<TimeBand>& bands, double at, double tilt) {
        const double ratio = std::exp(at);
        std::vector<Influence> all;
        all.reserve(bands.size());
        for (const TimeBand& band : bands) {
            const double share = shareOf(band, ratio);
            const double risk = band.exposure[0] * ratio + band.exposure[1];
            const double expected = share + tilt * share * (1 - share);
            const double pull = risk > 0 ? (band.events[0] + band.events[1]) / risk * (1 + tilt * (1 - 2 * share)) : 0;
            all.push_back({{1 - expected, -expected}, {-pull * ratio * (1 - share), pull * share}});
        }
        return all;
    }

    void addMoments(const Group& group, const std::vector<Influence>& influences, ArmMoments& sums) const {
        double accrued = 0; // the influence of the exposure before this band
        double mean = 0;
        double squares = 0;
        double events = 0;
        double withEvent = 0;
        double surviving = 1;
        std::size_t last = 0;
        follow(group, [&](const Passage& passage, double reaching) {
            const double perEvent = influences[passage.band].event[group.arm];
            const double perTime = influences[passage.band].exposure[group.arm];
            const double leaving = 1 - passage.survival;
            const Normal stay = stayOf(passage);
            const double lost = accrued + perTime * stay.mean;
            const double event = lost + perEvent;
            const double within = square(perTime * stay.sd);
            mean += reaching * (leaving * lost + passage.event * perEvent);
            squares += reaching *
                       ((leaving - passage.event) * square(lost) + passage.event * square(event) + leaving * within);
            events += reaching * passage.event;
            withEvent += reaching * passage.event * event;
            accrued += perTime * passage.width;
            surviving = reaching * passage.survival;
            last = passage.band;
        });
        mean += surviving * accrued;
        squares += surviving * square(accrued);
        const double rate = hazard(last, group.arm);
        sums.events += group.size * events;
        sums.eventVariance += group.size * events * (1 - events);
        sums.covariance += group.size * (withEvent - mean * events);
        sums.variance += group.size * (squares - square(mean));
        sums.eventRate += group.size * surviving * rate;
        sums.scoreRate +=
            group.size * surviving * (rate * influences[last].event[group.arm] + influences[last].exposure[group.arm]);
    }

    void addSpread(const std::array<ArmMoments, 2>& arms, ScoreOutlook& outlook) const {
        auto& counts = outlook.counts;
        const double eventRate = arms[0].eventRate + arms[1].eventRate;
        // An analysis at a count of events comes sooner when they run ahead, and so forgoes the score of the last ones.
        const bool waits = endsAtCount_ && eventRate > 0;
        const double forgone = waits ? (arms[0].scoreRate + arms[1].scoreRate) / eventRate : 0;
        for (std::size_t arm = 0; arm < 2; ++arm) {
            const ArmMoments& sums = arms[arm];
            outlook.variance += sums.variance - 2 * forgone * sums.covariance + square(forgone) * sums.eventVariance;
            if (sums.eventVariance > 0)
                counts[arm] = {sums.events, sums.eventVariance, sums.covariance / sums.eventVariance - forgone};
        }
        if (!waits)
            return;
        // The total is then fixed, so the count of the arm with fewer events tells all.
        const std::size_t fewer = arms[0].events < arms[1].events ? 0 : 1;
        const double share = arms[fewer].eventRate / eventRate;
        const ScoreOutlook::Count own = counts[fewer];
        const ScoreOutlook::Count other = counts[1 - fewer];
        const double variance = square(1 - share) * own.variance + square(share) * other.variance;
        const double covariance = (1 - share) * own.weight * own.variance - share * other.weight * other.variance;
        counts = {{{arms[fewer].events, variance, variance > 0 ? covariance / variance : 0}}};
    }

    const RiskSummary& summary_;
    const Prospects& prospects_;
    ArmPair relative_;
    std::vector<TimeBand> bands_; ///< the data's, and then empty ones without end
    double entered_;
    std::vector<double> hazards_; ///< the second arm's, by band; the last goes on
    double time_ = 0;
    bool endsAtCount_ = false;
};

} // namespace

ScoreOutlook projectScore(const RiskSummary& summary, const Prospects& prospects, double effect, double at, double z) {
    return Projection(summary, prospects, effect).outlook(at, z);
}

double projectFirstArm(const RiskSummary& summary, const Prospects& prospects, double effect) {
    return Projection(summary, prospects, effect).eventsOfFirstArm();
}

} // namespace midcourse
