#include "app/command.h"
#include "core/decision/subgroups.h"
#include "core/files/arms_json.h"
#include "core/files/charter_json.h"
#include "core/model/family.h"
#include "core/model/keep_arms.h"
#include "core/model/validation.h"
#include "core/report/arms/arm_sections.h"
#include "core/report/arms/arm_words.h"
#include "core/report/arms/overview.h"
#include "core/report/catalogue.h"
#include "core/report/meeting/what_if_sections.h"
#include "core/report/plain_text.h"
#include "core/report/plan/boundary_table.h"
#include "core/report/rule_sections.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

AnalysisOptions optionsOf(const Invocation& call, const Trial& trial) {
    AnalysisOptions options{call.look(trial)};
    if (call.has("level"))
        options.level = call.number("level");
    if (!(options.level >= 0.01 && options.level <= 0.999999))
        throw Refusal("--level", exactText(options.level), "must be from 0.01 to 0.999999");
    return options;
}

Section conditionalTable(const EndpointResults& results, const std::vector<Truth>& truths,
                         const ConditionalPowers& powers) {
    Table table{{"Conclusion"}};
    for (const Truth& truth : truths)
        table.header.push_back("At " + Wording(results.model()).truth(truth));
    for (std::size_t i = 0; i < powers.byConclusion.size(); ++i) {
        auto& row = table.rows.emplace_back(1, results.endpoint().conclusions[i].name);
        for (const auto& chance : powers.byConclusion[i])
            row.emplace_back(chanceText(chance));
    }
    return {.title = "Conditional power", .table = table};
}

std::string sideBySideText(const TrialResults& results) {
    std::string text;
    for (std::size_t endpoint = 0; endpoint < results.trial->endpoints.size(); ++endpoint) {
        Section overview = overviewSection(results, endpoint, false);
        overview.title += ": " + progressText(results.model(endpoint), results.stage(endpoint));
        text += "\n" + sectionText(overview);
    }
    if (const auto ranks = composeArms(results, 0, "ranks"))
        text += "\n" + sectionText(*ranks);
    return text;
}

std::string comparisonText(const Results& results) {
    std::string text;
    for (const EndpointResults& endpoint : results.endpoints) {
        text += "\n== " + printable(endpoint.endpoint().name + ": " + describeData(endpoint.model(), endpoint.data())) +
                " (" + progressText(endpoint.model(), endpoint.stage()) + ")\n";
        const Study study(endpoint);
        for (const std::string_view id : printedSectionIds(endpoint.endpoint()))
            if (const auto section = compose(study, id))
                text += "\n" + sectionText(*section);
    }
    return text;
}

std::string armHeading(const Trial& trial, std::size_t arm) {
    return isJudgedByArm(trial) ? "\n==== " + printable(comparisonName(trial, arm)) + "\n" : "";
}

/// Several arms stand side by side, and in depth only where `--arm` names one.
std::string analysisText(const TrialResults& results, std::optional<std::size_t> arm) {
    const Trial& trial = *results.trial;
    std::string text = printable(trial.title + (trial.title.empty() ? "" : " · ") +
                                 (results.look ? lookTitle(trial, *results.look) : "No look yet")) +
                       "\n\n" + verdictText(verdictOf(results));
    if (!results.byArm())
        return text + comparisonText(results.arms.front().results);
    text += sideBySideText(results);
    if (arm)
        text += armHeading(trial, *arm) + verdictText({armVerdict(results, results.arms[*arm])}) +
                comparisonText(results.arms[*arm].results);
    return text;
}

std::string triedSubgroupsText(const Invocation& call, const TrialResults& results, std::size_t index) {
    std::string text;
    for (const QString& column : call.all("subgroup"))
        for (const ArmResults& arm : results.arms) {
            const EndpointResults& own = arm.results.endpoints[index];
            const std::vector<Subgrouping> offered = unplannedSubgroupings(own.endpoint(), own.data());
            const auto tried = std::ranges::find(offered, column.toStdString(), &Subgrouping::column);
            if (tried == offered.end())
                throw Refusal("--subgroup", column.toStdString(),
                              "must be a baseline column that the look keeps, and not yet a subgroup of the plan");
            text.append("\n").append(sectionText(
                triedSubgroupSection(own, *tried, results.byArm() ? comparisonName(*results.trial, arm.arm) : "")));
        }
    return text;
}

Trial lockedTrial(const Invocation& call, const Trial& trial) {
    const std::size_t look = call.look(trial).value_or(trial.looks.size() - 1);
    if (trial.looks.empty() || !trial.looks[look].locked)
        throw Refusal("--as-locked", "", "needs a look that is locked");
    Trial then = asLocked(trial, look);
    requireValid(then);
    return then;
}

