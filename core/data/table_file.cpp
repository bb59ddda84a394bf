#include "core/data/table_file.h"

#include "core/data/question.h"
#include "core/data/readers.h"
#include "core/files/disk.h"
#include "core/numerics/job.h"
#include "core/trial/problem.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QScopeGuard>

#include <atomic>

namespace midcourse {
namespace {

struct PackageFormat {
    const char* suffix;
    std::string_view signature;
    Package package;
};
constexpr std::array packageFormats{PackageFormat{"xpt", "HEADER RECORD*******LIB", Package::SasTransport},
                                    PackageFormat{"sas7bdat", "", Package::Sas},
                                    PackageFormat{"dta", "<stata_dta>", Package::Stata},
                                    PackageFormat{"sav", "$FL2", Package::Spss},
                                    PackageFormat{"zsav", "$FL3", Package::Spss},
                                    PackageFormat{"por", "", Package::SpssPortable}};

std::vector<Sheet> sheetsOf(const QString& suffix, std::string_view bytes, const std::string& encoding) {
    if (bytes.empty())
        throw BadTable("is empty");
    if (bytes.starts_with("\xD0\xCF\x11\xE0"))
        throw BadTable("is an old (.xls) or password-protected workbook; save it as .xlsx or CSV, without a password");
    if (suffix == "xlsx" || suffix == "xlsm" || bytes.starts_with("PK\x03\x04"))
        return readWorkbook(bytes);
    const auto* format = std::ranges::find_if(packageFormats, [&](const PackageFormat& known) {
        return suffix == known.suffix || (!known.signature.empty() && bytes.starts_with(known.signature));
    });
    std::vector<Sheet> sheets;
    sheets.push_back(format == packageFormats.end() ? readDelimited(bytes, encoding)
                                                    : readPackageFile(bytes, format->package, encoding));
    return sheets;
}

std::string sha256Of(std::string_view bytes, const std::atomic<bool>& abandoned) {
    constexpr std::size_t step = 1 << 20;
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (std::size_t at = 0; at < bytes.size() && !abandoned; at += step) {
        checkpoint();
        hash.addData(QByteArrayView(bytes.substr(at, step)));
    }
    return hash.result().toHex().toStdString();
}

} // namespace

TableFile parseTable(const std::string& name, std::string_view bytes, const std::string& encoding) {
    TableFile file{name};
    std::atomic<bool> abandoned = false;
    const auto parse = [&] {
        QScopeGuard onFailure([&] { abandoned = true; });
        file.sheets = sheetsOf(QFileInfo(QString::fromStdString(name)).suffix().toLower(), bytes, encoding);
        onFailure.dismiss();
    };
    try {
        // The checksum takes as long as the parsing.
        parallelFor(2, [&](std::size_t task) {
            if (task == 0)
                parse();
            else
                file.sha256 = sha256Of(bytes, abandoned);
        });
        if (std::ranges::all_of(file.sheets, [](const Sheet& sheet) { return sheet.rows() == 0; }))
            throw BadTable("is empty");
        return file;
    } catch (const BadEncoding& fault) {
        throw encodingQuestion(name, fault.what(), fault.sample);
    } catch (const BadTable& fault) {
        throw Refusal(name, "", fault.what());
    }
}

TableFile readTable(const QString& path, const std::string& encoding) {
    const QByteArray bytes = readFile(path, tableLimits::fileBytes);
    return parseTable(QFileInfo(path).fileName().toStdString(),
                      {bytes.constData(), static_cast<std::size_t>(bytes.size())}, encoding);
}

QStringList tableSuffixes() {
    QStringList suffixes{"csv", "tsv", "tab", "txt", "xlsx", "xlsm"};
    for (const PackageFormat& format : packageFormats)
        suffixes << format.suffix;
    return suffixes;
}

} // namespace midcourse
