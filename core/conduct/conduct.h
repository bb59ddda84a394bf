#pragma once

#include "core/trial/days.h"
#include "core/trial/trial.h"

#include <memory>

namespace midcourse {

/// The trial's arms in the order of their letters: the first is the one called A.
using ArmOrder = PerArm<std::size_t>;
std::string armLetter(std::size_t place);

/// A look's patients, in the arms as they are shown. It may refer to the trial.
struct Conduct {
    static constexpr int noArm = -1;

    std::shared_ptr<const ConductRecord> record;
    std::size_t look = 0; ///< that the record is of
    std::vector<std::string> arms{};
    std::vector<int> armOf{};
    PerArm<int> enrolled{};
    PerArm<int> opened{};    ///< the record's day on which each arm opened, or 0 from the start
    bool controlled = false; ///< the last arm is a control that has patients
    bool coded = false;
    Day zero = 0;
    int end = 0; ///< the record's day of the cut-off, or else its last date

    std::size_t patients() const { return armOf.size(); }
    bool hasEntries() const { return !record->entry.empty() && record->entry.front() > 0; }
    bool hasLeft(std::size_t patient) const { return !record->left.empty() && record->left[patient] > 0; }
    /// From entry until the patient left or the cut-off, counting both days. It needs the dates of entry.
    int daysInTrial(std::size_t patient) const;
    std::vector<std::uint32_t> patientsOf(std::size_t arm) const;
    /// Empty without dates of entry.
    PerArm<double> patientYears() const;
};

/// Of this look or the latest before it that has its subjects, or else the patients of its primary endpoint's table.
/// With an `order`, the arms are letters and none is known to be the control.
std::optional<Conduct> conductAt(const Trial& trial, std::optional<std::size_t> look, const ArmOrder& order = {});

} // namespace midcourse
