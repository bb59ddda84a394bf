#pragma once

#include "core/trial/source_record.h"

// What a look keeps of the tables of subjects and of adverse events. Days count from `dayZero`, and 0 means no date.
namespace midcourse {

enum class Gravity { Ordinary, Serious, Fatal };

/// Lists with an entry for each adverse event that had begun by the cut-off.
struct AdverseEventRows {
    std::string file;
    std::string sha256{};
    int filteredOut = 0;
    int later = 0;              ///< rows after the cut-off
    int ofOthers = 0;           ///< rows of patients whom the look does not count
    std::vector<int> patient{}; ///< from 1
    Levels organClass{};
    Levels term{};
    std::vector<int> day{};
    Levels severity{};          ///< mildest first; empty unless it is mapped
    std::vector<int> gravity{}; ///< as `Gravity`; empty unless it is mapped

    Gravity gravityOf(std::size_t event) const {
        return gravity.empty() ? Gravity::Ordinary : static_cast<Gravity>(gravity[event]);
    }

    static void keys(auto& self, auto& key) {
        key("file", self.file, required);
        key("sha256", self.sha256);
        key("filtered_out", self.filteredOut);
        key("later", self.later);
        key("of_others", self.ofOthers);
        key("patient", self.patient);
        key("class", self.organClass);
        key("term", self.term);
        key("day", self.day);
        key("severity", self.severity);
        key("gravity", self.gravity);
    }
    bool operator==(const AdverseEventRows&) const = default;
};

/// Everyone who had entered by the cut-off, in order of entry.
struct ConductRecord {
    std::string file;
    std::string sha256{};
    std::string cutOff{};
    std::string dayZero{};
    int otherArms = 0;                           ///< patients enrolled in arms that the trial leaves out
    KeptRows patients{};                         ///< with no result; the arm is 0 once the trial has dropped it
    std::vector<int> entry{};                    ///< empty unless it is mapped
    std::vector<int> left{};                     ///< the same
    std::vector<std::string> deaths{};           ///< the reasons for leaving that are a death
    std::vector<std::string> columns{};          ///< of baseline values, in the order of the mapping
    std::map<std::string, std::string> labels{}; ///< of those, where the file has them
    std::optional<AdverseEventRows> adverseEvents{};

    static void keys(auto& self, auto& key) {
        key("file", self.file, required);
        key("sha256", self.sha256);
        key("cut_off", self.cutOff);
        key("day_zero", self.dayZero);
        key("other_arms", self.otherArms);
        key("patients", self.patients);
        key("entry", self.entry);
        key("left", self.left);
        key("deaths", self.deaths);
        key("columns", self.columns);
        key("labels", self.labels);
        key("adverse_events", self.adverseEvents);
    }
    bool operator==(const ConductRecord&) const = default;
};

} // namespace midcourse
