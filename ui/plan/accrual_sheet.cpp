#include "core/report/plan/setting_sentences.h"
#include "ui/plan/sheets.h"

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

void addChangeOfPace(Trial& trial) {
    constexpr double usualYearlyPace = 120;
    Timing& timing = editedTiming(trial);
    if (timing.accrual.empty())
        timing.accrual.steps = {{0, std::ceil(usualYearlyPace / unitsInAYear(timing.unit))}};
    const Accrual::Step last = timing.accrual.steps.back();
    timing.accrual.steps.push_back({last.from + std::ceil(unitsInAYear(timing.unit) / 2), last.rate});
}

Editor paceEditor(const Trial& now, std::size_t step) {
    const auto steps = timingOf(now).accrual.steps;
    const bool dated = step > 0 || (!steps.empty() && steps.front().from != 0);
    const FieldPath path = FieldPath("timing") / "accrual";
    Editor editor{.name = step == 0 ? "Pace of enrolment" : QString("Pace of enrolment %1").arg(step + 1),
                  .paths = {steps.size() > 1 ? path[step] : path},
                  .shape = std::to_string(static_cast<int>(dated)),
                  .answers = "timing"};
    editor.build = [=](Form& form) {
        QFormLayout* rows = addRows(form);
        Text* each = word({});
        form.onRefresh([=, &form] { each->setText(perTimeUnit(timingOf(form.trial()).unit)); });
        rows->addRow("Patients", row({paceField(form, step), each, nullptr}));
        if (dated)
            rows->addRow("After", timeField(form, QString("Start of pace %1").arg(step + 1), {},
                                            {[=](const Trial& trial) { return trial.timing->accrual.steps[step].from; },
                                             [=](Trial& trial, const std::optional<double>& from) {
                                                 trial.timing->accrual.steps[step].from = from ? *from : readNumber({});
                                             }}));
        addUnit(form, *rows);
    };
    if (step > 0)
        editor.removal = {"Remove this pace", [=](Trial& trial) {
                              trial.timing->accrual.steps.erase(trial.timing->accrual.steps.begin() + step);
                          }};
    return editor;
}

Editor mostPatientsEditor() {
    const FieldPath path = FieldPath("timing") / "patients";
    const Binding<std::optional<int>> most{
        [](const Trial& trial) { return timingOf(trial).patients; },
        [](Trial& trial, const std::optional<int>& patients) { editedTiming(trial).patients = patients; }};
    return {.name = "Maximum patients",
            .paths = {path},
            .build =
                [=](Form& form) {
                    form.body()->addLayout(row({word("At most"), form.optionalCount("Maximum patients", path, most),
                                                word("patients enter"), nullptr}));
                },
            .answers = "timing.patients"};
}

Editor dropoutEditor() {
    constexpr double shownSteps = 1e4;
    const FieldPath path = FieldPath("timing") / "dropout";
    const auto get = [](const Trial& trial) {
        return std::round(lostInAYear(timingOf(trial)) * shownSteps) / shownSteps;
    };
    const auto set = [](Trial& trial, const std::optional<double>& share) {
        if (share == 1)
            throw Unreadable("must be below 100%");
        Timing& timing = editedTiming(trial);
        timing.dropout = std::abs(std::log1p(-share.value_or(0))) / unitsInAYear(timing.unit);
    };
    return {"Lost in a year", {path}, [=](Form& form) {
                form.body()->addLayout(
                    row({form.optionalNumber("Lost in a year", path, {get, set}, Units::percent(true)),
                         word("are lost in a year"), nullptr}));
            }};
}

Editor delayEditor(std::size_t index) {
    const QString name = QString("Delay of endpoint %1").arg(index + 1);
    const FieldPath path = endpointPath(index) / "delay";
    return {name, {path}, [=](Form& form) {
                const auto delay = [=](auto& trial) -> auto& { return trial.endpoints[index].delay; };
                QFormLayout* rows = addRows(form);
                rows->addRow("Known after", timeField(form, name, path, member<std::optional<double>>(delay)));
                addUnit(form, *rows);
                form.body()->addWidget(
                    new Text("From a patient’s entry. It counts once enrolment has a pace.", Text::Small));
            }};
}

} // namespace

void writeAccrualSheet(PlanSheet& sheet) {
    const Form& form = sheet.form;
    sheet.title("Accrual", "With a pace, the design’s figures count time, pending outcomes and losses.");
    sheet.heading("Enrolment");
    sheet.sentence(
        FieldPath("timing"), [](const Trial& trial) { return paceSentence(trial) << " " << dropoutSentence(trial); },
        [&form](const Run& run) {
            if (run.term == Term::Pace)
                return paceEditor(form.trial(), run.part);
            return run.term == Term::Dropout ? dropoutEditor() : mostPatientsEditor();
        });
    sheet.command({"Add a change of pace", addChangeOfPace});
    bool first = true;
    for (std::size_t index = 0; index < form.trial().endpoints.size(); ++index) {
        // An event in time is known when it happens.
        if (takesKey(form.trial(), form.trial().endpoints[index], "planning_shape"))
            continue;
        if (std::exchange(first, false))
            sheet.heading("The wait for an outcome");
        sheet.sentence(
            {}, [=](const Trial& trial) { return delaySentence(trial, trial.endpoints[index]); },
            [=](const Run&) { return delayEditor(index); });
    }
}

} // namespace midcourse
