#pragma once

#include "core/trial/allocation.h"
#include "core/trial/conduct_record.h"
#include "core/trial/data.h"
#include "core/trial/journal.h"
#include "core/trial/scenario.h"
#include "core/trial/timing.h"

// What a trial keeps of its committee's meetings. Each entry is sealed, and has a line in the journal.
namespace midcourse {

/// Everything that only an amendment may change once a look is locked. Trial has each member under the same name.
struct Plan {
    std::vector<std::string> arms;
    Allocation allocation{};
    std::map<std::string, std::string> opens{};
    std::optional<int> seed;
    bool openPooledEvents = false;
    std::vector<Endpoint> endpoints; ///< without how their files are spelled
    std::optional<Timing> timing;
    std::optional<Subjects> subjects;
    std::optional<AdverseEvents> adverseEvents;
    std::vector<TrialScenario> scenarios;

    static void keys(auto& self, auto& key) {
        key("arms", self.arms, required);
        key("allocation", self.allocation);
        key("opens", self.opens);
        key("seed", self.seed);
        key("open_pooled_events", self.openPooledEvents);
        key("timing", self.timing);
        key("subjects", self.subjects);
        key("adverse_events", self.adverseEvents);
        key("endpoints", self.endpoints, required);
        key("scenarios", self.scenarios);
    }
    bool operator==(const Plan&) const = default;
};

/// What one endpoint's data stood for at a locked look, and the thresholds that they were held against.
struct Standing {
    int planned = 0;                                 ///< the look of the locked plan, from 1; 0 for none
    std::vector<std::optional<double>> thresholds{}; ///< by condition of the locked rules; absent where it rested
    std::vector<double> levels{};                    ///< at the final analysis, each conclusion's guarantee or alpha

    static void keys(auto& self, auto& key) {
        key("planned", self.planned, required);
        key("thresholds", self.thresholds);
        key("levels", self.levels);
    }
    bool operator==(const Standing&) const = default;
};

/// For each endpoint that has data at a look.
using Standings = std::map<std::string, Standing>;

struct SeenPrior {
    std::string name;
    std::vector<double> estimate; ///< the median and the ends of the 95% interval, as far as they are finite
    std::vector<double> regions;
    std::vector<std::optional<double>> posterior{}; ///< by conclusion
    std::vector<std::optional<double>> predictive{};
    std::vector<double> predictiveError{}; ///< empty unless simulated

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("estimate", self.estimate);
        key("regions", self.regions);
        key("posterior", self.posterior);
        key("predictive", self.predictive);
        key("predictive_se", self.predictiveError);
    }
    bool operator==(const SeenPrior&) const = default;
};

/// One endpoint's results as the committee saw them.
struct SeenResults {
    std::string name;
    std::string data;
    std::string guidance;
    std::string advice;
    std::vector<std::optional<double>> rules{};
    std::vector<double> rulesError{}; ///< empty unless simulated
    std::vector<SeenPrior> priors{};

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("data", self.data);
        key("guidance", self.guidance);
        key("advice", self.advice);
        key("rules", self.rules);
        key("rules_se", self.rulesError);
        key("priors", self.priors);
    }
    bool operator==(const SeenResults&) const = default;
};

/// What a lock keeps of one of several arms that was open.
struct LockedArm {
    std::string name;
    std::string advice;
    std::vector<SeenResults> results{};
    Standings standing{};

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("advice", self.advice);
        key("results", self.results, required);
        key("standing", self.standing);
    }
    bool operator==(const LockedArm&) const = default;
};

