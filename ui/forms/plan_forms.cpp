#include "ui/forms/plan_forms.h"

#include "core/design/scenarios.h"
#include "core/model/outcome_type.h"
#include "core/trial/history.h"
#include "core/trial/scenarios.h"
#include "ui/widgets/flow.h"

#include <QFormLayout>

namespace midcourse {
namespace {

Traits traitsOf(const Trial& trial, std::size_t endpoint) {
    return makeModel(trial, trial.endpoints[endpoint])->traits();
}

/// The first arm's list sets the number of looks, and the others follow it in proportion until they are typed.
void setPlanSizes(Endpoint& endpoint, std::size_t width, std::size_t arm, const std::vector<int>& sizes) {
    if (arm > 0 && sizes.size() != endpoint.plan.size())
        throw Unreadable("needs one size for each of the " + std::to_string(endpoint.plan.size()) +
                         " looks of the first arm");
    const Size like =
        endpoint.plan.empty() || endpoint.plan.back()[0] == 0 ? Size::filled(width, 1) : endpoint.plan.back();
    endpoint.plan.resize(sizes.size(), Size::filled(width));
    for (std::size_t look = 0; look < sizes.size(); ++look) {
        Size& size = endpoint.plan[look];
        for (std::size_t other = 1; arm == 0 && size[0] != sizes[look] && other < width; ++other)
            size[other] = static_cast<int>(std::lround(1.0 * sizes[look] * like[other] / like[0]));
        size[arm] = sizes[look];
    }
}

void addPlanRows(Form& form, QFormLayout& rows, std::size_t index) {
    const Traits traits = traitsOf(form.trial(), index);
    const std::size_t width = traits.planWidth;
    for (std::size_t arm = 0; arm < width; ++arm) {
        const QString name = width == 1 ? (traits.plansEvents ? "Events at each look" : "Patients at each look")
                             : width == 2
                                 ? (arm == 0 ? "Patients at each look, first arm" : "Patients at each look, second arm")
                                 : QString("Patients at each look, sample %1").arg(arm + 1);
        Entry* sizes = form.entry(name, endpointPath(index) / "plan",
                                  {[=](const Trial& trial) {
                                       std::vector<int> column;
                                       for (const Size& size : trial.endpoints[index].plan)
                                           column.push_back(size[arm]);
                                       return sizesText(column);
                                   },
                                   [=](Trial& trial, const QString& text) {
                                       setPlanSizes(trial.endpoints[index], width, arm, readSizes(text));
                                   }});
        sizes->setPlaceholderText("such as 20, 40, 60; the last is the final analysis");
        rows.addRow(width == 2   ? (arm == 0 ? "Looks, first arm" : "Looks, second arm")
                    : width == 1 ? name
                                 : QString("Looks, sample %1").arg(arm + 1),
                    sizes);
    }
    if (std::ranges::count(traits.endpointKeys, "lag") == 0)
        return;
    std::vector<QWidget*> lags;
    lags.reserve(width + 2);
    for (std::size_t arm = 0; arm < width; ++arm)
        lags.push_back(
            form.count(width == 1 ? "Pending at each look" : QString("Pending at each look, arm %1").arg(arm + 1),
                       endpointPath(index) / "lag",
                       {[=](const Trial& trial) { return trial.endpoints[index].lag[arm]; },
                        [=](Trial& trial, int count) {
                            Size& lag = trial.endpoints[index].lag;
                            lag = lag.empty() ? Size::filled(width) : lag;
                            lag[arm] = count;
                        }}));
    lags.insert(lags.end(), {word("expected, for the design’s figures", Text::Small), nullptr});
    rows.addRow("Pending at each look", row(lags));
}

/// Each cut keeps its meaning at the control rate of the design, as far as the new measure allows.
void changeMeasure(Trial& trial, std::size_t index, Measure measure) {
    Endpoint& endpoint = trial.endpoints[index];
    const Endpoint before = endpoint;
    endpoint.measure = measure;
    const auto from = makeModel(trial, before);
    const auto to = makeModel(trial, endpoint);
    const bool toRatio = isRatio(measure) && !isRatio(before.measure);
    const bool fromRatio = !isRatio(measure) && isRatio(before.measure);
    const std::vector<Scenario> truths = truthsOf(trial, before);
    const auto convert = [&](double& value) {
        if (from->traits().truthWidth == 2)
            value = to->measureOf(from->truthWith(value, truths.empty() ? Truth{} : truths.front().at));
        else
            value = toRatio ? std::exp(value) : fromRatio ? std::log(value) : value;
        value = std::isfinite(value) ? std::round(value * 1000) / 1000 : 1;
    };
    std::ranges::for_each(endpoint.regions.cuts, convert);
    for (Conclusion& conclusion : endpoint.conclusions)
        convert(conclusion.above ? *conclusion.above : *conclusion.below);
    // A true value that the new measure cannot take is asked for again.
    const auto carries = [&](Truth& truth) {
        if (truth.size() == 1)
            convert(truth[0]);
        std::vector<Problem> problems;
        to->checkTruth(truth, Checker(problems));
        return problems.empty();
    };
    for (Scenario& scenario : std::exchange(endpoint.scenarios, {}))
        if (carries(scenario.at))
            endpoint.scenarios.push_back(scenario);
    for (TrialScenario& scenario : trial.scenarios)
        if (scenario.at.contains(endpoint.name) && !carries(scenario.at[endpoint.name]))
            scenario.at.erase(endpoint.name);
    for (Rule& rule : endpoint.rules) {
        if (rule.at && rule.at->truth.size() == 1)
            convert(rule.at->truth[0]);
        if (rule.spending && rule.spending->null.size() == 1)
            convert(rule.spending->null[0]);
    }
}

} // namespace

QFormLayout* addRows(Card& card) {
    auto* rows = new QFormLayout;
    rows->setVerticalSpacing(6);
    card.body()->addLayout(rows);
    return rows;
}

bool takesKey(const Trial& trial, const Endpoint& endpoint, std::string_view key) {
    return std::ranges::count(makeModel(trial, endpoint)->traits().endpointKeys, key) > 0;
}

Units measureUnits(const Trial& trial, std::size_t endpoint) {
    return {Scale(trial.endpoints[endpoint]), traitsOf(trial, endpoint).support};
}

Units truthUnits(const Trial& trial, std::size_t endpoint) {
    const bool yesNo = typeOf(trial.endpoints[endpoint]).yesNo;
    return yesNo || traitsOf(trial, endpoint).truthWidth == 2 ? Units::percent(yesNo) : measureUnits(trial, endpoint);
}

std::vector<QWidget*> truthFields(Form& form, std::size_t endpoint, const QString& name, const FieldPath& path,
                                  const Binding<Truth>& binding) {
    std::vector<QWidget*> parts;
    const std::size_t width = binding.get(form.trial()).size();
    for (std::size_t arm = 0; arm < width; ++arm) {
        if (arm > 0)
            parts.push_back(word("against"));
        parts.push_back(form.number(width == 1 ? name : QString("%1, arm %2").arg(name).arg(arm + 1), path,
                                    {[=](const Trial& trial) { return binding.get(trial)[arm]; },
                                     [=](Trial& trial, double value) {
                                         Truth truth = binding.get(trial);
                                         truth[arm] = value;
                                         binding.set(trial, truth);
                                     }},
                                    width == traitsOf(form.trial(), endpoint).truthWidth
                                        ? truthUnits(form.trial(), endpoint)
                                        : measureUnits(form.trial(), endpoint)));
    }
    return parts;
}

Binding<std::string> uniqueName(const std::function<std::vector<std::string>(const Trial&)>& names, std::size_t index,
                                const std::function<void(Trial&, const std::string&)>& rename) {
    return {[=](const Trial& trial) { return names(trial)[index]; },
            [=](Trial& trial, const std::string& name) {
                const auto taken = names(trial);
                if (name.empty() || (name != taken[index] && std::ranges::count(taken, name) > 0))
                    throw Unreadable(name.empty() ? "is needed" : "another one already has that name");
                rename(trial, name);
            }};
}

void addSentence(Form& form, Card& card, const std::vector<QWidget*>& parts, QWidget* remover, const FieldPath& path) {
    auto* line = new QHBoxLayout;
    line->addLayout(new Flow(parts), 1);
    line->addWidget(remover, 0, Qt::AlignTop);
    card.body()->addLayout(line);
    card.body()->addWidget(form.messages(path));
    card.body()->addSpacing(4);
}

Card* trialCard(Form& form) {
    auto* card = new Card("The trial");
    QFormLayout* rows = addRows(*card);
    rows->addRow("Title", form.text("Title", FieldPath("title"),
                                    member<std::string>([](auto& trial) -> auto& { return trial.title; })));
    std::vector<QWidget*> arms;
    for (std::size_t arm = 0; arm < form.trial().arms.size(); ++arm) {
        if (arm > 0)
            arms.push_back(word("against"));
        arms.push_back(form.text(arm == 0 ? "Experimental arm" : "Control arm", FieldPath("arms")[arm],
                                 member<std::string>([=](auto& trial) -> auto& { return trial.arms[arm]; })));
    }
    if (form.trial().allocation == Allocation::PlayTheWinner)
        arms.push_back(word("by play-the-winner"));
    rows->addRow(arms.size() == 1 ? "Arm" : "Arms", row(arms));
    rows->addRow("Note", form.text("Note", FieldPath("note"),
                                   member<std::string>([](auto& trial) -> auto& { return trial.note; })));
    card->body()->addWidget(form.messages());
    return card;
}

Card* endpointCard(Form& form, std::size_t index) {
    auto* card = new Card(index == 0 ? "The primary endpoint and its looks" : "This endpoint and its looks");
    QFormLayout* rows = addRows(*card);
    const auto names = [](const Trial& trial) { return namesOf(trial.endpoints); };
    Entry* outcome = form.text(
        "Outcome", endpointPath(index) / "name",
        uniqueName(names, index, [=](Trial& trial, const std::string& name) { renameEndpoint(trial, index, name); }));
    form.onRefresh([=, &form] { outcome->setEnabled(!hasLockedData(form.trial(), index)); });
    rows->addRow("Outcome", outcome);
    const Endpoint& endpoint = form.trial().endpoints[index];
    if (const auto& measures = familyOf(form.trial(), endpoint)->measures; measures.size() > 1) {
        QStringList titles;
        for (const Measure measure : measures)
            titles.append(qt(std::string(spell(measure))).replace('_', ' '));
        rows->addRow(
            "Measured by",
            row({form.choice("Measure", endpointPath(index) / "measure", titles,
                             {[=](const Trial& trial) {
                                  return static_cast<int>(std::ranges::find(measures, trial.endpoints[index].measure) -
                                                          measures.begin());
                              },
                              [=](Trial& trial, int choice) { changeMeasure(trial, index, measures[choice]); }}),
                 nullptr}));
    }
    if (const auto own = formsOf(endpoint).endpointRows)
        own(form, *rows, index);
    addPlanRows(form, *rows, index);
    // An event in time is known when it happens.
    if (!takesKey(form.trial(), endpoint, "planning_shape"))
        rows->addRow("Outcome known after",
                     row({timeField(form, "Outcome known after", endpointPath(index) / "delay",
                                    member<std::optional<double>>(
                                        [=](auto& trial) -> auto& { return trial.endpoints[index].delay; })),
                          word("from a patient’s entry; it counts once enrolment has a pace", Text::Small), nullptr}));
    card->body()->addWidget(form.messages());
    return card;
}

Card* regionsCard(Form& form, std::size_t index) {
    auto* card = new Card("Regions");
    QFormLayout* rows = addRows(*card);
    const FieldPath path = endpointPath(index) / "regions";
    const Units units = measureUnits(form.trial(), index);
    Entry* cuts = form.entry("Cuts", path / "cuts",
                             {[=](const Trial& trial) { return listText(trial.endpoints[index].regions.cuts, units); },
                              [=](Trial& trial, const QString& text) {
                                  Regions& regions = trial.endpoints[index].regions;
                                  regions.cuts = readList(text, units);
                                  std::ranges::sort(regions.cuts);
                                  regions.labels = regions.labels.size() == regions.cuts.size() + 1
                                                       ? regions.labels
                                                       : std::vector<std::string>();
                              }});
    cuts->setSuffix(units.suffix());
    cuts->setPlaceholderText("the values that divide the regions");
    rows->addRow("Cuts", cuts);
    Entry* labels = form.entry(
        "Region names", path / "labels",
        {[=](const Trial& trial) { return qt(listText(trial.endpoints[index].regions.labels, " | ", " | ")); },
         [=](Trial& trial, const QString& text) {
             Regions& regions = trial.endpoints[index].regions;
             regions.labels.clear();
             for (const QString& label : text.trimmed().isEmpty() ? QStringList() : text.split('|'))
                 regions.labels.push_back(label.trimmed().toStdString());
             if (!regions.labels.empty() && regions.labels.size() != regions.cuts.size() + 1)
                 throw Unreadable("needs " + std::to_string(regions.cuts.size() + 1) + " names, with | between them");
         }});
    labels->setPlaceholderText("optional, with | between them");
    rows->addRow("Names", labels);
    card->body()->addWidget(form.messages(path));
    return card;
}

Truth plausibleTruth(const Trial& trial, std::size_t index) {
    const Endpoint& endpoint = trial.endpoints[index];
    const auto model = makeModel(trial, endpoint);
    return endpoint.conclusions.empty() ? model->truthWith(Unbounding{model->traits().support}.fromLine(0), {})
                                        : nullTruth(*model);
}

std::string planShape(const Document& document) {
    const Trial& trial = document.trial();
    const Endpoint& endpoint = trial.endpoints[document.endpoint()];
    std::string shape;
    const auto add = [&](auto... values) { ((shape += std::to_string(static_cast<std::size_t>(values)) + " "), ...); };
    add(document.endpoint(), trial.endpoints.size(), trial.arms.size(), trial.allocation, endpoint.type,
        endpoint.measure, endpoint.display, traitsOf(trial, document.endpoint()).plansEvents, endpoint.priors.size(),
        endpoint.conclusions.size());
    for (const Conclusion& conclusion : endpoint.conclusions)
        add(conclusion.alpha.has_value(), endpoint.spendsOn(conclusion));
    for (const Rule& rule : endpoint.rules)
        add(rule.stop, rule.when, rule.spending.has_value(), rule.at ? rule.at->truth.size() : 9);
    for (const Scenario& scenario : ownScenarios(trial, document.endpoint()))
        add(100, scenario.at.size());
    add(scenariosOf(trial).size(), startsLate(trial),
        std::max<std::size_t>(trial.timing ? trial.timing->accrual.steps.size() : 0, 1));
    for (const Endpoint& each : trial.endpoints)
        add(each.measure, each.display);
    return shape;
}

} // namespace midcourse
