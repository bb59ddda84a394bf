#pragma once

#include "core/report/section.h"

class QWidget;

// Where `parent` is on a page of a trial, the choices are those that the trial keeps.
namespace midcourse {

/// Lets the user choose one of these figures, edit it, and save or copy it.
void exportFigures(QWidget* parent, const std::vector<Section>& sections);
/// As an image and as SVG, for whichever the receiving program prefers.
void copyFigure(QWidget* parent, const Section& section);

} // namespace midcourse
