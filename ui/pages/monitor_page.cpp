#include "core/model/family.h"
#include "core/report/arms/arm_sections.h"
#include "core/report/arms/overview.h"
#include "core/report/catalogue.h"
#include "core/report/meeting/record_sections.h"
#include "core/report/meeting/shown_look.h"
#include "ui/figures/figure_view.h"
#include "ui/pages/monitor_sidebar.h"
#include "ui/pages/page.h"
#include "ui/widgets/advice_banner.h"
#include "ui/widgets/section_grid.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/tabs.h"

#include <QScrollArea>
#include <QStackedWidget>

namespace midcourse {
namespace {

std::optional<Section> primaryFigure(const TrialResults& results, const std::string& id) {
    auto section = results.byArm() ? composeArms(results, 0, id)
                                   : compose(Study(results.arms.front().results.endpoints.front()), id);
    if (section && results.trial->endpoints.size() > 1)
        section->title.insert(0, results.trial->endpoints.front().name + ": ");
    return section;
}

/// What a tab shows. A trial has the first only if it is more than one comparison or endpoint, and the second only if
/// it is judged by arm.
enum class Scope { WholeTrial, AllArms, Comparison };

class MonitorPage : public Page {
public:
    MonitorPage(Document& edited, bool simulated) : Page(edited), simulated_(simulated) {
        if (simulated)
            overview_->titleMark = details_->titleMark = whole_->titleMark = " (simulated)";
        else
            overview_->onCardAdded = [this](SectionCard& card) {
                card.figureView().onCutDragged = [this](std::size_t cut, double shown) { moveCut(cut, shown); };
            };
        grids_->addWidget(scrolling(overview_));
        grids_->addWidget(scrolling(details_));
        grids_->addWidget(scrolling(whole_));
        whole_->onCardAdded = [this](SectionCard& card) {
            card.setLeastPlotHeight(170);
            card.tableView().setLeastHeight(QWIDGETSIZE_MAX);
            card.tableView().onRowChosen([this, &card](std::size_t row) { openRow(card.section().id, row); });
        };
        arms_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        arms_->setMaximumWidth(260);
        armAdvice_->setContentsMargins(4, 0, 4, 4);
        auto* results = new QVBoxLayout;
        results->setSpacing(4);
        results->addWidget(banner_);
        results->addLayout(row({topics_, nullptr, progressOf(runner), arms_}));
        results->addWidget(armAdvice_);
        results->addWidget(grids_, 1);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(12, 10, 12, 10);
        layout->setSpacing(10);
        layout->addWidget(sidebar_);
        layout->addLayout(results, 1);
        connect(topics_, &QTabBar::currentChanged, this, [this] { refresh(); });
        connect(arms_, &QComboBox::currentIndexChanged, &document, &Document::selectArm);
        connect(&runner, &Runner::failed, this, [this](const QString& reason) {
            if (banner_->stale())
                banner_->setVerdict({{"No advice", Tone::Neutral, reason.toStdString()}});
        });
    }

private:
    /// Keeps the tabs and the choice of arm in step with the trial, and gives how many tabs come before the topics.
    int followTrial() {
        const Trial& trial = document.trial();
        const QSignalBlocker quietTabs(topics_);
        const QSignalBlocker quietArms(arms_);
        QStringList titles;
        if (hasOverview(trial))
            titles.append("Whole trial");
        if (isJudgedByArm(trial))
            titles.append("All arms");
        const int before = static_cast<int>(titles.size());
        // In the order of Topic.
        titles.append(
            {before > 0 ? "In depth" : "Overview", "Estimates", "Prediction", "Rules", "History", "Evidence"});
        if (topics_->count() != titles.size()) {
            topics_->setTitles(titles);
            topics_->setCurrentIndex(0);
        }
        QStringList names;
        for (std::size_t arm = 0; arm < judgedArms(trial); ++arm)
            names.append(qt(comparisonName(trial, arm)));
        if (std::exchange(armNames_, names) != names) {
            arms_->clear();
            arms_->addItems(names);
        }
        arms_->setCurrentIndex(static_cast<int>(document.arm()));
        return before;
    }

    std::vector<std::string> idsOf(Scope scope, Topic topic) const {
        if (scope == Scope::Comparison)
            return sectionIds(topic);
        if (scope == Scope::AllArms) {
            std::vector<std::string> ids = armSectionIds();
            ids.insert(ids.begin(), everyArmsDataId);
            return ids;
        }
        std::vector<std::string> ids(document.trial().endpoints.size());
        for (std::size_t endpoint = 0; endpoint < ids.size(); ++endpoint)
            ids[endpoint] = overviewId(endpoint);
        // The primary endpoint's figures take whatever room the tables leave.
        const Trial& trial = document.trial();
        if (!isJudgedByArm(trial))
            ids.insert(ids.end(), {"posterior", "path"});
        else
            ids.emplace_back("together");
        if (trial.endpoints.size() == 1 && (!trial.allocation.follow.empty() || !trial.opens.empty()))
            ids.emplace_back(trial.allocation.follow.empty() ? "timeline" : "shares");
        return ids;
    }

