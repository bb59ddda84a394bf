#pragma once

#include "core/report/design_tables.h"

// Figures whose horizontal axis is the true value.
namespace midcourse {

/// With a line at the aim's cut.
Figure overTruths(const Study& study, std::span<const World> worlds, Axis y);
std::vector<Point> pointsOver(const Study& study, std::span<const World> worlds,
                              const std::function<double(std::size_t)>& valueAt);
/// What stays the same along such a figure.
std::string heldNote(const Study& study, const Performance& like);

} // namespace midcourse
