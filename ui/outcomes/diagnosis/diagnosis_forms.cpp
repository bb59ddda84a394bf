#include "core/outcomes/diagnosis/diagnosis_keys.h"
#include "ui/forms/count_grid.h"
#include "ui/outcomes/shared/earlier_studies.h"
#include "ui/outcomes/shared/plan_rows.h"
#include "ui/outcomes/types.h"
#include <QFormLayout>

namespace midcourse {
namespace {

void diagnosisRows(Form& form, QFormLayout& rows, std::size_t index) {
    rows.addRow("The samples", new Text("1: the population, for the prevalence. 2: the ill. 3: the well."));
    addHinted(
        rows, "Expected rates",
        planList(form, index, "Expected rates", "planning_rates", &DiagnosisPlan::planningRates, 3, Units::percent()),
        "prevalence, sensitivity and false positive rate, to judge the design");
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

PriorEntry ratesEntry(const PriorContext& context) {
    return {"Beta shapes for each rate", [=](QFormLayout& rows, const std::function<void()>&) -> PriorReader {
                std::vector<std::function<BetaMixture()>> readers;
                readers.reserve(3);
                for (std::size_t i = 0; i < 3; ++i)
                    readers.push_back(addMixtureRows(rows, partOf<DiagnosisPrior>(context.current).rates[i],
                                                     diagnosisSamples[i].rate));
                return [=]() -> PriorRecipe {
                    const Prior prior{.parts = DiagnosisPrior{{readers[0](), readers[1](), readers[2]()}},
                                      .note = context.current.note};
                    return [prior] { return DraftPrior{prior}; };
                };
            }};
}

PriorEntry earlierTestsEntry(const PriorContext& context) {
    return earlierStudiesEntry(context, true, [context](QFormLayout& rows) {
        QComboBox* box =
            choiceBox("For the rate", {diagnosisSamples[0].rate, diagnosisSamples[1].rate, diagnosisSamples[2].rate});
        rows.addRow("For the rate", box);
        return [=]() -> Adoption {
            return [context, i = box->currentIndex()](const BorrowedPrior& result, const std::string& note) {
                Prior prior{.parts = context.current.parts, .note = diagnosisSamples[i].rate + (": " + note)};
                partOf<DiagnosisPrior>(prior).rates[i] = result.rate;
                return prior;
            };
        };
    });
}

} // namespace

TypeForms diagnosisForms() {
    return {diagnosisRows, addSamples,
            [](const PriorContext& context) { return std::vector{ratesEntry(context), earlierTestsEntry(context)}; }};
}

} // namespace midcourse
