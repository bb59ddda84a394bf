#pragma once

#include "core/numerics/mixture.h"
#include "core/numerics/probability.h"
#include "core/trial/adjustment.h"
#include "core/trial/keys.h"
#include "core/trial/parts.h"
#include "core/trial/per_arm.h"
#include "core/trial/source.h"

#include <string>
#include <utility>
#include <vector>

namespace midcourse {

/// A place in the list of core/outcomes/types.h. It has no enumerators, so that nothing can single a type out.
enum class EndpointType {};
const std::vector<const char*>& spellings(EndpointType);

enum class Measure {
    Rate,
    Difference,
    Ratio,
    OddsRatio,
    Mean,
    HazardRatio,
    Survival,
    SurvivalDifference,
    Implication,
    Equivalence,
    PairedDifference,
    PositivePredictiveValue,
    NegativePredictiveValue
};
constexpr auto spellings(Measure) {
    return std::array{"rate",
                      "difference",
                      "ratio",
                      "odds_ratio",
                      "mean",
                      "hazard_ratio",
                      "survival",
                      "survival_difference",
                      "implication",
                      "equivalence",
                      "paired_difference",
                      "positive_predictive_value",
                      "negative_predictive_value"};
}
constexpr bool isRatio(Measure measure) {
    return measure == Measure::Ratio || measure == Measure::OddsRatio || measure == Measure::HazardRatio;
}

/// The value of a comparison at which the arms are alike.
constexpr double noEffectOf(Measure measure) {
    return isRatio(measure) ? 1 : 0;
}

enum class Side { Below, Above };
constexpr Side opposite(Side side) {
    return side == Side::Above ? Side::Below : Side::Above;
}
inline double onSide(Tails tails, Side side) {
    return side == Side::Above ? tails.above : tails.below;
}

struct Prior {
    std::string name{};
    NormalMixture effect{}; ///< on the measure, or on the log of a ratio
    Parts parts{};
    std::string note{};

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("effect", self.effect);
        key("", self.parts);
        key("note", self.note);
    }
    bool operator==(const Prior&) const = default;
};

struct Regions {
    std::vector<double> cuts;
    std::vector<std::string> labels;

    static void keys(auto& self, auto& key) {
        key("cuts", self.cuts, required);
        key("labels", self.labels);
    }
    bool operator==(const Regions&) const = default;
};

/// Names a conclusion of this endpoint, or of another.
struct ConclusionName {
    std::string of;
    std::string endpoint{};

    static void keys(auto& self, auto& key) {
        key("endpoint", self.endpoint);
        key("of", self.of, required);
    }
    bool operator==(const ConclusionName&) const = default;
};

enum class Junction { All, Any, None };
constexpr auto spellings(Junction) {
    return std::array{"all", "any", "none"};
}

enum class Best { Highest, Lowest };
constexpr auto spellings(Best) {
    return std::array{"highest", "lowest"};
}

/// A statement about the measure with what it takes to conclude it, or else a junction of other conclusions.
struct Conclusion {
    std::string name;
    std::optional<double> above{};
    std::optional<double> below{};
    std::optional<double> guarantee{};
    std::optional<double> alpha{};
    std::string prior{};
    std::vector<ConclusionName> all{};
    std::vector<ConclusionName> any{};
    std::vector<ConclusionName> none{};
    std::optional<Best> best{}; ///< in place of a cut: the arm is the best of all

    Side side() const { return above || best == Best::Highest ? Side::Above : Side::Below; }
    double cut() const { return above ? *above : below.value_or(0); }
    /// Equivalence: the measure lies between `above` and `below`.
    bool between() const { return above && below; }
    bool compound() const { return !parts().empty(); }
    Junction junction() const;
    const std::vector<ConclusionName>& parts() const;

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("above", self.above);
        key("below", self.below);
        key("best", self.best);
        key("guarantee", self.guarantee);
        key("alpha", self.alpha);
        key("prior", self.prior);
        key("all", self.all);
        key("any", self.any);
        key("none", self.none);
    }
    bool operator==(const Conclusion&) const = default;
};

