#include "tests/cli/commands_fixture.h"

namespace midcourse {
namespace {

TEST_F(Commands, TheProtocolsTextIsPrintedOrWrittenAndKeepsNamesAsText) {
    Trial named = example("heparin");
    named.arms[0] = "<b>Drug</b>";
    saveTrial(named, trial);
    const Outcome printed = run({"protocol", trial});
    EXPECT_EQ(printed.error, "");
    EXPECT_TRUE(mentions(printed.out, "The trial has one arm, <b>Drug</b>."));
    EXPECT_EQ(run({"protocol", trial, "-o", folder.filePath("p.html")}).status, 0);
    EXPECT_TRUE(mentions(contents("p.html"), "&lt;b&gt;Drug&lt;/b&gt;"));
    EXPECT_TRUE(mentions(run({"protocol", trial, "-o", folder.filePath("p.doc")}).error, "must end in .html or .txt"));
}

TEST_F(Commands, BoundariesGiveWhatACharterQuotes) {
    const Json charter = json({"boundaries", trial, "--charter"})["charter"];
    EXPECT_DOUBLE_EQ(charter[0]["information"].get<double>(), 20.0 / 59);
    EXPECT_EQ(charter[0]["stop"], "futility");
    EXPECT_TRUE(mentions(run({"boundaries", trial, "--whole", "--charter"}).out, "Nominal p"));
}

} // namespace
} // namespace midcourse
