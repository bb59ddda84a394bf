#pragma once

#include "ui/document/document.h"

class QWidget;

namespace midcourse {

/// Reads a file with a row per patient into a look, as one step of undo. Asks for the file if `path` is empty.
/// The document must be valid.
void importTable(Document& document, QWidget* parent, const QString& path = {});

} // namespace midcourse
