#include "core/design/scenarios.h"
#include "core/model/family.h"
#include "core/outcomes/survival/hazard_ratio_model.h"
#include "ui/outcomes/shared/continuous_forms.h"

namespace midcourse {
namespace {

PriorEntry weibullEntry(const PriorContext& context) {
    const auto& arms = context.trial->arms;
    std::vector<PriorField> fields;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        const WeibullPrior now = context.current.continuous.weibullOf(arm);
        const QString prefix = qt(arms[arm]) + ": ";
        fields.insert(fields.end(), {{prefix + "survival", now.survival, Units::percent()},
                                     {prefix + "worth, in events", now.events, Units::positive()},
                                     {prefix + "Weibull shape", std::exp(now.logShape().mean), Units::positive()},
                                     {prefix + "SD of the log shape", now.logShape().sd, Units::positive()}});
    }
    return numbersEntry("Survival at the landmark", fields, [note = context.current.note](const auto& values) {
        Prior prior{.note = note};
        for (std::size_t i = 0; i < values.size(); i += 4) {
            const Normal shape{std::log(values[i + 2]), values[i + 3]};
            prior.continuous.weibull.push_back(
                {values[i], values[i + 1],
                 shape == WeibullPrior::usualShape ? NormalMixture{} : NormalMixture{{1, shape}}});
        }
        return prior;
    });
}

PriorEntry worthEntry(const Wording& words, const Units& units, double centre, double unitSd) {
    const std::string counted = std::string(words.unit()) + "s";
    return numbersEntry(
        "A centre and a worth", {{"Centred on", centre, units}, {qt("Worth, in " + counted), 20, Units::positive()}},
        [=, ratio = words.scale().logarithmic](const std::vector<double>& values) {
            return Prior{.effect = {{1, {ratio ? std::log(values[0]) : values[0], unitSd / std::sqrt(values[1])}}},
                         .note = "Centred on " + shortText(values[0], 4) + ", worth " + shortText(values[1]) + " " +
                                 counted};
        });
}

/// A value beyond the cut to start from: a scenario's, or else one standard error of a trial of 25.
double plannedEffect(const ScoreModel& model, double cut, double unitSd) {
    for (const Scenario& scenario : model.endpoint().scenarios)
        if (scenario.at[0] != cut && std::isfinite(model.toLine(scenario.at[0])))
            return scenario.at[0];
    const double step = model.endpoint().favourableSide() == Side::Above ? unitSd / 5 : -unitSd / 5;
    const double value = model.fromLine(model.toLine(cut) + step);
    return value == cut ? cut : roundValue(value, std::abs(value - cut) / 10);
}

} // namespace

std::vector<PriorEntry> continuousPriorEntries(const PriorContext& context) {
    const Endpoint& endpoint = context.endpoint();
    const auto owned = makeModel(*context.trial, endpoint);
    const auto* model = dynamic_cast<const ScoreModel*>(owned.get());
    if (!model)
        return {};
    if (endpoint.type == EndpointType::Survival && endpoint.measure != Measure::HazardRatio)
        return {weibullEntry(context)};
    const Wording words(*model);
    const Units units(words.scale(), model->traits().support);
    const double cut = endpoint.conclusions.empty() ? model->fromLine(0) : endpoint.conclusions.front().cut();
    const auto unitSd = model->unitSd(model->noData());
    std::vector<PriorEntry> entries = effectEntries(context, {}, words.scale().logarithmic, units, cut,
                                                    plannedEffect(*model, cut, unitSd.value_or(2)));
    if (unitSd)
        entries.push_back(worthEntry(words, units, cut, *unitSd));
    const bool survival = endpoint.type == EndpointType::Survival;
    const bool current = context.current.effect.empty();
    const Prior open =
        survival
            ? Prior{.effect = {{1, HazardRatioModel::vague}}, .note = "Centred on no effect, worth one event"}
            : Prior{.note = current && !context.current.note.empty() ? context.current.note : "Lets the data speak"};
    entries.insert(
        current ? entries.begin() : entries.end(),
        numbersEntry(survival ? "Vague" : "Flat", {}, [=](const std::vector<double>&) { return Prior(open); }));
    return entries;
}

} // namespace midcourse
