#include "core/report/arms/arm_words.h"

#include "core/data/kept_rows.h"
#include "core/model/all_arms_model.h"
#include "core/model/outcome_type.h"
#include "core/report/catalogue.h"
#include "core/report/look_words.h"
#include "core/report/meeting/record_words.h"
#include "core/report/reading_words.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

/// A headline counts the arms where their names would be longer than this.
constexpr std::size_t mostLetters = 26;

std::vector<std::string> armsWhere(const TrialResults& results, const std::function<bool(const ArmResults&)>& chosen) {
    std::vector<std::string> names;
    for (const ArmResults& arm : results.arms)
        if (chosen(arm))
            names.push_back(results.trial->arms[arm.arm]);
    return names;
}

std::vector<std::string> armsWith(const TrialResults& results, ArmState state, Guidance guidance) {
    return armsWhere(results,
                     [&](const ArmResults& arm) { return arm.state == state && arm.results.guidance == guidance; });
}

std::string namedOrCounted(const std::vector<std::string>& names) {
    const std::string all = listText(names);
    return all.size() > mostLetters ? countText(std::ssize(names), "arm") : all;
}

void addSentence(std::vector<std::string>& all, const std::vector<std::string>& names, const std::string& one,
                 const std::string& several) {
    if (!names.empty())
        all.push_back(listText(names) + " " + (names.size() == 1 ? one : several) + ".");
}

void addStops(std::vector<std::string>& all, const TrialResults& results) {
    for (std::size_t i = 0; i < results.trial->endpoints.size(); ++i) {
        const std::string rule = " the harm rule for " + inQuotes(results.trial->endpoints[i].name);
        addSentence(all,
                    armsWhere(results,
                              [&](const ArmResults& arm) {
                                  return arm.state == ArmState::Open && arm.guidance(i) == Guidance::StopHarm;
                              }),
                    "meets" + rule, "meet" + rule);
    }
    addSentence(all, armsWith(results, ArmState::Open, Guidance::StopEfficacy), "meets the efficacy rule",
                "meet the efficacy rule");
    addSentence(all, armsWith(results, ArmState::Open, Guidance::StopFutility), "meets the futility rule",
                "meet the futility rule");
    addSentence(all, armsWith(results, ArmState::Open, Guidance::StopEnrolment), "meets the rule that ends enrolment",
                "meet the rule that ends enrolment");
    const auto ending = armsWhere(results, [](const ArmResults& arm) {
        return arm.state == ArmState::Open && isStop(arm.results.guidance) && arm.ruling().endsTrial;
    });
    if (results.ruling.guidance == Guidance::StopEnrolment)
        all.push_back(afterEnrolmentText(results.model(0), *results.stage(0).data));
    else if (isStop(results.ruling.guidance))
        all.emplace_back(ending.empty() ? "No arm is left to judge." : "By the plan, that ends the whole trial.");
}

std::string whyNoStop(const TrialResults& results) {
    const auto open = std::ranges::find(results.arms, ArmState::Open, &ArmResults::state);
    const Stage stage = results.stage(0);
    if (!stage.data)
        return "These are the results of the prior.";
    if (stage.kind == Stage::Kind::AfterFinal)
        return "These data came after the final analysis. They stand beside it, and do not change it.";
    if (results.ruling.guidance == Guidance::Continue)
        return "No arm meets a stopping rule.";
    if (results.ruling.guidance == Guidance::BetweenLooks) {
        const auto& plan = results.trial->endpoints.front().plan;
        const Model& model = results.model(0);
        if (plan.empty() || stage.kind != Stage::Kind::Extra)
            return "Only harm rules apply at this look.";
        if (enrolmentEndedBefore(*results.trial, stage.look))
            return sinceEnrolmentText(model);
        const Attendance attendance = attendanceOf(model, stage);
        const std::size_t next = std::min(stage.reached, plan.size() - 1);
        if (attendance.evaluated + attendance.lost >= attendance.plan.back().total())
            return "The final analysis waits for the outcomes still to come. If they never will, count this look as "
                   "the final analysis.";
        return std::string("This is not a planned look, so only harm rules apply; ") +
               (next + 1 == plan.size() ? "the final analysis" : "the next planned look") + " is at " +
               Wording(model).counted(attendance.plan[next]) + ".";
    }
    if (results.ruling.guidance || open == results.arms.end())
        return stage.kind == Stage::Kind::Final ? "This is the final analysis." : "";
    const auto silent = std::ranges::find_if(
        results.arms, [](const ArmResults& arm) { return arm.state == ArmState::Open && !arm.results.guidance; });
    const std::string reason = verdictOf(silent->results.endpoints.front()).reason;
    return results.trial->endpoints.front().rules.empty() && !stage.ended()
               ? reason
               : results.trial->arms[silent->arm] + ": " + reason;
}

