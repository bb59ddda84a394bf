#include "core/report/section.h"

#include <utility>

namespace midcourse {

Table withoutCurves(Table table) {
    const auto curves = std::exchange(table.curves, std::nullopt);
    if (!curves)
        return table;
    const auto place = static_cast<std::ptrdiff_t>(curves->column);
    const std::size_t added = curves->whiskers.size();
    table.header.insert(table.header.erase(table.header.begin() + place), curves->whiskers.begin(),
                        curves->whiskers.end());
    for (auto& row : table.rows) {
        std::vector<Cell> written(added);
        std::ranges::transform(row[place].whiskers, written.begin(), &Whisker::text);
        row.insert(row.erase(row.begin() + place), written.begin(), written.end());
    }
    std::erase(table.textColumns, curves->column);
    for (std::size_t& column : table.textColumns)
        column = column > curves->column ? column + added - 1 : column;
    return table;
}

} // namespace midcourse
