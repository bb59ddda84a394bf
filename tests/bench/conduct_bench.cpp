#include "core/data/proposal.h"
#include "core/files/trial_file.h"
#include "core/numerics/random.h"
#include "core/report/numbers.h"
#include "ui/reports/report_pages.h"

#include <benchmark/benchmark.h>

namespace midcourse {
namespace {

/// In the columns of the colitis example, with ten events a patient among 3,000 terms, of which a few are common.
std::map<std::string, std::string> conductTables(const Trial& trial, int patients) {
    std::map<std::string, std::string> files{
        {"subjects.csv", "Patient,Arm,Randomised,Site,Age,Weight (kg),Sex,Earlier biologic,Left,Reason\n"},
        {"remission.csv", "Patient,Remission\n"},
        {"adverse_events.csv", "Patient,Organ class,Term,Onset,Severity,Serious,Fatal\n"}};
    const auto addRow = [&](const char* file, const std::vector<std::string>& cells) {
        files[file] += listText(cells, ",", ",") + "\n";
    };
    Random random(1, 0, 0);
    const auto among = [&](int least, int count) { return std::to_string(least + random() % count); };
    for (int i = 0; i < patients; ++i) {
        const std::string id = "P" + std::to_string(i);
        const double entry = 19'000 + 900.0 * i / patients;
        addRow("subjects.csv", {id, trial.arms[i % 3], isoDate(entry), among(1, 400), among(20, 60), among(50, 50),
                                among(1, 2), among(1, 2), "", ""});
        addRow("remission.csv", {id, random.uniform() < 0.3 ? "Yes" : "No"});
        for (int event = 0; event < 10; ++event) {
            const auto term = static_cast<int>(3 * std::pow(1000, random.uniform()));
            addRow("adverse_events.csv",
                   {id, "Class " + std::to_string(term % 26), "Term " + std::to_string(term), isoDate(entry + event),
                    "Mild", random.uniform() < 0.05 ? "Yes" : "No", "No"});
        }
    }
    return files;
}

/// From the tables' bytes to the closed report's PDF, without the design's simulated error rates.
void safetyReport(benchmark::State& state) {
    Trial trial = loadTrial(MIDCOURSE_EXAMPLES "colitis.trial.json");
    trial.looks.clear();
    trial.record = {};
    const auto files = conductTables(trial, static_cast<int>(state.range(0)));
    while (state.KeepRunning()) {
        const ImportProposal cut = proposeImport(Tables(files), trial, {0}, 20'000, {});
        benchmark::DoNotOptimize(ReportPages(reportOf(*cut.trial, {.leftOut = {"boundaries"}}), {}).pdf());
    }
}
BENCHMARK(safetyReport)->Arg(250)->Arg(20'000)->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(3);

} // namespace
} // namespace midcourse