std::string reasonOf(const TrialResults& results) {
    if (results.ruling.guidance == Guidance::Stopped)
        return "These data came after the arms had closed, and bring no advice.";
    std::vector<std::string> all;
    if (const std::string why = results.ruling.closing.any() && !results.stage(0).ended() ? "" : whyNoStop(results);
        !why.empty())
        all.push_back(why);
    addSentence(all, armsWith(results, ArmState::Open, Guidance::FinalMet), "reaches the aim", "reach the aim");
    addSentence(all, armsWith(results, ArmState::Open, Guidance::FinalNotMet), "falls short of it", "fall short of it");
    addStops(all, results);
    const auto won = armsWith(results, ArmState::Closed, Guidance::StopEfficacy);
    addSentence(all, won, "closed earlier for efficacy, and counts as a success",
                "closed earlier for efficacy, and count as successes");
    addSentence(all,
                armsWhere(results,
                          [](const ArmResults& arm) {
                              return arm.state == ArmState::Closed && arm.results.guidance != Guidance::StopEfficacy;
                          }),
                "has closed", "have closed");
    const bool watched =
        std::ranges::any_of(results.trial->endpoints, [](const Endpoint& each) { return each.stopsFor(Stop::Harm); });
    if (watched && results.ruling.closing.any() && armsWith(results, ArmState::Open, Guidance::StopHarm).empty())
        all.emplace_back("No harm rule is met.");
    return listText(all, " ", " ");
}

/// Absent where a look's totals may leave out the patients who were pending.
std::optional<int> enteredIn(const TrialResults& results, const Stage& stage, std::size_t arm) {
    const auto place = stage.data ? placeAmong(armsAt(*results.trial, stage.look), *results.trial, arm) : std::nullopt;
    if (!place || !(stage.data->patients || stage.data->imported || stage.data->pending.total() > 0))
        return std::nullopt;
    return results.model(0).summary(*stage.data).n[*place] + stage.data->pending[*place] + stage.data->lost[*place];
}

/// Patients go on entering between a look's cut-off and its meeting, so only dates can tell who came too late.
int enteredAfterDecision(const TrialResults& results, const Stage& now, std::size_t decided, std::size_t arm) {
    const Trial& trial = *results.trial;
    const auto& decision = trial.looks[decided].decision;
    const auto day =
        decision && std::ranges::count(decision->close, trial.arms[arm]) > 0 ? dayOf(decision->date) : std::nullopt;
    const auto place = placeAmong(armsAt(trial, now.look), trial, arm);
    if (!day || !place || !recordOf(trial, trial.endpoints.front(), *now.data))
        return 0;
    const std::vector<Patient> patients = keptPatients(*now.data);
    const std::vector<Day> entries = entryDays(*now.data);
    int count = 0;
    for (std::size_t i = 0; i < std::min(entries.size(), patients.size()); ++i)
        count += patients[i].arm == *place && entries[i] > *day ? 1 : 0;
    return count;
}

