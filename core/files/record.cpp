#include "core/files/record.h"

#include "core/decision/standing.h"
#include "core/files/json_keys.h"
#include "core/model/validation.h"
#include "core/numerics/job.h"
#include "core/report/advice_words.h"
#include "core/report/catalogue.h"
#include "core/report/meeting/plan_prose.h"
#include "core/trial/history.h"

#include <QCryptographicHash>

namespace midcourse {
namespace {

/// `before` is the digest of the entry that comes before, so that none can be taken out unnoticed.
template <class Entry>
std::string digestOf(Entry entry, const std::string& before) {
    entry.digest = before;
    return sha256Of(jsonText(toJson(entry)));
}

std::string lockBefore(const Trial& trial, std::size_t look) {
    return look == 0 ? "" : trial.looks[look - 1].locked->digest;
}

template <class Value>
void append(std::vector<Revision<Value>>& revisions, Revision<Value> revision) {
    revision.digest = digestOf(revision, revisions.empty() ? "" : revisions.back().digest);
    revisions.push_back(std::move(revision));
}

template <class Value>
bool intact(const std::vector<Revision<Value>>& revisions) {
    for (std::size_t i = 0; i < revisions.size(); ++i)
        if (revisions[i].digest != digestOf(revisions[i], i == 0 ? "" : revisions[i - 1].digest))
            return false;
    return true;
}

std::optional<double> valueOf(const std::optional<Chance>& chance) {
    return chance ? std::optional(chance->value) : std::nullopt;
}

SeenResults seenIn(const EndpointResults& results) {
    const Verdict verdict = verdictOf(results);
    const auto guidance = results.advice().guidance;
    SeenResults seen{results.endpoint().name, describeData(results.model(), results.data()),
                     guidance ? std::string(spell(*guidance)) : "", verdict.headline + ". " + verdict.reason};
    for (const Reading& reading : results.advice().rules)
        seen.rules.push_back(valueOf(reading.value));
    for (std::size_t i = 0; i < results.endpoint().priors.size(); ++i) {
        const PriorResult& result = results.prior(i);
        SeenPrior& prior = seen.priors.emplace_back(SeenPrior{result.prior->name, {}, result.regions});
        if (result.interval)
            prior.estimate = {*result.median, result.interval->low, result.interval->high};
        std::erase_if(prior.estimate, [](double value) { return !std::isfinite(value); });
        for (const ConclusionResult& conclusion : result.conclusions) {
            prior.posterior.push_back(conclusion.posterior);
            prior.predictive.push_back(valueOf(conclusion.predictive));
        }
    }
    return seen;
}

/// Another machine or version may differ in the last digits, which no committee saw.
template <class Number>
bool agree(const std::vector<Number>& one, const std::vector<Number>& other) {
    return std::ranges::equal(one, other, [](std::optional<double> a, std::optional<double> b) {
        return a && b ? std::abs(*a - *b) <= 1e-6 * (1 + std::abs(*a)) : a == b;
    });
}

bool agree(const SeenResults& one, const SeenResults& other) {
    return one.guidance == other.guidance && agree(one.rules, other.rules) &&
           std::ranges::equal(one.priors, other.priors, [](const SeenPrior& a, const SeenPrior& b) {
               return agree(a.estimate, b.estimate) && agree(a.regions, b.regions) && agree(a.posterior, b.posterior) &&
                      agree(a.predictive, b.predictive);
           });
}

void auditLock(const Trial& trial, std::size_t index, std::vector<std::string>& findings) {
    const Look& look = trial.looks[index];
    const Lock& lock = *look.locked;
    const std::string name = inQuotes(lookTitle(trial, index, false));
    if (lock.digest != digestOf(lock, lockBefore(trial, index)) || look.label != lock.label ||
        look.date != lock.lookDate)
        findings.push_back("The locked look " + name + " was changed outside Midcourse.");
    if (!intact(look.corrections))
        findings.push_back("A correction of " + name + " was changed or removed outside Midcourse.");
    if (look.data != dataOnRecord(look))
        findings.push_back("The data of the locked look " + name +
                           " differ from those on record, and no correction says why.");
    const bool amendedSince = std::ranges::count(trial.amendments, static_cast<int>(index), &Amendment::locks) > 0;
    if (index > 0 && !amendedSince && lock.plan != trial.looks[index - 1].locked->plan)
        findings.push_back("The plan changed before " + name + ", and the amendment that says why is missing.");

    const Trial then = asLocked(trial, index);
    if (!validate(then).empty()) {
        findings.push_back("The results of " + name + " cannot be recomputed: its locked plan or data are not valid.");
        return;
    }
    const Results results(then);
    for (std::size_t i = 0; i < results.endpoints.size(); ++i)
        if (i >= lock.results.size() || !agree(lock.results[i], seenIn(results.endpoints[i])))
            findings.push_back("Recomputed now, the results for " + inQuotes(then.endpoints[i].name) + " at " + name +
                               " differ from those that version " + lock.version + " locked.");
}

} // namespace

std::string sha256Of(std::string_view bytes) {
    return QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha256).toHex().toStdString();
}

void lockLooks(Trial& trial, std::size_t last, const std::string& date, const std::string& version) {
    requireRecorded(trial);
    for (std::size_t index = lockedLooks(trial); index <= last; ++index) {
        Look& look = trial.looks[index];
        const Results results(trial, {index});
        Lock lock{.date = date,
                  .version = version,
                  .label = look.label,
                  .lookDate = look.date,
                  .advice = headlineOf(trial.endpoints[results.decisive], results.guidance),
                  .standing = standingOf(results),
                  .data = look.data,
                  .plan = planOf(trial)};
        std::ranges::transform(results.endpoints, std::back_inserter(lock.results), seenIn);
        lock.digest = digestOf(lock, lockBefore(trial, index));
        look.locked = std::move(lock);
    }
}

void recordChanges(Trial& trial, const std::string& date, const std::string& reason) {
    const Unrecorded found = unrecorded(trial);
    if (found.any() && reason.empty())
        throw Refusal("reason", "", "is needed: a look is locked, so this change is an amendment or a correction");
    const int locks = static_cast<int>(lockedLooks(trial));
    if (found.plan)
        append(trial.amendments, {date, reason, planChanges(planOnRecord(trial), planOf(trial)), locks, planOf(trial)});
    for (const std::size_t look : found.looks)
        append(trial.looks[look].corrections, {date, reason, dataChanges(trial, look), locks, trial.looks[look].data});
}

void recordDecision(Look& look, Decision decision) {
    decision.digest = digestOf(decision, "");
    look.decision = std::move(decision);
}

std::vector<std::string> auditRecord(const Trial& trial) {
    std::vector<std::string> findings;
    for (std::size_t look = 0; look < lockedLooks(trial); ++look) {
        checkpoint();
        auditLock(trial, look, findings);
        if (const auto& decision = trial.looks[look].decision; decision && decision->digest != digestOf(*decision, ""))
            findings.push_back("The decision or minutes of " + inQuotes(lookTitle(trial, look, false)) +
                               " were changed outside Midcourse.");
    }
    if (!intact(trial.amendments) ||
        (!trial.amendments.empty() && trial.amendments.back().locks > static_cast<int>(lockedLooks(trial))))
        findings.emplace_back("An amendment, or the lock before it, was changed or removed outside Midcourse.");
    if (unrecorded(trial).plan)
        findings.emplace_back("The plan differs from the one on record, and no amendment says why.");
    return findings;
}

} // namespace midcourse
