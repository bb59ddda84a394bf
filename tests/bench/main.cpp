#include "tests/ui/driver.h"

#include <QApplication>
#include <benchmark/benchmark.h>

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    midcourse::isolateApplication();
    const QApplication application(argc, argv);
    midcourse::styleApplication();
    benchmark::RunSpecifiedBenchmarks();
    return 0;
}
