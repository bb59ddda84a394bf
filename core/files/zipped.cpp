#include "core/files/zipped.h"

#include <memory>
#include <zip.h>

namespace midcourse {

// In memory, only a lack of it can fail.
QByteArray zipped(const std::vector<std::pair<QByteArray, QByteArray>>& parts) {
    const auto require = [](bool done) {
        if (!done)
            throw std::bad_alloc();
    };
    const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> target(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open_from_source(target.get(), ZIP_TRUNCATE, nullptr),
                                                     zip_discard);
    require(archive != nullptr);
    zip_source_keep(target.get());
    for (const auto& [name, bytes] : parts) {
        const zip_int64_t index =
            zip_file_add(archive.get(), name.constData(),
                         zip_source_buffer(archive.get(), bytes.constData(), bytes.size(), 0), ZIP_FL_ENC_UTF_8);
        require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, 1) == 0);
    }
    require(zip_close(archive.get()) == 0);
    std::ignore = archive.release();
    zip_stat_t facts;
    require(zip_source_stat(target.get(), &facts) == 0 && zip_source_open(target.get()) == 0);
    QByteArray bytes(static_cast<qsizetype>(facts.size), Qt::Uninitialized);
    require(zip_source_read(target.get(), bytes.data(), facts.size) == bytes.size());
    zip_source_close(target.get());
    return bytes;
}

} // namespace midcourse
