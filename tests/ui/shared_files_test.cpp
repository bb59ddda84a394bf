#include "core/files/disk.h"
#include "tests/ui/window_fixture.h"

#include <QStandardPaths>

namespace midcourse {
namespace {

std::function<void(QDialog&)> pressingButton(const QString& text) {
    return [text](const QDialog& dialog) { click(dialog, text); };
}

TEST_F(Window, TheLockOfAnotherComputerCanBeTakenOver) {
    saveTrial(loadTrial(":/examples/heparin.trial.json"), file);
    writeFile(folder.filePath(".a.trial.json.lock"), "4321\nmidcourse\nward-laptop\nanother-machine\nanother-boot\n");
    window.open(file);
    EXPECT_TRUE(says(window, "open on the computer “ward-laptop”"));
    EXPECT_THROW(document().save(file), Refusal);
    withDialogs([&] { click(window, "Take over"); }, {pressingButton("Take over")});
    EXPECT_FALSE(says(window, "ward-laptop"));
    EXPECT_NO_THROW(document().save(file));
}

TEST_F(Window, TheLockOfARunningWindowCannot) {
    openExample("heparin");
    saveAs(file);
    Document second(file);
    EXPECT_THROW(second.takeOver(), Refusal);
    EXPECT_EQ(second.openElsewhere(), "in another window");
}

TEST_F(Window, OpeningAFileAfterACrashOffersItsUnsavedWork) {
    const QDir copies(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery");
    for (const bool changedSince : {false, true}) {
        openExample("heparin");
        QFile::remove(file);
        saveAs(file);
        type(window, "Free of thrombosis", "11");
        while (copies.entryList({"*.draft"}).isEmpty())
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        // A crash leaves the copy, and nobody holding its lock.
        QFile::copy(copies.filePath(copies.entryList({"*.draft"}).front()), copies.filePath("crashed.draft"));
        document().undoStack().setClean();
        if (changedSince)
            saveTrial(loadTrial(":/examples/phase-two.trial.json"), file);
        withDialogs([&] { window.open(file); }, {pressingButton("Not now")});
        EXPECT_FALSE(document().modified());
        withDialogs([&] { window.open(file); }, {pressingButton("Recover the changes")});
        EXPECT_EQ(advice(window), "Stop for futility");
        EXPECT_TRUE(document().modified());
        EXPECT_EQ(document().path(), changedSince ? QString() : canonicalPath(file));
        EXPECT_TRUE(Recovery::abandoned().empty());
        document().undoStack().setClean();
    }
}

} // namespace
} // namespace midcourse
