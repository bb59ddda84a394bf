#include "core/arms/trial_results.h"

#include "core/numerics/job.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

bool meetsRuleThatEnds(const EndpointResults& results, bool harmOnly) {
    return std::ranges::any_of(results.advice().agenda.questions, [&](const Question& question) {
        return results.protocol().rules[question.rule].ends == Ends::Trial &&
               results.advice().reading(question.rule).met && (!harmOnly || question.stop == Stop::Harm);
    });
}

TrialRuling rulingOf(const TrialResults& all, std::optional<std::size_t> endpoint) {
    if (stoppedBefore(*all.trial, all.look.value_or(0)))
        return {Guidance::Stopped, {}, true};
    std::vector<ArmRuling> rulings;
    rulings.reserve(all.arms.size());
    for (const ArmResults& arm : all.arms)
        rulings.push_back(arm.ruling(endpoint));
    return combine(rulings);
}

} // namespace

std::optional<Guidance> ArmResults::guidance(std::optional<std::size_t> endpoint) const {
    return state == ArmState::Closed ? Guidance::Closed : ruling(endpoint).guidance;
}

ArmRuling ArmResults::ruling(std::optional<std::size_t> endpoint) const {
    ArmRuling ruling{state, endpoint ? results.endpoints[*endpoint].advice().guidance : results.guidance};
    // Only harm on another endpoint than the leading one has a say.
    for (std::size_t i = 0; i < results.endpoints.size(); ++i)
        if (endpoint.value_or(i) == i)
            ruling.endsTrial = ruling.endsTrial || meetsRuleThatEnds(results.endpoints[i], !endpoint && i > 0);
    return ruling;
}

TrialResults::TrialResults(const Trial& trial, const AnalysisOptions& options)
    : trial(&trial), recompute_(options.recompute) {
    if (!trial.looks.empty())
        look = std::min(options.look.value_or(trial.looks.size()), trial.looks.size() - 1);
    if (!isJudgedByArm(trial)) {
        arms.push_back({0, ArmState::Open, nullptr, Results(trial, options)});
        ruling.guidance = arms.front().results.guidance;
        return;
    }
    lineup = std::make_unique<Lineup>(trial);
    AnalysisOptions atEnd = options;
    atEnd.look.reset();
    arms.reserve(judgedArms(trial));
    for (std::size_t arm = 0; arm < judgedArms(trial); ++arm) {
        checkpoint();
        auto own = std::make_unique<const ArmTrial>(trialOfArm(*lineup, arm, lineup->lastOpen(arm, look)));
        const Trial& its = own->trial;
        arms.push_back({arm, lineup->state(arm, look), std::move(own), Results(its, atEnd)});
    }
    ruling = rulingOf(*this, std::nullopt);
}

const Model& TrialResults::model(std::size_t endpoint) const {
    return byArm() ? lineup->model(endpoint) : arms.front().results.endpoints[endpoint].model();
}

Stage TrialResults::stage(std::size_t endpoint) const {
    return byArm() ? lineup->stage(endpoint, look) : arms.front().results.endpoints[endpoint].stage();
}

std::optional<Guidance> TrialResults::guidanceOf(std::size_t endpoint) const {
    return byArm() ? rulingOf(*this, endpoint).guidance : arms.front().guidance(endpoint);
}

Shares TrialResults::advisedShares() const {
    if (const Look* own = look ? &trial->looks[*look] : nullptr;
        own && own->locked && !recompute_ && own->locked->allocation.size() == trial->arms.size() &&
        own->locked->data == own->data && own->locked->plan.allocation == trial->allocation)
        return own->locked->allocation;
    return ruling.ends || enrolmentEndedBefore(*trial, look.value_or(0)) ? Shares::filled(trial->arms.size())
                                                                         : lineup->shares(look, ruling.closing);
}

Shares TrialResults::shares() const {
    const auto& decision = look ? trial->looks[*look].decision : std::nullopt;
    if (!decision || ruling.guidance == Guidance::Stopped)
        return advisedShares();
    const ArmSet closing = armsNamed(*trial, *look, decision->close) & ~lineup->closed(look);
    if (decision->resolution == Resolution::Stop || enrolmentEndedBefore(*trial, *look + 1) ||
        lineup->stage(0, look).ended() || (closing | lineup->closed(look)).count() == judgedArms(*trial))
        return Shares::filled(trial->arms.size());
    return closing == ruling.closing && !ruling.ends ? advisedShares() : lineup->shares(look, closing);
}

} // namespace midcourse
