#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

struct UConverter;

namespace midcourse {

/// Turns bytes into UTF-8, a piece at a time so that a large file is never held twice. It stops at bytes that do not
/// fit the encoding.
class Decoder {
public:
    /// A byte-order mark that begins `file` overrules `encoding`, which is UTF-8 if empty. Throws a Refusal if there is
    /// no such encoding.
    explicit Decoder(const std::string& encoding, std::string_view file = {});

    const std::string& name() const { return name_; }
    /// The bytes must stay until the last piece has been taken.
    void start(std::string_view bytes);
    std::string_view nextPiece();
    bool atEnd() const { return atEnd_; }
    bool failed() const { return failed_; }
    double fractionRead() const { return static_cast<double>(next_ - bytes_.data()) / bytes_.size(); }

    /// All at once. Nothing if the bytes do not fit.
    std::optional<std::string> whole(std::string_view bytes);

private:
    using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

    std::string name_;
    Converter from_;
    Converter to_;
    std::string_view bytes_;
    const char* next_ = nullptr;
    bool atEnd_ = false;
    bool failed_ = false;
    std::string piece_;
    std::array<char16_t, 4096> pivot_{};
    char16_t* pivotFrom_ = nullptr;
    char16_t* pivotTo_ = nullptr;
};

} // namespace midcourse
