#pragma once

#include <stdexcept>

namespace midcourse {

/// The input is valid but the quantity does not exist. The message says why, to a user.
class NoResult : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace midcourse
