#include "core/outcomes/shared/scores/cases.h"

#include "core/model/kept_results.h"
#include "core/report/numbers.h"
#include "core/trial/limits.h"
#include "core/trial/problem.h"

#include <numeric>

namespace midcourse {
namespace {

bool tooFewPatients(const RegressionRows& rows) {
    return rows.arm.size() <= rows.columns.size() + 1;
}

void requireComparable(const RegressionRows& rows, const Redundancy& redundancy) {
    if (const auto second = std::ranges::count(rows.arm, 1);
        redundancy.tellsArm && second > 0 && second < std::ssize(rows.arm))
        throw NoResult(
            tooFewPatients(rows)
                ? "There are not yet more patients than the model has coefficients."
                : "The covariates or strata tell which arm each patient is in, so the arms cannot be compared.");
}

class CaseBuilder {
public:
    CaseBuilder(const Endpoint& endpoint, const Data& data) : kept_(data.imported->patients) {
        if (!keepsRows(endpoint, data))
            throw NoResult("These data have been edited since their import, so they no longer say whose the covariates "
                           "are. Import them again.");
        data.patients ? addTimes(*data.patients) : addResults(*kindOf(endpoint));
        for (const std::string& name : endpoint.adjust.numbers)
            addNumber(name);
        for (const std::string& name : endpoint.adjust.groups)
            addGroup(name);
        addStrata(endpoint.strata);
        if (!rows_.arm.empty())
            remarkOnRedundancy();
    }

    Cases cases() && { return {std::move(rows_), std::move(remarks_)}; }

private:
    void addResults(OutcomeKind kind) {
        for (std::size_t i = 0; i < kept_.arm.size(); ++i) {
            if (kept_.status[i] != static_cast<int>(Status::Known))
                continue;
            places_.push_back(i);
            rows_.arm.push_back(kept_.arm[i] - 1);
            if (kind == OutcomeKind::Measurement)
                rows_.value.push_back(kept_.value[i]);
            else
                rows_.outcome.push_back(static_cast<int>(kept_.value[i]) - (kind == OutcomeKind::Level ? 1 : 0));
        }
    }

    void addTimes(const Patients& patients) {
        places_.resize(patients.time.size());
        std::iota(places_.begin(), places_.end(), 0);
        std::ranges::stable_sort(places_, {}, [&](std::size_t i) { return patients.time[i]; });
        for (const std::size_t i : places_) {
            const bool tied = !rows_.value.empty() && !isBefore(rows_.value.back(), patients.time[i]);
            const double time = tied ? rows_.value.back() : patients.time[i];
            rows_.value.push_back(time);
            rows_.arm.push_back(static_cast<int>(patients.armOf(i)));
            rows_.outcome.push_back(patients.event[i]);
        }
    }

    template <class Column>
    static const Column& columnIn(const std::map<std::string, Column>& columns, const std::string& name) {
        const auto found = columns.find(name);
        if (found == columns.end())
            throw NoResult("This look’s patients were read without the covariate " + inQuotes(name) +
                           ". Import its table again.");
        return found->second;
    }

    /// Centred.
    void addIndicator(const std::string& owner, const std::vector<int>& levels, int level) {
        const double share =
            static_cast<double>(std::ranges::count(levels, level)) / static_cast<double>(levels.size());
        std::ranges::transform(levels, newColumn(owner).begin(),
                               [&](int own) { return (own == level ? 1 : 0) - share; });
    }

    std::vector<double>& newColumn(const std::string& owner) {
        if (rows_.columns.size() == limits::coefficients)
            throw NoResult("The covariates and their levels need more than " + groupedText(limits::coefficients) +
                           " coefficients. Join small levels, or name a column with many values as a number.");
        owners_.push_back(owner);
        return rows_.columns.emplace_back(places_.size());
    }

    void remarkOnMissing(const std::string& name, long long count, const char* handling) {
        if (count > 0)
            remarks_.push_back(inQuotes(name) + " is missing for " + countText(count, "patient") + ", who " +
                               (count == 1 ? "stays" : "stay") + " in the analysis, " + handling + ".");
    }

