#include "core/data/date_column.h"

#include "core/data/cell_text.h"
#include "core/numerics/job.h"
#include "core/report/numbers.h"

namespace midcourse {
namespace {

std::size_t placeOf(DateOrder order) {
    return static_cast<std::size_t>(order);
}

} // namespace

DateColumn::DateColumn(const PatientTable& table, const std::string& key, const std::string& name, const Source& source)
    : Column(table, key, name, source.missing), orders_(allDateOrders.begin(), allDateOrders.end()) {
    if (source.dateOrder)
        orders_ = {*source.dateOrder};
    std::unordered_map<std::string_view, std::uint32_t> known;
    readingOf_.reserve(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const auto [entry, isNew] = known.try_emplace(text(row), static_cast<std::uint32_t>(readings_.size()));
        readingOf_.push_back(entry->second);
        if (!isNew)
            continue;
        checkpoint();
        const std::string spelled = textKey(text(row));
        Reading& reading = readings_.emplace_back(Reading{isMissing(text(row), spelled)});
        firstRows_.push_back(row);
        for (const DateOrder order : orders_)
            reading.byOrder[placeOf(order)] = reading.missing ? std::nullopt : dateOf(spelled, order);
        if (!reading.missing && !reading.byOrder[placeOf(orders_.front())])
            reading.partial = partialDateOf(spelled);
    }
    narrowOrders();
}

void DateColumn::narrowOrders() {
    std::optional<std::size_t> lastProof;
    std::array<Range, 3> extents;
    extents.fill({infinity, -infinity});
    bool namesMonths = false;
    for (std::size_t i = 0; i < readings_.size(); ++i) {
        const auto& days = readings_[i].byOrder;
        // One that is no date in any order is refused only if its row is read.
        if (std::ranges::count(days, std::optional<Day>()) == std::ssize(days))
            continue;
        if (std::erase_if(orders_, [&](DateOrder order) { return !days[placeOf(order)]; }) > 0) {
            if (orders_.empty())
                refuse(firstRows_[i], table().rowName(*lastProof) + " has " + cited(text(*lastProof)) +
                                          ", so neither order of day and month fits the whole column");
            lastProof = firstRows_[i];
        }
        if (std::ranges::count(days, days.front()) == std::ssize(days))
            continue;
        namesMonths = namesMonths || std::ranges::count_if(text(firstRows_[i]), [](char byte) {
                                         return byte >= 'A' || isBeyondAscii(byte);
                                     }) > 2;
        for (const DateOrder order : orders_) {
            Range& extent = extents[placeOf(order)];
            extent = {std::min<double>(extent.low, *days[placeOf(order)]),
                      std::max<double>(extent.high, *days[placeOf(order)])};
        }
    }
    if (orders_.size() < 2 || orders_.back() != DateOrder::YearFirst)
        return;
    // Days of the month, taken for years, scatter a trial's dates over decades. That can rule the year out of first
    // place, but never put it there. With a month's name, as in 02MAR26, the day is first unless it would scatter so.
    constexpr double scatter = 3;
    constexpr double shortestScatter = 5 * 365;
    const double yearFirst = extents[placeOf(DateOrder::YearFirst)].width();
    const double yearLast = extents[placeOf(orders_.front())].width();
    const auto scatters = [&](double wide, double narrow) {
        return wide > std::max(scatter * narrow, shortestScatter);
    };
    if (namesMonths ? !scatters(yearLast, yearFirst) : scatters(yearFirst, yearLast))
        orders_.pop_back();
}

void DateColumn::askForOrder(std::size_t row, const Reading& reading) const {
    constexpr std::array words{"day first", "month first", "year first"};
    TableQuestion question{capitalised(table().rowName(row)) + " has " + cited(text(row)) + " in " + cited(name()) +
                           ", and the other dates do not show their order either. Which day is that?"};
    std::vector<std::string> keys;
    for (const DateOrder order : orders_) {
        keys.push_back(inQuotes(std::string(spell(order))));
        question.answers.push_back(
            answer(dateText(isoDate(*reading.byOrder[placeOf(order)])) + " (" + words[placeOf(order)] + ")",
                   &Source::dateOrder, order));
    }
    throw OpenQuestion(problem(row, "every date in the column fits more than one order of day, month and year; give "
                                    "source.date_order as " +
                                        listText(keys, " or ")),
                       std::move(question));
}

std::optional<DayRange> DateColumn::operator()(std::size_t row) const {
    const Reading& reading = readings_[readingOf_[row]];
    if (reading.missing)
        return std::nullopt;
    const auto day = reading.byOrder[placeOf(orders_.front())];
    for (const DateOrder order : orders_)
        if (reading.byOrder[placeOf(order)] != day)
            askForOrder(row, reading);
    if (!day && !reading.partial) {
        requireNoError(row);
        refuse(row,
               looksNumeric(text(row))
                   ? "must be a date; a serial number counts from a day that differs between programs, so format "
                     "the column as dates"
                   : "must be a real date, such as 2026-03-02" +
                         (orders_.size() == 1 ? ", or one in the order " + std::string(spell(orders_.front())) : ""));
    }
    const DayRange days = day ? DayRange{*day, *day} : *reading.partial;
    static const DayRange plausible{*dayOf(1901, 1, 1), *dayOf(2099, 12, 31)};
    if (days.first < plausible.first || days.last > plausible.last)
        throw OpenQuestion(
            problem(row, "must be a date from 1901 to 2099; if it stands for none, list it in source.missing"),
            missingQuestion(capitalised(table().rowName(row)) + " has the date " + cited(text(row)) + " in " +
                                cited(name()) + ", which cannot be real.",
                            text(row)));
    return days;
}

} // namespace midcourse
