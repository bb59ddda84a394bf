#include "ui/pages/workspace.h"

#include "ui/dialogs/export_dialog.h"
#include "ui/pages/page.h"
#include "ui/widgets/section_card.h"
#include "ui/widgets/tabs.h"

#include <QPainter>
#include <QStackedWidget>

namespace midcourse {
namespace {

class HeaderBar : public QWidget {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), Theme::screen().card);
        painter.fillRect(rect().adjusted(0, height() - 1, 0, 0), Theme::screen().border);
    }
};

} // namespace

QStringList Workspace::pageTitles() {
    return {"Plan", "Data", "Monitor", "Performance"};
}

Workspace::Workspace(std::unique_ptr<Document> document)
    : document_(std::move(document)), title_(word({}, Text::Title)), tabs_(new Tabs("Page", pageTitles())),
      notice_(new Card), noticeText_(new Text({}, Text::Body, Tone::Harm)), stack_(new QStackedWidget),
      pages_(pageTitles().size()) {
    tabs_->setMinimumHeight(42);
    tabs_->setFont(scaledFont(font(), 1.08));
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* header = new HeaderBar;
    auto* line = new QHBoxLayout(header);
    line->setContentsMargins(16, 0, 12, 0);
    line->addWidget(title_, 5);
    line->addWidget(tabs_);
    line->addLayout(row({nullptr, button("Export figure", [this] { exportFigure(); })}), 3);

    notice_->setTone(Tone::Harm);
    notice_->body()->setContentsMargins(16, 6, 16, 6);
    notice_->body()->addWidget(noticeText_);
    noticeText_->setAccessibleName("Notice");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(header);
    layout->addWidget(stack_, 1);
    // At the bottom, so that no field moves under the user's hands when it appears.
    layout->addWidget(notice_);

    connect(tabs_, &QTabBar::currentChanged, this, &Workspace::showPage);
    connect(document_.get(), &Document::changed, this, &Workspace::showNotices);
    connect(document_.get(), &Document::fileChanged, this, &Workspace::showNotices);
    connect(document_.get(), &Document::recoveryFailed, this, [this] {
        recoveryFailed_ = true;
        showNotices();
    });
    showNotices();
    showPage(document_->trial().looks.empty() ? Plan : Monitor);
}

// The pages refer to the document, so they go first.
Workspace::~Workspace() {
    delete stack_;
}

void Workspace::showPage(int index) {
    if (!pages_[index])
        stack_->addWidget(pages_[index] =
                              std::array{planPage, dataPage, monitorPage, performancePage}[index](*document_));
    stack_->setCurrentWidget(pages_[index]);
    tabs_->setCurrentIndex(index);
}

void Workspace::showNotices() {
    const Trial& trial = document_->trial();
    title_->setText(trial.title.empty() ? "Untitled trial" : qt(trial.title));
    QStringList notices;
    if (!document_->valid()) {
        const Problem& problem = document_->problems().front();
        notices.append(QString("Results and saving wait for an entry to be put right, ") +
                       (problem.field.starts_with("looks") ? "among the data: " : "in the plan: ") +
                       qt(Problem{problem.field.substr(problem.field.rfind('.') + 1), problem.value, problem.constraint}
                              .message()) +
                       ".");
    }
    if (document_->openElsewhere())
        notices.append("This file is open in another window. Changes made here can be saved only under another name.");
    if (recoveryFailed_ && document_->modified())
        notices.append("No copy for recovery after a crash could be written. Save your work.");
    noticeText_->setText(notices.join('\n'));
    notice_->setVisible(!notices.isEmpty());
}

void Workspace::exportFigure() {
    std::vector<Section> figures;
    for (const QWidget* widget : stack_->currentWidget()->findChildren<QWidget*>())
        if (const auto* card = dynamic_cast<const SectionCard*>(widget);
            card && card->isVisible() && !card->stale() && card->section().figure)
            figures.push_back(card->section());
    if (figures.empty())
        showFailure(this, "There is no figure to export here.",
                    "The Monitor and Performance pages have figures, once their results are up to date.");
    else
        exportFigures(this, figures);
}

} // namespace midcourse
