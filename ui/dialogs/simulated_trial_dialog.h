#pragma once

#include "ui/document/document.h"

class QWidget;

namespace midcourse {

/// Steps through single simulated trials of this plan on a Monitor page. Nothing there can reach the real trial.
void showSimulatedTrials(TrialPtr real, QWidget* parent);

} // namespace midcourse
