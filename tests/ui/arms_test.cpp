#include "core/report/meeting/slides.h"
#include "core/trial/arms.h"
#include "tests/ui/window_fixture.h"
#include "ui/pages/presentation.h"
#include "ui/widgets/table_view.h"

#include <QTest>

namespace midcourse {
namespace {

using ArmsWindow = Window;

TEST_F(ArmsWindow, OpensOnTheWholeTrialAndARowLeadsToItsComparison) {
    openExample("doses");
    EXPECT_TRUE(says(window, "Close High dose and Low dose, and continue with Middle dose"));
    type(window, "Response, Low dose", "16");
    EXPECT_TRUE(says(window, "Close High dose, and continue with Middle dose and Low dose"));
    TableView& table = card(window, "whole-trial-2").tableView();
    table.setCurrentIndex(table.model()->index(1, 0));
    QTest::keyClick(&table, Qt::Key_Return);
    settle();
    EXPECT_EQ(document().endpoint(), 1U);
    EXPECT_EQ(card(window, "posterior").section().figure->x.title,
              "Difference, Middle dose minus Placebo (percentage points)");
}

TEST_F(ArmsWindow, TheCommitteeClosesAnArmAndTheNextLookInheritsThat) {
    openExample("doses");
    withDialogs([&] { click(window, "Lock this look…"); }, {[](QDialog& dialog) { confirm(dialog, "Lock it"); }});
    withDialogs([&] { click(window, "Decision…"); }, {[](QDialog& dialog) {
                    choose(dialog, "Decision", "Continue with changes");
                    click(dialog, "Close Low dose");
                    confirm(dialog, "Record it");
                }});
    click(window, "Add a look");
    EXPECT_TRUE(says(window, "Closed: futile"));
    EXPECT_TRUE(says(window, "90 of 270 patients"));
}

TEST_F(ArmsWindow, WhatIfAndThePresentationShowEveryArm) {
    openExample("doses");
    withDialogs([&] { click(window, "What if…"); }, {[](QDialog& dialog) {
                    type(dialog, "Response, High dose", "15");
                    EXPECT_TRUE(says(dialog, "What if: Close Low dose, and continue with High dose and Middle dose"));
                    dialog.reject();
                }});
    const Slide first = slidesOf(document().trial(), {}, LookView::AsLocked).slides.front();
    EXPECT_EQ(first.sections.front().table->rows.size(), 3U);
    EXPECT_EQ(first.finding, "Close High dose and Low dose, and continue with Middle dose");
}

TEST_F(ArmsWindow, ThePlanGainsAnArmAndAdaptiveAllocation) {
    openExample("doses");
    goTo("Plan");
    click(window, "Trial and arms");
    click(window, "Add an arm");
    settle();
    EXPECT_EQ(endpoint().plan.front(), (Size{30, 30, 30, 0, 30}));
    edit(window, "Allocation");
    choose(window, "Allocation", "by response-adaptive randomisation");
    settle();
    EXPECT_TRUE(document().valid());
    EXPECT_EQ(endpoint().plan.back(), Size{420});
    EXPECT_TRUE(followedEndpoint(document().trial()));
}

} // namespace
} // namespace midcourse
