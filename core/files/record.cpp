#include "core/files/record.h"

#include "core/decision/standing.h"
#include "core/files/journal.h"
#include "core/files/plan_changes.h"
#include "core/model/arms_check.h"
#include "core/model/family.h"
#include "core/report/arms/arm_words.h"
#include "core/report/catalogue.h"
#include "core/report/meeting/plan_prose.h"
#include "core/trial/history.h"

#include <QDateTime>

#ifdef Q_OS_UNIX
#include <pwd.h>
#include <unistd.h>
#endif

namespace midcourse {
namespace {

/// The errors are kept only if some number was simulated.
void keepChances(const std::vector<std::optional<Chance>>& chances, std::vector<std::optional<double>>& values,
                 std::vector<double>& errors) {
    for (const auto& chance : chances) {
        values.push_back(chance ? std::optional(chance->value) : std::nullopt);
        errors.push_back(chance ? chance->standardError : 0);
    }
    if (std::ranges::count(errors, 0.0) == std::ssize(errors))
        errors.clear();
}

void keepArms(const TrialResults& results, Lock& lock) {
    const Trial& trial = *results.trial;
    lock.closed = namesOf(trial, results.lineup->closed(results.look));
    lock.allocation = ifDefined([&] { return results.advisedShares(); }).value_or(Shares{});
    for (std::size_t endpoint = 0; endpoint < trial.endpoints.size(); ++endpoint) {
        const Model& model = results.model(endpoint);
        const Stage stage = results.stage(endpoint);
        const auto guidance = results.guidanceOf(endpoint);
        lock.results.push_back({model.endpoint().name, describeData(model, stage.data ? *stage.data : model.noData()),
                                guidance ? std::string(spell(*guidance)) : "",
                                headlineOf(model.endpoint(), guidance) + "."});
        if (stage.data && stage.look == results.look)
            lock.standing[model.endpoint().name] = {static_cast<int>(stage.planned)};
    }
    for (const ArmResults& arm : results.arms) {
        if (arm.state != ArmState::Open)
            continue;
        LockedArm& kept = lock.arms.emplace_back(
            LockedArm{trial.arms[arm.arm], armVerdict(results, arm).headline, {}, standingOf(arm.results)});
        std::ranges::transform(arm.results.endpoints, std::back_inserter(kept.results), seenIn);
    }
}

/// Puts the arms that a decision closes in the trial's order.
void checkClosures(const Trial& trial, std::size_t look, Decision& decision) {
    std::vector<Problem> problems;
    for (const std::string& name : decision.close) {
        const ArmSet arm = armsNamed(trial, look, {name});
        const Checker check(problems, FieldPath("close"));
        checkJudgedArm(trial, name, arm, check);
        check.that((arm & closedByLook(trial)[look]).none(), "that arm had closed before this look", inQuotes(name));
        check.that(decision.resolution != Resolution::Stop, "a decision to stop closes every arm", inQuotes(name));
    }
    if (!problems.empty())
        throw Refusal(std::move(problems));
    const ArmSet closing = armsNamed(trial, look, decision.close);
    if (closing.any() && (closing | closedByLook(trial)[look]).count() == judgedArms(trial))
        throw Refusal("close", "", "would leave no arm to judge: record a decision to stop");
    decision.close = namesOf(trial, closing);
}

template <RecordEntry Entry>
Entry entered(Trial& trial, EntryPlace place, Entry entry, std::vector<std::string> findings = {}) {
    entry = sealed(std::move(entry));
    addToJournal(trial.record, place, entry.seal.digest, std::move(findings));
    return entry;
}

EntryPlace placeAt(EntryKind kind, std::size_t look) {
    return {kind, static_cast<int>(look) + 1};
}

} // namespace

std::string userName() {
#ifdef Q_OS_UNIX
    const passwd* user = getpwuid(geteuid());
    return user ? user->pw_name : "user " + std::to_string(geteuid());
#else
    return qEnvironmentVariable("USERNAME").toStdString();
#endif
}

Stamp stampNow(const std::string& by) {
    const QDateTime now = QDateTime::currentDateTime();
    return {now.toOffsetFromUtc(now.offsetFromUtc()).toString(Qt::ISODate).toStdString(), by};
}

SeenResults seenIn(const EndpointResults& results) {
    const Verdict verdict = verdictOf(results);
    const auto guidance = results.advice().guidance;
    SeenResults seen{results.endpoint().name, describeData(results.model(), results.data()),
                     guidance ? std::string(spell(*guidance)) : "", verdict.headline + ". " + verdict.reason};
    std::vector<std::optional<Chance>> chances;
    std::ranges::transform(results.advice().conditions(), std::back_inserter(chances), &Reading::value);
    keepChances(chances, seen.rules, seen.rulesError);
    for (std::size_t i = 0; i < results.endpoint().priors.size(); ++i) {
        const PriorResult& result = results.prior(i);
        SeenPrior& prior = seen.priors.emplace_back(SeenPrior{result.prior->name, {}, result.regions});
        if (result.interval)
            prior.estimate = {*result.median, result.interval->low, result.interval->high};
        std::erase_if(prior.estimate, [](double value) { return !std::isfinite(value); });
        chances.clear();
        for (const ConclusionResult& conclusion : result.conclusions) {
            prior.posterior.push_back(conclusion.posterior);
            chances.push_back(conclusion.predictive);
        }
        keepChances(chances, prior.predictive, prior.predictiveError);
    }
    return seen;
}

void lockLooks(Trial& trial, std::size_t last, const Stamp& stamp, const std::string& version) {
    requireRecorded(trial);
    for (std::size_t index = 0; index <= last; ++index) {
        const Look& look = trial.looks[index];
        if (look.locked)
            continue;
        const TrialResults results(trial, {index});
        Lock lock{.version = version,
                  .methods = currentMethods,
                  .label = look.label,
                  .lookDate = look.date,
                  .advice = headlineOf(results),
                  .data = look.data,
                  .conduct = look.conduct,
                  .plan = planOf(trial)};
        if (results.byArm()) {
            keepArms(results, lock);
        } else {
            lock.standing = standingOf(results.arms.front().results);
            std::ranges::transform(results.arms.front().results.endpoints, std::back_inserter(lock.results), seenIn);
        }
        enterLock(trial, index, std::move(lock), stamp);
    }
}

void enterLock(Trial& trial, std::size_t look, Lock lock, const Stamp& stamp) {
    lock.date = stamp.date();
    lock.stamp = stamp;
    trial.looks[look].locked = entered(trial, placeAt(EntryKind::Lock, look), std::move(lock));
}

std::optional<Problem> amendmentFault(const Trial& trial) {
    if (!unrecorded(trial).plan)
        return std::nullopt;
    const auto& recorded = planOnRecord(trial).endpoints;
    for (const Endpoint& endpoint : trial.endpoints) {
        const auto before = std::ranges::find(recorded, endpoint.name, &Endpoint::name);
        if (before == recorded.end() || before->plan == endpoint.plan)
            continue;
        if (std::string lost = lostLookText(*makeModel(trial, endpoint)); !lost.empty())
            return Problem{"the plan of " + inQuotes(endpoint.name), "", std::move(lost)};
    }
    return std::nullopt;
}

void recordChanges(Trial& trial, const Stamp& stamp, const std::string& reason) {
    const Unrecorded found = unrecorded(trial);
    if (const auto fault = amendmentFault(trial))
        throw Refusal({*fault});
    if (found.any() && reason.empty())
        throw Refusal("reason", "", "is needed: a look is locked, so this change is an amendment or a correction");
    const int locks = static_cast<int>(lockedLooks(trial));
    if (found.plan)
        trial.amendments.push_back(
            entered(trial, {EntryKind::Amendment},
                    Amendment{stamp.date(), reason, planChanges(planOnRecord(trial), planOf(trial)), locks,
                              planOf(trial), stamp}));
    for (const std::size_t look : found.looks)
        trial.looks[look].corrections.push_back(
            entered(trial, placeAt(EntryKind::Correction, look),
                    Correction{stamp.date(), reason, dataChanges(trial, look), locks, trial.looks[look].data, stamp,
                               trial.looks[look].conduct}));
}

bool recordDecision(Trial& trial, std::size_t index, Decision decision, const Stamp& stamp) {
    checkClosures(trial, index, decision);
    Look& look = trial.looks[index];
    const EntryPlace place = placeAt(EntryKind::Decision, index);
    const bool sameResolution =
        look.decision && look.decision->resolution == decision.resolution && look.decision->close == decision.close;
    if (decision.date.empty())
        decision.date = sameResolution ? look.decision->date : stamp.date();
    if (sameResolution && decision.date == look.decision->date && decision.minutes == look.decision->minutes)
        return false;
    if (look.decision && decision.reason.empty())
        throw Refusal("reason", "",
                      "is needed: this look has a decision already, which stays on record beside the new one");
    decision.stamp = stamp;
    decision.locks = static_cast<int>(lockedLooks(trial));
    // The new entry would make a decision that was set aside by hand look like one that it had replaced.
    std::vector<std::string> findings;
    if (isDecisionSetAside(look))
        findings.push_back(findingAt(trial, place, "set aside"));
    if (look.decision)
        look.earlierDecisions.push_back(std::move(*look.decision));
    look.decision = entered(trial, place, std::move(decision), std::move(findings));
    return true;
}

} // namespace midcourse
