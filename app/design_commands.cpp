#include "app/command.h"
#include "app/progress.h"
#include "core/design/harm_calibration.h"
#include "core/files/family_json.h"
#include "core/files/results_json.h"
#include "core/model/family.h"
#include "core/report/accuracy_sections.h"
#include "core/report/design_by_arm.h"
#include "core/report/design_tables.h"
#include "core/report/plain_text.h"
#include "core/report/search_sections.h"

namespace midcourse {
namespace {

Truth oneTruth(const Invocation& call, const char* option, const Model& model) {
    call.text(option);
    return call.truths(option, model).front();
}

std::vector<World> worldsAsked(const Invocation& call, const TrialDesign& design) {
    const std::vector<Truth> truths = call.truths("at", design.model());
    const QStringList priors = call.all("prior");
    std::vector<World> worlds;
    worlds.reserve(truths.size() + priors.size());
    for (const Truth& truth : truths)
        worlds.push_back(worldAt(design, {nullptr, truth}));
    for (const QString& name : priors) {
        const Prior* prior = design.model().endpoint().findPrior(name.toStdString());
        if (!prior)
            throw Refusal("--prior", name.toStdString(), "no prior has that name");
        worlds.push_back(worldAt(design, {prior}));
    }
    return worlds;
}

int operating(Invocation& call) {
    const Trial trial = call.loadTrial();
    const bool whole = !call.has("at") && !call.has("prior") && !call.has("endpoint");
    const TrialDesign design = whole ? TrialDesign::whole(trial, looksOf(call))
                                     : TrialDesign::alone(trial, call.endpoint(trial), looksOf(call));
    std::vector<World> worlds = worldsAsked(call, design);
    if (worlds.empty())
        worlds = worldsOf(design);
    if (worlds.empty())
        throw Refusal("--at", "", "is needed, since the trial names no scenarios");
    JudgeOptions options{.force = call.has("simulate") || call.has("accuracy")};
    if (call.has("simulate"))
        options.simulation.trials = call.count("simulate");
    if (call.has("accuracy"))
        options.simulation.level = AnalysisOptions().level;
    const FirstAnswer first([&] {
        JudgeOptions rough = options;
        rough.simulation.trials = roughTrials;
        return sectionText(performanceSection({design, worlds, Judge(design)(worlds, rough)}));
    });
    Judge judge(design);
    const std::vector<Performance> performances = judge(worlds, options);
    const DesignFigures figures{design, worlds, performances, constantWatch(judge, worlds, options.simulation.trials)};
    const bool joint = whole && !design.leader().claims.empty() &&
                       reachesBeyond(design.leader().claims.front(), trial.endpoints.front());
    const std::vector<World> nulls = joint ? errorWorlds(design) : std::vector<World>();
    const std::vector<Performance> errors = joint ? judge(nulls, options) : std::vector<Performance>();
    const int trials = options.simulation.trials;
    const auto adaptation = whole ? checkAdaptation(judge, worlds, performances, trials) : std::nullopt;
    const auto cohorts = whole ? checkLoneCohorts(judge, trials) : std::nullopt;
    call.print(
        [&] {
            Json json = operatingJson(design, worlds, performances, figures.watch);
            if (joint)
                json["type_i_error"] = jointErrorJson(design, nulls, errors);
            if (adaptation)
                json["adaptation"] = adaptationJson(design, *adaptation);
            if (cohorts)
                json["one_inactive"] = loneCohortsJson(design, *cohorts);
            return withAmendedError(std::move(json), call, trial);
        },
        [&] {
            std::string text = sectionText(performanceSection(figures));
            const auto add = [&](const std::optional<Section>& section) {
                text += section ? "\n" + sectionText(*section) : "";
            };
            add(byArmTable(figures));
            if (joint)
                add(jointErrorSection({design, nulls, errors}));
            if (adaptation) {
                add(adaptationTable(design, *adaptation));
                add(driftTable(design, *adaptation));
            }
            if (cohorts)
                add(loneCohortTable(design, *cohorts));
            add(stopsSection(figures));
            if (call.has("accuracy"))
                add(accuracyTable(figures, *options.simulation.level));
            return text + amendedErrorText(call, trial);
        });
    return 0;
}

DesignGoal goalOf(const Invocation& call, const Model& model) {
    DesignGoal goal{call.truths("null", model), call.number("alpha"), call.has("binding")};
    goal.harm = call.has("harm") || isSafetyEndpoint(model.endpoint());
    goal.everyPartAtCut = call.has("every-part");
    if (call.has("false-no-go"))
        goal.falseNoGo = call.number("false-no-go");
    if (call.has("alternative") || call.has("power") || goal.falseNoGo) {
        goal.alternative = oneTruth(call, "alternative", model);
        goal.power = (goal.harm || goal.falseNoGo) && !call.has("power") ? 0 : call.number("power");
    }
    if (call.has("spending")) {
        goal.spending = fromSpelling<SpendingFunction>(call.text("spending").toStdString());
        if (!goal.spending)
            throw Refusal("--spending", call.text("spending").toStdString(), "must be obrien-fleming or pocock");
    }
    return goal;
}

Calibration calibrateAloud(const Trial& trial, std::size_t endpoint, const DesignGoal& goal) {
    const FirstAnswer first([&] {
        DesignGoal rough = goal;
        rough.rough = true;
        const Calibration found = calibrate(trial, endpoint, rough);
        Trial tried = trial;
        found.applyTo(tried, endpoint);
        return sectionText(calibrationSection(tried, endpoint, rough, found));
    });
    return calibrate(trial, endpoint, goal);
}

int calibrateCommand(Invocation& call) {
    Trial trial = call.editTrial(call.text("o"));
    const std::size_t endpoint = call.endpoint(trial);
    const DesignGoal goal = goalOf(call, *makeModel(trial, trial.endpoints[endpoint]));
    const Calibration calibration = calibrateAloud(trial, endpoint, goal);
    calibration.applyTo(trial, endpoint);
    const auto model = makeModel(trial, trial.endpoints[endpoint]);
    std::optional<WorstError> worst;
    if (model->traits().truthWidth == 2 && !model->needsSimulation() && !goal.harm) {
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
    const FirstAnswer first([&] {
        SizeGoal rough = goal;
        rough.rough = true;
        return sectionText(sampleSizeSection(*model, rough, sampleSize(trial, endpoint, rough)));
    });
    const SizeCurve curve = sampleSize(trial, endpoint, goal);
    call.print([&] { return sizeJson(curve); }, [&] { return sectionText(sampleSizeSection(*model, goal, curve)); });
    return 0;
}

} // namespace

std::vector<Command> designCommands() {
    return {{"operating",
             "How often the design stops, succeeds and errs",
             {"FILE"},
             {{"at", "A true value, or one for each arm as 0.5,0.3; may be repeated.", "X"},
              {"prior", "Average over this prior (assurance); may be repeated.", "NAME"},
              {"simulate", "Simulate so many trials, even where the figures could be summed.", "N"},
              {"accuracy", "Simulate, and add the estimate's bias and mean squared error and the interval's coverage."},
              endpointOption(),
              actualOption()},
             operating},
            {"calibrate",
             "Set the thresholds for a type I error and a power",
             {"FILE"},
             {{"null", "A true value with no benefit; may be repeated.", "X"},
              {"alpha", "The greatest type I error.", "A"},
              {"harm", "Set the harm rule by its false alarms, as for a safety endpoint."},
              {"binding", "Count futility stops towards the error."},
              {"alternative", "The true value at which to reach --power.", "Y"},
              {"power", "Choose futility thresholds for the least expected size at this power.", "P"},
              {"false-no-go", "Limit the chance of a no-go at --alternative.", "B"},
              {"every-part", "Across endpoints, limit only the error with every part at its cut, as BOP2 does."},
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
             size},
            namedDesignCommand()};
}

} // namespace midcourse
