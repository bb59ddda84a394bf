#include "core/files/disk.h"
#include "core/files/results_json.h"
#include "tests/ui/window_fixture.h"
#include "ui/pages/presentation.h"

#include <QProcess>
#include <QtTest/qtestkeyboard.h>

namespace midcourse {
namespace {

std::string textOfPdf(const QString& path) {
    QProcess process;
    process.start("pdftotext", {path, "-"});
    process.waitForFinished();
    return QString::fromUtf8(process.readAllStandardOutput()).simplified().toStdString();
}

std::function<void(QDialog&)> giving(const QString& field, const QString& text, const QString& button) {
    return [=](QDialog& dialog) {
        type(dialog, field, text);
        settle();
        click(dialog, button);
    };
}

TEST_F(Window, ACommitteeCycleFromTheFirstLockToBothReports) {
    openExample("heparin");
    withDialogs([&] { click(window, "Lock this look…"); }, {giving("Your name", "A. Statistician", "Lock it")});
    EXPECT_FALSE(named(window, "Patients evaluated")->isEnabled());
    EXPECT_FALSE(document().undoStack().canUndo());
    withDialogs([&] { click(window, "Decision…"); }, {[](QDialog& dialog) {
                    choose(dialog, "Decision", "Continue");
                    giving("Minutes", "No concerns were raised.", "Record it")(dialog);
                }});

    goTo("Plan");
    retype(window, "Final size", "70");
    type(window, "Interim looks", "20, 40");
    EXPECT_TRUE(says(window, "this change of plan is an amendment"));
    withDialogs([&] { trigger(window, "Save"); },
                {giving("Reason", "The sponsor added patients", "Record it"), choosingFile(file)});

    goTo("Monitor");
    click(window, "Correct these locked data");
    type(window, "Free of thrombosis", "17");
    withDialogs([&] { click(window, "Record the change…"); }, {giving("Reason", "One scan was misread", "Record it")});
    EXPECT_TRUE(says(window, "Shown as it was locked on"));
    choose(window, "Show this look", "With later changes");
    EXPECT_TRUE(says(window, "the data were 18 of 20"));

    click(window, "Add a look");
    type(window, "Patients evaluated", "40");
    type(window, "Free of thrombosis", "32");
    type(window, "Outcome pending", "4");
    const Trial before = document().trial();
    withDialogs([&] { click(window, "What if…"); }, {[](QDialog& dialog) {
                    EXPECT_TRUE(says(dialog, "0 of 4"));
                    choose(dialog, "Prior", "Sceptical");
                    retype(dialog, "Rule 1 threshold", "90");
                    EXPECT_EQ(advice(dialog), "What if: Stop for futility");
                    type(dialog, "Next patients", "30");
                    type(dialog, "Next events", "30");
                    EXPECT_EQ(advice(dialog), "What if: “Effective” is concluded");
                    click(dialog, "Start again");
                    EXPECT_EQ(advice(dialog), "What if: Continue");
                    click(dialog, "Close");
                }});
    EXPECT_EQ(document().trial(), before);
    withDialogs([&] { click(window, "Lock this look…"); }, {[](QDialog& dialog) { confirm(dialog, "Lock it"); }});

    EXPECT_TRUE(loadTrial(file).looks.at(1).locked);

    goTo("Report");
    type(window, "Comment", "Accrual is on time.");
    trigger(window, "Save");
    const QString closed = folder.filePath("closed.pdf");
    const QString open = folder.filePath("open.pdf");
    settle();
    withDialogs([&] { click(window, "Save the report…"); }, {choosingFile(closed)});
    choose(window, "Kind of report", "Open");
    settle();
    withDialogs([&] { click(window, "Save the report…"); }, {choosingFile(open)});

    goTo("Monitor");
    const Trial saved = loadTrial(file);
    const Json aim = resultsJson(Results(saved))["endpoints"][0]["priors"][0]["conclusions"][0];
    for (const char* key : {"posterior", "predictive"}) {
        const std::string number = QString::number(100 * aim[key].get<double>(), 'f', 1).toStdString() + "%";
        EXPECT_TRUE(says(window, number));
        EXPECT_NE(textOfPdf(closed).find(number), std::string::npos) << number;
        EXPECT_EQ(textOfPdf(open).find(number), std::string::npos);
    }
    for (const std::string& words :
         std::vector<std::string>{"The sponsor added patients", "18 of 20 becomes 17 of 20", "No concerns were raised",
                                  "Accrual is on time", document().fileDigest()})
        EXPECT_NE(textOfPdf(closed).find(words), std::string::npos) << words;
    EXPECT_NE(textOfPdf(open).find("44 patients have been enrolled, of 70 planned"), std::string::npos);

    trigger(window, "Close trial");
    writeFile(file, readFile(file, 1 << 24).replace(R"("events": 32)", R"("events": 35)"));
    window.open(file);
    EXPECT_TRUE(says(window, "was changed outside Midcourse"));
}

TEST_F(Window, ADecisionHasNoDefaultAndChangesOnlyWithAReason) {
    openExample("heparin");
    withDialogs([&] { click(window, "Lock this look…"); }, {giving("Your name", "Ann", "Lock it")});
    EXPECT_EQ(document().trial().looks[0].locked->stamp.by, "Ann");
    withDialogs([&] { click(window, "Decision…"); }, {[](QDialog& dialog) {
                    settle();
                    EXPECT_FALSE(named(dialog, "Record it")->isEnabled());
                    choose(dialog, "Decision", "Stop");
                    giving("Decided on", "2026-03-04", "Record it")(dialog);
                }});
    withDialogs([&] { click(window, "Decision…"); }, {[](QDialog& dialog) {
                    type(dialog, "Minutes", "Unanimous.");
                    settle();
                    EXPECT_FALSE(named(dialog, "Record it")->isEnabled());
                    giving("Reason for the change", "Omitted", "Record it")(dialog);
                }});
    const Look& look = document().trial().looks[0];
    EXPECT_EQ(look.decision->date, "2026-03-04");
    EXPECT_EQ(look.decision->minutes, "Unanimous.");
    EXPECT_EQ(look.earlierDecisions.size(), 1U);
}

TEST_F(Window, ALockedLookIsShownAsLockedExceptWhileItIsCorrected) {
    openExample("heparin");
    withDialogs([&] { click(window, "Lock this look…"); }, {giving("Your name", "Ann", "Lock it")});
    EXPECT_FALSE(isShown(window, "Show this look"));
    click(window, "Correct these locked data");
    type(window, "Free of thrombosis", "10");
    EXPECT_EQ(advice(window), "Stop for futility");
    withDialogs([&] { click(window, "Record the change…"); }, {giving("Reason", "Misread scans", "Record it")});
    EXPECT_EQ(advice(window), "Continue");
    EXPECT_TRUE(says(window, "With the corrected data, the advice would be: Stop for futility"));
    EXPECT_FALSE(isShown(window, "Patients evaluated"));
    choose(window, "Show this look", "With later changes");
    EXPECT_EQ(advice(window), "Stop for futility");
}

TEST_F(Window, ThePresentationTurnsByKeysAndBlanks) {
    openExample("indomethacin");
    withDialogs([&] { click(window, "Present"); }, {[](QDialog& dialog) {
                    const auto& shown = dynamic_cast<Presentation&>(dialog);
                    settle();
                    std::vector<std::string> questions;
                    for (int page = 0; page < 6; ++page) {
                        dialog.repaint();
                        questions.push_back(shown.slide()->topic);
                        QTest::keyClick(&dialog, Qt::Key_Right);
                    }
                    EXPECT_EQ(questions,
                              (std::vector<std::string>{
                                  "The advice · The whole trial", "What happened to the patients? · Pancreatitis",
                                  "How sure is it? · Pancreatitis", "Against the boundaries · Pancreatitis",
                                  "How may it end? · Pancreatitis", "Is it safe? · Bleeding"}));
                    QTest::keyClick(&dialog, Qt::Key_Home);
                    QTest::keyClick(&dialog, Qt::Key_B);
                    QTest::keyClick(&dialog, Qt::Key_Left);
                    QImage black(dialog.grab().toImage());
                    black.fill(Qt::black);
                    EXPECT_EQ(dialog.grab().toImage(), black);
                    QTest::keyClick(&dialog, Qt::Key_B);
                    EXPECT_EQ(shown.slide()->finding, "Stop for efficacy");
                    QTest::keyClick(&dialog, Qt::Key_Escape);
                }});
}

TEST_F(Window, TheHelpMenuValidatesTheInstallation) {
    withDialogs([&] { trigger(window, "Validate"); }, {[](QDialog& dialog) {
                                                           EXPECT_TRUE(says(dialog, "reference values agree"));
                                                           click(dialog, "Save the report…");
                                                       },
                                                       choosingFile(folder.filePath("v.pdf"))});
    EXPECT_NE(textOfPdf(folder.filePath("v.pdf")).find("Validated"), std::string::npos);
}

} // namespace
} // namespace midcourse
