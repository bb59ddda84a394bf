#include "ui/dialogs/design_dialogs.h"
#include "ui/dialogs/guide_dialog.h"
#include "ui/dialogs/named_design_dialog.h"
#include "ui/pages/page.h"
#include "ui/plan/consequences.h"
#include "ui/plan/popover.h"
#include "ui/plan/sheets.h"
#include "ui/widgets/side_button.h"

#include <QScrollArea>

namespace midcourse {
namespace {

enum class PlanTopic { Trial, Endpoint, Accrual, Scenarios };

/// Whether a problem is mended on this sheet.
bool isProblemOf(const Problem& problem, PlanTopic topic, std::size_t endpoint) {
    const auto under = [&](const FieldPath& path) { return liesWithin(problem.field, path.text()); };
    const bool delay = problem.field.ends_with(".delay");
    switch (topic) {
    case PlanTopic::Trial: return under(FieldPath("arms"));
    case PlanTopic::Endpoint: return under(endpointPath(endpoint)) && !delay;
    case PlanTopic::Accrual: return under(FieldPath("timing")) || delay;
    default: return under(FieldPath("scenarios"));
    }
}

class PlanPage : public Page {
public:
    explicit PlanPage(Document& edited) : Page(edited) {
        auto* side = new Card;
        side->body()->setContentsMargins(8, 10, 8, 10);
        side->body()->addWidget(list_);
        side->setFixedWidth(fontMetrics().horizontalAdvance("+ Add an endpoint…") + 40);
        auto* middle = new Card;
        middle->body()->setContentsMargins(2, 2, 2, 2);
        middle->body()->addWidget(area_);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(12, 12, 12, 10);
        layout->setSpacing(12);
        layout->addWidget(side);
        layout->addWidget(middle, 56);
        layout->addWidget(consequences_, 44);
        for (QWidget* column : std::initializer_list<QWidget*>{middle, consequences_})
            column->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        popover_ = new Popover(document, this, sheet_);
    }

private:
    void refresh() override {
        calibrate_->setEnabled(canCalibrate(document));
        size_->setEnabled(canFindSampleSize(document));
        named_->setEnabled(document.valid() && hasNamedDesigns(document.trial()));
        consequences_->refresh();
    }

    void select(PlanTopic topic, std::size_t endpoint) {
        popover_->dismiss();
        topic_ = topic;
        if (endpoint != document.endpoint())
            document.selectEndpoint(endpoint);
        sheet_->follow();
        list_->follow();
    }

    void buildList(Form& form) {
        const auto add = [&](PlanTopic topic, std::size_t endpoint,
                             const std::function<std::string(const Trial&)>& title) {
            auto* entry = new SideButton([=, this] { select(topic, endpoint); });
            form.body()->addWidget(entry);
            form.onRefresh([=, this, &form] {
                const auto own = [&](const Problem& problem) { return isProblemOf(problem, topic, endpoint); };
                entry->setState(title(form.trial()),
                                topic == topic_ && (topic != PlanTopic::Endpoint || endpoint == document.endpoint()),
                                std::ranges::any_of(document.problems(), own));
            });
        };
        form.body()->setSpacing(0);
        add(PlanTopic::Trial, 0, [](const Trial&) { return "Trial and arms"; });
        for (std::size_t i = 0; i < form.trial().endpoints.size(); ++i)
            add(PlanTopic::Endpoint, i, [i](const Trial& trial) { return trial.endpoints[i].name; });
        add(PlanTopic::Accrual, 0, [](const Trial&) { return "Accrual"; });
        add(PlanTopic::Scenarios, 0, [](const Trial&) { return "Scenarios"; });
        auto* more = new SideButton([this] { yieldTo([this] { addEndpoint(); }); }, true);
        more->setState("+ Add an endpoint…");
        more->setAccessibleName("Add an endpoint");
        form.body()->addWidget(more);
        form.onRefresh([=, this] { more->setEnabled(document.valid()); });
        form.body()->addStretch(1);
    }

    void buildSheet(Form& form) {
        form.body()->setContentsMargins(14, 12, 14, 12);
        form.body()->setSpacing(2);
        PlanSheet sheet(form, *form.body(), [this](Phrase& phrase) { popover_->toggle(phrase); });
        switch (topic_) {
        case PlanTopic::Trial: writeTrialSheet(sheet); break;
        case PlanTopic::Endpoint: writeEndpointSheet(sheet, document.endpoint()); break;
        case PlanTopic::Accrual: writeAccrualSheet(sheet); break;
        case PlanTopic::Scenarios: writeScenariosSheet(sheet); break;
        }
        form.body()->addStretch(1);
    }

    void addEndpoint() {
        if (const auto grown = guideNewEndpoint(this, document.trial())) {
            document.edit("Add an endpoint", [&](Trial& trial) { trial = *grown; });
            select(PlanTopic::Endpoint, document.trial().endpoints.size() - 1);
        }
    }

    void adoptNamedDesign() {
        if (const auto chosen = chooseNamedDesign(this, &document.trial())) {
            document.adopt("Start from a named design", [&](Trial& trial) { trial = *chosen; });
            select(PlanTopic::Endpoint, 0);
        }
    }

    /// Opens the phrase that supplies an assumption: one that says that it is not given, or else the first.
    void goToEntry(const std::string& field) {
        const bool ofScenario = field == "scenarios" || field == "at" || field == "both";
        const bool ofTiming = field.starts_with("timing");
        const PlanTopic topic =
            ofScenario ? PlanTopic::Scenarios : std::array{PlanTopic::Endpoint, PlanTopic::Accrual}[ofTiming];
        std::string kind = field == "at" ? "scenarios" : field;
        const std::size_t count = topic == PlanTopic::Endpoint ? document.trial().endpoints.size() : 1;
        if (topic == PlanTopic::Endpoint)
            kind = "assumptions";
        for (std::size_t step = 0; step <= count; ++step) {
            select(topic, step % count);
            for (Phrase* phrase : phrasesIn(*sheet_))
                if (phrase->editor.answers == kind && (step == count || phrase->run.tone == Tone::Caution))
                    // A sheet that was just built has no place yet.
                    return QTimer::singleShot(0, phrase, [this, phrase, field] {
                        area_->ensureWidgetVisible(phrase);
                        popover_->toggle(*phrase);
                        if (auto* control = popover_->findChild<QWidget*>(qt(field)))
                            control->setFocus(Qt::TabFocusReason);
                    });
        }
    }

    PlanTopic topic_ = PlanTopic::Endpoint;
    FormHost* list_ = new FormHost(
        document, [this] { return std::to_string(document.trial().endpoints.size()); },
        [this](Form& form) { buildList(form); });
    FormHost* sheet_ = new FormHost(
        document, [this] { return std::to_string(static_cast<int>(topic_)) + " " + sheetShape(document); },
        [this](Form& form) { buildSheet(form); });
    QScrollArea* area_ = scrolling(sheet_);
    QPushButton* calibrate_ = button("Calibrate…", [this] { yieldTo([this] { calibrateDesign(document, this); }); });
    QPushButton* size_ = button("Find the size…", [this] { yieldTo([this] { findSampleSize(document, this); }); });
    QPushButton* named_ = button("Start from a named design…", [this] { yieldTo([this] { adoptNamedDesign(); }); });
    Consequences* consequences_ = new Consequences(document, runner, {calibrate_, size_, named_},
                                                   [this](const std::string& field) { goToEntry(field); });
    Popover* popover_ = nullptr;
};

} // namespace

Page* planPage(Document& document) {
    return new PlanPage(document);
}

} // namespace midcourse
