#pragma once

#include "core/design/goal.h"
#include "core/model/model.h"

#include <functional>

// Designs from the literature, found from a few answers.
namespace midcourse {

struct DesignQuestion {
    enum class Kind { Chance, Measure, Count, Looks };
    const char* key; ///< the command's option
    std::string label;
    Kind kind;
    std::optional<double> suggested{}; ///< absent where the answer may be left out
    std::vector<int> looks{};          ///< in the first arm
    const char* ifLeftOut = "by chance";
};

struct DesignAnswers {
    std::map<std::string, double> numbers{};
    std::vector<int> looks{};

    double operator[](const std::string& key) const { return numbers.at(key); }
    std::optional<double> find(const std::string& key) const;
};

struct FoundDesign {
    Trial trial;
    /// What it was found for. Another design must meet it to be compared.
    DesignGoal goal;
    std::vector<std::string> sentences{}; ///< how it was chosen
    /// The search for one that needs fewer patients, where calibrating the same looks is not it.
    std::function<Trial()> rival{};
    std::size_t endpoint = 0; ///< that the goal concerns
};

/// It rewrites the plan of a trial's primary endpoint, and may add an endpoint. Data and all else are kept.
struct NamedDesign {
    const char* name; ///< for the command
    const char* title;
    const char* summary;
    bool (*suits)(const Trial&);
    /// The trial that it begins from when there is none.
    Trial (*blank)();
    std::vector<DesignQuestion> (*questions)(const Trial&);
    FoundDesign (*find)(Trial, const DesignAnswers&);
};

const std::vector<NamedDesign>& namedDesigns();
/// Those for any type of endpoint.
std::vector<NamedDesign> generalDesigns();

DesignAnswers suggestedAnswers(const NamedDesign& design, const Trial& trial);
/// Throws a Refusal that names the answer at fault, or NoResult.
FoundDesign findDesign(const NamedDesign& design, const Trial& trial, const DesignAnswers& answers);

struct BetterDesign {
    Trial trial;
    double saved; ///< patients or events on average, where there is no benefit or, for a harm rule, where there is harm
};
/// The best that the search finds within the same limits on error and power. Absent if it saves nothing worth having.
std::optional<BetterDesign> betterThan(const FoundDesign& found);
/// The figures of a design under its goal. Those of a harm rule are its own, with the size where there is harm.
DesignScore scoreOf(const Trial& trial, const DesignGoal& goal, std::size_t endpoint = 0);

// What the designs share.

/// Where a design sets no power, one that is short of its own by so little counts as the same.
inline constexpr double samePower = 0.005;

/// Calibrates the primary endpoint to a power of its own, from which other endpoints' harm stops take nothing.
Trial calibratedAlone(const Trial& trial, const DesignGoal& goal);

/// A trial of a yes/no outcome with so many arms, from its starter.
Trial blankTrial(std::size_t arms, const std::string& endpoint, double reference, double hoped);
/// Gives the primary endpoint these truths in the scenarios of no benefit and of hope, which are added if need be.
void setTruths(Trial& trial, const Truth& null, const Truth& hoped);
/// Replaces the conclusions and rules, but for harm rules and what they name.
void replaceDecisions(Endpoint& endpoint, std::vector<Conclusion> conclusions, std::vector<Rule> rules);
/// With these sizes in the first arm, and the others in their present proportion.
void setLooks(Endpoint& endpoint, const std::vector<int>& looks);
/// Of the null, by the answers whose names begin with `prefix`.
Side hopedSide(const DesignAnswers& answers, const std::string& prefix = "");

} // namespace midcourse
