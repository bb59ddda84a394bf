#include "core/outcomes/shared/three_rates/summary_cells.h"

namespace midcourse {

std::vector<std::string> summaryHeader(const Study& study, std::vector<std::string> first) {
    first.insert(first.end(), {"Median", thresholdText(study.results().options().level) + " interval"});
    return first;
}

std::vector<Cell> withSummary(std::vector<Cell> row, const Study& study, const Wording& words,
                              const std::function<DistributionPtr()>& distribution) {
    const auto cells = ifDefined([&] {
        const DistributionPtr known = distribution();
        const Range interval = known->equalTails(study.results().options().level);
        return std::pair(words.value(known->quantile(0.5), interval.width()), words.interval(interval));
    });
    row.emplace_back(cells ? cells->first : noValue);
    row.emplace_back(cells ? cells->second : noValue);
    return row;
}

} // namespace midcourse
