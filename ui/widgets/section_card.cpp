#include "ui/widgets/section_card.h"

#include "core/report/plain_text.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/figures/figure_view.h"
#include "ui/widgets/table_view.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QScopedValueRollback>
#include <QToolButton>

namespace midcourse {
namespace {

QString joined(const std::vector<std::string>& lines) {
    QStringList all;
    for (const std::string& line : lines)
        all.append(qt(line));
    return all.join(' ');
}

/// The lines of text that a figure needs for its rows, or 0 if any height will do.
double linesOf(const Figure& figure) {
    if (figure.lines > 0 || figure.y.ticks.empty())
        return figure.lines;
    return 5.5 + 1.2 * static_cast<double>(figure.y.ticks.size());
}

} // namespace

SectionCard::SectionCard(bool compact)
    : compact_(compact), leastPlotHeight_(compact ? 150 : 230), title_(word({}, Text::Title)),
      beside_(word({}, Text::Small)), beneath_(new Text({}, Text::Small)), figure_(new FigureView),
      table_(new TableView), sentences_(new Text), notes_(new Text({}, Text::Small)), veil_(new Veil(this)) {
    auto* menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        if (section_.figure) {
            menu->addAction("Export figure…", this, [this] { exportFigures(this, {section_}); });
            menu->addAction("Copy figure", this, [this] { copyFigure(this, section_); });
        }
        if (section_.table)
            menu->addAction("Copy table", this,
                            [this] { QApplication::clipboard()->setText(qt(spreadsheetText(*section_.table))); });
        for (QAction* action : menu->actions())
            action->setEnabled(!stale());
    });
    auto* more = new QToolButton;
    more->setText("⋯");
    more->setAutoRaise(true);
    connect(more, &QToolButton::clicked, menu,
            [more, menu] { menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
    more->setFixedHeight(title_->fontMetrics().height() + 4);
    menuButton_ = more;
    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(this, &QWidget::customContextMenuRequested, menu,
            [this, menu](QPoint at) { menu->popup(mapToGlobal(at)); });

    // Neither may widen the card, or its neighbour would shift with every edit.
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    beside_->setMinimumWidth(1);
    auto* heading = row({title_, beside_, more});
    heading->setStretch(0, 1);
    secondRow_ = row({beneath_});
    secondRow_->setStretch(0, 1);
    body()->setSpacing(4);
    body()->addLayout(heading);
    body()->addLayout(secondRow_);
    body()->addWidget(figure_, 1000);
    body()->addWidget(table_, 100);
    body()->addWidget(sentences_);
    body()->addStretch(1);
    body()->addWidget(notes_);
    if (compact)
        table_->setLeastHeight(200);
    sentences_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setSection({});
}

void SectionCard::addControl(QWidget* control) {
    secondRow_->addWidget(control);
}

void SectionCard::setSection(const Section& section) {
    veil_->lift();
    section_ = section;
    setObjectName(qt(section.id));
    title_->setText(qt(section.title));
    title_->setToolTip(title_->text().toHtmlEscaped().prepend("<p>"));
    for (QWidget* widget : std::initializer_list<QWidget*>{this, figure_, table_})
        widget->setAccessibleName(qt(section.title));
    figure_->setAccessibleDescription(qt(sectionText(section.figure ? section : Section{})));
    menuButton_->setAccessibleName("Export or copy: " + qt(section.title));
    menuButton_->setVisible(section.figure || section.table);
    placeSubtitle();
    figure_->setVisible(section.figure.has_value());
    if (section.figure) {
        // Beside a compact card, the list of priors is the legend of their lines.
        Figure shown = *section.figure;
        for (Series& series : shown.series)
            series.inLegend = series.inLegend && !(compact_ && section.id == "posterior" && series.tone == Tone::Plain);
        figure_->setFigure(shown);
        const auto forRows = static_cast<int>(linesOf(shown) * fontMetrics().height());
        figure_->setMinimumHeight(forRows > 0 ? forRows : leastPlotHeight_);
    }
    table_->setVisible(section.table.has_value());
    if (section.table)
        table_->setTable(*section.table);
    sentences_->say(compact_ && section.figure ? QString() : joined(section.sentences));
    notes_->say(compact_ && section.figure ? QString() : joined(section.notes));
}

CardShape SectionCard::shapeIn(int rowWidth) const {
    constexpr std::size_t mostRowsUnstretched = 6;
    constexpr std::size_t mostRowsUnscrolled = 15;
    constexpr double lettersInLine = 85;
    CardShape shape{.lines = 3};
    if (const auto& figure = section_.figure) {
        shape.wide = figure->lines > 0;
        shape.stretches = figure->y.ticks.empty() || figure->y.ticks.size() > mostRowsUnstretched;
        shape.lines += linesOf(*figure);
    }
    if (const auto& table = section_.table) {
        shape.wide = shape.wide || (!compact_ && (table->curves || table_->naturalWidth() > 0.52 * rowWidth - 34));
        shape.stretches = shape.stretches || table->rows.size() > mostRowsUnscrolled;
        shape.lines += 1.7 * static_cast<double>(table->rows.size() + 1);
    }
    for (const Text* text : {sentences_, notes_})
        shape.lines += std::ceil(static_cast<double>(text->text().size()) / lettersInLine);
    return shape;
}

void SectionCard::placeSubtitle() {
    // Showing a label lays the page out at once, which may resize this card.
    if (placing_)
        return;
    const QScopedValueRollback placing(placing_, true);
    const QString subtitle = qt(section_.subtitle);
    const bool fits = secondRow_->count() == 1 &&
                      title_->sizeHint().width() + beside_->fontMetrics().horizontalAdvance(subtitle) + 80 < width();
    beside_->say(fits ? subtitle : QString());
    beneath_->say(fits ? QString() : subtitle);
}

void SectionCard::resizeEvent(QResizeEvent* /*event*/) {
    placeSubtitle();
}

} // namespace midcourse
