#pragma once

#include "core/data/subject_table.h"
#include "core/trial/conduct_record.h"

namespace midcourse {

/// The subjects who had entered by the cut-off, and then their adverse events. It refers to the subjects.
class ConductCut {
public:
    ConductCut(const SubjectTable& subjects, std::optional<Day> cutOff);

    /// Throws a Refusal that names the key, or the row and the value, at fault.
    Remarks readAdverseEvents(const TableFile& file, const AdverseEvents& mapping);
    ConductRecord take() && { return std::move(record_); }

private:
    const SubjectTable& subjects_;
    std::optional<Day> cutOff_;
    std::vector<int> placeOf_; ///< by subject: from 1, or 0 for one who does not count
    ConductRecord record_;
};

NamedColumns columnsOf(const AdverseEvents& mapping);

} // namespace midcourse
