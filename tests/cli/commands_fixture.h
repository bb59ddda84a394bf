#pragma once

#include "core/files/disk.h"
#include "core/files/json_value.h"
#include "tests/core/support.h"

#include <QProcess>
#include <QTemporaryDir>

namespace midcourse {

struct Outcome {
    int status;
    std::string out;
    std::string error;
};

/// Runs the real program, with no display, on a copy of an example.
class Commands : public testing::Test {
protected:
    void SetUp() override { saveTrial(example("heparin"), trial); }

    static Outcome run(const QStringList& arguments, const QString& program = MIDCOURSE_PROGRAM) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
            environment.remove(name);
        QProcess process;
        process.setProcessEnvironment(environment);
        process.start(program, arguments);
        const bool finished = process.waitForFinished(120000) && process.exitStatus() == QProcess::NormalExit;
        return {finished ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
                process.readAllStandardError().toStdString()};
    }

    static Json json(const QStringList& arguments) {
        const Outcome outcome = run(arguments + QStringList{"--json"});
        EXPECT_EQ(outcome.status, 0) << outcome.error;
        return Json::parse(outcome.out);
    }

    std::string contents(const QString& name) const { return readFile(folder.filePath(name), 1 << 26).toStdString(); }

    QTemporaryDir folder;
    QString trial = folder.filePath("a.trial.json");
};

} // namespace midcourse
