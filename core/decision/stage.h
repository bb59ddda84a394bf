#pragma once

#include "core/model/model.h"

namespace midcourse {

/// Where one endpoint stands at a look.
struct Stage {
    enum class Kind { NoData, Extra, Interim, Final };

    Kind kind = Kind::NoData;
    const Data* data = nullptr; ///< null before the endpoint's first look
    std::size_t look = 0;       ///< the look that the data come from, which is an earlier one if this look has none
    std::size_t reached = 0;    ///< how many planned looks have been reached; an `Interim` stands for the last of them
};

/// The endpoint's stage at each look of the trial.
std::vector<Stage> stagesOf(const Model& model);

/// The size at each planned look, the final one included.
struct Timetable {
    std::vector<Size> sizes;
    std::vector<bool> skipped; ///< empty, or for each planned look whether the trial passed it without looking

    std::size_t interims() const { return sizes.empty() ? 0 : sizes.size() - 1; }
    bool operator==(const Timetable&) const = default;
};

Timetable plannedTimetable(const Model& model);
/// The looks so far at the sizes that they had, and the rest as planned.
Timetable actualTimetable(const Model& model, std::span<const Stage> stages);

} // namespace midcourse
