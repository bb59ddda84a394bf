#include "core/arms/contest.h"

#include "core/model/keep_arms.h"
#include "core/model/outcome_type.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/special.h"
#include "core/numerics/trapezoid.h"

namespace midcourse {
namespace {

constexpr int rankDraws = 20'000;
/// A future count that is rarer than this is left out.
constexpr double rareCount = 1e-9;

Chance drawnChance(double value, int draws) {
    if (draws == 0)
        return {value};
    // What no draw has shown is not thereby impossible.
    value = std::clamp(value, 0.5 / draws, 1 - 0.5 / draws);
    return {value, std::sqrt(value * (1 - value) / draws)};
}

const Prior& wholeOf(const Prior& prior) {
    const Prior* whole = partOf<WholePrior>(prior).prior;
    return whole ? *whole : prior; // NOLINT(bugprone-return-const-ref-from-parameter): priors outlast the contest
}

} // namespace

Normal finalValue(Normal judged, Normal believed, double known, double score) {
    const double spread = std::sqrt((1 - known) * std::lerp(square(believed.sd), square(judged.sd), known));
    return {std::lerp(believed.mean, judged.mean, known) + score * spread, judged.sd * std::sqrt(known)};
}

Contest::Contest(const Lineup& lineup, std::size_t endpoint, LookIndex look)
    : lineup_(lineup), index_(endpoint), look_(look), model_(lineup.model(endpoint)), layout_(&lineup.trial().arms) {
    const Stage stage = lineup.stage(endpoint, look);
    data_ = stage.data ? *stage.data : model_.noData();
    if (!model_.endpoint().adjusted())
        data_.imported.reset();
    if (stage.data)
        layout_ = &armsAt(lineup.trial(), stage.look);
    for (std::size_t arm = 0; arm < model_.arms(); ++arm)
        if (placeAmong(*layout_, lineup.trial(), arm) &&
            (!stage.data || lineup.state(arm, stage.look) != ArmState::Waiting))
            arms_.push_back(arm);
    concurrent_ = stage.data && hasControl(lineup.trial()) &&
                  std::ranges::any_of(arms_, [&](std::size_t arm) { return lineup.opening(arm).late(); });
    // The type's measure for one arm has an own value to compare only if it is the value that the two-arm one compares.
    const Measure measure = model_.endpoint().measure;
    const auto& families = typeOf(model_.endpoint()).families;
    const auto alone = std::ranges::find(families, 1, &Family::arms);
    if (!comparesArms(measure))
        ownMeasure_ = measure;
    else if (alone != families.end() && alone->measures.size() == 1 && !comparesArms(alone->measures.front()) &&
             measure != Measure::HazardRatio && !model_.endpoint().adjusted())
        ownMeasure_ = alone->measures.front();
}

Contest::Excerpt Contest::excerpt(std::size_t arm, bool withControl, std::initializer_list<const Prior*> priors) const {
    const Trial& whole = lineup_.trial();
    const auto choice = [&](const std::vector<std::string>& layout) {
        const auto place = placeAmong(layout, whole, arm);
        if (!place)
            throw NoResult("The prior does not cover every arm.");
        return withControl ? ArmChoice{layout.size(), {*place, layout.size() - 1}} : ArmChoice{layout.size(), {*place}};
    };
    const Endpoint& endpoint = model_.endpoint();
    Excerpt own{std::make_unique<Trial>(), nullptr, data_};
    own.trial->arms.resize(withControl ? 2 : 1);
    Endpoint& kept =
        own.trial->endpoints.emplace_back(Endpoint{.name = endpoint.name,
                                                   .type = endpoint.type,
                                                   .measure = withControl ? endpoint.measure : ownMeasure(),
                                                   .allocationRatio = endpoint.allocationRatio,
                                                   .parts = endpoint.parts,
                                                   .adjust = endpoint.adjust,
                                                   .strata = endpoint.strata});
    keepArms(kept.parts, typeid(Endpoint), choice(whole.arms));
    for (const Prior* prior : priors) {
        const auto* layout = partOf<WholePrior>(*prior).arms;
        keepArms(kept.priors.emplace_back(wholeOf(*prior)), choice(layout ? *layout : whole.arms));
    }
    if (const Stage stage = lineup_.stage(index_, look_); withControl && concurrent_)
        own.data = dataOfArm(model_, stage.look, *stage.data, arm, lineup_.opening(arm)).data;
    else
        keepArms(own.data, endpoint, choice(*layout_));
    if (borrowsFromOtherArms(endpoint))
        partOf<AmongRivals<Data>>(own.data) = {this, arm};
    own.model = makeModel(*own.trial, kept);
    return own;
}

std::size_t Contest::placeOf(std::size_t arm) const {
    const auto found = std::ranges::find(arms_, arm);
    if (found == arms_.end())
        throw NoResult("This arm had not joined the trial yet.");
    return found - arms_.begin();
}

std::size_t Contest::placeInData(std::size_t arm) const {
    return *placeAmong(*layout_, lineup_.trial(), arms_[placeOf(arm)]);
}

Size Contest::finalSizesInData(bool atEnd) const {
    const Size today = lineup_.finalSizes(index_, look_, atEnd);
    Size sizes = Size::filled(layout_->size());
    for (const std::size_t arm : arms_)
        sizes[placeInData(arm)] = today[arm];
    return sizes;
}

bool Contest::hasOwnValues(const Prior& prior) const {
    return ownMeasure_ && !concurrent_ && (!hasControl(lineup_.trial()) || prior.effect.empty());
}

std::vector<DistributionPtr> Contest::ownValues(const Prior& prior) const {
    std::vector<DistributionPtr> values;
    values.reserve(arms_.size());
    for (const std::size_t arm : arms_) {
        const Excerpt own = excerpt(arm, false, {&prior});
        values.push_back(own.model->posterior(own.prior(), own.data));
    }
    return values;
}

std::vector<ScoredValue> Contest::effects(const Prior& prior, std::vector<Tails>* againstControl) const {
    const Unbounding scale{model_.traits().support};
    const double none = noEffectOf(model_.endpoint().measure);
    std::vector<ScoredValue> all;
    for (const std::size_t arm : std::span(arms_).first(arms_.size() - 1)) {
        const Excerpt own = excerpt(arm, true, {&prior});
        const DistributionPtr effect = own.model->posterior(own.prior(), own.data);
        if (!effect->proper())
            throw NoResult("The arms cannot be ranked while one has an improper posterior.");
        // One knot at no effect keeps each arm's chance of beating the control exact.
        const Tails beside = effect->tails(none);
        if (againstControl)
            againstControl->push_back(beside);
        const double atNone = -normalScoreAbove(beside);
        ScoredValue& value = all.emplace_back();
        constexpr double knotSpacing = 1.25;
        for (int knot = -2; knot <= 2; ++knot) {
            const double score = knot * knotSpacing;
            const bool nearest = std::abs(score - atNone) < knotSpacing / 2;
            value.knots.emplace_back(nearest ? atNone : score,
                                     scale.toLine(nearest ? none : effect->quantile(normalTails(score).below)));
        }
        const auto informationIn = [&](const Data& summary) {
            return !summary.n.empty() && !model_.followsInTime() ? summary.n : summary.events;
        };
        const Size information = informationIn(own.model->summary(own.data));
        const int controls = concurrent_ ? informationIn(model_.summary(data_))[layout_->size() - 1] : information[1];
        value.loading = std::sqrt(sharedWithOthers(information[0], information[1], controls));
    }
    all.push_back({{{0, scale.toLine(none)}}});
    return all;
}

const Contest::Ranking& Contest::ranking(const Prior& prior) const {
    if (const auto known = std::ranges::find(rankings_, wholeOf(prior), &Ranking::prior); known != rankings_.end())
        return *known;
    if (borrowsFromOtherArms(model_.endpoint(), prior))
        throw NoResult("Arms that borrow from each other are not ranked.");
    if (arms_.size() < 2)
        throw NoResult("No other arm has opened yet.");
    ArmChoice taking{layout_->size(), {}};
    for (const std::size_t arm : arms_)
        taking.kept.push_back(*placeAmong(*layout_, lineup_.trial(), arm));
    Ranking found{wholeOf(prior), RankChances(arms_.size(), std::vector<double>(arms_.size()))};
    const auto givenShared = typeOf(model_.endpoint()).severalArms->givenShared;
    if (!hasOwnValues(prior) && arms_.size() == 2) {
        const Excerpt own = excerpt(arms_.front(), true, {&prior});
        const auto [below, above] = own.model->statement(own.prior(), own.data, noEffectOf(model_.endpoint().measure));
        found.chances = {{above, below}, {below, above}};
    } else if (!hasOwnValues(prior)) {
        found.chances = rankChances(effects(prior, &found.againstControl), found.draws = rankDraws,
                                    lineup_.trial().simulationSeed());
    } else if (const auto shared = givenShared ? givenShared(model_.endpoint(), data_, taking)
                                               : Mixture<std::vector<DistributionPtr>>();
               !shared.empty()) {
        for (const auto& [weight, values] : shared) {
            const RankChances given = rankChances(values);
            for (std::size_t place = 0; place < arms_.size(); ++place)
                for (std::size_t rank = 0; rank < arms_.size(); ++rank)
                    found.chances[place][rank] += weight * given[place][rank];
        }
    } else {
        found.chances = rankChances(ownValues(prior));
    }
    return rankings_.emplace_back(std::move(found));
}

std::vector<Chance> Contest::ranks(std::size_t arm, Side side, const Prior& prior) const {
    const Ranking& all = ranking(prior);
    std::vector<Chance> own;
    own.reserve(arms_.size());
    for (const double chance : all.chances[placeOf(arm)])
        own.push_back(drawnChance(shortOfCertain(chance), all.draws));
    if (side == Side::Below)
        std::ranges::reverse(own);
    // The best must beat the control, and that chance is known more finely than by draws.
    if (placeOf(arm) < all.againstControl.size())
        own.front().value = std::min(own.front().value, onSide(all.againstControl[placeOf(arm)], side));
    return own;
}

Chance Contest::best(std::size_t arm, Side side, const Prior& prior) const {
    return ranks(arm, side, prior).front();
}

std::vector<Mixture<DistributionPtr>> Contest::futureRates(const Prior& judge, const Prior& belief,
                                                           const Size& end) const {
    std::vector<Mixture<DistributionPtr>> futures;
    for (const std::size_t arm : arms_) {
        const Excerpt own = excerpt(arm, false, {&judge, &belief});
        const int size = std::max(end[arm], own.data.n[0]);
        const CountMass more =
            own.model->forecast(own.data, {&own.prior(1)}, {size - own.data.n[0], 0}).front().shape[0];
        auto& future = futures.emplace_back();
        for (int count = more.first; count <= more.last(); ++count)
            if (more.at(count) > rareCount)
                future.push_back(
                    {more.at(count),
                     own.model->posterior(own.prior(), {.n = {size}, .events = {own.data.events[0] + count}})});
    }
    return futures;
}

std::vector<Normal> Contest::normalValues(const Prior& prior, bool own) const {
    std::vector<Normal> now;
    if (own) {
        for (const DistributionPtr& value : ownValues(prior)) {
            const Unbounding scale{value->support()};
            const Range middle = value->equalTails(normalMass({-1, 1}));
            now.push_back(
                {scale.toLine(value->quantile(0.5)), (scale.toLine(middle.high) - scale.toLine(middle.low)) / 2});
        }
    } else {
        // Each effect's variance is parted into the arm's own and the control's.
        double control = 0;
        for (const ScoredValue& effect : effects(prior)) {
            const double sd = (effect.at(1) - effect.at(-1)) / 2;
            now.push_back({effect.at(0), sd * std::sqrt(1 - square(effect.loading))});
            control += square(sd * effect.loading) / static_cast<double>(arms_.size() - 1);
        }
        now.back().sd = std::sqrt(control);
    }
    return now;
}

std::vector<Mixture<DistributionPtr>> Contest::futureNormals(const Prior& judge, const Prior& belief,
                                                             const Size& end) const {
    const bool own = hasOwnValues(judge) && hasOwnValues(belief);
    const std::vector<Normal> judged = normalValues(judge, own);
    const std::vector<Normal> believed = wholeOf(belief) == wholeOf(judge) ? judged : normalValues(belief, own);
    const Size sofar = lineup_.sizes(index_, look_, false);
    std::vector<Mixture<DistributionPtr>> futures(arms_.size());
    for (std::size_t i = 0; i < arms_.size(); ++i) {
        if (sofar[arms_[i]] == 0)
            throw NoResult("Predicting the best arm needs results in every arm.");
        const double known = std::min(1.0 * sofar[arms_[i]] / end[arms_[i]], 1.0);
        // The steps are fine, because the outcome is a threshold and not a smooth function of them.
        for (const auto& [score, weight] : known < 1 ? normalTrapezoid(0.04, 5) : std::vector<QuadratureNode>{{0, 1}})
            futures[i].push_back(
                {weight, std::make_shared<NormalMixtureDistribution>(
                             NormalMixture{{1, finalValue(judged[i], believed[i], known, score)}}, false)});
    }
    return futures;
}

Chance Contest::predictBest(std::size_t arm, const Claim& claim, const Belief& belief, bool atEnd) const {
    if (!belief.prior)
        throw NoResult("The chance of being found the best is predicted from a prior, and not at one true value.");
    const Size end = lineup_.finalSizes(index_, look_, atEnd);
    if (end == lineup_.sizes(index_, look_, false)) {
        if (model_.awaitsOutcomes(data_))
            throw NoResult("The best arm cannot be predicted from further follow-up alone.");
        return {criterionOf(claim).metBy(best(arm, claim.side, *claim.prior).value) ? 1.0 : 0.0};
    }
    const Prior& judge = wholeOf(*claim.prior);
    auto known = std::ranges::find_if(predictions_, [&](const Prediction& made) {
        return made.claim.side == claim.side && made.claim.level == claim.level && made.atEnd == atEnd &&
               made.judge == judge && made.belief == wholeOf(*belief.prior);
    });
    if (known == predictions_.end()) {
        if (arms_.size() < 2)
            throw NoResult("No other arm has opened yet.");
        const bool counts = typeOf(model_.endpoint()).yesNo && hasOwnValues(judge) && hasOwnValues(*belief.prior);
        const auto futures =
            counts ? futureRates(*claim.prior, *belief.prior, end) : futureNormals(*claim.prior, *belief.prior, end);
        predictions_.push_back(
            {claim, judge, wholeOf(*belief.prior), atEnd,
             chancesOfLeading(futures, claim.side == Side::Above, claim.level, lineup_.trial().simulationSeed())});
        known = std::prev(predictions_.end());
    }
    return drawnChance(std::min(known->leads.chances[placeOf(arm)], 1.0), known->leads.draws);
}

} // namespace midcourse
