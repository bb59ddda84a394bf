#include "core/trial/scenarios.h"
#include "tests/ui/window_fixture.h"

#include <QApplication>
#include <QLabel>
#include <QLineEdit>

namespace midcourse {
namespace {

/// Runs events until then, or until no job is left.
void waitUntil(const std::function<bool()>& done) {
    QCoreApplication::processEvents();
    while (!done() && Runner::anyBusy())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

class DesignWindow : public Window {
protected:
    const Trial& trial() const { return document().trial(); }
    QString headline() const { return dynamic_cast<QLabel*>(named(window, "Type I error and power"))->text(); }
    void create(const QString& design, const QString& kind) {
        withDialogs([&] { trigger(window, "New trial"); }, {[&](QDialog& dialog) {
                        choose(dialog, "Design", design);
                        choose(dialog, "Kind of outcome", kind);

                        confirm(dialog, "Create the trial");
                    }});
    }
    void addBleeding() {
        withDialogs([&] { click(window, "Add an endpoint"); }, {[](QDialog& dialog) {
                        type(dialog, "Outcome", "Bleeding");
                        confirm(dialog, "Add the endpoint");
                    }});
    }
    void openEdited(const QString& example, const std::function<void(Trial&)>& change) {
        Trial edited = loadTrial(":/examples/" + example + ".trial.json");
        change(edited);
        window.open(std::make_unique<Document>(edited, Document::Origin::Example));
        trigger(window, "Plan");
    }
};

TEST_F(DesignWindow, ScenariosFollowTheEndpoints) {
    create("One arm", "Yes or no");
    addBleeding();
    ASSERT_EQ(trial().scenarios.size(), 3U);
    EXPECT_EQ(trial().scenarios[1].at.at("Bleeding"), Truth{0.3});
    EXPECT_EQ(trial().scenarios[2].at, (std::map<std::string, Truth>{{"Outcome", {0.5}}, {"Bleeding", {0.5}}}));
    EXPECT_EQ(trial().endpoints[1].rules[0].every, 10);
    EXPECT_TRUE(says(window, "False alarms"));

    click(window, "Scenarios");
    edit(window, "Scenario 2 details");
    type(window, "Scenario 2 correlation", "0.4");
    type(window, "Scenario 2 both events", "20");
    click(window, "Bleeding");
    retype(window, "Outcome", "Nausea");
    EXPECT_EQ(trial().scenarios[1], (TrialScenario{"As hoped", {{"Outcome", {0.5}}, {"Nausea", {0.3}}}, {0.2}}));
    document().selectEndpoint(0);
    EXPECT_TRUE(says(window, "stopped for harm"));

    document().selectEndpoint(1);
    click(window, "Remove this endpoint");
    click(window, "Remove the endpoint and its data");
    EXPECT_TRUE(document().valid());
    EXPECT_EQ(trial().scenarios[1], (TrialScenario{"As hoped", {{"Outcome", {0.5}}}}));
}

TEST_F(DesignWindow, AnOlderFilesScenariosBecomeTheTrialsAtTheFirstEdit) {
    openEdited("heparin", [](Trial& older) {
        older.scenarios.clear();
        older.endpoints[0].scenarios = {{"Dull", {0.7}}, {"Good", {0.85}}};
    });
    click(window, "Scenarios");
    retype(window, "Scenario 2 truth", "90.5");
    EXPECT_TRUE(endpoint().scenarios.empty());
    EXPECT_EQ(truthsOf(trial(), endpoint()), (std::vector<Scenario>{{"Dull", {0.7}}, {"Good", {0.905}}}));
}

TEST_F(DesignWindow, TheHeadlineAsksForWhatIsMissingAndLeadsToIt) {
    openEdited("survival", [](Trial& bare) { bare.timing.reset(); });
    EXPECT_TRUE(says(window, "Give the pace of enrolment"));
    click(window, "Go to the entry");
    settle();
    EXPECT_EQ(window.focusWidget(), named(window, "Pace of enrolment"));
    type(window, "Pace of enrolment", "0.5");
    EXPECT_TRUE(says(window, "Give the most patients"));
    click(window, "Go to the entry");
    settle();
    EXPECT_EQ(window.focusWidget(), named(window, "Maximum patients"));

    retype(window, "Lost in a year", "10");
    edit(window, "Pace of enrolment");
    choose(window, "Unit of time", "months");
    EXPECT_NEAR(std::exp(-12 * trial().timing->dropout), 0.9, 1e-12);
    click(window, "Add a change of pace");
    retype(window, "Pace of enrolment 2", "30");
    EXPECT_EQ(trial().timing->accrual, (Accrual{{{0, 0.5}, {6, 30}}}));
}

TEST_F(DesignWindow, TheBetterDirectionOutlastsAChangeOfDesign) {
    withDialogs([&] { trigger(window, "New trial"); }, {[](QDialog& dialog) {
                    choose(dialog, "Which is better", "Lower");
                    choose(dialog, "Design", "randomised");
                    confirm(dialog, "Create the trial");
                }});
    EXPECT_EQ(trial().endpoints[0].favourableSide(), Side::Below);
}

TEST_F(DesignWindow, ANewSurvivalTrialHasItsCalendar) {
    withDialogs([&] { trigger(window, "New trial"); }, {[](QDialog& dialog) {
                    choose(dialog, "Design", "randomised");
                    choose(dialog, "Kind of outcome", "Time to an event");
                    type(dialog, "Events in all", "12");
                    choose(dialog, "Unit of time", "years");
                    waitUntil([&] { return named(dialog, "Create the trial")->isEnabled(); });
                    click(dialog, "Create the trial");
                }});
    EXPECT_EQ(trial().timing, (Timing{TimeUnit::Years, {{{0, 240}}}, 18}));
    edit(window, "Assumptions");
    EXPECT_EQ(dynamic_cast<QLineEdit*>(named(window, "Control’s median time"))->text(), "1");
    waitUntil([&] { return headline().contains("power"); });
    EXPECT_TRUE(headline().startsWith("Type I error"));
}

TEST_F(DesignWindow, ANewTrialMayStopEarlyForEfficacy) {
    withDialogs([&] { trigger(window, "New trial"); }, {[](QDialog& dialog) {
                    choose(dialog, "Design", "Several arms against a control");
                    click(dialog, "for efficacy");
                    confirm(dialog, "Create the trial");
                }});
    ASSERT_TRUE(trial().endpoints[0].spender());
    EXPECT_EQ(trial().endpoints[0].spender()->spending->function, SpendingFunction::OBrienFleming);
    EXPECT_LE(trial().endpoints[0].spender()->spending->alpha, 0.025 / 2);
}

TEST_F(DesignWindow, ASimulatedHeadlineSharpens) {
    create("One arm", "Yes or no");
    settle();
    EXPECT_FALSE(headline().contains("±"));
    click(window, "Scenarios");
    edit(window, "Scenario 1 details");
    type(window, "Scenario 1 drift", "1");
    waitUntil([&] { return headline().contains("±"); });
    const QString first = headline();
    settle();
    EXPECT_TRUE(first.contains("±") && headline().contains("±"));
    EXPECT_NE(headline(), first);
}

TEST_F(DesignWindow, CalibrationStartsFromTheErrorAndPowerOfTheFirstQuestions) {
    withDialogs([&] { trigger(window, "New trial"); }, {[](QDialog& dialog) {
                    type(dialog, "Type I error", "10");
                    type(dialog, "Power", "85");
                    confirm(dialog, "Create the trial");
                }});
    retype(window, "Final size", "64");
    withDialogs([&] { click(window, "Calibrate…"); }, {[](QDialog& dialog) {
                    settle();
                    EXPECT_EQ(dynamic_cast<QLineEdit*>(named(dialog, "Type I error"))->text(), "10");
                    EXPECT_EQ(dynamic_cast<QLineEdit*>(named(dialog, "Power wanted"))->text(), "85");
                    dialog.reject();
                }});
}

TEST_F(DesignWindow, ASafetyEndpointIsCalibratedByItsFalseAlarms) {
    create("One arm", "Yes or no");
    addBleeding();
    EXPECT_FALSE(named(window, "Find the size…")->isEnabled());
    withDialogs([&] { click(window, "Calibrate…"); }, {[](QDialog& dialog) {
                    type(dialog, "False alarms at most", "2");
                    EXPECT_TRUE(says(dialog, "Its chance of a false alarm is"));
                    const QString text = qt(visibleText(dialog));
                    EXPECT_FALSE(text.contains("power", Qt::CaseInsensitive) || text.contains("success"));
                    confirm(dialog, "Adopt this design");
                }});
    EXPECT_GT(*trial().endpoints[1].rules[0].atLeast.at(0), 0.98);
    goTo("Performance");
    EXPECT_TRUE(says(window, "False alarms and detection"));
}

TEST_F(DesignWindow, TheHarmRuleOfAnEndpointWithAnAimIsCalibratedApart) {
    openEdited("heparin", [](Trial& watched) {
        watched.endpoints[0].rules.push_back(
            {.stop = Stop::Harm, .when = Quantity::Posterior, .of = "Ineffective", .atLeast = {{0.5}}});
    });
    const Endpoint before = endpoint();
    withDialogs([&] { click(window, "Calibrate…"); }, {[](QDialog& dialog) {
                    choose(dialog, "What to calibrate", "harm");
                    EXPECT_FALSE(isShown(dialog, "Power wanted"));
                    confirm(dialog, "Adopt this design");
                }});
    EXPECT_EQ(endpoint().conclusions, before.conclusions);
    EXPECT_EQ(endpoint().rules.front(), before.rules.front());
    EXPECT_GT(*endpoint().rules.back().atLeast.at(0), 0.85);
}

TEST_F(DesignWindow, ALandmarksSearchesTakeEachArmsSurvival) {
    openEdited("landmark", [](Trial& /*unchanged*/) {});
    withDialogs([&] { click(window, "Calibrate…"); }, {[](QDialog& dialog) {
                    EXPECT_EQ(dynamic_cast<QLineEdit*>(named(dialog, "No benefit at 2"))->text(), "50");
                    EXPECT_EQ(dynamic_cast<QLineEdit*>(named(dialog, "Power at 1"))->text(), "65");
                    dialog.reject();
                }});
}

TEST_F(DesignWindow, ASimulatedTrialIsMarkedAndLeavesTheRealOneAlone) {
    openExample("heparin");
    const Trial real = trial();
    goTo("Performance");
    withDialogs([&] { click(window, "Open a simulated trial…"); }, {[](QDialog& dialog) {
                    choose(dialog, "Scenario", "Attractive");
                    EXPECT_TRUE(says(dialog, "Look 1 of 2"));
                    EXPECT_TRUE(says(dialog, " of 20"));
                    EXPECT_TRUE(advice(dialog).starts_with("Simulated: "));
                    EXPECT_TRUE(card(dialog, "posterior").section().title.ends_with("(simulated)"));
                    EXPECT_FALSE(isShown(dialog, "Lock this look…"));
                    click(dialog, "Next look");
                    EXPECT_TRUE(says(dialog, " of 59"));
                    EXPECT_FALSE(named(dialog, "Next look")->isEnabled());
                    click(dialog, "Back to the real trial");
                }});
    EXPECT_EQ(trial(), real);
    EXPECT_FALSE(document().modified());
}

} // namespace
} // namespace midcourse
