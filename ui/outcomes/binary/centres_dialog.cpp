#include "ui/outcomes/binary/centres_dialog.h"

#include "core/model/family.h"
#include "core/model/validation.h"
#include "core/outcomes/shared/hierarchy/centres.h"
#include "core/outcomes/shared/hierarchy/hierarchy_sections.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/outcomes/shared/rows_editor.h"

#include <numeric>

namespace midcourse {
namespace {

class CentresDialog : public LiveDialog {
public:
    CentresDialog(QWidget* parent, TrialPtr trial, const DataPlace& place)
        : LiveDialog(parent, "Data by centre", "Keep the centres"), trial_(std::move(trial)), place_(place) {
        const Centres given = partOf<ByCentre>(place.in(*trial_)).centres.value_or(Centres{});
        std::vector<RowsEditor::Row> listed;
        listed.reserve(given.name.size());
        for (std::size_t i = 0; i < given.name.size(); ++i)
            listed.push_back({given.name[i], {1.0 * given.n[i], 1.0 * given.events[i]}});
        editor_ = new RowsEditor("Centre", {RowsEditor::count("Patients"), RowsEditor::count("With the outcome")},
                                 listed, [this] { recompute(); });
        standard_->setText(given.standard ? numberText(*given.standard, Units::percent()) : QString());
        spread_->set(given.heterogeneity.value_or(1), {logitHeterogeneities, true});
        spread_->setToolTip("The scale of the half-normal prior on the standard deviation of the centres’ logits.");
        const bool hasCut = trial_->arms.size() == 1 && !trial_->endpoints[place.endpoint].conclusions.empty();
        rows->addRow(new Text(trial_->arms.size() == 1 ? "The look’s counts become the totals of these rows."
                                                       : "Count both arms together; the rows must add up to the look.",
                              Text::Small));
        rows->addRow(editor_);
        rows->addRow(
            "Standard",
            row({standard_, word(hasCut ? "if blank, the aim’s cut" : "if blank, the overall rate", Text::Small),
                 nullptr}));
        rows->addRow("Prior spread", row({spread_, word("1 is cautious; less pools more", Text::Small), nullptr}));
        onAnyChange(this, [this] { recompute(); });
        recompute();
    }

    const Data& drafted() const { return drafted_; }

private:
    Data entered() {
        Data data = place_.in(*trial_);
        Centres& centres = partOf<ByCentre>(data).centres.emplace(Centres{});
        for (const auto& [name, numbers] : editor_->rows()) {
            centres.name.push_back(name);
            centres.n.push_back(static_cast<int>(numbers[0]));
            centres.events.push_back(static_cast<int>(numbers[1]));
        }
        if (centres.name.size() < 2)
            throw Unreadable("Type at least two centres, one in each row, or paste them from a spreadsheet.");
        if (!standard_->text().trimmed().isEmpty())
            centres.standard = standard_->value();
        if (spread_->value() != 1)
            centres.heterogeneity = spread_->value();
        const Size n{std::reduce(centres.n.begin(), centres.n.end())};
        const Size events{std::reduce(centres.events.begin(), centres.events.end())};
        if (trial_->arms.size() == 1 && (n != data.n || events != data.events)) {
            data.n = n;
            data.events = events;
            data.imported.reset();
        }
        return data;
    }

    void start() override {
        const Data data = entered();
        runner.run(
            [trial = trial_, place = place_, data] {
                std::vector<Problem> problems;
                checkCentres(data, Checker(problems));
                if (!problems.empty())
                    throw Refusal(std::move(problems));
                // Other looks may still be waiting for their own corrections.
                Trial edited = *trial;
                edited.looks = {{.data = {{edited.endpoints[place.endpoint].name, data}}}};
                requireValid(edited);
                const EndpointResults results(edited, place.endpoint, {});
                const Study study(results);
                return std::vector{*centresSection(study), *centreTableSection(study)};
            },
            [this, data](const std::vector<Section>& sections) {
                drafted_ = data;
                present(sections);
            });
    }

    TrialPtr trial_;
    DataPlace place_;
    RowsEditor* editor_ = nullptr;
    NumberEntry* standard_ = new NumberEntry("Standard", 0.5, Units::percent());
    NumberEntry* spread_ = new NumberEntry("Prior spread", 1);
    Data drafted_;
};

} // namespace

void editCentres(Document& document, QWidget* parent, const DataPlace& place) {
    CentresDialog dialog(parent, document.snapshot(), place);
    if (dialog.exec() == QDialog::Accepted)
        document.edit("Edit the centres", [&](Trial& trial) { place.in(trial) = dialog.drafted(); });
}

} // namespace midcourse
