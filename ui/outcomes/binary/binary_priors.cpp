#include "ui/outcomes/binary/binary_priors.h"

#include "core/design/scenarios.h"
#include "core/model/family.h"
#include "core/numerics/elicit.h"
#include "core/outcomes/shared/counts/contrast.h"
#include "ui/widgets/basics.h"

#include "core/model/arm_edits.h"
#include "core/outcomes/binary/basket/basket_keys.h"
#include "core/outcomes/binary/binary_keys.h"
#include "ui/outcomes/shared/earlier_studies.h"
#include <QFormLayout>

namespace midcourse {
namespace {

using Values = std::vector<double>;
using Changed = std::function<void()>;
struct Rate {
    BetaMixture mixture;
    std::string note;
};

const Units patientCount{{0, 1e6}, true};

int whole(double count) {
    if (count != std::floor(count))
        throw NoResult("Counts of patients must be whole numbers.");
    return static_cast<int>(count);
}

/// With two arms or more, adds a choice of the arm; the reader gives it, or nothing for every arm.
std::function<std::optional<std::size_t>()> addArmChoice(QFormLayout& rows, const PriorContext& context) {
    const auto& arms = context.trial->arms;
    if (arms.size() == 1)
        return [] { return std::nullopt; };
    QStringList choices{"each arm"};
    for (const std::string& arm : arms)
        choices.append(qt(arm));
    QComboBox* box = choiceBox("For the rate on", choices);
    rows.insertRow(0, "For the rate on", box);
    return
        [box] { return box->currentIndex() == 0 ? std::nullopt : std::optional<std::size_t>(box->currentIndex() - 1); };
}

/// The prior with this distribution on one arm's rate, or on each.
Prior withRatePrior(const PriorContext& context, std::optional<std::size_t> arm, const BetaMixture& rate,
                    std::string note) {
    std::vector<BetaMixture> rates = partOf<RatePriors>(context.current).arms;
    rates.resize(context.trial->arms.size(), rates.size() == 1 ? BetaMixture(rates[0]) : jeffreysRate());
    for (std::size_t i = 0; i < rates.size(); ++i)
        if (arm.value_or(i) == i)
            rates[i] = rate;
    return {.parts = RatePriors{std::move(rates)},
            .note = arm ? context.trial->arms[*arm] + ": " + note : std::move(note)};
}

/// A distribution of a rate from numbers, for the arm that the user chooses.
PriorEntry rateEntry(const PriorContext& context, const QString& title, const std::vector<PriorField>& fields,
                     Rate (*make)(const Values&)) {
    const PriorEntry inner = numbersEntry(title, fields, [make](const Values& values) {
        Rate rate = make(values);
        return Prior{.parts = RatePriors{{std::move(rate.mixture)}}, .note = std::move(rate.note)};
    });
    return {title, [=](QFormLayout& rows, const Changed& changed) -> PriorReader {
                const PriorReader read = inner.build(rows, changed);
                const auto arm = addArmChoice(rows, context);
                return [=]() -> PriorRecipe {
                    return [context, recipe = read(), chosen = arm()] {
                        const Prior made = recipe().prior;
                        return DraftPrior{
                            withRatePrior(context, chosen, partOf<RatePriors>(made).arms.front(), made.note)};
                    };
                };
            }};
}

PriorEntry shapesEntry(const PriorContext& context) {
    return {"Beta shapes, or a mixture", [=](QFormLayout& rows, const Changed&) -> PriorReader {
                std::vector<BetaMixture> parts = partOf<RatePriors>(context.current).arms;
                parts.resize(context.trial->arms.size(), parts.size() == 1 ? BetaMixture(parts[0]) : jeffreysRate());
                std::vector<std::function<BetaMixture()>> readers;
                readers.reserve(parts.size());
                for (std::size_t arm = 0; arm < parts.size(); ++arm)
                    readers.push_back(
                        addMixtureRows(rows, parts[arm], parts.size() > 1 ? qt(context.trial->arms[arm]) : QString()));
                return [=] {
                    Prior prior{.note = context.current.note};
                    for (const auto& read : readers)
                        partOf<RatePriors>(prior).arms.push_back(read());
                    return ready(prior);
                };
            }};
}

PriorEntry presetEntry(const PriorContext& context) {
    struct Preset {
        const char* name;
        Beta beta;
        const char* note;
    };
    static constexpr std::array<Preset, 6> presets{
        {{"Jeffreys, Beta(½, ½)", {0.5, 0.5}, "Jeffreys’s prior, which adds almost nothing to the data"},
         {"Uniform, Beta(1, 1)", {1, 1}, "Every rate is equally likely"},
         {"Ignorance zone, low end, Beta(0, 1)",
          {0, 1},
          "The low end of the ignorance zone, which matches an exact test"},
         {"Ignorance zone, high end, Beta(1, 0)",
          {1, 0},
          "The high end of the ignorance zone, which matches an exact test"},
         {"Haldane, Beta(0, 0)", {0, 0}, "Haldane’s prior: the posterior mean is the observed rate"},
         {"Jeffreys for inverse sampling, Beta(0, ½)",
          {0, 0.5},
          "Jeffreys’s prior when sampling stops at a fixed number of successes"}}};
    return {"A standard prior", [=](QFormLayout& rows, const Changed&) -> PriorReader {
                QComboBox* box = choiceBox("Standard prior", {});
                for (const Preset& preset : presets)
                    box->addItem(preset.name);
                rows.addRow(box);
                const auto arm = addArmChoice(rows, context);
                return [=] {
                    return ready(withRatePrior(context, arm(), {{1, presets[box->currentIndex()].beta}},
                                               presets[box->currentIndex()].note));
                };
            }};
}

std::vector<PriorEntry> rateEntries(const PriorContext& context, double centre) {
    const Units rate = Units::percent();
    const double low = roundValue(expit(logit(centre) - 0.8), centre / 5);
    const double high = roundValue(expit(logit(centre) + 0.8), (1 - centre) / 5);
    return {presetEntry(context),
            rateEntry(context, "A mean and a worth in patients",
                      {{"Mean rate", centre, rate}, {"Worth in patients", 10, Units::positive()}},
                      [](const Values& v) {
                          return Rate{{{1, betaFromWorth(v[0], v[1])}},
                                      "Centred on " + thresholdText(v[0]) + ", worth " + shortText(v[1]) + " patients"};
                      }),
            rateEntry(context, "Two quantiles",
                      {{"Low rate", low, rate},
                       {"Chance of a rate below the low one", 0.05, rate},
                       {"High rate", high, rate},
                       {"Chance of a rate below the high one", 0.95, rate}},
                      [](const Values& v) {
                          return Rate{{{1, betaFromQuantiles({v[0], v[2]}, {v[1], v[3]})}},
                                      "A " + thresholdText(v[1]) + " chance of a rate below " + thresholdText(v[0]) +
                                          ", and " + thresholdText(v[3]) + " below " + thresholdText(v[2])};
                      }),
            rateEntry(context, "The count expected among so many patients",
                      {{"Among this many patients", 100, patientCount},
                       {"At least", std::max(std::round(100 * low), 1.0), patientCount},
                       {"At most", std::min(std::round(100 * high), 99.0), patientCount},
                       {"With probability", 0.9, rate}},
                      [](const Values& v) {
                          return Rate{
                              {{1, betaFromExpectedCounts(whole(v[0]), {1.0 * whole(v[1]), 1.0 * whole(v[2])}, v[3])}},
                              "Expects " + shortText(v[1], 7) + " to " + shortText(v[2], 7) + " among " +
                                  shortText(v[0], 7) + " patients, with probability " + thresholdText(v[3])};
                      }),
            rateEntry(context, "Pilot data with a discount",
                      {{"Pilot patients", 20, patientCount},
                       {"Of whom with the outcome", std::round(20 * centre), patientCount},
                       {"Discount", 0.5, Units::percent(true)}},
                      [](const Values& v) {
                          return Rate{{{1, betaFromPilot(whole(v[1]), whole(v[0]), 1 - v[2])}},
                                      "A pilot of " + shortText(v[1], 7) + " in " + shortText(v[0], 7) +
                                          ", discounted by " + thresholdText(v[2])};
                      })};
}

std::vector<PriorEntry> oddsRatioEntries(const PriorContext& context, const Model& model) {
    double cut = 1;
    double planned = 0.5;
    // The sceptic sits on the conclusion's cut: one centred on no effect would give non-inferiority away.
    if (!context.endpoint().conclusions.empty() && !context.endpoint().aim().best) {
        const auto oddsRatio = [&](const Truth& truth) {
            return std::pow(
                contrastOf(Contrast::OddsRatio, std::clamp(truth[0], 0.001, 0.999), std::clamp(truth[1], 0.001, 0.999)),
                1 / context.endpoint().unexplained());
        };
        cut = oddsRatio(nullTruth(model));
        planned = !context.endpoint().plan.empty() ? oddsRatio(hopedTruth(model))
                                                   : cut * (context.endpoint().aim().side() == Side::Above ? 2 : 0.5);
    }
    cut = roundValue(cut, cut / 500);
    planned = roundValue(planned, planned / 100);
    if (context.endpoint().adjusted())
        return effectEntries(context, {true, Units::positive(), "odds ratio"}, cut, planned);
    const BetaMixture& current = partOf<RatePriors>(context.current).control;
    const BetaMixture control = current.empty() ? jeffreysRate() : current;
    const auto controlRows = [control, name = qt(context.trial->arms.back())](QFormLayout& rows) {
        return [read = addMixtureRows(rows, control, name)] { return Prior{.parts = RatePriors{.control = read()}}; };
    };
    return effectEntries(
        context, {true, Units::positive(), "odds ratio", {.parts = RatePriors{.control = control}}, controlRows}, cut,
        planned);
}

Prior pooledRates(const Mixture<Prior>& members) {
    RatePriors pool;
    const auto armsOf = [](const Weighted<Prior>& member) { return partOf<RatePriors>(member.shape).arms.size(); };
    for (std::size_t arm = 0; arm < armsOf(std::ranges::max(members, {}, armsOf)); ++arm) {
        Mixture<BetaMixture> rates;
        for (const auto& [weight, member] : members)
            rates.push_back({weight, partOf<RatePriors>(member).arms[arm % partOf<RatePriors>(member).arms.size()]});
        pool.arms.push_back(pooled(rates));
    }
    return {.parts = pool, .note = pool.arms.size() > 1 ? ", arm by arm" : ""};
}

/// The logit's standard deviation that is worth one patient at this rate, as Neuenschwander and others take it.
double unitLogitSd(double rate) {
    return 1 / std::sqrt(rate * (1 - rate));
}

PriorEntry basketEntry(const PriorContext& context, double rate) {
    const double vague = roundValue(unitLogitSd(rate), 0.01);
    const Exchangeable now =
        partOf<BasketPrior>(context.current).exchangeable.value_or(Exchangeable{{{1, {logit(rate), vague}}}, 1, 0.5});
    const Normal mean = now.mean.front().shape;
    const Normal alone = now.alone.empty() ? mean : now.alone.front().shape;
    const auto rateOf = [](Normal normal) { return roundValue(expit(normal.mean), 1e-4); };
    const Units sd{{0.05, 100}, true};
    return numbersEntry(
        "Cohorts that borrow from each other",
        {{"Chance that a cohort is like the others", now.weight.value_or(1), Units::percent(true)},
         {"Spread between cohorts, on the logit", now.spread, {{0.01, 10}, true}},
         {"Their shared rate is about", rateOf(mean), Units::percent()},
         {"… give or take, on the logit", mean.sd, sd},
         {"A cohort on its own is about", rateOf(alone), Units::percent()},
         {"… give or take, on its logit", alone.sd, sd}},
        [](const Values& values) {
            Exchangeable prior{{{1, {logit(values[2]), values[3]}}}, values[1]};
            if (values[0] < 1) {
                prior.weight = values[0];
                prior.alone = {{1, {logit(values[4]), values[5]}}};
            }
            return Prior{.parts = BasketPrior{prior},
                         .note = values[0] < 1 ? "Cohorts borrow from each other, but one that differs stands alone"
                                               : "Cohorts borrow from each other"};
        });
}

PriorEntry earlierRatesEntry(const PriorContext& context) {
    return earlierStudiesEntry(context, true, [context](QFormLayout& rows) {
        const auto arm = addArmChoice(rows, context);
        // It is the control arm that earlier studies usually share.
        if (auto* box = rows.parentWidget()->findChild<QComboBox*>())
            box->setCurrentIndex(box->count() - 1);
        return [=]() -> Adoption {
            return [context, chosen = arm()](const BorrowedPrior& result, const std::string& note) {
                return withRatePrior(context, chosen, result.rate, note);
            };
        };
    });
}

} // namespace

std::vector<PriorEntry> binaryPriorEntries(const PriorContext& context) {
    const Trial one = firstComparison(*context.trial);
    const Endpoint& endpoint = one.endpoints[&context.endpoint() - context.trial->endpoints.data()];
    const auto model = makeModel(one, endpoint);
    if (endpoint.adjusted())
        return oddsRatioEntries(context, *model);
    std::vector<PriorEntry> entries{shapesEntry(context)};
    const Truth null = endpoint.conclusions.empty() || endpoint.aim().best ? Truth{0.5} : nullTruth(*model);
    std::ranges::move(rateEntries(context, std::clamp(null[null.size() - 1], 0.02, 0.98)), std::back_inserter(entries));
    if (hasControl(one)) {
        const auto linked = oddsRatioEntries(context, *model);
        entries.insert(context.current.effect.empty() ? entries.end() : entries.begin(), linked.begin(), linked.end());
    }
    if (!hasControl(one) && context.trial->arms.size() > 1)
        entries.insert(borrows(context.current) ? entries.begin() : entries.end(),
                       basketEntry(context, std::clamp(null[0], 0.02, 0.98)));
    addPoolEntry(entries, context, pooledRates);
    entries.push_back(earlierRatesEntry(context));
    return entries;
}

} // namespace midcourse
