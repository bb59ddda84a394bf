#include "core/files/disk.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/figure_view.h"
#include "ui/forms/typed_numbers.h"
#include "ui/widgets/tabs.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QStandardPaths>
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include "core/design/plan_edits.h"
#include "core/outcomes/binary/binary_keys.h"
#include "core/report/arms/arm_words.h"
#include "tests/ui/random_work.h"
#include <clocale>

namespace midcourse {
namespace {

std::function<void(QDialog&)> answering(QMessageBox::StandardButton answer, std::string* said = nullptr) {
    return [=](QDialog& dialog) {
        if (said)
            *said = visibleText(dialog);
        dynamic_cast<QMessageBox&>(dialog).button(answer)->click();
    };
}

void showTopic(const QWidget& root, int topic) {
    dynamic_cast<Tabs*>(named(root, "Topic"))->setCurrentIndex(topic);
    settle();
}

TEST_F(Window, FromANewTrialToASavedFileAndAnExportedFigure) {
    withDialogs([&] { click(window, "New trial…"); }, {[](QDialog& dialog) {
                    type(dialog, "Title", "Heparin <b>&</b>");
                    type(dialog, "Outcome", "Free of thrombosis");
                    type(dialog, "Rate to beat", "70");
                    EXPECT_TRUE(says(dialog, "Rate hoped for: must be above 70"));
                    type(dialog, "Rate hoped for", "85");
                    confirm(dialog, "Create the trial");
                }});
    retype(window, "Final size", "59");
    type(window, "Interim looks", "20");
    retype(window, "Conclusion 1 evidence", "95");
    retype(window, "Rule 1 threshold", "5");
    EXPECT_TRUE(says(window, "Type I error 6.4% at 70%"));
    EXPECT_TRUE(says(window, "Heparin <b>&</b>"));

    goTo("Monitor");
    click(window, "Add the first look");
    type(window, "Patients evaluated", "20");
    type(window, "Free of thrombosis", "10");
    EXPECT_EQ(advice(window), "Stop for futility");
    type(window, "Free of thrombosis", "18");
    EXPECT_EQ(advice(window), "Continue");
    EXPECT_TRUE(says(window, "Effective 93.9%"));

    saveAs(file);
    EXPECT_EQ(loadTrial(file), document().trial());
    EXPECT_FALSE(window.isWindowModified());
    withDialogs([&] { click(window, "Export figure"); }, {[](QDialog& dialog) {
                                                              choose(dialog, "Format", "SVG");
                                                              click(dialog, "Save…");
                                                          },
                                                          choosingFile(folder.filePath("f.svg"))});
    EXPECT_TRUE(readFile(folder.filePath("f.svg"), 1 << 24).contains("71.7%"));
}

TEST_F(Window, AnInvalidEntryIsExplainedAndNothingStaleIsOfferedOrSaved) {
    openExample("heparin");
    type(window, "Free of thrombosis", "21");
    EXPECT_TRUE(says(window, "Free of thrombosis: cannot be more than the 20 patients evaluated."));
    EXPECT_EQ(advice(window), "(stale)");
    std::string said;
    withDialogs([&] { click(window, "Export figure"); }, {answering(QMessageBox::Ok, &said)});
    EXPECT_NE(said.find("no figure to export"), std::string::npos);
    withDialogs([&] { trigger(window, "Save"); }, {answering(QMessageBox::Ok, &said)});
    EXPECT_NE(said.find("not saved"), std::string::npos);
    trigger(window, "Undo");
    EXPECT_EQ(advice(window), "Continue");
    EXPECT_FALSE(document().modified());
    trigger(window, "Redo");
    EXPECT_EQ(advice(window), "(stale)");
    trigger(window, "Undo");

    goTo("Plan");
    retype(window, "Conclusion 1 evidence", "950");
    EXPECT_TRUE(says(window, "Conclusion 1 evidence: must be between 0% and 100%."));
    EXPECT_EQ(endpoint().conclusions[0].guarantee, 0.95);
    retype(window, "Conclusion 1", "Ineffective");
    EXPECT_EQ(endpoint().rules[0].of, "Effective");
    retype(window, "Outcome", "Success");
    EXPECT_EQ(document().trial().looks[0].data.at("Success").events, Size{18});
}

TEST_F(Window, OneChoiceLetsALookStandForAPlannedOne) {
    openExample("heparin-futile");
    type(window, "Patients evaluated", "19");
    EXPECT_EQ(advice(window), "Between looks");
    choose(window, "This look counts as", "Planned look 1, at 20");
    EXPECT_EQ(advice(window), "Stop for futility");
}

TEST_F(Window, CutsCanBeDraggedValuesHoveredAndTablesCopied) {
    openExample("heparin");
    FigureView& view = card(window, "posterior").figureView();
    view.repaint();
    const auto at = [&](double x) { return view.frame().place({x, 1}).toPoint(); };
    EXPECT_TRUE(view.tipAt(at(78)).contains("Density"));
    QTest::mousePress(&view, Qt::LeftButton, {}, at(70));
    for (const double x : {72.0, 75.0}) {
        QMouseEvent move(QEvent::MouseMove, at(x), at(x), Qt::NoButton, Qt::LeftButton, {});
        QApplication::sendEvent(&view, &move);
    }
    QTest::mouseRelease(&view, Qt::LeftButton);
    EXPECT_NEAR(endpoint().regions.cuts[0], 0.75, 0.0011);
    trigger(window, "Undo");
    EXPECT_EQ(endpoint().regions.cuts[0], 0.7);
    showTopic(window, 3);
    trigger(card(window, "boundary-table"), "Copy table");
    EXPECT_TRUE(QApplication::clipboard()->text().contains("1\t20\t13 or fewer"));
}

TEST_F(Window, PriorsAreEnteredInEveryWay) {
    openExample("heparin");
    goTo("Plan");
    const auto added = [&](const QString& way, const std::vector<std::pair<QString, QString>>& entries) {
        withDialogs([&] { click(window, "Add a prior"); }, {[&](QDialog& dialog) {
                        choose(dialog, "Entered as", way);
                        for (const auto& [name, text] : entries)
                            type(dialog, name, text);
                        confirm(dialog, "Add the prior");
                    }});
        EXPECT_FALSE(endpoint().priors.back().note.empty() && way != "shapes");
        return partOf<RatePriors>(endpoint().priors.back()).arms.at(0);
    };
    EXPECT_EQ(added("weighted pool", {{"Weight of Jeffreys", "0"}, {"Weight of Sceptical", "3"}}),
              (BetaMixture{{0.75, {7, 3}}, {0.25, {8.5, 1.5}}}));
    EXPECT_EQ(added("standard", {})[0].shape, (Beta{0.5, 0.5}));
    EXPECT_EQ(added("mean and a worth", {{"Mean rate", "25"}, {"Worth in patients", "8"}})[0].shape, (Beta{2, 6}));
    EXPECT_NEAR(added("quantiles", {{"Low rate", "5"}, {"High rate", "95"}})[0].shape.a, 1, 1e-6);
    EXPECT_NEAR(
        added("count expected", {{"Among this many patients", "19"}, {"At least", "1"}, {"At most", "18"}})[0].shape.b,
        1, 1e-6);
    EXPECT_EQ(
        added("Pilot", {{"Pilot patients", "10"}, {"Of whom with the outcome", "10"}, {"Discount", "0"}})[0].shape,
        (Beta{10.5, 0.5}));
    EXPECT_EQ(added("shapes", {{"First shape", "20, 98"}, {"Second shape", "80, 2"}, {"Weights", "1, 1"}})[1].shape,
              (Beta{98, 2}));
}

TEST_F(Window, ARandomisedTrialWithSafetyShowsItsConflict) {
    withDialogs([&] { trigger(window, "New trial"); }, {[](QDialog& dialog) {
                    choose(dialog, "Design", "randomised");
                    choose(dialog, "Which is better", "Lower");
                    type(dialog, "Outcome", "Relapse");
                    type(dialog, "Patients in each arm", "200");
                    confirm(dialog, "Create the trial");
                }});
    click(window, "Add a rule");
    click(window, "An efficacy rule");
    withDialogs([&] { click(window, "Add an endpoint"); }, {[](QDialog& dialog) {
                    type(dialog, "Outcome", "Bleeding");
                    confirm(dialog, "Add the endpoint");
                }});
    goTo("Monitor");
    click(window, "Add the first look");
    for (const auto& [name, first, second] :
         {std::tuple<QString, QString, QString>{"Relapse", "10", "35"}, {"Bleeding", "12", "2"}}) {
        choose(window, "Endpoint", name);
        type(window, "Patients evaluated, Treatment", "100");
        type(window, "Patients evaluated, Control", "100");
        type(window, name + ", Treatment", first);
        type(window, name + ", Control", second);
    }
    EXPECT_EQ(advice(window), "Stop for harm");
    EXPECT_TRUE(says(window, "Conflict. Efficacy is met for “Relapse”, and so is harm for “Bleeding”"));
}

TEST_F(Window, PlayTheWinnerTakesASequenceAndANeutralPriorFollowsTheAllocation) {
    openExample("play-the-winner");
    goTo("Data");
    type(window, "Sequence of outcomes", "S S F S F S");
    EXPECT_EQ(document().trial().looks[0].data.at("Successes"), (Data{.n = {4, 2}, .events = {3, 1}, .next = 1}));
    document().undoStack().setClean();

    withDialogs([&] { trigger(window, "New trial"); }, {[](QDialog& dialog) {
                    choose(dialog, "Design", "randomised");
                    choose(dialog, "Kind of outcome", "Cases");
                    confirm(dialog, "Create the trial");
                }});
    edit(window, "Assumptions");
    type(window, "Allocation ratio", "2");
    goTo("Monitor");
    EXPECT_TRUE(says(window, "median 1.00"));
}

TEST_F(Window, ADesignIsCalibratedSizedComparedAndUndone) {
    openExample("heparin");
    goTo("Performance");
    showTopic(window, 3);
    click(window, "Keep this plan");
    withDialogs([&] { click(window, "Calibrate…"); }, {[](QDialog& dialog) {
                    EXPECT_TRUE(says(dialog, "Its type I error is 3.5%"));
                    confirm(dialog, "Adopt this design");
                }});
    EXPECT_TRUE(says(window, "Kept plan"));
    EXPECT_TRUE(says(window, "6.4%"));
    EXPECT_EQ(endpoint().conclusions[0].guarantee, 0.96);
    trigger(window, "Undo");
    EXPECT_EQ(endpoint().conclusions[0].guarantee, 0.95);
    withDialogs([&] { click(window, "Sample size…"); }, {[](QDialog& dialog) {
                    type(dialog, "Chance of success", "95");
                    confirm(dialog, "Adopt this size");
                }});
    EXPECT_GT(endpoint().plan.back()[0], 59);
}

TEST_F(Window, ClosingAsksAboutUnsavedChanges) {
    openExample("heparin");
    type(window, "Free of thrombosis", "17");
    withDialogs([&] { window.close(); }, {answering(QMessageBox::Cancel)});
    EXPECT_TRUE(window.isVisible());
    withDialogs([&] { trigger(window, "Close trial"); }, {answering(QMessageBox::Save), choosingFile(file)});
    EXPECT_EQ(loadTrial(file).looks[0].data.begin()->second.events, Size{17});
    click(window, "a.trial.json");
    EXPECT_EQ(advice(window), "Continue");
}

TEST_F(Window, NeitherASecondWindowNorAnOutsideChangeIsOverwritten) {
    openExample("heparin");
    saveAs(file);
    MainWindow second;
    second.open(file);
    second.show();
    EXPECT_TRUE(says(second, "open in another window"));
    EXPECT_THROW(second.workspace()->document().save(file), Refusal);
    saveTrial(loadTrial(":/examples/vaccine.trial.json"), file);
    EXPECT_THROW(document().save(file), Refusal);
    EXPECT_EQ(loadTrial(file).arms.size(), 2U);
}

TEST_F(Window, UnsavedWorkOutlivesACrash) {
    const QDir copies(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery");
    openExample("heparin");
    type(window, "Free of thrombosis", "11");
    while (copies.entryList({"*.draft"}).isEmpty())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    EXPECT_TRUE(Recovery::abandoned().empty());
    // A crash leaves the copy, and nobody holding its lock.
    QFile::copy(copies.filePath(copies.entryList({"*.draft"}).front()), copies.filePath("crashed.draft"));
    withDialogs([&] { trigger(window, "Close trial"); }, {answering(QMessageBox::Discard)});
    click(window, "Recover Heparin after myocardial infarction");
    EXPECT_EQ(advice(window), "Stop for futility");
    EXPECT_TRUE(document().modified());
    EXPECT_TRUE(Recovery::abandoned().empty());
}

TEST_F(Window, ADecimalCommaIsReadAndFilesKeepTheirPoint) {
    const QLocale usual;
    for (const QLocale::Language language : {QLocale::German, QLocale::French}) {
        QLocale::setDefault(QLocale(language));
        ASSERT_TRUE(std::setlocale(LC_NUMERIC, language == QLocale::German ? "de_DE.UTF-8" : "fr_FR.UTF-8"))
            << "the locale is not installed; on Debian it is in locales-all";
        ASSERT_STREQ(std::localeconv()->decimal_point, ",");
        openExample("indomethacin");
        goTo("Plan");
        retype(window, "Conclusion 1 cut", "0,7");
        edit(window, "Regions");
        type(window, "Cut 1", "0,25");
        type(window, "Cut 2", "1,5");
        EXPECT_EQ(readList("0,25; 1,5"), (std::vector{0.25, 1.5}));
        EXPECT_EQ(endpoint().conclusions[0].below, 0.7);
        EXPECT_NE(trialText(document().trial()).find(R"("cuts": [0.25, 1.5])"), std::string::npos);
        EXPECT_EQ(readNumber("0.7"), 0.7);
        EXPECT_THROW(readNumber("1.000"), Unreadable);
        document().undoStack().setClean();
    }
    std::setlocale(LC_NUMERIC, "C");
    QLocale::setDefault(usual);
    EXPECT_THROW(readSizes("500, 1,000"), Unreadable);
    EXPECT_EQ(readSizes("5, 10 to 22 by 5"), (std::vector{5, 10, 15, 20, 22}));
}

TEST_F(Window, EveryControlHasANameAndEveryPageFitsASmallScreen) {
    for (const char* name : {"heparin", "indomethacin", "survival"}) {
        openExample(name);
        for (const QString& page : Workspace::pageTitles()) {
            goTo(page);
            EXPECT_EQ(window.size(), QSize(1280, 720)) << name << ' ' << page.toStdString();
            for (const QWidget* widget : shown<QWidget>(window)) {
                const auto* button = qobject_cast<const QAbstractButton*>(widget);
                const bool part =
                    qobject_cast<const QAbstractSpinBox*>(widget->parent()) || qobject_cast<const QHeaderView*>(widget);
                EXPECT_TRUE(!(widget->focusPolicy() & Qt::TabFocus) || part || widget->focusProxy() ||
                            !widget->accessibleName().isEmpty() || (button && !button->text().isEmpty()))
                    << widget->metaObject()->className() << " on " << page.toStdString();
            }
        }
    }
}

/// An endpoint that a lock does not have is shown with the later changes.
LookView shownView(const Document& document) {
    const Trial& trial = document.trial();
    const auto& lock = document.look() ? trial.looks[*document.look()].locked : std::nullopt;
    const bool known = lock && std::ranges::count(lock->plan.endpoints, trial.endpoints[document.endpoint()].name,
                                                  &Endpoint::name) > 0;
    return known ? document.lookView() : LookView::Revised;
}

TEST_F(Window, RemovingAPartOfAConclusionLeavesThePlanStanding) {
    openExample("dual-criterion");
    goTo("Plan");
    document().edit("Remove", [](Trial& trial) {
        std::erase_if(trial.endpoints[0].conclusions, [](const Conclusion& each) { return each.name == "Relevant"; });
    });
    settle();
    EXPECT_FALSE(document().valid());
    const std::size_t before = endpoint().conclusions.size();
    document().edit("Add", [](Trial& trial) { addEquivalence(trial, 0); });
    EXPECT_GT(endpoint().conclusions.size(), before);
}

TEST_F(Window, RandomEditsWhileJobsRunNeverShowStaleAdviceAsCurrent) {
    boost::random::mt19937 engine(qEnvironmentVariableIntValue("MIDCOURSE_SEED"));
    int compared = 0;
    for (const char* name : {"heparin", "indomethacin", "vaccine", "play-the-winner", "great", "blood-pressure",
                             "survival", "mortality-treated", "doses", "stroke", "colitis"}) {
        window.open(std::make_unique<Document>(loadTrial(QString(":/examples/%1.trial.json").arg(name)),
                                               Document::Origin::Example));
        settle();
        for (int step = 0; step < 300; ++step) {
            workAtRandom(window, engine);
            if (step % 30 == 0 || step % 30 == 10)
                window.workspace()->showPage(step % 30 == 0 ? Workspace::Monitor : Workspace::Plan);
            for (const AdviceBanner* banner : shown<AdviceBanner>(window))
                if (!banner->stale()) {
                    ASSERT_TRUE(document().valid());
                    ASSERT_EQ(banner->verdict(),
                              ShownLook(document().trial(), document().look(), shownView(document())).verdict())
                        << trialText(document().trial());
                    ++compared;
                }
        }
    }
    EXPECT_GT(compared, 20);
}

} // namespace
} // namespace midcourse
