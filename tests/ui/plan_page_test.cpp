#include "core/report/plan/decision_sentences.h"
#include "tests/ui/random_work.h"
#include "tests/ui/window_fixture.h"
#include "ui/pages/start_page.h"
#include "ui/plan/popover.h"
#include "ui/widgets/table_view.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QMimeData>
#include <QtTest/qtestkeyboard.h>

namespace midcourse {
namespace {

class PlanWindow : public Window {
protected:
    /// 20% against 40% in 40 patients, with a toxicity rule.
    void createPhaseTwo() {
        withDialogs([&] { click(window, "New trial…"); }, {[](QDialog& dialog) {
                        type(dialog, "Outcome", "Response");
                        type(dialog, "Rate to beat", "20");
                        type(dialog, "Rate hoped for", "40");
                        type(dialog, "Patients", "40");
                        type(dialog, "Interim looks", "3");
                        type(dialog, "Type I error", "10");
                        click(dialog, "for a side effect");
                        confirm(dialog, "Create the trial");
                    }});
        settle();
    }
    Table table(const QString& title) const {
        settle();
        return dynamic_cast<TableView*>(named(window, title))->table();
    }
    QString label(const QString& name) const {
        settle();
        return dynamic_cast<QLabel*>(named(window, name))->text();
    }
};

TEST_F(PlanWindow, FromTheFirstQuestionsToTheProtocolsTable) {
    createPhaseTwo();
    EXPECT_TRUE(says(window, "Look at 10, 20 and 30 evaluated patients, and finish at 40."));
    EXPECT_TRUE(says(window, "Stop for harm if the toxicity rate is above 20%"));
    const Table rules = table("The rules, in counts");
    EXPECT_EQ(rules.rows.size(), 8U);
    // Of 40 patients at 20%, 12 or more respond 8.8% of the time, and 11 or more 16.1%.
    EXPECT_EQ(rules.rows.back().back().text, "12 or more");

    click(window, "Copy for the protocol");
    settle();
    const QMimeData* copied = QApplication::clipboard()->mimeData();
    EXPECT_TRUE(copied->html().contains("<table") && copied->html().contains("12 or more"));
    EXPECT_TRUE(copied->text().contains("\t12 or more\n"));
    click(window, "Show z and p");
    EXPECT_EQ(table("The rules, as z and p").rows.back()[4].text, "0.088");
}

TEST_F(PlanWindow, ThresholdsByLookShowTheirCountsAndFollowTheLooks) {
    createPhaseTwo();
    edit(window, "Rule 1 quantity");
    choose(window, "Rule 1 quantity", "The probability now");
    edit(window, "Rule 1 threshold");
    click(window, "The same at every look");
    type(window, "Rule 1 threshold", "15");
    type(window, "Rule 1 threshold, look 2", "30");
    type(window, "Rule 1 threshold, look 3", "45");
    EXPECT_TRUE(says(window, "falls below 15%, 30% and 45% in turn."));
    EXPECT_EQ(label("That is, at look 1"), "none");
    EXPECT_EQ(label("That is, at look 3"), "5 or fewer");
    EXPECT_EQ(table("The rules, in counts").rows[5][1].text, "5 or fewer");

    retype(window, "Interim looks", "20, 30");
    EXPECT_EQ(endpoint().rules[0].below, (Thresholds{{0.3, 0.45}}));
}

TEST_F(PlanWindow, AProblemIsExplainedAtItsPhrase) {
    createPhaseTwo();
    retype(window, "Interim looks", "30, 20");
    QTest::keyClick(window.focusWidget(), Qt::Key_Escape);
    EXPECT_FALSE(isShown(window, "Final size"));
    EXPECT_TRUE(says(window, "Interim looks: must be larger than the look before it."));
    EXPECT_TRUE(dynamic_cast<Phrase*>(named(window, "Edit interim looks"))->invalid);
    EXPECT_FALSE(named(window, "Copy for the protocol")->isEnabled());
}

TEST_F(PlanWindow, AnEditorWorksByKeysAndClosesWithItsPhrase) {
    createPhaseTwo();
    QWidget* phrase = named(window, "Edit conclusion 1 evidence");
    phrase->setFocus();
    QTest::keyClick(phrase, Qt::Key_Return);
    QTest::keyClicks(window.focusWidget(), "80");
    QTest::keyClick(window.focusWidget(), Qt::Key_Return);
    EXPECT_EQ(endpoint().conclusions[0].guarantee, 0.8);
    EXPECT_EQ(window.focusWidget(), phrase);

    click(window, "Add a rule");
    click(window, "An efficacy rule");
    edit(window, "Rule 2");
    click(window, "Remove this rule");
    // The harm rule is now the second, and must not find the same button waiting.
    EXPECT_FALSE(isShown(window, "Remove this rule"));
    trigger(window, "Undo");
    edit(window, "Rule 3 checks");
    trigger(window, "Redo");
    EXPECT_FALSE(isShown(window, "Rule 3 checks"));
}

TEST_F(PlanWindow, CompoundDesignsAreBuiltByOffers) {
    createPhaseTwo();
    click(window, "Add a conclusion");
    click(window, "Go, consider or no-go");
    const Table behaviour = table("How the whole trial behaves");
    ASSERT_EQ(behaviour.header, (std::vector<std::string>{"Scenario", "Truth", "Go", "Consider", "No-go", "Patients"}));
    for (const auto& row : behaviour.rows)
        EXPECT_NEAR(qt(row[2].text).remove('<').chopped(1).toDouble() +
                        qt(row[3].text).remove('<').chopped(1).toDouble() +
                        qt(row[4].text).remove('<').chopped(1).toDouble(),
                    100, 0.25);
    edit(window, "Rule 1");
    click(window, "Add an “or” condition");
    retype(window, "Rule 1, condition 2 threshold", "90");
    EXPECT_EQ(endpoint().rules[0].any.at(1).atLeast, Thresholds{{0.9}});
    EXPECT_EQ(table("The rules, in counts").header[2], "… or Toxicity");
    click(window, "Toxicity");
    click(window, "Remove this endpoint");
    EXPECT_TRUE(says(window, "A conclusion or a rule of “Response” rests on it."));
    click(window, "Response");
    edit(window, "Conclusion 1 parts");
    choose(window, "Conclusion 1 parts", "Any");
    EXPECT_TRUE(says(window, "Conclude “Go” if “Significant” or “Relevant” holds."));
}

TEST_F(PlanWindow, ARuleMayPredictAnAimAcrossEndpointsAndTheButtonsStayPut) {
    openExample("response-toxicity");
    goTo("Plan");
    click(window, "Add a rule");
    click(window, "A futility rule");
    EXPECT_TRUE(says(window, "Stop for futility if the chance of concluding “Promising” falls below 5%."));
    EXPECT_EQ(table("The rules, look by look").header[3], "Futility: chance of Promising");
    const auto place = [&] { return named(window, "Calibrate…")->mapTo(&window, QPoint()); };
    const QPoint before = place();
    document().edit("No stops", [](Trial& trial) { trial.endpoints[0].rules.clear(); });
    settle();
    EXPECT_EQ(place(), before);
}

TEST_F(PlanWindow, ABorrowedControlDecidesAllButHarm) {
    withDialogs([&] { click(window, "New trial…"); }, {[](QDialog& dialog) {
                    choose(dialog, "Design", "randomised");
                    type(dialog, "Allocation ratio", "2");
                    type(dialog, "Patients on control", "10");
                    EXPECT_TRUE(says(dialog, "This size falls short of 80% power"));
                    confirm(dialog, "Create the trial");
                }});
    EXPECT_EQ(endpoint().plan.back(), (Size{20, 10}));
    withDialogs([&] { click(window, "Borrow from earlier studies"); }, {[](QDialog& dialog) {
                    QApplication::clipboard()->setText("A\t100\t28\nB\t80\t25\n");
                    QTest::keySequence(named(dialog, "Study list"), QKeySequence::Paste);
                    confirm(dialog, "Add the prior");
                }});
    EXPECT_EQ(endpoint().priors.front().name, "Borrowed");
    EXPECT_TRUE(says(window, "at least 99%, under the prior “Jeffreys”, checked"));
    EXPECT_EQ(table("The rules, in counts").rows.back()[1].text, "3");
}

TEST_F(PlanWindow, ANamedDesignBeginsATrialOrReplacesItsDesign) {
    withDialogs([&] { click(window, "A named design…"); },
                {[](QDialog& dialog) { confirm(dialog, "Adopt this design"); }});
    const Trial named = document().trial();
    retype(window, "Final size", "90");
    const Trial edited = document().trial();
    withDialogs([&] { click(window, "Start from a named design…"); },
                {[](QDialog& dialog) { confirm(dialog, "Adopt this design"); }});
    EXPECT_EQ(endpoint().plan, named.endpoints[0].plan);
    trigger(window, "Undo");
    EXPECT_EQ(document().trial(), edited);
}

TEST_F(PlanWindow, RandomEditsKeepTheSentencesTrueAndCanAllBeUndone) {
    boost::random::mt19937 engine(qEnvironmentVariableIntValue("MIDCOURSE_SEED"));
    for (const char* name : {"response-toxicity", "phase-two", "great"}) {
        openExample(name);
        trigger(window, "Plan");
        const Trial before = document().trial();
        for (int step = 0; step < 400; ++step) {
            workAtRandom(window, engine);
            window.workspace()->showPage(Workspace::Plan);
            const Endpoint& own = document().trial().endpoints[document().endpoint()];
            if (!own.rules.empty() && isShown(window, "Add a rule")) {
                ASSERT_NE(visibleText(window).find(ruleSentence(document().trial(), own, own.rules[0]).text()),
                          std::string::npos);
            }
        }
        document().undoStack().setIndex(0);
        EXPECT_EQ(document().trial(), before);
    }
}

TEST_F(PlanWindow, EveryPhraseOfEveryExampleOpensNamedFieldsWithinThePage) {
    for (const QString& path : examplePaths()) {
        window.open(path);
        trigger(window, "Plan");
        const Trial before = document().trial();
        for (const QString& topic :
             {QString("Trial and arms"), qt(endpoint().name), QString("Accrual"), QString("Scenarios")}) {
            click(window, topic);
            for (Phrase* phrase : phrasesIn(window)) {
                if (phrase->editor.dialog)
                    continue;
                phrase->click();
                const Popover& editor = *shown<Popover>(window).at(0);
                EXPECT_LE(editor.geometry().right(), editor.parentWidget()->width());
                for (const QLineEdit* field : shown<QLineEdit>(editor))
                    EXPECT_FALSE(field->accessibleName().isEmpty() &&
                                 field->parentWidget()->accessibleName().isEmpty());
            }
        }
        EXPECT_EQ(document().trial(), before) << path.toStdString();
    }
}

} // namespace
} // namespace midcourse
