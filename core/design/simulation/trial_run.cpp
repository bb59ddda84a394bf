#include "core/design/simulation/trial_run.h"

#include "core/design/scenarios.h"
#include "core/design/simulation/ties.h"

namespace midcourse {

TrialRun::TrialRun(const TrialDesign& design)
    : design_(design), outcomes_(outcomesOf(design)), recruitment_(design, outcomes_),
      plansEvents_(design.leader().model->traits().plansEvents), ties_(design.parts.size()),
      agendas_(design.parts.size()), analyses_(design.parts.size()), looked_(design.parts.size()),
      headways_(design.parts.size()), interlocks_(design.interlocks()), awaited_(awaitedParts(design)) {
    for (std::size_t part = 0; part < design.parts.size(); ++part) {
        cues_.push_back({part});
        for (const Rule& rule : design.parts[part].protocol.rules)
            if (rule.every)
                cues_.push_back({part, *rule.every});
    }
}

void TrialRun::check(const World& world) const {
    checkBoth(design_, world);
    for (std::size_t part = 0; part < outcomes_.size(); ++part) {
        const Belief& belief = world.beliefs[part];
        outcomes_[part]->requireWhole(belief.prior ? nullTruth(*design_.parts[part].model) : belief.truth);
    }
}

std::optional<bool> TrialRun::concludes(std::size_t part, const Criterion& criterion) {
    return judged(criterion, [&](const Criterion& leaf) -> std::optional<bool> {
        if (interlocks_ && predictsJointly(leaf))
            return jointEvidence(part, leaf).met();
        if (!leaf.claim.other)
            return outcomes_[part]->answer(leaf);
        const std::size_t other = design_.partOf(leaf.claim, part);
        return answerOfOther(design_.parts[other].protocol, *outcomes_[other], headways_[other], leaf);
    });
}

JointEvidence& TrialRun::jointEvidence(std::size_t part, const Criterion& leaf) {
    const auto found = std::ranges::find_if(joint_, [&](const JointEvidence& each) { return each.isFor(leaf); });
    return found != joint_.end() ? *found : joint_.emplace_back(design_, outcomes_, roster_, part, leaf);
}

double TrialRun::timeOfEnd() {
    double time = 0;
    for (const std::size_t part : awaited_)
        time = std::max(time, outcomes_[part]->timeOfEnd(mayEnter_));
    return time;
}

void TrialRun::drawPatients(const World& world, std::uint64_t seed, std::uint64_t number) {
    recruitment_.draw(roster_, {seed, number, Purpose::Arrivals}, {seed, number, Purpose::Losses});
    drawTies(world, roster_, {seed, number, Purpose::Ties}, ties_);
    Random truths(seed, number, Purpose::Truths);
    for (std::size_t part = 0; part < outcomes_.size(); ++part) {
        const Model& model = *design_.parts[part].model;
        const Belief& belief = world.beliefs[part];
        const Truth truth =
            belief.prior ? outcomes_[part]->drawTruth(*belief.prior, nullTruth(model), truths) : belief.truth;
        if (part == 0)
            end_.truth = model.measureOf(truth);
        Luck luck({seed, number, Purpose::FirstEndpoint + design_.parts[part].endpoint}, ties_[part]);
        outcomes_[part]->draw(
            roster_, {truth, world.drift, world.onset, recruitment_.delayOf(part), recruitment_.steady(part)}, luck);
    }
}

void TrialRun::schedule(Cue& cue) {
    SimulatedOutcomes& outcomes = *outcomes_[cue.part];
    if (cue.every > 0) {
        const std::size_t patients = (cue.next + 1) * cue.every;
        cue.time = patients <= mayEnter_ ? outcomes.timeOfPatients(static_cast<int>(patients)) : infinity;
        return;
    }
    const Protocol& protocol = design_.parts[cue.part].protocol;
    // Checks have their own cues, and an endpoint without a plan is looked at with the leader.
    const bool follows = cue.part > 0 && protocol.model->endpoint().plan.empty();
    const auto passedOver = [&](const Analysis& at) {
        return at.skipped || at.check > 0 || at.size.total() == 0 || (follows && !at.stage);
    };
    while (cue.next < protocol.interims() && passedOver(protocol.timetable[cue.next]))
        ++cue.next;
    cue.time = cue.next >= protocol.interims() ? infinity : outcomes.timeOfSize(protocol.size(cue.next).total());
}

void TrialRun::convene(double time, bool final) {
    while (entered_ < mayEnter_ && roster_.entry[entered_] <= time)
        ++entered_;
    const Protocol& leader = design_.leader();
    const bool everyone = final || cues_.front().time == time;
    leadersLook_ = final ? leader.interims() : cues_.front().next;
    for (std::size_t part = 0; part < analyses_.size(); ++part) {
        analyses_[part] = {.reached = analyses_[part].reached};
        looked_[part] = everyone;
    }
    for (Cue& cue : cues_) {
        if (cue.time != time || final)
            continue;
        Analysis& analysis = analyses_[cue.part];
        if (cue.every == 0)
            analysis = design_.parts[cue.part].protocol.timetable[cue.next];
        else if (!looked_[cue.part])
            analysis.check = static_cast<int>(cue.next + 1) * cue.every;
        looked_[cue.part] = true;
        ++cue.next;
        schedule(cue);
    }
    if (final)
        analyses_.front() = leader.timetable.back();
    for (std::size_t part = 0; part < analyses_.size(); ++part) {
        Agenda& agenda = agendas_[part];
        agenda.questions.clear();
        agenda.aim.reset();
        if (!looked_[part] && part > 0 && !interlocks_)
            continue;
        const Headway& headway = headways_[part] = outcomes_[part]->observe(time, entered_);
        analyses_[part].size = headway.evaluated;
        if (looked_[part] && (headway.evaluated.total() > 0 || analyses_[part].final))
            design_.parts[part].protocol.setAgenda(agenda, analyses_[part], headway.enrolled, headway.final,
                                                   Phrasing::Tested);
    }
    if (everyone)
        end_.lookTimes[leadersLook_] = time;
}

void TrialRun::conclude(const Ruling& ruling, double time, bool final, const Wanted& wanted) {
    const Protocol& leader = design_.leader();
    end_.guidance = ruling.guidance;
    end_.look = leadersLook_;
    end_.closed = final;
    end_.patients = static_cast<int>(entered_);
    end_.size = plansEvents_ ? analyses_.front().size.total() : end_.patients;
    end_.duration = time;
    for (std::size_t claim = 0; final && claim < leader.claims.size(); ++claim) {
        const bool drawn = claim == 0 && !ruling.rule
                               ? ruling.guidance == Guidance::FinalMet
                               : concludes(0, leader.conclusionAt(claim, analyses_.front(), Phrasing::Tested)) == true;
        end_.concluded |= std::uint64_t{drawn} << claim;
    }
    if (wanted.level) {
        end_.error = errorOf(*outcomes_.front(), end_.truth);
        end_.covered = covers(*outcomes_.front(), end_.truth, *wanted.level);
    }
}

Look TrialRun::presentLook(bool final) const {
    Look look;
    for (std::size_t part = 0; part < outcomes_.size(); ++part) {
        const Endpoint& endpoint = design_.parts[part].model->endpoint();
        if (!looked_[part] && !interlocks_)
            continue;
        Data& data = look.data[endpoint.name] = outcomes_[part]->data();
        if (interlocks_ && part > 0 && design_.parts.front().endpoint == 0 && !endpoint.includesPrimary &&
            pairedInRules(*design_.trial, design_.trial->endpoints.front(), endpoint) &&
            headways_[part].evaluated == headways_.front().evaluated)
            for (const Pairs& arm : pairsOf(roster_, *outcomes_.front(), *outcomes_[part]))
                data.both.push_back(static_cast<int>(arm.products));
        if (!endpoint.plan.empty())
            data.planned =
                static_cast<int>(final && part == 0 ? endpoint.plan.size()
                                                    : std::min(analyses_[part].planned, endpoint.plan.size() - 1));
    }
    return look;
}

const TrialEnd& TrialRun::run(const World& world, std::uint64_t seed, std::uint64_t number, const Wanted& wanted) {
    end_ = {.lookTimes = std::move(end_.lookTimes)};
    end_.lookTimes.assign(design_.leader().timetable.size(), std::numeric_limits<double>::quiet_NaN());
    drawPatients(world, seed, number);
    entered_ = 0;
    mayEnter_ = roster_.size();
    std::ranges::fill(analyses_, Analysis());
    for (Cue& cue : cues_) {
        cue.next = 0;
        schedule(cue);
    }
    double endTime = timeOfEnd();
    for (bool overridden = false;;) {
        const double time = std::min(std::ranges::min(cues_, {}, &Cue::time).time, endTime);
        const bool final = time == endTime;
        convene(time, final);
        if (wanted.onLook)
            wanted.onLook(time, presentLook(final));
        auto& questions = agendas_.front().questions;
        Ruling ruling = overridden ? Ruling{Guidance::StopFutility} : decide(agendas_, *this);
        if (ruling.guidance == Guidance::StopFutility) {
            if (!std::exchange(overridden, true))
                conclude(ruling, time, final, wanted);
            if (!wanted.overriding)
                return end_;
            std::erase_if(questions, [](const Question& question) { return question.stop == Stop::Futility; });
            ruling = decide(agendas_, *this);
        }
        if (ruling.guidance == Guidance::StopEnrolment) {
            end_.enrolmentStop = overridden ? std::nullopt : std::optional(leadersLook_);
            mayEnter_ = entered_;
            endTime = std::max(timeOfEnd(), time);
            cues_.front() = {0, 0, design_.leader().interims(), infinity};
        } else if (final || isStop(ruling.guidance)) {
            if (!overridden)
                conclude(ruling, time, final, wanted);
            end_.successIfFutilityIgnored =
                ruling.guidance == Guidance::StopEfficacy || ruling.guidance == Guidance::FinalMet;
            return end_;
        }
    }
}

} // namespace midcourse
