#pragma once

#include "core/model/row_form.h"

namespace midcourse {

extern const RowForm binaryRows;

} // namespace midcourse
