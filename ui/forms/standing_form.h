#pragma once

#include "ui/forms/data_form.h"

namespace midcourse {

/// How far the trial has come, and the choice of which planned look these data stand for.
void addStanding(Form& form, QVBoxLayout& layout, const DataPlace& place);

} // namespace midcourse
