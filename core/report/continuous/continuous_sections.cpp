#include "core/report/catalogue.h"

namespace midcourse {

FamilySections continuousSections() {
    return {};
}

} // namespace midcourse
