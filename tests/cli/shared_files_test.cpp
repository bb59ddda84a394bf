#include "core/files/claim.h"
#include "tests/cli/commands_fixture.h"

#include <future>

#ifdef Q_OS_UNIX
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace midcourse {
namespace {

QStringList calibration(const QString& from, const QString& to, const char* alpha = "0.05") {
    return {"calibrate", from, "--null", "0.7", "--alpha", alpha, "-o", to};
}

TEST_F(Commands, ThoseThatRunAtOnceKeepEachOthersWork) {
    const std::vector<std::string> names{"First", "Second", "Third"};
    Trial before = example("heparin");
    const Endpoint original = before.endpoints[0];
    for (const std::string& name : names) {
        before.endpoints.push_back(original);
        before.endpoints.back().name = name;
    }
    const auto calibrate = [&](const std::string& name) {
        return run(calibration(trial, trial) + QStringList{"--endpoint", QString::fromStdString(name)});
    };
    saveTrial(before, trial);
    for (const std::string& name : names)
        ASSERT_EQ(calibrate(name).status, 0);
    const Trial inTurn = loadTrial(trial);
    ASSERT_NE(inTurn.endpoints.back().conclusions, original.conclusions);

    for (int round = 0; round < 20; ++round) {
        saveTrial(before, trial);
        std::vector<std::future<Outcome>> running(names.size());
        for (std::size_t i = 0; i < names.size(); ++i)
            running[i] = std::async(std::launch::async, calibrate, names[i]);
        for (auto& each : running)
            EXPECT_EQ(each.get().error, "");
        EXPECT_TRUE(loadTrial(trial) == inTurn) << "round " << round;
    }
    EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"a.trial.json"});
}

TEST_F(Commands, AFileThatIsOpenInAWindowIsReadButNotChanged) {
    const std::string before = contents("a.trial.json");
    const FileClaim window(trial, FileClaim::Claimant::Window);
    const Outcome outcome = run(calibration(trial, folder.path() + "/./a.trial.json"));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.error, "is open in another window"));
    EXPECT_EQ(run(calibration(trial, folder.filePath("b.json"))).status, 0);
    EXPECT_EQ(contents("a.trial.json"), before);
}

TEST_F(Commands, CalibrateOverwritesOtherWorkOnlyWhenTold) {
    const QString other = folder.filePath("b.json");
    for (const char* alpha : {"0.05", "0.01"})
        EXPECT_EQ(run(calibration(trial, other, alpha)).error, "");
    Trial further = example("heparin");
    further.looks[0].label = "Renamed";
    for (const std::string& work : {trialText(example("vaccine")), trialText(further), std::string("Minutes")}) {
        writeFile(other, QByteArray::fromStdString(work));
        EXPECT_TRUE(mentions(run(calibration(trial, other)).error, "--replace"));
        EXPECT_EQ(contents("b.json"), work);
    }
    EXPECT_EQ(run(calibration(trial, other) + QStringList{"--replace"}).status, 0);
    EXPECT_EQ(loadTrial(other).title, further.title);
}

#ifdef Q_OS_UNIX
struct stat statusOf(const QString& path) {
    struct stat status{};
    EXPECT_EQ(stat(QFile::encodeName(path), &status), 0) << path.toStdString();
    return status;
}

TEST_F(Commands, UnblindedResultsAreCreatedForTheirOwnerAlone) {
    const mode_t usual = umask(022);
    const auto modeOf = [&](const QStringList& command, const char* name) {
        EXPECT_EQ(run(command + QStringList{"-o", folder.filePath(name)}).error, "");
        return statusOf(folder.filePath(name)).st_mode & 0777;
    };
    EXPECT_EQ(modeOf({"calibrate", trial, "--null", "0.7", "--alpha", "0.05"}, "new.json"), 0600U);
    EXPECT_EQ(modeOf({"figure", trial, "posterior"}, "figure.svg"), 0600U);
    EXPECT_EQ(modeOf({"report", trial}, "closed.html"), 0600U);
    EXPECT_EQ(modeOf({"report", trial, "--open"}, "open.html"), 0644U);
    umask(usual);
}

TEST_F(Commands, ASavedFileKeepsItsGroupAndMode) {
    // An administrator may give a file any group.
    std::vector<gid_t> groups(getgroups(0, nullptr));
    ASSERT_GE(getgroups(static_cast<int>(groups.size()), groups.data()), 0);
    groups.push_back(getegid() + 1);
    const auto group = std::ranges::find_if(groups, [&](gid_t each) {
        return each != getegid() && chown(QFile::encodeName(trial), static_cast<uid_t>(-1), each) == 0;
    });
    if (group == groups.end())
        GTEST_SKIP() << "this user has only one group";
    ASSERT_EQ(chmod(QFile::encodeName(trial), 0640), 0);
    ASSERT_EQ(run(calibration(trial, trial)).status, 0);
    EXPECT_EQ(statusOf(trial).st_gid, *group);
    EXPECT_EQ(statusOf(trial).st_mode & 0777, 0640U);
}
#endif

} // namespace
} // namespace midcourse
