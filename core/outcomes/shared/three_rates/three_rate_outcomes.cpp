#include "core/numerics/special.h"
#include "core/outcomes/shared/simulated/delayed_arms.h"
#include "core/outcomes/shared/simulated/delayed_outcomes.h"
#include "core/outcomes/shared/simulated/skewed_prediction.h"
#include "core/outcomes/shared/three_rates/quick_statement.h"
#include "core/outcomes/shared/three_rates/rate_function_difference.h"
#include "core/outcomes/shared/three_rates/three_rate_model.h"

namespace midcourse {

/// The patients of a table, who each fall in a row and then a column, or of a diagnosis's three samples.
class ThreeRateOutcomes final : public DelayedOutcomes {
public:
    explicit ThreeRateOutcomes(const ThreeRateModel& model)
        : DelayedOutcomes(model, model.traits().planWidth), own_(model), bySample_(model.traits().planWidth == 3),
          counts_(model.arms()) {
        if (bySample_ && !model.endpoint().plan.empty())
            samples_ = allocationOrder(model.endpoint().plan);
    }

    void requireWhole(const Truth& truth) const override { own_.trueRates(truth, false); }
    void requirePatients() const override {
        if (bySample_)
            throw NoResult("“" + model().endpoint().name +
                           "” has three samples of its own, so it can be judged only by itself.");
    }
    Data data() const override { return own_.dataWith(counts_, counted()); }

    std::optional<bool> meets(const Criterion& criterion) override {
        if (known().total() == 0)
            return meetsInFull(criterion, data());
        return ifDefined([&] {
            if (criterion.predicts())
                return criterion.metBy(prediction(criterion));
            Claim claim = criterion.claim;
            claim.level = criterion.threshold;
            return reaches(claim) == (criterion.comparison == Comparison::AtLeast);
        });
    }

    std::optional<double> estimate() override {
        const Data now = data();
        const auto first = own_.observed(now, 0);
        const auto second = model().arms() == 2 ? own_.observed(now, 1) : 0.0;
        return first && second ? std::optional(*first - *second) : std::nullopt;
    }

    std::unique_ptr<ArmOutcomes> ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) override;
    Normal roughMeasure(const Prior& prior) override { return roughPosterior(prior, known()); }

    /// By arm.
    const std::vector<RateTriple>& ratesUnder(const Circumstances& circumstances) {
        if (circumstances.drift != 0)
            throw NoResult("A table or a diagnosis has no one outcome that could drift.");
        // Only a value that was drawn from a prior can be out of reach here.
        const auto known = rates_.find(circumstances.truth[0]);
        return known != rates_.end() ? known->second
                                     : rates_[circumstances.truth[0]] = own_.trueRates(circumstances.truth, true);
    }
    /// One more patient of a table, in the row that this rate is of.
    static void addToRow(Counts& counts, std::size_t rate, bool yes) {
        counts[rate] = {counts[rate].events + (yes ? 1 : 0), counts[rate].n + 1};
        counts[0] = {counts[1].n, counts[0].n + 1};
    }
    void adopt(const Counts& first, const Counts& second) { counts_ = {first, second}; }
    Data dataWith(const std::vector<Counts>& counts, const Data& counted) const {
        return own_.dataWith(counts, counted);
    }

private:
    std::span<const std::uint8_t> groupsOf(const Roster& roster) override { return bySample_ ? samples_ : roster.arm; }

    void drawOutcomes(Roster& roster, const Circumstances& circumstances, Luck& luck) override {
        const std::vector<RateTriple>& byArm = ratesUnder(circumstances);
        std::ranges::fill(counts_, Counts());
        drawn_.resize(roster.size());
        for (std::size_t i = 0; i < roster.size(); ++i) {
            const RateTriple& rates = byArm[roster.arm[i]];
            const std::size_t rate =
                bySample_ ? own_.rateOfSample(samples_[i]) : (luck.random().uniform() < rates[0] ? 1 : 2);
            drawn_[i] = {static_cast<std::uint8_t>(rate), luck.uniform(i) > 1 - rates[rate]};
        }
    }

