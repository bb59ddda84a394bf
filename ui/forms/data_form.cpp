#include "ui/forms/data_form.h"

#include "core/decision/stage.h"
#include "core/model/family.h"
#include "core/model/keep_arms.h"
#include "core/model/row_form.h"
#include "core/report/arms/arm_words.h"
#include "ui/forms/count_grid.h"
#include "ui/forms/standing_form.h"
#include "ui/import/log_dialog.h"

#include <QDate>
#include <QGridLayout>

namespace midcourse {
namespace {

/// One arm's entry of a per-arm key. Entries that are all zero stay out of the file where the key is optional.
template <class Number>
Binding<Number> armValue(const DataPlace& place, const DataField& field, std::size_t arm) {
    const auto lens = std::get<DataLens<Number>>(field.numbers);
    return {[=](const Trial& trial) { return lens.read(place.in(trial))[arm]; },
            [=](Trial& trial, const Number& number) {
                Data& data = place.in(trial);
                PerArm<Number>& values = lens.edit(data);
                while (values.size() < field.width)
                    values.push_back({});
                values[arm] = number;
                if (values.total() == 0 && (field.key == "pending" || field.key == "lost" || field.key == "exposure"))
                    values = {};
                // Counts typed over a file's no longer come from it.
                data.imported.reset();
            }};
}

/// A mean from a file has more digits than its field has room for. The trial keeps them until the field is edited.
double fitted(double value) {
    constexpr int room = 7;
    const int before =
        static_cast<int>(QString::number(std::trunc(std::abs(value)), 'f', 0).size()) + (value < 0 ? 1 : 0);
    constexpr int leastDigits = 3;
    const double rounded = QString::number(value, 'f', std::max(room - before - 1, 0)).toDouble();
    const double coarse = QString::number(value, 'g', leastDigits).toDouble();
    return std::abs(rounded - value) <= std::abs(coarse - value) ? rounded : coarse;
}

QWidget* fieldFor(Form& form, const DataPlace& place, const DataField& field, std::size_t arm) {
    const QString name =
        qt(field.label +
           (field.width > 1 || isJudgedByArm(form.trial()) ? ", " + armsAt(form.trial(), place.look)[arm] : ""));
    const FieldPath path = place.path(form.trial()) / field.key;
    if (std::holds_alternative<DataLens<int>>(field.numbers))
        return form.count(name, path, armValue<int>(place, field, arm));
    const Binding<double> plain = armValue<double>(place, field, arm);
    return form.optionalNumber(name, path,
                               {[=](const Trial& trial) -> std::optional<double> {
                                    const double value = plain.get(trial);
                                    if (field.key == "exposure" && value == 0)
                                        return std::nullopt;
                                    return place.in(trial).imported ? fitted(value) : value;
                                },
                                [=](Trial& trial, const std::optional<double>& value) {
                                    plain.set(trial,
                                              value || field.key == "exposure" ? value.value_or(0) : readNumber({}));
                                }});
}

std::string briefLabel(const DataField& field) {
    const std::map<std::string_view, std::string> common{{"n", "Known"}, {"pending", "Due"}, {"lost", "Lost"}};
    return common.contains(field.key) ? common.at(field.key) : field.label;
}

/// Each arm has a row, beneath its name.
void addFieldsByArm(Form& form, QVBoxLayout& layout, const DataPlace& place, std::vector<DataField> fields) {
    const Trial& trial = form.trial();
    const auto& arms = armsAt(trial, place.look);
    std::erase_if(fields, [](const DataField& field) { return field.label.empty(); });
    if (fields.empty())
        return;
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(4);
    grid->setVerticalSpacing(2);
    for (int column = 0; DataField & field : fields) {
        field.width -= trial.arms.size() - arms.size();
        auto* heading = new Text(qt(fields.size() > 4 ? briefLabel(field) : field.label), Text::Small);
        heading->setAlignment(Qt::AlignBottom);
        QSizePolicy wrapping(QSizePolicy::Ignored, QSizePolicy::Preferred);
        wrapping.setHeightForWidth(true);
        heading->setSizePolicy(wrapping);
        heading->setToolTip(qt(field.label));
        grid->setColumnStretch(column, 1);
        grid->addWidget(heading, 0, column++);
    }
    const ArmSet closed = closedByLook(trial)[place.look];
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
        const auto own = placeAmong(arms, trial, arm);
        if (!own)
            continue;
        const int line = grid->rowCount();
        grid->addWidget(
            new Text(qt(trial.arms[arm] + (closed[arm] ? " (closed)" : "")), Text::Body, toneOfArm(trial, arm)), line,
            0, 1, -1);
        for (int column = 0; const DataField& field : fields) {
            if (*own >= field.width)
                continue;
            QWidget* entry = fieldFor(form, place, field, *own);
            entry->setMinimumWidth(44);
            entry->setMaximumWidth(QWIDGETSIZE_MAX);
            entry->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            grid->addWidget(entry, line + 1, column++);
        }
    }
    layout.addLayout(grid);
}

void addPlainFields(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    const Trial& trial = form.trial();
    const auto fields = makeModel(trial, trial.endpoints[place.endpoint])->traits().dataFields;
    if (isJudgedByArm(trial))
        return addFieldsByArm(form, layout, place, fields);
    const bool paired =
        std::ranges::any_of(fields, [](const DataField& field) { return field.width == 2 && !field.label.empty(); });
    std::vector<Text*> headings;
    for (std::size_t arm = 0; paired && arm < 2; ++arm)
        headings.push_back(new Text(qt(trial.arms[arm]), Text::Small, toneOfArm(trial, arm)));
    QGridLayout* grid = addGrid(layout, headings);
    for (const DataField& field : fields) {
        if (field.label.empty())
            continue;
        std::vector<QWidget*> entries;
        entries.reserve(field.width);
        for (std::size_t arm = 0; arm < field.width; ++arm)
            entries.push_back(fieldFor(form, place, field, arm));
        addLine(*grid, new Text(qt(field.label)), entries);
    }
}

Data latestData(const Trial& trial, const Endpoint& endpoint, std::size_t before) {
    for (std::size_t look = before; look-- > 0;)
        if (const Data* data = trial.looks[look].find(endpoint.name)) {
            Data copy = *data;
            copy.planned.reset();
            copy.both = {};
            copy.imported.reset();
            if (armsAt(trial, look).size() < trial.arms.size())
                keepArms(copy, endpoint, widening(armsAt(trial, look), trial));
            return copy;
        }
    return makeModel(trial, endpoint)->noData();
}

/// "Interim 3" follows "Interim 2".
std::string nextLabel(const Trial& trial) {
    const std::string count = " " + std::to_string(trial.looks.size());
    const std::string last = trial.looks.empty() ? "" : trial.looks.back().label;
    return (last.ends_with(count) ? last.substr(0, last.size() - count.size()) : "Look") + " " +
           std::to_string(trial.looks.size() + 1);
}

constexpr const char* dataFieldsName = "data fields";

} // namespace

