#pragma once

#include "core/trial/trial.h"

// The journal lists every entry of the record in the order in which they were made, each line chained to those before.
namespace midcourse {

/// Where an entry belongs.
struct EntryPlace {
    EntryKind kind = EntryKind::Lock;
    int look = 0; ///< from 1; 0 for the whole trial

    auto operator<=>(const EntryPlace&) const = default;
};

/// The digests of the entries that the trial now holds, oldest first.
std::map<EntryPlace, std::vector<std::string>> entriesOf(const Trial& trial);
/// Goes on from the digest that the record has, right or wrong, so that a new line never hides a finding.
void addToJournal(Record& record, EntryPlace place, const std::string& digest, std::vector<std::string> findings = {});
/// A sentence for each way in which the entries differ from the journal.
std::vector<std::string> journalFindings(const Trial& trial);
/// “The lock of “Interim 1” was removed outside Midcourse.”, where `happened` is “removed”.
std::string findingAt(const Trial& trial, EntryPlace place, const std::string& happened);

} // namespace midcourse
