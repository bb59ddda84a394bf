#include "core/model/family.h"
#include "core/report/catalogue.h"
#include "core/report/meeting/record_sections.h"
#include "core/report/meeting/shown_look.h"
#include "ui/figures/figure_view.h"
#include "ui/pages/monitor_sidebar.h"
#include "ui/pages/page.h"
#include "ui/widgets/advice_banner.h"
#include "ui/widgets/section_grid.h"
#include "ui/widgets/tabs.h"

#include <QScrollArea>
#include <QStackedWidget>

namespace midcourse {
namespace {

class MonitorPage : public Page {
public:
    MonitorPage(Document& edited, bool simulated) : Page(edited), simulated_(simulated) {
        if (simulated)
            overview_->titleMark = details_->titleMark = " (simulated)";
        else
            overview_->onCardAdded = [this](SectionCard& card) {
                card.figureView().onCutDragged = [this](std::size_t cut, double shown) { moveCut(cut, shown); };
            };
        grids_->addWidget(scrolling(overview_));
        grids_->addWidget(scrolling(details_));
        auto* results = new QVBoxLayout;
        results->setSpacing(4);
        results->addWidget(banner_);
        results->addLayout(row({topics_, nullptr, progressOf(runner)}));
        results->addWidget(grids_, 1);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(12, 10, 12, 10);
        layout->setSpacing(10);
        layout->addWidget(sidebar_);
        layout->addLayout(results, 1);
        connect(topics_, &QTabBar::currentChanged, this, [this] { refresh(); });
        connect(&runner, &Runner::failed, this, [this](const QString& reason) {
            if (banner_->stale())
                banner_->setVerdict({{"No advice", Tone::Neutral, reason.toStdString()}});
        });
    }

private:
    void refresh() override {
        const auto topic = static_cast<Topic>(topics_->currentIndex());
        SectionGrid* grid = topic == Topic::Overview ? overview_ : details_;
        const std::vector<std::string> ids = sectionIds(topic);
        const bool shownBefore = std::exchange(shown_, grid) == grid;
        grids_->setCurrentIndex(topic == Topic::Overview ? 0 : 1);
        grid->expect(ids, !document.valid() || !shownBefore);
        banner_->markStale(!document.valid());
        if (!document.valid())
            return;
        runner.run([this, grid, ids, trial = document.snapshot(), look = document.look(), name = endpointName(),
                    lookView = lookView(), view = view_](const Runner::Post& post) {
            const ShownLook shown(*trial, look, lookView);
            const auto& endpoints = shown.results().endpoints;
            const Study study(
                *std::ranges::find_if(endpoints, [&](const auto& each) { return each.endpoint().name == name; }), view);
            std::map<std::string, std::string> priors;
            for (const Prior& prior : study.endpoint().priors)
                priors[prior.name] = study.words().prior(prior);
            post([this, priors, verdict = shown.verdict()]() mutable {
                verdict.overall.headline.insert(0, simulated_ ? "Simulated: " : "");
                banner_->setVerdict(verdict);
                sidebar_->describePriors(priors);
            });
            // The record is today's, also where the look is shown as it was locked.
            std::vector<std::string> others = ids;
            for (const Section& section : recordSections(*trial))
                if (std::erase(others, section.id) > 0)
                    post([grid, section] { grid->setSection(section.id, section); });
            SectionGrid::fill(grid, study, others, post);
        });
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
    ViewOptions view_;
    MonitorSidebar* sidebar_ = new MonitorSidebar(document, simulated_, view_, [this] { refresh(); });
    AdviceBanner* banner_ = simulated_ ? new AdviceBanner("Advice on simulated data") : new AdviceBanner;
    // In the order of Topic.
    Tabs* topics_ = new Tabs("Topic", {"Overview", "Estimates", "Prediction", "Rules", "History", "Evidence"});
    QStackedWidget* grids_ = new QStackedWidget;
    SectionGrid* overview_ = new SectionGrid(true);
    SectionGrid* details_ = new SectionGrid;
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
