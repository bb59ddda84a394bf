#include "core/data/cell_text.h"
#include "core/data/readers.h"
#include "core/numerics/job.h"
#include "core/trial/problem.h"

#include <csv.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

namespace midcourse {
namespace {

constexpr std::size_t sampleBytes = 1 << 16;
constexpr std::size_t pieceBytes = 1 << 20;

/// Gives a file's text as UTF-8, a piece at a time, so that a large one is never held twice.
class Decoder {
public:
    Decoder(std::string_view bytes, const std::string& encoding) : bytes_(bytes), next_(bytes.data()) {
        const std::string name = encoding.empty() ? detected() : encoding;
        from_.adoptInstead(ucnv_open(name.c_str(), &status_));
        if (U_FAILURE(status_))
            throw Refusal("source.encoding", name, "must name an encoding, such as UTF-8 or windows-1252");
        to_.adoptInstead(ucnv_open("UTF-8", &status_));
    }

    bool atEnd() const { return started_ && status_ != U_BUFFER_OVERFLOW_ERROR; }
    double fractionRead() const { return static_cast<double>(next_ - bytes_.data()) / bytes_.size(); }

    std::string_view nextPiece() {
        char* out = piece_.data();
        status_ = U_ZERO_ERROR;
        ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, out + piece_.size(), &next_,
                       bytes_.data() + bytes_.size(), pivot_.data(), &pivotFrom_, &pivotTo_,
                       pivot_.data() + pivot_.size(), !started_, true, &status_);
        started_ = true;
        if (atEnd() && U_FAILURE(status_))
            throw BadTable("cannot be read as text");
        return {piece_.data(), out};
    }

private:
    std::string detected() const {
        // The detector is slow, and learns nothing from plain ASCII.
        const std::size_t telling = std::ranges::find_if(bytes_, isBeyondAscii) - bytes_.begin();
        const auto sample = bytes_.substr(telling == bytes_.size() ? 0 : telling / 512 * 512, sampleBytes);
        UErrorCode status = U_ZERO_ERROR;
        const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
        ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int>(sample.size()), &status);
        const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
        if (!match)
            throw BadTable("is not text in an encoding that can be recognised; save it as UTF-8, or give "
                           "source.encoding");
        return ucsdet_getName(match, &status);
    }

    std::string_view bytes_;
    const char* next_;
    UErrorCode status_ = U_ZERO_ERROR;
    icu::LocalUConverterPointer from_;
    icu::LocalUConverterPointer to_;
    bool started_ = false;
    std::string piece_ = std::string(pieceBytes, '\0');
    std::array<UChar, 4096> pivot_{};
    UChar* pivotFrom_ = pivot_.data();
    UChar* pivotTo_ = pivot_.data();
};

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
    return separator != 0 ? separator : found == std::string_view::npos ? '\t' : first[found];
}

} // namespace

Sheet readDelimited(std::string_view bytes, const std::string& encoding) {
    Decoder decoder(bytes, encoding);
    std::string_view piece = decoder.nextPiece();
    if (const std::string_view mark = "\xEF\xBB\xBF"; piece.starts_with(mark))
        piece.remove_prefix(mark.size());
    const char separator = piece.starts_with("sep=") && piece.size() > 4 ? piece[4] : separatorOf(piece);
    Sheet sheet;
    sheet.delimited = true;
    // Spreadsheets turn to semicolons where the comma is the decimal mark.
    sheet.decimalMark = separator == ','   ? std::optional(DecimalMark::Point)
                        : separator == ';' ? std::optional(DecimalMark::Comma)
                                           : std::nullopt;
    sheet.reserve(bytes.size());
    Splitter splitter(sheet, separator);
    for (;; piece = decoder.nextPiece()) {
        if (!splitter.add(piece))
            throw BadTable("has a stray quotation mark in " + splitter.row() +
                           "; a value that holds one must be in quotes, with the mark doubled");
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
