#include "core/report/figures/figure_csv.h"

#include "core/report/plain_text.h"
#include "core/trial/problem.h"

namespace midcourse {
namespace {

class FigureRows {
public:
    explicit FigureRows(const Figure& figure) : figure_(figure) {}

    std::string csv() {
        text_ = "part,name,drawn_as," + heading("x", figure_.x) + "," + heading("y", figure_.y) + ",x_end,y_end,text\n";
        for (const Series& series : figure_.series)
            addSeries(series);
        if (figure_.heatmap)
            addCells(*figure_.heatmap);
        for (const Margin& row : figure_.rows)
            addMargin(row, true);
        for (const Margin& column : figure_.columns)
            addMargin(column, false);
        ++part_;
        for (const Headline& headline : figure_.headlines)
            add(headline.caption, "headline", {}, headline.value);
        for (const Label& label : figure_.labels)
            add("", "label", {label.at.x, label.at.y}, label.text);
        for (const FlowBox& box : figure_.boxes) {
            add(box.heading, "box", {}, "");
            for (const std::string& line : box.lines)
                add(box.heading, "box", {}, line);
        }
        return text_;
    }

private:
    using Place = std::array<std::optional<double>, 4>;

    static std::string heading(const std::string& letter, const Axis& axis) {
        return csvText(axis.title.empty() ? letter + (axis.hidden ? ": density or probability" : "")
                                          : letter + ": " + axis.title);
    }

    /// A place on an axis of names is given by its name.
    static std::string coordinate(const Axis& axis, std::optional<double> value) {
        if (!value || !std::isfinite(*value))
            return "";
        const auto tick = std::ranges::find(axis.ticks, *value, &std::pair<double, std::string>::first);
        const bool named =
            tick != axis.ticks.end() && !axis.logarithmic &&
            std::ranges::all_of(axis.ticks, [](const auto& each) { return each.first == std::round(each.first); }) &&
            std::ranges::any_of(tick->second, [](unsigned char byte) { return std::isalpha(byte) != 0; });
        return named ? csvText(tick->second) : exactText(*value);
    }

    void add(const std::string& name, const char* kind, const Place& place, const std::string& words) {
        text_.append(std::to_string(part_)).append(",").append(csvText(name)).append(",").append(kind);
        for (std::size_t i = 0; i < place.size(); ++i)
            text_.append(",").append(coordinate(i % 2 == 0 ? figure_.x : figure_.y, place[i]));
        text_.append(",").append(csvText(words)).append("\n");
    }

    void addSeries(const Series& series) {
        constexpr std::array kinds{"line", "area", "bar", "point", "interval", "block", "tick"};
        const bool inPairs = series.kind == Series::Kind::Segments;
        const bool matched = series.lower.size() == series.points.size();
        ++part_;
        for (std::size_t i = 0; i + (inPairs ? 1 : 0) < series.points.size(); i += inPairs ? 2 : 1) {
            Place place{series.points[i].x, series.points[i].y};
            if (inPairs || matched) {
                const Point end = inPairs ? series.points[i + 1] : series.lower[i];
                place = {place[0], place[1], end.x, end.y};
            }
            add(series.name, kinds[static_cast<std::size_t>(series.kind)], place,
                i < series.tips.size()       ? series.tips[i]
                : i < series.captions.size() ? series.captions[i]
                                             : "");
        }
        for (std::size_t i = 0; !matched && i < series.lower.size(); ++i)
            add(series.name, "area's lower edge", {series.lower[i].x, series.lower[i].y}, "");
    }

    void addCells(const Heatmap& map) {
        const auto centre = [](const Axis& axis, std::size_t place, std::size_t count) {
            const double part = (place + 0.5) / count;
            return axis.logarithmic ? axis.range.low * std::pow(axis.range.high / axis.range.low, part)
                                    : axis.range.low + axis.range.width() * (place + 0.5) / count;
        };
        ++part_;
        const auto columns = static_cast<std::size_t>(map.columns);
        for (std::size_t i = 0; i < map.cells.size(); ++i) {
            const auto meaning =
                std::ranges::find(map.meanings, map.cells[i].tone, &std::pair<Tone, std::string>::first);
            add(meaning == map.meanings.end() ? "" : meaning->second, "cell",
                {centre(figure_.x, i % columns, columns), centre(figure_.y, i / columns, map.cells.size() / columns)},
                "");
        }
    }

    void addMargin(const Margin& margin, bool beneath) {
        ++part_;
        for (const auto& [value, words] : margin.entries)
            add(margin.heading, "margin", beneath ? Place{value} : Place{std::nullopt, value}, words);
    }

    const Figure& figure_;
    std::string text_;
    int part_ = 0;
};

} // namespace

std::string figureCsv(const Figure& figure) {
    return FigureRows(figure).csv();
}

} // namespace midcourse
