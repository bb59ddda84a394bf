#pragma once

#include "core/trial/data.h"
#include "core/trial/problem.h"

namespace midcourse {

/// Lists of equal length, with an entry for each centre. Two arms are counted together.
struct Centres {
    std::vector<std::string> name;
    std::vector<int> n;
    std::vector<int> events;
    std::optional<double> standard{};      ///< the rate that centres are held against
    std::optional<double> heterogeneity{}; ///< the scale of the half-normal prior on the spread of their logits

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("n", self.n, required);
        key("events", self.events, required);
        key("standard", self.standard);
        key("heterogeneity", self.heterogeneity);
    }
    bool operator==(const Centres&) const = default;
};

struct ByCentre {
    using Owner = Data;
    std::optional<Centres> centres;

    static void keys(auto& self, auto& key) { key("centres", self.centres); }
    bool operator==(const ByCentre&) const = default;
};

/// The most centres, or earlier studies, that one hierarchical model takes.
inline constexpr int mostGroups = 200;
/// The scales allowed for the half-normal prior on the spread of logits.
inline constexpr Range logitHeterogeneities{0.05, 5};

void checkHeterogeneity(double scale, Range allowed, const Checker& check);
/// `check` stands at the data, whose totals must be sound. Data without centres pass.
void checkCentres(const Data& data, const Checker& check);

} // namespace midcourse
