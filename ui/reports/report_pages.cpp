#include "ui/reports/report_pages.h"

#include "core/numerics/job.h"

#include <QPainter>
#include <QTextLayout>
#include <numeric>

namespace midcourse {
namespace {

template <class Items>
void append(Items& items, Items more) {
    std::ranges::move(more, std::back_inserter(items));
}

double heightOfAll(const auto& blocks) {
    return std::accumulate(blocks.begin(), blocks.end(), 0.0,
                           [](double sum, const auto& block) { return sum + block.height; });
}

} // namespace

ReportPages::ReportPages(Report report, const PaperOptions& paper) : report_(std::move(report)), paper_(paper) {
    constexpr double smallest = 0.6;
    constexpr double coverDrop = 110;
    const QSizeF whole = paper_.size;
    for (const Leaves& leaves : outlineOf(report_)) {
        Blocks blocks = blocksOf(leaves);
        if (leaves.kind == Leaves::OnePage)
            fillOfSummary_ = heightOfAll(blocks) / paper_.height();
        double scale = 1;
        // A wider page, drawn smaller, keeps its margins.
        while (leaves.kind == Leaves::OnePage &&
               heightOfAll(blocks) * scale > whole.height() - Paper::topMargin - Paper::bottomMargin &&
               scale > smallest) {
            scale -= 0.05;
            const QSizeF margins(2 * Paper::sideMargin, Paper::topMargin + Paper::bottomMargin);
            paper_.size = (whole - margins) / scale + margins;
            blocks = blocksOf(leaves);
        }
        if (leaves.kind == Leaves::Cover)
            blocks.insert(blocks.begin(), Block{coverDrop, [](QPainter& /*painter*/) {}});
        pages_.push_back({{}, scale});
        flow(blocks);
        paper_.size = whole;
    }
}

double ReportPages::fillOfSummary(const Report& report, const PaperOptions& paper) {
    if (!report.summaryPage)
        return 0;
    return ReportPages({report.title,
                        report.kind,
                        report.subtitle,
                        report.mark,
                        report.confidential,
                        report.verdict,
                        true,
                        {report.chapters.front()},
                        report.cover},
                       paper)
        .fillOfSummary_;
}

ReportPages::Blocks ReportPages::lines(const std::string& text, const TextLook& look, double indent) const {
    const QFont font = scaledFont(paper_.style.font, look.scale, look.bold);
    const QFontMetricsF metrics(font);
    const QString whole = qt(text).trimmed().replace('\n', QChar::LineSeparator);
    QTextLayout layout(whole, font);
    QTextOption wrapping;
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(wrapping);
    Blocks blocks{{look.spaceBefore}};
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); !whole.isEmpty() && line.isValid(); line = layout.createLine()) {
        line.setLineWidth(paper_.width() - 2 * indent);
        blocks.push_back({1.22 * metrics.height(),
                          [=, piece = whole.mid(line.textStart(), line.textLength()).trimmed(),
                           colour = paper_.style.theme.of(look.tone), rise = metrics.ascent()](QPainter& painter) {
                              painter.setFont(font);
                              painter.setPen(colour);
                              painter.drawText(QPointF(indent, rise), piece);
                          },
                          line.lineNumber() < 4});
    }
    layout.endLayout();
    return blocks;
}

ReportPages::Blocks ReportPages::blocksOf(const Paragraph& paragraph) const {
    Blocks blocks = lines(paragraph.text, lookOf(paragraph.style));
    if (paragraph.style == Style::Chapter)
        blocks.push_back({.height = 3,
                          .paint = [width = paper_.width(), colour = paper_.style.theme.wash(Tone::Favourable, 0.45)](
                                       QPainter& painter) { painter.fillRect(QRectF(0, 0, width, 1), colour); },
                          .opensChapter = true});
    if (paragraph.style == Style::Subtitle)
        blocks.push_back({22});
    return blocks;
}

ReportPages::Blocks ReportPages::blocksOf(const Figure* figure) const {
    const Drawing drawing = paper_.drawing(*figure);
    return {{drawing.size.height(), drawing.paint}};
}

ReportPages::Blocks ReportPages::blocksOf(const Table* table) const {
    // A short table stays whole, and a long one leaves no few rows by themselves.
    constexpr std::size_t shortRows = 12;
    constexpr std::size_t fewRows = 3;
    const auto layout = std::make_shared<TableLayout>(*table, paper_.style.font, paper_.width());
    // A table whose words alone are too wide is drawn smaller.
    const double scale = std::min(1.0, paper_.width() / layout->width());
    const auto rowBlock = [&](std::optional<std::size_t> row) {
        return Block{scale * (row ? layout->rowHeight(*row) : layout->heading),
                     [table, row, layout, scale, style = paper_.style](QPainter& painter) {
                         painter.scale(scale, scale);
                         paintRow(painter, {}, *table, row, *layout, style);
                     }};
    };
    const auto heading = std::make_shared<const Block>(rowBlock(std::nullopt));
    const auto& rows = table->rows;
    Blocks blocks{{4}, *heading};
    const auto continues = [](const std::vector<Cell>& row) {
        return row.front().indented || row.front().text.empty();
    };
    for (std::size_t row = 0, first = 0, end = 0; row < rows.size(); ++row) {
        if (row == end) {
            first = row;
            end = std::find_if_not(rows.begin() + row + 1, rows.end(), continues) - rows.begin();
        }
        Block& block = blocks.emplace_back(rowBlock(row));
        block.tied = rows.size() <= shortRows || row < fewRows || row + fewRows > rows.size() || row == first + 1 ||
                     (row > first && end - first <= shortRows / 2);
        block.heading = heading;
    }
    return blocks;
}

