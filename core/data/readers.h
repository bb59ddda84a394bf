#pragma once

#include "core/data/sheet.h"

#include <stdexcept>

// The readers of each format. They read a whole file or throw, and report their progress from 0 to 1.
namespace midcourse {

/// The message follows the file's name: "is damaged: …".
class BadTable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Bytes that do not fit the encoding in which they were read.
class BadEncoding : public BadTable {
public:
    BadEncoding(const std::string& fault, std::string_view bytes) : BadTable(fault), sample(bytes) {}

    std::string sample; ///< some of them, to show in other encodings
};

/// Throws BadTable if so much text, or so many cells, are more than one file may hold.
void requireRoom(std::size_t textBytes, std::size_t cells);

/// Keeps an exception from passing through a C library, and throws it again afterwards.
class CallbackGuard {
public:
    /// Whether `work` ran to its end. Nothing runs after a failure.
    template <class Work>
    bool run(const Work& work) noexcept {
        try {
            if (!failure_)
                work();
        } catch (...) {
            failure_ = std::current_exception();
        }
        return !failure_;
    }
    void rethrow() const {
        if (failure_)
            std::rethrow_exception(failure_);
    }

private:
    std::exception_ptr failure_;
};

enum class Package { SasTransport, Sas, Stata, Spss, SpssPortable };

Sheet readDelimited(std::string_view bytes, const std::string& encoding);
/// UTF-8 text whose separator is known.
Sheet splitDelimited(std::string_view text, char separator);
std::vector<Sheet> readWorkbook(std::string_view bytes);
Sheet readPackageFile(std::string_view bytes, Package package, const std::string& encoding);

} // namespace midcourse
