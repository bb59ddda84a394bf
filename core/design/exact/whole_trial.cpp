#include "core/design/exact/whole_trial.h"

#include "core/design/exact/joint_counts.h"
#include "core/design/simulation/ties.h"
#include "core/numerics/job.h"

namespace midcourse {
namespace {

/// The size at which a trial that stops now has ended, with those pending.
int endingSize(const Protocol& leader, int total) {
    return std::min(total + leader.lag.total(), leader.timetable.back().size.total());
}

/// The leader's first analysis at or after a total.
std::size_t analysisFrom(const Protocol& leader, int total) {
    const auto found = std::ranges::find_if(
        leader.timetable, [&](const Analysis& at) { return !at.skipped && at.size.total() >= total; });
    return found - leader.timetable.begin();
}

/// Only the leader's other rules can stop a trial.
Boundaries harmOnly(const Protocol& protocol, Boundaries boundaries) {
    for (std::size_t rule = 0; rule < protocol.rules.size(); ++rule)
        if (protocol.rules[rule].stop != Stop::Harm)
            std::ranges::fill(boundaries.rules[rule], Boundary());
    return boundaries;
}

/// By total: the share of the trials still running that the other endpoints let pass.
using Passing = std::map<int, double>;

void thin(Passing& passing, const Protocol& protocol, const Performance& own) {
    double running = 1;
    for (std::size_t look = 0; look <= protocol.interims(); ++look) {
        const double harm = look < protocol.interims() ? own.stop(Stop::Harm, look) : own.harmAtClosing;
        passing.try_emplace(protocol.size(look).total(), 1).first->second *=
            running > 0 ? std::max(1 - harm / running, 0.0) : 0;
        running -= harm;
    }
}

Performance thinned(const Protocol& leader, const Performance& own, Passing passing) {
    for (const Analysis& analysis : leader.timetable)
        passing.try_emplace(analysis.size.total(), 1);
    const int end = leader.timetable.back().size.total();
    Performance whole{.expectedSize = 1.0 * end};
    const auto stop = [&](Stop reason, std::size_t look, int total, double mass) {
        whole.addStop(reason, look, leader.interims(), mass);
        whole.expectedSize -= mass * (end - endingSize(leader, total));
        whole.success += reason == Stop::Efficacy ? mass : 0;
    };
    double others = 1;
    double running = 1;
    std::size_t look = 0;
    for (const auto& [total, share] : passing) {
        stop(Stop::Harm, analysisFrom(leader, total), total, running * others * (1 - share));
        if (total == end)
            std::ranges::transform(own.final, std::back_inserter(whole.final),
                                   [&](double mass) { return mass * others; });
        others *= share;
        for (; look < leader.interims() && leader.size(look).total() <= total; ++look) {
            for (const Stop reason : {Stop::Efficacy, Stop::Futility, Stop::Harm})
                stop(reason, look, total, own.stop(reason, look) * others);
            running -= own.stopAt(look);
        }
    }
    for (const auto member : {&Performance::harmAtClosing, &Performance::goAtClosing, &Performance::noGoAtClosing})
        whole.*member += own.*member * others;
    whole.success += (own.success - own.stop(Stop::Efficacy)) * others;
    return whole;
}

bool anyRulePredictsJointly(const TrialDesign& design) {
    const auto joint = [](const Criterion* leaf) { return !leaf->rests && predictsJointly(*leaf); };
    for (const TrialDesign::Part& part : design.parts)
        for (std::size_t rule = 0; rule < part.protocol.rules.size(); ++rule)
            for (std::size_t look = 0; look < part.protocol.timetable.size(); ++look)
                if (const auto asked = part.protocol.ruleAt(rule, look);
                    asked && std::ranges::any_of(leavesOf(*asked), joint))
                    return true;
    return false;
}

/// The running trials of one arm, by both counts and, where a rule asks, by the number with both events.
class JointTable final : private Evidence {
public:
    explicit JointTable(const TrialDesign& design)
        : design_(design), end_(design.leader().timetable.back().size.total()),
          depth_(anyRulePredictsJointly(design) ? end_ + 1 : 1),
          mass_(static_cast<std::size_t>(end_ + 1) * (end_ + 1) * depth_) {}

