#include "core/report/catalogue.h"
#include "core/report/search_sections.h"
#include "ui/dialogs/design_dialogs.h"
#include "ui/dialogs/simulated_trial_dialog.h"
#include "ui/forms/controls.h"
#include "ui/pages/page.h"
#include "ui/widgets/section_grid.h"
#include "ui/widgets/tabs.h"

#include <QScrollArea>

namespace midcourse {
namespace {

constexpr int compareTab = 3;

Section notice(const std::string& title, const std::string& sentence) {
    return {.id = "notice", .title = title, .sentences = {sentence}};
}

class PerformancePage : public Page {
public:
    explicit PerformancePage(Document& edited) : Page(edited) {
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(12, 4, 12, 10);
        layout->addLayout(row({endpoints_, nullptr}));
        layout->addLayout(
            row({topics_, nullptr, progressOf(runner), timetable_, single_, keep_, restore_, calibrate_, size_}));
        layout->addWidget(scrolling(grid_), 1);
        connect(topics_, &QTabBar::currentChanged, this, [this] { refresh(); });
        connect(timetable_, &QComboBox::currentIndexChanged, this, [this] { refresh(); });
        connect(&runner, &Runner::failed, this,
                [this](const QString& reason) { grid_->setSections({notice(noResultTitle, reason.toStdString())}); });
    }

private:
    /// The plan that was kept, if it is one for the selected endpoint as that is now measured.
    bool comparable() const {
        const std::size_t index = document.endpoint();
        const Endpoint& now = document.trial().endpoints[index];
        return kept_ && keptIndex_ == index && kept_->arms.size() == document.trial().arms.size() &&
               kept_->endpoints[index].name == now.name && kept_->endpoints[index].type == now.type &&
               kept_->endpoints[index].measure == now.measure;
    }

    void refresh() override {
        const Endpoint& endpoint = document.trial().endpoints[document.endpoint()];
        const bool judgeable = canBeJudged(document.trial(), endpoint);
        const bool comparing = topics_->currentIndex() == compareTab;
        calibrate_->setEnabled(canCalibrate(document));
        size_->setEnabled(canFindSampleSize(document));
        for (QWidget* action : {keep_, restore_})
            action->setEnabled(judgeable && document.valid());
        single_->setEnabled(document.valid() && canBeJudged(document.trial(), document.trial().endpoints.front()));
        single_->setVisible(!comparing);
        endpoints_->setVisible(document.trial().endpoints.size() > 1);
        timetable_->setVisible(!document.trial().looks.empty() && !comparing && !isJudgedByArm(document.trial()));
        keep_->setVisible(comparing);
        restore_->setVisible(comparing && comparable());
        runner.cancel();
        if (!document.valid())
            return grid_->markStale(true);
        if (!judgeable)
            return grid_->setSections(
                {notice("No design to judge yet", "Give this endpoint its looks and a conclusion on the Plan page.")});
        if (comparing)
            return compare();
        const auto ids = sectionIds(static_cast<Topic>(static_cast<int>(Topic::Performance) + topics_->currentIndex()));
        grid_->whenEmpty = topics_->currentIndex() == 1
                               ? "The plan has no interim look with a rule, so every trial runs to its end."
                               : "These figures are given for the primary endpoint.";
        grid_->expect(ids);
        runner.run([grid = grid_, ids, trial = document.snapshot(), index = document.endpoint(),
                    actual = timetable_->currentIndex() == 1 && !timetable_->isHidden()](const Runner::Post& post) {
            Study study(*trial, index, {.actualLooks = actual});
            study.sharpen([&] { SectionGrid::fill(grid, study, ids, post); });
        });
    }

    void compare() {
        if (!comparable())
            return grid_->setSections(
                {notice("Compare two plans", "Keep this plan, then change it on the Plan page or calibrate it. Both "
                                             "plans will stand here side by side.")});
        grid_->markStale();
        runner.run(
            [kept = kept_, trial = document.snapshot(), index = keptIndex_] {
                return comparisonSections(Study(*kept, index), "Kept plan", Study(*trial, index), "Current plan");
            },
            [this](const std::vector<Section>& sections) { grid_->setSections(sections); });
    }

    TrialPtr kept_;
    std::size_t keptIndex_ = 0;
    Tabs* endpoints_ = endpointTabs();
    Tabs* topics_ = new Tabs("Topic", {"Errors and power", "Stopping", "Bias and coverage", "Compare plans"});
    QComboBox* timetable_ = choiceBox("Looks", {"Looks as planned", "Looks as they were held"});
    SectionGrid* grid_ = new SectionGrid;
    QPushButton* calibrate_ = button("Calibrate…", [this] { yieldTo([this] { calibrateDesign(document, this); }); });
    QPushButton* size_ = button("Sample size…", [this] { yieldTo([this] { findSampleSize(document, this); }); });
    QPushButton* single_ = button("Open a simulated trial…",
                                  [this] { yieldTo([this] { showSimulatedTrials(document.snapshot(), this); }); });
    QPushButton* keep_ = button("Keep this plan", [this] {
        kept_ = document.snapshot();
        keptIndex_ = document.endpoint();
        refresh();
    });
    QPushButton* restore_ = button("Adopt the kept plan", [this] {
        document.edit("Adopt the kept plan", [this](Trial& trial) {
            trial.endpoints[keptIndex_] = kept_->endpoints[keptIndex_];
            if (keptIndex_ == 0)
                trial.allocation = kept_->allocation;
            // A new sample size moves the limit on patients with it.
            if (keptIndex_ == 0 && trial.timing && kept_->timing)
                trial.timing->patients = kept_->timing->patients;
        });
    });
};

} // namespace

Page* performancePage(Document& document) {
    return new PerformancePage(document);
}

} // namespace midcourse
