#include "core/design/sample_size.h"

#include "core/model/family.h"
#include "core/numerics/job.h"
#include "core/trial/limits.h"

namespace midcourse {
namespace {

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

void checkGoal(const Model& model, const SizeGoal& goal) {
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

} // namespace

int usualGreatestSize(const Model& model) {
    return std::min(std::max(2 * finalSize(model)[0], 200), sizeLimit(model.trial()));
}

SizeCurve sampleSize(const Trial& trial, std::size_t index, const SizeGoal& goal) {
    const Endpoint& endpoint = trial.endpoints[index];
    const auto model = makeModel(trial, endpoint);
    checkGoal(*model, goal);
    const Size like = finalSize(*model);
    const int greatest = goal.greatest.value_or(usualGreatestSize(*model));

    SizeCurve curve{.chances = std::vector<double>(greatest)};
    for (int n = 1; n <= greatest; ++n)
        curve.sizes.push_back(scaled(like, static_cast<double>(n) / like[0]));
    const Claim claim = claimOf(endpoint, endpoint.conclusions.front());
    const Belief belief{goal.prior.empty() ? nullptr : endpoint.findPrior(goal.prior), goal.truth};
    const int batch = model->rows(like) == 1 ? 512 : 16;
    const std::size_t batches = (greatest + batch - 1) / batch;
    std::atomic<std::size_t> done = 0;
    parallelFor(batches, [&](std::size_t part) {
        const auto own = makeModel(trial, endpoint);
        const Data none = own->noData();
        for (int i = static_cast<int>(part) * batch; i < std::min((static_cast<int>(part) + 1) * batch, greatest);
             ++i) {
            try {
                curve.chances[i] = own->predict(claim, none, belief, curve.sizes[i]).value;
            } catch (const NoResult&) {
                // The smallest sizes may be too small to analyse; if the greatest has no result, none has.
                if (i + 1 == greatest)
                    throw;
            }
        }
        reportProgress(static_cast<double>(++done) / batches);
    });

    for (std::size_t i = 0; i < curve.chances.size(); ++i) {
        if (curve.chances[i] < goal.target * (1 - 1e-12)) {
            curve.stays.reset();
            continue;
        }
        curve.first = curve.first.value_or(i);
        curve.stays = curve.stays.value_or(i);
    }
    return curve;
}

std::vector<Size> rescaledPlan(const std::vector<Size>& plan, const Size& final) {
    std::vector<Size> rescaled;
    for (std::size_t look = 0; look + 1 < plan.size(); ++look) {
        const Size size = scaled(final, static_cast<double>(plan[look].total()) / plan.back().total());
        if (size.total() > (rescaled.empty() ? 0 : rescaled.back().total()) && size.total() < final.total())
            rescaled.push_back(size);
    }
    rescaled.push_back(final);
    return rescaled;
}

} // namespace midcourse
