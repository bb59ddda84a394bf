#include "ui/outcomes/shared/table_priors.h"

#include "core/model/family.h"
#include "core/outcomes/shared/hierarchy/hierarchy_sections.h"
#include "core/outcomes/table/table_words.h"
#include "ui/outcomes/shared/rows_editor.h"
#include "ui/widgets/basics.h"

#include <QFormLayout>

namespace midcourse {
namespace {

/// Makes the endpoint's prior from what was borrowed. It runs off the window's thread.
using Adoption = std::function<Prior(const BorrowedPrior&, const std::string& note)>;

constexpr std::array heterogeneities{0.0625, 0.125, 0.25, 0.5, 1.0};

PriorEntry weightsEntry(const PriorContext& context) {
    const std::size_t arms = context.trial->arms.size();
    std::vector<PriorField> fields;
    for (std::size_t arm = 0; arm < arms; ++arm)
        for (std::size_t cell = 0; cell < 4; ++cell)
            fields.push_back(
                {qt((arms == 2 ? context.trial->arms[arm] + ": " : "") + cellName(context.endpoint(), cell)),
                 dirichletOf(context.current, arm).weights[cell],
                 {{0, infinity}, true}});
    return numbersEntry("Patients’ worth in each cell (Dirichlet)", fields,
                        [note = context.current.note](const std::vector<double>& values) {
                            Prior prior{.table = {.cells = Dirichlet{{values.begin(), values.begin() + 4}}},
                                        .note = note};
                            if (const Dirichlet second{{values.end() - 4, values.end()}}; second != prior.table.cells)
                                prior.table.controlCells = second;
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
                            {.table = {.cells = Dirichlet{{agree, disagree, disagree, agree}}},
                             .note = choice < 2 ? "Lets the data speak" : "One end of the ignorance zone"}};
                    };
                };
            }};
}

PriorEntry ratesEntry(const PriorContext& context) {
    return {"Beta shapes for each rate", [=](QFormLayout& rows, const std::function<void()>&) -> PriorReader {
                std::vector<std::function<BetaMixture()>> readers;
                readers.reserve(3);
                for (std::size_t i = 0; i < 3; ++i)
                    readers.push_back(addMixtureRows(rows, context.current.table.rates[i], diagnosisSamples[i].rate));
                return [=]() -> PriorRecipe {
                    const Prior prior{.table = {.rates = {readers[0](), readers[1](), readers[2]()}},
                                      .note = context.current.note};
                    return [prior] { return DraftPrior{prior}; };
                };
            }};
}

/// Adds the choice of where the borrowed prior goes, if there is one, and returns its reader.
std::function<Adoption()> addDestination(QFormLayout& rows, const PriorContext& context) {
    if (context.endpoint().type == EndpointType::Binary) {
        const auto arm = addArmChoice(rows, context);
        // It is the control arm that earlier studies usually share.
        if (auto* box = rows.parentWidget()->findChild<QComboBox*>())
            box->setCurrentIndex(box->count() - 1);
        return [=]() -> Adoption {
            return [context, chosen = arm()](const BorrowedPrior& result, const std::string& note) {
                return withRatePrior(context, chosen, result.rate, note);
            };
        };
    }
    if (context.endpoint().type == EndpointType::Diagnosis) {
        QComboBox* box =
            choiceBox("For the rate", {diagnosisSamples[0].rate, diagnosisSamples[1].rate, diagnosisSamples[2].rate});
        rows.addRow("For the rate", box);
        return [=]() -> Adoption {
            return [context, i = box->currentIndex()](const BorrowedPrior& result, const std::string& note) {
                Prior prior{.table = context.current.table, .note = diagnosisSamples[i].rate + (": " + note)};
                prior.table.rates[i] = result.rate;
                return prior;
            };
        };
    }
    return []() -> Adoption {
        return [](const BorrowedPrior& result, const std::string& note) {
            return Prior{.effect = result.effect, .note = note};
        };
    };
}

std::vector<EarlierStudy> studiesIn(const RowsEditor& editor, bool rates, bool ratio) {
    std::vector<EarlierStudy> studies;
    for (const auto& [name, numbers] : editor.rows()) {
        EarlierStudy& study = studies.emplace_back(EarlierStudy{name, static_cast<int>(numbers[0])});
        if (rates) {
            study.events = static_cast<int>(numbers[1]);
        } else {
            study.estimate = ratio ? std::log(numbers[1]) : numbers[1];
            study.se = numbers[2];
        }
    }
    if (studies.empty())
        throw Unreadable("Type the earlier studies, one in each row, or paste them from a spreadsheet.");
    return studies;
}

PriorEntry earlierStudiesEntry(const PriorContext& context, bool rates) {
    const bool ratio = !rates && isRatio(context.endpoint().measure);
    return {"From earlier studies", [=](QFormLayout& rows, const std::function<void()>& changed) -> PriorReader {
                const auto destination = addDestination(rows, context);
                std::vector columns{RowsEditor::count("Patients"), RowsEditor::count("With the outcome")};
                if (!rates)
                    columns = {columns.front(),
                               {ratio ? "Ratio" : "Estimate", ratio ? Units::positive() : Units()},
                               {ratio ? "SE of its log" : "Standard error", Units::positive()}};
                auto* editor = new RowsEditor("Study", columns, {}, changed);
                QComboBox* differ = choiceBox("Studies may differ", {"slightly", "moderately", "substantially",
                                                                     "greatly (a cautious choice)", "very greatly"});
                differ->setCurrentIndex(3);
                auto* vague =
                    new NumberEntry("Weight of the vague part", Borrowing().vagueWeight, Units::percent(true));
                vague->setToolTip("The chance that the new study is unlike the earlier ones.");
                rows.addRow(editor);
                rows.addRow("Studies may differ", differ);
                rows.addRow("Weight of the vague part", vague);
                return [=]() -> PriorRecipe {
                    const Borrowing borrowing{rates, studiesIn(*editor, rates, ratio),
                                              heterogeneities[differ->currentIndex()], vague->value()};
                    return [borrowing, ratio, adopt = destination()] {
                        const BorrowedPrior result = borrow(borrowing);
                        return DraftPrior{adopt(result, borrowingNote(borrowing, ratio)),
                                          {borrowingSection(borrowing, result, ratio)}};
                    };
                };
            }};
}

} // namespace

std::vector<PriorEntry> tablePriorEntries(const PriorContext& context) {
    const EndpointType type = context.endpoint().type;
    if (type == EndpointType::Table)
        return {weightsEntry(context), tablePresetEntry()};
    if (type == EndpointType::Diagnosis)
        return {ratesEntry(context), earlierStudiesEntry(context, true)};
    if (type == EndpointType::Binary)
        return {earlierStudiesEntry(context, true)};
    if (std::ranges::count(makeModel(*context.trial, context.endpoint())->traits().priorKeys, "effect") > 0)
        return {earlierStudiesEntry(context, false)};
    return {};
}

} // namespace midcourse