int analyze(Invocation& call) {
    const Trial today = call.loadTrial();
    const std::optional<Trial> locked = call.has("as-locked") ? std::optional(lockedTrial(call, today)) : std::nullopt;
    const Trial& trial = locked ? *locked : today;
    AnalysisOptions options = optionsOf(call, trial);
    options.highestDensity = call.has("hpd");
    const std::size_t index = call.endpoint(trial);
    const std::optional<std::size_t> inDepth = call.arm(trial);
    const TrialResults results(trial, options);
    const std::vector<Truth> truths = call.truths("at", results.model(index));
    std::vector<ConditionalPowers> powers(results.arms.size(), {index, {}});
    std::string conditional;
    for (const ArmResults& arm : results.arms) {
        for (const EndpointResults& endpoint : arm.results.endpoints)
            for (std::size_t prior = 0; prior < endpoint.endpoint().priors.size(); ++prior)
                endpoint.prior(prior);
        if (truths.empty())
            continue;
        const EndpointResults& chosen = arm.results.endpoints[index];
        std::vector<Truth> own(truths.size());
        std::ranges::transform(truths, own.begin(),
                               [&](const Truth& truth) { return truthOfArm(results.model(index), truth, arm.arm); });
        for (const Claim& claim : chosen.protocol().claims) {
            auto& chances = powers[arm.arm].byConclusion.emplace_back();
            for (const Truth& truth : own)
                chances.push_back(chosen.chanceAtEnd(claim, {nullptr, truth}));
        }
        conditional.append(armHeading(trial, arm.arm))
            .append("\n")
            .append(sectionText(conditionalTable(chosen, own, powers[arm.arm])));
    }
    if (call.has("subgroup") && call.has("json"))
        throw Refusal("--subgroup", "", "gives a what-if, as text only; the JSON has the subgroups of the plan");
    conditional += triedSubgroupsText(call, results, index);
    call.audit(today);
    call.print([&] { return resultsJson(results, powers); },
               [&] { return analysisText(results, inDepth) + conditional; });
    return 0;
}

/// One comparison's boundaries, as JSON and as text. It refers to the trial.
class Bounds {
public:
    Bounds(const Invocation& call, const Trial& trial)
        : call_(call), model_(makeModel(trial, trial.endpoints[call.endpoint(trial)])),
          planned_(*model_, designTimetable(*model_, looksOf(call))),
          exposed_(looksOf(call) == Looks::AsTheyFell ? withExposure(planned_, stagesOf(*model_)) : std::nullopt),
          found_(protocol()) {}

    Json json() const {
        Json json = withAmendedError(boundariesJson(protocol(), found_), call_, model_->trial());
        if (call_.has("charter"))
            json["charter"] = charterJson(design());
        return json;
    }
    std::string text() const {
        std::string text = sectionText(boundaryTable(protocol(), found_));
        if (call_.has("whole")) {
            const TrialDesign whole = TrialDesign::whole(model_->trial(), looksOf(call_));
            Judge judge(whole);
            text = sectionText(trialBoundaryTable(judge));
        }
        return text + (call_.has("charter") ? "\n" + sectionText(charterTable(design())) : "") +
               amendedErrorText(call_, model_->trial());
    }

private:
    TrialDesign design() const {
        return TrialDesign::about(model_->trial(), call_.endpoint(model_->trial()), looksOf(call_));
    }
    const Protocol& protocol() const { return exposed_ ? *exposed_ : planned_; }

    const Invocation& call_;
    std::unique_ptr<Model> model_;
    Protocol planned_;
    std::optional<Protocol> exposed_;
    Boundaries found_;
};

int boundaries(Invocation& call) {
    const Trial trial = call.loadTrial();
    const std::optional<std::size_t> chosen = call.arm(trial);
    if (!isJudgedByArm(trial)) {
        const Bounds bounds(call, trial);
        call.print([&] { return bounds.json(); }, [&] { return bounds.text(); });
        return 0;
    }
    for (const char* option : {"whole", "charter"})
        if (call.has(option) && std::ranges::any_of(trial.endpoints, &Endpoint::firstBest))
            throw Refusal(std::string("--") + option, "", "does not apply: which arm is the best has no boundary");
    const Lineup lineup(trial);
    const LookIndex last = trial.looks.empty() ? std::nullopt : LookIndex(trial.looks.size() - 1);
    std::vector<Json> json;
    std::string text;
    for (std::size_t arm = 0; arm < judgedArms(trial); ++arm) {
        if (chosen.value_or(arm) != arm)
            continue;
        const ArmTrial own = trialOfArm(lineup, arm, lineup.lastOpen(arm, last));
        const Bounds bounds(call, own.trial);
        json.push_back(bounds.json());
        text.append(armHeading(trial, arm)).append(bounds.text());
    }
    call.print([&] { return chosen ? json.front() : byArmJson(trial, json); }, [&] { return text.substr(1); });
    return 0;
}

} // namespace

std::vector<Command> monitorCommands() {
    const QCommandLineOption level{"level", "The probability of the credible intervals (0.95).", "P"};
    return {{"analyze",
             "The results and the advice at a look",
             {"FILE"},
             {lookOption(),
              level,
              {"as-locked", "As the look was locked, without later corrections and amendments."},
              {"hpd", "Add highest-density intervals to the JSON."},
              {"at", "Add conditional power at this true value; may be repeated.", "X"},
              {"subgroup", "Add, as a what-if, subgroups that the plan does not name.", "COLUMN"},
              endpointOption(),
              armOption()},
             analyze},
            {"boundaries",
             "The results that meet each rule and conclusion",
             {"FILE"},
             {{"whole", "In the text, one table for every rule that can stop the trial."},
              {"charter", "Add the information, z, nominal p and error spent at each look."},
              endpointOption(),
              armOption(),
              actualOption()},
             boundaries}};
}

} // namespace midcourse
