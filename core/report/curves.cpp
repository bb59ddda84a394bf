#include "core/report/curves.h"

#include "core/numerics/special.h"

namespace midcourse {
namespace {

double onAxis(double value, const Scale& scale) {
    return scale.logarithmic ? std::log(value) : value;
}

double offAxis(double position, const Scale& scale) {
    return scale.logarithmic ? std::exp(position) : position;
}

} // namespace

Range bulkOf(Range support, double median, Range interval, double level) {
    const double stretch = 3.4 / normalQuantile((1 + level) / 2);
    const auto beyond = [&](double end) {
        const bool ratio = support.low == 0 && support.high == infinity;
        return ratio ? std::clamp(median * std::pow(std::max(end, 1e-9) / std::max(median, 1e-9), stretch),
                                  1e-3 * std::min(median, 1.0), 1e3 * std::max(median, 1.0))
                     : std::clamp(median + stretch * (end - median), support.low, support.high);
    };
    return {beyond(interval.low), beyond(interval.high)};
}

Range bulkOf(const Distribution& distribution) {
    return bulkOf(distribution.support(), distribution.quantile(0.5), distribution.equalTails(0.95));
}

Range rangeAround(const std::vector<Range>& parts, Range support, const Scale& scale) {
    Range range{infinity, -infinity};
    // Vaccine efficacy has no lower end, and nobody reads it below -100%.
    const Range sensible = scale.logarithmic ? Range{1e-6, 1e6} : scale.reversed() ? Range{0, 2} : Range{-1e100, 1e100};
    for (const Range part : parts) {
        // A single value, such as a cut, stays in view wherever it is.
        const Range bounds = part.width() == 0 && !scale.logarithmic ? Range{-1e100, 1e100} : sensible;
        range = {std::min(range.low, onAxis(std::clamp(part.low, bounds.low, bounds.high), scale)),
                 std::max(range.high, onAxis(std::clamp(part.high, bounds.low, bounds.high), scale))};
    }
    const double margin = range.width() > 0 ? range.width() * 0.06 : 0.1;
    range = {offAxis(range.low - margin, scale), offAxis(range.high + margin, scale)};
    if (!scale.logarithmic && range.low < support.low + 2 * margin)
        range.low = support.low;
    if (!scale.logarithmic && range.high > support.high - 2 * margin)
        range.high = support.high;
    return range;
}

Axis measureAxis(const Wording& words, Range range) {
    return {words.axisTitle(), words.scale().shown(range), words.scale().logarithmic};
}

std::vector<double> samplesOver(Range range, Range bulk, const Scale& scale, const std::vector<double>& marks) {
    std::vector<double> samples;
    std::ranges::copy_if(marks, std::back_inserter(samples), [&](double mark) { return range.contains(mark); });
    const auto add = [&](double low, double high, int steps) {
        for (int i = 0; low < high && i <= steps; ++i) {
            const double part = std::clamp(1.0 * i / steps, 1e-4, 1 - 1e-4);
            samples.push_back(offAxis(std::lerp(onAxis(low, scale), onAxis(high, scale), part), scale));
        }
    };
    const Range core{std::clamp(bulk.low, range.low, range.high), std::clamp(bulk.high, range.low, range.high)};
    add(range.low, core.low, 10);
    add(core.low, core.high, 120);
    add(core.high, range.high, 10);
    std::ranges::sort(samples);
    if (scale.reversed())
        std::ranges::reverse(samples);
    return samples;
}

std::vector<Point> densityCurve(const Distribution& distribution, const std::vector<double>& samples,
                                const Scale& scale) {
    std::vector<Point> points;
    points.reserve(samples.size());
    for (const double x : samples)
        points.push_back({scale.shown(x), std::min(distribution.density(x) * (scale.logarithmic ? x : 1), 1e100)});
    return points;
}

Axis densityAxis(const Figure& figure) {
    double top = 0;
    for (const Series& series : figure.series) {
        if (series.kind != Series::Kind::Line || series.points.size() < 20)
            continue;
        const auto& points = series.points;
        const double highest = std::ranges::max(points, {}, &Point::y).y;
        std::vector<double> heights;
        std::ranges::transform(points, std::back_inserter(heights), &Point::y);
        std::ranges::sort(heights, std::greater());
        top = std::max(top, std::min(highest, 1.5 * heights[5]));
    }
    return {.range = {0, top > 0 ? 1.06 * top : 1}, .hidden = true};
}

} // namespace midcourse
