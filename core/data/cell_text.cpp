#include "core/data/cell_text.h"

#include "core/numerics/parse_number.h"
#include "core/report/numbers.h"
#include "core/trial/problem.h"

#include <QRegularExpression>

#include <set>

namespace midcourse {
namespace {

bool isDigit(char byte) {
    return byte >= '0' && byte <= '9';
}

/// The digits of a whole number, if any marks in it group them by thousands.
std::optional<std::string> ungrouped(std::string_view whole) {
    const std::size_t first = std::ranges::find_if_not(whole, isDigit) - whole.begin();
    std::string digits(whole.substr(0, first));
    if (first == whole.size())
        return digits;
    if (first == 0 || first > 3 || whole.front() == '0' || (whole.size() - first) % 4 != 0 ||
        std::string_view(".,' ").find(whole[first]) == std::string_view::npos)
        return std::nullopt;
    for (std::size_t at = first; at < whole.size(); at += 4) {
        if (whole[at] != whole[first])
            return std::nullopt;
        digits += whole.substr(at + 1, 3);
    }
    return digits;
}

/// Without accents, spaces and punctuation.
QString lettersOf(const std::string& key) {
    constexpr int longest = 200;
    static const QRegularExpression others(R"([^\p{L}\p{N}+<>=≤≥])");
    return QString::fromStdString(key).left(longest).normalized(QString::NormalizationForm_KD).remove(others);
}

/// The optimal string alignment distance: letters added, dropped, changed or swapped with their neighbour.
int slipsBetween(const QString& one, const QString& other) {
    std::vector slips(one.size() + 1, std::vector<int>(other.size() + 1));
    for (int i = 0; i <= one.size(); ++i)
        for (int j = 0; j <= other.size(); ++j) {
            int& least = slips[i][j] = std::max(i, j);
            if (i > 0 && j > 0)
                least = std::min({slips[i - 1][j] + 1, slips[i][j - 1] + 1,
                                  slips[i - 1][j - 1] + (one[i - 1] == other[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1])
                least = std::min(least, slips[i - 2][j - 2] + 1);
        }
    return slips.back().back();
}

} // namespace

std::string textKey(std::string_view text) {
    std::string key(text);
    if (std::ranges::all_of(key, [](char byte) { return byte > ' ' && !isBeyondAscii(byte); })) {
        for (char& byte : key)
            byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
        return key;
    }
    return QString::fromStdString(key)
        .normalized(QString::NormalizationForm_KC)
        .toCaseFolded()
        .replace(u'\u2212', u'-')
        .replace(u'\u2019', u'\'')
        .remove(u'\u200B')
        .remove(u'\uFEFF')
        .simplified()
        .toStdString();
}

std::string codeKey(std::string_view text) {
    const std::string key = textKey(text);
    const auto number = numberOf(key, key.find('.') == std::string::npos ? DecimalMark::Comma : DecimalMark::Point);
    // Longer numbers have more digits than a double tells apart.
    return number && std::abs(*number) < 1e15 ? exactText(*number + 0.0) : key;
}

bool spellsMissing(std::string_view key) {
    static constexpr std::array<std::string_view, 15> spellings{
        "", ".", "-", "--", "–", "—", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "#null!", "missing"};
    const bool tagged = key.size() == 2 && key[0] == '.' && ((key[1] >= 'a' && key[1] <= 'z') || key[1] == '_');
    return tagged || ((key.empty() || !isDigit(key.front())) && std::ranges::count(spellings, key) > 0);
}

bool spellsError(std::string_view text) {
    if (!text.starts_with('#'))
        return text.starts_with("Err:5");
    static const std::set<std::string_view> bare{"#N/A", "#NV", "#N/B", "#N/D", "#GETTING_DATA", "#NUM", "#REF"};
    return text.size() > 2 &&
           (text.ends_with('!') || text.ends_with('?') || text.starts_with("###") || bare.contains(text));
}

Likeness likenessOf(const std::string& one, const std::string& other) {
    if (looksNumeric(one) || looksNumeric(other))
        return Likeness::None;
    const QString first = lettersOf(one);
    const QString second = lettersOf(other);
    if (first.isEmpty() || second.isEmpty())
        return Likeness::None;
    if (first == second)
        return Likeness::SameLetters;
    // Week 12 is not nearly Week 24, nor Site A nearly Site B, nor Active nearly Inactive.
    static const QRegularExpression words(R"(\p{L})");
    static const QRegularExpression endsWithMark(R"([ _-](\p{L}|[ivx]+)$)");
    const auto marked = [](const std::string& key) { return QString::fromStdString(key).contains(endsWithMark); };
    if (first.front() != second.front() || QString(first).remove(words) != QString(second).remove(words) ||
        (marked(one) && marked(other)))
        return Likeness::None;
    const qsizetype slipsAllowed = std::min<qsizetype>(std::min(first.size(), second.size()) / 4, 2);
    const bool near =
        first.startsWith(second) || second.startsWith(first) || slipsBetween(first, second) <= slipsAllowed;
    return near ? Likeness::Near : Likeness::None;
}

bool hasWords(std::string_view text, std::string_view part) {
    static const QRegularExpression between(R"([^\p{L}\p{N}]+)");
    const auto spaced = [](std::string_view words) {
        return " " + QString::fromStdString(textKey(words)).replace(between, " ").trimmed() + " ";
    };
    return spaced(part).size() > 2 && spaced(text).contains(spaced(part));
}

std::optional<double> numberOf(std::string_view key, DecimalMark mark) {
    const bool negative = key.starts_with('-');
    key.remove_prefix(negative || key.starts_with('+') ? 1 : 0);
    if (key.empty() || (!isDigit(key.front()) && key.front() != '.' && key.front() != ','))
        return std::nullopt;
    const char decimal = mark == DecimalMark::Point ? '.' : ',';
    const std::size_t split =
        std::ranges::find_if(key, [&](char byte) { return byte == decimal || byte == 'e'; }) - key.begin();
    auto text = ungrouped(key.substr(0, split));
    if (!text)
        return std::nullopt;
    const std::size_t digits = text->size();
    *text += key.substr(split);
    if (split < key.size() && key[split] == decimal)
        (*text)[digits] = '.';
    const auto value = parseNumber(*text);
    return value && negative ? -*value : value;
}

bool looksNumeric(std::string_view text) {
    const std::string key = textKey(text);
    return numberOf(key, DecimalMark::Point) || numberOf(key, DecimalMark::Comma);
}

std::string cited(std::string_view text) {
    constexpr int longest = 60;
    const QString start = QString::fromUtf8(text.substr(0, 8 * longest)).simplified();
    return text.empty() ? "blank" : inQuotes(start.left(longest).toStdString() + (start.size() > longest ? "…" : ""));
}

} // namespace midcourse
