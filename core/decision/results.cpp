#include "core/decision/results.h"

#include "core/model/family.h"
#include "core/numerics/job.h"

namespace midcourse {
namespace {

std::vector<Stage> stagesUpTo(const Model& model, std::optional<std::size_t> look) {
    std::vector<Stage> stages = stagesOf(model);
    if (look && *look < stages.size())
        stages.resize(*look + 1);
    return stages;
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

} // namespace

EndpointResults::EndpointResults(const Trial& trial, std::size_t endpoint, AnalysisOptions options)
    : model_(makeModel(trial, trial.endpoints[endpoint])), options_(options),
      stages_(stagesUpTo(*model_, options_.look)), stage_(stages_.empty() ? Stage{} : stages_.back()),
      noData_(model_->noData()), protocol_(*model_, actualTimetable(*model_, stages_)),
      advice_(advise(protocol_, stage_, data())), priors_(trial.endpoints[endpoint].priors.size()) {}

const PriorResult& EndpointResults::prior(std::size_t index) const {
    if (!priors_[index])
        priors_[index] = analysePrior(endpoint().priors[index]);
    return *priors_[index];
}

std::optional<Chance> EndpointResults::chanceAtEnd(const Claim& claim, const Belief& belief) const {
    if (endpoint().plan.empty())
        return std::nullopt;
    // A rule has usually asked the same question already.
    for (const Reading& reading : advice_.rules)
        if (reading.criterion.quantity == Quantity::Predictive && reading.criterion.claim == claim &&
            reading.criterion.belief == belief)
            return reading.value;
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
        entry.predictiveEnrolled =
            ifDefined([&] { return model_->chanceOf(claim, data(), {&prior}, model_->enrolled(data())); });
        const auto now = ifDefined([&] { return posterior.tails(claim.cut); });
        if (now)
            entry.posterior = onSide(*now, claim.side);
        if (!now || !result.before)
            continue;
        const Tails earlier = result.before->tails(claim.cut);
        entry.priorProbability = onSide(earlier, claim.side);
        if (const auto odds = oddsOf(*now, claim.side), priorOdds = oddsOf(earlier, claim.side); odds && priorOdds)
            entry.bayesFactor = quotient(*odds, *priorOdds);
        // Savage and Dickey's ratio is the likelihood at the point over the marginal likelihood.
        entry.bayesFactorPoint = quotient(posterior.density(claim.cut), result.before->density(claim.cut));
    }
    return result;
}

Results::Results(const Trial& trial, const AnalysisOptions& options) : trial(&trial) {
    if (!trial.looks.empty())
        look = std::min(options.look.value_or(trial.looks.size()), trial.looks.size() - 1);
    endpoints.reserve(trial.endpoints.size());
    for (std::size_t i = 0; i < trial.endpoints.size(); ++i)
        endpoints.emplace_back(trial, i, options);
    const auto harmed = std::ranges::find_if(
        endpoints, [](const auto& endpoint) { return endpoint.advice().guidance == Guidance::StopHarm; });
    decisive = harmed == endpoints.end() ? 0 : harmed - endpoints.begin();
    guidance = endpoints[decisive].advice().guidance;
}

} // namespace midcourse
