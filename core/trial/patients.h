#pragma once

#include "core/trial/keys.h"
#include <vector>

namespace midcourse {

/// Each patient's follow-up, as lists of equal length.
struct Patients {
    std::vector<int> arm;
    std::vector<double> time;
    std::vector<int> event;
    std::vector<int> ongoing{};

    /// From 0. One arm needs no `arm`.
    std::size_t armOf(std::size_t patient) const { return arm.empty() ? 0 : arm[patient] - 1; }
    /// Without `ongoing`, everyone who has had no event is still observed.
    bool observed(std::size_t patient) const {
        return event[patient] == 0 && (ongoing.empty() || ongoing[patient] == 1);
    }

    static void keys(auto& self, auto& key) {
        key("arm", self.arm);
        key("time", self.time, required);
        key("event", self.event, required);
        key("ongoing", self.ongoing);
    }
    bool operator==(const Patients&) const = default;
};

/// Times closer than this share of their size differ only by rounding. It is the root of a double's precision, as in R.
inline constexpr double timeRounding = 1.5e-8;
/// Whether `time` falls short of `mark` by more than rounding.
constexpr bool isBefore(double time, double mark) {
    return time < mark * (1 - timeRounding);
}

} // namespace midcourse
