#pragma once

#include "ui/document/document.h"

class QWidget;

namespace midcourse {

/// Tries other priors, thresholds, sizes and outcomes on a copy of the selected look, beside the real result. The
/// document must be valid.
void askWhatIf(const Document& document, QWidget* parent);

} // namespace midcourse
