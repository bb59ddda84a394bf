#include "core/design/exact/operating.h"
#include "core/files/trial_file.h"
#include "core/model/family.h"
#include "core/outcomes/survival/survival_keys.h"
#include "tests/bench/window_timing.h"
#include <benchmark/benchmark.h>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_real_distribution.hpp>

namespace midcourse {
namespace {

/// The example, with one look at which so many patients have been followed for up to `longest` days.
Trial withPatients(const QString& example, int count, double longest) {
    Trial trial = loadTrial(":/examples/" + example + ".trial.json");
    boost::random::mt19937 engine(1);
    Patients patients;
    for (int i = 0; i < count; ++i) {
        const double time = boost::random::exponential_distribution<>(i % 2 == 0 ? 1 / 550.0 : 1 / 500.0)(engine);
        const double followed = boost::random::uniform_real_distribution<>(0, longest)(engine);
        patients.arm.push_back(1 + i % 2);
        patients.time.push_back(std::min(time, followed));
        patients.event.push_back(time <= followed ? 1 : 0);
    }
    trial.looks = {{.data = {{trial.endpoints[0].name, {.patients = patients}}}}};
    return trial;
}

/// From the edit of one patient until the advice, or the whole Overview, has been computed and painted.
void editOf5000Patients(benchmark::State& state, bool figures) {
    Trial trial = withPatients("survival", 5000, 900);
    trial.endpoints[0].plan = {{2000}, {3000}, {4000}};
    timeEdits(state, std::move(trial), figures, [](Trial& edited, int round) {
        edited.looks[0].data.begin()->second.patients->event[round % 5000] ^= 1;
    });
}
BENCHMARK_CAPTURE(editOf5000Patients, numbers, false)->Unit(benchmark::kMillisecond)->UseRealTime();
BENCHMARK_CAPTURE(editOf5000Patients, figures, true)->Unit(benchmark::kMillisecond)->UseRealTime();

/// The CPU time is that of all threads.
void imputing300Patients10000Times(benchmark::State& state) {
    Trial trial = withPatients("landmark", 150, 300);
    Endpoint& endpoint = trial.endpoints[0];
    partOf<SurvivalPlan>(endpoint).imputations = 10'000;
    while (state.KeepRunning())
        benchmark::DoNotOptimize(makeModel(trial, endpoint)
                                     ->predict(claimOf(endpoint, endpoint.conclusions[0]),
                                               *trial.looks[0].find(endpoint.name), {&endpoint.priors.front()},
                                               {150, 150}));
}
BENCHMARK(imputing300Patients10000Times)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime()->UseRealTime();

void fiveLooksAt50Effects(benchmark::State& state) {
    Trial trial = loadTrial(":/examples/great.trial.json");
    trial.endpoints[0].plan = {{30}, {60}, {90}, {120}, {150}};
    const auto model = makeModel(trial, trial.endpoints[0]);
    const Protocol protocol(*model, plannedTimetable(*model));
    std::vector<Truth> truths(50);
    for (std::size_t i = 0; i < truths.size(); ++i)
        truths[i] = {1.2 - 0.018 * i};
    while (state.KeepRunning())
        benchmark::DoNotOptimize(operate(protocol, Boundaries(protocol), beliefsAt(truths)));
}
BENCHMARK(fiveLooksAt50Effects)->Unit(benchmark::kMicrosecond);

} // namespace
} // namespace midcourse
