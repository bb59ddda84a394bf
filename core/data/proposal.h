#pragma once

#include "core/data/data_cut.h"
#include "core/data/tables.h"

namespace midcourse {

struct Destination {
    std::optional<std::size_t> look{}; ///< from 0; a new look if absent
    std::string label{};               ///< if empty, the look keeps its own
    bool replace = false;              ///< whether the look may already have data of the endpoints
};

/// What stopped one table from being read.
class SourceFault : public Refusal {
public:
    SourceFault(std::vector<Problem> problems, std::optional<std::size_t> of, std::optional<TableQuestion> open)
        : Refusal(std::move(problems)), endpoint(of), question(std::move(open)) {}

    std::optional<std::size_t> endpoint; ///< absent for the subjects
    std::optional<TableQuestion> question;
};

/// The trial as an import would leave it, and what to read before accepting that.
struct ImportProposal {
    struct Read : Remarks {
        std::size_t endpoint = 0;
        std::optional<TableQuestion> question;
        std::vector<std::string_view> identifiers; ///< they refer to the tables
    };
    std::shared_ptr<const Trial> trial{};
    std::size_t look = 0;
    Remarks subjects{};
    std::vector<Read> endpoints{};
};

/// Those whose sources name a table, or else `chosen`, which is the primary one if absent. A chosen one that names no
/// table is read alone.
std::vector<std::size_t> endpointsToRead(const Trial& trial, const Tables& tables, std::optional<std::size_t> chosen);

/// Reads the endpoints' data, by their sources, into one look. The trial that results is valid, or a Refusal says why
/// not.
ImportProposal proposeImport(const Tables& tables, Trial trial, const std::vector<std::size_t>& endpoints,
                             std::optional<Day> cutOff, const Destination& destination);

} // namespace midcourse
