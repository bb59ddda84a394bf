#pragma once

#include "core/decision/stage.h"

namespace midcourse {

/// An endpoint's conclusions and rules on a timetable, with error spending turned into thresholds.
struct Protocol {
    /// Spending is worked out here, which takes about as long as operating characteristics.
    Protocol(const Model& model, Timetable timetable);

    const Model* model;
    Timetable timetable;
    Size lag;
    std::vector<Claim> claims;
    std::vector<Rule> rules;

    const Size& size(std::size_t look) const { return timetable.sizes[look]; }
    std::size_t interims() const { return timetable.interims(); }
    /// The size at a planned look with the patients who are pending then.
    Size enrolled(std::size_t look) const;

    /// The rule as a criterion, with no threshold yet, given the sizes at which its predictions may end.
    Criterion criterion(const Rule& rule, const Size& enrolled, const Size& final) const;
    /// Absent where the rule rests. Only a harm rule has one at the final look.
    std::optional<double> threshold(const Rule& rule, std::size_t look) const;
};

/// Error spending follows the looks as they fell; any other plan stands as it was written.
Timetable defaultTimetable(const Model& model);
bool spendsError(const Endpoint& endpoint);
/// Lan and DeMets's cumulative error at this fraction of the information.
double errorSpent(const Spending& spending, double fraction);

} // namespace midcourse
