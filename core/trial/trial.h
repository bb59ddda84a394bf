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

struct Look {
    std::string label;
    std::string date;                 ///< year-month-day, or empty
    std::map<std::string, Data> data; ///< by the endpoint's name

    const Data* find(const std::string& endpoint) const;

    static void keys(auto& self, auto& key) {
        key("label", self.label);
        key("date", self.date);
        key("data", self.data, required);
    }
    bool operator==(const Look&) const = default;
};

enum class Allocation { Fixed, PlayTheWinner };
constexpr auto spellings(Allocation) {
    return std::array{"fixed", "play_the_winner"};
}

inline constexpr int currentFormat = 1;

struct Trial {
    int format = currentFormat;
    std::string title;
    std::string note;
    std::vector<std::string> arms;
    Allocation allocation = Allocation::Fixed;
    std::optional<int> seed;
    std::vector<Endpoint> endpoints;
    std::vector<Look> looks;

    static void keys(auto& self, auto& key) {
        key("format", self.format, required);
        key("title", self.title);
        key("note", self.note);
        key("arms", self.arms, required);
        key("allocation", self.allocation);
        key("seed", self.seed);
        key("endpoints", self.endpoints, required);
        key("looks", self.looks);
    }
    bool operator==(const Trial&) const = default;
};

// Names tie the parts of a trial together, so a rename carries every reference along.
void renameEndpoint(Trial& trial, std::size_t endpoint, const std::string& name);
void renamePrior(Endpoint& endpoint, std::size_t prior, const std::string& name);
void renameConclusion(Endpoint& endpoint, std::size_t conclusion, const std::string& name);

/// `wanted`, or `wanted` and a number, so that no item has it yet.
template <class Items>
std::string unusedName(const Items& items, const std::string& wanted) {
    std::string name = wanted;
    for (int i = 2; std::ranges::any_of(items, [&](const auto& item) { return item.name == name; }); ++i)
        name = wanted + " " + std::to_string(i);
    return name;
}

} // namespace midcourse
