#pragma once

#include "ui/document/document.h"

class QWidget;

// Entries in the record of a valid trial. None can be undone.
namespace midcourse {

/// Asks for the reason of whatever differs from the record. True if nothing does afterwards.
bool askToRecordChanges(Document& document, QWidget* parent);
/// The selected look.
void askToLock(Document& document, QWidget* parent);
void askForDecision(Document& document, QWidget* parent);

} // namespace midcourse
