#pragma once

#include "core/data/proposal.h"
#include "core/report/section.h"

namespace midcourse {

/// What became of every row, with the notes on how the tables were read.
Section accountingOf(const ImportProposal& proposal, const ImportProposal::Read& read);
/// What a person should see of one endpoint before its import is saved: every row accounted for, what has changed since
/// the last cut, and the numbers and dates.
std::vector<Section> reviewSections(const ImportProposal& proposal, const ImportProposal::Read& read);
/// The cautions about all the tables, each saying whose it is.
std::vector<std::string> allCautions(const ImportProposal& proposal);
/// As `cutCsv`, with the tables' own identifiers.
std::string proposalCsv(const ImportProposal& proposal);

} // namespace midcourse
