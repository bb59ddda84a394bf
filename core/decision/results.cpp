#include "core/decision/results.h"

#include "core/decision/joint_prediction.h"
#include "core/model/family.h"
#include "core/numerics/job.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

std::vector<Stage> stagesUpTo(const Model& model, std::optional<std::size_t> look) {
    std::vector<Stage> stages = stagesOf(model);
    if (look && *look < stages.size())
        stages.resize(*look + 1);
    return stages;
}

Protocol protocolAt(const Model& model, std::span<const Stage> stages) {
    Protocol protocol(model, actualTimetable(model, stages));
    for (const Stage& stage : stages)
        protocol.addLock(stage);
    return protocol;
}

void keep(std::optional<Chance>& chance, std::optional<double> locked) {
    if (locked)
        chance = {*locked, chance ? chance->standardError : 0};
}

/// A lock keeps the 95% interval, and only the ends of it that are finite.
void keep(PriorResult& result, const SeenPrior& locked, double level) {
    if (locked.estimate.size() == 3 && result.interval) {
        result.median = locked.estimate[0];
        if (level == AnalysisOptions().level)
            result.interval = {locked.estimate[1], locked.estimate[2]};
    }
    if (locked.regions.size() == result.regions.size())
        result.regions = locked.regions;
    for (std::size_t i = 0;
         i < std::min({result.conclusions.size(), locked.posterior.size(), locked.predictive.size()}); ++i) {
        if (locked.posterior[i])
            result.conclusions[i].posterior = locked.posterior[i];
        keep(result.conclusions[i].predictive, locked.predictive[i]);
    }
}

std::optional<double> quotient(double top, double bottom) {
    const double value = top / bottom;
    return std::isfinite(value) && std::isfinite(bottom) ? std::optional(value) : std::nullopt;
}

/// Absent where a tail is too small for a double, so that the odds are unknown.
std::optional<double> oddsOf(Tails tails, Side side) {
    const bool known = std::min(tails.below, tails.above) > shortOfCertain(0.0) * 1e10;
    return known ? quotient(onSide(tails, side), onSide(tails, opposite(side))) : std::nullopt;
}

/// The tails at a statement's cut. For an equivalence, what lies between its cuts counts as above.
Tails splitBy(const Claim& statement, const Distribution& distribution) {
    const Tails first = distribution.tails(statement.cut);
    if (!statement.upTo)
        return first;
    const Tails second = distribution.tails(*statement.upTo);
    return {shortOfCertain(first.below + second.above),
            probabilityOf(statement, [&](double cut) { return cut == statement.cut ? first : second; })};
}

} // namespace

EndpointResults::EndpointResults(const Trial& trial, std::size_t endpoint, AnalysisOptions options)
    : model_(makeModel(trial, trial.endpoints[endpoint])), options_(options),
      stages_(stagesUpTo(*model_, options_.look)), noData_(model_->noData()), protocol_(protocolAt(*model_, stages_)),
      priors_(trial.endpoints[endpoint].priors.size()) {
    if (!stages_.empty())
        sitting_ = sittingAt(stages_.size() - 1, stages_.back());
    if (options_.forDesign)
        return;
    advice_ = advise(protocol_, sitting_, data());
    showAsLocked();
    if (stage().kind != Stage::Kind::AfterFinal || !protocol_.noGo || sitting_.stopped)
        return;
    const Stage& final = *std::ranges::find(stages_, Stage::Kind::Final, &Stage::kind);
    advice_.verdict = advice_.guidance == Guidance::StopHarm
                          ? FinalVerdict::NoGo
                          : advise(protocol_, sittingAt(final.look, final), *final.data).verdict;
}

void EndpointResults::noteHarmElsewhere() {
    if (advice_.verdict || advice_.noGo)
        advice_.verdict = FinalVerdict::NoGo;
}

Sitting EndpointResults::sittingAt(std::size_t look, const Stage& stage) const {
    Sitting sitting{stage, look, stoppedBefore(model_->trial(), look).has_value()};
    if (stage.kind == Stage::Kind::AfterFinal)
        sitting.finalAdvice = guidanceAt(std::ranges::find(stages_, Stage::Kind::Final, &Stage::kind)->look);
    return sitting;
}

const SeenResults* EndpointResults::keptAt(const Stage& stage) const {
    if (!stage.standing)
        return nullptr;
    const Lock& lock = *model_->trial().looks[stage.look].locked;
    const auto data = lock.data.find(endpoint().name);
    const auto kept = std::ranges::find(lock.results, endpoint().name, &SeenResults::name);
    return data != lock.data.end() && data->second == *stage.data && kept != lock.results.end() ? &*kept : nullptr;
}

void EndpointResults::showAsLocked() {
    const SeenResults* kept = options_.recompute ? nullptr : keptAt(stage());
    if (!kept || sitting_.stopped)
        return;
    const auto guidance = fromSpelling<Guidance>(kept->guidance);
    // At a later look harm is judged afresh, and an endpoint that had no rule may have one.
    if (carried() && (advice_.guidance == Guidance::StopHarm || !guidance))
        return;
    if (guidance != advice_.guidance) {
        // What was advised stands, and nothing is asked again.
        advice_.decisive.reset();
        advice_.agenda = {.otherwise = guidance};
    }
    advice_.guidance = guidance;
    Endpoint today = endpoint();
    today.source = stage().asLocked->source;
    if (carried() || today != *stage().asLocked)
        return;
    seen_ = kept;
    auto value = kept->rules.begin();
    for (Reading& reading : advice_.rules) {
        for (Reading* condition : leavesOf(reading))
            keep(condition->value, value == kept->rules.end() ? std::nullopt : *value++);
        reading.settle();
    }
}

