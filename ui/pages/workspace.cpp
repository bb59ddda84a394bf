#include "ui/pages/workspace.h"

#include "ui/dialogs/export_dialog.h"
#include "ui/dialogs/record_dialogs.h"
#include "ui/pages/notices.h"
#include "ui/pages/page.h"
#include "ui/pages/presentation.h"
#include "ui/widgets/basics.h"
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
    return {"Plan", "Data", "Monitor", "Safety", "Performance", "Report"};
}

Workspace::Workspace(std::unique_ptr<Document> document)
    : document_(std::move(document)), title_(word({}, Text::Title)), tabs_(new Tabs("Page", pageTitles())),
      notices_(noticeBar(*document_)), stack_(new QStackedWidget), pages_(pageTitles().size()) {
    // So that the export dialog finds it from any card.
    document_->setParent(this);
    tabs_->setMinimumHeight(42);
    tabs_->setFont(scaledFont(font(), 1.08));
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* header = new HeaderBar;
    auto* line = new QHBoxLayout(header);
    line->setContentsMargins(16, 0, 12, 0);
    line->addWidget(title_, 5);
    line->addWidget(tabs_);
    line->addLayout(row({nullptr, button("Export figure", [this] { exportFigure(); }),
                         primary(button("Present", [this] { present(); }))}),
                    3);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(header);
    layout->addWidget(stack_, 1);
    // At the bottom, so that no field moves under the user's hands when it appears.
    layout->addWidget(notices_);

    connect(tabs_, &QTabBar::currentChanged, this, &Workspace::showPage);
    const auto showTitle = [this] {
        title_->setText(document_->trial().title.empty() ? "Untitled trial" : qt(document_->trial().title));
    };
    connect(document_.get(), &Document::changed, this, showTitle);
    showTitle();
    showPage(document_->trial().looks.empty() ? Plan : Monitor);
}

// The pages refer to the document, so they go first.
Workspace::~Workspace() {
    delete stack_;
    delete notices_;
}

void Workspace::showPage(int index) {
    if (!pages_[index])
        stack_->addWidget(pages_[index] = std::array{planPage, dataPage, monitorPage, safetyPage, performancePage,
                                                     reportPage}[index](*document_));
    stack_->setCurrentWidget(pages_[index]);
    tabs_->setCurrentIndex(index);
}

void Workspace::present(bool coded) {
    // A room that has seen letters must not be shown the names by a slip.
    coded = coded || std::ranges::any_of(pages_, [](const QWidget* page) {
                return page && static_cast<const Page*>(page)->codesArms();
            });
    if (document_->valid() && askToRecordChanges(*document_, this))
        Presentation(*document_, coded, this).exec();
}

void Workspace::exportFigure() {
    const std::vector<Section> figures = static_cast<const Page*>(stack_->currentWidget())->figures();
    if (figures.empty())
        showFailure(this, "There is no figure to export here.",
                    "The Monitor, Safety and Performance pages have figures, once their results are up to date.");
    else
        exportFigures(this, figures);
}

} // namespace midcourse
