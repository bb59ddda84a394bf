#pragma once

#include "ui/forms/type_forms.h"

namespace midcourse {

/// Edits a look's data by centre. In one arm, the look's counts become the centres' totals.
void editCentres(Document& document, QWidget* parent, const DataPlace& place);

} // namespace midcourse
