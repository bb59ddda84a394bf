#pragma once

#include "core/report/study.h"

namespace midcourse {

std::optional<Section> rulesSection(const Study& study);
std::optional<Section> pathSection(const Study& study);
std::optional<Section> boundariesSection(const Study& study);
std::optional<Section> boundaryTableSection(const Study& study);

/// The boundaries of a model with one row of results, and the looks so far, up to the final size.
Figure pathFigure(const Study& study, const Protocol& protocol, const Boundaries& boundaries, bool withLooks);
/// A row for each planned look, and a column for each rule and conclusion.
Section boundaryTable(const Protocol& protocol, const Boundaries& boundaries);

} // namespace midcourse
