#pragma once

#include "core/trial/data.h"
#include "core/trial/scenario.h"
#include "core/trial/timing.h"

// What a trial keeps of its committee's meetings. Each entry has a digest, which shows whether it has been changed.
namespace midcourse {

enum class Allocation { Fixed, PlayTheWinner };
constexpr auto spellings(Allocation) {
    return std::array{"fixed", "play_the_winner"};
}

/// Everything that only an amendment may change once a look is locked.
struct Plan {
    std::vector<std::string> arms;
    Allocation allocation = Allocation::Fixed;
    std::optional<int> seed;
    bool openPooledEvents = false;
    std::vector<Endpoint> endpoints; ///< without their sources
    std::optional<Timing> timing;
    std::vector<TrialScenario> scenarios;

    static void keys(auto& self, auto& key) {
        key("arms", self.arms, required);
        key("allocation", self.allocation);
        key("seed", self.seed);
        key("open_pooled_events", self.openPooledEvents);
        key("timing", self.timing);
        key("endpoints", self.endpoints, required);
        key("scenarios", self.scenarios);
    }
    bool operator==(const Plan&) const = default;
};

/// What one endpoint's data stood for at a locked look, and the thresholds that they were held against.
struct Standing {
    int planned = 0;                               ///< the look of the locked plan, from 1; 0 for none
    std::vector<std::optional<double>> thresholds; ///< by rule of the locked plan; absent where it did not apply
    std::vector<double> levels;                    ///< at the final analysis, each conclusion's guarantee or alpha

    static void keys(auto& self, auto& key) {
        key("planned", self.planned, required);
        key("thresholds", self.thresholds);
        key("levels", self.levels);
    }
    bool operator==(const Standing&) const = default;
};

struct SeenPrior {
    std::string name;
    std::vector<double> estimate; ///< the median and the ends of the 95% interval, as far as they are finite
    std::vector<double> regions;
    std::vector<std::optional<double>> posterior; ///< by conclusion
    std::vector<std::optional<double>> predictive;

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("estimate", self.estimate);
        key("regions", self.regions);
        key("posterior", self.posterior);
        key("predictive", self.predictive);
    }
    bool operator==(const SeenPrior&) const = default;
};

/// One endpoint's results as the committee saw them.
struct SeenResults {
    std::string name;
    std::string data;
    std::string guidance;
    std::string advice;
    std::vector<std::optional<double>> rules;
    std::vector<SeenPrior> priors;

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("data", self.data);
        key("guidance", self.guidance);
        key("advice", self.advice);
        key("rules", self.rules);
        key("priors", self.priors);
    }
    bool operator==(const SeenResults&) const = default;
};

struct Lock {
    std::string date;
    std::string version;
    std::string label;
    std::string lookDate;
    std::string advice; ///< the trial's, in a few words
    std::vector<SeenResults> results;
    std::map<std::string, Standing> standing; ///< for each endpoint that has data at this look
    LookData data;
    Plan plan;
    std::string digest;

    static void keys(auto& self, auto& key) {
        key("date", self.date, required);
        key("version", self.version);
        key("label", self.label);
        key("look_date", self.lookDate);
        key("advice", self.advice);
        key("results", self.results, required);
        key("standing", self.standing);
        key("data", self.data, required);
        key("plan", self.plan, required);
        key("digest", self.digest, required);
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
    std::string digest;

    static void keys(auto& self, auto& key) {
        key("date", self.date, required);
        key("reason", self.reason, required);
        key("changes", self.changes);
        key("locks", self.locks, required);
        key(std::is_same_v<Value, Plan> ? "plan" : "data", self.after, required);
        key("digest", self.digest, required);
    }
    bool operator==(const Revision&) const = default;
};
using Amendment = Revision<Plan>;
using Correction = Revision<LookData>;

enum class Resolution { Continue, Modify, Stop };
constexpr auto spellings(Resolution) {
    return std::array{"continue", "modify", "stop"};
}

/// The committee's own, which need not follow the program's advice.
struct Decision {
    Resolution resolution = Resolution::Continue;
    std::string date;
    std::string minutes;
    std::string digest;

    static void keys(auto& self, auto& key) {
        key("to", self.resolution, required);
        key("date", self.date);
        key("minutes", self.minutes);
        key("digest", self.digest);
    }
    bool operator==(const Decision&) const = default;
};

} // namespace midcourse
