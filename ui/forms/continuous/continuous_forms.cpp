#include "ui/forms/family_forms.h"

namespace midcourse {

FamilyForms continuousForms() {
    return {};
}

} // namespace midcourse
