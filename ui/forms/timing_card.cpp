#include "ui/forms/plan_forms.h"

#include "core/model/family.h"

#include <QFormLayout>

namespace midcourse {
namespace {

Timing timingOf(const Trial& trial) {
    return trial.timing.value_or(Timing());
}

Timing& editedTiming(Trial& trial) {
    return trial.timing ? *trial.timing : trial.timing.emplace();
}

double unitsInAYear(TimeUnit unit) {
    return daysIn(TimeUnit::Years) / daysIn(unit);
}

/// Imported times were converted to the unit, so the next data cut must find it unchanged.
bool hasImportedTimes(const Trial& trial) {
    return std::ranges::any_of(trial.looks, [](const Look& look) {
        return std::ranges::any_of(look.data,
                                   [](const auto& entry) { return entry.second.imported && entry.second.patients; });
    });
}

void addUnit(Form& form, QFormLayout& rows) {
    const auto set = [](Trial& trial, int choice) {
        Timing& timing = editedTiming(trial);
        const auto unit = static_cast<TimeUnit>(choice);
        timing.dropout *= unitsInAYear(timing.unit) / unitsInAYear(unit);
        timing.unit = unit;
    };
    QComboBox* box = form.choice("Unit of time", FieldPath("timing") / "unit", timeUnitTitles(),
                                 {[](const Trial& trial) { return static_cast<int>(timingOf(trial).unit); }, set});
    auto* hint = new Text({}, Text::Small);
    form.onRefresh([=, &form] {
        box->setEnabled(!hasImportedTimes(form.trial()));
        hint->setText(box->isEnabled() ? "changing it converts no entry" : "as the imported times are");
    });
    QHBoxLayout* line = row({box});
    line->addWidget(hint, 1);
    rows.addRow("Times are in", line);
}

Entry* paceField(Form& form, std::size_t step) {
    const auto get = [=](const Trial& trial) {
        const auto steps = timingOf(trial).accrual.steps;
        return step < steps.size() ? std::optional(steps[step].rate) : std::nullopt;
    };
    const auto set = [=](Trial& trial, const std::optional<double>& rate) {
        auto& steps = editedTiming(trial).accrual.steps;
        if (!rate && (steps.size() > 1 || (!steps.empty() && steps.front().from != 0)))
            throw Unreadable("needs a number");
        steps.resize(rate ? std::max<std::size_t>(steps.size(), 1) : 0);
        if (rate)
            steps[step].rate = *rate;
    };
    Entry* field = form.optionalNumber(step == 0 ? "Pace of enrolment" : QString("Pace of enrolment %1").arg(step + 1),
                                       FieldPath("timing") / "accrual", {get, set}, {{0, infinity}, true});
    return answering("timing", field);
}

void addEnrolment(Form& form, QFormLayout& rows) {
    const auto steps = timingOf(form.trial()).accrual.steps;
    for (std::size_t i = 0; i < std::max<std::size_t>(steps.size(), 1); ++i) {
        Text* pace = word({});
        form.onRefresh([=, &form] { pace->setText("patients " + perTimeUnit(timingOf(form.trial()).unit)); });
        std::vector<QWidget*> parts{paceField(form, i), pace};
        if (i > 0 || startsLate(form.trial()))
            parts.insert(
                parts.end(),
                {word("after"), timeField(form, QString("Start of pace %1").arg(i + 1), {},
                                          {[=](const Trial& trial) { return trial.timing->accrual.steps[i].from; },
                                           [=](Trial& trial, const std::optional<double>& from) {
                                               trial.timing->accrual.steps[i].from = from ? *from : readNumber({});
                                           }})});
        parts.push_back(nullptr);
        if (i > 0)
            parts.push_back(form.remover(QString("Remove pace %1").arg(i + 1), [=](Trial& trial) {
                trial.timing->accrual.steps.erase(trial.timing->accrual.steps.begin() + i);
            }));
        rows.addRow(i == 0 ? "Enrolment" : "then", row(parts));
    }
}

void addDropout(Form& form, QFormLayout& rows) {
    constexpr double shownSteps = 1e4;
    const auto get = [](const Trial& trial) {
        const Timing timing = timingOf(trial);
        return std::round(-std::expm1(-timing.dropout * unitsInAYear(timing.unit)) * shownSteps) / shownSteps;
    };
    const auto set = [](Trial& trial, const std::optional<double>& share) {
        if (share == 1)
            throw Unreadable("must be below 100%");
        Timing& timing = editedTiming(trial);
        timing.dropout = std::abs(std::log1p(-share.value_or(0))) / unitsInAYear(timing.unit);
    };
    rows.addRow("Dropout", row({form.optionalNumber("Lost in a year", FieldPath("timing") / "dropout", {get, set},
                                                    Units::percent(true)),
                                word("are lost in a year"), nullptr}));
}

void addChangeOfPace(Trial& trial) {
    Timing& timing = editedTiming(trial);
    const Accrual::Step last = timing.accrual.steps.back();
    timing.accrual.steps.push_back({last.from + std::ceil(unitsInAYear(timing.unit) / 2), last.rate});
}

} // namespace

QStringList timeUnitTitles() {
    QStringList titles;
    for (const char* unit : spellings(TimeUnit()))
        titles.append(unit);
    return titles;
}

QString perTimeUnit(TimeUnit unit) {
    return "a " + timeUnitTitles()[static_cast<int>(unit)].chopped(1);
}

bool startsLate(const Trial& trial) {
    return trial.timing && !trial.timing->accrual.empty() && trial.timing->accrual.steps.front().from != 0;
}

Entry* timeField(Form& form, const QString& name, const FieldPath& path,
                 const Binding<std::optional<double>>& binding) {
    Entry* field = form.optionalNumber(name, path, binding, {{0, infinity}, true});
    form.onRefresh([=, &form] { field->setSuffix(timeUnitTitles()[static_cast<int>(timingOf(form.trial()).unit)]); });
    return field;
}

Card* timingCard(Form& form) {
    auto* card = new Card("Timing");
    QFormLayout* rows = addRows(*card);
    addUnit(form, *rows);
    addEnrolment(form, *rows);
    QWidget* most =
        answering("timing.patients", form.optionalCount("Most patients", FieldPath("timing") / "patients",
                                                        {[](const Trial& trial) { return timingOf(trial).patients; },
                                                         [](Trial& trial, const std::optional<int>& patients) {
                                                             editedTiming(trial).patients = patients;
                                                         }}));
    QHBoxLayout* limit = row({most, word("patients enter"), nullptr});
    rows->addRow("At most", limit);
    addDropout(form, *rows);
    card->body()->addWidget(form.messages(FieldPath("timing")));
    QPushButton* ramp = form.action("Add a change of pace", addChangeOfPace);
    card->body()->addLayout(row({ramp, nullptr}));
    form.onRefresh([=, &form] {
        const Trial& trial = form.trial();
        ramp->setEnabled(!timingOf(trial).accrual.empty());
        rows->setRowVisible(limit, std::ranges::any_of(trial.endpoints, [&](const Endpoint& endpoint) {
                                return makeModel(trial, endpoint)->traits().plansEvents;
                            }));
    });
    return card;
}

} // namespace midcourse
