#include "core/decision/timetable.h"
#include "core/model/arm_edits.h"
#include "core/report/plan/boundary_table.h"
#include "ui/document/runner.h"
#include "ui/plan/sheets.h"

#include <QFormLayout>

namespace midcourse {
namespace {

/// More looks than this stand one beneath the other.
constexpr std::size_t mostLooksAcross = 5;

auto& thresholdsIn(auto& rule) {
    return (rule.wantsHigh() ? rule.atLeast : rule.below).byLook;
}

QComboBox* comparisonChoice(Form& form, const ConditionPlace& place) {
    const Rule& rule = place.in(form.trial());
    const bool canSpend =
        form.trial().endpoints[place.owner].rules[place.rule].stop == Stop::Efficacy && rule.endpoint.empty() &&
        (rule.when == Quantity::Posterior || rule.when == Quantity::PValue) &&
        (rule.spending || makeModel(form.trial(), form.trial().endpoints[place.owner])->traits().hasBoundaries);
    const QStringList comparisons{"Falls below", "Reaches", "Crosses an O’Brien–Fleming boundary",
                                  "Crosses a Pocock boundary"};
    const auto get = [=](const Trial& trial) {
        const Rule& now = place.in(trial);
        return now.spending ? 2 + static_cast<int>(now.spending->function) : static_cast<int>(now.wantsHigh());
    };
    const auto set = [=](Trial& trial, int choice) {
        const std::size_t index = place.endpoint(trial);
        Rule& edited = place.in(trial);
        const Thresholds kept =
            edited.spending ? usualRule(trial, index, Stop::Efficacy, edited.when).thresholds() : edited.thresholds();
        edited.atLeast = choice == 1 ? kept : Thresholds{};
        edited.below = choice == 0 ? kept : Thresholds{};
        Spending spending = edited.spending.value_or(Spending{.null = plausibleTruth(trial, index)});
        spending.function = static_cast<SpendingFunction>(choice % 2);
        edited.spending = choice < 2 ? std::nullopt : std::optional(spending);
    };
    return form.choice(place.name + " comparison", {}, comparisons.first(canSpend ? 4 : 2), {get, set});
}

void addSpendingRows(Form& form, const ConditionPlace& place) {
    const auto own = [=](auto& trial) -> auto& { return *place.in(trial).spending; };
    const FieldPath path = place.path / "spending";
    QFormLayout* rows = addRows(form);
    rows->addRow("Boundary", comparisonChoice(form, place));
    rows->addRow("Type I error",
                 form.number(place.name + " threshold", path / "alpha",
                             member<double>([=](auto& trial) -> auto& { return own(trial).alpha; }), Units::percent()));
    auto parts = truthFields(form, place.endpoint(form.trial()), place.name + " null", path / "null",
                             member<Truth>([=](auto& trial) -> auto& { return own(trial).null; }));
    parts.push_back(nullptr);
    rows->addRow("If the truth is", row(parts));
}

/// With one threshold for all, each look's field edits that one. Otherwise an empty field lets the rule rest.
Entry* thresholdField(Form& form, const ConditionPlace& place, std::size_t look) {
    const Rule& rule = place.in(form.trial());
    const bool byLook = rule.thresholds().byLook.size() > 1;
    const std::size_t slot = byLook ? look : 0;
    Units units = Units::percent(true);
    if (rule.when == Quantity::Events || rule.when == Quantity::PValue)
        units = Units({0, rule.when == Quantity::Events ? infinity : 1}, true);
    const QString name = place.name + " threshold" + (look == 0 ? "" : QString(", look %1").arg(look + 1));
    Entry* field = form.optionalNumber(name, place.path / (rule.wantsHigh() ? "at_least" : "below"),
                                       {[=](const Trial& trial) { return thresholdsIn(place.in(trial))[slot]; },
                                        [=](Trial& trial, const std::optional<double>& value) {
                                            thresholdsIn(place.in(trial))[slot] =
                                                value || byLook ? value : readNumber({});
                                        }},
                                       units);
    field->setPlaceholderText(byLook ? "not used" : "");
    return field;
}

/// Fills each label with the results that meet the condition at its look.
void followBoundaries(Form& form, const ConditionPlace& place, const std::vector<Text*>& labels) {
    auto* runner = new Runner(&form);
    const auto show = [labels](const std::vector<Cell>& cells) {
        for (std::size_t look = 0; look < labels.size(); ++look) {
            const Cell cell = look < cells.size() ? cells[look] : Cell(noValue, Tone::Muted);
            labels[look]->setText(qt(cell.text));
            labels[look]->setTone(cell.tone);
        }
    };
    QObject::connect(runner, &Runner::failed, &form, [show] { show({}); });
    form.onRefresh([=, &form] {
        runner->cancel();
        if (!form.document().valid())
            return show({});
        for (Text* label : labels)
            label->setTone(Tone::Muted);
        runner->run(
            [place, trial = form.document().snapshot()] {
                return conditionCells(firstComparison(*trial), place.owner, place.rule, place.part);
            },
            show);
    });
}

void addThresholdTable(Form& form, const ConditionPlace& place) {
    const auto model = makeModel(form.trial(), form.trial().endpoints[place.owner]);
    const std::vector<Size> sizes = plannedSizes(*model);
    const std::size_t given = place.in(form.trial()).thresholds().byLook.size();
    const std::size_t interims = std::max<std::size_t>(sizes.size(), 1) - 1;
    const std::size_t shown = given > 1 ? given : std::clamp<std::size_t>(interims, 1, mostLooksAcross);
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(18);
    const auto put = [&](QWidget* widget, int line, std::size_t look) {
        const int column = static_cast<int>(look);
        const Qt::Alignment side = look == 0 ? Qt::AlignLeft : Qt::AlignRight;
        shown > mostLooksAcross ? grid->addWidget(widget, column, line) : grid->addWidget(widget, line, column, side);
    };
    put(word("At", Text::Small), 0, 0);
    put(comparisonChoice(form, place), 1, 0);
    put(word("That is"), 2, 0);
    std::vector<Text*> results;
    results.reserve(shown);
    for (std::size_t look = 0; look < shown; ++look) {
        put(word(look < sizes.size() ? qt(Wording(*model).counted(sizes[look])) : "any look", Text::Small), 0,
            look + 1);
        put(thresholdField(form, place, look), 1, look + 1);
        Text* result = results.emplace_back(word("…"));
        result->setFont(scaledFont(result->font(), 0.93, true));
        result->setAccessibleName(QString("That is, at look %1").arg(look + 1));
        put(result, 2, look + 1);
    }
    form.body()->addLayout(grid);
    followBoundaries(form, place, results);
}

} // namespace

void buildThresholdEditor(Form& form, const ConditionPlace& place) {
    const Rule& rule = place.in(form.trial());
    const std::size_t looks = form.trial().endpoints[place.owner].plan.size();
    std::vector<QWidget*> footer;
    rule.spending ? addSpendingRows(form, place) : addThresholdTable(form, place);
    if (!rule.spending && (looks > 2 || rule.thresholds().byLook.size() > 1))
        footer.push_back(form.check("The same at every look",
                                    {[=](const Trial& trial) { return thresholdsIn(place.in(trial)).size() == 1; },
                                     [=](Trial& trial, bool same) {
                                         auto& byLook = thresholdsIn(place.in(trial));
                                         const auto used =
                                             std::ranges::find_if(byLook, &std::optional<double>::has_value);
                                         const double value = used == byLook.end() ? 0 : **used;
                                         byLook.assign(same ? 1 : looks - 1, value);
                                     }}));
    footer.push_back(nullptr);
    if (rule.usesPrior())
        footer.insert(footer.end(),
                      {word("Judged under", Text::Small),
                       priorChoice(
                           form, [=](const Trial& trial) { return place.endpoint(trial); }, place.name + " prior",
                           place.path / "prior", "the conclusion’s prior",
                           member<std::string>([=](auto& trial) -> auto& { return place.in(trial).prior; }))});
    form.body()->addLayout(row(footer));
}

} // namespace midcourse
