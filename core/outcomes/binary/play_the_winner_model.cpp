#include "core/outcomes/binary/play_the_winner_model.h"

#include "core/numerics/job.h"
#include "core/numerics/wide.h"
#include "core/outcomes/binary/binary_data.h"
#include "core/trial/limits.h"

namespace midcourse {
namespace {

/// A row's step needs only the row two away, as it was a step before. So several steps pass over the table together,
/// each two rows behind the last, while those rows are in the processor's cache.
constexpr int stepsTogether = 16;

int failuresOf(int row) {
    return row / 2;
}

int currentArm(int row) {
    return (row + failuresOf(row)) % 2;
}

int failuresOn(int arm, int row) {
    return (failuresOf(row) + (arm == row % 2 ? 1 : 0)) / 2;
}

// One more patient, who was a success on the current arm or else a failure on the other. `shares` has room for the
// new column, and `per` has the reciprocals from `failures` on.
MIDCOURSE_WIDE void addOnFirstArm(std::span<double> shares, const double* switched, double failures,
                                  const double* per) {
    for (int column = static_cast<int>(shares.size()) - 1; column > 0; --column)
        shares[column] = (column * shares[column - 1] + failures * switched[column]) * per[column];
    shares[0] = switched[0];
}

MIDCOURSE_WIDE void addOnSecondArm(std::span<double> shares, const double* switched, double failures,
                                   const double* per) {
    const int all = static_cast<int>(shares.size()) - 1;
    for (int column = 0; column < all; ++column)
        shares[column] = ((all - column) * shares[column] + failures * switched[column]) * per[all - column];
    shares[all] = switched[all];
}

/// One patient back. A success moves on by `gain` columns, and a failure to the same column of `failed`.
template <int gain>
MIDCOURSE_WIDE void stepBack(std::span<double> chances, const double* rates, const double* failed) {
    double* own = chances.data();
    for (std::size_t column = 0; column < chances.size(); ++column)
        own[column] = rates[column] * own[column + gain] + (1 - rates[column]) * failed[column];
}

/// Given a result, every order of outcomes that the rule allows is equally likely; see LineCohort.
class PlayTheWinnerCohort final : public Cohort {
public:
    PlayTheWinnerCohort(const PlayTheWinnerModel& model, std::vector<Belief> beliefs)
        : model_(&model), beliefs_(std::move(beliefs)) {}

    std::unique_ptr<Cohort> clone() const override { return std::make_unique<PlayTheWinnerCohort>(*this); }

    void advance(const Size& size) override {
        if (!anyRemoved_ && n_ < size[0])
            return fill(size[0]);
        std::vector<double> reciprocals(size[0] + 2);
        for (std::size_t i = 1; i < reciprocals.size(); ++i)
            reciprocals[i] = 1.0 / i;
        while (n_ < size[0]) {
            checkpoint();
            const int steps = std::min(stepsTogether, size[0] - n_);
            const int rows = static_cast<int>(running_.size());
            running_.resize(rows + 2 * steps);
            for (int lead = rows + 1; lead > -2 * steps; --lead)
                for (int row = lead; row < lead + 2 * steps; row += 2)
                    if (row >= 0)
                        addPatient(row, reciprocals);
            n_ += steps;
        }
    }

    void measure(const Boundary& region, std::span<double> sums) const override { sum(region, sums, false); }
    void measureEstimate(const Boundary& region, std::span<double> sums) const override { sum(region, sums, true); }

    void remove(const Boundary& region) override {
        anyRemoved_ = anyRemoved_ || !region.empty();
        for (const Span& span : region)
            std::fill_n(&running_[span.row][static_cast<int>(span.low)], static_cast<int>(span.high - span.low) + 1,
                        0.0);
    }

private:
    void addPatient(int row, std::span<const double> reciprocals) {
        std::vector<double>& shares = running_[row];
        shares.insert(row == 0 ? shares.begin() : shares.end(), 0);
        if (const int failures = failuresOn(currentArm(row), row); row >= 2)
            (currentArm(row) == 0 ? addOnFirstArm : addOnSecondArm)(shares, running_[row - 2].data(), failures,
                                                                    &reciprocals[failures]);
    }

    void fill(int n) {
        n_ = n;
        running_.resize(model_->rows({n}));
        for (int row = 0; row < std::ssize(running_); ++row)
            running_[row].assign(n - failuresOf(row) + 1, row < 2 ? 0 : 1);
        running_[0].back() = running_[1].front() = 1;
    }

    void sum(const Boundary& region, std::span<double> sums, bool timesEstimate) const {
        if (region.empty())
            return;
        std::vector<std::vector<double>> weights(running_.size());
        Data cell;
        for (const Span& span : region) {
            weights[span.row].resize(running_[span.row].size());
            for (int column = static_cast<int>(span.low); column <= span.high; ++column) {
                if (timesEstimate)
                    model_->place(cell, {n_}, span.row, column);
                // An arm without patients has no estimate, and counts as no difference.
                const double estimate = !timesEstimate ? 1
                                        : cell.n[0] * cell.n[1] == 0
                                            ? 0
                                            : model_->plainEstimate(Size(cell.events), Size(cell.n));
                weights[span.row][column] = running_[span.row][column] * estimate;
            }
        }
        for (std::size_t i = 0; i < sums.size(); ++i)
            model_->visitFutures(model_->noData(), beliefs_[i], n_, [&](int row, int column, double probability) {
                sums[i] += weights[row].empty() ? 0 : probability * weights[row][column];
            });
    }

