#include "core/design/exact/operating.h"

#include "core/design/scenarios.h"
#include "core/numerics/job.h"

#include <numeric>

namespace midcourse {
namespace {

/// The chance of success alone.
class SuccessTally final : public Endings {
public:
    explicit SuccessTally(std::size_t beliefs) : success(beliefs) {}

    void stop(const Cohort& running, std::size_t /*look*/, Stop reason, const Boundary& region) override {
        if (reason == Stop::Efficacy)
            running.measure(region, success);
    }
    void close(Cohort& running, const Closing& closing) override {
        for (const Boundary& region : closing.harm)
            if (!region.empty())
                running.remove(region);
        if (!closing.conclusions.empty())
            running.measure(closing.conclusions.front(), success);
    }

    std::vector<double> success;
};

class Tally final : public Endings {
public:
    Tally(const Protocol& protocol, std::size_t beliefs) : protocol_(protocol), masses_(beliefs) {
        totals_.reserve(beliefs);
        for (const double size = protocol.timetable.back().size.total(); totals_.size() < beliefs;)
            totals_.push_back({.final = std::vector<double>(protocol.claims.size()), .expectedSize = size});
    }

    void stop(const Cohort& running, std::size_t look, Stop reason, const Boundary& region) override {
        const bool goesOn = reason == Stop::Enrolment && protocol_.model->outlastsEnrolment();
        const int spared = goesOn ? 0 : protocol_.timetable.back().size.total() - protocol_.enrolled(look).total();
        count(running, region, [&, interims = protocol_.interims()](Performance& total, double mass) {
            total.addStop(reason, look, interims, mass);
            total.expectedSize -= mass * spared;
            total.success += reason == Stop::Efficacy ? mass : 0;
        });
    }

    void close(Cohort& running, const Closing& closing) override {
        const bool harmless = std::ranges::all_of(closing.harm, &Boundary::empty);
        for (std::size_t i = 0; i < closing.conclusions.size(); ++i)
            count(running, closing.conclusions[i], [&](Performance& total, double mass) {
                total.final[i] += mass;
                total.success += i == 0 && harmless ? mass : 0;
            });
        for (const Boundary& region : harmless ? std::span<const Boundary>() : closing.harm) {
            count(running, region, [](Performance& total, double mass) { total.harmAtClosing += mass; });
            running.remove(region);
        }
        if (!harmless && !closing.conclusions.empty())
            count(running, closing.conclusions.front(), [](Performance& total, double mass) { total.success += mass; });
        if (!protocol_.noGo)
            return;
        count(running, closing.go, [](Performance& total, double mass) { total.goAtClosing += mass; });
        count(running, closing.noGo, [](Performance& total, double mass) { total.noGoAtClosing += mass; });
    }

    std::vector<Performance> totals() && {
        for (Performance& total : totals_)
            total.successIfFutilityIgnored = total.success = std::min(total.success, 1.0);
        return std::move(totals_);
    }

private:
    template <class Add>
    void count(const Cohort& running, const Boundary& region, const Add& add) {
        std::ranges::fill(masses_, 0);
        running.measure(region, masses_);
        for (std::size_t i = 0; i < masses_.size(); ++i)
            if (masses_[i] != 0)
                add(totals_[i], masses_[i]);
    }

    const Protocol& protocol_;
    std::vector<double> masses_;
    std::vector<Performance> totals_;
};

class AccuracyTally final : public Endings {
public:
    AccuracyTally(const Protocol& protocol, double value, double level)
        : protocol_(protocol), value_(value), level_(level) {}

    void stop(const Cohort& running, std::size_t look, Stop reason, const Boundary& region) override {
        if (reason == Stop::Enrolment)
            return;
        const auto stopped = running.clone();
        stopped->remove(protocol_.model->complement(protocol_.size(look), region));
        add(*stopped, protocol_.size(look));
    }
    void close(Cohort& running, const Closing& closing) override { add(running, closing.size); }

