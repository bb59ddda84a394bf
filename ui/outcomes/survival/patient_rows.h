#pragma once

#include "ui/forms/type_forms.h"

namespace midcourse {

void addPatientRows(Form& form, QVBoxLayout& layout, const DataPlace& place);

} // namespace midcourse
