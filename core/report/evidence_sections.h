#pragma once

#include "core/report/study.h"

namespace midcourse {

std::optional<Section> bayesFactorsSection(const Study& study);
std::optional<Section> testsSection(const Study& study);
std::optional<Section> intervalsSection(const Study& study);

/// In Goodman's words, whichever way it points.
std::string strengthOf(double bayesFactor);
/// The Bayes factor of one true value against another.
std::string pointsComparison(const Study& study, double one, double other);

} // namespace midcourse
