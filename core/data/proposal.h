#pragma once

#include "core/data/data_cut.h"
#include "core/data/tables.h"

namespace midcourse {

struct Destination {
    std::optional<std::size_t> look{}; ///< from 0; a new look if absent
    std::string label{};               ///< if empty, the look keeps its own
    bool replace = false;              ///< whether the look may already have data of the endpoints
};

/// Whose table it is.
struct TableOwner {
    enum Kind { OfSubjects, OfAdverseEvents, OfEndpoint };
    Kind kind = OfSubjects;
    std::size_t endpoint = 0;

    bool operator==(const TableOwner&) const = default;
};

/// What stopped one table from being read.
class SourceFault : public Refusal {
public:
    SourceFault(std::vector<Problem> problems, TableOwner of, std::optional<TableQuestion> open)
        : Refusal(std::move(problems)), owner(of), question(std::move(open)) {}

    TableOwner owner;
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
    bool readConduct = false;
    Remarks subjects{};
    Remarks adverseEvents{};
    std::vector<Read> endpoints{};
};

/// Those whose sources name a table, or else `chosen`, which is the primary one if absent. A chosen one that names no
/// table is read alone. None is, where the tables give only the subjects and their adverse events.
std::vector<std::size_t> endpointsToRead(const Trial& trial, const Tables& tables, std::optional<std::size_t> chosen);

/// Reads the endpoints' data, by their sources, into one look, with the subjects and the adverse events unless the
/// endpoints are read without them. The trial that results is valid, or a Refusal says why not.
ImportProposal proposeImport(const Tables& tables, Trial trial, const std::vector<std::size_t>& endpoints,
                             std::optional<Day> cutOff, const Destination& destination);

} // namespace midcourse
