#pragma once

#include "core/trial/endpoint.h"
#include "core/trial/patients.h"

#include <map>

namespace midcourse {

/// One endpoint's data at one look. The members are those that types share, and the type decides which apply.
struct Data {
    PerArm<int> n{};
    PerArm<int> events{};
    PerArm<int> both{}; ///< of those with the event, how many had the primary endpoint's too
    PerArm<int> pending{};
    PerArm<int> lost{};
    PerArm<double> exposure{};
    std::optional<Patients> patients = std::nullopt; // not {}, which would zero all its bytes
    Parts parts{};
    std::optional<int> next{};    ///< under play-the-winner, the next patient's arm, from 1
    std::optional<int> planned{}; ///< the planned look that these data stand for, from 1
    std::optional<ImportRecord> imported = std::nullopt;

    static void keys(auto& self, auto& key) {
        key("n", self.n);
        key("events", self.events);
        key("both", self.both);
        key("pending", self.pending);
        key("lost", self.lost);
        key("exposure", self.exposure);
        key("patients", self.patients);
        key("", self.parts);
        key("next", self.next);
        key("planned", self.planned);
        key("imported", self.imported);
    }
    bool operator==(const Data&) const = default;
};

/// By the endpoint's name.
using LookData = std::map<std::string, Data>;

} // namespace midcourse
