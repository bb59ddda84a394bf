#pragma once

#include "core/trial/trial.h"

// Checking the record of a valid trial. Each finding or note is a sentence.
namespace midcourse {

/// What has been changed outside the program. It computes no result, and so is quick.
std::vector<std::string> recordFindings(const Trial& trial);

struct Audit {
    std::vector<std::string> findings;
    std::vector<std::string> notes{}; ///< locked numbers that differ because a later release changed their method
};
/// The same, and each locked look recomputed.
Audit auditRecord(const Trial& trial);

} // namespace midcourse