Conclusion statementOn(std::string name, Side side, double cut, double guarantee);

enum class Stop { Efficacy, Futility, Harm, Enrolment };
constexpr auto spellings(Stop) {
    return std::array{"efficacy", "futility", "harm", "enrolment"};
}

enum class Quantity { Posterior, Predictive, PredictiveEnrolled, Conditional, PValue, Events };
constexpr auto spellings(Quantity) {
    return std::array{"posterior", "predictive", "predictive_enrolled", "conditional", "p_value", "events"};
}

enum class SpendingFunction { OBrienFleming, Pocock };
constexpr auto spellings(SpendingFunction) {
    return std::array{"obrien-fleming", "pocock"};
}

struct Spending {
    SpendingFunction function = SpendingFunction::OBrienFleming;
    double alpha = 0.025;
    Truth null;

    static void keys(auto& self, auto& key) {
        key("function", self.function, required);
        key("alpha", self.alpha, required);
        key("null", self.null, required);
    }
    bool operator==(const Spending&) const = default;
};

/// The true value that conditional power assumes. An empty one stands for the current estimate.
struct Assumption {
    Truth truth;
    bool operator==(const Assumption&) const = default;
};

/// One threshold for every look, or one for each planned interim look; the rule rests where there is none.
struct Thresholds {
    std::vector<std::optional<double>> byLook;

    bool empty() const { return byLook.empty(); }
    std::optional<double> at(std::size_t look) const {
        return byLook.size() == 1 ? byLook.front() : look < byLook.size() ? byLook[look] : std::nullopt;
    }
    bool operator==(const Thresholds&) const = default;
};

/// What a rule closes, where there are several arms.
enum class Ends { Arm, Trial };
constexpr auto spellings(Ends) {
    return std::array{"arm", "trial"};
}

/// A quantity against thresholds, or else a junction of conditions. A condition is a rule whose `stop` means nothing.
struct Rule {
    Stop stop = Stop::Futility;
    Quantity when = Quantity::Predictive;
    std::string of{};
    std::string prior{};
    std::optional<Assumption> at{};
    Thresholds atLeast{};
    Thresholds below{};
    std::optional<Spending> spending{};
    std::optional<int> every{}; ///< the plan checks a harm rule after every so many patients in all
    std::vector<Rule> all{};
    std::vector<Rule> any{};
    std::string endpoint{}; ///< of a condition that concerns another one
    Ends ends = Ends::Arm;

    /// Whether high values of the quantity meet the rule.
    bool wantsHigh() const { return spending ? when == Quantity::Posterior : !atLeast.empty(); }
    const Thresholds& thresholds() const { return wantsHigh() ? atLeast : below; }
    bool usesPrior() const {
        return when == Quantity::Posterior || when == Quantity::Predictive || when == Quantity::PredictiveEnrolled;
    }
    bool compound() const { return !parts().empty(); }
    Junction junction() const { return all.empty() ? Junction::Any : Junction::All; }
    const std::vector<Rule>& parts() const { return all.empty() ? any : all; }
    /// Every quantity that it compares with thresholds, in order: itself, unless it is compound.
    std::vector<const Rule*> conditions() const;
    std::vector<Rule*> conditions();

    static void keys(auto& self, auto& key) {
        key("stop", self.stop, required);
        key("endpoint", self.endpoint);
        key("when", self.when, required);
        key("of", self.of);
        key("prior", self.prior);
        key("at", self.at);
        key("at_least", self.atLeast);
        key("below", self.below);
        key("spending", self.spending);
        key("all", self.all);
        key("any", self.any);
        key("every", self.every);
        key("ends", self.ends);
    }
    bool operator==(const Rule&) const = default;
};

/// Whether any condition of these rules is on this quantity.
bool anyAsks(const std::vector<Rule>& rules, Quantity quantity);

/// A named true value at which the design is judged.
struct Scenario {
    std::string name;
    Truth at;

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("at", self.at, required);
    }
    bool operator==(const Scenario&) const = default;
};

