#include "core/files/journal.h"

#include "core/files/entry_json.h"
#include "core/report/numbers.h"
#include "core/report/wording.h"
#include "core/trial/history.h"

#include <set>

namespace midcourse {
namespace {

using EntryDigests = std::map<EntryPlace, std::vector<std::string>>;

std::string digestAfter(const JournalLine& line) {
    return digestOf(Json::array({line.before, spell(line.kind), line.look, line.digest, line.findings}));
}

bool isChained(const Record& record) {
    std::string digest;
    for (const JournalLine& line : record.journal) {
        if (line.before != digest)
            return false;
        digest = digestAfter(line);
    }
    return digest == record.digest;
}

/// What `these` hold at a place and `those` do not.
std::vector<std::string> surplusAt(EntryPlace place, const EntryDigests& these, const EntryDigests& those) {
    std::vector<std::string> surplus = these.at(place);
    for (const std::string& digest : those.at(place))
        if (const auto same = std::ranges::find(surplus, digest); same != surplus.end())
            surplus.erase(same);
    return surplus;
}

void compareWithJournal(const Trial& trial, std::vector<std::string>& findings) {
    EntryDigests held = entriesOf(trial);
    EntryDigests listed;
    for (const JournalLine& line : trial.record.journal) {
        listed[{line.kind, line.look}].push_back(line.digest);
        held.try_emplace({line.kind, line.look});
    }
    for (const auto& entry : held)
        listed.try_emplace(entry.first);

    std::set<std::string> missingAnywhere;
    std::set<std::string> strayAnywhere;
    for (const auto& entry : held) {
        std::ranges::copy(surplusAt(entry.first, listed, held), std::inserter(missingAnywhere, missingAnywhere.end()));
        std::ranges::copy(surplusAt(entry.first, held, listed), std::inserter(strayAnywhere, strayAnywhere.end()));
    }
    for (const auto& [place, digests] : held) {
        std::vector<std::string> missing = surplusAt(place, listed, held);
        std::vector<std::string> stray = surplusAt(place, held, listed);
        if (missing.empty() && stray.empty() && digests != listed.at(place))
            findings.push_back(findingAt(trial, place, "put out of order"));
        if (std::erase_if(missing, [&](const std::string& digest) { return strayAnywhere.contains(digest); }) > 0)
            findings.push_back(findingAt(trial, place, "moved to another look"));
        std::erase_if(stray, [&](const std::string& digest) { return missingAnywhere.contains(digest); });
        if (!missing.empty() && !stray.empty())
            findings.push_back(findingAt(trial, place, "changed"));
        if (missing.size() != stray.size())
            findings.push_back(findingAt(trial, place, missing.size() > stray.size() ? "removed" : "added"));
    }
}

} // namespace

EntryDigests entriesOf(const Trial& trial) {
    EntryDigests entries;
    const auto add = [&](EntryKind kind, int look, const auto& entry) {
        entries[{kind, look}].push_back(entry.seal.digest);
    };
    int number = 0;
    for (const Look& look : trial.looks) {
        ++number;
        if (look.locked)
            add(EntryKind::Lock, number, *look.locked);
        for (const Correction& correction : look.corrections)
            add(EntryKind::Correction, number, correction);
        for (const Decision* decision : decisionsOf(look))
            add(EntryKind::Decision, number, *decision);
    }
    for (const Amendment& amendment : trial.amendments)
        add(EntryKind::Amendment, 0, amendment);
    if (trial.record.migration)
        add(EntryKind::Migration, 0, *trial.record.migration);
    return entries;
}

void addToJournal(Record& record, EntryPlace place, const std::string& digest, std::vector<std::string> findings) {
    record.journal.push_back({place.kind, place.look, digest, std::move(findings), record.digest});
    record.digest = digestAfter(record.journal.back());
}

std::vector<std::string> journalFindings(const Trial& trial) {
    if (trial.record.journal.empty() && !entriesOf(trial).empty())
        return {"The record’s journal is missing: it was removed, or the entries were added, outside Midcourse."};
    std::vector<std::string> findings;
    if (!isChained(trial.record))
        findings.emplace_back("The record’s journal was changed outside Midcourse.");
    compareWithJournal(trial, findings);
    for (const JournalLine& line : trial.record.journal)
        findings.insert(findings.end(), line.findings.begin(), line.findings.end());
    return findings;
}

std::string findingAt(const Trial& trial, EntryPlace place, const std::string& happened) {
    // In the order of EntryKind.
    constexpr std::array subjects{"The lock", "An amendment", "A correction", "A decision",
                                  "What the record took over from release 0.1.0"};
    std::string subject = subjects.at(static_cast<std::size_t>(place.kind));
    if (place.look > 0)
        subject += " of " + (place.look <= std::ssize(trial.looks) ? inQuotes(lookTitle(trial, place.look - 1, false))
                                                                   : "look " + std::to_string(place.look));
    return subject + " was " + happened + " outside Midcourse.";
}

} // namespace midcourse
