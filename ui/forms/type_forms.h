#pragma once

#include "ui/forms/form.h"
#include "ui/forms/prior_entry.h"

namespace midcourse {

/// One endpoint's data at one look, which exist while a form for them does.
struct DataPlace {
    std::size_t look = 0;
    std::size_t endpoint = 0;
    bool roomy = false; ///< on the Data page, not in the Monitor's narrow column

    auto& in(auto& trial) const { return trial.looks[look].data.at(trial.endpoints[endpoint].name); }
    FieldPath path(const Trial& trial) const {
        return (FieldPath() / "looks")[look] / "data" / trial.endpoints[endpoint].name;
    }
};

/// What a type of outcome adds to the window. The trial may be invalid.
struct TypeForms {
    /// The type's own keys, on the Plan page.
    void (*endpointRows)(Form&, QFormLayout&, std::size_t endpoint) = nullptr;
    /// Entry beyond the plain fields of `Traits::dataFields`, beneath them.
    void (*dataRows)(Form&, QVBoxLayout&, const DataPlace&) = nullptr;
    /// The first opens for an existing prior, and so must show it as it is.
    std::vector<PriorEntry> (*priorEntries)(const PriorContext&) = nullptr;
};

const TypeForms& formsOf(const Endpoint& endpoint);

inline FieldPath endpointPath(std::size_t endpoint) {
    return (FieldPath() / "endpoints")[endpoint];
}

} // namespace midcourse
