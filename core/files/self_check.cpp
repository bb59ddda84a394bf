#include "core/files/self_check.h"

#include "core/files/arms_json.h"
#include "core/files/disk.h"
#include "core/files/json_keys.h"
#include "core/files/results_json.h"
#include "core/files/trial_file.h"
#include "core/model/family.h"
#include "core/numerics/job.h"
#include "core/report/numbers.h"
#include "core/trial/limits.h"

#include <QCoreApplication>
#include <QDate>
#include <QSysInfo>

namespace midcourse {
namespace {

enum class Computation { Analyze, Boundaries, Operating };
constexpr auto spellings(Computation) {
    return std::array{"analyze", "boundaries", "operating"};
}

struct Reference {
    std::string quantity;
    std::string pointer; ///< into the command's JSON
    double value = 0;
    double tolerance = 0;

    static void keys(auto& self, auto& key) {
        key("quantity", self.quantity, required);
        key("pointer", self.pointer, required);
        key("value", self.value, required);
        key("tolerance", self.tolerance, required);
    }
};

struct ReferenceCase {
    std::string name;
    std::string source;
    std::string example; ///< in place of a trial
    std::optional<Trial> trial;
    Computation command = Computation::Analyze;
    std::vector<Truth> at;
    std::vector<Reference> values;

    static void keys(auto& self, auto& key) {
        key("name", self.name, required);
        key("source", self.source, required);
        key("example", self.example);
        key("trial", self.trial);
        key("command", self.command);
        key("at", self.at);
        key("values", self.values, required);
    }
};

Json outputOf(const ReferenceCase& entry) {
    const Trial trial = entry.trial ? parseTrial(trialText(*entry.trial))
                                    : loadTrial(QString::fromStdString(":/examples/" + entry.example + ".trial.json"));
    if (entry.command == Computation::Analyze)
        return resultsJson(TrialResults(trial));
    const auto model = makeModel(trial, trial.endpoints.front());
    std::vector<Problem> problems;
    for (const Truth& truth : entry.at)
        model->checkTruth(truth, Checker(problems, FieldPath("at")));
    if (!problems.empty())
        throw Refusal(std::move(problems));
    const TrialDesign design = entry.at.empty() && entry.command == Computation::Operating
                                   ? TrialDesign::whole(trial)
                                   : TrialDesign::alone(trial, 0);
    Judge judge(design);
    if (entry.command == Computation::Boundaries)
        return boundariesJson(design.leader(), judge.boundaries().front());
    std::vector<World> worlds = entry.at.empty() ? worldsOf(design) : std::vector<World>();
    for (const Truth& truth : entry.at)
        worlds.push_back(worldAt(design, {nullptr, truth}));
    return operatingJson(design, worlds, judge(worlds));
}

} // namespace

std::vector<CheckedValue> checkReferences(const QString& path) {
    std::vector<ReferenceCase> cases;
    std::vector<Problem> problems;
    readJson(parseJson(readFile(path, limits::fileBytes).toStdString()), cases,
             Checker(problems, FieldPath("references")));
    if (!problems.empty())
        throw Refusal(std::move(problems));
    std::vector<CheckedValue> values;
    for (const ReferenceCase& entry : cases) {
        reportProgress(static_cast<double>(&entry - cases.data()) / cases.size());
        const Json leaves = outputOf(entry).flatten();
        for (const Reference& reference : entry.values) {
            const Json found = leaves.value(reference.pointer, Json());
            values.push_back({entry.name, entry.source, reference.quantity, reference.value, reference.tolerance,
                              found.is_number() ? std::optional(found.get<double>()) : std::nullopt});
        }
    }
    return values;
}

bool allAgree(const std::vector<CheckedValue>& values) {
    return !values.empty() && std::ranges::all_of(values, &CheckedValue::agrees);
}

Report validationReport(const std::vector<CheckedValue>& values) {
    const auto failed = std::ranges::count(values, false, &CheckedValue::agrees);
    const std::string total = countText(std::ssize(values), "reference value");
    const Verdict verdict =
        allAgree(values)
            ? Verdict{"Validated", Tone::Favourable, "All " + total + " agree within their tolerances."}
            : Verdict{"Not validated", Tone::Harm,
                      groupedText(failed) + " of " + total + " do not agree. Do not rely on this installation."};
    Chapter chapter{"Reference values"};
    for (const CheckedValue& value : values) {
        if (chapter.sections.empty() || chapter.sections.back().title != value.trial)
            chapter.sections.push_back({.title = value.trial,
                                        .table = Table{{"Quantity", "Reference", "Tolerance", "Computed", "Result"}},
                                        .notes = {"Source: " + value.source + "."}});
        chapter.sections.back().table->rows.push_back(
            {value.quantity, exactText(value.expected), exactText(value.tolerance),
             value.found ? shortText(*value.found, 10) : noValue,
             value.agrees() ? Cell("agrees", Tone::Favourable) : Cell("DIFFERS", Tone::Harm, true)});
    }
    const QString machine =
        QSysInfo::prettyProductName() + ", " + QSysInfo::currentCpuArchitecture() + ", Qt " + qVersion();
    return {.title = "Midcourse " + QCoreApplication::applicationVersion().toStdString(),
            .kind = "Validation report",
            .subtitle =
                dateText(QDate::currentDate().toString(Qt::ISODate).toStdString()) + " · " + machine.toStdString(),
            .mark = "Validation report",
            .verdict = TrialVerdict{verdict, allAgree(values) ? Guidance::FinalMet : Guidance::StopHarm},
            .chapters = {chapter}};
}

Json validationJson(const std::vector<CheckedValue>& values) {
    Json json{{"agree", allAgree(values)}, {"values", Json::array()}};
    for (const CheckedValue& value : values)
        json["values"].push_back({{"trial", value.trial},
                                  {"quantity", value.quantity},
                                  {"source", value.source},
                                  {"reference", value.expected},
                                  {"tolerance", value.tolerance},
                                  {"computed", toJson(value.found)},
                                  {"agrees", value.agrees()}});
    return json;
}

} // namespace midcourse