    Performance follow(const World& world, bool ignoreFutility) {
        const double first = world.beliefs[0].truth[0];
        const double second = world.beliefs[1].truth[0];
        const double both = chanceOfBoth(world, 0);
        patient_ = {std::max(1 - first - second + both, 0.0), std::max(second - both, 0.0), std::max(first - both, 0.0),
                    both};
        std::ranges::fill(mass_, 0);
        at(0, 0, 0) = 1;
        Performance performance{.final = std::vector<double>(design_.leader().claims.size()),
                                .expectedSize = 1.0 * end_};
        looks_ = {};
        for (int n = 1; n <= end_; ++n) {
            checkpoint();
            addPatient(n);
            while (convene(n, ignoreFutility)) {
                rule(n, performance);
                for (std::size_t part = 0; part < 2; ++part)
                    looks_[part] += due_[part] ? 1 : 0;
            }
        }
        return performance;
    }

private:
    /// The counts of one endpoint that meet a leaf of an agenda.
    struct Counts {
        const Criterion* leaf;
        std::size_t part;
        Boundary results;
        JointCounts* joint = nullptr; ///< in their place, if both endpoints have a say
    };

    double& at(int first, int second, int both) {
        return mass_[(static_cast<std::size_t>(first) * (end_ + 1) + second) * depth_ + both];
    }

    /// The least and the greatest number with both events that the table tells apart.
    std::pair<int, int> overlaps(int n, int first, int second) const {
        return depth_ == 1 ? std::pair(0, 0) : std::pair(std::max(first + second - n, 0), std::min(first, second));
    }

    /// `patient_` holds the chances of neither event, the second alone, the first alone, and both.
    void addPatient(int n) {
        const int step = depth_ == 1 ? 0 : 1;
        for (int first = n; first >= 0; --first)
            for (int second = n; second >= 0; --second)
                for (auto [both, most] = overlaps(n, first, second); both <= most; ++both)
                    at(first, second, both) =
                        patient_[0] * at(first, second, both) +
                        (second > 0 ? patient_[1] * at(first, second - 1, both) : 0) +
                        (first > 0 ? patient_[2] * at(first - 1, second, both) : 0) +
                        (first > 0 && second > 0 && both >= step ? patient_[3] * at(first - 1, second - 1, both - step)
                                                                 : 0);
    }

    bool convene(int n, bool ignoreFutility) {
        for (std::size_t part = 0; part < 2; ++part) {
            const Protocol& protocol = design_.parts[part].protocol;
            const std::size_t look = looks_[part];
            due_[part] = look <= protocol.interims() && protocol.size(look).total() <= n;
            agendas_[part] = {};
            if (due_[part])
                protocol.setAgenda(agendas_[part], protocol.timetable[look], protocol.enrolled(look),
                                   protocol.timetable.back().size, Phrasing::Tested);
        }
        if (ignoreFutility)
            std::erase_if(agendas_[0].questions,
                          [](const Question& question) { return question.stop == Stop::Futility; });
        return due_[0] || due_[1];
    }

    void rule(int n, Performance& performance) {
        const Protocol& leader = design_.leader();
        std::vector<Criterion> conclusions;
        for (std::size_t claim = 0; due_[0] && looks_[0] == leader.interims() && claim < leader.claims.size(); ++claim)
            conclusions.push_back(leader.conclusionAt(claim, leader.timetable.back(), Phrasing::Tested));
        n_ = n;
        known_.clear();
        for (cell_[0] = 0; cell_[0] <= n; ++cell_[0])
            for (cell_[1] = 0; cell_[1] <= n; ++cell_[1])
                for (auto [both, most] = overlaps(n, cell_[0], cell_[1]); both <= most; ++both) {
                    both_ = both;
                    if (double& mass = at(cell_[0], cell_[1], both); mass != 0)
                        ruleOnCell(mass, conclusions, performance);
                }
    }

    void ruleOnCell(double& mass, std::span<const Criterion> conclusions, Performance& performance) {
        const Protocol& leader = design_.leader();
        for (std::size_t claim = 0; claim < conclusions.size(); ++claim)
            performance.final[claim] += *concludes(0, conclusions[claim]) ? mass : 0;
        const auto guidance = decide(agendas_, *this).guidance;
        performance.success += guidance == Guidance::StopEfficacy || guidance == Guidance::FinalMet ? mass : 0;
        if (isStop(guidance)) {
            performance.addStop(static_cast<Stop>(*guidance), looks_[0], leader.interims(), mass);
            performance.expectedSize -= std::exchange(mass, 0) * (end_ - endingSize(leader, n_));
        } else if (leader.noGo && !conclusions.empty()) {
            performance.addVerdict(
                finalVerdict(guidance == Guidance::FinalMet, *concludes(0, conclusions[*leader.noGo]), false), mass);
        }
    }

