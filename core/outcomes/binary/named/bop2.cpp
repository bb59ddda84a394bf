#include "core/design/exact/whole_trial.h"
#include "core/design/round_thresholds.h"
#include "core/model/family.h"
#include "core/numerics/job.h"
#include "core/numerics/search.h"
#include "core/outcomes/binary/named/phase_two.h"
#include "core/report/numbers.h"

#include <numeric>

namespace midcourse {
namespace {

enum class Bop2 { OneEndpoint, Nested, CoPrimary, WithToxicity };

/// By endpoint and then by look, the final one included: how many of the worst counts fail.
using FailingCounts = std::vector<std::vector<int>>;

/// Zhou, Lee and Yuan's thresholds λ (n / N)^γ, on the probability that each endpoint is better than its cut.
class Bop2Search {
public:
    Bop2Search(Trial trial, std::size_t endpoints, const DesignGoal& goal) : trial_(std::move(trial)), goal_(goal) {
        for (std::size_t e = 0; e < endpoints; ++e) {
            const Endpoint& endpoint = trial_.endpoints[e];
            const auto model = makeModel(trial_, endpoint);
            const Criterion good = criterionOf(claimOf(endpoint, endpoint.aim()));
            auto& byLook = probabilities_.emplace_back();
            for (const Size& size : plan()) {
                auto& values = byLook.emplace_back();
                Data cell;
                for (int count = 0; count <= size[0]; ++count) {
                    model->place(cell, size, 0, count);
                    values.push_back(model->quantity(good, cell).value);
                }
                std::ranges::sort(values);
            }
        }
    }

    /// The most powerful of the grid's designs within the error; of equally powerful ones, the smallest.
    FoundDesign mostPowerful() {
        constexpr int lambdaSteps = 200;
        constexpr int gammaSteps = 100;
        constexpr double tied = 1e-9;
        std::optional<std::pair<double, double>> best;
        for (int step = 0, least = lambdaSteps / 2; step <= gammaSteps; ++step) {
            const double gamma = 1.0 * step / gammaSteps;
            least = firstTrueNear(1, lambdaSteps - 1, least, [&](int at) {
                return scoreAt(tableOf(1.0 * at / lambdaSteps, gamma)).error <= goal_.alpha;
            });
            const std::pair tried{1.0 * least / lambdaSteps, gamma};
            const DesignScore score = scoreAt(tableOf(tried.first, gamma));
            const DesignScore old = best ? scoreAt(tableOf(best->first, best->second)) : DesignScore();
            if (least < lambdaSteps && (score.power > old.power + tied ||
                                        (score.power > old.power - tied && score.expectedSize < old.expectedSize)))
                best = tried;
        }
        if (!best)
            throw Refusal("looks", "", "end at too few patients for so small an error: go on to a larger size");
        table_ = tableOf(best->first, best->second);

        goal_.power = std::max(scoreAt(table_).power - samePower, samePower);
        return {withTable(table_),
                goal_,
                {"It stops where the probability of doing well is below λ (n ÷ N)^γ, with λ = " +
                 shortText(best->first, 3) + " and γ = " + shortText(best->second, 3) +
                 ": the most powerful such design within the error. Each threshold is then written as the shortest "
                 "that gives the same counts."}};
    }

    /// Goes on making the one more stop that saves most for the power that it costs.
    Trial smallest() {
        for (FailingCounts next = table_;; table_ = next) {
            const DesignScore now = scoreAt(table_);
            double most = 0;
            for (std::size_t e = 0; e < table_.size(); ++e)
                for (std::size_t look = 0; look + 1 < plan().size(); ++look) {
                    FailingCounts tried = table_;
                    if (++tried[e][look] > plan()[look][0])
                        continue;
                    const DesignScore score = scoreAt(tried);
                    const double worth =
                        (now.expectedSize - score.expectedSize) / std::max(now.power - score.power, 1e-12);
                    if (score.power >= goal_.power && worth > most) {
                        most = worth;
                        next = std::move(tried);
                    }
                }
            if (most == 0)
                return withTable(table_);
        }
    }

private:
    const std::vector<Size>& plan() const { return trial_.endpoints.front().plan; }

    FailingCounts tableOf(double lambda, double gamma) const {
        FailingCounts table(probabilities_.size());
        for (std::size_t e = 0; e < table.size(); ++e)
            for (std::size_t look = 0; look < plan().size(); ++look) {
                const auto& values = probabilities_[e][look];
                const double threshold = lambda * std::pow(1.0 * plan()[look][0] / plan().back()[0], gamma);
                table[e].push_back(static_cast<int>(std::ranges::lower_bound(values, threshold) - values.begin()));
            }
        return table;
    }