    const PlayTheWinnerModel* model_;
    std::vector<Belief> beliefs_;
    int n_ = 0;
    bool anyRemoved_ = false;
    std::vector<std::vector<double>> running_{{1.0}, {1.0}};
};

} // namespace

std::optional<int> nextArm(const Data& data) {
    const int lead = (data.n[0] - data.events[0]) - (data.n[1] - data.events[1]);
    if (lead != 0)
        return lead > 0 ? 2 : 1;
    if (data.n.total() > 0 && data.n.total() == data.events.total())
        return data.n[0] > 0 ? 1 : 2;
    return std::nullopt;
}

Data dataFromSequence(int firstArm, const std::vector<bool>& outcomes) {
    Data data{.n = {0, 0}, .events = {0, 0}};
    int arm = firstArm - 1;
    for (const bool success : outcomes) {
        ++data.n[arm];
        data.events[arm] += success ? 1 : 0;
        arm = success ? arm : 1 - arm;
    }
    data.next = arm + 1;
    return data;
}

Traits PlayTheWinnerModel::traits() const {
    Traits traits = TwoArmModel::traits();
    traits.planWidth = 1;
    constexpr int quickSize = 300;
    traits.slowBoundaries |= !endpoint().plan.empty() && endpoint().plan.back().total() > quickSize;
    traits.endpointKeys.clear();
    traits.dataFields.push_back({"next", ""});
    return traits;
}

void PlayTheWinnerModel::checkEndpoint(const Checker& check) const {
    if (!endpoint().plan.empty())
        (check / "plan")
            .that(endpoint().plan.back().total() <= limits::playTheWinnerPatients,
                  "may reach at most " + groupedText(limits::playTheWinnerPatients) +
                      " patients under play-the-winner");
}

void PlayTheWinnerModel::checkData(const Data& data, const Checker& check) const {
    if (!checkBinaryLook(data, 2, check))
        return;
    (check / "pending")
        .that(data.pending.total() == 0, "must be 0: play-the-winner needs each outcome before the next patient");
    const std::array failures{data.n[0] - data.events[0], data.n[1] - data.events[1]};
    const std::string counted =
        "give " + std::to_string(failures[0]) + " and " + std::to_string(failures[1]) + " failures, ";
    if (!(check / "events")
             .that(std::abs(failures[0] - failures[1]) <= 1,
                   counted + "but under play-the-winner they differ by at most 1") ||
        !(check / "events")
             .that(failures[0] + failures[1] > 0 || data.n[0] * data.n[1] == 0,
                   counted + "but play-the-winner changes arm only after one"))
        return;
    const auto implied = nextArm(data);
    if (!data.next)
        (check / "next")
            .that(implied || data.n.total() == 0,
                  "is needed: with equal failures, the counts do not tell the next arm");
    else if ((check / "next").that(*data.next == 1 || *data.next == 2, "must be 1 or 2", std::to_string(*data.next)) &&
             implied)
        (check / "next")
            .that(data.next == implied, "after these outcomes play-the-winner assigns arm " + std::to_string(*implied),
                  std::to_string(*data.next));
}

Data PlayTheWinnerModel::summary(const Data& data) const {
    Data shown = TwoArmModel::summary(data);
    shown.next = data.next ? data.next : nextArm(data);
    return shown;
}

Range PlayTheWinnerModel::extent(const Size& size, int row) const {
    const double successes = size[0] - failuresOf(row);
    // Before the first failure, every patient is on the first patient's arm.
    return row == 0 ? Range{successes, successes} : Range{0, row == 1 ? 0 : successes};
}

void PlayTheWinnerModel::place(Data& data, const Size& size, int row, int column) const {
    data.events = {column, size[0] - failuresOf(row) - column};
    data.n = {data.events[0] + failuresOn(0, row), data.events[1] + failuresOn(1, row)};
    data.next = currentArm(row) + 1;
}

Span PlayTheWinnerModel::position(const Data& data) const {
    const int failures = data.n.total() - data.events.total();
    const int current = (data.next ? *data.next : nextArm(data).value_or(1)) - 1;
    return {2 * failures + (current + failures) % 2, 1.0 * data.events[0], 1.0 * data.events[0]};
}

// Each arm's outcomes are a binomial sample, except that the arm which is not the current one ended on a failure.
void PlayTheWinnerModel::visitFutures(const Data& data, const Belief& belief, int size,
                                      const std::function<void(int, int, double)>& visit) const {
    const int more = size - data.n.total();
    const bool undecided = data.n.total() == 0 && !data.next;
    for (int onFirst = 0; onFirst <= more; ++onFirst) {
        checkpoint();
        const std::array added{onFirst, more - onFirst};
        for (const auto& [weight, arms] : forecast(data, belief, added)) {
            // The arms' further failures differ by one at most, so few totals suit both.
            const int fewest = std::max(2 * std::max(added[0] - arms[0].last(), added[1] - arms[1].last()) - 1, 0);
            const int most = std::min(2 * std::min(added[0] - arms[0].first, added[1] - arms[1].first) + 1, more);
            for (int from = undecided ? 0 : position(data).row, last = from + (undecided ? 1 : 0); from <= last; ++from)
                for (int row = from + 2 * fewest; row <= from + 2 * most; row += 2) {
                    const std::array failures{failuresOn(0, row) - failuresOn(0, from),
                                              failuresOn(1, row) - failuresOn(1, from)};
                    const double both = arms[0].at(added[0] - failures[0]) * arms[1].at(added[1] - failures[1]);
                    const int left = 1 - currentArm(row);
                    const double ended = added[left] == 0 ? 1 : 1.0 * failures[left] / added[left];
                    if (both * ended > 0)
                        visit(row, data.events[0] + added[0] - failures[0],
                              (undecided ? 0.5 : 1) * weight * both * ended);
                }
        }
    }
}

Chance PlayTheWinnerModel::predict(const Claim& claim, const Data& data, const Belief& belief,
                                   const Size& horizon) const {
    Concluding& region = concluding(claim, horizon, {});
    Tails concluded;
    visitFutures(data, belief, horizon[0], [&](int row, int column, double probability) {
        const auto inside = [&](const Span& span) { return span.low <= column && column <= span.high; };
        (std::ranges::any_of(region.row(row, extent(horizon, row)), inside) ? concluded.above : concluded.below) +=
            probability;
    });
    // Only a short future is sure to have had none of its results left out as negligible.
    const bool certain = concluded.above * concluded.below == 0 && horizon[0] - data.n.total() <= 8;
    return {certain ? std::round(concluded.above) : shortOfCertain(concluded.above)};
}

PlayTheWinnerModel::Induction PlayTheWinnerModel::startInduction(const Criterion& criterion) const {
    const int horizon = criterion.horizon[0];
    Induction induction{lasting(criterion.claim), lasting(criterion.belief), horizon, horizon, {}, {}};
    Concluding& region = concluding(criterion.claim, criterion.horizon, {});
    for (int row = 0; row < rows(criterion.horizon); ++row) {
        auto& chances = induction.chances.emplace_back(horizon - failuresOf(row) + 1);
        for (const Span& span : region.row(row, extent(criterion.horizon, row)))
            std::fill_n(&chances[static_cast<int>(span.low)], static_cast<int>(span.high - span.low) + 1, 1.0);
    }
    const Prior* prior = criterion.belief.prior;
    for (int arm = 0; arm < 2; ++arm)
        for (int failures = 0; failures <= (horizon + 1) / 2; ++failures) {
            auto& rates = induction.rates[arm].emplace_back(horizon - failures + 1, criterion.belief.truth[arm]);
            for (int successes = 0; prior && successes < std::ssize(rates); ++successes)
                rates[successes] =
                    mixtureMean(updated(partOf<RatePriors>(*prior).arms[arm], successes, successes + failures));
            // The second arm's successes fall as the column rises.
            if (arm == 1)
                std::ranges::reverse(rates);
        }
    return induction;
}

void PlayTheWinnerModel::Induction::stepBackTo(int patients, int row) {
    const int arm = currentArm(row);
    const int all = patients - failuresOf(row);
    const auto& own = rates[arm][failuresOn(arm, row)];
    const auto columns = std::span(chances[row]).first(all + 1);
    if (arm == 0)
        stepBack<1>(columns, own.data(), chances[row + 2].data());
    else
        stepBack<0>(columns, &own[own.size() - 1 - all], chances[row + 2].data());
}

double PlayTheWinnerModel::nearby(const Criterion& criterion, const Data& data) const {
    const Belief& belief = criterion.belief;
    const bool separable = belief.prior ? belief.prior->effect.empty() &&
                                              std::ranges::all_of(partOf<RatePriors>(*belief.prior).arms, isProper)
                                        : belief.truth.size() == 2;
    const int n = data.n.total();
    if (!criterion.predicts() || !separable || n >= criterion.horizon[0])
        return TwoArmModel::nearby(criterion, data);
    auto& induction = cache<Induction>();
    if (induction.claim != lasting(criterion.claim) || induction.belief != lasting(belief) ||
        induction.horizon != criterion.horizon[0] || induction.size < n)
        induction = startInduction(criterion);
    while (induction.size > n) {
        const int steps = std::min(stepsTogether, induction.size - n);
        for (int lead = 0; lead < rows({induction.size - 1}); ++lead)
            for (int step = 0; step < steps && 2 * step <= lead; ++step)
                induction.stepBackTo(induction.size - 1 - step, lead - 2 * step);
        induction.size -= steps;
    }
    return induction.chances[position(data).row][data.events[0]];
}

std::unique_ptr<Cohort> PlayTheWinnerModel::cohort(std::vector<Belief> beliefs) const {
    return std::make_unique<PlayTheWinnerCohort>(*this, std::move(beliefs));
}

} // namespace midcourse
