#include "core/files/trial_file.h"
#include "core/outcomes/shared/hierarchy/centre_results.h"
#include "core/outcomes/shared/hierarchy/hierarchy_sections.h"
#include "core/report/catalogue.h"
#include "ui/figures/figure_export.h"

#include <benchmark/benchmark.h>

namespace midcourse {
namespace {

Trial shipped(const char* name) {
    return loadTrial(QString(":/examples/%1.trial.json").arg(name));
}

/// From the trial to the painted figure, with no prediction.
void tablePosteriorFigure(benchmark::State& state, const char* name, std::optional<Measure> measure) {
    Trial trial = shipped(name);
    Endpoint& endpoint = trial.endpoints.front();
    endpoint.measure = measure.value_or(endpoint.measure);
    endpoint.plan.clear();
    endpoint.rules.clear();
    for ([[maybe_unused]] auto round : state) {
        const EndpointResults results(trial, 0, {});
        benchmark::DoNotOptimize(figureImage(*compose(Study(results), "posterior"), {.dpi = 96}));
    }
}
BENCHMARK_CAPTURE(tablePosteriorFigure, implication, "mortality-untreated", {})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tablePosteriorFigure, equivalence, "mortality-untreated", Measure::Equivalence)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tablePosteriorFigure, paired, "mortality-untreated", Measure::PairedDifference)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tablePosteriorFigure, threePriors, "mortality-treated", {})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tablePosteriorFigure, twoArms, "mortality-compared", {})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tablePosteriorFigure, diagnosis, "diagnostic-test", {})->Unit(benchmark::kMillisecond);

void tablePrediction(benchmark::State& state, const char* name, Size end) {
    Trial trial = shipped(name);
    trial.endpoints.front().plan = {end};
    trial.endpoints.front().rules.clear();
    for ([[maybe_unused]] auto round : state) {
        const EndpointResults results(trial, 0, {});
        benchmark::DoNotOptimize(
            results.chanceAtEnd(results.protocol().claims.front(), {&results.endpoint().priors.front()}));
    }
}
BENCHMARK_CAPTURE(tablePrediction, oneArm, "mortality-treated", {500})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tablePrediction, twoArms, "mortality-compared", {500, 500})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tablePrediction, diagnosis, "diagnostic-test", {120, 80, 120})->Unit(benchmark::kMillisecond);

void priorFromEightStudies(benchmark::State& state) {
    Borrowing borrowing;
    for (const auto& [events, n] :
         {std::pair(23, 107), {12, 44}, {19, 51}, {9, 39}, {39, 139}, {6, 20}, {9, 78}, {10, 35}})
        borrowing.studies.push_back({"Study", n, events});
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(figureImage(borrowingSection(borrowing, borrow(borrowing), false), {.dpi = 96}));
}
BENCHMARK(priorFromEightStudies)->Unit(benchmark::kMillisecond);

void twoHundredCentres(benchmark::State& state) {
    Centres centres;
    for (int i = 0; i < 200; ++i) {
        centres.n.push_back(20 + i);
        centres.events.push_back((20 + i) * (2 + i % 5) / 20);
    }
    for ([[maybe_unused]] auto round : state)
        benchmark::DoNotOptimize(CentreResults({}, centres));
}
BENCHMARK(twoHundredCentres)->Unit(benchmark::kMillisecond);

} // namespace
} // namespace midcourse
