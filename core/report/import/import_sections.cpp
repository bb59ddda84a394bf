#include "core/report/catalogue.h"

namespace midcourse {

FamilySections importSections() {
    return {};
}

} // namespace midcourse