    JointCounts& jointCounts(std::size_t owner, const Criterion& leaf) {
        const auto found = std::ranges::find_if(
            joint_, [&](const JointCounts& each) { return each.evaluated() == n_ && each.condition() == leaf; });
        return found != joint_.end()
                   ? *found
                   : joint_.emplace_back(*design_.parts[owner].model, leaf, n_, endingSize(design_.leader(), n_));
    }

    const Counts& countsOf(std::size_t owner, const Criterion& leaf) {
        if (const auto found = std::ranges::find(known_, &leaf, &Counts::leaf); found != known_.end())
            return *found;
        if (predictsJointly(leaf))
            return known_.emplace_back(Counts{&leaf, owner, {}, &jointCounts(owner, leaf)});
        const std::size_t part = design_.partOf(leaf.claim, owner);
        const Criterion asked =
            leaf.claim.other ? fitted(leaf, {n_}, {endingSize(design_.leader(), n_)}, {end_}) : leaf;
        return known_.emplace_back(Counts{&leaf, part, design_.parts[part].model->boundary({n_}, asked)});
    }
    std::optional<bool> meets(std::size_t part, const Question& question) override {
        return concludes(part, question.criterion);
    }
    std::optional<bool> concludes(std::size_t part, const Criterion& criterion) override {
        return judged(criterion, [&](const Criterion& leaf) {
            const Counts& counts = countsOf(part, leaf);
            const int count = cell_[counts.part];
            if (counts.joint)
                return counts.joint->meets(count, cell_[1 - counts.part], both_);
            return std::ranges::any_of(counts.results,
                                       [&](const Span& span) { return span.low <= count && count <= span.high; });
        });
    }

    const TrialDesign& design_;
    std::array<double, 4> patient_{};
    int end_;
    int depth_;
    std::vector<double> mass_;
    std::array<std::size_t, 2> looks_{};
    std::array<bool, 2> due_{};
    std::array<Agenda, 2> agendas_;
    std::array<int, 2> cell_{};
    int both_ = 0;
    int n_ = 0;
    std::vector<Counts> known_;     ///< at this look
    std::deque<JointCounts> joint_; ///< of every look, since they serve in any world
};

std::vector<Belief> beliefsOf(std::span<const World> worlds, std::size_t part) {
    std::vector<Belief> beliefs;
    beliefs.reserve(worlds.size());
    for (const World& world : worlds)
        beliefs.push_back(world.beliefs[part]);
    return beliefs;
}

} // namespace

std::vector<Performance> operateIndependent(const TrialDesign& design, std::span<const Boundaries> boundaries,
                                            std::span<const World> worlds) {
    const Protocol& leader = design.leader();
    if (design.parts.size() == 1)
        return operate(leader, boundaries.front(), beliefsOf(worlds, 0));
    std::vector<Passing> passing(worlds.size());
    for (std::size_t part = 1; part < design.parts.size(); ++part) {
        const Protocol& protocol = design.parts[part].protocol;
        const auto alone =
            operate(protocol, harmOnly(protocol, boundaries[part]), beliefsOf(worlds, part), Futility::Counted);
        for (std::size_t i = 0; i < worlds.size(); ++i)
            thin(passing[i], protocol, alone[i]);
    }
    std::vector<Performance> all = operate(leader, boundaries.front(), beliefsOf(worlds, 0), Futility::Counted);
    const auto ignoring = design.stopsFor(Stop::Futility)
                              ? operate(leader, boundaries.front(), beliefsOf(worlds, 0), Futility::Ignored)
                              : all;
    for (std::size_t i = 0; i < worlds.size(); ++i) {
        all[i] = thinned(leader, all[i], passing[i]);
        all[i].successIfFutilityIgnored = thinned(leader, ignoring[i], passing[i]).success;
    }
    return all;
}

bool fewEnoughToSumJointly(const TrialDesign& design) {

    constexpr int mostByThreeCounts = 120;
    const int size = design.leader().timetable.back().size.total();
    return size <= mostByThreeCounts || (size <= mostJointPatients && !anyRulePredictsJointly(design));
}

std::vector<Performance> operateJointly(const TrialDesign& design, std::span<const World> worlds, bool overriding) {
    JointTable table(design);
    std::vector<Performance> all;
    all.reserve(worlds.size());
    for (const World& world : worlds) {
        checkBoth(design, world);
        Performance& performance = all.emplace_back(table.follow(world, false));
        performance.successIfFutilityIgnored =
            overriding && design.stopsFor(Stop::Futility) ? table.follow(world, true).success : performance.success;
    }
    return all;
}

} // namespace midcourse
