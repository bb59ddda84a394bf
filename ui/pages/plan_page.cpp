#include "core/design/trial_edits.h"
#include "core/model/missing_assumption.h"
#include "core/report/advice_words.h"
#include "core/report/design_sections.h"
#include "core/trial/history.h"
#include "ui/dialogs/design_dialogs.h"
#include "ui/dialogs/guide_dialog.h"
#include "ui/forms/plan_forms.h"
#include "ui/pages/page.h"
#include "ui/widgets/tabs.h"

#include <QScrollArea>

namespace midcourse {
namespace {

void buildPlan(Form& form) {
    const std::size_t index = form.document().endpoint();
    const auto column = [](const std::vector<Card*>& cards) {
        auto* layout = new QVBoxLayout;
        layout->setSpacing(10);
        for (Card* card : cards)
            layout->addWidget(card);
        cards.back()->body()->addStretch(1);
        layout->setStretchFactor(cards.back(), 1);
        return layout;
    };
    auto* columns = new QHBoxLayout;
    columns->setSpacing(10);
    columns->addLayout(column({trialCard(form), endpointCard(form, index), conclusionsCard(form, index),
                               rulesCard(form, index), regionsCard(form, index)}),
                       3);
    columns->addLayout(column({priorsCard(form, index), timingCard(form), scenariosCard(form, index)}), 2);
    form.body()->addLayout(columns);
}

class PlanPage : public Page {
public:
    explicit PlanPage(Document& edited) : Page(edited) {
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(12, 4, 12, 10);
        layout->addLayout(row({endpointTabs(), nullptr, progressOf(runner), add_, remove_}));
        strip_->body()->setContentsMargins(14, 6, 8, 6);
        summary_->setAccessibleName("Type I error and power");
        summary_->setFont(scaledFont(font(), 1, true));
        auto* line = row({summary_, answer_, calibrate_, size_});
        line->setStretch(0, 1);
        strip_->body()->addLayout(line);
        strip_->body()->addWidget(warnings_);
        strip_->setTone(Tone::Favourable);
        answer_->hide();
        layout->addWidget(strip_);
        layout->addWidget(cards_, 1);
        connect(&runner, &Runner::failed, this, [this](const QString& reason) {
            say("No error rates: " + reason.toStdString());
            strip_->setTone(Tone::Caution);
        });
    }

private:
    void say(const std::string& summary) {
        summary_->setText(qt(summary));
        strip_->setTone(Tone::Favourable);
        answer_->hide();
        veil_->lift();
    }

    void refresh() override {
        calibrate_->setEnabled(canCalibrate(document));
        size_->setEnabled(canFindSampleSize(document));
        add_->setEnabled(document.valid());
        remove_->setVisible(document.endpoint() > 0 && !hasLockedData(document.trial(), document.endpoint()));
        veil_->lower(!document.valid());
        if (!document.valid())
            return;
        runner.run([this, trial = document.snapshot(), index = document.endpoint()](const Runner::Post& post) {
            const EndpointResults results(*trial, index, {});
            Study study(results);
            post([this, text = listText(priorWarnings(results.model()), " ", " ")] { warnings_->say(qt(text)); });
            if (!study.canBeJudged())
                return post([this] { say("Give the looks and a conclusion to see the type I error and the power."); });
            try {
                bool first = true;
                study.sharpen([&] {
                    if (std::exchange(first, false))
                        post([this, summary = designSummary(study, false)] { say(summary); });
                    post([this, summary = designSummary(study, true)] { say(summary); });
                });
            } catch (const MissingAssumption& missing) {
                post([this, missing] { ask(missing); });
            }
        });
    }

    void addEndpoint() {
        if (const auto grown = guideNewEndpoint(this, document.trial())) {
            document.edit("Add an endpoint", [&](Trial& trial) { trial = *grown; });
            document.selectEndpoint(document.trial().endpoints.size() - 1);
        }
    }

    void removeEndpoint() {
        document.edit("Remove the endpoint and its data",
                      [index = document.endpoint()](Trial& trial) { midcourse::removeEndpoint(trial, index); });
    }

    void ask(const MissingAssumption& missing) {
        say(missing.what());
        // A landmark's missing arm is a scenario's to give.
        askedFor_ = missing.field() == std::string_view("at") ? "scenarios" : missing.field();
        strip_->setTone(Tone::Caution);
        answer_->show();
        calibrate_->setEnabled(false);
        size_->setEnabled(false);
    }

    /// The first empty field that answers the request, on whichever endpoint's cards, or else the first that does.
    void goToAnswer() {
        const QString field = askedFor_;
        const std::size_t selected = document.endpoint();
        const std::size_t count = document.trial().endpoints.size();
        for (std::size_t step = 0; step <= count; ++step) {
            document.selectEndpoint((selected + step) % count);
            for (QWidget* control : findChildren<QWidget*>(field)) {
                const auto* entry = qobject_cast<QLineEdit*>(control);
                if (control->isVisible() && (step == count || (entry && entry->text().isEmpty()))) {
                    control->setFocus(Qt::TabFocusReason);
                    // Cards that were just built have no place yet.
                    return QTimer::singleShot(0, control, [this, control] { cards_->ensureWidgetVisible(control); });
                }
            }
        }
    }

    QString askedFor_;
    QScrollArea* cards_ = scrolling(new FormHost(document, [this] { return planShape(document); }, buildPlan));
    QPushButton* answer_ = primary(button("Go to the entry", [this] { goToAnswer(); }));
    Card* strip_ = new Card;
    Text* summary_ = new Text;
    Text* warnings_ = new Text({}, Text::Body, Tone::Caution);
    Veil* veil_ = new Veil(summary_);
    QPushButton* calibrate_ = button("Calibrate…", [this] { yieldTo([this] { calibrateDesign(document, this); }); });
    QPushButton* size_ = button("Sample size…", [this] { yieldTo([this] { findSampleSize(document, this); }); });
    QPushButton* add_ = button("Add an endpoint…", [this] { yieldTo([this] { addEndpoint(); }); });
    QPushButton* remove_ = button("Remove this endpoint and its data", [this] { removeEndpoint(); });
};

} // namespace

Page* planPage(Document& document) {
    return new PlanPage(document);
}

} // namespace midcourse