    void refresh() override {
        const int before = followTrial();
        const int tab = topics_->currentIndex();
        const Scope scope = tab < before ? static_cast<Scope>(tab) : Scope::Comparison;
        const auto topic = static_cast<Topic>(std::max(tab - before, 0));
        SectionGrid* grid = scope == Scope::Comparison && topic == Topic::Overview ? overview_ : details_;
        grid = scope == Scope::WholeTrial ? whole_ : grid;
        const bool oneOfSeveral = scope == Scope::Comparison && isJudgedByArm(document.trial());
        arms_->setVisible(oneOfSeveral && arms_->count() > 1);
        armAdvice_->setVisible(oneOfSeveral);
        sidebar_->showViewOptions(scope == Scope::Comparison);
        const std::vector<std::string> ids = idsOf(scope, topic);
        const bool shownBefore = std::exchange(shown_, grid) == grid;
        grids_->setCurrentIndex(grid == whole_ ? 2 : static_cast<int>(grid == details_));
        grid->whenEmpty =
            topic == Topic::Rules        ? "This endpoint has no stopping rule. The Plan page adds one."
            : topic == Topic::Prediction ? "This endpoint has no conclusion to predict. The Plan page adds one."
            : topic == Topic::Evidence   ? "Bayes factors and tests need data, and a value to set them against."
                                         : "There are no data yet.";
        grid->expect(ids, !document.valid() || !shownBefore);
        banner_->markStale(!document.valid());
        armAdvice_->setEnabled(document.valid());
        if (!document.valid())
            return;
        runner.run([this, grid, ids, scope, trial = document.snapshot(), look = document.look(), name = endpointName(),
                    chosen = document.arm(), lookView = lookView(), view = view_](const Runner::Post& post) {
            const ShownLook shown(*trial, look, lookView);
            const TrialResults& results = shown.results();
            const auto& endpoints = results.trial->endpoints;
            const std::size_t endpoint = std::ranges::find(endpoints, name, &Endpoint::name) - endpoints.begin();
            const ArmResults& arm = results.arms[placeAmong(results.trial->arms, *trial, chosen).value_or(0)];
            const Study study(arm.results.endpoints[endpoint], view);
            std::map<std::string, std::string> priors;
            for (const Prior& prior : study.endpoint().priors)
                priors[prior.name] = study.words().prior(prior);
            post([this, priors, verdict = shown.verdict(), own = results.byArm() ? armVerdict(results, arm) : Verdict{},
                  title = results.trial->arms[arm.arm]]() mutable {
                verdict.overall.headline.insert(0, simulated_ ? "Simulated: " : "");
                banner_->setVerdict(verdict);
                armAdvice_->setText(qt(title + " — " + own.headline + ". " + own.reason));
                sidebar_->describePriors(priors);
            });
            if (scope == Scope::WholeTrial) {
                for (std::size_t i = 0; i < ids.size(); ++i)
                    post([grid, id = ids[i],
                          section = i < endpoints.size()
                                        ? overviewSection(results, i)
                                        : primaryFigure(results, ids[i])] { grid->setSection(id, section); });
                return;
            }
            // The record is today's, also where the look is shown as it was locked.
            std::vector<std::string> others = ids;
            for (const Section& section : recordSections(*trial))
                if (std::erase(others, section.id) > 0)
                    post([grid, section] { grid->setSection(section.id, section); });
            if (std::erase(others, everyArmsDataId) > 0)
                post([grid, section = everyArmsDataSection(results, endpoint)] {
                    grid->setSection(everyArmsDataId, section);
                });
            if (scope == Scope::AllArms)
                SectionGrid::fill(grid, results, endpoint, others, post);
            else
                SectionGrid::fill(grid, study, others, post);
        });
    }

    void openRow(const std::string& id, std::size_t arm) {
        const std::vector<std::string> ids = idsOf(Scope::WholeTrial, {});
        const std::size_t endpoint = std::ranges::find(ids, id) - ids.begin();
        document.selectArm(arm);
        document.selectEndpoint(endpoint);
        topics_->setCurrentIndex(followTrial());
        topics_->setFocus();
    }

    const std::string& endpointName() const { return document.trial().endpoints[document.endpoint()].name; }

    /// An endpoint that was added after the lock has nothing to show as it was locked.
    LookView lookView() const {
        const Look* look = document.look() ? &document.trial().looks[*document.look()] : nullptr;
        const bool inLock = look && look->locked &&
                            std::ranges::count(look->locked->plan.endpoints, endpointName(), &Endpoint::name) > 0;
        return inLock ? document.lookView() : LookView::Revised;
    }

    void moveCut(std::size_t cut, double shown) {
        document.edit(
            "Move a cut",
            [&](Trial& trial) {
                Endpoint& endpoint = trial.endpoints[document.endpoint()];
                auto& cuts = endpoint.regions.cuts;
                const double value = Scale(endpoint).stored(shown);
                const Range support = makeModel(trial, endpoint)->traits().support;
                if (cut < cuts.size() && value > (cut == 0 ? support.low : cuts[cut - 1]) &&
                    value < (cut + 1 == cuts.size() ? support.high : cuts[cut + 1]))
                    cuts[cut] = value;
            },
            this);
    }

    bool simulated_;
    ViewOptions view_{.boundariesAsAdvised = true};
    MonitorSidebar* sidebar_ = new MonitorSidebar(document, simulated_, view_, [this] { refresh(); });
    AdviceBanner* banner_ = simulated_ ? new AdviceBanner("Advice on simulated data") : new AdviceBanner;
    Tabs* topics_ = new Tabs("Topic", {});
    QComboBox* arms_ = choiceBox("Arm", {});
    QStringList armNames_;
    Text* armAdvice_ = new Text;
    QStackedWidget* grids_ = new QStackedWidget;
    SectionGrid* overview_ = new SectionGrid(true);
    SectionGrid* details_ = new SectionGrid;
    SectionGrid* whole_ = new SectionGrid;
    SectionGrid* shown_ = nullptr;
};

} // namespace

Page* monitorPage(Document& document) {
    return new MonitorPage(document, false);
}

Page* simulatedMonitorPage(Document& document) {
    return new MonitorPage(document, true);
}

} // namespace midcourse
