#include "core/trial/timing.h"

#include <algorithm>
#include <limits>

namespace midcourse {

double Accrual::timeOf(double patients) const {
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const auto [from, rate] = steps[i];
        const bool last = i + 1 == steps.size();
        const double arriving = last ? 0 : rate * (steps[i + 1].from - from);
        if (rate > 0 && (last || patients <= arriving))
            return from + patients / rate;
        patients -= arriving;
    }
    return std::numeric_limits<double>::infinity();
}

double Accrual::patientsBy(double time) const {
    double patients = 0;
    for (std::size_t i = 0; i < steps.size() && steps[i].from < time; ++i)
        patients += steps[i].rate * ((i + 1 < steps.size() ? std::min(steps[i + 1].from, time) : time) - steps[i].from);
    return patients;
}

} // namespace midcourse
