#pragma once

#include "ui/document/document.h"

class QWidget;

// Searches for a design of the selected endpoint, which must have an aim and a plan. Adopting one is a step of undo.
namespace midcourse {

void calibrateDesign(Document& document, QWidget* parent);
void findSampleSize(Document& document, QWidget* parent);

} // namespace midcourse
