#include "core/report/import/cut_changes.h"

#include "core/arms/arm_trial.h"
#include "core/data/comparison.h"
#include "core/model/family.h"
#include "core/numerics/no_result.h"
#include "core/report/import/accounting.h"
#include "core/report/wording.h"

#include <set>

namespace midcourse {
namespace {

using Pair = CutComparison::Pair;

/// Each step fits the model again.
constexpr std::size_t mostPatientsRefitted = 20'000;

std::string vanishedText(const Trial& trial, const Endpoint& endpoint, std::size_t before, const PerArm<int>& gone) {
    const bool one = gone.total() == 1;
    return countText(gone.total(), hasEvents(*kindOf(endpoint)) ? "event" : "result") +
           (trial.endpoints.size() > 1 ? " of " + inQuotes(endpoint.name) : "") + " that " +
           (trial.looks[before].locked ? "the locked look " : "") + inQuotes(lookTitle(trial, before, false)) + " had" +
           byArmText(trial, gone) + (one ? " is" : " are") +
           " missing from this cut. Find out why before relying on it.";
}

PerArm<int> vanishedSince(const Trial& trial, const Endpoint& endpoint, const Data& before, const Data& after) {
    const OutcomeKind kind = *kindOf(endpoint);
    const std::size_t arms = trial.arms.size();
    if (const auto comparison = compareCuts(trial, endpoint, before, after))
        return comparison->count(arms, [&](const Pair& pair) { return pair.vanished(kind); });
    const auto counted = hasEvents(kind) ? &Headcount::events : &Headcount::analysed;
    const PerArm<int> then = Headcount(before, arms).*counted;
    const PerArm<int> now = Headcount(after, arms).*counted;
    PerArm<int> gone;
    for (std::size_t arm = 0; arm < arms; ++arm)
        gone.push_back(std::max(then[arm] - now[arm], 0));
    return gone;
}

/// The chance of being best needs every arm, which one comparison's cut does not have.
bool showsAim(const Endpoint& endpoint) {
    return !endpoint.conclusions.empty() && !endpoint.aim().best;
}

/// The median and, if there is an aim, its probability.
std::vector<Cell> resultCells(const Model& model, const Data& data) {
    const Endpoint& endpoint = model.endpoint();
    const Wording words(model);
    const auto cells = ifDefined([&] {
        const auto posterior = model.posterior(endpoint.priors.front(), data);
        std::vector<Cell> found{words.value(posterior->quantile(0.5))};
        if (showsAim(endpoint))
            found.emplace_back(percentText(probabilityOf(claimOf(endpoint, endpoint.aim()), *posterior)));
        return found;
    });
    return cells.value_or(std::vector<Cell>(showsAim(endpoint) ? 2 : 1, noValue));
}

std::string revisionsText(const CutComparison& comparison, OutcomeKind kind) {
    std::map<std::string, int> counts;
    const auto describe = [&](const Pair& pair) -> std::string {
        if (pair.before->arm != pair.after->arm)
            return "in another arm";
        if (pair.vanished(kind))
            return hasEvents(kind) ? "with the event withdrawn" : "with the result withdrawn";
        if (pair.before->status == Status::Known && pair.before->value != pair.after->value)
            return "with another result";
        if (pair.before->status != pair.after->status && pair.after->status == Status::Known)
            return "with an event reported late";
        return pair.otherCovariates ? "with another covariate or stratum" : "with another date, time or status";
    };
    for (const Pair& pair : comparison.pairs)
        if (pair.change == Change::Revised)
            ++counts[describe(pair)];
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [how, count] : counts)
        parts.push_back(countText(count, "patient") + " " + how);
    return parts.empty() ? "" : "The revised records are " + listText(parts) + ".";
}

/// The earlier cut, or one kind of change to it, with the result once that and those before it are made.
struct ChangeStep {
    std::string name;
    PerArm<int> patients;
    bool alarming = false;
    std::vector<Cell> result{};

