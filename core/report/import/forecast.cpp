#include "core/report/import/forecast.h"

#include "core/report/numbers.h"
#include "core/trial/problem.h"

#include <functional>
#include <set>

namespace midcourse {
namespace {

using Forecaster = std::function<Arrival(int count)>;

/// The end of a day stands at its number, so a part of a day belongs to the next.
std::string dayText(double day) {
    return std::isfinite(day) ? dateText(isoDate(std::ceil(day))) : "perhaps never";
}

std::string medianText(const Arrival& arrival) {
    return arrival.possible ? dayText(arrival.median) : "never: too few patients";
}

std::string roughDayText(const Arrival& arrival) {
    return (std::isfinite(arrival.median) ? "about " : "") + medianText(arrival);
}

std::string intervalText(const Arrival& arrival) {
    return !std::isfinite(arrival.early)  ? noValue
           : !std::isfinite(arrival.late) ? dayText(arrival.early) + " or later"
                                          : dayText(arrival.early) + " to " + dayText(arrival.late);
}

Axis calendarAxis(Range range) {
    constexpr double mostTicks = 5;
    Axis axis{.range = range};
    if (range.width() < 75) {
        for (double day = std::ceil(range.low); day <= range.high; day += std::ceil(range.width() / mostTicks)) {
            const std::string date = dayText(day);
            axis.ticks.emplace_back(day, date.substr(0, date.find(' ') + 4));
        }
        return axis;
    }
    const std::array steps{1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200};
    const int step = *std::lower_bound(steps.begin(), steps.end() - 1, range.width() / 30.4 / mostTicks);
    for (int month = 12 * std::stoi(isoDate(range.low)) / step * step;; month += step) {
        const auto day = dayOf(month / 12, month % 12 + 1, 1);
        if (!day || *day > range.high)
            return axis;
        if (*day >= range.low)
            axis.ticks.emplace_back(*day,
                                    (step < 12 ? dayText(*day).substr(2, 3) + " " : "") + std::to_string(month / 12));
    }
}

Series countSoFar(std::span<const Day> days, Day start, Day cutOff, const std::string& unit) {
    Series line{.points = {{static_cast<double>(start), 0}}, .name = "So far", .inLegend = true};
    const std::size_t stride = days.size() / 400 + 1;
    for (std::size_t i = (days.size() + stride - 1) % stride; i < days.size(); i += stride) {
        line.points.push_back({static_cast<double>(days[i]), line.points.back().y});
        line.points.push_back({static_cast<double>(days[i]), i + 1.0});
    }
    line.points.push_back({static_cast<double>(cutOff), static_cast<double>(days.size())});
    for (const Point& point : line.points)
        line.tips.push_back(dayText(point.x) + ": " + countText(std::llround(point.y), unit));
    return line;
}

/// The counts at which the curves of a forecast are worked out.
std::set<int> countsAhead(int now, const std::vector<Milestone>& milestones) {
    constexpr int steps = 14;
    std::set<int> counts;
    for (int step = 1; step <= steps; ++step)
        counts.insert(now + static_cast<int>(std::ceil((milestones.back().count - now) * square(1.0 * step / steps))));
    for (const Milestone& milestone : milestones)
        counts.insert(milestone.count);
    std::erase_if(counts, [&](int count) { return count <= now; });
    return counts;
}

Figure forecastFigure(std::span<const Day> days, Day start, Day cutOff, const std::vector<Milestone>& milestones,
                      const Forecaster& forecast, const std::string& unit) {
    const Point now{static_cast<double>(cutOff), static_cast<double>(days.size())};
    Series median{.tone = Tone::Favourable,
                  .points = {now},
                  .name = "Forecast and its " + thresholdText(forecastLevel) + " interval",
                  .stroke = Stroke::Dashed};
    median.tips = {dayText(now.x)};
    std::vector<Point> early{now};
    std::vector<Point> late{now};
    double lastMedian = now.x;
    for (const int count : countsAhead(static_cast<int>(days.size()), milestones)) {
        const Arrival arrival = forecast(count);
        const auto add = [&](std::vector<Point>& points, double day) {
            // A count that may never be reached leaves the curve level.
            points.push_back({std::min(day, cutOff + forecastHorizon), std::isfinite(day) ? count : points.back().y});
        };
        add(early, arrival.early);
        add(late, arrival.late);
        add(median.points, arrival.median);
        lastMedian = std::isfinite(arrival.median) ? arrival.median : lastMedian;
        median.tips.push_back(countText(count, unit) + ", " + medianText(arrival));
    }
    // A long upper tail would squeeze what is known into a corner.
    const double likely = std::min(lastMedian, now.x + 12 * std::max(now.x - start, 30.0));
    const double end = std::min(late.back().x, likely + 0.6 * (likely - start));
    const double top = std::max<double>(milestones.back().count, now.y);
    Figure figure{calendarAxis({static_cast<double>(start), end + 0.03 * (end - start) + 1}),
                  {.title = capitalised(unit) + "s", .range = {0, 1.14 * top}, .whole = true}};
    figure.series.push_back(countSoFar(days, start, cutOff, unit));
    if (median.points.size() > 1) {
        early.push_back(late.back());
        median.inLegend = true;
        figure.series.insert(figure.series.begin(), {.kind = Series::Kind::Area,
                                                     .tone = Tone::Favourable,
                                                     .points = early,
                                                     .lower = late,
                                                     .name = thresholdText(forecastLevel) + " interval",
                                                     .faint = true});
        figure.series.push_back(std::move(median));
    }
    for (const Milestone& milestone : milestones) {
        const double count = milestone.count;
        figure.guidelines.push_back({count, false, Tone::Muted, Stroke::Dotted});
        figure.labels.push_back({{figure.x.range.low, count},
                                 capitalised(milestone.name) + ": " + groupedText(milestone.count) +
                                     (count > now.y ? ", " + roughDayText(forecast(milestone.count)) : ""),
                                 Tone::Muted,
                                 Label::Place::Above});
    }
    return figure;
}

std::vector<Cell> milestoneRow(const std::string& name, int count, const Arrival& arrival, bool reached) {
    return {capitalised(name), groupedText(count), Cell(medianText(arrival), Tone::Plain, true),
            reached ? "reached" : intervalText(arrival)};
}

Section forecastSection(std::span<const Day> days, Day start, Day cutOff, const std::vector<Milestone>& milestones,
                        const Forecaster& forecast, const std::string& unit) {
    Table table{
        {"For the", capitalised(unit) + "s", "Expected", thresholdText(forecastLevel) + " interval"}, {}, {0, 2, 3}};
    for (const auto& [name, count] : milestones) {
        const bool reached = count <= std::ssize(days);
        const Arrival arrival = reached ? forecastEnrolment(days, cutOff, count) : forecast(count);
        table.rows.push_back(milestoneRow(name, count, arrival, reached));
    }
    return {.subtitle = countText(std::ssize(days), unit) + " by " + dayText(cutOff),
            .figure = forecastFigure(days, start, cutOff, milestones, forecast, unit),
            .table = table};
}

std::string paceText(Pace pace) {
    return countText(pace.patients, "patient") + " in the last " + countText(std::llround(pace.days), "day");
}

} // namespace

Section enrolmentForecast(std::span<const Day> entries, Day cutOff, const std::vector<Milestone>& milestones,
                          double outcomeDays) {
    const Pace pace = recentPace(entries, cutOff);
    Section section = forecastSection(
        entries, entries.front(), cutOff, milestones,
        [&](int count) { return forecastEnrolment(entries, cutOff, count); }, "patient");
    section.title = "When the patients will have entered";
    if (outcomeDays > 0) {
        std::vector<std::string> dates;
        dates.reserve(milestones.size());
        for (const auto& [name, count] : milestones)
            dates.push_back(roughDayText({.median = forecastEnrolment(entries, cutOff, count).median + outcomeDays}) +
                            " for the " + name);
        section.sentences = {"Outcomes are complete " + countText(std::llround(outcomeDays), "day") +
                             " after the last entry: " + listText(dates) + "."};
    }
    if (milestones.back().count > std::ssize(entries))
        section.notes = {"If enrolment keeps its recent pace: " + paceText(pace) + ", all arms together."};
    return section;
}

Figure enrolmentSoFar(std::span<const Day> entries, Day cutOff) {
    const double start = entries.front();
    return {calendarAxis({start, cutOff + 0.03 * (cutOff - start) + 1}),
            {.title = "Patients", .range = {0, 1.1 * static_cast<double>(entries.size())}, .whole = true},
            {countSoFar(entries, entries.front(), cutOff, "patient")}};
}

Section eventForecast(std::span<const Day> events, Day start, const PooledFollowUp& followUp,
                      const std::vector<Milestone>& milestones) {
    Section section = forecastSection(
        events, start, followUp.cutOff, milestones, [&](int count) { return forecastEvents(followUp, count); },
        "event");
    section.title = "When the events will have occurred";
    PooledFollowUp closed = followUp;
    closed.enrolment.reset();
    auto& rows = section.table->rows;
    for (std::size_t i = milestones.size(); followUp.enrolment && i-- > 0;)
        if (const int count = milestones[i].count; count > followUp.events)
            rows.insert(rows.begin() + static_cast<int>(i) + 1,
                        milestoneRow("   if no more patients enter", count, forecastEvents(closed, count), false));
    const std::string limit =
        followUp.entrants ? ", for the " + groupedText(*followUp.entrants) + " more that the plan allows" : "";
    section.notes = {"If the risk of an event stays constant, all arms together, with " +
                     countText(followUp.atRisk, "patient") + " still followed and " +
                     (followUp.enrolment
                          ? "enrolment at its recent pace: " + paceText(*followUp.enrolment) + limit + "."
                          : "no more to enter.")};
    return section;
}

} // namespace midcourse
