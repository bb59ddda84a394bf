#pragma once

#include "core/trial/trial.h"

// The record of a file that release 0.1.0 saved.
namespace midcourse {

/// Checks the entries of a format 1 file as that release did, and gives them a journal. What fails stays a finding.
void migrateRecord(Trial& trial);
/// Gives that release's entries, in memory, what it left outside them.
void completeOldEntries(Trial& trial);

} // namespace midcourse
