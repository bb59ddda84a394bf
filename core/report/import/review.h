#pragma once

#include "core/data/proposal.h"
#include "core/report/section.h"

namespace midcourse {

/// What became of every row, with the notes on how the tables were read.
Section accountingOf(const ImportProposal& proposal, const ImportProposal::Read& read);
/// What a person should see of each endpoint before an import is saved: what has changed since the last cut, every row
/// accounted for, and the numbers and dates.
std::vector<Section> reviewSections(const ImportProposal& proposal);
/// The cautions about all the tables, each saying whose it is.
std::vector<std::string> allCautions(const ImportProposal& proposal);
/// As `cutCsv`, with the tables' own identifiers.
std::string proposalCsv(const ImportProposal& proposal);

} // namespace midcourse
