#include "core/design/named/named_design.h"

#include "core/design/calibration.h"
#include "core/design/calibration_steps.h"
#include "core/design/scenarios.h"
#include "core/design/trial_edits.h"
#include "core/model/outcome_type.h"
#include "core/model/validation.h"
#include "core/trial/limits.h"
#include "core/trial/scenarios.h"

namespace midcourse {
namespace {

void checkAnswers(const std::vector<DesignQuestion>& questions, const Model& model, const DesignAnswers& answers) {
    std::vector<Problem> problems;
    const Checker check(problems);
    for (const DesignQuestion& question : questions) {
        const Checker at = check / question.key;
        const auto number = answers.find(question.key);
        if (question.kind == DesignQuestion::Kind::Looks) {
            constexpr int mostPatients = 1000;
            const auto& looks = answers.looks;
            at.that(!looks.empty() && looks.front() > 0 && looks.back() <= mostPatients &&
                        std::ranges::adjacent_find(looks, std::greater_equal()) == looks.end(),
                    "must be rising sizes from 1 to " + groupedText(mostPatients));
        } else if (number && question.kind == DesignQuestion::Kind::Count) {
            at.that(*number >= 1 && *number <= limits::patients && *number == std::floor(*number),
                    "must be a whole number of 1 or more", exactText(*number));
        } else if (number) {
            at.inside(*number, question.kind == DesignQuestion::Kind::Chance ? Range{0, 1} : model.traits().support);
        }
    }
    for (const auto& entry : answers.numbers)
        (check / entry.first)
            .that(std::ranges::count(questions, entry.first, &DesignQuestion::key) > 0,
                  "does not apply to this design");
    if (answers.find("null") && answers.find("hoped"))
        (check / "hoped").that(answers["null"] != answers["hoped"], "must differ from the value with no benefit");
    if (!problems.empty())
        throw Refusal(std::move(problems));
}

} // namespace

std::optional<double> DesignAnswers::find(const std::string& key) const {
    return numbers.contains(key) ? std::optional(numbers.at(key)) : std::nullopt;
}

const std::vector<NamedDesign>& namedDesigns() {
    static const std::vector<NamedDesign> all = [] {
        std::vector<NamedDesign> designs;
        for (const OutcomeType& type : outcomeTypes())
            if (type.namedDesigns)
                std::ranges::copy(type.namedDesigns(), std::back_inserter(designs));
        std::ranges::copy(generalDesigns(), std::back_inserter(designs));
        return designs;
    }();
    return all;
}

DesignAnswers suggestedAnswers(const NamedDesign& design, const Trial& trial) {
    DesignAnswers answers;
    for (const DesignQuestion& question : design.questions(trial))
        if (question.kind == DesignQuestion::Kind::Looks)
            answers.looks = question.looks;
        else if (question.suggested)
            answers.numbers[question.key] = *question.suggested;
    return answers;
}

FoundDesign findDesign(const NamedDesign& design, const Trial& trial, const DesignAnswers& answers) {
    if (!design.suits(trial))
        throw NoResult(std::string(design.title) + " is not for a trial with these arms and this primary endpoint.");
    checkAnswers(design.questions(trial), *makeModel(trial, trial.endpoints.front()), answers);
    FoundDesign found = design.find(trial, answers);
    if (found.trial.title.empty())
        found.trial.title = design.title;
    requireValid(found.trial);
    return found;
}

DesignScore scoreOf(const Trial& trial, const DesignGoal& goal, std::size_t endpoint) {
    const TrialDesign design = TrialDesign::alone(trial, endpoint);
    if (goal.harm) {
        const std::array worlds{worldAt(design, {nullptr, goal.nulls.front()}),
                                worldAt(design, {nullptr, *goal.alternative})};
        const std::vector<Performance> all = Judge(design)(worlds, {.withTimes = false});
        return {all.front().harm(), all.back().harm(), all.back().expectedSize};
    }
    std::vector<World> worlds = nullWorlds(design, goal);
    worlds.push_back(worldWith(design, {nullptr, *goal.alternative}));
    const std::vector<Performance> all =
        Judge(design)(worlds, {.simulation = {.overriding = !goal.binding}, .withTimes = false});
    DesignScore score{0, all.back().success, all.front().expectedSize,
                      design.leader().noGo ? all.back().verdict(FinalVerdict::NoGo) : 0};
    for (const Performance& null : std::span(all).first(all.size() - 1))
        score.error = std::max(score.error, goal.binding ? null.success : null.successIfFutilityIgnored);
    return score;
}

std::optional<BetterDesign> betterThan(const FoundDesign& found) {
    Trial trial;
    try {
        trial = found.rival ? found.rival() : calibratedAlone(found.trial, found.goal);
    } catch (const Refusal&) {
        // The search's thresholds may not reach the goal that the named ones do.
        return std::nullopt;
    }
    trial.title = found.trial.title;
    constexpr double leastSaving = 0.05;
    const double saved = scoreOf(found.trial, found.goal, found.endpoint).expectedSize -
                         scoreOf(trial, found.goal, found.endpoint).expectedSize;
    return saved >= leastSaving ? std::optional(BetterDesign{std::move(trial), saved}) : std::nullopt;
}

Trial calibratedAlone(const Trial& trial, const DesignGoal& goal) {
    Trial alone = trial;
    for (Endpoint& other : std::span(alone.endpoints).subspan(1))
        other.rules.clear();
    calibrate(alone, 0, goal).applyTo(alone, 0);
    for (std::size_t other = 1; other < trial.endpoints.size(); ++other)
        alone.endpoints[other].rules = trial.endpoints[other].rules;
    return alone;
}

Trial blankTrial(std::size_t arms, const std::string& endpoint, double reference, double hoped) {
    Trial trial{.arms = {"Treatment", "Control"}};
    trial.arms.resize(arms);
    const auto& families = std::ranges::find(outcomeTypes(), true, &OutcomeType::yesNo)->families;
    constexpr int usualSize = 40;
    addEndpoint(trial, *std::ranges::find(families, arms, &Family::arms),
                {endpoint, true, reference, hoped, usualSize});
    std::erase_if(trial.endpoints.front().rules, [](const Rule& rule) { return rule.stop != Stop::Harm; });
    return trial;
}

void setTruths(Trial& trial, const Truth& null, const Truth& hoped) {
    gatherScenarios(trial);
    Endpoint& primary = trial.endpoints.front();
    primary.scenarios.clear();
    const auto model = makeModel(trial, primary);
    const Truth oldNull = primary.conclusions.empty() ? Truth() : nullTruth(*model);
    bool hasNull = false;
    bool hasHope = false;
    for (TrialScenario& scenario : trial.scenarios) {
        Truth& truth = scenario.at[primary.name];
        const bool hopes = !primary.conclusions.empty() && !truth.empty() &&
                           holdsAt(claimOf(primary, primary.conclusions.front()), model->measureOf(truth));
        const bool idle = !hopes && (truth.empty() || truth == oldNull || !hasNull);
        if (hopes || idle)
            scenario.both = truth == (hopes ? hoped : null) ? scenario.both : PerArm<double>();
        truth = hopes ? hoped : truth;
        truth = idle ? null : truth;
        hasHope = hasHope || hopes;
        hasNull = hasNull || idle;
    }
    const auto add = [&](const char* name, const Truth& truth) {
        TrialScenario scenario{unusedName(trial.scenarios, name),
                               trial.scenarios.empty() ? std::map<std::string, Truth>() : trial.scenarios.front().at};
        scenario.at[primary.name] = truth;
        trial.scenarios.push_back(std::move(scenario));
    };
    if (!hasNull)
        add("No benefit", null);
    if (!hasHope)
        add("As hoped", hoped);
}

void replaceDecisions(Endpoint& endpoint, std::vector<Conclusion> conclusions, std::vector<Rule> rules) {
    for (const Rule& rule : endpoint.rules) {
        if (rule.stop != Stop::Harm || rule.compound())
            continue;
        Rule& kept = rules.emplace_back(rule);
        // Its thresholds by look belonged to the old looks.
        thresholdsOf(kept).byLook = {rule.thresholds().byLook.back()};
        if (const Conclusion* named = endpoint.findConclusion(rule.of)) {
            Conclusion statement = endpoint.conclusions[endpoint.leadOf(*named).index];
            kept.of = statement.name = unusedName(conclusions, statement.name);
            conclusions.push_back(std::move(statement));
        }
    }
    endpoint.conclusions = std::move(conclusions);
    endpoint.rules = std::move(rules);
    endpoint.noGo.clear();
    endpoint.regions = {};
}

void setLooks(Endpoint& endpoint, const std::vector<int>& looks) {
    const Size like = endpoint.plan.back();
    endpoint.plan.clear();
    for (const int look : looks) {
        Size& size = endpoint.plan.emplace_back();
        for (const int arm : like)
            size.push_back(static_cast<int>(std::lround(1.0 * look * arm / like[0])));
    }
}

Side hopedSide(const DesignAnswers& answers, const std::string& prefix) {
    return answers[prefix + "hoped"] > answers[prefix + "null"] ? Side::Above : Side::Below;
}

} // namespace midcourse
