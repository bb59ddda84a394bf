#pragma once

#include "ui/forms/prior_entry.h"

namespace midcourse {

/// The ways to enter a normal prior on the effect of a ScoreModel, among them the one, `open`, that says least.
std::vector<PriorEntry> scorePriorEntries(const PriorContext& context, const QString& openTitle, const Prior& open);
/// Where that one is flat.
std::vector<PriorEntry> flatOrEffectEntries(const PriorContext& context);

} // namespace midcourse