    void add(std::span<const std::uint32_t> patients, std::span<const std::uint8_t> groups) override {
        for (const std::uint32_t patient : patients) {
            const auto [rate, yes] = drawn_[patient];
            if (bySample_)
                counts_[0][rate] = {counts_[0][rate].events + (yes ? 1 : 0), counts_[0][rate].n + 1};
            else
                addToRow(counts_[groups[patient]], rate, yes);
        }
    }

    Mixture<RateFunctionLaw> lawsOf(const Prior& prior, std::size_t arm) const {
        return own_.lawsOf(own_.updatedRates(prior, counts_[arm], arm));
    }
    std::array<RateFunctionLaw, 2> bothLaws(const Prior& prior) const {
        return {lawsOf(prior, 0).front().shape, lawsOf(prior, 1).front().shape};
    }

    /// The full integral of a difference takes as long as a hundred simulated trials, so it comes last.
    bool reachesAfresh(const Claim& claim) const {
        const auto finer = [&] { return finerDifferenceStatement(bothLaws(*claim.prior), claim.cut, claim.level); };
        if (const auto quick = counts_.size() == 2 ? ifDefined(finer) : std::nullopt) {
            const double probability = claim.side == Side::Above ? quick->above : 1 - quick->above;
            if (std::abs(probability - claim.level) > quick->error)
                return criterionOf(claim).metBy(shortOfCertain(probability));
        }
        return own_.concludesAt(claim, counts_, 1);
    }

    bool reaches(const Claim& claim) {
        const bool above = claim.side == Side::Above;
        const auto clearly = [&] {
            return clearlyAbove(bothLaws(*claim.prior), claim.cut, above ? claim.level : 1 - claim.level);
        };
        if (const auto clear = counts_.size() == 2 ? ifDefined(clearly).value_or(std::nullopt) : std::nullopt)
            return *clear == above;
        const std::tuple key{counts_, claim.prior, claim.side, claim.cut, claim.level};
        const auto known = reached_.find(key);
        return (known != reached_.end() ? known : reached_.emplace(key, reachesAfresh(claim)).first)->second;
    }

    struct Rough : Normal {
        double skewness = 0; ///< of the rates' own posteriors, leaving out the function's curvature
    };

    /// By the delta method, with each rate as sure as it would be at this size.
    Rough roughPosterior(const Prior& prior, const Size& size) const {
        double mean = 0;
        double variance = 0;
        double cumulant = 0;
        for (std::size_t arm = 0; arm < counts_.size(); ++arm) {
            const double sign = arm == 0 ? 1 : -1;
            const RateMixtures mixtures = own_.updatedRates(prior, counts_[arm], arm);
            RateTriple means{};
            std::ranges::transform(mixtures, means.begin(), [](const BetaMixture& rate) { return mixtureMean(rate); });
            const double value = own_.function()(means);
            mean += sign * value;
            for (std::size_t rate = 0; rate < 3; ++rate) {
                const Beta beta = mixtures[rate].front().shape;
                const std::size_t group = bySample_ ? own_.rateOfSample(rate) : arm;
                const double coming =
                    (size[group] - known()[group]) * (bySample_ ? 1 : std::array{1.0, means[0], 1 - means[0]}[rate]);
                constexpr double nudge = 1e-6;
                RateTriple moved = means;
                moved[rate] += nudge;
                const double slope = sign * (own_.function()(moved) - value) / nudge;
                const double worth = beta.a + beta.b + coming;
                const double part = square(slope) * means[rate] * (1 - means[rate]) / (worth + 1);
                variance += part;
                cumulant += part * slope * 2 * (1 - 2 * means[rate]) / (worth + 2);
            }
        }
        return {{mean, std::sqrt(variance)}, variance > 0 ? cumulant / std::pow(variance, 1.5) : 0};
    }

    /// The normal score of the posterior's tail above the cut, by a quick rule.
    double scoreAbove(const Claim& claim) {
        const std::tuple key{counts_, claim.prior, claim.cut};
        if (const auto known = scores_.find(key); known != scores_.end())
            return known->second;
        const double above = counts_.size() == 1 ? quickStatement(lawsOf(*claim.prior, 0), claim.cut, claim.level).above
                                                 : quickDifferenceAbove(bothLaws(*claim.prior), claim.cut);
        return scores_[key] = normalQuantile(shortOfCertain(above));
    }

