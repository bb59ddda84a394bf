#include "core/files/migration.h"

#include "core/decision/standing.h"
#include "core/files/entry_json.h"
#include "core/files/journal.h"
#include "core/model/validation.h"
#include "core/report/numbers.h"
#include "core/report/wording.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

/// That release hashed an entry's text with the digest of the entry before it in place of its own.
bool hashesTo(Json json, const std::string& before, bool chained, const std::string& digest) {
    if (chained)
        json["digest"] = before;
    else
        json.erase("digest");
    return sha256Of(jsonText(json)) == digest;
}

/// Written afresh, an entry is rid of R's lists of one and of another program's order of keys.
template <class Entry>
bool isIntactInFormat1(const Entry& entry, const std::string& before) {
    constexpr bool chained = !std::is_same_v<Entry, Decision>;
    return hashesTo(entry.seal.json->value, before, chained, entry.oldDigest) ||
           hashesTo(toJson(Unsealed<Entry>{entry}), before, chained, entry.oldDigest);
}

template <class Value>
bool areIntactInFormat1(const std::vector<Revision<Value>>& revisions) {
    for (std::size_t i = 0; i < revisions.size(); ++i)
        if (!isIntactInFormat1(revisions[i], i == 0 ? "" : revisions[i - 1].oldDigest))
            return false;
    return true;
}

std::vector<std::string> findingsInFormat1(const Trial& trial) {
    std::vector<std::string> findings;
    const auto expect = [&](bool intact, EntryKind kind, int look) {
        if (!intact)
            findings.push_back(findingAt(trial, {kind, look}, "changed or removed"));
    };
    const Lock* before = nullptr;
    int number = 0;
    for (const Look& look : trial.looks) {
        ++number;
        expect(areIntactInFormat1(look.corrections), EntryKind::Correction, number);
        // A script could write the decision of a look that was not locked.
        if (look.decision && (look.locked || !look.decision->oldDigest.empty()))
            expect(isIntactInFormat1(*look.decision, ""), EntryKind::Decision, number);
        if (!look.locked) {
            const bool onceLocked = !look.corrections.empty() || std::cmp_less(number, lockedLooks(trial));
            expect(!onceLocked, EntryKind::Lock, number);
            continue;
        }
        expect(isIntactInFormat1(*look.locked, before ? before->oldDigest : ""), EntryKind::Lock, number);
        if (before && before->plan != look.locked->plan &&
            std::ranges::count(trial.amendments, number - 1, &Amendment::locks) == 0)
            findings.push_back("The plan changed before " + inQuotes(lookTitle(trial, number - 1, false)) +
                               ", and the amendment that says why is missing.");
        before = &*look.locked;
    }
    expect(areIntactInFormat1(trial.amendments), EntryKind::Amendment, 0);
    if (!trial.amendments.empty() && std::cmp_greater(trial.amendments.back().locks, lockedLooks(trial)))
        findings.emplace_back("The lock before an amendment was removed outside Midcourse.");
    return findings;
}

/// Nothing for a lock that cannot be analysed, which the audit reports.
Standings standingOfOldLock(const Trial& trial, std::size_t look) {
    Trial then = asLocked(trial, look);
    then.amendments.clear();
    for (Look& each : then.looks)
        each = {each.label, each.date, std::move(each.data)};
    if (!validate(then).empty())
        return {};
    try {
        return standingInFormat1(then);
    } catch (const NoResult&) {
        return {};
    } catch (const Refusal&) {
        return {};
    }
}

void addSources(Plan& plan, const Migration& migration) {
    for (Endpoint& endpoint : plan.endpoints)
        if (const auto source = migration.sources.find(endpoint.name); source != migration.sources.end())
            endpoint.source = source->second;
}

} // namespace

void migrateRecord(Trial& trial) {
    const auto entries = entriesOf(trial);
    if (entries.empty())
        return;
    Migration migration;
    for (std::size_t look = 0; look < lockedLooks(trial); ++look)
        migration.standing.push_back(trial.looks[look].locked ? standingOfOldLock(trial, look) : Standings{});
    for (const Endpoint& endpoint : planOf(trial).endpoints)
        if (endpoint.source)
            migration.sources[endpoint.name] = *endpoint.source;
    for (const auto& [place, digests] : entries)
        for (const std::string& digest : digests)
            addToJournal(trial.record, place, digest);
    trial.record.migration = sealed(std::move(migration));
    addToJournal(trial.record, {EntryKind::Migration}, trial.record.migration->seal.digest, findingsInFormat1(trial));
}

void completeOldEntries(Trial& trial) {
    if (!trial.record.migration)
        return;
    const Migration& migration = *trial.record.migration;
    for (std::size_t look = 0; look < std::min(migration.standing.size(), trial.looks.size()); ++look)
        if (auto& lock = trial.looks[look].locked; lock && !lock->oldDigest.empty()) {
            lock->standing = migration.standing[look];
            addSources(lock->plan, migration);
        }
    for (Amendment& amendment : trial.amendments)
        if (!amendment.oldDigest.empty())
            addSources(amendment.after, migration);
}

} // namespace midcourse
