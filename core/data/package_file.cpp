#include "core/data/cell_text.h"
#include "core/data/decoder.h"
#include "core/data/package_checks.h"
#include "core/data/readers.h"
#include "core/numerics/job.h"
#include "core/trial/days.h"
#include "core/trial/problem.h"

#include <QRegularExpression>

#include <readstat.h>

#include <charconv>

namespace midcourse {
namespace {

/// How a package stores the dates of a column.
struct Calendar {
    Day zero;
    double unitsInDay;
};

std::optional<Calendar> calendarOf(Package package, const char* format) {
    if (!format || *format == 0)
        return std::nullopt;
    const auto is = [&](const char* pattern) {
        return QString(format).contains(QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption));
    };
    constexpr double seconds = 86'400;
    if (package == Package::Spss || package == Package::SpssPortable)
        return is("^([AEJS]?DATE|YMDHMS)") ? std::optional(Calendar{*dayOf(1582, 10, 14), seconds}) : std::nullopt;
    const Day zero = *dayOf(1960, 1, 1);
    if (package == Package::Stata && is("^%-?tc"))
        return Calendar{zero, 1000 * seconds};
    if (package == Package::Stata)
        return is("^%-?t?d") ? std::optional(Calendar{zero, 1}) : std::nullopt;
    if (is("^(DATETIME|DATEAMPM|MDYAMPM|DTDATE|NLDATM|EURDFDT|(E|B|IS)8601D[TZNX])"))
        return Calendar{zero, seconds};
    return is("^(DATE|DDMMYY|MMDDYY|YYMMDD|WEEKDAT|WORDDAT|MONYY|JULIAN|NLDATE|EURDF|[A-Z]{3}DF(DD|DE|MY|WDX|WKX)|"
              "MINGUO|NENGO|(E|B|IS)8601DA)")
               ? std::optional(Calendar{zero, 1})
               : std::nullopt;
}

std::string textOf(const char* text) {
    return text ? text : "";
}

std::string valueText(readstat_value_t value, const std::optional<Calendar>& calendar = {}) {
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
        std::string text = textOf(readstat_string_value(value));
        return text.erase(text.find_last_not_of(' ') + 1);
    }
    if (readstat_value_is_tagged_missing(value))
        return {'.', readstat_value_tag(value)};
    const double number = readstat_double_value(value);
    if (readstat_value_is_system_missing(value) || std::isnan(number))
        return {};
    if (calendar)
        return isoDate(calendar->zero + number / calendar->unitsInDay);
    if (readstat_value_type(value) != READSTAT_TYPE_FLOAT)
        return exactText(number);
    // As a double, the single-precision 0.1 would no longer match the code 0.1.
    std::array<char, 40> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), readstat_float_value(value)).ptr};
}

class PackageReader {
public:
    /// ReadStat decodes every format but the transport file, whose bytes it passes on.
    PackageReader(std::string_view bytes, Package package, const std::string& encoding)
        : bytes_(bytes), package_(package), decoder_(package == Package::SasTransport ? encoding : "") {}

    Sheet read(const std::string& encoding) {
        const std::unique_ptr<readstat_parser_t, void (*)(readstat_parser_t*)> parser(readstat_parser_init(),
                                                                                      readstat_parser_free);
        feed(parser.get());
        listen(parser.get());
        if (!encoding.empty() && package_ != Package::SasTransport)
            readstat_set_file_character_encoding(parser.get(), encoding.c_str());
        constexpr std::array parse{readstat_parse_xport, readstat_parse_sas7bdat, readstat_parse_dta,
                                   readstat_parse_sav, readstat_parse_por};
        const readstat_error_t error = parse.at(static_cast<std::size_t>(package_))(parser.get(), "", this);
        guard_.rethrow();
        if (error == READSTAT_ERROR_UNSUPPORTED_CHARSET || error == READSTAT_ERROR_CONVERT_BAD_STRING)
            throw BadEncoding("has text that does not fit its encoding", "");
        if (error != READSTAT_OK)
            throw BadTable("is damaged or cut short, or is not what its name says (" +
                           textOf(readstat_error_message(error)) + ")");
        if (package_ == Package::SasTransport)
            requireWholeTransportFile(bytes_, rowBytes_);
        if (package_ == Package::Sas)
            requireNoDeletedRows(bytes_);
        // ReadStat overlooks a cut in the labels that end a Stata file.
        const bool unclosed = bytes_.starts_with("<stata_dta>") ? bytes_.rfind("</stata_dta>") == std::string_view::npos
                                                                : package_ == Package::Stata && endedWithinField_;
        if (unclosed || (promisedRows_ > 0 && promisedRows_ != rowsEnded_))
            throw BadTable("is damaged or cut short: it ends too soon");
        endRow();
        // Stata gives the labels after the rows.
        for (std::size_t column = 0; column < labelSetOf_.size(); ++column) {
            const auto& labels = labelSets_[labelSetOf_[column]];
            requireRoom(0, labelsCopied_ += 10 * labels.size());
            sheet_.notes[column].valueLabels = labels;
        }
        return std::move(sheet_);
    }

private:
    static PackageReader& at(void* context) { return *static_cast<PackageReader*>(context); }

    template <class Work>
    static int handled(void* context, const Work& work) {
        return at(context).guard_.run([&] { work(at(context)); }) ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
    }

