#include "ui/outcomes/shared/count_priors.h"

#include "core/design/scenarios.h"
#include "core/model/family.h"
#include "core/numerics/elicit.h"
#include "core/outcomes/shared/counts/contrast.h"
#include "ui/widgets/basics.h"

#include <QFormLayout>

namespace midcourse {
namespace {

using Values = std::vector<double>;
using Changed = std::function<void()>;
struct Rate {
    BetaMixture mixture;
    std::string note;
};

const BetaMixture jeffreys{{1, {0.5, 0.5}}};
const Units patientCount{{0, 1e6}, true};

PriorRecipe ready(const Prior& prior) {
    return [prior] { return DraftPrior{prior}; };
}

int whole(double count) {
    if (count != std::floor(count))
        throw NoResult("Counts of patients must be whole numbers.");
    return static_cast<int>(count);
}

/// A distribution of a rate from numbers, for the arm that the user chooses.
PriorEntry rateEntry(const PriorContext& context, const QString& title, const std::vector<PriorField>& fields,
                     Rate (*make)(const Values&)) {
    const PriorEntry inner = numbersEntry(title, fields, [make](const Values& values) {
        Rate rate = make(values);
        return Prior{.arms = {std::move(rate.mixture)}, .note = std::move(rate.note)};
    });
    return {title, [=](QFormLayout& rows, const Changed& changed) -> PriorReader {
                const PriorReader read = inner.build(rows, changed);
                const auto arm = addArmChoice(rows, context);
                return [=]() -> PriorRecipe {
                    return [context, recipe = read(), chosen = arm()] {
                        const Prior made = recipe().prior;
                        return DraftPrior{withRatePrior(context, chosen, made.arms.front(), made.note)};
                    };
                };
            }};
}

PriorEntry shapesEntry(const PriorContext& context) {
    return {"Beta shapes, or a mixture", [=](QFormLayout& rows, const Changed&) -> PriorReader {
                const bool shares = context.endpoint().type == EndpointType::Events;
                std::vector<BetaMixture> parts = shares ? std::vector(1, context.current.share) : context.current.arms;
                parts.resize(shares ? 1 : context.trial->arms.size(), jeffreys);
                std::vector<std::function<BetaMixture()>> readers;
                readers.reserve(parts.size());
                for (std::size_t arm = 0; arm < parts.size(); ++arm)
                    readers.push_back(
                        addMixtureRows(rows, parts[arm], parts.size() > 1 ? qt(context.trial->arms[arm]) : QString()));
                return [=] {
                    Prior prior{.note = context.current.note};
                    for (const auto& read : readers)
                        (shares ? prior.share : prior.arms.emplace_back()) = read();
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
        {{"Jeffreys, Beta(½, ½)", {0.5, 0.5}, "Jeffreys’s prior, which lets the data speak"},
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

PriorEntry poolEntry(const PriorContext& context, const std::vector<Prior>& members) {
    std::vector<PriorField> fields;
    fields.reserve(members.size());
    for (const Prior& member : members)
        fields.push_back({"Weight of " + qt(member.name), 1, {{0, infinity}, true}});
    return numbersEntry("A weighted pool of other priors", fields, [=](const Values& weights) {
        const auto pool = [&](const auto& part) {
            Mixture<BetaMixture> all;
            for (std::size_t i = 0; i < members.size(); ++i)
                all.push_back({weights[i], part(members[i])});
            return pooled(all);
        };
        std::vector<std::string> names;
        for (std::size_t i = 0; i < members.size(); ++i)
            if (weights[i] > 0)
                names.push_back(inQuotes(members[i].name) + " (weight " + shortText(weights[i]) + ")");
        Prior prior{.note = "A pool of " + listText(names) + (members.front().arms.size() > 1 ? ", arm by arm" : "")};
        if (context.endpoint().type == EndpointType::Events)
            prior.share = pool([](const Prior& member) { return member.share; });
        for (std::size_t arm = 0; arm < members.front().arms.size(); ++arm)
            prior.arms.push_back(pool([&](const Prior& member) { return member.arms[arm]; }));
        return prior;
    });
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
    if (!context.endpoint().conclusions.empty()) {
        const auto oddsRatio = [](const Truth& truth) {
            return contrastOf(Contrast::OddsRatio, std::clamp(truth[0], 0.001, 0.999),
                              std::clamp(truth[1], 0.001, 0.999));
        };
        cut = oddsRatio(nullTruth(model));
        planned = !context.endpoint().plan.empty()
                      ? oddsRatio(hopedTruth(model))
                      : cut * (context.endpoint().conclusions.front().side() == Side::Above ? 2 : 0.5);
    }
    const Prior base{.control = context.current.control.empty() ? jeffreys : context.current.control};
    return effectEntries(context, base, true, Units::positive(), roundValue(cut, cut / 500),
                         roundValue(planned, planned / 100));
}

PriorEntry ratioEntry(const PriorContext& context) {
    const Endpoint& endpoint = context.endpoint();
    const double centre = endpoint.conclusions.empty() ? 1 : endpoint.conclusions.front().cut();
    const bool vaccine = endpoint.display == Display::VaccineEfficacy;
    return numbersEntry(
        "A median and a worth in events",
        {{vaccine ? "Median vaccine efficacy" : "Median rate ratio", centre, {Scale(endpoint), {0, infinity}}},
         {"Worth in events", 2, Units::positive()}},
        [=, allocation = endpoint.allocationRatio.value_or(1)](const Values& v) {
            return Prior{.share = {{1, shareFromRatio(v[0], v[1], allocation)}},
                         .note = "Centred on " +
                                 (vaccine ? "an efficacy of " + shortText(100 - 100 * v[0]) + "%"
                                          : "a rate ratio of " + shortText(v[0])) +
                                 ", worth " + shortText(v[1]) + " events"};
        });
}

} // namespace

std::vector<PriorEntry> countPriorEntries(const PriorContext& context) {
    const Endpoint& endpoint = context.endpoint();
    if (endpoint.type != EndpointType::Binary && endpoint.type != EndpointType::Events)
        return {};
    std::vector<PriorEntry> entries{shapesEntry(context)};
    if (endpoint.type == EndpointType::Events) {
        entries.push_back(ratioEntry(context));
    } else {
        const auto model = makeModel(*context.trial, endpoint);
        const Truth null = endpoint.conclusions.empty() ? Truth{0.5} : nullTruth(*model);
        std::ranges::move(rateEntries(context, std::clamp(null[null.size() - 1], 0.02, 0.98)),
                          std::back_inserter(entries));
        if (context.trial->arms.size() == 2) {
            const auto linked = oddsRatioEntries(context, *model);
            entries.insert(context.current.effect.empty() ? entries.end() : entries.begin(), linked.begin(),
                           linked.end());
        }
    }
    std::vector<Prior> others;
    std::ranges::copy_if(endpoint.priors, std::back_inserter(others), [&](const Prior& prior) {
        return prior.effect.empty() && prior.name != context.current.name;
    });
    if (others.size() > 1)
        entries.push_back(poolEntry(context, others));
    return entries;
}

} // namespace midcourse