void noteEntriesInClosedArms(const TrialResults& results, TrialVerdict& whole) {
    const Stage now = results.stage(0);
    if (!now.data || now.look == 0)
        return;
    const Stage before = results.lineup->stage(0, now.look - 1);
    for (const ArmResults& arm : results.arms) {
        const auto then = arm.state == ArmState::Closed ? enteredIn(results, before, arm.arm) : std::nullopt;
        const bool justClosed = !results.lineup->closed(before.look)[arm.arm];
        const int more = !then        ? 0
                         : justClosed ? enteredAfterDecision(results, now, before.look, arm.arm)
                                      : enteredIn(results, now, arm.arm).value_or(0) - *then;
        if (more > 0)
            whole.cautions.push_back(
                results.trial->arms[arm.arm] + " has closed, but " + countText(more, "patient has", "patients have") +
                " entered it since " +
                (justClosed ? "that decision" : inQuotes(lookTitle(*results.trial, before.look, false))) +
                ". Check that it no longer enrols.");
    }
}

/// What every open arm has is said once, and the rest with the arms' names.
void gatherWarnings(const TrialResults& results, TrialVerdict& whole) {
    std::vector<std::pair<std::size_t, TrialVerdict>> own;
    for (const ArmResults& arm : results.arms)
        if (arm.state == ArmState::Open) {
            own.emplace_back(arm.arm, verdictOf(arm.results));
            whole.cautions.insert(whole.cautions.end(), arm.own->doubts.begin(), arm.own->doubts.end());
        }
    for (const auto list : {&TrialVerdict::conflicts, &TrialVerdict::cautions}) {
        std::vector<std::pair<std::string, std::vector<std::string>>> said;
        for (const auto& [arm, verdict] : own)
            for (const std::string& sentence : verdict.*list) {
                const auto known = std::ranges::find(said, sentence, [](const auto& each) { return each.first; });
                (known == said.end() ? said.emplace_back(sentence, std::vector<std::string>()) : *known)
                    .second.push_back(results.trial->arms[arm]);
            }
        for (const auto& [sentence, names] : said)
            (whole.*list)
                .push_back(names.size() == results.arms.size() ? sentence
                                                               : listText(names).append(": ").append(sentence));
    }
}

} // namespace

std::string headlineOf(const TrialResults& results) {
    const Results& first = results.arms.front().results;
    if (!results.byArm())
        return headlineOf(first.trial->endpoints[first.decisive], first.guidance,
                          first.endpoints[first.decisive].advice().verdict);
    const auto guidance = results.ruling.guidance;
    std::string plain = headlineOf(results.trial->endpoints.front(), guidance);
    auto winners = armsWith(results, ArmState::Closed, Guidance::StopEfficacy);
    for (const Guidance success : {Guidance::StopEfficacy, Guidance::FinalMet})
        std::ranges::copy(armsWith(results, ArmState::Open, success), std::back_inserter(winners));
    if (guidance == Guidance::FinalMet)
        return plain + " for " + namedOrCounted(winners);
    if (guidance == Guidance::FinalNotMet)
        return plain + " for any arm";
    if (guidance == Guidance::StopEfficacy)
        return plain + " of " + namedOrCounted(winners);
    if (guidance != Guidance::CloseArms)
        return plain;
    return "Close " + namedOrCounted(namesOf(*results.trial, results.ruling.closing)) + ", and continue with " +
           namedOrCounted(armsWhere(results, [&](const ArmResults& arm) {
               return arm.state != ArmState::Closed && !results.ruling.closing[arm.arm];
           }));
}

TrialVerdict verdictOf(const TrialResults& results) {
    if (!results.byArm())
        return verdictOf(results.arms.front().results);
    const auto guidance = results.ruling.guidance;
    TrialVerdict verdict{{headlineOf(results), toneOf(results.trial->endpoints.front(), guidance), reasonOf(results)},
                         guidance};
    if (guidance == Guidance::CloseArms && !armsWith(results, ArmState::Open, Guidance::StopHarm).empty())
        verdict.overall.tone = Tone::Harm;
    if (!results.stage(0).data && results.ruling.closing.none())
        verdict.overall = {"No data yet", Tone::Neutral, verdict.overall.reason};
    gatherWarnings(results, verdict);
    noteEntriesInClosedArms(results, verdict);
    if (results.look)
        addRecord(*results.trial, *results.look, verdict);
    return verdict;
}