struct Lock {
    std::string date{};
    Stamp stamp{};
    std::string version;
    int methods = 0; ///< which revision of the methods gave its numbers; 0 for release 0.1.0
    std::string label;
    std::string lookDate;
    std::string advice; ///< the trial's, in a few words
    std::vector<SeenResults> results{};
    Standings standing{};
    std::vector<LockedArm> arms{};
    std::vector<std::string> closed{}; ///< every arm that had closed before the look
    PerArm<double> allocation{};       ///< the shares that were advised for the next period
    LookData data;
    std::optional<ConductRecord> conduct{};
    Plan plan;
    std::string oldDigest{}; ///< only release 0.1.0 gave an entry one of its own
    Seal seal{};

    static void keys(auto& self, auto& key) {
        key("date", self.date, required);
        Stamp::keys(self.stamp, key);
        key("version", self.version);
        key("methods", self.methods);
        key("label", self.label);
        key("look_date", self.lookDate);
        key("advice", self.advice);
        key("results", self.results, required);
        key("standing", self.standing);
        key("arms", self.arms);
        key("closed", self.closed);
        key("allocation", self.allocation);
        key("data", self.data, required);
        key("conduct", self.conduct);
        key("plan", self.plan, required);
        key("digest", self.oldDigest);
    }
    bool operator==(const Lock&) const = default;
};

/// A change to what a lock holds, with the value after it.
template <class Value>
struct Revision {
    std::string date;
    std::string reason;
    std::vector<std::string> changes;
    int locks = 0; ///< how many looks were locked by then
    Value after;
    Stamp stamp;
    std::optional<ConductRecord> conduct{}; ///< after a correction
    std::string oldDigest{};
    Seal seal{};

    static void keys(auto& self, auto& key) {
        key("date", self.date, required);
        Stamp::keys(self.stamp, key);
        key("reason", self.reason, required);
        key("changes", self.changes);
        key("locks", self.locks, required);
        key(std::is_same_v<Value, Plan> ? "plan" : "data", self.after, required);
        key("conduct", self.conduct);
        key("digest", self.oldDigest);
    }
    bool operator==(const Revision&) const = default;
};
using Amendment = Revision<Plan>;
using Correction = Revision<LookData>;

enum class Resolution { Continue, Modify, Stop, StopEnrolment };
constexpr auto spellings(Resolution) {
    return std::array{"continue", "modify", "stop", "stop_enrolment"};
}

/// The committee's own, which need not follow the program's advice.
struct Decision {
    Resolution resolution = Resolution::Continue;
    std::string date{};
    std::string minutes{};
    std::string reason{}; ///< why it replaces an earlier one
    Stamp stamp{};
    int locks = 0; ///< how many looks were locked by then
    std::string oldDigest{};
    Seal seal{};
    std::vector<std::string> close{}; ///< arms

    static void keys(auto& self, auto& key) {
        key("to", self.resolution, required);
        key("close", self.close);
        key("date", self.date);
        key("minutes", self.minutes);
        key("reason", self.reason);
        Stamp::keys(self.stamp, key);
        key("locks", self.locks);
        key("digest", self.oldDigest);
    }
    bool operator==(const Decision&) const = default;
};

/// What release 0.1.0 left outside its entries, as it stood when a later release first opened the file.
struct Migration {
    int format = 1;
    std::vector<Standings> standing;       ///< by locked look
    std::map<std::string, Source> sources; ///< by endpoint
    Seal seal;

    static void keys(auto& self, auto& key) {
        key("from_format", self.format, required);
        key("standing", self.standing);
        key("sources", self.sources);
    }
    bool operator==(const Migration&) const = default;
};

template <class Value>
concept RecordEntry = std::same_as<Value, Lock> || std::same_as<Value, Amendment> || std::same_as<Value, Correction> ||
                      std::same_as<Value, Decision> || std::same_as<Value, Migration>;

struct Record {
    std::optional<Migration> migration;
    std::vector<JournalLine> journal;
    std::string digest; ///< covers every entry, and their order

    static void keys(auto& self, auto& key) {
        key("migration", self.migration);
        key("journal", self.journal);
        key("digest", self.digest);
    }
    bool operator==(const Record&) const = default;
};

} // namespace midcourse
