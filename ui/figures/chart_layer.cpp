#include "ui/figures/chart_layer.h"
#include "core/numerics/job.h"

#include <QAreaSeries>
#include <QChart>
#include <QCoreApplication>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QLegend>
#include <QLineSeries>
#include <QPainter>
#include <QPointer>
#include <QThread>
#include <QValueAxis>
#include <condition_variable>
#include <functional>

namespace midcourse {
namespace {

/// The slack keeps a chart from clipping a line that runs along the plot's edge.
constexpr double plotSlack = 0.03;

/// A chart of one series, which draws every curve of its kind in turn: making a chart costs more than drawing it, and
/// one that gains and loses series keeps drawing those that it has lost. Its axes run from 0 to 1 and are hidden,
/// because Qt Charts reads labels as HTML and elides them.
template <class Kind>
class CurveChart : public QGraphicsScene {
public:
    static CurveChart& shared() {
        static QPointer<CurveChart> chart;
        if (!chart)
            chart = new CurveChart;
        return *chart;
    }

    /// `describe` must set all that it ever sets of the series.
    void paint(QPainter& painter, const QRectF& area, const std::function<void(Kind&)>& describe) {
        const QRectF target = area.adjusted(-plotSlack * area.width(), -plotSlack * area.height(),
                                            plotSlack * area.width(), plotSlack * area.height());
        const QRectF source({}, target.size());
        chart_->setGeometry(source);
        chart_->setPlotArea(source);
        chart_->layout()->activate();
        describe(*series_);
        render(&painter, target, source, Qt::IgnoreAspectRatio);
    }

private:
    CurveChart() : QGraphicsScene(QCoreApplication::instance()) {
        setItemIndexMethod(NoIndex);
        addItem(chart_);
        chart_->legend()->hide();
        chart_->setBackgroundVisible(false);
        chart_->setMargins({});
        chart_->layout()->setContentsMargins(0, 0, 0, 0);
        if constexpr (std::is_same_v<Kind, QAreaSeries>) {
            series_->setUpperSeries(new QLineSeries(series_));
            series_->setLowerSeries(new QLineSeries(series_));
        }
        chart_->addSeries(series_);
        for (const auto side : {Qt::AlignBottom, Qt::AlignLeft}) {
            auto* axis = new QValueAxis;
            axis->setRange(-plotSlack, 1 + plotSlack);
            axis->setVisible(false);
            chart_->addAxis(axis, side);
            series_->attachAxis(axis);
        }
    }

    QChart* chart_ = new QChart;
    Kind* series_ = new Kind;
};

QList<QPointF> plotFractions(const std::vector<Point>& points, const PlotFrame& frame) {
    QList<QPointF> placed;
    placed.reserve(std::ssize(points));
    for (const Point point : points)
        placed.append({PlotFrame::fraction(frame.x, point.x), PlotFrame::fraction(frame.y, point.y)});
    return placed;
}

void paintArea(QPainter& painter, const Series& series, const PlotFrame& frame, const FigureStyle& style) {
    QColor colour = style.theme.of(series.tone);
    const float opacity = series.tone == Tone::Neutral ? 0.27F : 0.45F;
    colour.setAlphaF(series.faint ? 0.16F : opacity);
    const QList<QPointF> upper = plotFractions(series.points, frame);
    CurveChart<QAreaSeries>::shared().paint(painter, frame.area, [&](QAreaSeries& area) {
        area.setBrush(colour);
        area.setPen(Qt::NoPen);
        area.upperSeries()->replace(upper);
        area.lowerSeries()->replace(series.lower.empty() ? QList<QPointF>{{upper.front().x(), 0}, {upper.back().x(), 0}}
                                                         : plotFractions(series.lower, frame));
    });
}

void paintLine(QPainter& painter, const Series& series, const PlotFrame& frame, const FigureStyle& style) {
    CurveChart<QLineSeries>::shared().paint(painter, frame.area, [&](QLineSeries& line) {
        line.setPen(style.pen(series.tone, series.stroke, series.width));
        line.replace(plotFractions(series.points, frame));
    });
}

/// Qt Charts draws only there. A job that is cancelled stops waiting, since that thread may be waiting for it.
void onWindowThread(const std::function<void()>& work) {
    if (QThread::currentThread() == QCoreApplication::instance()->thread())
        return work();
    struct Handover {
        std::mutex mutex;
        std::condition_variable done;
        bool over = false;
    };
    const auto handover = std::make_shared<Handover>();
    QMetaObject::invokeMethod(
        QCoreApplication::instance(),
        [handover, &work] {
            const std::lock_guard lock(handover->mutex);
            if (!std::exchange(handover->over, true))
                work();
            handover->done.notify_one();
        },
        Qt::QueuedConnection);
    std::unique_lock lock(handover->mutex);
    while (!handover->done.wait_for(lock, std::chrono::milliseconds(20), [&] { return handover->over; }))
        handover->over = currentJob() && currentJob()->cancelled;
    checkpoint();
}

} // namespace

void paintCurves(QPainter& painter, const Figure& figure, const PlotFrame& frame, const FigureStyle& style) {
    onWindowThread([&] {
        for (const Series& series : figure.series)
            if (series.kind == Series::Kind::Area && series.points.size() > 1)
                paintArea(painter, series, frame, style);
        for (const Series& series : figure.series)
            if (series.kind == Series::Kind::Line && series.points.size() > 1)
                paintLine(painter, series, frame, style);
    });
}

} // namespace midcourse
