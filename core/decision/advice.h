#pragma once

#include "core/decision/protocol.h"

namespace midcourse {

/// One rule, or the aim at the final analysis, against the data.
struct Reading {
    Criterion criterion;
    bool hasThreshold = false; ///< false where the rule rests
    bool applies = false;      ///< false where it only shows what the rule would say
    std::optional<Chance> value{};
    std::string noResult{}; ///< why there is no value
    bool met = false;
    std::vector<Reading> parts{}; ///< of a junction, whose own value is 1 if it is met and 0 if not

    /// After its leaves have changed.
    void settle();
    /// Whether it is met, or nothing where it has no value.
    std::optional<bool> truth() const { return value ? std::optional(met) : std::nullopt; }
    bool decides() const { return applies && met; }
    /// Not met, but a little more evidence would meet it.
    bool near() const;
    /// The simulation's error leaves the comparison open.
    bool withinError() const;
};

struct Advice {
    std::optional<Guidance> guidance{};
    Agenda agenda;
    std::vector<Reading> rules{};     ///< by rule of today's plan
    std::vector<Reading> retired{};   ///< the further rules of the protocol, which only a locked look can have used
    std::optional<Reading> aim{};     ///< at the final analysis
    std::optional<Reading> noGo{};    ///< there too, if the plan names one
    std::vector<std::size_t> drawn{}; ///< every conclusion that is met there
    std::optional<FinalVerdict> verdict{}; ///< from the final analysis on, if the plan names a no-go
    std::optional<std::size_t> decisive{}; ///< the rule behind a stop
    bool conflict = false;                 ///< rules with different reasons are met

    /// Every condition of today's rules, in order.
    std::vector<const Reading*> conditions() const;
    const Reading& reading(std::size_t rule) const {
        return rule < rules.size() ? rules[rule] : retired[rule - rules.size()];
    }
};

/// Real data as evidence: the readings of each endpoint's advice.
class Readings final : public Evidence {
public:
    explicit Readings(std::vector<const Advice*> endpoints) : endpoints_(std::move(endpoints)) {}
    std::optional<bool> meets(std::size_t endpoint, const Question& question) override;
    std::optional<bool> concludes(std::size_t endpoint, const Criterion& aim) override;

private:
    std::vector<const Advice*> endpoints_;
};

/// A look of one endpoint, with what came before it.
struct Sitting {
    Stage stage;
    std::size_t look = 0;                  ///< which may be later than the stage's
    bool stopped = false;                  ///< by the committee, at an earlier look
    std::optional<Guidance> finalAdvice{}; ///< that of the final analysis, if this look comes after it
};

/// With `instead`, every rule and the final analysis take that prior in place of their own.
Advice advise(const Protocol& protocol, const Sitting& sitting, const Data& data, const Prior* instead = nullptr);
/// The guidance alone, which spares the rules that do not apply.
std::optional<Guidance> guidanceAt(const Protocol& protocol, const Sitting& sitting);

/// The fewest outcomes that would have to differ for other advice.
struct Fragility {
    std::size_t arm = 0;
    int change = 0; ///< more events, or fewer if negative
    std::optional<Guidance> becomes;
    std::optional<FinalVerdict> verdict;
};
/// Absent if no outcomes at this size would change the advice.
std::optional<Fragility> fragilityOf(const Protocol& protocol, const Sitting& sitting, const Data& data,
                                     const Advice& advice);

} // namespace midcourse
