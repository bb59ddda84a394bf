#pragma once

#include "ui/document/document.h"

class QWidget;

// Searches for a design of the selected endpoint, where it can have one. Adopting one is a step of undo.
namespace midcourse {

bool canCalibrate(const Document& document);
bool canFindSampleSize(const Document& document);
void calibrateDesign(Document& document, QWidget* parent);
void findSampleSize(Document& document, QWidget* parent);

} // namespace midcourse
