#pragma once

#include "ui/reports/pages.h"
#include "ui/reports/paper.h"

namespace midcourse {

/// A report laid out on pages, by any thread.
class ReportPages final : public Pages {
public:
    ReportPages(Report report, const PaperOptions& paper);
    ReportPages(const ReportPages&) = delete;
    ReportPages& operator=(const ReportPages&) = delete;

    const Report& report() const { return report_; }
    /// The share of a page that the part which must fit one takes at its usual size, or 0 if there is none.
    static double fillOfSummary(const Report& report, const PaperOptions& paper);
    int count() const override { return static_cast<int>(pages_.size()); }
    QSizeF size() const override { return paper_.size; }
    QString title() const override { return qt(report_.title + ": " + report_.kind); }
    void paint(QPainter& painter, int page) const override;

private:
    /// It paints from the origin, and a page may end before it unless it is `tied` to the one before.
    struct Block {
        double height = 0;
        std::function<void(QPainter&)> paint{};
        bool tied = true;
        std::shared_ptr<const Block> heading{}; ///< repeated above it on a new page
        bool opensChapter = false;
    };
    using Blocks = std::vector<Block>;

    Blocks lines(const std::string& text, const TextLook& look, double indent = 0) const;
    Blocks blocksOf(const Paragraph& paragraph) const;
    Blocks blocksOf(const Figure* figure) const;
    Blocks blocksOf(const Table* table) const;
    Blocks blocksOf(const TrialVerdict* verdict) const;
    Blocks blocksOf(const Contents& contents) const;
    Blocks blocksOf(const Leaves& leaves) const;
    void flow(const Blocks& blocks);
    int numberOf(int page) const { return report_.cover ? page : page + 1; }

    Report report_;
    Paper paper_;

    struct Page {
        Blocks blocks{};
        double scale = 1;
    };
    std::vector<Page> pages_;
    std::vector<int> chapterPages_;
    double fillOfSummary_ = 0;
};

} // namespace midcourse
