#include "core/report/plan/first_sections.h"

#include "core/model/family.h"
#include "core/report/design_sections.h"
#include "core/report/meeting/plan_prose.h"
#include "core/report/plan/behaviour_table.h"
#include "core/report/plan/boundary_table.h"
#include "core/report/plan/setting_sentences.h"

namespace midcourse {

std::vector<Section> uncalibratedSections(const Trial& trial) {
    const TrialDesign design = TrialDesign::whole(trial);
    Judge judge(design);
    return {{.title = "Calibrating by simulation…",
             .sentences = decisionSentences(design.model()),
             .notes = {"These are the usual thresholds, which the calibration replaces in a few seconds."}},
            trialBoundaryTable(judge)};
}

void showFirstSections(const FirstDesign& design, const FirstGoal& goal, const ShowSections& show) {
    Study study(design.trial, 0);
    Section plan{.title = design.reachesPower ? "The calibrated design"
                                              : "This size falls short of " + thresholdText(goal.power) + " power",
                 .sentences = {looksSentence(study.model()).text()}};
    for (const Endpoint& endpoint : design.trial.endpoints)
        for (const Rule& rule : endpoint.rules)
            plan.sentences.push_back(Wording(*makeModel(design.trial, endpoint)).rule(rule));
    plan.sentences.push_back(study.words().conclusion(study.endpoint().conclusions.front()));
    plan.notes = {"The type I error is held to " + thresholdText(goal.alpha) +
                  ", even if futility stops are overridden."};
    if (goal.arms > 1)
        plan.notes = {
            "All of this is for each of the " + std::to_string(goal.arms) + " arms. Its type I error is held to " +
            thresholdText(goal.alpha) + ", so that the chance of any false success is at most " +
            thresholdText(goal.alpha * static_cast<double>(goal.arms)) + ", even if futility stops are overridden."};
    if (design.trial.endpoints.size() > 1)
        plan.notes.push_back("False alarms for " + inQuotes(design.trial.endpoints.back().name) + " are held to " +
                             thresholdText(usualFalseAlarms) + ".");
    const Section boundaries = trialBoundaryTable(study.judge());
    study.sharpen([&] {
        Section behaviour = behaviourTable(study);
        if (goal.arms > 1)
            behaviour.title = hasControl(design.trial) ? "How one comparison behaves" : "How one arm behaves";
        std::vector sections{plan, behaviour, boundaries};
        // A simulated curve would hold up the figures that the answers are for.
        if (goal.arms == 1 && !study.hasSimulated())
            if (auto power = powerSection(study)) {
                power->sentences.clear();
                sections.push_back(std::move(*power));
            }
        show(std::move(sections));
    });
}

void showNewEndpointSections(const Trial& trial, const ShowSections& show) {
    Study study(trial, trial.endpoints.size() - 1);
    const Section plan{.title = "The plan that this begins with", .sentences = decisionSentences(study.model())};
    show({plan});
    study.sharpen([&] {
        if (const auto power = ifDefined([&] { return powerSection(study); }); power && *power)
            show({plan, **power});
    });
}

} // namespace midcourse
