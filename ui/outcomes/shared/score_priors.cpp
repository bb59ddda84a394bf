#include "ui/outcomes/shared/score_priors.h"
#include "core/design/scenarios.h"
#include "core/model/arm_edits.h"
#include "core/model/family.h"
#include "core/outcomes/shared/scores/score_model.h"
#include "core/trial/scenarios.h"
#include "ui/outcomes/shared/earlier_studies.h"

namespace midcourse {
namespace {

PriorEntry worthEntry(const Wording& words, const Units& units, double centre, double unitSd) {
    const std::string counted = std::string(words.unit()) + "s";
    return numbersEntry(
        "A centre and a worth", {{"Centred on", centre, units}, {qt("Worth, in " + counted), 20, Units::positive()}},
        [=, ratio = words.scale().logarithmic](const std::vector<double>& values) {
            return Prior{.effect = {{1, {ratio ? std::log(values[0]) : values[0], unitSd / std::sqrt(values[1])}}},
                         .note = "Centred on " + shortText(values[0], 4) + ", worth " + shortText(values[1]) + " " +
                                 counted + " when it was chosen"};
        });
}

/// A value beyond the cut to start from: a scenario's, or else one standard error of a trial of 25.
double plannedEffect(const ScoreModel& model, double cut, double unitSd) {
    for (const Scenario& scenario : truthsOf(model.trial(), model.endpoint()))
        if (scenario.at[0] != cut && std::isfinite(model.toLine(scenario.at[0])))
            return scenario.at[0];
    const double step = model.endpoint().favourableSide() == Side::Above ? unitSd / 5 : -unitSd / 5;
    const double value = model.fromLine(model.toLine(cut) + step);
    return value == cut ? cut : roundValue(value, std::abs(value - cut) / 10);
}

} // namespace

std::vector<PriorEntry> scorePriorEntries(const PriorContext& context, const QString& openTitle, const Prior& open) {
    const Trial one = firstComparison(*context.trial);
    const Endpoint& endpoint = one.endpoints[&context.endpoint() - context.trial->endpoints.data()];
    const auto owned = makeModel(one, endpoint);
    const auto& model = dynamic_cast<const ScoreModel&>(*owned);
    const Wording words(model);
    const Units units(words.scale(), model.traits().support);
    const double cut = endpoint.conclusions.empty() || endpoint.aim().best ? model.fromLine(0) : endpoint.aim().cut();
    const auto unitSd = model.unitSd(model.noData());
    std::vector<PriorEntry> entries =
        effectEntries(context, {words.scale().logarithmic, units}, cut, plannedEffect(model, cut, unitSd.value_or(2)));
    if (unitSd)
        entries.push_back(worthEntry(words, units, cut, *unitSd));
    entries.insert(context.current.effect.empty() ? entries.begin() : entries.end(),
                   numbersEntry(openTitle, {}, [=](const std::vector<double>&) { return Prior(open); }));
    entries.push_back(earlierStudiesEntry(context, false, [](QFormLayout&) {
        return []() -> Adoption {
            return [](const BorrowedPrior& result, const std::string& note) {
                return Prior{.effect = result.effect, .note = note};
            };
        };
    }));
    return entries;
}

std::vector<PriorEntry> flatOrEffectEntries(const PriorContext& context) {
    const bool keepsNote = context.current.effect.empty() && !context.current.note.empty();
    return scorePriorEntries(context, "Flat",
                             {.note = keepsNote ? context.current.note : "Adds almost nothing to the data"});
}

} // namespace midcourse
