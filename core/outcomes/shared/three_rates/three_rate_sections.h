#pragma once

#include "core/report/catalogue.h"

namespace midcourse {

/// `held` names the first rate, which conditional power holds at its estimate.
std::vector<Composer> threeRateSections(const std::string& held);

} // namespace midcourse