    const Trial& withTable(const FailingCounts& table) {
        const auto thresholdOf = [&](std::size_t e, std::size_t look) {
            const auto& values = probabilities_[e][look];
            const int failing = table[e][look];
            const Range beside{failing > 0 ? values[failing - 1] : 0,
                               failing < std::ssize(values) ? values[failing] : 1};
            return shortestThreshold({std::midpoint(beside.low, beside.high), beside, {}});
        };
        const auto conditions = trial_.endpoints.front().rules.front().conditions();
        for (std::size_t e = 0; e < table.size(); ++e) {
            auto& thresholds = conditions[e]->below.byLook;
            thresholds.assign(std::max<std::size_t>(plan().size() - 1, 1), std::nullopt);
            for (std::size_t look = 0; look + 1 < plan().size(); ++look)
                if (table[e][look] > 0)
                    thresholds[look] = thresholdOf(e, look);
            Endpoint& endpoint = trial_.endpoints[e];
            endpoint.conclusions[endpoint.leadOf(endpoint.conclusions.front()).index].guarantee =
                thresholdOf(e, plan().size() - 1);
        }
        return trial_;
    }

    DesignScore scoreAt(const FailingCounts& table) {
        checkpoint();
        const auto known = scores_.find(table);
        return known != scores_.end() ? known->second : scores_[table] = scoreOf(withTable(table), goal_);
    }

