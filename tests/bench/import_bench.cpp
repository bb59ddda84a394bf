#include "core/data/proposal.h"
#include "core/files/trial_file.h"

#include <QFile>
#include <QTemporaryDir>
#include <benchmark/benchmark.h>

#include <random>

namespace midcourse {
namespace {

constexpr int patients = 1'000'000;

/// 20 columns, of which the first six are read.
void writePatients(const QString& path) {
    QFile file(path);
    file.open(QIODevice::WriteOnly);
    std::string row = "id,arm,entry,days,died,weight";
    for (int column = 7; column <= 20; ++column)
        row += ",x" + std::to_string(column);
    std::mt19937 random(1);
    for (int patient = 0; patient <= patients; ++patient) {
        file.write(row.append("\n").c_str());
        row = "P-" + std::to_string(patients + patient) + (random() % 2 == 0 ? ",Treated," : ",Control,");
        row += isoDate(19'000 + random() % 1000) + ",";
        row += std::to_string(random() % 700);
        row += random() % 5 == 0 ? ",yes," : ",no,";
        for (int column = 6; column <= 20; ++column)
            row += std::to_string(random() % 100) + (column % 2 == 0 ? ".5" : "") + (column < 20 ? "," : "");
    }
}

/// The most memory that the process has held, in MB, where the system tells.
double peakMegabytes() {
    QFile status("/proc/self/status");
    status.open(QIODevice::ReadOnly);
    return QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toDouble() / 1024;
}

/// From the file on disk to the trial with its new look; with an argument of 1, saving the trial too.
void importMillionRows(benchmark::State& state, const std::string& keys, const std::string& outcome) {
    static const QTemporaryDir folder;
    const QString path = folder.filePath("patients.csv");
    if (!QFile::exists(path))
        writePatients(path);
    const Trial trial =
        parseTrial(R"({"format": 1, "arms": ["Treated", "Control"], "endpoints": [{"name": "Outcome", )" + keys +
                   R"(, "source": {"id": "id", "entry": "entry", "time": "days",
        "arm": {"column": "arm", "values": ["Treated", "Control"]}, "outcome": )" +
                   outcome + "}}]}");
    while (state.KeepRunning()) {
        const ImportProposal proposal = proposeImport(Tables(QStringList{path}), trial, {0}, 19'990, {});
        if (state.range(0) == 1)
            saveTrial(*proposal.trial, folder.filePath("large.trial.json"));
    }
    state.counters["peak_MB"] = peakMegabytes();
}

void thrice(benchmark::internal::Benchmark* run) {
    run->ArgName("save")->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(3);
}

const std::string died = R"({"column": "died", "event": "yes", "no_event": "no"})";

BENCHMARK_CAPTURE(importMillionRows, binary, R"("type": "binary", "measure": "difference",
    "priors": [{"name": "Flat", "arms": [{"beta": [1, 1]}, {"beta": [1, 1]}]}])",
                  died + R"(, "window": 30, "late": "count")")
    ->Apply(thrice);
BENCHMARK_CAPTURE(importMillionRows, normal, R"("type": "normal", "measure": "difference", "variances": "common",
    "priors": [{"name": "Reference"}])",
                  R"({"column": "weight"})")
    ->Apply(thrice);
BENCHMARK_CAPTURE(importMillionRows, survival, R"("type": "survival", "measure": "hazard_ratio",
    "priors": [{"name": "Vague", "effect": {"normal": [0, 2]}}])",
                  died)
    ->Apply(thrice);

} // namespace
} // namespace midcourse
