#include "core/data/sheet.h"

#include "core/data/readers.h"
#include "core/trial/problem.h"

namespace midcourse {
namespace {

bool isPadding(char byte) {
    return static_cast<unsigned char>(byte) <= ' ';
}

[[noreturn]] void refusePast(long long limit, const char* unit) {
    throw BadTable("has more than the limit of " + groupedText(limit) + " " + unit);
}

} // namespace

void requireRoom(std::size_t textBytes, std::size_t cells) {
    if (textBytes > tableLimits::textBytes)
        refusePast(tableLimits::textBytes >> 20, "MB of text");
    if (cells > tableLimits::cells)
        refusePast(tableLimits::cells, "cells");
}

void Sheet::reserve(std::size_t textBytes) {
    // Pages that are never written cost no memory, whereas growing would copy.
    text_.reserve(textBytes);
    bounds_.reserve(std::min(textBytes / 2, tableLimits::cells));
}

void Sheet::addCell(std::string_view text) {
    while (!text.empty() && isPadding(text.back()))
        text.remove_suffix(1);
    while (!text.empty() && isPadding(text.front()))
        text.remove_prefix(1);
    if (openCells() == tableLimits::columns)
        refusePast(tableLimits::columns, "columns");
    requireRoom(text_.size() + text.size(), bounds_.size());
    text_ += text;
    bounds_.push_back(static_cast<std::uint32_t>(text_.size()));
}

void Sheet::addNumber(std::string_view text) {
    numbers_.resize(cells());
    addCell(text);
    numbers_.push_back(!text.empty());
}

void Sheet::endRow(std::size_t number) {
    // A few more leave room for titles and the header.
    if (number > tableLimits::rows + 100)
        refusePast(tableLimits::rows, "rows");
    if (bounds_[rowStart(rows())] == bounds_.back()) {
        bounds_.resize(rowStart(rows()) + 1);
        numbers_.resize(std::min(numbers_.size(), cells()));
        return;
    }
    rowEnds_.push_back(static_cast<std::uint32_t>(cells()));
    rowNumbers_.push_back(static_cast<std::uint32_t>(number));
}

} // namespace midcourse
