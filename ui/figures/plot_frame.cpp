#include "ui/figures/plot_frame.h"

#include "core/report/numbers.h"

namespace midcourse {
namespace {

using Ticks = std::vector<std::pair<double, std::string>>;

Ticks linearTicks(const Axis& axis, double room) {
    const double least = axis.range.width() / std::max(room, 2.0);
    const double magnitude = std::pow(10, std::floor(std::log10(least)));
    double step = 10 * magnitude;
    for (const int multiple : {5, 2, 1})
        if (least <= multiple * magnitude)
            step = multiple * magnitude;
    step = axis.whole ? std::max(step, 1.0) : step;
    const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
    Ticks ticks;
    for (int i = 0; i < 100; ++i) {
        const double value = (std::ceil(axis.range.low / step - 1e-9) + i) * step;
        if (!(value <= axis.range.high + 1e-9 * step))
            break;
        ticks.emplace_back(value, step >= 1000 || decimals > 6 ? shortText(value, 4) : fixedText(value, decimals));
    }
    return ticks;
}

Ticks logTicks(const Axis& axis, double room) {
    const double decades = std::log10(axis.range.high / axis.range.low);
    if (decades < 0.5)
        return linearTicks(axis, 0.8 * room);
    const double perDecade = room / decades;
    const std::vector<double> steps = perDecade >= 7     ? std::vector{1., 1.5, 2., 3., 5., 7.}
                                      : perDecade >= 2.6 ? std::vector{1., 2., 5.}
                                      : perDecade >= 1.8 ? std::vector{1., 3.}
                                                         : std::vector{1.};
    const int stride = static_cast<int>(std::ceil(1 / perDecade));
    Ticks ticks;
    for (int power = -12 * stride; power <= 12 * stride; power += stride)
        for (const double step : steps)
            if (const double value = step * std::pow(10, power); axis.range.contains(value))
                ticks.emplace_back(value, shortText(value));
    return ticks;
}

} // namespace

QPen FigureStyle::pen(Tone tone, Stroke stroke, double weight) const {
    QPen pen(theme.of(tone), 1.8 * weight * unit(), Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    static const std::array<QList<double>, 5> patterns{{{}, {4, 2.2}, {1, 1.8}, {5, 2, 1, 2}, {9, 3}}};
    if (stroke != Stroke::Solid)
        pen.setDashPattern(patterns[static_cast<std::size_t>(stroke)]);
    return pen;
}

double PlotFrame::fraction(const Axis& axis, double value) {
    const auto [low, high] = axis.range;
    const double part = axis.logarithmic ? std::log(std::max(value, 1e-300) / low) / std::log(high / low)
                                         : (value - low) / (high - low);
    return std::isnan(part) ? 0 : std::clamp(part, 0.0, 1.0);
}

double PlotFrame::valueAt(const Axis& axis, double fraction) {
    return axis.logarithmic ? axis.range.low * std::pow(axis.range.high / axis.range.low, fraction)
                            : axis.range.low + fraction * axis.range.width();
}

QPointF PlotFrame::place(Point point) const {
    return {area.left() + area.width() * fraction(x, point.x), area.bottom() - area.height() * fraction(y, point.y)};
}

Point PlotFrame::valueAt(QPointF position) const {
    return {valueAt(x, (position.x() - area.left()) / area.width()),
            valueAt(y, (area.bottom() - position.y()) / area.height())};
}

Ticks ticksOf(const Axis& axis, double room) {
    if (axis.hidden || !axis.ticks.empty() || !(axis.range.width() > 0) || !std::isfinite(axis.range.width()))
        return axis.ticks;
    const double most = std::min(room, 12.0); // more only clutter a large figure
    return axis.logarithmic ? logTicks(axis, most) : linearTicks(axis, most);
}

} // namespace midcourse
