#pragma once

#include "ui/document/document.h"

class QWidget;

namespace midcourse {

/// Reads tables of patients, or folders of them, into a look, as one step of undo. Asks for files if there are no
/// `paths`. The document must be valid.
void importTables(Document& document, QWidget* parent, QStringList paths = {});
/// Empty if the user cancels.
QString askForFolder(QWidget* parent);
/// Asks where, and writes the text there.
void savePatients(QWidget* parent, const std::function<std::string()>& csv);

} // namespace midcourse