ReportPages::Blocks ReportPages::blocksOf(const TrialVerdict* verdict) const {
    constexpr double indent = 14;
    Blocks blocks{{9}};
    for (const auto& [text, look] : adviceLines(*verdict))
        append(blocks, lines(text, look, indent));
    blocks.push_back({7});
    // Each block paints its own strip of the box, so that the box may run over a page.
    for (Block& block : blocks)
        block.paint = [inner = block.paint, strip = QSizeF(paper_.width(), block.height + 0.4),
                       theme = paper_.style.theme, tone = verdict->overall.tone](QPainter& painter) {
            painter.fillRect(QRectF({}, strip), theme.wash(tone, 0.09));
            painter.fillRect(QRectF(0, 0, 4, strip.height()), theme.of(tone));
            if (inner)
                inner(painter);
        };
    blocks.insert(blocks.begin(), Block{8});
    return blocks;
}

ReportPages::Blocks ReportPages::blocksOf(const Contents& contents) const {
    constexpr double line = 24;
    Blocks blocks{{6}};
    for (std::size_t chapter = 0; chapter < contents.chapters.size(); ++chapter)
        // The chapters' pages are known by the time that it is painted.
        blocks.push_back({line, [this, chapter, title = qt(contents.chapters[chapter])](QPainter& painter) {
                              const QRectF box(0, 0, paper_.width(), line);
                              painter.fillRect(QRectF(0, 0, box.width(), 1), paper_.style.theme.border);
                              painter.setFont(paper_.style.font);
                              painter.setPen(paper_.style.theme.of(Tone::Plain));
                              painter.drawText(box.adjusted(5, 0, 0, 0), Qt::AlignVCenter, title);
                              painter.drawText(box.adjusted(0, 0, -5, 0), Qt::AlignVCenter | Qt::AlignRight,
                                               QString::number(numberOf(chapterPages_.at(chapter))));
                          }});
    return blocks;
}

ReportPages::Blocks ReportPages::blocksOf(const Leaves& leaves) const {
    Blocks all;
    for (const Passage& passage : leaves.passages) {
        checkpoint();
        const std::size_t first = all.size();
        for (const Element& element : passage)
            append(all, std::visit([this](const auto& own) { return blocksOf(own); }, element));
        if (first < all.size())
            all[first].tied = false;
    }
    return all;
}

void ReportPages::flow(const Blocks& blocks) {
    double used = 0;
    for (auto block = blocks.begin(); block != blocks.end(); ++block) {
        const auto next = block->tied
                              ? block + 1
                              : std::find_if(block + 1, blocks.end(), [](const Block& each) { return !each.tied; });
        const double together = heightOfAll(std::span(block, next));
        if (used > 0 && used + (together <= paper_.height() ? together : block->height) > paper_.height()) {
            pages_.push_back({block->heading ? Blocks{*block->heading} : Blocks(), pages_.back().scale});
            used = heightOfAll(pages_.back().blocks);
        }
        if (block->opensChapter)
            chapterPages_.push_back(count() - 1);
        // A space is not kept at the top of a page.
        if (used > 0 || block->paint)
            used += pages_.back().blocks.emplace_back(*block).height;
    }
}

void ReportPages::paint(QPainter& painter, int page) const {
    const auto& [theme, font] = paper_.style;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRectF({}, size()), Qt::white);
    const QRectF header(Paper::sideMargin, 32, paper_.width(), 18);
    const QRectF footer(Paper::sideMargin, size().height() - 50, paper_.width(), 18);
    painter.setFont(scaledFont(font, 0.9, report_.confidential));
    painter.setPen(theme.of(report_.confidential ? Tone::Harm : Tone::Muted));
    painter.drawText(header, Qt::AlignCenter, qt(report_.mark));
    if (numberOf(page) > 0 && count() > 1) {
        painter.setFont(scaledFont(font, 0.9));
        painter.setPen(theme.of(Tone::Muted));
        painter.drawText(
            footer, Qt::AlignVCenter,
            QFontMetricsF(painter.font()).elidedText(qt(report_.title), Qt::ElideRight, paper_.width() - 120));
        painter.drawText(footer, Qt::AlignRight | Qt::AlignVCenter,
                         QString("Page %1 of %2").arg(numberOf(page)).arg(numberOf(count() - 1)));
    }
    const double scale = pages_[page].scale;
    double top = Paper::topMargin;
    for (const Block& block : pages_[page].blocks) {
        if (block.paint) {
            painter.save();
            painter.translate(Paper::sideMargin, top);
            painter.scale(scale, scale);
            block.paint(painter);
            painter.restore();
        }
        top += scale * block.height;
    }
}

} // namespace midcourse
