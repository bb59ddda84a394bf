#include "core/models/family.h"

namespace midcourse {

std::vector<Family> continuousFamilies() {
    return {};
}

} // namespace midcourse
