#include "core/outcomes/table/table_words.h"

#include "core/report/arms/arm_words.h"
#include "ui/forms/count_grid.h"
#include "ui/outcomes/shared/plan_rows.h"
#include "ui/outcomes/types.h"
#include <QFormLayout>
#include <QGridLayout>

namespace midcourse {
namespace {

/// The rare cells in the order that their implications are offered.
constexpr std::array offeredCells{2, 3, 1, 4};

void tableRows(Form& form, QFormLayout& rows, std::size_t index) {
    const FieldPath path = endpointPath(index);
    const auto attribute = [&](const char* name, std::size_t i) {
        return form.text(name, path / "attributes",
                         {[=](const Trial& trial) { return attributesOf(trial.endpoints[index])[i]; },
                          [=](Trial& trial, const std::string& text) {
                              if (text.empty())
                                  throw Unreadable("is needed");
                              auto names = attributesOf(trial.endpoints[index]);
                              names[i] = text;
                              partOf<TablePlan>(trial.endpoints[index]).attributes = {names[0], names[1]};
                          }});
    };
    rows.addRow("The two facts", row({attribute("First fact", 0), word("and"), attribute("Second fact", 1)}));
    if (hasControl(form.trial()))
        rows.addRow(
            "The arms differ in",
            row({form.choice("Index", path / "index", {"implication", "equivalence", "paired difference"},
                             {[=](const Trial& trial) { return static_cast<int>(indexOf(trial.endpoints[index])); },
                              [=](Trial& trial, int choice) {
                                  partOf<TablePlan>(trial.endpoints[index]).index = static_cast<TableIndex>(choice);
                              }}),
                 nullptr}));
    const auto isImplication = [=](const Trial& trial) {
        return indexOf(trial.endpoints[index]) == TableIndex::Implication;
    };
    QComboBox* claim = form.choice(
        "The claim", path / "rare_cell",
        [=](const Trial& trial) {
            QStringList claims;
            for (const int cell : offeredCells)
                claims.append(qt(implicationName(trial.endpoints[index], cell - 1)));
            return isImplication(trial) ? claims : QStringList{qt(indexName(trial.endpoints[index]))};
        },
        {[=](const Trial& trial) {
             const auto cell = partOf<TablePlan>(trial.endpoints[index]).rareCell;
             return !isImplication(trial) ? 0
                    : cell ? static_cast<int>(std::ranges::find(offeredCells, *cell) - offeredCells.begin())
                           : -1;
         },
         [=](Trial& trial, int choice) { partOf<TablePlan>(trial.endpoints[index]).rareCell = offeredCells[choice]; }});
    form.onRefresh([=, &form] { claim->setEnabled(isImplication(form.trial())); });
    rows.addRow("The claim", row({claim, nullptr}));
    addHinted(
        rows, "Expected cells",
        planList(form, index, "Expected cells", "planning_cells", &TablePlan::planningCells, 4, Units::positive()),
        "counts with both facts, the first alone, the second alone and neither, to judge the design");
}

void addCells(Form& form, QVBoxLayout& layout, const DataPlace& place, std::size_t arm) {
    const auto& arms = armsAt(form.trial(), place.look);
    const bool two = arms.size() > 1;
    const bool control = hasControl(form.trial()) && arm + 1 == arms.size();
    const std::string armName = arms[arm];
    const std::vector columns{new Text({}, Text::Small), new Text({}, Text::Small)};
    const std::vector lines{new Text, new Text};
    QGridLayout* grid =
        addGrid(layout, columns, two ? new Text(qt(armName), Text::Small, toneOfArm(form.trial(), arm)) : nullptr);
    std::vector<QWidget*> boxes;
    boxes.reserve(4);
    for (std::size_t cell = 0; cell < 4; ++cell)
        boxes.push_back(form.count("the table", place.path(form.trial()) / (control ? "control_cells" : "cells"),
                                   member<int>([=](auto& trial) -> auto& {
                                       auto& table = partOf<TableData>(place.in(trial));
                                       return control ? table.controlCells[cell] : table.cells[4 * arm + cell];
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
                                  countOf(place, counts, arm, arms.size()));
        layout.addLayout(row({word(name), nullptr, box}));
    };
    aside("Outcome pending", "pending", &Data::pending);
    if (place.roomy)
        aside("Lost to follow-up", "lost", &Data::lost);
}

void tableDataRows(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    for (std::size_t arm = 0; arm < armsAt(form.trial(), place.look).size(); ++arm)
        addCells(form, layout, place, arm);
}

PriorEntry weightsEntry(const PriorContext& context) {
    const std::size_t arms = hasControl(*context.trial) ? 2 : 1;
    const std::array names{judgedArms(*context.trial) > 1 ? "Each arm" : context.trial->arms.front(),
                           context.trial->arms.back()};
    std::vector<PriorField> fields;
    for (std::size_t arm = 0; arm < arms; ++arm)
        for (std::size_t cell = 0; cell < 4; ++cell)
            fields.push_back({qt((arms == 2 ? names[arm] + ": " : "") + cellName(context.endpoint(), cell)),
                              dirichletOf(context.current, arm).weights[cell],
                              {{0, infinity}, true}});
    return numbersEntry(
        "Patients’ worth in each cell (Dirichlet)", fields,
        [note = context.current.note](const std::vector<double>& values) {
            Prior prior{.parts = TablePrior{Dirichlet{{values.begin(), values.begin() + 4}}}, .note = note};
            if (const Dirichlet second{{values.end() - 4, values.end()}}; second != partOf<TablePrior>(prior).cells)
                partOf<TablePrior>(prior).controlCells = second;
            return prior;
        });
}

PriorEntry tablePresetEntry() {
    return {"A standard prior", [](QFormLayout& rows, const std::function<void()>&) -> PriorReader {
                QComboBox* box = choiceBox("Standard prior", {"Jeffreys: ½ in each cell", "Uniform: 1 in each cell",
                                                              "1 where the two agree", "1 where the two disagree"});
                rows.addRow("Standard prior", box);
                return [box]() -> PriorRecipe {
                    return [choice = box->currentIndex()] {
                        const double agree = std::array{0.5, 1.0, 1.0, 0.0}[choice];
                        const double disagree = std::array{0.5, 1.0, 0.0, 1.0}[choice];
                        return DraftPrior{
                            {.parts = TablePrior{Dirichlet{{agree, disagree, disagree, agree}}},
                             .note = choice < 2 ? "Adds almost nothing to the data" : "One end of the ignorance zone"}};
                    };
                };
            }};
}

} // namespace

TypeForms tableForms() {
    return {tableRows, tableDataRows,
            [](const PriorContext& context) { return std::vector{weightsEntry(context), tablePresetEntry()}; }};
}

} // namespace midcourse
