#include "ui/outcomes/types.h"

namespace midcourse {

const TypeForms& formsOf(const Endpoint& endpoint) {
#define MIDCOURSE_LIST_FORMS(name) name##Forms(),
    static const std::array all{MIDCOURSE_OUTCOME_TYPES(MIDCOURSE_LIST_FORMS)};
    return all[static_cast<std::size_t>(endpoint.type)];
}

} // namespace midcourse
