#include "core/data/decoder.h"

#include "core/trial/problem.h"

#include <unicode/ucnv.h>

namespace midcourse {

Decoder::Decoder(const std::string& encoding, std::string_view file)
    : name_(encoding.empty() ? "UTF-8" : encoding), from_(nullptr, ucnv_close), to_(nullptr, ucnv_close) {
    UErrorCode status = U_ZERO_ERROR;
    const std::string start(file.substr(0, 4));
    if (const char* marked =
            ucnv_detectUnicodeSignature(start.c_str(), static_cast<int>(start.size()), nullptr, &status))
        name_ = marked;
    from_.reset(ucnv_open(name_.c_str(), &status));
    if (U_FAILURE(status))
        throw Refusal("source.encoding", name_, "must name an encoding, such as UTF-8 or windows-1252");
    ucnv_setToUCallBack(from_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    to_.reset(ucnv_open("UTF-8", &status));
}

void Decoder::start(std::string_view bytes) {
    constexpr std::size_t largestPiece = 1 << 20;
    bytes_ = bytes;
    next_ = bytes.data();
    atEnd_ = failed_ = false;
    piece_.resize(std::min(4 * bytes.size() + 4, largestPiece));
    pivotFrom_ = pivotTo_ = pivot_.data();
    ucnv_reset(from_.get());
    ucnv_reset(to_.get());
}

std::string_view Decoder::nextPiece() {
    char* out = piece_.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.get(), from_.get(), &out, out + piece_.size(), &next_, bytes_.data() + bytes_.size(),
                   pivot_.data(), &pivotFrom_, &pivotTo_, pivot_.data() + pivot_.size(), false, true, &status);
    atEnd_ = status != U_BUFFER_OVERFLOW_ERROR;
    failed_ = atEnd_ && U_FAILURE(status);
    return {piece_.data(), out};
}

std::optional<std::string> Decoder::whole(std::string_view bytes) {
    std::string text;
    for (start(bytes); !bytes.empty() && !atEnd_;)
        text += nextPiece();
    return failed_ ? std::nullopt : std::optional(text);
}

} // namespace midcourse
