#pragma once

#include "core/conduct/baseline.h"
#include "core/conduct/enrolment.h"
#include "core/report/meeting/report.h"

namespace midcourse {

/// All that the sponsor and the investigators may see. The open report is made from this value and nothing else, so
/// what has no member here cannot reach it.
struct OpenFacts {
    struct Cut {
        std::string date;
        int enrolled = 0; ///< in all arms together, whether evaluated, pending or lost
        bool operator==(const Cut&) const = default;
    };
    struct PooledEvents {
        int count = 0;
        std::optional<int> planned;
        std::optional<Section> forecast;
        bool operator==(const PooledEvents&) const = default;
    };

    std::string title;
    std::string date{};
    std::string comment{};
    std::vector<Cut> cuts{};
    std::optional<int> plannedPatients{};
    bool someArmsLeftOut = false; ///< of the analysis, but not of the counts here
    std::optional<Enrolment> enrolment{};
    std::optional<Baseline> baseline{}; ///< of all patients together
    std::string cutOff{};
    std::optional<PooledEvents> events{}; ///< only where the plan allows it
    bool operator==(const OpenFacts&) const = default;
};

OpenFacts openFactsOf(const Trial& trial, std::optional<std::size_t> look);
Report openReport(const OpenFacts& facts);

} // namespace midcourse
