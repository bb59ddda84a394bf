#include "ui/outcomes/shared/earlier_studies.h"
#include "core/outcomes/shared/hierarchy/hierarchy_sections.h"
#include "ui/outcomes/shared/rows_editor.h"
#include "ui/widgets/basics.h"
#include <QFormLayout>

namespace midcourse {
namespace {

constexpr std::array heterogeneities{0.0625, 0.125, 0.25, 0.5, 1.0};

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

} // namespace

PriorEntry earlierStudiesEntry(const PriorContext& context, bool rates, const AddDestination& addDestination) {
    const bool ratio = !rates && isRatio(context.endpoint().measure);
    return {earlierStudiesTitle, [=](QFormLayout& rows, const std::function<void()>& changed) -> PriorReader {
                const auto destination = addDestination(rows);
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

} // namespace midcourse
