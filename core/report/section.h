#pragma once

#include "core/numerics/range.h"

#include <optional>
#include <string>
#include <vector>

// What the window, the commands and the reports show. All text is plain, never markup.
namespace midcourse {

/// A meaning, which has the same colour everywhere.
enum class Tone {
    Plain,
    Muted,
    Neutral,
    Favourable,
    Unfavourable,
    Harm,
    Caution,
    Success, ///< the aim is reached, or a stop for efficacy
    FirstArm,
    SecondArm,
    ThirdArm,
    FourthArm,
    FifthArm,
    SixthArm
};
constexpr std::size_t armColours = 6;
inline Tone toneOfPlace(std::size_t arm) {
    return static_cast<Tone>(static_cast<std::size_t>(Tone::FirstArm) + arm % armColours);
}

/// Priors are told apart by these, in order, so that colour stays free for meanings.
enum class Stroke { Solid, Dashed, Dotted, DashDotted, LongDashed };

inline Stroke strokeOf(std::size_t prior) {
    return prior == 0 ? Stroke::Solid : static_cast<Stroke>(1 + (prior - 1) % 4);
}

struct Point {
    double x = 0;
    double y = 0;
    bool operator==(const Point&) const = default;
};

struct Axis {
    std::string title{};
    Range range{0, 1};
    bool logarithmic = false;
    bool whole = false;                                  ///< ticks fall on whole numbers
    bool hidden = false;                                 ///< for a density, whose height means nothing to a reader
    std::vector<std::pair<double, std::string>> ticks{}; ///< in place of round numbers
    bool operator==(const Axis&) const = default;
};

struct Series {
    enum class Kind {
        Line,
        Area, ///< between `points` and `lower`, or the bottom of the plot
        Bars, ///< centred on each x, `width` wide, rising from `lower` or from 0
        Markers,
        Segments, ///< thick strokes, each between two points in turn
        Blocks,   ///< rectangles, each from a point of `lower` to that of `points`
        Ticks     ///< short upright strokes
    };
    Kind kind = Kind::Line;
    Tone tone = Tone::Plain;
    std::vector<Point> points{};
    std::vector<Point> lower{};
    std::string name{}; ///< for the legend and for values on hover
    Stroke stroke = Stroke::Solid;
    double width = 1; ///< a line's weight, relative to the usual one
    bool faint = false;
    bool inLegend = false;
    std::vector<std::string> tips{};     ///< on hover, one for each point, in place of its coordinates
    double strength = 1;                 ///< of a block's colour: 0 is the background, and 1 the tone
    std::vector<std::string> captions{}; ///< one for each block, written in it if there is room
    bool operator==(const Series&) const = default;
};

/// A large number with a caption, above the plot and as near to `x` as its neighbours allow.
struct Headline {
    double x = 0;
    std::string value;
    std::string caption;
    Tone tone = Tone::Plain;
    bool operator==(const Headline&) const = default;
};

/// Text beside a point of the plot. It is kept inside the plot and clear of other labels.
struct Label {
    enum class Place { Left, Right, Above, Below, Centre };
    Point at;
    std::string text;
    Tone tone = Tone::Plain;
    Place place = Place::Right;
    bool operator==(const Label&) const = default;
};

/// A line across the plot.
struct Guideline {
    double value = 0;
    bool vertical = true;
    Tone tone = Tone::Muted;
    Stroke stroke = Stroke::Solid;
    std::optional<std::size_t> cut{}; ///< the region cut that the user moves by dragging it
    bool operator==(const Guideline&) const = default;
};

/// Cells that fill the plot, row by row from the bottom.
struct Heatmap {
    struct Cell {
        Tone tone = Tone::Neutral;
        float strength = 0; ///< from 0, the background, to 1, the tone's full colour
        bool operator==(const Cell&) const = default;
    };
    int columns = 0;
    std::vector<Cell> cells;
    std::vector<std::pair<Tone, std::string>> meanings;
    bool operator==(const Heatmap&) const = default;
};

/// Texts that keep to an axis, outside the plot.
struct Margin {
    std::string heading;
    Tone tone = Tone::Plain;
    std::vector<std::pair<double, std::string>> entries{};
    bool operator==(const Margin&) const = default;
};

/// A box of a flow diagram. Its place is a share of the width, and lines of text from the top.
struct FlowBox {
    Range across;
    Range down;
    std::string heading;
    std::vector<std::string> lines{};
    Tone tone = Tone::Plain;
    std::optional<std::size_t> from{}; ///< the box from which an arrow comes

    bool operator==(const FlowBox&) const = default;
};

/// Coordinates are in the units shown, so a rate of 70% is 70.
struct Figure {
    Axis x{};
    Axis y{};
    std::vector<Series> series{};
    std::vector<Headline> headlines{};
    std::vector<Label> labels{};
    std::vector<Guideline> guidelines{};
    std::optional<Heatmap> heatmap{};
    std::vector<Margin> rows{};    ///< beneath the x axis
    std::vector<Margin> columns{}; ///< to the right of the plot
    /// How many lines of text it should be as high as, where the usual height does not suit. It then takes a whole row.
    int lines = 0;
    std::vector<FlowBox> boxes{}; ///< in place of a plot
    bool legendAbove = false;
    bool operator==(const Figure&) const = default;
};

/// An estimate and its interval, drawn in a cell. The numbers run from 0 to 1 along the column's axis.
struct Whisker {
    double centre = 0;
    Range interval;
    Tone tone = Tone::Plain;
    std::string text{};

    bool operator==(const Whisker&) const = default;
};

struct Cell {
    Cell(std::string text = {}, Tone tone = Tone::Plain, bool strong = false)
        : text(std::move(text)), tone(tone), strong(strong) {}
    Cell(const char* text) : text(text) {}

    std::string text;
    Tone tone = Tone::Plain;
    bool strong = false;
    std::vector<Point> curve{};      ///< in a table's column of curves; both coordinates run from 0 to 1
    std::vector<Whisker> whiskers{}; ///< in place of a curve
    bool indented = false;
    bool operator==(const Cell&) const = default;
};

/// A column that shows each row's distribution or intervals, on one axis.
struct CurveColumn {
    std::size_t column = 0;
    Axis axis{};
    std::optional<double> mark{};        ///< where a line crosses every row, from 0 to 1
    std::vector<std::string> whiskers{}; ///< the heading of each, where it is written out
    bool operator==(const CurveColumn&) const = default;
};

struct Table {
    std::vector<std::string> header;
    std::vector<std::vector<Cell>> rows{};
    std::vector<std::size_t> textColumns{0}; ///< the others hold numbers and align right
    std::optional<CurveColumn> curves{};
    std::vector<Tone> headerTones{}; ///< muted where there is none
    bool operator==(const Table&) const = default;
};
/// For what cannot draw: curves are left out, and whiskers written out.
Table withoutCurves(Table table);

/// One question and its answer: a card of the window, a part of a report, an exported figure.
struct Section {
    std::string id{}; ///< the NAME of the `figure` command; the catalogue fills it in
    std::string title{};
    std::string subtitle{};
    std::optional<Figure> figure{};
    std::optional<Table> table{};
    std::vector<std::string> sentences{}; ///< what it says, to a clinician
    std::vector<std::string> notes{};     ///< the small print
    // With the id, these tell a figure from all others of its trial. The catalogue fills them in too.
    std::string endpoint{};
    std::string arm{}; ///< only for one of several
    bool operator==(const Section&) const = default;
};

} // namespace midcourse
