#include "core/decision/stage.h"
#include "core/design/plan_edits.h"
#include "core/model/arm_edits.h"
#include "core/model/outcome_type.h"
#include "core/model/validation.h"
#include "core/report/numbers.h"
#include "core/report/plan/arm_sentences.h"
#include "ui/plan/sheets.h"

#include <QFormLayout>

namespace midcourse {
namespace {

Entry* openingField(Form& form, const QString& name, std::size_t arm) {
    return form.date(name, FieldPath("opens"),
                     {[=](const Trial& trial) {
                          const auto found = trial.opens.find(trial.arms[arm]);
                          return found == trial.opens.end() ? "" : found->second;
                      },
                      [=](Trial& trial, const std::string& text) {
                          trial.opens.erase(trial.arms[arm]);
                          if (!text.empty())
                              trial.opens[trial.arms[arm]] = text;
                      }},
                     16);
}

Editor armEditor(const Trial& now, std::size_t arm, bool opening) {
    const QString name = now.arms.size() == 1 ? "Arm" : QString("Arm %1").arg(arm + 1);
    const bool mayBeLate = judgedArms(now) > 1 && arm < judgedArms(now);
    Editor editor{
        name + (opening ? " opens" : ""), {opening ? FieldPath("opens") : FieldPath("arms")[arm]}, [=](Form& form) {
            QFormLayout* rows = addRows(form);
            rows->addRow(
                name, form.text(name, FieldPath("arms")[arm],
                                uniqueName([](const Trial& trial) { return trial.arms; }, arm,
                                           [=](Trial& trial, const std::string& text) { renameArm(trial, arm, text); }),
                                30));
            if (mayBeLate)
                addHinted(*rows, "Opens on", openingField(form, name + " opens", arm), "only if it joins later");
        }};
    if (canRemoveArm(now, arm))
        editor.removal = {"Remove this arm and its data", [=](Trial& trial) { removeArm(trial, arm); }};
    return editor;
}

/// The conclusions that allocation can follow.
std::vector<std::string> bestConclusions(const Trial& trial) {
    std::vector<std::string> names;
    for (const Endpoint& endpoint : trial.endpoints)
        for (const Conclusion& conclusion : endpoint.conclusions)
            if (conclusion.best && std::ranges::count(names, conclusion.name) == 0)
                names.push_back(conclusion.name);
    return names;
}

enum Steering { ByThePlan, Equally, ByResults };

Steering steeringOf(const Trial& trial) {
    if (trial.allocation.way != Allocation::AtRandom)
        return ByThePlan;
    return trial.allocation.follow.empty() ? Equally : ByResults;
}

void steer(Trial& trial, int choice) {
    setAllocationWay(trial, choice == ByThePlan ? Allocation::Fixed : Allocation::AtRandom);
    if (choice == ByResults && bestConclusions(trial).empty())
        addBestConclusion(trial, 0);
    // The square root and a floor keep an early run of luck from starving an arm.
    trial.allocation.follow = choice == ByResults ? bestConclusions(trial).front() : "";
    trial.allocation.power = choice == ByResults ? 0.5 : 1;
    const double equal = (1 - trial.allocation.control.value_or(0)) / static_cast<double>(trial.arms.size());
    trial.allocation.floor = choice == ByResults ? std::floor(100 * equal / 3) / 100 : 0;
    if (choice == ByResults && hasControl(trial) && trial.arms.size() > 2 && !trial.allocation.control)
        trial.allocation.control = std::round(100 * equal) / 100;
}

void buildAllocationEditor(Form& form) {
    const FieldPath path("allocation");
    const Trial& now = form.trial();
    QFormLayout* rows = addRows(form);
    rows->addRow("Patients go", form.choice("Allocation", {},
                                            {"in the plan’s fixed ratio", "at random, in equal shares",
                                             "by response-adaptive randomisation"},
                                            {steeringOf, steer}));
    if (steeringOf(now) != ByThePlan && hasControl(now))
        addHinted(*rows, "The control’s share",
                  form.optionalNumber(
                      "The control’s share", path / "control",
                      member<std::optional<double>>([](auto& trial) -> auto& { return trial.allocation.control; }),
                      Units::percent()),
                  "fixed throughout; if empty, it is treated like any arm");
    if (steeringOf(now) != ByResults)
        return;
    rows->addRow(
        "Following",
        form.choice("Following", path / "follow",
                    [](const Trial& trial) {
                        QStringList titles;
                        for (const std::string& name : bestConclusions(trial))
                            titles.append("the probability of " + qt(inQuotes(name)));
                        return titles;
                    },
                    {[](const Trial& trial) {
                         const auto names = bestConclusions(trial);
                         const auto found = std::ranges::find(names, trial.allocation.follow);
                         return found == names.end() ? -1 : static_cast<int>(found - names.begin());
                     },
                     [](Trial& trial, int choice) { trial.allocation.follow = bestConclusions(trial)[choice]; }}));
    addHinted(*rows, "To the power",
              form.number("Power of the probability", path / "power",
                          member<double>([](auto& trial) -> auto& { return trial.allocation.power; }),
                          {{0, 100}, true}),
              "below 1, the shares move more gently");
    addHinted(*rows, "No share below",
              form.number("Least share", path / "floor",
                          member<double>([](auto& trial) -> auto& { return trial.allocation.floor; }),
                          Units::percent(true)),
              "so that every open arm goes on being learnt about");
}

void appendArm(Trial& trial) {
    std::string name;
    for (std::size_t number = judgedArms(trial) + 1; name.empty() || std::ranges::count(trial.arms, name) > 0; ++number)
        name = (hasControl(trial) ? "Treatment " : "Arm ") + std::to_string(number);
    const bool begun = !trial.looks.empty() && validate(trial).empty();
    addArm(trial, name, begun ? stagesOf(*makeModel(trial, trial.endpoints.front())).back().reached : 0);
}

} // namespace

void writeArms(PlanSheet& sheet) {
    const Form& form = sheet.form;
    const Trial& now = form.trial();
    sheet.heading("Arms");
    sheet.sentence(
        FieldPath("arms"),
        [](const Trial& trial) {
            const Sentence opening = openingSentence(trial);
            return opening.text().empty() ? armsSentence(trial) : armsSentence(trial) << " " << opening;
        },
        [&form](const Run& run) { return armEditor(form.trial(), run.part, run.term == Term::Opens); });
    if (canAddArm(now))
        sheet.command({"Add an arm", appendArm});
    const bool allRanked =
        std::ranges::all_of(now.endpoints, [](const Endpoint& each) { return typeOf(each).severalArms; });
    if (now.arms.size() == 1 || now.allocation.way == Allocation::PlayTheWinner || !allRanked ||
        !(hasConcurrentControl(now) || isJudgedByArm(now)))
        return;
    sheet.heading("Allocation");
    sheet.sentence(FieldPath("allocation"), allocationSentence, [&form](const Run&) {
        return Editor{.name = "Allocation",
                      .paths = {FieldPath("allocation")},
                      .build = buildAllocationEditor,
                      .shape = std::to_string(steeringOf(form.trial()))};
    });
}

} // namespace midcourse
