#pragma once

#include "core/trial/endpoint.h"

#include <map>

namespace midcourse {

/// One endpoint's data at one look. Its type decides which members apply; the others stay empty.
struct Data {
    PerArm<int> n;
    PerArm<int> events;
    PerArm<int> pending;
    PerArm<int> lost;
    PerArm<double> exposure;
    ContinuousData continuous;
    TableData table;
    std::optional<int> next;    ///< under play-the-winner, the next patient's arm, from 1
    std::optional<int> planned; ///< the planned look that these data stand for, from 1
    std::optional<ImportRecord> imported;

    static void keys(auto& self, auto& key) {
        key("n", self.n);
        key("events", self.events);
        key("pending", self.pending);
        key("lost", self.lost);
        key("exposure", self.exposure);
        ContinuousData::keys(self.continuous, key);
        TableData::keys(self.table, key);
        key("next", self.next);
        key("planned", self.planned);
        key("imported", self.imported);
    }
    bool operator==(const Data&) const = default;
};

/// By the endpoint's name.
using LookData = std::map<std::string, Data>;

} // namespace midcourse
