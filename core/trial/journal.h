#pragma once

#include "core/trial/keys.h"

#include <memory>
#include <string>
#include <vector>

namespace midcourse {

struct EntryJson;

/// An entry as it was read or made. The file gets this back, so no change to the types can change a digest.
struct Seal {
    std::shared_ptr<const EntryJson> json;
    std::string digest;

    bool operator==(const Seal& other) const { return digest == other.digest; }
};

/// When an entry was made, and by whom. Release 0.1.0 kept neither.
struct Stamp {
    std::string time; ///< such as 2026-03-02T14:05:00+01:00
    std::string by{};

    std::string date() const { return time.substr(0, time.find('T')); }

    static void keys(auto& self, auto& key) {
        key("time", self.time);
        key("by", self.by);
    }
    bool operator==(const Stamp&) const = default;
};

enum class EntryKind { Lock, Amendment, Correction, Decision, Migration };
constexpr auto spellings(EntryKind) {
    return std::array{"lock", "amendment", "correction", "decision", "migration"};
}

/// Says that an entry was made. Lines are only ever added.
struct JournalLine {
    EntryKind kind = EntryKind::Lock;
    int look = 0;                      ///< from 1; 0 for an entry of the whole trial
    std::string digest;                ///< the entry's
    std::vector<std::string> findings; ///< what was wrong by then, and would no longer show afterwards
    std::string before;                ///< the record's digest until this line

    static void keys(auto& self, auto& key) {
        key("kind", self.kind, required);
        key("look", self.look);
        key("digest", self.digest);
        key("findings", self.findings);
        key("before", self.before);
    }
    bool operator==(const JournalLine&) const = default;
};

} // namespace midcourse
