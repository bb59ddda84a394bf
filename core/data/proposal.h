#pragma once

#include "core/data/table_file.h"
#include "core/report/section.h"
#include "core/trial/days.h"
#include "core/trial/trial.h"

#include <memory>

namespace midcourse {

struct Destination {
    std::optional<std::size_t> look; ///< from 0; a new look if absent
    std::string label;               ///< if empty, the look keeps its own
    bool replace = false;            ///< whether the look may already have data of the endpoint
};

/// The trial as an import would leave it, and what to read before accepting that.
struct ImportProposal {
    std::shared_ptr<const Trial> trial;
    std::size_t look = 0;
    Section accounting;
    std::vector<std::string> cautions;
};

/// Reads an endpoint's data, by its source, into a look. The trial that results is valid, or a Refusal says why not.
ImportProposal proposeImport(const TableFile& file, Trial trial, std::size_t endpoint, std::optional<Day> cutOff,
                             const Destination& destination);

} // namespace midcourse