void addDataFields(Form& form, QVBoxLayout& outer, const DataPlace& place) {
    auto* fields = new QWidget;
    fields->setObjectName(dataFieldsName);
    auto& layout = *new QVBoxLayout(fields);
    layout.setContentsMargins({});
    outer.addWidget(fields);
    if (form.trial().looks[place.look].locked) {
        auto* correct = new QCheckBox("Correct these locked data");
        QObject::connect(correct, &QCheckBox::toggled, fields, &QWidget::setEnabled);
        fields->setEnabled(false);
        outer.addWidget(correct);
    }
    const Trial& trial = form.trial();
    const Endpoint& endpoint = trial.endpoints[place.endpoint];
    if (!trial.looks[place.look].find(endpoint.name)) {
        layout.addWidget(new Text("This look has no new data for this endpoint.", Text::Small));
        layout.addWidget(form.action("Enter data", [=](Trial& edited) {
            const Endpoint& own = edited.endpoints[place.endpoint];
            edited.looks[place.look].data[own.name] = latestData(edited, own, place.look);
        }));
        return;
    }
    addPlainFields(form, layout, place);
    if (const auto own = formsOf(endpoint).dataRows)
        own(form, layout, place);
    layout.addWidget(form.messages(place.path(trial)));
    addStanding(form, outer, place);
}

std::string dataShape(const Document& document) {
    const Trial& trial = document.trial();
    const auto look = document.look();
    std::string shape = (look ? std::to_string(*look) : "-") + " " + std::string(spell(trial.allocation));
    if (look && trial.looks[*look].locked)
        shape += " locked " + std::to_string(trial.looks[*look].corrections.size());
    if (look && isJudgedByArm(trial))
        shape += closedByLook(trial)[*look].to_string();
    for (const std::string& arm : trial.arms)
        shape += "\n" + arm;
    for (const Endpoint& endpoint : trial.endpoints)
        shape += listText(levelsOf(endpoint));
    for (const Endpoint& endpoint : trial.endpoints)
        shape += "\n" + endpoint.name + std::string(spell(endpoint.type)) + std::string(spell(endpoint.measure)) +
                 (look && trial.looks[*look].find(endpoint.name) ? "+" : "-") +
                 std::to_string(endpointsBehind(trial, endpoint).size());
    return shape;
}

void addLook(Document& document, QWidget& page) {
    if (!document.trial().log.empty())
        return editLog(document, &page, true);
    document.edit("Add a look", [](Trial& trial) {
        Look look{nextLabel(trial), QDate::currentDate().toString(Qt::ISODate).toStdString(), {}};
        for (const Endpoint& endpoint : trial.endpoints)
            look.data[endpoint.name] = latestData(trial, endpoint, trial.looks.size());
        trial.looks.push_back(std::move(look));
    });
    for (const QWidget* fields : page.findChildren<QWidget*>(dataFieldsName))
        for (QLineEdit* entry : fields->findChildren<QLineEdit*>())
            if (entry->isVisible() && entry->isEnabled()) {
                entry->setFocus(Qt::TabFocusReason);
                return entry->selectAll();
            }
}

} // namespace midcourse
