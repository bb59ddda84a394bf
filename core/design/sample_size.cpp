#include "core/design/sample_size.h"

#include "core/design/judge.h"
#include "core/model/family.h"
#include "core/numerics/job.h"
#include "core/numerics/search.h"
#include "core/numerics/special.h"
#include "core/trial/limits.h"

namespace midcourse {
namespace {

constexpr double untried = std::numeric_limits<double>::quiet_NaN();

Size scaled(const Size& like, double factor) {
    Size size;
    for (const int count : like)
        size.push_back(static_cast<int>(std::lround(count * factor)));
    return size;
}

int sizeLimit(const Trial& trial) {
    return trial.allocation == Allocation::PlayTheWinner ? limits::playTheWinnerPatients : limits::patients;
}

Size finalSize(const Model& model) {
    const auto& plan = model.endpoint().plan;
    return !plan.empty() && plan.back()[0] > 0 ? plan.back() : Size::filled(model.traits().planWidth, 100);
}

void checkSizeGoal(const Model& model, const SizeGoal& goal) {
    std::vector<Problem> problems;
    const Checker check(problems);
    (check / "conclusions").that(!model.endpoint().conclusions.empty(), "needs an aim to find a size for");
    (check / "target").probability(goal.target);
    if (goal.prior.empty())
        model.checkTruth(goal.truth, check / "at");
    else
        (check / "prior").that(model.endpoint().findPrior(goal.prior), "no prior has that name", goal.prior);
    const int limit = sizeLimit(model.trial());
    if (goal.greatest)
        (check / "max")
            .that(*goal.greatest >= 1 && *goal.greatest <= limit, "must be from 1 to " + groupedText(limit),
                  std::to_string(*goal.greatest));
    if (!problems.empty())
        throw Refusal(std::move(problems));
}

/// Looks that have been held stay where they were, as do those of a rule on counts, which holds only at its sizes.
std::optional<std::vector<Size>> resizedPlan(const Model& model, const Size& final) {
    const Endpoint& endpoint = model.endpoint();
    std::vector<Size> plan = endpoint.plan.empty() ? std::vector{final} : endpoint.plan;
    const std::vector<Stage> stages = stagesOf(model);
    std::size_t fixed = stages.empty() ? 0 : std::min(stages.back().reached, plan.size() - 1);
    if (anyAsks(endpoint.rules, Quantity::Events))
        fixed = plan.size() - 1;
    const Size from = fixed > 0 ? plan[fixed - 1] : Size::filled(final.size());
    const double before = plan.back().total() - from.total();
    for (std::size_t look = fixed; look < plan.size(); ++look) {
        const double together = (plan[look].total() - from.total()) / before;
        for (std::size_t arm = 0; arm < final.size(); ++arm) {
            // One of several arms may join late, and so has a pace of its own.
            const int left = plan.back()[arm] - from[arm];
            const double part =
                isJudgedByArm(model.trial()) && left > 0 ? 1.0 * (plan[look][arm] - from[arm]) / left : together;
            plan[look][arm] = from[arm] + static_cast<int>(std::lround(part * (final[arm] - from[arm])));
        }
        if (plan[look].total() <= (look > 0 ? plan[look - 1].total() : 0))
            return std::nullopt;
    }
    return plan;
}

Belief beliefOf(const Endpoint& endpoint, const SizeGoal& goal) {
    return {goal.prior.empty() ? nullptr : endpoint.findPrior(goal.prior), goal.truth};
}

/// The model's own prediction from no data, at every size.
void predictEverySize(const Model& model, const SizeGoal& goal, SizeCurve& curve) {
    const Claim claim = claimsOf(model.trial().endpoints, model.endpoint()).front();
    const Data none = model.noData();
    const std::size_t batch = model.rows(curve.sizes.back()) == 1 ? 512 : 16;
    const std::size_t batches = (curve.sizes.size() + batch - 1) / batch;
    constexpr std::size_t roughPoints = 12;
    const std::size_t stride = goal.rough ? 1 + curve.sizes.size() / roughPoints : 1;
    std::atomic<std::size_t> done = 0;
    parallelFor(batches, [&](std::size_t part) {
        for (std::size_t i = part * batch; i < std::min((part + 1) * batch, curve.sizes.size()); ++i) {
            if ((i + 1) % stride != 0)
                continue;
            try {
                curve.chances[i] = model.chanceOf(claim, none, beliefOf(model.endpoint(), goal), curve.sizes[i]).value;
            } catch (const NoResult&) {
                // The smallest sizes may be too small to analyse; if the greatest has no result, none has.
                if (i + 1 == curve.sizes.size())
                    throw;
            }
        }
        reportProgress(static_cast<double>(++done) / batches);
    });
}

/// Judges the resized trial at as few sizes as the answer needs.
class SizeSearch {
public:
    SizeSearch(const Trial& trial, std::size_t endpoint, const SizeGoal& goal, SizeCurve& curve)
        : trial_(trial), endpoint_(endpoint), goal_(goal), curve_(curve),
          last_(static_cast<int>(curve.sizes.size()) - 1) {}

