#pragma once

#include "core/trial/source.h"

// What the text of one cell says.
namespace midcourse {

inline bool isBeyondAscii(char byte) {
    return static_cast<unsigned char>(byte) >= 0x80;
}

/// The same for texts that differ only in case, spacing, or how Unicode composes a character.
std::string textKey(std::string_view text);
/// As `textKey`, and the same for numbers of equal value.
std::string codeKey(std::string_view text);
/// Whether a `textKey` is empty, or one of the usual spellings of a missing value.
bool spellsMissing(std::string_view key);

/// Whether a cell shows a spreadsheet's error, such as #REF!, in any language. #N/A is one, and also spells a blank.
bool spellsError(std::string_view text);
/// How alike two `textKey`s are that are not the same.
enum class Likeness { None, Near, SameLetters };
Likeness likenessOf(const std::string& one, const std::string& other);

/// Whether `text` holds the whole words of `part`, whatever their case.
bool hasWords(std::string_view text, std::string_view part);

/// The finite number that a `textKey` spells with this decimal mark. Thousands may be grouped.
std::optional<double> numberOf(std::string_view key, DecimalMark mark);
bool looksNumeric(std::string_view text);

/// In quotes, and shortened if long, for a message; "blank" if it is empty.
std::string cited(std::string_view text);

} // namespace midcourse
