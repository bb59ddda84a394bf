#pragma once

#include <QXmlStreamReader>

#include <functional>
#include <memory>

struct zip;

namespace midcourse {

/// The zip archive of XML parts that a workbook is. It refers to the bytes, and throws BadTable.
class Archive {
public:
    explicit Archive(std::string_view bytes);

    bool has(const QString& part) const;
    /// Calls `visit` at the start of each element that it has not itself read past, then verifies the part's checksum.
    void read(const QString& part, const std::function<void(QXmlStreamReader&)>& visit);

private:
    std::unique_ptr<zip, void (*)(zip*)> zip_;
    double unpackedBytes_ = 0;
    double bytesRead_ = 0;
};

} // namespace midcourse
