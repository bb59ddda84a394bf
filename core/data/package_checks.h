#pragma once

#include <string_view>

// Faults that ReadStat reads past. Each check takes a file that it has accepted, and throws BadTable.
namespace midcourse {

/// A transport file that is cut short, or holds several data sets.
void requireWholeTransportFile(std::string_view bytes, std::size_t rowBytes);
/// SAS deletes a row by marking it, and ReadStat gives it like any other.
void requireNoDeletedRows(std::string_view bytes);

} // namespace midcourse
