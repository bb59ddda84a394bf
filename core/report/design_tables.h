#pragma once

#include "core/report/section.h"
#include "core/report/study.h"

// A design's figures as tables and sentences. A safety endpoint has alarms, and never success or power.
namespace midcourse {

/// A design judged in some worlds.
struct DesignFigures {
    const TrialDesign& design;
    std::span<const World> worlds;
    std::span<const Performance> performances;
    std::optional<ConstantWatch> watch{};
};

/// A column for each world, and a note on how the figures were found.
Section performanceSection(const DesignFigures& figures);
/// The error across endpoints, in the worlds of `errorWorlds`.
Section jointErrorSection(const DesignFigures& figures);
/// The chance of each stop at each look, and of having stopped by then. Nothing if the design cannot stop.
std::optional<Section> stopsSection(const DesignFigures& figures);
/// The type I error and the power in one line. With `inFull`, also what takes longer to work out.
std::string designSummary(const Study& study, bool inFull);

bool watchesOnly(const TrialDesign& design);
/// The reasons for which a design can stop before its end.
std::vector<Stop> stopsOf(const TrialDesign& design);
std::string stopName(Stop reason);
/// "As hoped (40%)", with every endpoint's truth
std::string worldTitle(const TrialDesign& design, const World& world);

/// A chance that sums leave at 0 or 1 only by rounding.
std::string designChance(double probability);
/// The same with its simulation error, if it has one.
std::string designChance(const Performance& performance, double probability);
/// Without that error, for a table whose note gives the greatest.
std::string bareChance(const Performance& performance, double probability);
/// "31.8", or "31.8 ± 0.1"
std::string averageText(Average average, int decimals = 1);
/// "months"
std::string timeUnit(const Trial& trial);

} // namespace midcourse
