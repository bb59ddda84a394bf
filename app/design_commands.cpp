#include "app/command.h"
#include "core/files/results_json.h"

#include "core/model/family.h"
#include "core/report/design_sections.h"
#include "core/report/plain_text.h"
#include "core/report/search_sections.h"

namespace midcourse {
namespace {

Truth oneTruth(const Invocation& call, const char* option, const Model& model) {
    call.text(option);
    return call.truths(option, model).front();
}

int operating(Invocation& call) {
    const Trial trial = call.loadTrial();
    const auto model = makeModel(trial, trial.endpoints[call.endpoint(trial)]);
    std::vector<Belief> beliefs = beliefsAt(call.truths("at", *model));
    for (const QString& name : call.all("prior")) {
        beliefs.push_back({model->endpoint().findPrior(name.toStdString())});
        if (!beliefs.back().prior)
            throw Refusal("--prior", name.toStdString(), "no prior has that name");
    }
    if (beliefs.empty())
        for (const Scenario& scenario : model->endpoint().scenarios)
            beliefs.push_back({nullptr, scenario.at});
    if (beliefs.empty())
        throw Refusal("--at", "", "is needed, since the endpoint names no scenarios");
    const Protocol protocol(*model, timetableOf(call, *model));
    const auto performances = operate(protocol, Boundaries(protocol), beliefs);
    call.print(
        [&] { return withAmendedError(operatingJson(protocol, beliefs, performances), call, trial); },
        [&] {
            std::vector<std::string> titles;
            titles.reserve(beliefs.size());
            for (const Belief& belief : beliefs)
                titles.push_back(belief.prior ? inQuotes(belief.prior->name) : Wording(*model).truth(belief.truth));
            const Table stops = stopsTable(protocol, titles, performances);
            return sectionText(
                       {.title = "How the design behaves", .table = performanceTable(protocol, titles, performances)}) +
                   (stops.rows.empty() ? ""
                                       : "\n" + sectionText({.title = "The chance of each stop", .table = stops})) +
                   amendedErrorText(call, trial);
        });
    return 0;
}

DesignGoal goalOf(const Invocation& call, const Model& model) {
    DesignGoal goal{call.truths("null", model), call.number("alpha"), call.has("binding")};
    if (call.has("alternative") || call.has("power")) {
        goal.alternative = oneTruth(call, "alternative", model);
        goal.power = call.number("power");
    }
    if (call.has("spending")) {
        goal.spending = fromSpelling<SpendingFunction>(call.text("spending").toStdString());
        if (!goal.spending)
            throw Refusal("--spending", call.text("spending").toStdString(), "must be obrien-fleming or pocock");
    }
    return goal;
}

int calibrateCommand(Invocation& call) {
    Trial trial = call.editTrial(call.text("o"));
    const std::size_t endpoint = call.endpoint(trial);
    const DesignGoal goal = goalOf(call, *makeModel(trial, trial.endpoints[endpoint]));
    const Calibration calibration = calibrate(trial, endpoint, goal);
    trial.endpoints[endpoint] = calibration.endpoint;
    const auto model = makeModel(trial, trial.endpoints[endpoint]);
    std::optional<WorstError> worst;
    if (model->traits().truthWidth == 2) {
        const Protocol protocol(*model, designTimetable(*model));
        worst = worstError(protocol, Boundaries(protocol), goal.binding ? Futility::Counted : Futility::Ignored);
    }
    call.saveTrial(trial);
    call.print([&] { return calibrationJson(calibration, goal, worst); },
               [&] {
                   Section section = calibrationSection(trial, endpoint, goal, calibration);
                   if (worst)
                       section.sentences.push_back("Over all control rates, the worst type I error is " +
                                                   designChance(worst->error) + ", at " +
                                                   Wording(*model).truth(worst->at) + ".");
                   return sectionText(section);
               });
    return 0;
}

int size(Invocation& call) {
    const Trial trial = call.loadTrial();
    const std::size_t endpoint = call.endpoint(trial);
    const auto model = makeModel(trial, trial.endpoints[endpoint]);
    if (call.has("prior") == call.has("at"))
        throw Refusal("--prior", "", "or --at is needed, but not both");
    SizeGoal goal{call.number("target")};
    if (call.has("prior"))
        goal.prior = call.text("prior").toStdString();
    else
        goal.truth = oneTruth(call, "at", *model);
    if (call.has("max"))
        goal.greatest = call.count("max");
    const SizeCurve curve = sampleSize(trial, endpoint, goal);
    call.print([&] { return sizeJson(curve); }, [&] { return sectionText(sampleSizeSection(*model, goal, curve)); });
    return 0;
}

} // namespace

std::vector<Command> designCommands() {
    return {{"operating",
             "How often the design stops, succeeds and errs",
             {"FILE"},
             {{"at", "A true value, or two rates as 0.5,0.3; may be repeated.", "X"},
              {"prior", "Average over this prior (assurance); may be repeated.", "NAME"},
              endpointOption(),
              actualOption()},
             operating},
            {"calibrate",
             "Set the thresholds for a type I error and a power",
             {"FILE"},
             {{"null", "A true value with no benefit; may be repeated.", "X"},
              {"alpha", "The greatest type I error.", "A"},
              {"binding", "Count futility stops towards the error."},
              {"alternative", "The true value at which to reach --power.", "Y"},
              {"power", "Choose futility thresholds for the least expected size at this power.", "P"},
              {"spending", "Give the efficacy rule error spending: obrien-fleming or pocock.", "FUNCTION"},
              {{"o", "output"}, "The trial file to write; it may be FILE.", "OUT"},
              {"replace", "Overwrite OUT although it holds other work."},
              endpointOption(),
              reasonOption()},
             calibrateCommand},
            {"size",
             "The sample size for a power or a predictive probability",
             {"FILE"},
             {{"target", "The probability wanted for the first conclusion.", "P"},
              {"prior", "Predict with this prior.", "NAME"},
              {"at", "Take this true value.", "X"},
              {"max", "The greatest size to try, in the first arm.", "N"},
              endpointOption()},
             size}};
}

} // namespace midcourse