    double estimate = 0;
    double missed = 0;

private:
    // An equal-tailed interval misses the truth when the posterior puts all but one tail on one side of it.
    void add(const Cohort& ended, const Size& size) {
        const Model& model = *protocol_.model;
        ended.measureEstimate(model.everything(size), {&estimate, 1});
        for (const Side side : {Side::Below, Side::Above}) {
            const Claim beyond{side, value_, &model.endpoint().priors.front(), false, (1 + level_) / 2};
            ended.measure(model.boundary(size, criterionOf(beyond)), {&missed, 1});
        }
    }

    const Protocol& protocol_;
    double value_;
    double level_;
};

} // namespace

std::vector<Performance> performanceOf(const Protocol& protocol, const Boundaries& boundaries, Cohort& running,
                                       std::size_t beliefs, bool ignoreFutility, std::size_t from) {
    Tally tally(protocol, beliefs);
    follow(protocol, boundaries, running, ignoreFutility, tally, from);
    return std::move(tally).totals();
}

std::vector<Performance> operate(const Protocol& protocol, const Boundaries& boundaries, std::vector<Belief> beliefs,
                                 Futility futility) {
    const bool twice =
        futility == Futility::Both && std::ranges::count(protocol.rules, Stop::Futility, &Rule::stop) > 0;
    const std::size_t batch = protocol.model->beliefsPerCohort(boundaries.final.size);
    const std::size_t batches = (beliefs.size() + batch - 1) / batch;
    const auto judged = [&](std::vector<Belief> some) {
        const std::size_t count = some.size();
        const auto running = protocol.model->cohort(std::move(some));
        const auto unstopped = twice ? running->clone() : nullptr;
        std::vector<Performance> own =
            performanceOf(protocol, boundaries, *running, count, futility == Futility::Ignored);
        if (twice) {
            SuccessTally ignoring(count);
            follow(protocol, boundaries, *unstopped, true, ignoring);
            for (std::size_t i = 0; i < count; ++i)
                own[i].successIfFutilityIgnored = std::min(ignoring.success[i], 1.0);
        }
        return own;
    };
    if (batches == 1)
        return judged(std::move(beliefs));
    std::vector<Performance> all(beliefs.size());
    std::atomic<std::size_t> done = 0;
    parallelFor(batches, [&](std::size_t index) {
        const auto first = beliefs.begin() + index * batch;
        std::ranges::move(judged({first, first + std::min(batch, beliefs.size() - index * batch)}),
                          all.begin() + index * batch);
        reportProgress(static_cast<double>(++done) / batches);
    });
    return all;
}

bool unreachable(const Protocol& protocol, const Boundaries& boundaries, std::size_t conclusion) {
    const Model& model = *protocol.model;
    const Claim& claim = protocol.claims[conclusion];
    if (!model.traits().discrete || protocol.rules.empty() || boundaries.final.conclusions[conclusion].empty() ||
        protocol.reachesBeyond())
        return false;
    // Every course of the trial is possible at the conclusion's own cut, and those that end in it are not remote.
    const Belief atCut{nullptr, model.truthWith(claim.cut, nullTruth(model))};
    constexpr double rounding = 1e-14;
    return operate(protocol, boundaries, {atCut}, Futility::Counted).front().final[conclusion] < rounding;
}

std::vector<Belief> beliefsAt(const std::vector<Truth>& truths) {
    std::vector<Belief> beliefs;
    beliefs.reserve(truths.size());
    for (const Truth& truth : truths)
        beliefs.push_back({nullptr, truth});
    return beliefs;
}

Accuracy accuracyAt(const Protocol& protocol, const Boundaries& boundaries, const Truth& truth, double level) {
    const double value = protocol.model->measureOf(truth);
    AccuracyTally tally(protocol, value, level);
    follow(protocol, boundaries, *protocol.model->cohort({{nullptr, truth}}), false, tally);
    return {{tally.estimate - (isRatio(protocol.model->endpoint().measure) ? std::log(value) : value)},
            std::nullopt,
            {1 - tally.missed}};
}

} // namespace midcourse
