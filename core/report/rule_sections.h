#pragma once

#include "core/report/study.h"

namespace midcourse {

std::optional<Section> rulesSection(const Study& study);
std::optional<Section> pathSection(const Study& study);
std::optional<Section> boundariesSection(const Study& study);
std::optional<Section> boundaryTableSection(const Study& study);

/// Nothing unless the design has changed since a look was locked.
std::optional<Section> amendedErrorSection(const Study& study);

/// "2", "Final", "1, locked"
std::string analysisName(const Analysis& analysis);
/// The boundaries of a model with one row of results, and the looks so far, up to the final size.
Figure pathFigure(const Study& study, const Protocol& protocol, const Boundaries& boundaries, bool withLooks);
/// A row for each planned look, and a column for each rule and conclusion.
Section boundaryTable(const Protocol& protocol, const Boundaries& boundaries);

} // namespace midcourse
