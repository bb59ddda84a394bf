#pragma once

#include "ui/document/document.h"

class QWidget;

namespace midcourse {

/// Edits the trial's patient log, and adds the looks that it reaches, as one step of undo.
void editLog(Document& document, QWidget* parent, bool lookNow = false);

} // namespace midcourse
