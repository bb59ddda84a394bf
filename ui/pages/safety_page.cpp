#include "core/conduct/watched_events.h"
#include "core/report/conduct/conduct_study.h"
#include "core/report/numbers.h"
#include "ui/forms/controls.h"
#include "ui/import/import_dialog.h"
#include "ui/pages/look_view_choice.h"
#include "ui/pages/page.h"
#include "ui/widgets/section_grid.h"
#include "ui/widgets/side_button.h"
#include "ui/widgets/table_view.h"

#include <QCheckBox>
#include <QMenu>
#include <QScrollArea>

namespace midcourse {
namespace {

/// The study with all that it refers to.
struct StudiedLook {
    StudiedLook(TrialPtr of, std::optional<std::size_t> at, LookView as)
        : trial(std::move(of)), look(at), view(as), locked(lockedTrialToShow(*trial, look, view)),
          study(locked ? *locked : *trial, look) {}

    TrialPtr trial;
    std::optional<std::size_t> look;
    LookView view;
    std::optional<Trial> locked;
    ConductStudy study;
};

Section whyNothing(const ConductStudy& study, ConductTopic topic) {
    const auto notice = [](const char* title, const char* sentence) {
        return Section{.id = "notice", .title = title, .sentences = {sentence}};
    };
    if (!study.conduct())
        return notice("No table of patients has been read yet",
                      "Import the folder of a data cut. This page needs a table with a row for each patient, such as "
                      "CDISC’s ADSL, and for safety one with a row for each adverse event, such as ADAE.");
    if (topic <= ConductTopic::Serious && !study.safety())
        return notice("No table of adverse events has been read for this look",
                      "Import the folder of the data cut, and choose their table under “The adverse events”.");
    if (topic == ConductTopic::NewEvents)
        return notice("There is nothing to compare with", "No earlier look has a table of adverse events.");
    return notice("The tables do not give this", "Import the data cut again, and choose the columns for it.");
}

class SafetyPage : public Page {
public:
    explicit SafetyPage(Document& edited) : Page(edited) {
        auto* side = new Card;
        side->setFixedWidth(14 * fontMetrics().height());
        side->body()->setSpacing(2);
        side->body()->addWidget(look_);
        side->body()->addWidget(lookViewChoice(document));
        side->body()->addSpacing(6);
        for (std::size_t i = 0; i < conductTitles.size(); ++i)
            side->body()->addWidget(topics_.emplace_back(new SideButton([this, i] {
                topic_ = static_cast<ConductTopic>(i);
                refresh();
            })));
        side->body()->addStretch(1);
        side->body()->addWidget(progressOf(runner));
        side->body()->addWidget(import_);

        search_->setPlaceholderText("Find a term");
        search_->setClearButtonEnabled(true);
        events_->addControl(rare_);
        events_->addControl(search_);
        events_->addControl(order_);
        events_->tableView().setLeastHeight(100);
        events_->tableView().onRowChosen([this](std::size_t row) { offerFor(row); },
                                         "Choose a row to monitor it with a harm rule.");
        auto* results = new QVBoxLayout;
        results->addWidget(done_);
        results->addWidget(events_, 1);
        results->addWidget(others_, 1);
        done_->hide();
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(12, 10, 12, 10);
        layout->setSpacing(10);
        layout->addWidget(side);
        layout->addLayout(results, 1);
        connect(search_, &QLineEdit::textChanged, this, [this] { refresh(); });
        connect(rare_, &QCheckBox::toggled, this, [this] { refresh(); });
        connect(order_, &QComboBox::currentIndexChanged, this, [this] { refresh(); });
        connect(look_, &QComboBox::activated, &document, &Document::selectLook);
        connect(&runner, &Runner::failed, this, [this](const QString& reason) {
            present({{.title = noResultTitle, .sentences = {reason.toStdString()}}}, false);
        });
    }

private:
    void showChoices() {
        const Trial& trial = document.trial();
        look_->clear();
        for (std::size_t i = 0; i < trial.looks.size(); ++i)
            look_->addItem(qt(lookTitle(trial, i, false)));
        look_->setCurrentIndex(static_cast<int>(document.look().value_or(0)));
        look_->setVisible(trial.looks.size() > 1);
        for (std::size_t i = 0; i < topics_.size(); ++i)
            topics_[i]->setState(conductTitles[i], static_cast<ConductTopic>(i) == topic_);
        import_->setEnabled(document.valid());
    }

