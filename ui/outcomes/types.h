#pragma once

#include "core/outcomes/types.h"
#include "ui/forms/type_forms.h"

namespace midcourse {

#define MIDCOURSE_DECLARE_FORMS(name) TypeForms name##Forms();
MIDCOURSE_OUTCOME_TYPES(MIDCOURSE_DECLARE_FORMS)

} // namespace midcourse
