#include "app/command.h"
#include "core/files/json_keys.h"
#include "core/report/named_sections.h"
#include "core/report/plain_text.h"

namespace midcourse {
namespace {

const NamedDesign& designNamed(const std::string& name) {
    const auto found = std::ranges::find(namedDesigns(), name, &NamedDesign::name);
    if (found != namedDesigns().end())
        return *found;
    std::string names;
    for (const NamedDesign& design : namedDesigns())
        names.append(names.empty() ? "" : ", ").append(design.name);
    throw Refusal("NAME", name, "must be one of: " + names);
}

QList<QCommandLineOption> answerOptions() {
    return {{"null", "The rate or effect with no benefit.", "X"},
            {"hoped", "The rate or effect hoped for, or the toxicity to detect.", "Y"},
            {"alpha", "The greatest type I error, false go or false alarm.", "A"},
            {"power", "The power wanted.", "P"},
            {"false-no-go", "The greatest chance of a no-go at the value hoped for.", "P"},
            {"second-null", "The second endpoint's rate with no benefit.", "X"},
            {"second-hoped", "The second endpoint's rate hoped for.", "Y"},
            {"both-null", "The share with both events where there is no benefit.", "P"},
            {"both-hoped", "The share with both events as hoped.", "P"},
            {"control", "The rate on control.", "P"},
            {"relevant", "The least estimate worth pursuing.", "X"},
            {"worth", "The patients from whom a historical standard is known.", "N"},
            {"analyses", "How many analyses, with the final one.", "K"}};
}

Json designJson(const Trial& trial, const FoundDesign& found) {
    const DesignScore score = scoreOf(trial, found.goal, found.endpoint);
    Json json{{"endpoints", toJson(trial)["endpoints"]},
              {found.goal.harm ? "false_alarms" : "error", score.error},
              {found.goal.harm ? "detection" : "power", score.power},
              {"expected_size", score.expectedSize}};
    if (!found.goal.harm && !trial.endpoints.front().noGo.empty())
        json["false_no_go"] = score.falseNoGo;
    return json;
}

int named(Invocation& call) {
    const NamedDesign& design = designNamed(call.argument(0).toStdString());
    const Trial base = call.beginTrial(design.blank());
    DesignAnswers answers = suggestedAnswers(design, base);
    for (const QCommandLineOption& option : answerOptions())
        if (const std::string key = option.names().front().toStdString(); call.has(key.c_str()))
            answers.numbers[key] = call.number(key.c_str());
    if (call.has("looks")) {
        if (std::exchange(answers.looks, {}).empty())
            throw Refusal("--looks", "", "does not apply: this design finds its own sizes");
        for (const QString& size : call.text("looks").split(','))
            answers.looks.push_back(size.toInt());
    }
    const FoundDesign found = findDesign(design, base, answers);
    const std::optional<BetterDesign> better = betterThan(found);
    const Trial& adopted = call.has("best") && better ? better->trial : found.trial;
    if (call.has("o"))
        call.saveTrial(adopted);
    call.print(
        [&] {
            return Json{{"answers", answers.numbers},
                        {"named", designJson(found.trial, found)},
                        {"best", better ? designJson(better->trial, found) : Json()}};
        },
        [&] {
            std::string text = sectionText(namedComparison(design, found, better));
            for (const Section& section : designAtAGlance(adopted))
                text.append("\n").append(sectionText(section));
            return text;
        });
    return 0;
}

} // namespace

Command namedDesignCommand() {
    return {"design",
            "Find a named design, such as simon-optimal or bop2",
            {"NAME"},
            answerOptions() +
                QList<QCommandLineOption>{{"looks", "The first arm's size at each look, as 10,20,30,40.", "SIZES"},
                                          {"from", "Rewrite this trial's plan, and not that of a new trial.", "FILE"},
                                          {"best", "Show and write the search's best design, where it saves patients."},
                                          {{"o", "output"}, "The trial file to write.", "OUT"},
                                          {"replace", "Overwrite OUT although it holds other work."},
                                          reasonOption()},
            named};
}

} // namespace midcourse
