#include "core/files/disk.h"
#include "tests/ui/window_fixture.h"
#include "ui/import/import_dialog.h"
#include "ui/widgets/table_view.h"

#include <QMenu>
#include <QTest>
#include <QtTest/qtestkeyboard.h>

namespace midcourse {
namespace {

TEST_F(Window, TheSafetyPageFindsATermAndMakesItAnEndpoint) {
    openExample("colitis");
    goTo("Safety");
    EXPECT_TRUE(says(window, "reshuffles of the arms"));
    type(window, "Find a term", "acne");
    settle();
    TableView& table = card(window, "adverse-events").tableView();
    ASSERT_EQ(table.table().rows.size(), 2U);
    table.setCurrentIndex(table.model()->index(1, 0));
    QTest::keyClick(&table, Qt::Key_Return);
    trigger(window, "Monitor “Acne”");
    shown<QMenu>(window).front()->close();
    ASSERT_TRUE(document().valid());
    const Data* counted = document().trial().looks.back().find("Acne");
    ASSERT_TRUE(counted);
    EXPECT_TRUE(table.table().rows[1][1].text.starts_with(std::to_string(counted->events[0]) + " ("));
    for (const auto& [topic, words] :
         {std::pair("Deaths and listings", "Each serious event"), std::pair("Enrolment", "sites have enrolled"),
          std::pair("Disposition", "The flow of patients"), std::pair("Data currency", "The data are as of")}) {
        click(window, topic);
        EXPECT_TRUE(says(window, words));
    }
}

TEST_F(Window, AFolderGivesItsAdverseEventsWithNoMappingByHand) {
    Trial trial = loadTrial(":/examples/colitis.trial.json");
    trial = {.arms = trial.arms, .endpoints = {trial.endpoints.front()}};
    trial.endpoints.front().source.reset();
    trial.endpoints.front().name = "Outcome";
    window.open(std::make_unique<Document>(trial, Document::Origin::Example));
    writeFile(folder.filePath("adsl.csv"), "USUBJID,TRT01P,OUTCOME\n1,High dose,yes\n2,Low dose,no\n3,Placebo,no\n");
    writeFile(folder.filePath("adae.csv"),
              "USUBJID,AEBODSYS,AEDECOD,AESEV,AESER\n1,SKIN,RASH,SEVERE,Y\n1,SKIN,RASH,MILD,N\n");
    withDialogs([&] { importTables(document(), &window, {folder.path()}); }, {[](QDialog& dialog) {
                    EXPECT_TRUE(says(dialog, "With a serious one"));
                    click(dialog, "I have checked that");
                    click(dialog, "Add the look");
                }});
    ASSERT_TRUE(document().trial().adverseEvents);
    EXPECT_EQ(document().trial().adverseEvents->columns.severity->values, (Codes{{"MILD"}, {"SEVERE"}}));
    goTo("Safety");
    EXPECT_TRUE(says(window, "1 patient has had adverse events"));
}

TEST_F(Window, CodedReportsAndSlidesAreSavedOffTheWindowsThreadAndAmendNothing) {
    openExample("indomethacin");
    goTo("Report");
    click(window, "Arms as letters");
    for (const auto& [kind, name] : {std::pair("Closed report", "r.pdf"), std::pair("Slides", "s.pdf")}) {
        choose(window, "Kind of report", kind);
        settle();
        withDialogs([&] { click(window, "Save the report…"); }, {choosingFile(folder.filePath(name))});
        settle();
        EXPECT_TRUE(readFile(folder.filePath(name), 1 << 26).startsWith("%PDF"));
    }
    EXPECT_FALSE(document().modified());
    withDialogs([&] { click(window, "Present"); }, {[](QDialog& slides) {
                    settle();
                    QTest::keyClick(&slides, Qt::Key_Right);
                    EXPECT_TRUE(slides.accessibleDescription().contains("Arm A"));
                    EXPECT_FALSE(slides.accessibleDescription().contains("Placebo"));
                    slides.reject();
                }});
    choose(window, "Kind of report", "Letter to the sponsor");
    EXPECT_TRUE(says(window, "needs the committee’s decision"));
}

} // namespace
} // namespace midcourse
