#include "ui/forms/family_forms.h"

namespace midcourse {

FamilyForms tableForms() {
    return {};
}

} // namespace midcourse
