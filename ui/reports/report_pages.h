#pragma once

#include "core/report/meeting/report.h"
#include "ui/figures/plot_frame.h"

#include <QPageSize>

#include <functional>
#include <memory>

class QPainter;

namespace midcourse {

struct PaperOptions {
    QPageSize::PageSizeId size = QPageSize::A4;
    bool grey = false;
};

/// A report laid out on pages, at 96 pixels to the inch. The preview and the PDF both paint these.
class ReportPages {
public:
    ReportPages(Report report, const PaperOptions& paper);

    const Report& report() const { return *report_; }
    int count() const { return static_cast<int>(pages_.size()); }
    QSizeF size() const { return size_; }
    void paint(QPainter& painter, int page) const;
    QByteArray pdf() const;

private:
    struct Block {
        double height = 0;
        std::function<void(QPainter&, QPointF)> paint;
    };
    using Blocks = std::vector<Block>;
    struct Placed {
        double top;
        Block block;
    };

    double width() const;
    Blocks lines(const std::string& text, double scale, Tone tone, bool bold = false, double indent = 0) const;
    /// Keeps the blocks on one page if they fit on one.
    void place(const Blocks& blocks, double spaceBefore = 0);
    void addVerdict(const TrialVerdict& verdict);
    void addSection(const Section& section, Blocks lead);

    std::shared_ptr<const Report> report_;
    PaperOptions paper_;
    QSizeF size_;
    FigureStyle style_;
    std::vector<std::vector<Placed>> pages_;
    double used_ = 0;
};

} // namespace midcourse
