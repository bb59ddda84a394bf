#pragma once

#include "core/numerics/no_result.h"

#include <string>

namespace midcourse {

/// Something that only the design's figures need, and that the plan does not say. The message asks for it in words that
/// name no key.
class MissingAssumption : public NoResult {
public:
    MissingAssumption(const char* field, const std::string& request) : NoResult(request), field_(field) {}
    /// The key of the file, or the option, that gives it.
    const char* field() const { return field_; }

private:
    const char* field_;
};

} // namespace midcourse