std::optional<Guidance> EndpointResults::guidanceAt(std::size_t look) const {
    const Sitting sitting = sittingAt(look, stages_[look]);
    if (const SeenResults* kept = sitting.stopped ? nullptr : keptAt(sitting.stage))
        return fromSpelling<Guidance>(kept->guidance);
    // A prediction at that look knew only the error that had been spent by then.
    const bool predicts =
        std::ranges::any_of(advice_.conditions(), [](const Reading* each) { return each->criterion.predicts(); });
    if (spendsError(endpoint()) && predicts && sitting.stage.kind == Stage::Kind::Interim)
        return midcourse::guidanceAt(protocolAt(*model_, stages().first(look + 1)), sitting);
    return midcourse::guidanceAt(protocol_, sitting);
}

const PriorResult& EndpointResults::prior(std::size_t index) const {
    if (!priors_[index]) {
        priors_[index] = analysePrior(endpoint().priors[index]);
        if (seen_ && index < seen_->priors.size())
            keep(*priors_[index], seen_->priors[index], options_.level);
    }
    return *priors_[index];
}

std::optional<Chance> EndpointResults::chanceAtEnd(const Claim& claim, const Belief& belief) const {
    if (endpoint().plan.empty())
        return std::nullopt;
    if (reachesBeyond(claim, endpoint()))
        return belief.prior ? ifDefined([&] {
            return jointChance(*model_, data(), sitting_.look, claim, *belief.prior, Quantity::Predictive);
        })
                            : std::nullopt;
    // A rule has usually asked the same question already.
    for (const Reading* reading : advice_.conditions())
        if (reading->criterion.quantity == Quantity::Predictive && reading->criterion.claim == claim &&
            reading->criterion.belief == belief)
            return reading->value;
    return ifDefined([&] { return model_->chanceOf(claim, data(), belief, model_->finalSize(data())); });
}

PriorResult EndpointResults::analysePrior(const Prior& prior) const {
    PriorResult result{.prior = &prior, .conclusions = std::vector<ConclusionResult>(protocol_.claims.size())};
    try {
        result.posterior = model_->posterior(prior, data());
    } catch (const NoResult& reason) {
        result.noResult = reason.what();
        return result;
    }
    const Distribution& posterior = *result.posterior;
    const Data before = model_->beforeOutcomes(data());
    if (const auto alone = ifDefined([&] { return model_->posterior(prior, before); }); alone && (*alone)->proper())
        result.before = *alone;
    try {
        result.mean = posterior.mean();
        result.mode = posterior.mode();
        result.median = posterior.quantile(0.5);
        result.interval = posterior.equalTails(options_.level);
        if (options_.highestDensity)
            result.highestDensity = posterior.highestDensity(options_.level);
        result.regions = posterior.regions(endpoint().regions.cuts);
    } catch (const NoResult& reason) {
        result.noResult = reason.what();
    }

    for (std::size_t i = 0; i < protocol_.claims.size(); ++i) {
        checkpoint();
        const Claim& claim = protocol_.claims[i];
        ConclusionResult& entry = result.conclusions[i];
        entry.predictive = chanceAtEnd(claim, {&prior});
        entry.predictiveEnrolled = ifDefined([&] {
            return reachesBeyond(claim, endpoint())
                       ? jointChance(*model_, data(), sitting_.look, claim, prior, Quantity::PredictiveEnrolled)
                       : model_->chanceOf(claim, data(), {.prior = &prior, .nobodyEnters = true},
                                          model_->enrolled(data()));
        });
        if (claim.best && claim.parts.empty()) {
            entry.posterior = ifDefined([&] { return model_->probability(claim, prior, data()); });
            continue;
        }
        const auto now = claim.parts.empty() ? ifDefined([&] { return splitBy(claim, posterior); }) : std::nullopt;
        if (now)
            entry.posterior = onSide(*now, claim.side);
        if (!now || !result.before)
            continue;
        const Tails earlier = splitBy(claim, *result.before);
        if (const auto odds = oddsOf(*now, claim.side), priorOdds = oddsOf(earlier, claim.side); odds && priorOdds)
            entry.bayesFactor = quotient(*odds, *priorOdds);
        if (!claim.upTo)
            entry.bayesFactorPoint = model_->pointBayesFactor(prior, data(), claim.cut, *result.before, posterior);
    }
    return result;
}

Results::Results(const Trial& trial, const AnalysisOptions& options) : trial(&trial) {
    if (!trial.looks.empty())
        look = std::min(options.look.value_or(trial.looks.size()), trial.looks.size() - 1);
    endpoints.reserve(trial.endpoints.size());
    for (std::size_t i = 0; i < trial.endpoints.size(); ++i)
        endpoints.emplace_back(trial, i, options);
    std::vector<Agenda> agendas;
    std::vector<const Advice*> advice;
    for (const EndpointResults& endpoint : endpoints) {
        agendas.push_back(endpoint.advice().agenda);
        advice.push_back(&endpoint.advice());
    }
    Readings readings(std::move(advice));
    const Ruling ruling = decide(agendas, readings);
    guidance = ruling.guidance;
    decisive = ruling.endpoint;
    if (guidance == Guidance::StopHarm)
        endpoints.front().noteHarmElsewhere();
}

} // namespace midcourse
