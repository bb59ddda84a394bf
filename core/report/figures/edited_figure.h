#pragma once

#include "core/report/section.h"
#include "core/trial/figure_choices.h"

// In these, the section must have a figure.
namespace midcourse {

/// The edit that is kept for the section's figure, or else one that changes nothing.
FigureEdit editFor(const Section& section, const FigureChoices& choices);
/// Throws a Refusal for a range that the axis cannot have.
Section edited(Section section, const FigureEdit& edit);

/// Whether the axis is a scale that can be given another range, as a list of names or a map's side is not.
bool hasFreeRange(const Figure& figure, const Axis& axis);
std::vector<std::string> legendNames(const Figure& figure);

} // namespace midcourse
