#include "core/models/family.h"

namespace midcourse {

std::vector<Family> tableFamilies() {
    return {};
}

} // namespace midcourse
