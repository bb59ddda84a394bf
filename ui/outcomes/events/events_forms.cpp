#include "core/numerics/elicit.h"
#include "core/outcomes/events/events_keys.h"
#include "ui/outcomes/shared/plan_rows.h"
#include "ui/outcomes/types.h"
#include <QFormLayout>

namespace midcourse {
namespace {

void eventsRows(Form& form, QFormLayout& rows, std::size_t index) {
    rows.addRow("Show as",
                form.choice("Show as", endpointPath(index) / "display", {"rate ratio", "vaccine efficacy"},
                            {[=](const Trial& trial) { return static_cast<int>(trial.endpoints[index].display); },
                             [=](Trial& trial, int choice) {
                                 trial.endpoints[index].display = static_cast<Display>(choice);
                             }}));
    // The file holds each prior on the share of events, so it must follow the ratio to mean the same.
    const auto setRatio = [=](Trial& trial, double ratio) {
        Endpoint& endpoint = trial.endpoints[index];
        for (Prior& prior : endpoint.priors)
            for (auto& part : partOf<SharePrior>(prior).share)
                part.shape = reallocatedShare(part.shape, ratio / endpoint.allocationRatio.value_or(1));
        endpoint.allocationRatio = ratio;
    };
    rows.addRow(
        "Allocation",
        row({form.number(
                 "Allocation ratio", endpointPath(index) / "allocation_ratio",
                 {[=](const Trial& trial) { return trial.endpoints[index].allocationRatio.value_or(1); }, setRatio},
                 {{0.01, 100}, true}),
             word("to 1"), nullptr}));
    addEventTimeRows(form, rows, index);
}

PriorEntry shareEntry(const PriorContext& context) {
    return {"Beta shapes, or a mixture", [=](QFormLayout& rows, const std::function<void()>&) -> PriorReader {
                return [=, read = addMixtureRows(rows, partOf<SharePrior>(context.current).share)] {
                    return ready({.parts = SharePrior{read()}, .note = context.current.note});
                };
            }};
}

PriorEntry ratioEntry(const PriorContext& context) {
    const Endpoint& endpoint = context.endpoint();
    const double centre = endpoint.conclusions.empty() || endpoint.aim().best ? 1 : endpoint.aim().cut();
    const bool vaccine = endpoint.display == Display::VaccineEfficacy;
    return numbersEntry(
        "A median and a worth in events",
        {{vaccine ? "Median vaccine efficacy" : "Median rate ratio", centre, {Scale(endpoint), {0, infinity}}},
         {"Worth in events", 2, Units::positive()}},
        [=, allocation = endpoint.allocationRatio.value_or(1)](const std::vector<double>& v) {
            return Prior{.parts = SharePrior{{{1, shareFromRatio(v[0], v[1], allocation)}}},
                         .note = "Centred on " +
                                 (vaccine ? "an efficacy of " + shortText(100 - 100 * v[0]) + "%"
                                          : "a rate ratio of " + shortText(v[0])) +
                                 ", worth " + shortText(v[1]) + " events"};
        });
}

Prior pooledShares(const Mixture<Prior>& members) {
    Mixture<BetaMixture> shares;
    for (const auto& [weight, member] : members)
        shares.push_back({weight, partOf<SharePrior>(member).share});
    return {.parts = SharePrior{pooled(shares)}};
}

std::vector<PriorEntry> eventsPriorEntries(const PriorContext& context) {
    std::vector<PriorEntry> entries{shareEntry(context), ratioEntry(context)};
    addPoolEntry(entries, context, pooledShares);
    return entries;
}

} // namespace

TypeForms eventsForms() {
    return {eventsRows, nullptr, eventsPriorEntries};
}

} // namespace midcourse
