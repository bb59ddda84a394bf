#pragma once

#include "core/arms/trial_results.h"
#include "core/report/study.h"

namespace midcourse {

/// One table for all the open arms, from each one's own section of that id. Nothing if none has a table.
std::optional<Section> sideBySide(const TrialResults& results, std::size_t endpoint, std::string_view id,
                                  const std::function<bool(const Study&)>& suits = {});

} // namespace midcourse
