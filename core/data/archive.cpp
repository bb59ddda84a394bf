#include "core/data/archive.h"

#include "core/data/readers.h"
#include "core/numerics/job.h"
#include "core/trial/problem.h"

#include <QIODevice>

#include <zip.h>

namespace midcourse {
namespace {

/// Real workbooks unpack to some 5 to 30 times their size.
constexpr double mostExpansion = 200;
constexpr double alwaysAllowedBytes = 16 << 20;

/// Unpacks a part as it is read, and fails rather than give more than the size that the archive declares.
class PartDevice final : public QIODevice {
public:
    PartDevice(zip_t* archive, const QByteArray& name, std::function<void(qint64)> onRead)
        : file_(zip_fopen(archive, name.constData(), ZIP_FL_NOCASE), zip_fclose), onRead_(std::move(onRead)) {
        zip_stat_t facts;
        failed_ = !file_ || zip_stat(archive, name.constData(), ZIP_FL_NOCASE, &facts) != 0;
        remaining_ = failed_ ? 0 : static_cast<qint64>(facts.size);
        QIODevice::open(ReadOnly | Unbuffered);
    }

    bool isSequential() const override { return true; }
    /// Whether all of the part was there and matched its checksum.
    bool finish() {
        std::array<char, 4096> rest{};
        while (readData(rest.data(), rest.size()) > 0) {
        }
        guard_.rethrow();
        return !failed_ && remaining_ == 0;
    }

protected:
    qint64 readData(char* out, qint64 most) override {
        const qint64 size = failed_ ? -1 : zip_fread(file_.get(), out, most);
        remaining_ -= size;
        failed_ = size < 0 || remaining_ < 0 || !guard_.run([&] { onRead_(size); });
        return failed_ ? -1 : size;
    }
    qint64 writeData(const char* /*bytes*/, qint64 /*size*/) override { return -1; }

private:
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
    std::function<void(qint64)> onRead_;
    CallbackGuard guard_;
    qint64 remaining_ = 0;
    bool failed_ = false;
};

} // namespace

Archive::Archive(std::string_view bytes) : zip_(nullptr, zip_discard) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!zip_) {
        zip_source_free(source);
        throw BadTable("is damaged or cut short, or is not a workbook");
    }
    zip_stat_t facts;
    for (zip_uint64_t i = 0; zip_stat_index(zip_.get(), i, 0, &facts) == 0; ++i)
        unpackedBytes_ += static_cast<double>(facts.size);
    if (unpackedBytes_ > tableLimits::unpackedBytes)
        throw BadTable("unpacks to more than the limit of " + groupedText(tableLimits::unpackedBytes >> 20) + " MB");
    if (unpackedBytes_ > std::max(alwaysAllowedBytes, mostExpansion * bytes.size()))
        throw BadTable("unpacks to more than the limit of " + exactText(mostExpansion) + " times its size");
}

bool Archive::has(const QString& part) const {
    return zip_name_locate(zip_.get(), part.toUtf8().constData(), ZIP_FL_NOCASE) >= 0;
}

void Archive::read(const QString& part, const std::function<void(QXmlStreamReader&)>& visit) {
    PartDevice device(zip_.get(), part.toUtf8(), [&](qint64 size) {
        bytesRead_ += size;
        // Many sheets could name the same part.
        if (bytesRead_ > unpackedBytes_)
            throw BadTable("is damaged: it holds more than it declares");
        reportProgress(bytesRead_ / unpackedBytes_);
    });
    QXmlStreamReader xml(&device);
    while (!xml.atEnd() && xml.readNext() != QXmlStreamReader::DTD)
        if (xml.isStartElement())
            visit(xml);
    if (!device.finish() || !xml.isEndDocument())
        throw BadTable("is damaged: its part " + part.toStdString() + " cannot be read");
}

} // namespace midcourse
