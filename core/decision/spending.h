#pragma once

#include "core/decision/protocol.h"

namespace midcourse {

/// Gives a rule that spends error its thresholds, and its conclusion what is left, going on from what the locked looks
/// really spent. Other rules are left out, so that the error holds even if the committee overrides them.
void spendError(Protocol& protocol, bool onTest);

/// Whether this model's spending needs a `Protocol::Pivot`.
bool spendsOnTest(const Model& model);
Criterion testAt(Claim test, double level);
/// The test that a spending rule's threshold amounted to, at the spread of these data.
Criterion testBehind(const Model& model, const Criterion& used, const Spending& spending, const Data& data);

} // namespace midcourse