    /// In place of thousands of futures, the posterior is taken to move nearly like a normal one. Near the threshold it
    /// starts from its real tail.
    double prediction(const Criterion& criterion) {
        const Claim& claim = criterion.claim;
        const Belief& belief = criterion.belief;
        if (criterion.horizon.total() <= known().total())
            return reaches(claim) ? 1 : 0;
        Rough judged = roughPosterior(*claim.prior, known());
        const double information =
            1 / square(roughPosterior(*claim.prior, criterion.horizon).sd) - 1 / square(judged.sd);
        Normal believed{estimate().value_or(judged.mean), 0};
        if (belief.prior)
            believed = roughPosterior(*belief.prior, known());
        if (!belief.truth.empty())
            believed.mean = belief.truth[0];
        if (!std::isfinite(judged.mean) || !(information > 0))
            throw NoResult("The posterior has no normal approximation.");
        const double error = 1 / std::sqrt(information);
        const double rough = normalPrediction(claim, claim.cut, judged, believed, error);
        const double doubt = 0.3 + 2 * std::abs(judged.skewness); // in normal scores
        if (std::abs(normalQuantile(shortOfCertain(rough)) - normalQuantile(shortOfCertain(criterion.threshold))) >
            doubt)
            return rough;
        const double shift = claim.cut + scoreAbove(claim) * judged.sd - judged.mean;
        judged.mean += shift;
        believed.mean += belief.prior ? shift : 0;
        return skewedPrediction(claim, judged, believed, error, judged.skewness);
    }

    struct Drawn {
        std::uint8_t rate; ///< the one that the patient's last yes or no counts towards
        bool yes;
    };

    const ThreeRateModel& own_;
    bool bySample_;
    std::vector<std::uint8_t> samples_;
    std::map<double, std::vector<RateTriple>> rates_; ///< by true value, then arm
    std::vector<Drawn> drawn_;
    std::vector<Counts> counts_;
    std::map<std::tuple<std::vector<Counts>, const Prior*, Side, double, double>, bool> reached_;
    std::map<std::tuple<std::vector<Counts>, const Prior*, double>, double> scores_;
};

/// A patient's value is the cell: its row, and 2 more for a yes.
class TableArms final : public DelayedArms {
public:
    TableArms(const Model& whole, std::vector<SimulatedOutcomes*> own) : DelayedArms(whole, std::move(own)) {}

    bool takesPeriods() const override { return false; }
    Data data() const override {
        return own<ThreeRateOutcomes>(0).dataWith({tallies_.begin(), tallies_.begin() + arms()}, counted());
    }

private:
    void restart() override {
        DelayedArms::restart();
        tallies_.assign(arms() + judged(), {});
        rates_.resize(arms());
        for (std::size_t arm = 0; arm < arms(); ++arm)
            rates_[arm] = own<ThreeRateOutcomes>(arm).ratesUnder(truthOf(arm))[isControl(arm) ? 1 : 0];
    }
    double valueOf(std::size_t arm, double draw, double /*shift*/) const override {
        const auto [row, first, second] = rates_[arm];
        double cell = 0;
        for (const double share : {row * (1 - first), (1 - row) * (1 - second), row * first}) {
            draw -= share;
            cell += draw > 0 ? 1 : 0;
        }
        return cell;
    }
    void tally(std::size_t slot, double value) override {
        const auto cell = static_cast<std::size_t>(value);
        ThreeRateOutcomes::addToRow(tallies_[slot], 1 + cell % 2, cell >= 2);
    }
    void handTallies(std::size_t arm, std::size_t controlSlot) override {
        own<ThreeRateOutcomes>(arm).adopt(tallies_[arm], tallies_[controlSlot]);
    }

    std::vector<RateTriple> rates_;
    std::vector<Counts> tallies_;
};

std::unique_ptr<ArmOutcomes> ThreeRateOutcomes::ofAllArms(const Model& whole, std::vector<SimulatedOutcomes*> own) {
    return std::make_unique<TableArms>(whole, std::move(own));
}

std::unique_ptr<SimulatedOutcomes> ThreeRateModel::simulated() const {
    return std::make_unique<ThreeRateOutcomes>(*this);
}

} // namespace midcourse
