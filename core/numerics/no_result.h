#pragma once

#include <optional>
#include <stdexcept>

namespace midcourse {

/// The input is valid but the quantity does not exist. The message says why, to a user.
class NoResult : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The value of `compute`, or nothing if it throws NoResult.
template <class Compute>
auto ifDefined(const Compute& compute) -> std::optional<decltype(compute())> {
    try {
        return compute();
    } catch (const NoResult&) {
        return std::nullopt;
    }
}

} // namespace midcourse