    Tone tone(int count) const { return alarming && count > 0 ? Tone::Harm : Tone::Plain; }
};

std::optional<CutComparison> comparedWith(const Model& model, std::size_t before, std::size_t look) {
    const Data* old = model.trial().looks[before].find(model.endpoint().name);
    const Data* now = model.trial().looks[look].find(model.endpoint().name);
    return old && now ? compareCuts(model.trial(), model.endpoint(), *old, *now) : std::nullopt;
}

std::vector<ChangeStep> changeSteps(const Model& model, const CutComparison& comparison, std::size_t before,
                                    std::size_t look, bool refitted) {
    const Trial& trial = model.trial();
    const Endpoint& endpoint = model.endpoint();
    const RowForm& form = *rowFormOf(endpoint);
    std::vector<Change> made;
    std::vector<ChangeStep> steps;
    const auto add = [&](ChangeStep step) {
        if (refitted && endpoint.adjusted())
            step.result.resize(showsAim(endpoint) ? 2 : 1, "");
        else if (refitted && (steps.empty() || step.patients.total() > 0))
            step.result = resultCells(model, form.dataOf(trial, endpoint, comparison.withChanges(made)));
        else if (refitted)
            step.result = steps.back().result;
        steps.push_back(std::move(step));
    };
    add({"At " + lookTitle(trial, before, false),
         Headcount(*trial.looks[before].find(endpoint.name), model.arms()).entered});
    const char* followed = form.kind == OutcomeKind::TimeToEvent ? "Followed longer" : "Outcome came in";
    for (const auto& [change, name] :
         {std::pair(Change::Removed, "No longer there"), std::pair(Change::Revised, "Revised"),
          std::pair(Change::FollowedLonger, followed), std::pair(Change::Added, "New")}) {
        made.push_back(change);
        add({name, comparison.count(model.arms(), [&](const Pair& pair) { return pair.change == made.back(); }),
             change >= Change::Revised});
    }
    if (refitted && endpoint.adjusted()) {
        steps.front().result = resultCells(model, *trial.looks[before].find(endpoint.name));
        steps.back().result = resultCells(model, *trial.looks[look].find(endpoint.name));
    }
    return steps;
}

/// What `resultCells` gives.
std::vector<std::string> resultNames(const Model& model) {
    std::vector<std::string> names{capitalised(Wording(model).measure())};
    if (showsAim(model.endpoint()))
        names.push_back(model.endpoint().aim().name);
    return names;
}

Table changesByStep(const Model& model, const std::vector<ChangeStep>& steps) {
    Table table{{"Patients"}};
    std::ranges::copy(model.trial().arms, std::back_inserter(table.header));
    if (!steps.front().result.empty())
        std::ranges::copy(resultNames(model), std::back_inserter(table.header));
    for (const ChangeStep& step : steps) {
        const Tone tone = step.tone(step.patients.total());
        auto& row = table.rows.emplace_back(1, Cell(step.name, tone));
        for (const int count : step.patients)
            row.emplace_back(groupedText(count), tone);
        std::ranges::copy(step.result, std::back_inserter(row));
    }
    return table;
}

Table changesByArm(const Model& whole, const std::vector<ChangeStep>& steps, std::size_t before, std::size_t look,
                   bool refitted) {
    const Trial& trial = whole.trial();
    const Lineup lineup(trial);
    Table table{{"Patients"}};
    std::ranges::transform(steps, std::back_inserter(table.header), &ChangeStep::name);
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
        auto& counts = table.rows.emplace_back(1, Cell(trial.arms[arm], Tone::Plain, true));
        for (const ChangeStep& step : steps)
            counts.emplace_back(groupedText(step.patients[arm]), step.tone(step.patients[arm]));
        if (!refitted || arm >= judgedArms(trial))
            continue;
        const ArmTrial own = trialOfArm(lineup, arm, look);
        const auto model = makeModel(own.trial, own.trial.endpoints[&whole.endpoint() - trial.endpoints.data()]);
        const auto comparison = comparedWith(*model, before, look);
        if (!comparison)
            continue;
        const std::vector<ChangeStep> ownSteps = changeSteps(*model, *comparison, before, look, true);
        for (std::size_t i = 0; const std::string& name : resultNames(*model)) {
            auto& row = table.rows.emplace_back(1, Cell("   " + name, Tone::Muted));
            for (const ChangeStep& step : ownSteps)
                row.emplace_back(step.result[i].text, Tone::Muted);
            ++i;
        }
    }
    return table;
}

} // namespace

std::optional<Section> cutChangesSection(const Model& model, std::size_t look) {
    const Trial& trial = model.trial();
    const Endpoint& endpoint = model.endpoint();
    const auto before = lookToCompare(trial, endpoint, look);
    const auto comparison = before ? comparedWith(model, *before, look) : std::nullopt;
    if (!comparison)
        return std::nullopt;
    const RowForm& form = *rowFormOf(endpoint);
    const std::size_t arms = trial.arms.size();
    const bool refitted = comparison->pairs.size() <= mostPatientsRefitted;
    const bool byArm = isJudgedByArm(trial);
    const std::vector<ChangeStep> steps = changeSteps(model, *comparison, *before, look, refitted && !byArm);
    Section section{.title = "What has changed since the last cut",
                    .table = byArm ? changesByArm(model, steps, *before, look, refitted) : changesByStep(model, steps)};
    if (const auto gone = comparison->count(arms, [&](const Pair& pair) { return pair.vanished(form.kind); });
        gone.total() > 0)
        section.sentences.push_back(vanishedText(trial, endpoint, *before, gone));
    if (std::string revisions = revisionsText(*comparison, form.kind); !revisions.empty())
        section.sentences.push_back(std::move(revisions));
    const std::string result =
        "median" + (showsAim(endpoint) ? " and the probability of " + inQuotes(endpoint.aim().name) : "");
    if (refitted && endpoint.adjusted())
        section.notes.push_back("The table gives the adjusted " + result + " before and after all the changes.");
    else if (refitted)
        section.notes.push_back(std::string(byArm ? "Each column" : "Each row") + " gives the " + result +
                                " once its changes, and those before it, are made.");
    if (!comparison->byCode)
        section.notes.emplace_back("One of the cuts does not identify its patients, so they are matched by arm and day "
                                   "of entry, and some revisions may go unseen.");
    return section;
}

std::vector<std::string> vanishedResults(const Trial& trial, std::size_t look) {
    std::vector<std::string> sentences;
    for (const Endpoint& endpoint : trial.endpoints) {
        const Data* data = trial.looks[look].find(endpoint.name);
        if (!data || !data->imported || !readsTables(endpoint))
            continue;
        for (const auto& before : std::set{meetingBefore(trial, endpoint, look), lookBefore(trial, endpoint, look)})
            if (before)
                if (const auto gone = vanishedSince(trial, endpoint, *trial.looks[*before].find(endpoint.name), *data);
                    gone.total() > 0)
                    sentences.push_back(vanishedText(trial, endpoint, *before, gone));
    }
    return sentences;
}

} // namespace midcourse
