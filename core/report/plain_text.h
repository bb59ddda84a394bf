#pragma once

#include "core/report/advice_words.h"

namespace midcourse {

/// For a terminal. A figure is represented by its headlines.
std::string sectionText(const Section& section);
std::string verdictText(const TrialVerdict& verdict);
/// Tab-separated. A spreadsheet reads its numbers as numbers, and never takes its text for a formula.
std::string spreadsheetText(const Table& table);
/// A user's text as a cell of a CSV file, which no spreadsheet takes for a formula.
std::string csvText(std::string_view given);
/// Without control characters, which a terminal would obey.
std::string printable(std::string text);

} // namespace midcourse
