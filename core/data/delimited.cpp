#include "core/data/cell_text.h"
#include "core/data/decoder.h"
#include "core/data/readers.h"
#include "core/numerics/job.h"
#include "core/trial/problem.h"

#include <csv.h>

namespace midcourse {
namespace {

constexpr std::size_t sampleBytes = 1 << 16;
constexpr std::size_t pieceBytes = 1 << 20;

/// Splits text into a sheet's rows, numbered as a spreadsheet numbers them.
class Splitter {
public:
    Splitter(Sheet& sheet, char separator) : sheet_(sheet) {
        csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
        csv_set_delim(&parser_, separator);
        csv_set_blk_size(&parser_, pieceBytes);
    }
    ~Splitter() { csv_free(&parser_); }
    Splitter(const Splitter&) = delete;
    Splitter& operator=(const Splitter&) = delete;

    /// False at a misplaced quotation mark.
    bool add(std::string_view text) {
        const bool sound = csv_parse(&parser_, text.data(), text.size(), onCell, onRowEnd, this) == text.size();
        guard_.rethrow();
        return sound;
    }
    /// False if a quotation is still open.
    bool finish() {
        const bool sound = csv_fini(&parser_, onCell, onRowEnd, this) == 0;
        guard_.rethrow();
        return sound;
    }
    std::string row() const { return "row " + std::to_string(rowsEnded_ + 1); }

private:
    static void onCell(void* text, std::size_t size, void* context) {
        auto& self = *static_cast<Splitter*>(context);
        self.guard_.run([&] { self.sheet_.addCell({static_cast<const char*>(text), size}); });
    }
    static void onRowEnd(int ending, void* context) {
        auto& self = *static_cast<Splitter*>(context);
        const bool secondHalf = ending == '\n' && self.lastEnding_ == '\r' && self.sheet_.openCells() == 0;
        self.lastEnding_ = ending;
        if (!secondHalf)
            self.guard_.run([&] { self.sheet_.endRow(++self.rowsEnded_); });
    }

    Sheet& sheet_;
    csv_parser parser_{};
    CallbackGuard guard_;
    std::size_t rowsEnded_ = 0;
    int lastEnding_ = 0;
};

/// How well `separator` cuts the text into a table: the rows of its commonest width, and that width. Zeros unless
/// those rows begin with column names and outnumber the others below them.
std::pair<std::size_t, std::size_t> fitOf(std::string_view sample, char separator) {
    Sheet sheet;
    Splitter splitter(sheet, separator);
    if (splitter.add(sample) && sample.size() < sampleBytes)
        splitter.finish();
    std::map<std::size_t, std::vector<std::size_t>> rowsByWidth;
    for (std::size_t row = 0; row < sheet.rows(); ++row)
        if (sheet.width(row) > 1)
            rowsByWidth[sheet.width(row)].push_back(row);
    std::pair<std::size_t, std::size_t> best;
    for (const auto& [width, rows] : rowsByWidth) {
        std::size_t numbers = 0;
        for (std::size_t column = 0; column < width; ++column)
            numbers += looksNumeric(sheet.cell(rows.front(), column)) ? 1 : 0;
        if (2 * numbers < width && 2 * rows.size() >= sheet.rows() - rows.front())
            best = std::max(best, {rows.size(), width});
    }
    return best;
}

char separatorOf(std::string_view text) {
    const std::string_view sample = text.substr(0, sampleBytes);
    char separator = 0;
    std::pair<std::size_t, std::size_t> best;
    for (const char candidate : {'\t', ';', '|', ','})
        if (const auto fit = fitOf(sample, candidate); fit > best)
            std::tie(best, separator) = std::tuple(fit, candidate);
    // A ragged table is still cut at its first row's separator, so that the faulty row can be named. With none
    // there, the table has one column.
    const std::string_view first = sample.substr(0, sample.find_first_of("\r\n"));
    const std::size_t found = first.find_first_of("\t;|,");
    if (separator == 0)
        separator = found == std::string_view::npos ? '\t' : first[found];
    return separator;
}

std::string_view firstCellBeyondAscii(std::string_view bytes) {
    const char* ends = ",;\t\r\n";
    const std::size_t at = std::ranges::find_if(bytes, isBeyondAscii) - bytes.begin();
    const std::size_t start = bytes.find_last_of(ends, at) + 1;
    return bytes.substr(start, std::min<std::size_t>(bytes.find_first_of(ends, at) - start, 1000));
}

} // namespace

Sheet splitDelimited(std::string_view text, char separator) {
    Sheet sheet;
    Splitter splitter(sheet, separator);
    if (!splitter.add(text) || !splitter.finish())
        throw BadTable("has a stray quotation mark in " + splitter.row());
    return sheet;
}

Sheet readDelimited(std::string_view bytes, const std::string& encoding) {
    Decoder decoder(encoding, bytes);
    decoder.start(bytes);
    std::string_view piece = decoder.nextPiece();
    // Text with two bytes to a letter passes for UTF-8, with a zero between its letters.
    if (const std::string_view start = piece.substr(0, 16); std::ranges::count(start, '\0') > std::ssize(start) / 3)
        throw BadEncoding("is not text in " + decoder.name(), bytes.substr(0, 40));
    if (const std::string_view mark = "\xEF\xBB\xBF"; piece.starts_with(mark))
        piece.remove_prefix(mark.size());
    const char separator = piece.starts_with("sep=") && piece.size() > 4 ? piece[4] : separatorOf(piece);
    Sheet sheet;
    sheet.delimited = true;
    // Spreadsheets turn to semicolons where the comma is the decimal mark.
    if (separator == ',' || separator == ';')
        sheet.decimalMark = separator == ',' ? DecimalMark::Point : DecimalMark::Comma;
    sheet.reserve(bytes.size());
    Splitter splitter(sheet, separator);
    for (;; piece = decoder.nextPiece()) {
        if (!splitter.add(piece))
            throw BadTable("has a stray quotation mark in " + splitter.row() +
                           "; a value that holds one must be in quotes, with the mark doubled");
        if (decoder.failed())
            throw BadEncoding("has bytes in " + splitter.row() + " that are not " + decoder.name(),
                              firstCellBeyondAscii(bytes));
        reportProgress(decoder.fractionRead());
        if (decoder.atEnd())
            break;
    }
    sheet.endsWithinLine = sheet.openCells() > 0;
    if (!splitter.finish())
        throw BadTable("is damaged or cut short: a quotation that opens in " + splitter.row() + " never closes");
    return sheet;
}

} // namespace midcourse
