#pragma once

#include "core/outcomes/shared/hierarchy/borrowing.h"
#include "core/report/study.h"

namespace midcourse {

std::optional<Section> centresSection(const Study& study);
std::optional<Section> centreTableSection(const Study& study);

/// A forest plot of the earlier studies above the prior that they give. `ratio` says that the estimates are logs.
Section borrowingSection(const Borrowing& borrowing, const BorrowedPrior& result, bool ratio);
/// Says where a borrowed prior came from, in enough detail to derive it again.
std::string borrowingNote(const Borrowing& borrowing, bool ratio);

} // namespace midcourse
