#pragma once

#include "core/trial/trial.h"

namespace midcourse {

/// By the endpoint's name, in the order of its patients.
using Identifiers = std::map<std::string, std::vector<std::string_view>>;

/// A row for each patient and endpoint of a look, as analysed. A patient without an identifier has a number, which
/// counts in order of entry within the endpoint. Throws a Refusal if the look keeps no patients.
std::string cutCsv(const Trial& trial, std::size_t look, const Identifiers& identifiers = {});

} // namespace midcourse
