#pragma once

// Input past these is refused. docs/limits.md states them.
namespace midcourse::limits {

inline constexpr int arms = 12;
inline constexpr int patients = 1'000'000; ///< in an arm
inline constexpr int playTheWinnerPatients = 1'000;
inline constexpr int loggedPatients = 1'000;
inline constexpr int levels = 40;        ///< of an ordinal scale
inline constexpr int covariates = 50;    ///< that one endpoint names
inline constexpr int categories = 1'000; ///< in a column of groups or strata
inline constexpr int coefficients = 150; ///< of covariates in one regression
inline constexpr int subgroups = 30;     ///< by one column
inline constexpr int terms = 30'000;     ///< of adverse events
inline constexpr int organClasses = 200;
inline constexpr int severities = 10;
inline constexpr int looks = 5'000;
inline constexpr int simulatedTrials = 10'000'000;
inline constexpr long long simulatedPatients = 20'000'000'000; ///< in all the trials of one scenario
inline constexpr int mixtureParts = 50;
inline constexpr int listItems = 50;  ///< endpoints, priors, conclusions, rules, cuts or scenarios
inline constexpr int nesting = 4;     ///< junctions within each other
inline constexpr int statements = 12; ///< behind one conclusion, or conditions in one rule
inline constexpr double leastShape = 1e-12;
inline constexpr double greatestShape = 1e7;
inline constexpr long long fileBytes = 256LL << 20;

} // namespace midcourse::limits
