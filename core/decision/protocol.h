#pragma once

#include "core/decision/decide.h"
#include "core/decision/timetable.h"

namespace midcourse {

/// A rule that spends error on an estimate is a test in other words: see `Protocol::Pivot`.
enum class Phrasing {
    Shown, ///< as the plan words it, for the spread that the data have
    Tested ///< as it acts, whatever that spread is
};

enum class Spend {
    OnTestWhereNeeded,
    OnOwnQuantity,
    ByArm ///< for the outline of a trial with several arms, whose own protocols spend and judge
};

/// An endpoint's conclusions and rules on a timetable: error spending turned into thresholds, and locked looks with the
/// thresholds that they used.
struct Protocol {
    /// Spending is worked out here, which takes about as long as operating characteristics.
    Protocol(const Model& model, Timetable timetable, Spend spend = Spend::OnTestWhereNeeded);

    const Model* model;
    std::shared_ptr<const Model> exposed; ///< owns `model` in a protocol from `withExposure`
    Timetable timetable;
    Size lag;
    std::vector<Claim> claims; ///< after a change to a statement, `joinClaims` must rebuild the junctions
    std::size_t lead = 0;      ///< the statement among them that stands for the aim
    std::optional<std::size_t> noGo;
    /// Today's, and then any that only a locked look has used.
    std::vector<Rule> rules;

    /// Where the data decide their own spread, no threshold on a posterior spends a fixed error. So the error is spent
    /// on the one-sided test, and each threshold is the value that the rule's quantity has at the edge of that test.
    struct Pivot {
        std::size_t rule;
        std::size_t condition; ///< of that rule
        std::size_t claim;
        Claim test;        ///< with its level at the final analysis
        Thresholds levels; ///< by planned interim look
    };
    std::optional<Pivot> pivot;

    struct Kept {
        std::size_t rule;
        Criterion shown;
        Criterion tested;
    };
    struct Locked {
        std::vector<Kept> rules;
        std::vector<Claim> claims;
        std::optional<std::size_t> noGo;
        std::shared_ptr<const Model> model; ///< null unless the measure or its adjustment has been amended since
    };
    std::map<std::size_t, Locked> locks; ///< by the trial's look

    /// The statement that stands for the aim.
    const Claim& aim() const { return claims[lead]; }
    /// Whether a rule, the aim or the no-go concerns another endpoint too.
    bool reachesBeyond() const;

    const Size& size(std::size_t look) const { return timetable[look].size; }
    /// How many analyses come before the final one.
    std::size_t interims() const { return timetable.empty() ? 0 : timetable.size() - 1; }
    /// The size at an analysis with the patients who are pending then.
    Size enrolled(std::size_t look) const;
    /// Null unless the analysis is a locked look.
    const Locked* lockOf(const Analysis& analysis) const;
    /// The model that judges an analysis.
    const Model& judge(const Analysis& analysis) const;
    /// Whether a calibration may set the thresholds of an analysis: a planned interim look that is not locked.
    bool tunable(std::size_t look) const;
    void addLock(const Stage& stage);

    /// One of today's rules, or a condition of one, as a criterion, with no threshold yet, given the sizes at which its
    /// predictions may end.
    Criterion criterion(const Rule& rule, const Size& enrolled, const Size& final) const;
    /// The same with every condition at rest.
    Criterion resting(const Rule& rule, const Size& enrolled, const Size& final) const;
    /// What a rule asks at an analysis. Absent where it rests.
    std::optional<Criterion> ruleAt(std::size_t rule, const Analysis& analysis, const Size& enrolled, const Size& final,
                                    Phrasing phrasing) const;
    /// The same for an analysis of the timetable, as the design sees it.
    std::optional<Criterion> ruleAt(std::size_t rule, std::size_t look) const;
    /// The same for each interim analysis at which the rule is awake, in order.
    void forEachInterim(std::size_t rule, const std::function<void(std::size_t look, const Criterion&)>& visit) const;
    Criterion conclusionAt(std::size_t claim, const Analysis& analysis, Phrasing phrasing) const;
    /// Whether high results of the first arm meet a rule.
    bool upward(std::size_t rule) const;

    /// Fills in what an analysis asks of this endpoint's data.
    void setAgenda(Agenda& agenda, const Analysis& analysis, const Size& enrolled, const Size& final,
                   Phrasing phrasing) const;
};

/// For showing boundaries: the same thresholds, at the exposure with which the advice judges these looks. Absent where
/// that is the plan's.
std::optional<Protocol> withExposure(const Protocol& protocol, std::span<const Stage> stages);

} // namespace midcourse