enum class Display { Measure, VaccineEfficacy };
constexpr auto spellings(Display) {
    return std::array{"measure", "vaccine_efficacy"};
}

struct Endpoint {
    std::string name{};
    EndpointType type{};
    Measure measure = Measure::Rate;
    Display display = Display::Measure;
    std::optional<double> allocationRatio{};
    Parts parts{};
    std::vector<Size> plan{};
    Size lag{};
    std::optional<double> delay{}; ///< the time until a patient's outcome is known
    bool includesPrimary = false;  ///< whoever has the primary endpoint's event has this one's
    Adjustment adjust{};
    std::vector<std::string> strata{};
    std::vector<Subgrouping> subgroups{};
    std::vector<Prior> priors{};
    Regions regions{};
    std::vector<Conclusion> conclusions{}; ///< the first is the aim
    std::string noGo{};                    ///< the conclusion that means giving up
    std::vector<Rule> rules{};
    std::vector<Scenario> scenarios{};
    std::optional<Source> source{};
    std::optional<EventChoice> adverseEvent{}; ///< in place of a source: the event is to have had one of these

    /// Whether the analysis is a regression with covariates or strata.
    bool adjusted() const { return !adjust.numbers.empty() || !adjust.groups.empty() || !strata.empty(); }
    /// The share of the outcome's variance that is left to chance in the design.
    double unexplained() const { return 1 - adjust.explained.value_or(0); }
    /// Those of the regression, and then of the subgroups.
    std::vector<Covariate> covariates() const;
    /// Whether both estimate the same thing in the same way.
    bool sameAnalysis(const Endpoint& other) const;
    /// An empty name means the first, which is the analysis prior. Null if there is no such prior.
    const Prior* findPrior(std::string_view wanted) const;
    const Conclusion* findConclusion(std::string_view wanted) const;
    const Prior* priorOf(const Rule& rule) const;
    /// Whether error spending sets this conclusion's threshold, in place of the one that it gives.
    bool spendsOn(const Conclusion& conclusion) const;
    bool stopsFor(Stop reason) const;
    /// The first conclusion that an arm is the best, or null.
    const Conclusion* firstBest() const;
    /// The rule or condition that spends error, if there is one.
    const Rule* spender() const;
    Rule* spender() { return const_cast<Rule*>(std::as_const(*this).spender()); }
    /// Whether a name in a conclusion or a condition means this endpoint.
    bool isNamed(std::string_view endpoint) const { return endpoint.empty() || endpoint == name; }
    /// The statement that stands for a conclusion where only one can: itself, or the first of its own endpoint among
    /// its parts. `denied` says that the conclusion needs it not to be drawn.
    struct Lead {
        std::size_t index;
        bool denied;
    };
    Lead leadOf(const Conclusion& conclusion) const;
    /// The statement that stands for the first conclusion, which must exist.
    const Conclusion& aim() const { return conclusions[leadOf(conclusions.front()).index]; }
    /// The side of the measure on which a conclusion is drawn.
    Side sideOf(const Conclusion& conclusion) const;
    /// The side of the measure that is good for patients: the aim's, unless the aim is what a harm rule watches for.
    Side favourableSide() const;

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("type", self.type, required);
        key("measure", self.measure, required);
        key("display", self.display);
        key("allocation_ratio", self.allocationRatio);
        key("", self.parts);
        key("plan", self.plan);
        key("lag", self.lag);
        key("delay", self.delay);
        key("includes_primary", self.includesPrimary);
        key("adjust", self.adjust);
        key("strata", self.strata);
        key("subgroups", self.subgroups);
        key("priors", self.priors, required);
        key("regions", self.regions);
        key("conclusions", self.conclusions);
        key("no_go", self.noGo);
        key("rules", self.rules);
        key("scenarios", self.scenarios);
        key("source", self.source);
        key("adverse_event", self.adverseEvent);
    }
    bool operator==(const Endpoint&) const = default;
};

} // namespace midcourse
