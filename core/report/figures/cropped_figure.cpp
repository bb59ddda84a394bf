#include "core/report/figures/cropped_figure.h"

#include "core/report/meeting/what_if_sections.h"

namespace midcourse {
namespace {

/// The plot's rectangle, in which lines are straight.
class PlotWindow {
public:
    explicit PlotWindow(const Figure& figure) : x_(figure.x), y_(figure.y) {}

    bool holds(Point point) const { return x_.range.contains(point.x) && y_.range.contains(point.y); }
    /// Whether any of the rectangle with these corners shows.
    bool meets(Point a, Point b) const { return overlaps(x_, a.x, b.x) && overlaps(y_, a.y, b.y); }

    /// The same path, with a point wherever it crosses the line of an edge.
    std::vector<Point> withCrossings(const std::vector<Point>& path) const {
        std::vector<Point> points(path.begin(), path.begin() + (path.empty() ? 0 : 1));
        for (std::size_t i = 1; i < path.size(); ++i) {
            const Point a = path[i - 1];
            const Point b = path[i];
            std::map<double, Point> crossings;
            for (const double edge : {x_.range.low, x_.range.high})
                if (const double part = share(x_, a.x, b.x, edge); part > 0 && part < 1)
                    crossings[part] = {edge, between(y_, a.y, b.y, part)};
            for (const double edge : {y_.range.low, y_.range.high})
                if (const double part = share(y_, a.y, b.y, edge); part > 0 && part < 1)
                    crossings[part] = {between(x_, a.x, b.x, part), edge};
            for (const auto& crossing : crossings)
                points.push_back(crossing.second);
            points.push_back(b);
        }
        return points;
    }

private:
    static bool overlaps(const Axis& axis, double a, double b) {
        return std::max(a, b) >= axis.range.low && std::min(a, b) <= axis.range.high;
    }
    static double along(const Axis& axis, double value) {
        return axis.logarithmic ? std::log(std::max(value, 1e-300)) : value;
    }
    static double share(const Axis& axis, double a, double b, double value) {
        return a == b ? 0 : (along(axis, value) - along(axis, a)) / (along(axis, b) - along(axis, a));
    }
    static double between(const Axis& axis, double a, double b, double part) {
        const double place = std::lerp(along(axis, a), along(axis, b), part);
        return a == b ? a : axis.logarithmic ? std::exp(place) : place;
    }

    Axis x_;
    Axis y_;
};

/// A line that leaves the plot and comes back is two lines.
void addVisibleRuns(Series line, const PlotWindow& window, std::vector<Series>& all) {
    const std::size_t first = all.size();
    bool running = false;
    for (const Point point : window.withCrossings(std::exchange(line.points, {}))) {
        if (!std::exchange(running, window.holds(point)) && running) {
            all.push_back(line);
            all.back().inLegend = line.inLegend && all.size() == first + 1;
        }
        if (running)
            all.back().points.push_back(point);
    }
}

bool shows(const Series& marks, std::size_t i, const PlotWindow& window) {
    const Point point = marks.points[i];
    switch (marks.kind) {
    case Series::Kind::Bars:
        return window.meets({point.x - marks.width / 2, marks.lower.empty() ? 0 : marks.lower[i].y},
                            {point.x + marks.width / 2, point.y});
    case Series::Kind::Blocks: return window.meets(marks.lower[i], point);
    case Series::Kind::Segments: return window.meets(marks.points[std::min(i ^ 1U, marks.points.size() - 1)], point);
    default: return window.holds(point);
    }
}

Series visibleMarks(const Series& marks, const PlotWindow& window) {
    const auto visible = [&]<class Item>(const std::vector<Item>& items) {
        std::vector<Item> kept;
        for (std::size_t i = 0; i < std::min(items.size(), marks.points.size()); ++i)
            if (shows(marks, i, window))
                kept.push_back(items[i]);
        return kept;
    };
    Series left = marks;
    left.points = visible(marks.points);
    left.lower = visible(marks.lower);
    left.tips = visible(marks.tips);
    left.captions = visible(marks.captions);
    return left;
}

} // namespace

void cropToAxes(Figure& figure) {
    const PlotWindow window(figure);
    for (Series& series : std::exchange(figure.series, {})) {
        if (series.kind == Series::Kind::Line) {
            series.tips.clear();
            addVisibleRuns(series, window, figure.series);
        } else if (series.kind == Series::Kind::Area) {
            // What lies above or below is rightly drawn along the edge.
            series.tips.clear();
            for (std::vector<Point>* side : {&series.points, &series.lower}) {
                *side = window.withCrossings(*side);
                std::erase_if(*side, [&](Point point) { return !figure.x.range.contains(point.x); });
            }
            figure.series.push_back(series);
        } else {
            figure.series.push_back(visibleMarks(series, window));
        }
    }
    std::erase_if(figure.labels,
                  [&](const Label& label) { return !window.holds(label.at) && label.text != whatIfMark; });
    for (const auto& [margins, range] :
         {std::pair{&figure.rows, figure.x.range}, std::pair{&figure.columns, figure.y.range}})
        for (Margin& margin : *margins)
            std::erase_if(margin.entries,
                          [within = range](const auto& entry) { return !within.contains(entry.first); });
}

} // namespace midcourse
