#include "core/outcomes/table/table_words.h"
#include "ui/outcomes/shared/centres_dialog.h"
#include "ui/outcomes/shared/table_priors.h"

#include <QFormLayout>
#include <QGridLayout>

namespace midcourse {
namespace {

/// The rare cells in the order that their implications are offered.
constexpr std::array offeredCells{2, 3, 1, 4};

void endpointRows(Form& form, QFormLayout& rows, std::size_t index) {
    if (form.trial().endpoints[index].type == EndpointType::Diagnosis)
        rows.addRow("The samples", new Text("1: the population, for the prevalence. 2: the ill. 3: the well."));
    if (form.trial().endpoints[index].type != EndpointType::Table)
        return;
    const FieldPath path = endpointPath(index);
    const auto attribute = [&](const char* name, std::size_t i) {
        return form.text(name, path / "attributes",
                         {[=](const Trial& trial) { return attributesOf(trial.endpoints[index])[i]; },
                          [=](Trial& trial, const std::string& text) {
                              if (text.empty())
                                  throw Unreadable("is needed");
                              auto names = attributesOf(trial.endpoints[index]);
                              names[i] = text;
                              trial.endpoints[index].table.attributes = {names[0], names[1]};
                          }});
    };
    rows.addRow("The two facts", row({attribute("First fact", 0), word("and"), attribute("Second fact", 1)}));
    if (form.trial().arms.size() == 2)
        rows.addRow(
            "The arms differ in",
            row({form.choice("Index", path / "index", {"implication", "equivalence", "paired difference"},
                             {[=](const Trial& trial) { return static_cast<int>(indexOf(trial.endpoints[index])); },
                              [=](Trial& trial, int choice) {
                                  trial.endpoints[index].table.index = static_cast<TableIndex>(choice);
                              }}),
                 nullptr}));
    const auto isImplication = [=](const Trial& trial) {
        return indexOf(trial.endpoints[index]) == TableIndex::Implication;
    };
    QComboBox* claim =
        form.choice("The claim", path / "rare_cell",
                    [=](const Trial& trial) {
                        QStringList claims;
                        for (const int cell : offeredCells)
                            claims.append(qt(implicationName(trial.endpoints[index], cell - 1)));
                        return isImplication(trial) ? claims : QStringList{qt(indexName(trial.endpoints[index]))};
                    },
                    {[=](const Trial& trial) {
                         const auto cell = trial.endpoints[index].table.rareCell;
                         return !isImplication(trial) ? 0
                                : cell ? static_cast<int>(std::ranges::find(offeredCells, *cell) - offeredCells.begin())
                                       : -1;
                     },
                     [=](Trial& trial, int choice) { trial.endpoints[index].table.rareCell = offeredCells[choice]; }});
    form.onRefresh([=, &form] { claim->setEnabled(isImplication(form.trial())); });
    rows.addRow("The claim", row({claim, nullptr}));
}

QGridLayout* addGrid(QVBoxLayout& layout, const std::vector<Text*>& headings) {
    auto* grid = new QGridLayout;
    grid->setSpacing(5);
    grid->setColumnStretch(0, 1);
    for (int i = 0; i < std::ssize(headings); ++i) {
        headings[i]->setAlignment(Qt::AlignHCenter | Qt::AlignBottom);
        headings[i]->setMaximumWidth(92);
        grid->addWidget(headings[i], 0, i + 1);
    }
    layout.addLayout(grid);
    return grid;
}

void addLine(QGridLayout& grid, Text* label, const std::vector<QWidget*>& fields) {
    const int line = grid.rowCount();
    label->setMinimumWidth(40);
    grid.addWidget(label, line, 0);
    for (int i = 0; i < std::ssize(fields); ++i)
        grid.addWidget(fields[i], line, i + 1, Qt::AlignRight);
}

/// One of `width` counts. Where they are optional, zeros stay out of the file.
Binding<int> countOf(const DataPlace& place, PerArm<int> Data::* key, std::size_t i, std::size_t width) {
    return {[=](const Trial& trial) { return (place.in(trial).*key)[i]; },
            [=](Trial& trial, int count) {
                PerArm<int>& counts = place.in(trial).*key;
                counts = counts.empty() ? Size::filled(width) : counts;
                counts[i] = count;
                if (counts.total() == 0 && (key == &Data::pending || key == &Data::lost))
                    counts = {};
            }};
}

void addCells(Form& form, QVBoxLayout& layout, const DataPlace& place, std::size_t arm) {
    const bool two = form.trial().arms.size() == 2;
    const std::string armName = form.trial().arms[arm];
    const std::vector columns{new Text({}, Text::Small), new Text({}, Text::Small)};
    const std::vector lines{new Text, new Text};
    QGridLayout* grid = addGrid(layout, columns);
    if (two)
        grid->addWidget(new Text(qt(armName), Text::Small, arm == 0 ? Tone::FirstArm : Tone::SecondArm), 0, 0,
                        Qt::AlignBottom);
    std::vector<QWidget*> boxes;
    boxes.reserve(4);
    for (std::size_t cell = 0; cell < 4; ++cell)
        boxes.push_back(form.count("the table", place.path(form.trial()) / (arm == 0 ? "cells" : "control_cells"),
                                   member<int>([=](auto& trial) -> auto& {
                                       auto& table = place.in(trial).table;
                                       return (arm == 0 ? table.cells : table.controlCells)[cell];
                                   })));
    addLine(*grid, lines[0], {boxes[0], boxes[1]});
    addLine(*grid, lines[1], {boxes[2], boxes[3]});
    form.onRefresh([=, &form] {
        const Endpoint& endpoint = form.trial().endpoints[place.endpoint];
        for (std::size_t i = 0; i < 2; ++i) {
            lines[i]->setText(qt(capitalised(attributeName(endpoint, 0, i == 0))));
            columns[i]->setText(qt(capitalised(attributeName(endpoint, 1, i == 0))));
        }
        for (std::size_t cell = 0; cell < 4; ++cell)
            boxes[cell]->setAccessibleName(qt(cellName(endpoint, cell) + (two ? ", " + armName : "")));
    });
    const auto aside = [&](const char* name, const char* key, PerArm<int> Data::* counts) {
        QWidget* box = form.count(name + qt(two ? ", " + armName : ""), place.path(form.trial()) / key,
                                  countOf(place, counts, arm, two ? 2 : 1));
        layout.addLayout(row({word(name), nullptr, box}));
    };
    aside("Outcome pending", "pending", &Data::pending);
    if (place.roomy)
        aside("Lost for good", "lost", &Data::lost);
}

void addSamples(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    QGridLayout* grid = addGrid(layout, {new Text("Yes", Text::Small), new Text("Out of", Text::Small)});
    for (std::size_t i = 0; i < 3; ++i) {
        const QString name = diagnosisSamples[i].counted;
        const FieldPath path = place.path(form.trial());
        addLine(*grid, new Text(name),
                {form.count(name, path / "events", countOf(place, &Data::events, i, 3)),
                 form.count(name + ", out of", path / "n", countOf(place, &Data::n, i, 3))});
    }
}

void addCentres(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    QPushButton* edit = button("By centre…", [=, &form] { editCentres(form.document(), form.window(), place); });
    QWidget* remove = form.remover("Remove the centres", [=](Trial& trial) { place.in(trial).table.centres.reset(); });
    Text* count = word({}, Text::Small);
    for (QWidget* widget : std::initializer_list<QWidget*>{edit, count, remove})
        widget->setParent(&form);
    layout.addLayout(row({edit, count, remove, nullptr}));
    form.onRefresh([=, &form] {
        const auto& centres = place.in(form.trial()).table.centres;
        edit->setVisible(centres || place.roomy);
        remove->setVisible(centres.has_value());
        count->say(centres ? qt(countText(std::ssize(centres->name), "centre")) : QString());
    });
}

void dataRows(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    const EndpointType type = form.trial().endpoints[place.endpoint].type;
    for (std::size_t arm = 0; type == EndpointType::Table && arm < form.trial().arms.size(); ++arm)
        addCells(form, layout, place, arm);
    if (type == EndpointType::Diagnosis)
        addSamples(form, layout, place);
    if (type == EndpointType::Binary)
        addCentres(form, layout, place);
}

} // namespace

FamilyForms tableForms() {
    return {endpointRows, dataRows, tablePriorEntries};
}

} // namespace midcourse
