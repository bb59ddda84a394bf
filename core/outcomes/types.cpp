#include "core/outcomes/types.h"

namespace midcourse {

const std::vector<OutcomeType>& outcomeTypes() {
#define MIDCOURSE_LIST_TYPE(name) name##Type(),
    static const std::vector<OutcomeType> all{MIDCOURSE_OUTCOME_TYPES(MIDCOURSE_LIST_TYPE)};
    return all;
}

} // namespace midcourse