    void remarkOnConstant(const std::string& name) {
        remarks_.push_back(inQuotes(name) + " does not vary among these patients, so it changes nothing.");
    }

    // In a randomised trial the mean with a mark of its absence leaves the comparison unbiased (White and Thompson,
    // 2005).
    void addNumber(const std::string& name) {
        const auto& all = columnIn(kept_.numbers, name);
        std::vector<int> known(places_.size());
        Range range{infinity, -infinity};
        double sum = 0;
        for (std::size_t i = 0; i < places_.size(); ++i)
            if (const auto value = all[places_[i]]) {
                known[i] = 1;
                sum += *value;
                range = {std::min(range.low, *value), std::max(range.high, *value)};
            }
        const auto count = std::ranges::count(known, 1);
        if (range.width() > 0) {
            const double mean = sum / static_cast<double>(count);
            std::vector<double>& column = newColumn(name);
            std::ranges::transform(places_, column.begin(),
                                   [&](std::size_t i) { return (all[i].value_or(mean) - mean) / range.width(); });
            const double scale = std::sqrt(static_cast<double>(count - 1) /
                                           std::inner_product(column.begin(), column.end(), column.begin(), 0.0));
            for (double& value : column)
                value *= scale;
        } else {
            remarkOnConstant(name);
        }
        if (count > 0 && count < std::ssize(known))
            addIndicator("", known, 0);
        remarkOnMissing(name, std::ssize(known) - count, "by mean imputation with a missing indicator");
    }

    std::vector<int> levelsNamed(const std::string& name, const char* handling) {
        const Levels& all = columnIn(kept_.groups, name);
        std::vector<int> levels(places_.size());
        std::ranges::transform(places_, levels.begin(), [&](std::size_t i) { return all.of[i]; });
        remarkOnMissing(name, std::ranges::count(levels, 0), handling);
        return levels;
    }

    void addGroup(const std::string& name) {
        const std::vector<int> levels = levelsNamed(name, "as a level of their own");
        const std::set<int> present(levels.begin(), levels.end());
        if (present.size() < 2)
            return remarkOnConstant(name);
        for (const int level : present)
            addIndicator(name, levels, level);
    }

    void addStrata(const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            const std::vector<int> levels = levelsNamed(name, "as a stratum of their own");
            rows_.stratum.resize(levels.size());
            std::map<std::pair<int, int>, int> crossed;
            for (std::size_t i = 0; i < levels.size(); ++i)
                rows_.stratum[i] =
                    crossed.try_emplace({rows_.stratum[i], levels[i]}, static_cast<int>(crossed.size())).first->second;
        }
    }

    void remarkOnRedundancy() {
        const Redundancy redundancy = redundancyOf(rows_);
        requireComparable(rows_, redundancy);
        for (std::size_t first = 0, end = 0; first < owners_.size(); first = end) {
            bool repeats = !owners_[first].empty();
            for (; end < owners_.size() && owners_[end] == owners_[first]; ++end)
                repeats = repeats && redundancy.repeats[end];
            if (repeats)
                remarks_.push_back(inQuotes(owners_[first]) +
                                   " follows from the covariates or strata before it, and adds nothing to them.");
        }
    }

    const KeptRows& kept_;
    std::vector<std::size_t> places_; ///< of the analysed patients, among those kept
    std::vector<std::string> owners_; ///< each column's covariate; empty for a mark of absence
    RegressionRows rows_;
    std::vector<std::string> remarks_;
};

} // namespace

Cases casesOf(const Endpoint& endpoint, const Data& data) {
    if (!hasSimulatedCases(data))
        return CaseBuilder(endpoint, data).cases();
    const RegressionRows& rows = *partOf<SimulatedCases>(data).rows;
    if (!rows.arm.empty() && tooFewPatients(rows))
        requireComparable(rows, redundancyOf(rows));
    return {rows, {}};
}

} // namespace midcourse
