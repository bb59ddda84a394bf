#include "core/report/import/numbers_read.h"

#include "core/data/kept_rows.h"
#include "core/report/numbers.h"
#include "core/trial/problem.h"

namespace midcourse {
namespace {

/// One character for each bin, so that it shows in a terminal as it does on a page. A single value is never hidden.
std::string histogramText(const std::vector<double>& values, Range range) {
    constexpr std::size_t mostBins = 12;
    constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    const bool few = range.width() < mostBins &&
                     std::ranges::all_of(values, [](double value) { return value == std::round(value); });
    std::vector<std::size_t> counts(few ? static_cast<std::size_t>(range.width()) + 1 : mostBins);
    for (const double value : values) {
        const double share = range.width() > 0 ? (value - range.low) / range.width() : 0;
        ++counts[std::min(static_cast<std::size_t>(share * counts.size()), counts.size() - 1)];
    }
    const std::size_t most = std::ranges::max(counts);
    std::string text;
    for (const std::size_t count : counts)
        text += count == 0 ? "\u2007" : bars[(count * bars.size() - 1) / most];
    return text;
}

void addSpread(Table& table, const std::string& name, const std::vector<double>& values,
               const std::function<std::string(double)>& shown) {
    if (values.empty())
        return;
    const auto [least, most] = std::ranges::minmax(values);
    table.rows.push_back({name, groupedText(std::ssize(values)), shown(least), shown(most),
                          Cell(histogramText(values, {least, most}), Tone::Muted)});
}

} // namespace

std::optional<Section> numbersReadSection(const Data& data) {
    const ImportRecord& record = *data.imported;
    const std::vector<Patient> patients = keptPatients(data);
    const std::vector<Day> entries = entryDays(data);
    const std::vector<Day> lasts = lastDays(data);
    std::vector<double> outcomes;
    std::vector<double> days;
    outcomes.reserve(patients.size());
    days.reserve(patients.size());
    for (std::size_t i = 0; i < patients.size(); ++i) {
        const bool known = patients[i].status == Status::Known;
        if (data.patients || (known && data.events.empty()))
            outcomes.push_back(data.patients ? patients[i].time : patients[i].value);
        if (known && !lasts.empty())
            days.push_back(lasts[i]);
    }
    const auto number = [](double value) { return shortText(value, 4); };
    const auto date = [](double day) { return isoDate(day); };
    Table table{{"", "Patients", "From", "To", "Histogram"}, {}, {0, 4}};
    const std::string unit = record.unitUnknown ? "" : ", in " + std::string(spell(record.timeUnit));
    addSpread(table, data.patients ? "Follow-up" + unit : "Outcome", outcomes, number);
    addSpread(table, "Date of entry", {entries.begin(), entries.end()}, date);
    addSpread(table, data.patients ? "Date of the event" : "Date the outcome counts", days, date);
    for (const auto& [name, numbers] : record.patients.numbers) {
        std::vector<double> values;
        for (const auto& value : numbers)
            if (value)
                values.push_back(*value);
        addSpread(table, name, values, number);
    }
    if (table.rows.empty())
        return std::nullopt;
    return Section{.title = "The numbers and dates read", .subtitle = "all arms together", .table = table};
}

} // namespace midcourse