    void refresh() override {
        showChoices();
        done_->hide();
        events_->markStale(!document.valid());
        grid_->markStale(!document.valid());
        if (!document.valid())
            return;
        if (studied_ && (studied_->trial != document.snapshot() || studied_->look != document.look() ||
                         studied_->view != document.lookView()))
            studied_.reset();
        constexpr std::size_t mostTerms = 60;
        const bool everything = rare_->isChecked() || !search_->text().isEmpty() || topic_ > ConductTopic::Serious;
        const EventView view{static_cast<EventOrder>(order_->currentIndex()), search_->text().toStdString(), folded_,
                             everything ? std::nullopt : std::optional(mostTerms)};
        runner.run([this, known = studied_, trial = document.snapshot(), look = document.look(),
                    as = document.lookView(), view, topic = topic_](const Runner::Post& post) {
            const auto studied = known ? known : std::make_shared<const StudiedLook>(trial, look, as);
            const ConductStudy& study = studied->study;
            std::vector<Section> sections = study.sections(topic, view, false);
            const bool ofEvents = topic <= ConductTopic::Serious && !sections.empty();
            const bool byLine = ofEvents && topic != ConductTopic::Severity && topic != ConductTopic::NewEvents;
            const auto lines =
                byLine ? study.safety(topic == ConductTopic::Serious)->lines(view) : std::vector<EventLine>();
            if (sections.empty())
                sections = {whyNothing(study, topic)};
            post([=, this] {
                studied_ = studied;
                lines_ = lines;
                present(sections, ofEvents);
            });
            if (topic == ConductTopic::Events && ofEvents)
                post([this, simulated = study.sections(topic, view)] { present(simulated, true); });
        });
    }

    void present(std::vector<Section> sections, bool ofEvents) {
        events_->setVisible(ofEvents);
        others_->setVisible(!ofEvents);
        if (!ofEvents)
            return grid_->setSections(sections);
        auto& table = sections.front().table;
        for (std::size_t row = 0; table && row < lines_.size(); ++row)
            if (lines_[row].kind == EventLine::OrganClass)
                table->rows[row].front().text.insert(0, folded_.contains(lines_[row].name) ? "▸ " : "▾ ");
        events_->setSection(sections.front());
    }

    void offerFor(std::size_t row) {
        if (row >= lines_.size() || events_->stale())
            return;
        const EventLine line = lines_[row];
        const bool named = line.kind == EventLine::Overall || !(line.choice.term + line.choice.organClass).empty();
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        if (line.kind == EventLine::OrganClass)
            menu->addAction(folded_.contains(line.name) ? "Show its terms" : "Hide its terms", this,
                            [this, name = line.name] {
                                if (folded_.erase(name) == 0)
                                    folded_.insert(name);
                                refresh();
                            });
        const auto watches = [&](const Endpoint& endpoint) { return endpoint.adverseEvent == line.choice; };
        menu->addAction(literal("Monitor " + inQuotes(line.name) + " as an endpoint with a harm rule"), this,
                        [this, line] { watch(line); })
            ->setEnabled(named && std::ranges::none_of(document.trial().endpoints, watches));
        const TableView& view = events_->tableView();
        menu->popup(
            view.viewport()->mapToGlobal(view.visualRect(view.model()->index(static_cast<int>(row), 0)).bottomLeft()));
    }

    void watch(const EventLine& line) {
        const std::string name =
            line.kind == EventLine::Overall && line.choice != EventChoice() ? line.name + " adverse event" : line.name;
        document.edit("Monitor an adverse event", [&](Trial& trial) {
            watchEvent(trial, line.choice,
                       line.choice.serious && line.kind != EventLine::Overall ? name + ", serious" : name);
        });
        document.selectEndpoint(document.trial().endpoints.size() - 1);
        const Endpoint& added = document.trial().endpoints.back();
        done_->say(qt(
            inQuotes(added.name) + " is now an endpoint, counted " +
            (document.trial().looks.back().find(added.name) ? "at this and every later cut" : "from the next cut on") +
            ". Check its harm rule on the Plan page: a term that was chosen for looking bad will look worse than it "
            "is."));
    }

    std::shared_ptr<const StudiedLook> studied_;
    std::vector<EventLine> lines_; ///< one for each row shown, or none
    ConductTopic topic_ = ConductTopic::Events;
    std::set<std::string> folded_;
    std::vector<SideButton*> topics_;
    QComboBox* look_ = choiceBox("Look", {});
    QCheckBox* rare_ = new QCheckBox("Rare terms too");
    Entry* search_ = new Entry("Find a term", 14);
    // In the order of EventOrder.
    QComboBox* order_ = choiceBox("Order", {"Strongest signal first", "Commonest first", "By name"});
    Text* done_ = new Text({}, Text::Body, Tone::Favourable);
    SectionCard* events_ = new SectionCard;
    SectionGrid* grid_ = new SectionGrid;
    QScrollArea* others_ = scrolling(grid_);
    QPushButton* import_ = button("Import a data cut…", [this] {
        if (const QString folder = askForFolder(this); !folder.isEmpty())
            importTables(document, this, {folder});
    });
};

} // namespace

Page* safetyPage(Document& document) {
    return new SafetyPage(document);
}

} // namespace midcourse
