#pragma once

#include "ui/document/document.h"

class QWidget;

namespace midcourse {

/// Chooses between the selected look as it was locked and as it now stands. Hidden while the two are the same.
QWidget* lookViewChoice(Document& document);

} // namespace midcourse
