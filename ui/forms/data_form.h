#pragma once

#include "ui/forms/type_forms.h"

namespace midcourse {

/// The fields of one endpoint's data at a look, or a button that begins them.
void addDataFields(Form& form, QVBoxLayout& layout, const DataPlace& place);
/// Changes whenever a form for the selected look's data must be built anew.
std::string dataShape(const Document& document);
/// Adds a look, dated today, with the latest data, and puts the cursor in the first of them on `page`.
/// A trial that keeps a patient log takes the look from there.
void addLook(Document& document, QWidget& page);

} // namespace midcourse
