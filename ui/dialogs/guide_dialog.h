#pragma once

#include "core/trial/trial.h"

class QWidget;

// A few questions, from which a complete plan follows. Each gives nothing if the user cancels.
namespace midcourse {

std::optional<Trial> guideNewTrial(QWidget* parent);
/// The trial with one more endpoint.
std::optional<Trial> guideNewEndpoint(QWidget* parent, const Trial& trial);

} // namespace midcourse
