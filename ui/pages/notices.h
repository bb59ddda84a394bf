#pragma once

#include "ui/document/document.h"

class QWidget;

namespace midcourse {

/// A bar that says what is wrong with the trial, its file or its record, and is hidden while nothing is.
QWidget* noticeBar(Document& document);

} // namespace midcourse
