#include "core/conduct/signals.h"

#include "core/conduct/signal_model.h"
#include "core/numerics/job.h"
#include "core/numerics/random.h"

namespace midcourse {
namespace {

/// The model of each contrast, which remembers the counts that it has seen.
class TermJudge {
public:
    TermJudge(const ArmContrasts& contrasts, const EventTally& tally)
        : tally_(tally), counts_(contrasts.arms().size()) {
        for (const auto& [arm, controls] : contrasts({}))
            models_.emplace_back(SignalModel::Counts{arm.of, controls.of});
        for (const EventTally::OrganClass& organClass : tally.classes)
            classSizes_.push_back(organClass.terms.size());
    }

    /// Gives whether any term's own interval lies above 0.
    bool count(const ArmContrasts& contrasts) {
        bool any = false;
        for (auto& counts : counts_)
            counts.clear();
        for (const EventTally::OrganClass& organClass : tally_.classes)
            for (const EventTally::Term& term : organClass.terms) {
                const auto shares = contrasts(term.incidence.patients);
                for (std::size_t i = 0; i < shares.size(); ++i) {
                    counts_[i].emplace_back(shares[i][0].affected, shares[i][1].affected);
                    any = any || differenceInterval(shares[i][0], shares[i][1]).low > 0;
                }
            }
        return any;
    }

    std::vector<std::vector<double>> chances(double least) {
        std::vector<std::vector<double>> all(models_.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            checkpoint();
            all[i] = models_[i].chancesRaised(counts_[i], classSizes_, least);
        }
        return all;
    }

private:
    const EventTally& tally_;
    std::vector<SignalModel> models_;
    std::vector<std::size_t> classSizes_;
    std::vector<std::vector<SignalModel::Counts>> counts_;
};

} // namespace

ArmContrasts::ArmContrasts(const Conduct& conduct)
    : armCount_(conduct.arms.size()), openings_(conduct.opened.begin(), conduct.opened.end()),
      cellOf_(conduct.patients()) {
    openings_.resize(conduct.hasEntries() ? openings_.size() : 0);
    openings_.push_back(0);
    std::ranges::sort(openings_);
    openings_.erase(std::unique(openings_.begin(), openings_.end()), openings_.end());
    const auto periodOf = [&](int day) {
        return static_cast<std::size_t>(std::ranges::upper_bound(openings_, day) - openings_.begin() - 1);
    };
    for (const int day : conduct.opened)
        firstPeriod_.push_back(periodOf(std::max(day, 0)));
    for (std::uint32_t patient = 0; patient < conduct.patients(); ++patient)
        if (conduct.armOf[patient] != Conduct::noArm) {
            counted_.push_back(patient);
            cellOf_[patient] = static_cast<std::uint16_t>(
                periodOf(conduct.hasEntries() ? conduct.record->entry[patient] : 0) * armCount_ +
                conduct.armOf[patient]);
        }
    const std::vector<int> cells = countCells(counted_);
    for (std::size_t arm = 0; arm < armCount_; ++arm)
        for (std::size_t control = 0; control < armCount_; ++control)
            if (const auto sizes = sides(arm, control, cells);
                arm != control && (conduct.coded || (conduct.controlled && control + 1 == armCount_)) && sizes[0] > 0 &&
                sizes[1] > 0) {
                arms_.push_back(arm);
                controls_.push_back(control);
                sizes_.push_back(sizes);
            }
}

std::vector<int> ArmContrasts::countCells(std::span<const std::uint32_t> patients) const {
    std::vector<int> cells(openings_.size() * armCount_);
    for (const std::uint32_t patient : patients)
        ++cells[cellOf_[patient]];
    return cells;
}

std::array<int, 2> ArmContrasts::sides(std::size_t arm, std::size_t control, const std::vector<int>& cells) const {
    std::array<int, 2> sums{};
    for (std::size_t period = 0; period < openings_.size(); ++period) {
        sums[0] += period >= firstPeriod_[control] ? cells[period * armCount_ + arm] : 0;
        sums[1] += period >= firstPeriod_[arm] ? cells[period * armCount_ + control] : 0;
    }
    return sums;
}

std::vector<std::array<Proportion, 2>> ArmContrasts::operator()(std::span<const std::uint32_t> patients) const {
    const std::vector<int> cells = countCells(patients);
    std::vector<std::array<Proportion, 2>> shares(arms_.size());
    for (std::size_t i = 0; i < shares.size(); ++i) {
        const auto affected = sides(arms_[i], controls_[i], cells);
        shares[i] = {{{affected[0], sizes_[i][0]}, {affected[1], sizes_[i][1]}}};
    }
    return shares;
}

void ArmContrasts::reshuffle(Random& random) {
    for (std::size_t i = 0, first = 0; i < counted_.size(); ++i) {
        first = cellOf_[counted_[i]] / armCount_ == cellOf_[counted_[first]] / armCount_ ? first : i;
        std::swap(cellOf_[counted_[i]], cellOf_[counted_[first + random() % (i - first + 1)]]);
    }
}

std::vector<std::vector<double>> signalsIn(const ArmContrasts& contrasts, const EventTally& tally) {
    TermJudge judge(contrasts, tally);
    judge.count(contrasts);
    return judge.chances(0);
}

FalseAlarms falseAlarms(const ArmContrasts& contrasts, const EventTally& tally, int seed) {
    // A large table gets fewer, so that it takes a second or two.
    constexpr int batches = 2;
    constexpr double affordable = 2e6;
    const double work = 1.0 * tally.any.events.total() * static_cast<double>(contrasts.arms().size());
    const int each = static_cast<int>(std::clamp(affordable / std::max(work, 1.0) / 100, 1.0, 5.0)) * 100 / batches;
    std::array<FalseAlarms, batches> found{};
    parallelFor(batches, [&](std::size_t batch) {
        TermJudge judge(contrasts, tally);
        ArmContrasts shuffled = contrasts;
        Random random(seed, batch, 0);
        for (int run = 0; run < each; ++run) {
            shuffled.reshuffle(random);
            found[batch].oneByOne += judge.count(shuffled) ? 1 : 0;
            const auto marks = [](const std::vector<double>& chances) {
                return !chances.empty() && std::ranges::max(chances) >= signalLevel;
            };
            found[batch].together += std::ranges::any_of(judge.chances(signalLevel), marks) ? 1 : 0;
        }
    });
    FalseAlarms all{batches * each};
    for (const FalseAlarms& batch : found) {
        all.together += batch.together / all.reshuffles;
        all.oneByOne += batch.oneByOne / all.reshuffles;
    }
    return all;
}

} // namespace midcourse
