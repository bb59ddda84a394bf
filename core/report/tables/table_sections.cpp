#include "core/report/catalogue.h"

namespace midcourse {

FamilySections tableSections() {
    return {};
}

} // namespace midcourse
