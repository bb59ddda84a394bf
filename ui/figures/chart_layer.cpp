#include "ui/figures/chart_layer.h"

#include <QAreaSeries>
#include <QChart>
#include <QCoreApplication>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLegend>
#include <QLineSeries>
#include <QPainter>
#include <QPointer>
#include <QValueAxis>

namespace midcourse {
namespace {

/// One chart serves every figure in turn, because making one costs more than drawing it. Its axes run from 0 to 1 and
/// are hidden: Qt Charts reads labels as HTML and elides them, so the frame draws its own.
class Canvas : public QGraphicsScene {
public:
    Canvas() : QGraphicsScene(QCoreApplication::instance()) {
        setItemIndexMethod(NoIndex);
        addItem(chart_);
        chart_->legend()->hide();
        chart_->setBackgroundVisible(false);
        chart_->setMargins({});
        chart_->layout()->setContentsMargins(0, 0, 0, 0);
        for (const auto side : {Qt::AlignBottom, Qt::AlignLeft}) {
            auto* axis = new QValueAxis;
            axis->setRange(-slack, 1 + slack);
            axis->setVisible(false);
            chart_->addAxis(axis, side);
        }
    }

    void paint(QPainter& painter, const Figure& figure, const PlotFrame& frame, const FigureStyle& style) {
        // The slack keeps the chart from clipping a line that runs along the plot's edge.
        const QRectF target = frame.area.adjusted(-slack * frame.area.width(), -slack * frame.area.height(),
                                                  slack * frame.area.width(), slack * frame.area.height());
        const QRectF source({}, target.size());
        chart_->setGeometry(source);
        chart_->setPlotArea(source);
        chart_->layout()->activate();
        std::size_t areas = 0;
        std::size_t lines = 0;
        for (const Series& series : figure.series) {
            if (series.kind == Series::Kind::Area && series.points.size() > 1)
                fill(next(areas_, areas), series, frame, style);
            if (series.kind == Series::Kind::Line && series.points.size() > 1) {
                QLineSeries* line = next(lines_, lines);
                line->setPen(style.pen(series.tone, series.stroke, series.width));
                line->replace(fractions(series.points, frame));
            }
        }
        for (; areas < areas_.size(); ++areas)
            areas_[areas]->hide();
        for (; lines < lines_.size(); ++lines)
            lines_[lines]->hide();
        render(&painter, target, source, Qt::IgnoreAspectRatio);
    }

private:
    static constexpr double slack = 0.03;

    static QList<QPointF> fractions(const std::vector<Point>& points, const PlotFrame& frame) {
        QList<QPointF> placed;
        placed.reserve(std::ssize(points));
        for (const Point point : points)
            placed.append({PlotFrame::fraction(frame.x, point.x), PlotFrame::fraction(frame.y, point.y)});
        return placed;
    }

    static void fill(QAreaSeries* area, const Series& series, const PlotFrame& frame, const FigureStyle& style) {
        QColor colour = style.theme.of(series.tone);
        colour.setAlphaF(series.faint ? 0.16F : series.tone == Tone::Neutral ? 0.27F : 0.45F);
        area->setBrush(colour);
        area->setPen(Qt::NoPen);
        const QList<QPointF> upper = fractions(series.points, frame);
        area->upperSeries()->replace(upper);
        area->lowerSeries()->replace(series.lower.empty()
                                         ? QList<QPointF>{{upper.front().x(), 0}, {upper.back().x(), 0}}
                                         : fractions(series.lower, frame));
    }

    template <class Kind>
    Kind* next(std::vector<Kind*>& pool, std::size_t& used) {
        if (used == pool.size()) {
            Kind* series = pool.emplace_back(new Kind);
            if constexpr (std::is_same_v<Kind, QAreaSeries>) {
                series->setUpperSeries(new QLineSeries(series));
                series->setLowerSeries(new QLineSeries(series));
            }
            add(series);
            // The chart stacks series in the order of adding, and lines belong above areas.
            for (QLineSeries* line : std::is_same_v<Kind, QAreaSeries> ? lines_ : std::vector<QLineSeries*>{}) {
                chart_->removeSeries(line);
                add(line);
            }
        }
        pool[used]->show();
        return pool[used++];
    }

    void add(QAbstractSeries* series) {
        chart_->addSeries(series);
        for (QAbstractAxis* axis : chart_->axes())
            series->attachAxis(axis);
    }

    QChart* chart_ = new QChart;
    std::vector<QAreaSeries*> areas_;
    std::vector<QLineSeries*> lines_;
};

} // namespace

void paintCurves(QPainter& painter, const Figure& figure, const PlotFrame& frame, const FigureStyle& style) {
    static QPointer<Canvas> canvas;
    if (!canvas)
        canvas = new Canvas;
    canvas->paint(painter, figure, frame, style);
}

} // namespace midcourse
