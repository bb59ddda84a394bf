#include "core/outcomes/survival/pasted_patients.h"

#include "core/trial/problem.h"

#include <charconv>
#include <utility>

namespace midcourse {
namespace {

/// Without surrounding spaces and quotes, and with ASCII letters in lower case.
std::string folded(std::string_view text) {
    constexpr std::string_view padding = " \r\"";
    const std::size_t first = text.find_first_not_of(padding);
    std::string plain(first == text.npos ? "" : text.substr(first, text.find_last_not_of(padding) - first + 1));
    for (char& letter : plain)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return plain;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t from = 0; from <= text.size();) {
        const std::size_t to = std::min(text.find(separator, from), text.size());
        if (separator != ' ' || to > from)
            parts.push_back(text.substr(from, to - from));
        from = to + 1;
    }
    return parts;
}

std::optional<double> numberIn(std::string text) {
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

class Row {
public:
    Row(std::size_t number, std::vector<std::string_view> cells) : number_(number), cells_(std::move(cells)) {
        while (!cells_.empty() && folded(cells_.back()).empty())
            cells_.pop_back();
    }

    std::size_t size() const { return cells_.size(); }
    std::string name() const { return "Row " + std::to_string(number_); }
    std::string cell(std::size_t column) const { return folded(cells_[column]); }
    bool isHeader() const {
        return std::ranges::none_of(cells_, [](std::string_view text) { return numberIn(folded(text)).has_value(); });
    }

    [[noreturn]] void refuse(std::size_t column, const char* what, const std::string& constraint) const {
        const std::string_view text = cells_[column].substr(0, cells_[column].find('\r'));
        throw Refusal(name() + ": " + what, text.size() > 60 ? "a long text" : "“" + std::string(text) + "”",
                      constraint);
    }

    int arm(const std::vector<std::string>& arms) const {
        // A name wins over a number, since an arm may be called “2”.
        for (const bool byName : {true, false})
            for (int arm = 1; arm <= 2; ++arm)
                if (cell(0) == (byName ? folded(arms[arm - 1]) : std::to_string(arm)))
                    return arm;
        refuse(0, "the arm", "must be “" + arms[0] + "” or 1, or “" + arms[1] + "” or 2");
    }

    double time(std::size_t column) const {
        const std::string text = cell(column);
        const auto value = numberIn(text);
        if (!value || !Range{0, 1e50}.contains(*value))
            refuse(column, "the time", "must be a number, 0 or more");
        if (text.size() > 4 && text[text.size() - 4] == ',' && text.front() != '0')
            refuse(column, "the time", "that comma could mark thousands or decimals: leave it out, or use a point");
        return *value;
    }

    int flag(std::size_t column, const char* what) const {
        const std::string text = cell(column);
        const bool yes = text == "1" || text == "yes" || text == "true";
        if (!yes && text != "0" && text != "no" && text != "false")
            refuse(column, what, "must be 1 or 0, or yes or no");
        return yes ? 1 : 0;
    }

private:
    std::size_t number_;
    std::vector<std::string_view> cells_;
};

} // namespace

Patients parsePatients(std::string_view text, const std::vector<std::string>& arms) {
    constexpr std::string_view separators = "\t;, ";
    const char separator =
        *std::ranges::find_if(separators, [&](char each) { return each == ' ' || text.find(each) != text.npos; });
    const std::size_t timeColumn = arms.size() - 1;
    Patients patients;
    std::size_t number = 0;
    bool first = true;
    for (const std::string_view line : split(text, '\n')) {
        const Row row(++number, split(line, separator));
        if (row.size() == 0)
            continue;
        if (row.size() < timeColumn + 2 || row.size() > timeColumn + 3)
            throw Refusal(row.name(), "",
                          std::string("must have these columns: ") + (arms.size() == 2 ? "arm, " : "") +
                              "time, event, and optionally ongoing");
        if (std::exchange(first, false) && row.isHeader()) {
            if (const std::string name = row.cell(timeColumn + 1); name.starts_with("cens") || name == "cnsr")
                row.refuse(timeColumn + 1, "the event’s column", "must hold 1 for an event, not for censoring");
            continue;
        }
        if (arms.size() == 2)
            patients.arm.push_back(row.arm(arms));
        patients.time.push_back(row.time(timeColumn));
        patients.event.push_back(row.flag(timeColumn + 1, "the event"));
        const bool ongoing = row.size() == timeColumn + 2 || row.flag(timeColumn + 2, "ongoing") == 1;
        patients.ongoing.push_back(ongoing && patients.event.back() == 0 ? 1 : 0);
    }
    return patients;
}

std::string patientsText(const Patients& patients, const std::vector<std::string>& arms) {
    std::string text = std::string(arms.size() == 2 ? "arm\t" : "") + "time\tevent\tongoing\n";
    for (std::size_t i = 0; i < patients.time.size(); ++i)
        text += (arms.size() == 2 ? arms[patients.armOf(i)] + "\t" : "") + exactText(patients.time[i]) +
                (patients.event[i] == 1 ? "\t1" : "\t0") + (patients.observed(i) ? "\t1\n" : "\t0\n");
    return patients.time.empty() ? "" : text;
}

} // namespace midcourse
