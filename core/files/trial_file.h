#pragma once

#include "core/trial/trial.h"

#include <QString>

namespace midcourse {

// Each throws a Refusal that names the fields at fault.

/// A trial that has the right keys and kinds of value, and may still break other constraints.
Trial parseDraft(std::string_view text);
Trial parseTrial(std::string_view text);
std::string trialText(const Trial& trial);

Trial loadTrial(const QString& path);
/// Gives the text that it wrote.
std::string saveTrial(const Trial& trial, const QString& path);

} // namespace midcourse