    void run(bool discrete, bool oneCount) {
        // Every size of one count takes less than a few of two.
        constexpr int cheapSizes = 600;
        if (oneCount && curve_.trials == 0 && last_ < cheapSizes)
            return tryAll(0, last_);
        std::map<int, double> sketch = sketched();
        if (goal_.rough) {
            chanceAt(guessFrom(sketch));
            for (const auto& [i, chance] : sketch)
                curve_.chances[i] = std::isnan(curve_.chances[i]) ? chance : curve_.chances[i];
            return;
        }
        const int guess = guessFrom(sketch);
        const int crossing = isNearEnough(guess)
                                 ? guess
                                 : firstTrueNear(0, last_, guess, [&](int i) { return chanceAt(i) >= goal_.target; });
        // Counts make the curve saw-toothed, so its neighbours are tried too.
        if (const int teeth = std::clamp(crossing / 10, 5, 20); discrete && curve_.trials == 0 && crossing <= last_)
            tryAll(std::max(crossing - teeth, 0), std::min(crossing + teeth, last_));
        // A rough point is drawn only where it agrees with the answer.
        for (const auto& [i, chance] : sketch)
            if (std::isnan(curve_.chances[i]) && (chance >= goal_.target) == (i >= crossing))
                curve_.chances[i] = chance;
    }

private:
    double judged(int i, int trials) const {
        Trial trial = trial_;
        if (!resize(trial, endpoint_, curve_.sizes[i]))
            return untried;
        const auto success = [&] {
            const TrialDesign design = TrialDesign::about(trial, endpoint_);
            return Judge(design)(worldWith(design, beliefOf(trial.endpoints[endpoint_], goal_)),
                                 {.simulation = {trials, false}, .withTimes = false})
                .success;
        };
        return i == last_ ? success() : ifDefined(success).value_or(untried);
    }

    double chanceAt(int i) {
        if (std::isnan(curve_.chances[i]))
            curve_.chances[i] = judged(i, curve_.trials);
        return curve_.chances[i];
    }

    /// A simulation cannot tell sizes apart whose chances differ by less than this.
    double noise() const {
        return curve_.trials > 0 ? std::sqrt(goal_.target * (1 - goal_.target) / curve_.trials) : 0;
    }
    bool isNearEnough(int i) { return noise() > 0 && std::abs(chanceAt(i) - goal_.target - noise()) <= noise(); }

    void tryAll(int from, int to) {
        parallelFor(to - from + 1, [&](std::size_t offset) { chanceAt(from + static_cast<int>(offset)); });
    }

    std::map<int, double> sketched() {
        constexpr int points = 12;
        const int fewTrials = std::max(curve_.trials / 20, roughTrials / 4);
        std::map<int, double> sketch;
        // Great sizes cost the most, and show nothing once success is all but sure.
        const double sure = goal_.rough ? goal_.target : std::max(goal_.target, 0.999);
        for (int point = 1; point <= points && (sketch.empty() || sketch.rbegin()->second <= sure); ++point) {
            reportProgress(0.5 * (point - 1) / points);
            const int i = last_ * point / points;
            if (const double chance = sketch.contains(i) ? untried : judged(i, fewTrials); !std::isnan(chance))
                sketch[i] = chance;
        }
        return sketch;
    }

