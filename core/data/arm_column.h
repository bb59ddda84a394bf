#pragma once

#include "core/data/row_selection.h"

namespace midcourse {

/// Each patient's arm, from whichever of their rows gives it.
class ArmColumn {
public:
    /// Refuses values that are listed for each other's arms. It refers to the table and the source.
    ArmColumn(const PatientTable& table, const Source& source, const std::vector<std::string>& arms,
              const RowSelection& selection, Remarks& remarks);

    bool knows(std::size_t patient) { return column_(rows_[patient]).list.has_value(); }
    std::size_t operator()(std::size_t patient);

private:
    const CodedColumn& listed_;
    CodeColumn column_;
    std::vector<std::uint32_t> rows_;
};

} // namespace midcourse
