#include "ui/outcomes/shared/plan_rows.h"

#include "core/outcomes/shared/simulated/event_time_keys.h"

namespace midcourse {

void addEventTimeRows(Form& form, QFormLayout& rows, std::size_t index) {
    if (takesKey(form.trial(), form.trial().endpoints[index], "control_median"))
        addPlanTime(form, rows, index, "Control’s median time", "control_median", &EventTimePlan::controlMedian,
                    "expected, to judge the design");
    Entry* shapes = planList(form, index, "Expected Weibull shape", "planning_shape", &EventTimePlan::planningShape,
                             form.trial().arms.size(), Units::positive());
    shapes->setPlaceholderText("1");
    addHinted(rows, "Expected shape", shapes,
              form.trial().arms.size() == 1 ? "Weibull: above 1 the hazard rises with time"
                                            : "Weibull: above 1 the hazard rises with time; one, or one for each arm");
}

} // namespace midcourse
