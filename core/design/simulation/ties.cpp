#include "core/design/simulation/ties.h"

#include "core/model/outcome_type.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

/// Rates that people type leave `both` at its bounds only up to rounding.
constexpr double rounding = 1e-12;

/// The second draw falls in its event's range as often as the first one's outcome demands.
void tieByBoth(const World& world, const Roster& roster, Random& random, std::vector<std::vector<double>>& ties) {
    ties[0].resize(roster.size());
    ties[1].resize(roster.size());
    for (std::size_t i = 0; i < roster.size(); ++i) {
        const std::size_t arm = roster.arm[i];
        const double first = world.beliefs[0].truth[arm];
        const double second = world.beliefs[1].truth[arm];
        ties[0][i] = random.uniform();
        const double chance =
            ties[0][i] > 1 - first ? world.both[arm] / first : (second - world.both[arm]) / (1 - first);
        const bool event = random.uniform() < chance;
        ties[1][i] = event ? 1 - second * random.uniform() : (1 - second) * random.uniform();
    }
}

/// Each normal gains a share of their sum, which gives every pair the same correlation, of either sign.
void tieByCopula(double correlation, const Roster& roster, Random& random, std::vector<std::vector<double>>& ties) {
    const auto parts = static_cast<double>(ties.size());
    const double own = std::sqrt(1 - correlation);
    const double shared = (std::sqrt(std::max(1 + (parts - 1) * correlation, 0.0)) - own) / parts;
    for (std::vector<double>& part : ties)
        part.resize(roster.size());
    for (std::size_t i = 0; i < roster.size(); ++i) {
        double sum = 0;
        for (std::vector<double>& part : ties)
            sum += part[i] = random.normal();
        for (std::vector<double>& part : ties)
            part[i] = shortOfCertain(normalTails(own * part[i] + shared * sum).below);
    }
}

} // namespace

void checkBoth(const TrialDesign& design, const World& world) {
    for (std::size_t arm = 0; arm < world.both.size(); ++arm) {
        if (!typeOf(design.parts[0].model->endpoint()).yesNo || !typeOf(design.parts[1].model->endpoint()).yesNo ||
            design.trial->allocation != Allocation::Fixed)
            throw MissingAssumption(
                "both", "Give a correlation in “" + world.name +
                            "”: a share with both events needs two yes/no endpoints and a fixed allocation.");
        const double first = world.beliefs[0].truth[arm];
        const double second = world.beliefs[1].truth[arm];
        const Range possible{std::max(first + second - 1, 0.0), std::min(first, second)};
        if (world.both[arm] < possible.low - rounding || world.both[arm] > possible.high + rounding)
            throw MissingAssumption("both", "Give a share with both events that the rates of “" + world.name +
                                                "” allow: from " + exactText(std::round(possible.low * 1e9) / 1e7) +
                                                "% to " + exactText(std::round(possible.high * 1e9) / 1e7) + "%.");
    }
}

void drawTies(const World& world, const Roster& roster, Random random, std::vector<std::vector<double>>& ties) {
    for (std::vector<double>& part : ties)
        part.clear();
    if (!world.both.empty())
        tieByBoth(world, roster, random, ties);
    else if (world.correlation != 0)
        tieByCopula(world.correlation, roster, random, ties);
}

double chanceOfBoth(const World& world, std::size_t arm) {
    if (!world.both.empty())
        return world.both[arm];
    return bothBelow(world.beliefs[0].truth[arm], world.beliefs[1].truth[arm], world.correlation);
}

} // namespace midcourse
