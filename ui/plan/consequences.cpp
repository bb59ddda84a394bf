#include "ui/plan/consequences.h"

#include "core/report/advice_words.h"
#include "core/report/catalogue.h"
#include "core/report/design_by_arm.h"
#include "core/report/design_tables.h"
#include "core/report/plan/behaviour_table.h"
#include "core/report/plan/boundary_table.h"
#include "core/report/plan/protocol_text.h"
#include "ui/figures/figure_view.h"
#include "ui/reports/report_markup.h"
#include "ui/widgets/flow.h"
#include "ui/widgets/table_view.h"

#include <QApplication>
#include <QClipboard>
#include <QMimeData>

namespace midcourse {
namespace {

/// A figure in the room that is left over, drawn only where that is enough to read it.
class SpareFigure : public FigureView {
public:
    SpareFigure() {
        setAccessibleName("The boundaries");
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        constexpr int leastLines = 10;
        if (height() >= leastLines * fontMetrics().height())
            FigureView::paintEvent(event);
    }
};

} // namespace

Consequences::Panel Consequences::panel(const QString& title, const std::vector<QWidget*>& beside) {
    Panel made;
    made.table = new TableView;
    made.title->setText(title);
    made.title->setMinimumWidth(60);
    QHBoxLayout* heading = row({made.title, nullptr});
    for (QWidget* widget : beside)
        heading->addWidget(widget);
    made.card->body()->setContentsMargins(16, 12, 16, 12);
    made.card->body()->addLayout(heading);
    auto* figures = new QWidget;
    auto* layout = new QVBoxLayout(figures);
    layout->setContentsMargins({});
    layout->addWidget(made.table, 100);
    layout->addWidget(made.remarks);
    layout->addStretch(0);
    made.card->body()->addWidget(figures, 1);
    made.veil = new Veil(figures);
    return made;
}

Consequences::Consequences(Document& document, Runner& runner, const std::vector<QWidget*>& searches,
                           std::function<void(const std::string&)> supply)
    : document_(document), runner_(runner),
      supply_(primary(button("Go to the entry", [this, supply = std::move(supply)] { supply(missingField_); }))),
      terms_(button("Show z and p",
                    [this] {
                        charter_ = !charter_;
                        terms_->setText(charter_ ? "Show the results" : "Show z and p");
                        refresh();
                    })),
      behaviour_(panel("How the whole trial behaves", {method_})), boundaries_(panel("The rules", {copy_})) {
    behaviour_.table->setLeastHeight(220);
    boundaries_.table->setLeastHeight(90);
    method_->setMinimumWidth(1);
    behaviour_.title->setMinimumWidth(behaviour_.title->sizeHint().width());
    summary_->setAccessibleName("Type I error and power");
    summary_->setFont(behaviour_.remarks->font());
    auto* figures = static_cast<QVBoxLayout*>(behaviour_.remarks->parentWidget()->layout());
    figures->insertWidget(1, summary_);
    figures->insertWidget(2, warnings_);
    auto* rules = static_cast<QVBoxLayout*>(boundaries_.remarks->parentWidget()->layout());
    rules->insertWidget(2, figure_ = new SpareFigure, 1);
    figureVeil_ = new Veil(figure_);
    figureVeil_->say({});
    behaviour_.card->body()->addWidget(supply_, 0, Qt::AlignLeft);
    behaviour_.card->body()->addLayout(new Flow(searches));
    QHBoxLayout* footer = row({terms_, copied_, progressOf(runner), progressOf(copier_)});
    footer->setStretch(1, 1);
    boundaries_.card->body()->addLayout(footer);
    for (QWidget* widget : std::initializer_list<QWidget*>{supply_, warnings_, behaviour_.remarks, figure_})
        widget->hide();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addWidget(behaviour_.card);
    layout->addWidget(boundaries_.card, 1);
    connect(&runner, &Runner::failed, this,
            [this](const QString& reason) { explain("No figures: " + reason.toStdString()); });
    connect(&copier_, &Runner::failed, this,
            [this](const QString& reason) { copied_->setText("Not copied: " + reason); });
}

void Consequences::present(const Panel& panel, const Section& section) {
    if (!section.title.empty())
        panel.title->setText(qt(section.title));
    panel.table->setAccessibleName(panel.title->text());
    panel.table->setVisible(section.table.has_value());
    if (section.table)
        panel.table->setTable(*section.table);
    panel.remarks->say(qt(listText(section.sentences, " ", " ") + listText(section.notes, " ", " ")));
    panel.veil->lift();
}

void Consequences::draw(const std::optional<Section>& section) {
    figure_->setVisible(section && section->figure);
    if (section && section->figure)
        figure_->setFigure(*section->figure);
    figureVeil_->lift();
}

void Consequences::explain(const std::string& reason, const std::string& missingField) {
    for (const Panel* each : {&behaviour_, &boundaries_})
        if (each->veil->stale())
            present(*each, {});
    figure_->hide();
    method_->clear();
    summary_->setText(qt(reason));
    summary_->setTone(Tone::Caution);
    missingField_ = missingField;
    supply_->setVisible(!missingField.empty());
}

void Consequences::hideEvent(QHideEvent* /*event*/) {
    behaviour_.card->setMinimumHeight(0);
    scenariosShown_.reset();
}

void Consequences::refresh() {
    // A shorter headline, as of a number half typed, would move the buttons from under the pointer.
    const std::size_t scenarios = document_.trial().scenarios.size();
    behaviour_.card->setMinimumHeight(isVisible() && scenarios == scenariosShown_ ? behaviour_.card->height() : 0);
    scenariosShown_ = scenarios;
    copier_.cancel();
    copied_->clear();
    copy_->setEnabled(document_.valid());
    for (const Panel* each : {&behaviour_, &boundaries_})
        each->veil->lower(!document_.valid());
    figureVeil_->lower(!document_.valid());
    if (document_.valid())
        runner_.run([this, trial = document_.snapshot(), index = document_.endpoint(),
                     charter = charter_](const Runner::Post& post) { compute(post, *trial, index, charter); });
}

void Consequences::compute(const Runner::Post& post, const Trial& trial, std::size_t index, bool charter) {
    Study whole(trial, 0);
    Study own(trial, index);
    post([this, text = listText(priorWarnings(own.model()), " ", " ")] { warnings_->say(qt(text)); });
    if (!whole.canBeJudged())
        return post([this] { explain("Give the looks and a conclusion to see how the trial behaves."); });
    const auto summarise = [&](const Study& study, bool inFull) {
        const std::string name = &study == &own ? study.endpoint().name + " alone: " : "";
        post([this, text = name + designSummary(study, inFull)] { summary_->setText(qt(text)); });
    };
    try {
        const TrialDesign& design = whole.judge().design();
        post([this, section = charter ? charterTable(design) : trialBoundaryTable(whole.judge()),
              hasTerms = !design.byArm() || armsHaveBoundaries(design)] {
            terms_->setVisible(hasTerms);
            present(boundaries_, section);
        });
        bool first = true;
        whole.sharpen([&] {
            post([this, section = behaviourTable(whole)] {
                present(behaviour_, section);
                method_->setText(qt(section.subtitle));
                summary_->setTone(Tone::Muted);
                supply_->hide();
            });
            if (std::exchange(first, false)) {
                summarise(whole, false);
                // With several endpoints, one's bars would leave out the conditions on the others.
                post([this, section = trial.endpoints.size() == 1 ? compose(whole, "boundaries") : std::nullopt] {
                    draw(section);
                });
            } else if (index == 0) {
                summarise(whole, true);
            }
        });
        if (index > 0 && own.canBeJudged())
            own.sharpen([&] { summarise(own, true); });
    } catch (const MissingAssumption& missing) {
        post([this, missing] { explain(missing.what(), missing.field()); });
    }
}

void Consequences::copyForProtocol() {
    copied_->clear();
    copier_.run([trial = document_.snapshot(), charter = charter_] { return protocolText(*trial, charter); },
                [this](const std::vector<Section>& sections) {
                    auto* data = new QMimeData;
                    data->setHtml(sectionsHtml(sections));
                    data->setText(qt(protocolPlainText(sections)));
                    QApplication::clipboard()->setMimeData(data);
                    copied_->setText("Copied. Paste it into your protocol.");
                });
}

} // namespace midcourse
