#pragma once

#include "core/conduct/conduct.h"
#include "core/report/section.h"

// What the tables with a column for each arm share.
namespace midcourse {

/// "76 (90%)"
std::string shareText(int count, int of);
/// "Application site pruritus" for a name that a file has in capitals.
std::string readable(const std::string& name);
Tone toneOf(const Conduct& conduct, std::size_t arm);
/// Each arm's heading has its name and its patients.
Table tableByArm(const Conduct& conduct, const std::string& firstHeading = "");
void addShares(std::vector<Cell>& row, const Conduct& conduct, const PerArm<int>& counts);
Cell indented(std::string text);
/// "2 Mar 2026"
std::string shortDate(Day day);

} // namespace midcourse