    /// The normal score of the power rises nearly in step with the root of the size.
    int guessFrom(const std::map<int, double>& sketch) {
        const auto score = [](double chance) { return normalQuantile(std::clamp(chance, 1e-4, 1 - 1e-4)); };
        const auto above =
            std::ranges::find_if(sketch, [&](const auto& point) { return point.second >= goal_.target; });
        if (above == sketch.end() || above == sketch.begin())
            return above == sketch.end() ? last_ : above->first / 2;
        const auto below = std::prev(above);
        const double slope =
            (score(above->second) - score(below->second)) / (std::sqrt(above->first + 1) - std::sqrt(below->first + 1));
        const auto stepFrom = [&](int i, double chance) {
            const double wanted = score(goal_.target + (goal_.rough ? 0 : noise()));
            return std::clamp(static_cast<int>(square(std::sqrt(i + 1) + (wanted - score(chance)) / slope)), 0, last_);
        };
        int guess = stepFrom(below->first, below->second);
        const int steps = curve_.trials > 0 && !goal_.rough ? 2 : 1;
        for (int step = 0; step < steps && !std::isnan(chanceAt(guess)) && !isNearEnough(guess); ++step)
            guess = stepFrom(guess, chanceAt(guess));
        return guess;
    }

    const Trial& trial_;
    std::size_t endpoint_;
    const SizeGoal& goal_;
    SizeCurve& curve_;
    int last_;
};

} // namespace

int usualGreatestSize(const Model& model) {
    return std::min(std::max(2 * finalSize(model)[0], 200), sizeLimit(model.trial()));
}

bool resize(Trial& trial, std::size_t index, const Size& final) {
    const auto& own = trial.endpoints[index].plan;
    const double growth = own.empty() ? 1 : 1.0 * final.total() / own.back().total();
    std::vector<std::vector<Size>> plans;
    for (const Endpoint& endpoint : trial.endpoints) {
        const bool chosen = plans.size() == index;
        const bool follows = index == 0 && !endpoint.plan.empty();
        const auto plan = chosen || follows ? resizedPlan(*makeModel(trial, endpoint),
                                                          chosen ? final : scaled(endpoint.plan.back(), growth))
                                            : endpoint.plan;
        if (!plan)
            return false;
        plans.push_back(*plan);
    }
    for (std::size_t i = 0; i < plans.size(); ++i)
        trial.endpoints[i].plan = std::move(plans[i]);
    if (index == 0 && trial.timing && trial.timing->patients)
        trial.timing->patients =
            std::min(static_cast<int>(std::ceil(*trial.timing->patients * growth)), limits::patients);
    return true;
}

SizeCurve sampleSize(const Trial& given, std::size_t index, const SizeGoal& goal) {
    Trial trial = given;
    Endpoint& endpoint = trial.endpoints[index];
    const auto model = makeModel(trial, endpoint);
    checkSizeGoal(*model, goal);
    const Size like = finalSize(*model);
    const int greatest = goal.greatest.value_or(usualGreatestSize(*model));
    if (endpoint.plan.empty())
        endpoint.plan = {like};
    SizeCurve curve{.chances = std::vector<double>(greatest, untried)};
    for (int n = 1; n <= greatest; ++n)
        curve.sizes.push_back(scaled(like, static_cast<double>(n) / like[0]));

    const TrialDesign design = TrialDesign::about(trial, index);
    const World world = worldWith(design, beliefOf(endpoint, goal));
    curve.withStops = design.stopsFor(Stop::Harm) || (endpoint.plan.size() > 1 && !endpoint.rules.empty());
    const bool untroubled =
        !design.byArm() && world.drift == 0 && !model->followsInTime() && !(trial.timing && trial.timing->dropout > 0);
    if (!curve.withStops && untroubled && design.parts.size() == 1 &&
        (world.beliefs.front().prior || model->truthIsWhole())) {
        predictEverySize(*model, goal, curve);
    } else {
        curve.trials = Judge(design).sums(world) ? 0 : goal.rough ? roughTrials : usualTrials;
        const bool discrete = model->traits().discrete;
        SizeSearch(trial, index, goal, curve).run(discrete, discrete && model->rows(like) == 1);
    }
    for (std::size_t i = 0; i < curve.chances.size(); ++i) {
        if (curve.chances[i] < goal.target * (1 - 1e-12)) {
            curve.stays.reset();
        } else if (!std::isnan(curve.chances[i])) {
            curve.first = curve.first.value_or(i);
            curve.stays = curve.stays.value_or(i);
        }
    }
    return curve;
}

} // namespace midcourse