    Trial trial_;
    DesignGoal goal_;
    std::vector<std::vector<std::vector<double>>> probabilities_; ///< by endpoint and look, rising
    std::map<FailingCounts, DesignScore> scores_;
    FailingCounts table_;
};

template <Bop2 kind>
std::vector<DesignQuestion> bop2Questions(const Trial& trial) {
    using Kind = DesignQuestion::Kind;
    std::vector<DesignQuestion> questions = rateQuestions(trial);
    const double null = *questions[0].suggested;
    const double hoped = *questions[1].suggested;
    const auto wider = [](double rate) { return std::round(100 * std::min(rate + 0.15, (1 + rate) / 2)) / 100; };
    const auto second = [&](const char* nullLabel, double otherNull, const char* hopedLabel, double otherHoped) {
        questions.insert(questions.begin() + 2, {{"second-null", nullLabel, Kind::Chance, otherNull},
                                                 {"second-hoped", hopedLabel, Kind::Chance, otherHoped}});
    };
    if (kind == Bop2::Nested) {
        questions[0].label = "Complete: rate to beat";
        questions[1].label = "Complete: rate hoped for";
        second("Any response: rate to beat", wider(null), "Any response: rate hoped for", wider(hoped));
    }
    if (kind == Bop2::CoPrimary)
        second("Second endpoint: rate to beat", 0.2, "Second endpoint: rate hoped for", 0.35);
    if (kind == Bop2::WithToxicity)
        second("Toxicity: rate too high", 0.3, "Toxicity: rate hoped for", 0.15);
    if (kind == Bop2::CoPrimary || kind == Bop2::WithToxicity)
        questions.insert(questions.begin() + 4, {{"both-null", "Both events, with no benefit", Kind::Chance},
                                                 {"both-hoped", "Both events, as hoped", Kind::Chance}});
    questions.push_back({"looks", "Patients at the looks", Kind::Looks, {}, {10, 20, 30, 40}});
    return questions;
}

/// The scenarios of a design on two endpoints, with any further endpoint as in the first scenario so far.
void setJointScenarios(Trial& trial, Bop2 kind, const DesignAnswers& answers) {
    const auto others = trial.scenarios.front().at;
    trial.scenarios.clear();
    const auto add = [&](const char* name, const std::string& first, const std::string& second) {
        TrialScenario& scenario = trial.scenarios.emplace_back(TrialScenario{name, others});
        scenario.at[trial.endpoints[0].name] = {answers[first]};
        scenario.at[trial.endpoints[1].name] = {answers["second-" + second]};
        if (kind == Bop2::Nested && answers[first] > answers["second-" + second])
            throw Refusal("second-" + second, exactText(answers["second-" + second]),
                          "cannot be below the rate of complete response, which it includes");
        if (const auto both = answers.find("both-" + first); both && first == second)
            scenario.both = {*both};
    };
    add(kind == Bop2::WithToxicity ? "Inactive and toxic" : "No benefit", "null", "null");
    add(kind == Bop2::WithToxicity ? "Active and safe" : "As hoped", "hoped", "hoped");
    if (kind == Bop2::WithToxicity) {
        add("Active but toxic", "hoped", "null");
        add("Safe but inactive", "null", "hoped");
    }
}

template <Bop2 kind>
FoundDesign findBop2(Trial trial, const DesignAnswers& answers) {
    setTruths(trial, {answers["null"]}, {answers["hoped"]});
    const char* active = kind == Bop2::OneEndpoint ? "Promising" : "Active";
    std::vector<Conclusion> conclusions{statementOn(active, hopedSide(answers), answers["null"], 0.9)};
    Rule rule{.when = Quantity::Posterior, .of = active, .below = {{0.5}}};
    if (kind != Bop2::OneEndpoint) {
        if (answers["second-null"] == answers["second-hoped"])
            throw Refusal("second-hoped", "", "must differ from the rate with no benefit");
        if (answers.looks.back() > mostJointPatients)
            throw Refusal("looks", "", "must end at " + std::to_string(mostJointPatients) + " patients or fewer");
        Endpoint& second =
            secondRate(trial, std::array{"", "Any response", "Second endpoint", "Toxicity"}[static_cast<int>(kind)]);
        const char* good = kind == Bop2::WithToxicity ? "Safe" : "Active";
        replaceDecisions(second, {statementOn(good, hopedSide(answers, "second-"), answers["second-null"], 0.9)}, {});
        second.includesPrimary = kind == Bop2::Nested;
        leadWithPrior(second, "Vague", answers["second-null"], 1);
        Conclusion aim{.name = "Promising"};
        (kind == Bop2::WithToxicity ? aim.all : aim.any) = {{active}, {good, second.name}};
        conclusions.insert(conclusions.begin(), aim);
        const std::vector<Rule> conditions{
            rule, {.when = Quantity::Posterior, .of = good, .below = {{0.5}}, .endpoint = second.name}};
        rule = kind == Bop2::WithToxicity ? Rule{.any = conditions} : Rule{.all = conditions};
        setJointScenarios(trial, kind, answers);
    }
    Endpoint& endpoint = trial.endpoints.front();
    replaceDecisions(endpoint, conclusions, {rule});
    leadWithPrior(endpoint, "Vague", answers["null"], 1);
    endpoint.plan = {{1}};
    setLooks(endpoint, answers.looks);
    DesignGoal goal{{{answers["null"]}}, answers["alpha"], true, Truth{answers["hoped"]}};
    goal.everyPartAtCut = true;
    // The calendar and other endpoints' delays are left out of the search, as they are of the published design.
    const auto timing = std::exchange(trial.timing, std::nullopt);
    const auto search = std::make_shared<Bop2Search>(trial, kind == Bop2::OneEndpoint ? 1 : 2, goal);
    FoundDesign found = search->mostPowerful();
    found.trial.timing = timing;
    if (kind != Bop2::OneEndpoint)
        found.rival = [search, timing] {
            Trial smallest = search->smallest();
            smallest.timing = timing;
            return smallest;
        };
    return found;
}

Trial blankNested() {
    return blankTrial(1, "Complete response", 0.15, 0.25);
}

} // namespace

std::vector<NamedDesign> bop2Designs() {
    return {{"bop2", "BOP2",
             "Thresholds on the posterior probability that rise with the size, chosen for the greatest power (Zhou, "
             "Lee and Yuan, 2017).",
             isOneRate, blankRate, bop2Questions<Bop2::OneEndpoint>, findBop2<Bop2::OneEndpoint>},
            {"bop2-toxicity", "BOP2, response with toxicity",
             "Promising only if it is both active and safe. The error is limited where it is neither.", isOneRate,
             blankRate, bop2Questions<Bop2::WithToxicity>, findBop2<Bop2::WithToxicity>},
            {"bop2-nested", "BOP2, nested responses",
             "Promising if complete responses, or responses of any kind, are common enough.", isOneRate, blankNested,
             bop2Questions<Bop2::Nested>, findBop2<Bop2::Nested>},
            {"bop2-co-primary", "BOP2, two primary endpoints", "Promising if either of two yes/no endpoints does well.",
             isOneRate, blankRate, bop2Questions<Bop2::CoPrimary>, findBop2<Bop2::CoPrimary>}};
}

} // namespace midcourse
