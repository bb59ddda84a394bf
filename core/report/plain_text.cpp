#include "core/report/plain_text.h"

#include <sstream>
#include <utility>

namespace midcourse {
namespace {

constexpr std::size_t lineWidth = 110;

std::size_t widthOf(const std::string& text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string paragraph(const std::string& text, const std::string& indent = "  ") {
    std::istringstream words(printable(text));
    std::string wrapped;
    std::string line;
    for (std::string word; words >> word; line += (line.empty() ? "" : " ") + word)
        if (!line.empty() && widthOf(line) + widthOf(word) > lineWidth)
            wrapped += indent + std::exchange(line, "") + "\n";
    return wrapped + indent + line + "\n";
}

std::vector<std::vector<std::string>> gridOf(const Table& table) {
    std::vector<std::vector<std::string>> grid(1);
    std::ranges::transform(table.header, std::back_inserter(grid.back()), printable);
    for (const auto& row : table.rows)
        std::ranges::transform(row, std::back_inserter(grid.emplace_back()), printable, &Cell::text);
    return grid;
}

std::string tableText(const Table& table) {
    const auto grid = gridOf(table);
    std::vector<std::size_t> widths(table.header.size());
    for (const auto& row : grid)
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], widthOf(row[column]));
    std::string text;
    for (const auto& row : grid) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - widthOf(row[column]), ' ');
            line += "  " +
                    (std::ranges::count(table.textColumns, column) > 0 ? row[column] + padding : padding + row[column]);
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

/// The numbers that stand beside a figure's rows.
Table marginTable(const Figure& figure) {
    Table table{{""}};
    std::ranges::transform(figure.columns, std::back_inserter(table.header), &Margin::heading);
    for (const auto& [place, name] : figure.y.ticks) {
        auto& row = table.rows.emplace_back(1, name);
        for (const Margin& column : figure.columns) {
            const auto entry = std::ranges::find(column.entries, place, &std::pair<double, std::string>::first);
            row.emplace_back(entry == column.entries.end() ? "" : entry->second);
        }
    }
    return table;
}

std::string spreadsheetCell(std::string text) {
    const std::string minus = "−";
    const std::size_t digits = text.starts_with(minus) ? minus.size() : 0;
    if (text.find_first_not_of("0123456789.,%", digits) == std::string::npos) {
        std::erase(text, ',');
        return digits > 0 ? "-" + text.substr(digits) : text;
    }
    const std::size_t first = text.find_first_not_of(' ');
    const bool formula =
        first != std::string::npos && std::string_view("=+-@\"").find(text[first]) != std::string_view::npos;
    return formula ? "'" + text : text;
}

} // namespace

std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }, ' ');
    return text;
}

std::string sectionText(const Section& section) {
    std::string text = paragraph(section.title + (section.subtitle.empty() ? "" : " (" + section.subtitle + ")"), "");
    if (section.figure && !section.figure->headlines.empty()) {
        std::string headlines;
        for (const Headline& headline : section.figure->headlines)
            headlines += (headlines.empty() ? "" : " · ") + headline.caption + " " + headline.value;
        text += paragraph(headlines);
    }
    if (section.figure && section.figure->columns.size() > 1)
        text += tableText(marginTable(*section.figure));
    if (section.table)
        text += tableText(withoutCurves(*section.table));
    for (const auto* lines : {&section.sentences, &section.notes})
        for (const std::string& line : *lines)
            text += paragraph(line);
    return text;
}

std::string verdictText(const TrialVerdict& verdict) {
    std::string text = paragraph("Advice: " + verdict.overall.headline, "");
    for (const std::string& conflict : verdict.conflicts)
        text += paragraph("CONFLICT: " + conflict);
    for (const auto& line : linesOf(verdict))
        text += paragraph(line.first);
    return text;
}

std::string csvText(std::string_view given) {
    std::string text = printable(std::string(given));
    if (const std::size_t first = text.find_first_not_of(' ');
        first != std::string::npos && text.find_first_of("=+-@") == first)
        text.insert(0, "'");
    if (text.find_first_of(",\"") == std::string::npos)
        return text;
    std::string quoted = "\"";
    for (const char byte : text)
        quoted.append(byte == '"' ? 2 : 1, byte);
    return quoted + '"';
}

std::string spreadsheetText(const Table& table) {
    std::string text;
    for (const auto& row : gridOf(withoutCurves(table)))
        for (std::size_t column = 0; column < row.size(); ++column)
            text += spreadsheetCell(row[column]) + (column + 1 < row.size() ? "\t" : "\n");
    return text;
}

} // namespace midcourse
