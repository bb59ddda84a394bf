#include "ui/forms/plan_forms.h"

#include "core/model/outcome_type.h"
#include "core/trial/scenarios.h"
#include "ui/widgets/flow.h"

#include <QFormLayout>
#include <QToolButton>

namespace midcourse {
namespace {

/// Scenarios that an older file keeps with its endpoints become the trial's at the first edit.
TrialScenario& editedScenario(Trial& trial, std::size_t i) {
    gatherScenarios(trial);
    return trial.scenarios[i];
}

/// An amount that is 0 when its field is empty.
Binding<std::optional<double>> amountIn(std::size_t i, double TrialScenario::* amount) {
    return {[=](const Trial& trial) {
                const double value = scenariosOf(trial)[i].*amount;
                return value == 0 ? std::nullopt : std::optional(value);
            },
            [=](Trial& trial, const std::optional<double>& value) {
                editedScenario(trial, i).*amount = value.value_or(0);
            }};
}

/// Empty while the scenario does not say, or gives only the difference where each arm's value is needed.
Binding<std::optional<double>> armTruth(std::size_t i, std::size_t endpoint, std::size_t arm, std::size_t width) {
    return {[=](const Trial& trial) {
                const Truth truth = scenariosOf(trial)[i].at[trial.endpoints[endpoint].name];
                return truth.size() == width ? std::optional(truth[arm]) : std::nullopt;
            },
            [=](Trial& trial, const std::optional<double>& given) {
                const double value = given ? *given : readNumber({});
                Truth& truth = editedScenario(trial, i).at[trial.endpoints[endpoint].name];
                truth = truth.size() == width ? truth : Truth::filled(width, value);
                truth[arm] = value;
            }};
}

void addTruthRow(Form& form, QFormLayout& rows, std::size_t i, std::size_t endpoint, const QString& scenario) {
    const Trial& trial = form.trial();
    const std::size_t width = makeModel(trial, trial.endpoints[endpoint])->traits().truthWidth;
    const QString name = scenario + " truth" + (endpoint == 0 ? "" : QString(", endpoint %1").arg(endpoint + 1));
    std::vector<QWidget*> parts;
    for (std::size_t arm = 0; arm < width; ++arm) {
        if (arm > 0)
            parts.push_back(word("against"));
        parts.push_back(answering(
            "scenarios", form.optionalNumber(width == 1 ? name : QString("%1, arm %2").arg(name).arg(arm + 1), {},
                                             armTruth(i, endpoint, arm, width), truthUnits(trial, endpoint))));
    }
    auto* hint = new Text({}, Text::Small);
    auto* label = new Text;
    label->setFixedWidth(label->fontMetrics().horizontalAdvance('0') * 16);
    form.onRefresh([=, &form] {
        const Trial& now = form.trial();
        label->setText(qt(now.endpoints[endpoint].name));
        if (width == 1 && form.document().valid())
            hint->setText(qt(Wording(*makeModel(now, now.endpoints[endpoint])).measure()));
        for (std::size_t arm = 0; width == 2 && arm < width; ++arm)
            parts[2 * arm]->setToolTip("<qt>On " + qt(now.arms[arm]).toHtmlEscaped());
    });
    QHBoxLayout* line = row(parts);
    line->addWidget(hint, 1);
    rows.addRow(label, line);
}

bool mayShareEvents(const Trial& trial) {
    return trial.endpoints.size() > 1 && trial.allocation == Allocation::Fixed && typeOf(trial.endpoints[0]).yesNo &&
           typeOf(trial.endpoints[1]).yesNo;
}

Entry* bothField(Form& form, std::size_t i, const QString& name, const FieldPath& path) {
    Entry* field = form.entry(name, path,
                              {[=](const Trial& trial) {
                                   const PerArm<double> both = scenariosOf(trial)[i].both;
                                   return listText(std::vector(both.begin(), both.end()), Units::percent(true));
                               },
                               [=](Trial& trial, const QString& text) {
                                   const std::vector<double> chances = readList(text, Units::percent(true));
                                   if (!chances.empty() && chances.size() != trial.arms.size())
                                       throw Unreadable("needs one number for each arm");
                                   TrialScenario& scenario = editedScenario(trial, i);
                                   scenario.both = {};
                                   for (const double chance : chances)
                                       scenario.both.push_back(chance);
                                   scenario.correlation = chances.empty() ? scenario.correlation : std::nullopt;
                               }},
                              7);
    field->setSuffix("%");
    return field;
}

/// What few scenarios need.
QWidget* refinements(Form& form, std::size_t i, const QString& name, const FieldPath& path) {
    const Trial& trial = form.trial();
    const TrialScenario scenario = scenariosOf(trial)[i];
    auto* panel = new QWidget;
    auto* rows = new QFormLayout(panel);
    rows->setContentsMargins({});
    const auto add = [&](const QString& title, QWidget* field, const QString& hint) {
        auto* label = new Text(title);
        label->setFixedWidth(label->fontMetrics().horizontalAdvance('0') * 16);
        QHBoxLayout* line = row({field});
        line->addWidget(new Text(hint, Text::Small), 1);
        rows->addRow(label, line);
    };
    if (mayShareEvents(trial) || !scenario.both.empty())
        add("Both events", bothField(form, i, name + " both events", path / "both"),
            trial.arms.size() == 1 ? "the share who have the first two outcomes together"
                                   : "the share in each arm who have the first two outcomes together");
    if (trial.endpoints.size() > 1)
        add("Correlation",
            form.optionalNumber(name + " correlation", path / "correlation",
                                {[=](const Trial& now) { return scenariosOf(now)[i].correlation; },
                                 [=](Trial& now, const std::optional<double>& correlation) {
                                     TrialScenario& edited = editedScenario(now, i);
                                     edited.correlation = correlation;
                                     edited.both = correlation ? PerArm<double>() : edited.both;
                                 }},
                                {{-1, 1}, true}),
            "between one patient’s outcomes");
    add("Drift", form.optionalNumber(name + " drift", path / "drift", amountIn(i, &TrialScenario::drift)),
        "in every arm, from the first patient to the last: in the log odds, the log hazard or the mean");
    const auto hasHazardRatio = [&](const Endpoint& endpoint) { return takesKey(trial, endpoint, "control_median"); };
    if (scenario.onset != 0 || std::ranges::any_of(trial.endpoints, hasHazardRatio))
        add("Delayed effect",
            timeField(form, name + " delayed effect", path / "onset", amountIn(i, &TrialScenario::onset)),
            "from a patient’s entry until the treatment acts");
    return panel;
}

void addScenario(Form& form, Card& card, std::size_t i) {
    const FieldPath path = FieldPath("scenarios")[i];
    const QString name = QString("Scenario %1").arg(i + 1);
    Entry* title =
        form.text(name, path / "name",
                  uniqueName([](const Trial& trial) { return namesOf(scenariosOf(trial)); }, i,
                             [=](Trial& trial, const std::string& text) { editedScenario(trial, i).name = text; }));
    auto* more = new QToolButton;
    more->setText("More");
    more->setAccessibleName("More about " + name.toLower());
    more->setCheckable(true);
    more->setAutoRaise(true);
    QWidget* remover = form.remover("Remove " + name.toLower(), [=](Trial& trial) {
        gatherScenarios(trial);
        trial.scenarios.erase(trial.scenarios.begin() + i);
    });
    card.body()->addLayout(row({title, more, remover}));
    QFormLayout* rows = addRows(card);
    for (std::size_t endpoint = 0; endpoint < form.trial().endpoints.size(); ++endpoint)
        addTruthRow(form, *rows, i, endpoint, name);
    QWidget* folded = refinements(form, i, name, path);
    card.body()->addWidget(folded);
    folded->hide();
    QObject::connect(more, &QToolButton::toggled, folded, &QWidget::setVisible);
    form.onRefresh([=, &form] {
        if (const TrialScenario now = scenariosOf(form.trial())[i]; now != TrialScenario{now.name, now.at})
            more->setChecked(true);
    });
    card.body()->addWidget(form.messages(path));
    card.body()->addSpacing(6);
}

void addOwnScenario(Form& form, Card& card, std::size_t index, std::size_t i) {
    const QString name = QString("Own scenario %1").arg(i + 1);
    const auto own = [=](Trial& trial) -> auto& {
        gatherScenarios(trial);
        return trial.endpoints[index].scenarios;
    };
    std::vector<QWidget*> parts{
        word(qt(inQuotes(ownScenarios(form.trial(), index)[i].name)) + ", for this endpoint alone")};
    std::ranges::copy(truthFields(form, index, name + " truth", {},
                                  {[=](const Trial& trial) { return ownScenarios(trial, index)[i].at; },
                                   [=](Trial& trial, const Truth& truth) { own(trial)[i].at = truth; }}),
                      std::back_inserter(parts));
    addSentence(form, card, parts,
                form.remover("Remove " + name.toLower(),
                             [=](Trial& trial) {
                                 auto& scenarios = own(trial);
                                 scenarios.erase(scenarios.begin() + i);
                             }),
                {});
}

void appendScenario(Trial& trial) {
    gatherScenarios(trial);
    TrialScenario added = trial.scenarios.empty() ? TrialScenario() : trial.scenarios.back();
    added.name = unusedName(trial.scenarios, "Scenario");
    for (std::size_t i = 0; i < trial.endpoints.size(); ++i)
        added.at.try_emplace(trial.endpoints[i].name, plausibleTruth(trial, i));
    trial.scenarios.push_back(std::move(added));
}

} // namespace

std::vector<Scenario> ownScenarios(const Trial& trial, std::size_t endpoint) {
    std::vector<Scenario> own = trial.endpoints[endpoint].scenarios;
    const std::vector<TrialScenario> shared = scenariosOf(trial);
    std::erase_if(
        own, [&](const Scenario& each) { return std::ranges::count(shared, each.name, &TrialScenario::name) > 0; });
    return own;
}

Card* scenariosCard(Form& form, std::size_t index) {
    auto* card = new Card("Scenarios to judge the design by");
    for (std::size_t i = 0, count = scenariosOf(form.trial()).size(); i < count; ++i)
        addScenario(form, *card, i);
    for (std::size_t i = 0, count = ownScenarios(form.trial(), index).size(); i < count; ++i)
        addOwnScenario(form, *card, index, i);
    card->body()->addLayout(new Flow({answering("scenarios", form.action("Add a scenario", appendScenario)),
                                      word("Each gives every endpoint a true value.", Text::Small)}));
    return card;
}

} // namespace midcourse
