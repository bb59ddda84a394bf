#include "core/data/package_checks.h"

#include "core/data/readers.h"
#include "core/report/numbers.h"

namespace midcourse {

void requireWholeTransportFile(std::string_view bytes, std::size_t rowBytes) {
    constexpr std::size_t record = 80;
    std::size_t dataSets = 0;
    std::size_t data = bytes.size();
    for (std::size_t at = 0; at < bytes.size(); at += record) {
        dataSets += bytes.substr(at).starts_with("HEADER RECORD*******MEMB") ? 1 : 0;
        if (bytes.substr(at).starts_with("HEADER RECORD*******OBS"))
            data = at + record;
    }
    if (dataSets > 1)
        throw BadTable("holds " + std::to_string(dataSets) + " data sets; export the one to read on its own");
    const std::size_t padding = rowBytes == 0 || data > bytes.size() ? record : (bytes.size() - data) % rowBytes;
    if (bytes.size() % record != 0 || padding >= record ||
        bytes.find_first_not_of(' ', bytes.size() - padding) != std::string_view::npos)
        throw BadTable("is damaged or cut short: it ends within a row");
}

void requireNoDeletedRows(std::string_view bytes) {
    // The layout is that of Shotwell's "SAS7BDAT Database Binary Format".
    constexpr char wide = 0x33;
    constexpr std::uint32_t rowSizeSignature = 0xF7F7F7F7;
    constexpr std::size_t deletedRowsWord = 7;
    const std::size_t word = bytes.at(32) == wide ? 8 : 4;
    const std::size_t shift = bytes.at(35) == wide ? 4 : 0;
    const bool littleEndian = bytes.at(37) == 1;
    const auto numberAt = [&](std::size_t at, std::size_t size) {
        std::uint64_t number = 0;
        for (std::size_t i = 0; i < size && at < bytes.size() && size <= bytes.size() - at; ++i)
            number = number << 8 | static_cast<unsigned char>(bytes[at + (littleEndian ? size - 1 - i : i)]);
        return number;
    };
    const std::size_t page = numberAt(196 + shift, 4);
    for (std::size_t i = 0; i < numberAt(page + 4 * word + 4, 2); ++i) {
        const std::size_t subheader = page + numberAt(page + 4 * word + 8 + 3 * word * i, word);
        if (numberAt(subheader, 4) != rowSizeSignature && numberAt(subheader + word - 4, 4) != rowSizeSignature)
            continue;
        if (const auto deleted = static_cast<long long>(numberAt(subheader + deletedRowsWord * word, word)))
            throw BadTable("still holds " + countText(deleted, "row") +
                           " that SAS has marked as deleted, which cannot be told from the others. Copy the data set "
                           "in SAS (data new; set old; run;), or export it");
        return;
    }
}

} // namespace midcourse
