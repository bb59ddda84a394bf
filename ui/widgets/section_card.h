#pragma once

#include "ui/widgets/basics.h"
#include "ui/widgets/card_bands.h"

namespace midcourse {

class FigureView;
class TableView;

/// One section on screen, with a menu to export or copy it. While it is stale it is dimmed and offers neither.
class SectionCard : public Card {
public:
    /// A compact card leaves a figure's sentences to its accessible description, and lets a table scroll early.
    explicit SectionCard(bool compact = false);

    void setSection(const Section& section);
    const Section& section() const { return section_; }
    void markStale(bool atOnce = false) { veil_->lower(atOnce); }
    bool stale() const { return veil_->stale(); }
    /// Its height is judged from the section alone, so that a scroll bar's coming cannot rearrange the page.
    CardShape shapeIn(int rowWidth) const;
    void setLeastPlotHeight(int height) { leastPlotHeight_ = height; }
    /// Beside the subtitle.
    void addControl(QWidget* control);
    TableView& tableView() const { return *table_; }
    FigureView& figureView() const { return *figure_; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void placeSubtitle();

    bool compact_;
    int leastPlotHeight_;
    bool placing_ = false;
    Section section_;
    QHBoxLayout* secondRow_;
    Text* title_;
    Text* beside_;
    Text* beneath_;
    QWidget* menuButton_;
    FigureView* figure_;
    TableView* table_;
    Text* sentences_;
    Text* notes_;
    Veil* veil_;
};

} // namespace midcourse