    /// From memory, so that the checksum is that of the very bytes that were read.
    void feed(readstat_parser_t* parser) {
        readstat_set_open_handler(parser, [](const char*, void*) { return 0; });
        readstat_set_close_handler(parser, [](void*) { return 0; });
        readstat_set_update_handler(parser, [](long, readstat_progress_handler, void*, void*) { return READSTAT_OK; });
        readstat_set_seek_handler(parser, [](readstat_off_t by, readstat_io_flags_t from, void* io) -> readstat_off_t {
            PackageReader& self = at(io);
            const readstat_off_t size = std::ssize(self.bytes_);
            readstat_off_t base = from == READSTAT_SEEK_CUR ? self.next_ : size;
            if (from == READSTAT_SEEK_SET)
                base = 0;
            return by < -base || by > size - base ? -1 : self.next_ = base + by;
        });
        readstat_set_read_handler(parser, [](void* out, std::size_t most, void* io) -> ssize_t {
            const auto size = static_cast<ssize_t>(at(io).bytes_.copy(static_cast<char*>(out), most, at(io).next_));
            at(io).next_ += size;
            at(io).endedWithinField_ = at(io).endedWithinField_ || (size > 0 && static_cast<std::size_t>(size) < most);
            return size;
        });
        readstat_set_io_ctx(parser, this);
    }

    static void listen(readstat_parser_t* parser) {
        readstat_set_metadata_handler(parser, [](readstat_metadata_t* facts, void* context) {
            return handled(context, [&](PackageReader& self) { self.promisedRows_ = readstat_get_row_count(facts); });
        });
        readstat_set_variable_handler(parser, [](int, readstat_variable_t* column, const char* labels, void* context) {
            return handled(context, [&](PackageReader& self) { self.addColumn(column, textOf(labels)); });
        });
        readstat_set_value_handler(parser, [](int, readstat_variable_t* column, readstat_value_t value, void* context) {
            return handled(context, [&](PackageReader& self) { self.addValue(column, value); });
        });
        readstat_set_value_label_handler(parser,
                                         [](const char* set, readstat_value_t value, const char* label, void* context) {
                                             return handled(context, [&](PackageReader& self) {
                                                 if (set && *set != 0)
                                                     self.labelSets_[set][valueText(value)] = textOf(label);
                                             });
                                         });
    }

    void addColumn(const readstat_variable_t* column, std::string labelSet) {
        ColumnNotes& notes = sheet_.notes.emplace_back();
        notes.label = decoder_.whole(textOf(readstat_variable_get_label(column))).value_or("");
        notes.unread = readstat_variable_get_type(column) == READSTAT_TYPE_STRING_REF &&
                       bytes_.starts_with("<stata_dta><header><release>119");
        sheet_.addCell(decoded(textOf(readstat_variable_get_name(column)), notes));
        calendars_.push_back(calendarOf(package_, readstat_variable_get_format(column)));
        labelSetOf_.push_back(std::move(labelSet));
        rowBytes_ += readstat_variable_get_storage_width(column);
    }

    void addValue(readstat_variable_t* column, readstat_value_t value) {
        const auto index = static_cast<std::size_t>(readstat_variable_get_index(column));
        if (index == 0)
            endRow();
        if (index != sheet_.openCells() || index >= calendars_.size())
            throw BadTable("is damaged: its values do not fit its columns");
        const bool missing = readstat_value_is_defined_missing(value, column) != 0;
        const std::string text =
            decoded(valueText(value, missing ? std::nullopt : calendars_[index]), sheet_.notes[index]);
        if (missing)
            sheet_.notes[index].missingCodes.insert(text);
        const bool number = readstat_value_type_class(value) == READSTAT_TYPE_CLASS_NUMERIC && !calendars_[index] &&
                            readstat_value_is_tagged_missing(value) == 0;
        number ? sheet_.addNumber(text) : sheet_.addCell(text);
    }

    /// Text that does not fit is a fault only if its column is read.
    std::string decoded(std::string text, ColumnNotes& notes) {
        if (std::ranges::none_of(text, isBeyondAscii))
            return text;
        const auto whole = decoder_.whole(text);
        if (!whole)
            notes.undecoded = text;
        return whole.value_or(QString::fromStdString(text).toStdString());
    }

    /// The names are row 0, so that the others have the numbers that the package shows.
    void endRow() {
        if (sheet_.openCells() != calendars_.size())
            throw BadTable("is damaged or cut short: it ends within a row");
        if (rowsEnded_ % 1024 == 0)
            reportProgress(static_cast<double>(next_) / bytes_.size());
        sheet_.endRow(rowsEnded_++);
    }

    std::string_view bytes_;
    Package package_;
    Decoder decoder_;
    readstat_off_t next_ = 0;
    bool endedWithinField_ = false;
    CallbackGuard guard_;
    Sheet sheet_;
    std::vector<std::optional<Calendar>> calendars_;
    std::vector<std::string> labelSetOf_;
    std::map<std::string, decltype(ColumnNotes::valueLabels)> labelSets_;
    std::size_t labelsCopied_ = 0;
    std::size_t rowBytes_ = 0;
    long long promisedRows_ = -1;
    long long rowsEnded_ = 0;
};

} // namespace

Sheet readPackageFile(std::string_view bytes, Package package, const std::string& encoding) {
    return PackageReader(bytes, package, encoding).read(encoding);
}

} // namespace midcourse
