#include "core/design/arms/arms_run.h"

#include "core/design/arms/arm_plans.h"
#include "core/design/scenarios.h"
#include "core/design/simulation/ties.h"
#include "core/model/keep_arms.h"

namespace midcourse {
namespace {

bool asksAlikeAtAnySize(const TrialDesign& design) {
    return std::ranges::all_of(design.parts, [&](const TrialDesign::Part& part) {
        const auto asks = [&](Quantity quantity) { return anyAsks(part.protocol.rules, quantity); };
        return (&part == design.parts.data() || part.model->endpoint().plan.empty()) &&
               std::ranges::none_of(std::array{Quantity::Predictive, Quantity::PredictiveEnrolled,
                                               Quantity::Conditional, Quantity::Events},
                                    asks);
    });
}

} // namespace

ArmsRun::ArmsRun(const TrialDesign& design)
    : design_(design), evidence_(design), recruitment_(design, evidence_.ownOutcomes(0)),
      plansEvents_(design.leader().model->traits().plansEvents), needsShares_(!fixesPatients(design)),
      sizeFree_(asksAlikeAtAnySize(design)),
      favour_(design.leader().model->endpoint().favourableSide() == Side::Above ? 1 : -1),
      truths_(design.parts.size(), std::vector<Circumstances>(design.arms.size())),
      planned_(design.leader().timetable.size() * design.arms.size()), agendas_(design.parts.size()) {}

void ArmsRun::check(const World& world) const {
    checkBoth(design_, world);
    for (std::size_t part = 0; part < design_.parts.size(); ++part) {
        const Model& whole = *design_.parts[part].model;
        const Belief& belief = world.beliefs[part];
        evidence_.ownOutcomes(0)[part]->requireWhole(
            truthOfArm(whole, belief.prior ? nullTruth(whole) : belief.truth, 0));
    }
}

void ArmsRun::prepare(const World& world) {
    course_ = courseByPeriods(design_, recruitment_, evidence_.outcomes(), world);
    if (!course_)
        course_ = courseByPatients(design_, recruitment_, evidence_.outcomes());
    for (auto& agendas : planned_)
        agendas.clear();
    drawsTruths_ = std::ranges::any_of(world.beliefs, &Belief::prior);
    for (std::size_t part = 0; part < truths_.size(); ++part) {
        const Model& whole = *design_.parts[part].model;
        const Truth truth = world.beliefs[part].prior ? nullTruth(whole) : world.beliefs[part].truth;
        for (std::size_t arm = 0; arm < design_.arms.size(); ++arm)
            truths_[part][arm] = {truthOfArm(whole, truth, arm), world.drift, world.onset, recruitment_.delayOf(part),
                                  recruitment_.steady(part)};
    }
    if (!drawsTruths_)
        setTruths(world, {0, 0, 0});
}

void ArmsRun::setTruths(const World& world, Random random) {
    std::vector<PerArm<double>> measures(truths_.size());
    for (std::size_t part = 0; part < truths_.size(); ++part)
        for (std::size_t arm = 0; arm < design_.arms.size(); ++arm) {
            SimulatedOutcomes& own = *evidence_.ownOutcomes(arm)[part];
            const Model& model = own.model();
            Truth& truth = truths_[part][arm].truth;
            if (const Prior* prior = world.beliefs[part].prior) {
                const auto place = prior - design_.parts[part].model->endpoint().priors.data();
                truth = own.drawTruth(model.endpoint().priors[place], truth, random);
                // All have the first one's control, against which a prior on the effect gives theirs.
                if (const Truth& first = truths_[part][0].truth; arm > 0 && truth.size() > 1)
                    truth = prior->effect.empty()
                                ? Truth{truth[0], first[1]}
                                : Truth{expit(logit(truth[0]) - logit(truth[1]) + logit(first[1])), first[1]};
            }
            measures[part].push_back(model.measureOf(truth));
        }
    measures_ = measures.front();
    for (std::size_t arm = 0; arm < design_.arms.size(); ++arm) {
        const TrialDesign& own = design_.arms[arm];
        const auto isTrue = [&](const Claim& statement) {
            const std::size_t part = own.partOf(statement, 0);
            return statement.best ? isTrulyBest(own.parts[part].model->endpoint(), measures[part], arm, statement.side)
                                  : holdsAt(statement, measures[part][arm]);
        };
        active_[arm] = !own.leader().claims.empty() && *judged(own.leader().claims.front(), isTrue);
    }
}

ArmSet ArmsRun::opened(std::size_t looks) const {
    ArmSet arms;
    for (std::size_t arm = 0; arm < design_.trial->arms.size(); ++arm)
        arms[arm] = design_.opensAfter[arm] <= static_cast<int>(looks);
    return arms;
}

Analysis ArmsRun::analysisOf(std::size_t arm, std::size_t part, const ArmsMeeting& meeting) const {
    // A late arm's own plan lacks the first looks.
    const std::size_t skipped = design_.parts[part].protocol.timetable.size() -
                                std::min(design_.arms[arm].parts[part].protocol.timetable.size(),
                                         design_.parts[part].protocol.timetable.size());
    const Occasion& occasion = meeting.parts[part];
    return {.check = occasion.check,
            .planned = std::max(occasion.planned, skipped) - skipped,
            .reached = std::max(occasion.reached, skipped) - skipped,
            .final = meeting.final && part == 0};
}

const std::vector<Agenda>& ArmsRun::agendasOf(std::size_t arm, const ArmsMeeting& meeting) {
    const auto hasResults = [&](const auto& outcomes) { return outcomes->evaluated()[arm] > 0; };
    const bool usual = sizeFree_ && meeting.planned && std::ranges::all_of(evidence_.outcomes(), hasResults);
    std::vector<Agenda>& agendas = usual ? planned_[meeting.look * design_.arms.size() + arm] : agendas_;
    if (usual && !agendas.empty())
        return agendas;
    agendas.resize(design_.parts.size());
    for (std::size_t part = 0; part < agendas.size(); ++part) {
        agendas[part].questions.clear();
        agendas[part].aim.reset();
        if (!meeting.parts[part].looked)
            continue;
        const Headway headway = evidence_.headway(arm, part);
        Analysis analysis = analysisOf(arm, part, meeting);
        analysis.size = headway.evaluated;
        if (headway.evaluated.total() > 0 || analysis.final)
            design_.arms[arm].parts[part].protocol.setAgenda(agendas[part], analysis, headway.enrolled, headway.final,
                                                             Phrasing::Tested);
    }
    return agendas;
}

ArmRuling ArmsRun::ruleOn(std::size_t arm, const ArmsMeeting& meeting, Futility futility) {
    const std::vector<Agenda>* agendas = &agendasOf(arm, meeting);
    evidence_.turnTo(arm);
    ArmRuling ruling{ArmState::Open, decide(*agendas, evidence_).guidance};
    if (futility == Futility::Overridden && isStop(ruling.guidance)) {
        agendas = &(withoutFutility_ = *agendas);
        std::erase_if(withoutFutility_.front().questions,
                      [](const Question& question) { return question.stop == Stop::Futility; });
        ruling.guidance = decide(*agendas, evidence_).guidance;
    }
    for (std::size_t part = 0; isStop(ruling.guidance) && part < agendas->size(); ++part)
        for (const Question& question : (*agendas)[part].questions)
            if (design_.arms[arm].parts[part].protocol.rules[question.rule].ends == Ends::Trial &&
                (part == 0 || question.stop == Stop::Harm))
                ruling.endsTrial = ruling.endsTrial || evidence_.meets(part, question) == true;
    return ruling;
}

void ArmsRun::partWith(std::size_t arm, const ArmsMeeting& meeting, const Wanted& wanted) {
    const Protocol& protocol = design_.arms[arm].leader();
    ArmEnd& end = end_.arms[arm];
    end.guidance = rulings_[arm].guidance;
    evidence_.turnTo(arm);
    std::uint64_t concluded = 0;
    for (std::size_t claim = 0; meeting.final && claim < protocol.claims.size(); ++claim) {
        const bool drawn =
            claim == 0 && !isStop(end.guidance)
                ? end.guidance == Guidance::FinalMet
                : evidence_.concludes(0, protocol.conclusionAt(claim, {.final = true}, Phrasing::Tested)) == true;
        concluded |= std::uint64_t{drawn} << claim;
    }
    end_.concluded |= concluded;
    const bool givesUp = end.guidance == Guidance::StopFutility || end.guidance == Guidance::StopHarm;
    end.verdict = finalVerdict(end.success(), protocol.noGo && ((concluded >> *protocol.noGo) & 1) != 0, givesUp);
    SimulatedOutcomes& outcomes = evidence_.outcomes().front()->ofArm(arm);
    partings_[arm] = {errorOf(outcomes, measures_[arm]),
                      wanted.level && covers(outcomes, measures_[arm], *wanted.level), meeting.time};
}

void ArmsRun::conclude(const ArmsMeeting& meeting, std::optional<Guidance> guidance) {
    const Size patients = course_->entered();
    const Size& sizes = plansEvents_ ? evidence_.outcomes().front()->evaluated() : patients;
    for (std::size_t arm = 0; arm < end_.arms.size(); ++arm) {
        end_.arms[arm].active = active_[arm];
        end_.arms[arm].size = sizes[arm];
        end_.arms[arm].patients = patients[arm];
    }
    end_.guidance = guidance;
    end_.look = meeting.look;
    end_.closed = meeting.final;
    end_.patients = patients.total();
    end_.size = sizes.total();
    end_.duration = meeting.time;
    const bool ratio = isRatio(design_.leader().model->endpoint().measure);
    const auto standing = [&](std::size_t arm) {
        const Parting& parting = partings_[arm];
        const double truth = ratio ? std::log(measures_[arm]) : measures_[arm];
        const bool success = end_.arms[arm].success();
        return std::tuple(success, success ? 0 : parting.time,
                          parting.error ? favour_ * (truth + *parting.error) : -infinity);
    };
    // Ties are shared out, from a place that changes from trial to trial.
    const std::size_t first = end_.selected;
    for (std::size_t step = 1; step < partings_.size(); ++step)
        if (const std::size_t arm = (first + step) % partings_.size(); standing(arm) > standing(end_.selected))
            end_.selected = arm;
    end_.error = partings_[end_.selected].error;
    end_.covered = partings_[end_.selected].covered;
}

Look ArmsRun::presentLook(const ArmsMeeting& meeting, ArmSet closed) const {
    Look look{.closed = namesOf(*design_.trial, closed)};
    for (std::size_t part = 0; part < design_.parts.size(); ++part) {
        const Endpoint& endpoint = design_.parts[part].model->endpoint();
        if (!meeting.parts[part].looked && !design_.interlocks())
            continue;
        Data& data = look.data[endpoint.name] = evidence_.outcomes()[part]->data();
        if (!endpoint.plan.empty())
            data.planned = static_cast<int>(meeting.parts[part].planned);
    }
    return look;
}

void ArmsRun::play(const World& world, std::uint64_t seed, std::uint64_t number, Futility futility,
                   const Wanted& wanted) {
    const std::size_t judged = design_.arms.size();
    end_ = {.lookTimes = std::move(end_.lookTimes),
            .arms = std::move(end_.arms),
            .judged = judged,
            .selected = number % judged};
    end_.lookTimes.assign(design_.leader().timetable.size(), std::numeric_limits<double>::quiet_NaN());
    end_.arms.assign(design_.trial->arms.size(), {});
    rulings_.assign(judged, {ArmState::Waiting});
    partings_.assign(judged, {});
    course_->begin(world, truths_, seed, number);
    ArmSet joined = opened(0);
    ArmsIntake intake{{}, evidence_.shares(joined, false)};
    for (;;) {
        const ArmsMeeting& meeting = course_->next(intake);
        if (meeting.planned)
            end_.lookTimes[meeting.look] = meeting.time;
        if (wanted.onLook)
            wanted.onLook(meeting.time, presentLook(meeting, intake.closed));
        const ArmSet open = joined & ~intake.closed;
        evidence_.convene(joined, intake.closed, course_->entered());
        for (std::size_t arm = 0; arm < judged; ++arm)
            if (open[arm])
                rulings_[arm] = ruleOn(arm, meeting, futility);
        const TrialRuling ruling = combine(rulings_);
        const bool followsUp = ruling.guidance == Guidance::StopEnrolment && !end_.enrolmentStop;
        const bool ends = (ruling.ends && !followsUp) || meeting.final;
        for (std::size_t arm = 0; arm < judged; ++arm) {
            if (!open[arm] || !(ruling.closing[arm] || ends))
                continue;
            partWith(arm, meeting, wanted);
            rulings_[arm].state = ArmState::Closed;
            intake.closed.set(arm);
        }
        if (ends)
            return conclude(meeting, ruling.guidance);
        if (followsUp) {
            end_.enrolmentStop = meeting.look;
            course_->stopEnrolment();
            continue;
        }
        if (meeting.planned)
            joined = opened(meeting.look + 1);
        if (needsShares_ && !end_.enrolmentStop)
            intake.shares = evidence_.shares(joined & ~intake.closed);
    }
}

const TrialEnd& ArmsRun::run(const World& world, std::uint64_t seed, std::uint64_t number, const Wanted& wanted) {
    if (drawsTruths_)
        setTruths(world, {seed, number, Purpose::Truths});
    play(world, seed, number, Futility::Followed, wanted);
    end_.overridden = wanted.overriding && !drawsTruths_ && active_.none();
    end_.successIfFutilityIgnored = end_.success();
    if (!end_.overridden || std::ranges::count(end_.arms, Guidance::StopFutility, &ArmEnd::guidance) == 0)
        return end_;
    std::swap(followed_, end_);
    play(world, seed, number, Futility::Overridden, {false, std::nullopt});
    followed_.successIfFutilityIgnored = end_.success();
    return followed_;
}

} // namespace midcourse
