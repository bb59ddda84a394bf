#pragma once

#include "ui/document/document.h"

class QWidget;

namespace midcourse {

/// Offers the unsaved work that a crash left of this file, if there is any. Absent if the file itself is to be opened.
std::optional<Recovery::Abandoned> askToRecover(const QString& path, QWidget* parent);
/// Offers to clear the lock of a file that is open elsewhere.
void askToTakeOver(Document& document, QWidget* parent);

} // namespace midcourse