Cell adviceCell(const ArmResults& arm, std::size_t endpoint) {
    const EndpointResults& results = arm.results.endpoints[endpoint];
    const auto guidance = results.advice().guidance;
    const bool harmAlone =
        std::ranges::count(results.endpoint().rules, Stop::Harm, &Rule::stop) == std::ssize(results.endpoint().rules);
    if (arm.state == ArmState::Waiting)
        return {"Not open yet", Tone::Muted};
    const std::array reasons{"effective", "futile", "harmful", "enough enrolled"};
    const std::string reason = isStop(guidance) ? reasons.at(static_cast<std::size_t>(*guidance)) : "";
    if (arm.state == ArmState::Closed)
        return {reason.empty() ? "Closed" : "Closed: " + reason, Tone::Muted};
    if (const auto causes = causesOfStop(arm.results.endpoints.front()); !causes.empty()) {
        const bool cause = std::ranges::count(causes, results.endpoint().name) > 0;
        if (endpoint == 0 && !cause)
            return {"No stop here", Tone::Muted};
        if (endpoint > 0 && cause && !isStop(guidance))
            return {"✖ Stop", toneOf(results.endpoint(), arm.results.endpoints.front().advice().guidance), true};
    }
    if (!guidance)
        return {noValue, Tone::Muted};
    const auto verdict = results.advice().verdict;
    const Tone tone = toneOf(results.endpoint(), guidance, verdict);
    if (isStop(guidance))
        return {std::array{"✔", "✖", "▲", "■"}.at(static_cast<std::size_t>(*guidance)) + (" Stop: " + reason), tone,
                true};
    if (guidance == Guidance::Continue)
        return harmAlone ? Cell("No signal") : Cell("▶ Continue", tone, true);
    if (guidance == Guidance::FinalMet || guidance == Guidance::FinalNotMet) {
        const bool met = guidance == Guidance::FinalMet;
        return {verdict ? nameOf(*verdict) : std::array{"◇ Not concluded", "◆ Concluded"}.at(met), tone, true};
    }
    return {headlineOf(results.endpoint(), guidance), Tone::Muted};
}

Verdict armVerdict(const TrialResults& results, const ArmResults& arm) {
    Verdict verdict = verdictOf(arm.results.endpoints[arm.results.decisive]);
    if (arm.results.decisive > 0)
        verdict.reason = results.trial->endpoints[arm.results.decisive].name + ": " + verdict.reason;
    if (arm.state == ArmState::Waiting)
        return {"Not open yet", Tone::Neutral, "These are the results of the prior."};
    if (arm.state == ArmState::Open)
        return verdict;
    if (!arm.results.look)
        return {"Closed", Tone::Neutral, "It closed before the first look."};
    return {"Closed", Tone::Neutral,
            "These are its results at " + inQuotes(lookTitle(*results.trial, *arm.results.look, false)) +
                ", its last open look, when the advice was: " + verdict.headline + "."};
}

std::string comparisonName(const Trial& trial, std::size_t arm) {
    return trial.arms[arm] + (hasControl(trial) ? " against " + trial.arms.back() : "");
}

std::string armData(const Model& model, const Data& data, std::size_t arm) {
    const SeveralArms* words = typeOf(model.endpoint()).severalArms;
    if (!words || model.isEmpty(data))
        return describeData(model, data);
    return words->describe(model.summary(data), arm) +
           (data.pending[arm] > 0 ? ", " + groupedText(data.pending[arm]) + " pending" : "");
}

Tone toneOfArm(const Trial& trial, std::size_t arm) {
    const auto place = partOf<OfOneArm>(trial.endpoints.front()).amongSeveral;
    if (arm >= judgedArms(trial) && (trial.arms.size() > 2 || place))
        return Tone::Neutral;
    return toneOfPlace(place.value_or(arm));
}

Stroke strokeOfArm(const Trial& trial, std::size_t arm) {
    return arm < armColours || arm >= judgedArms(trial) ? Stroke::Solid : Stroke::Dashed;
}

} // namespace midcourse
