#include "core/files/arm_letters.h"
#include "core/files/record.h"
#include "core/report/catalogue.h"
#include "core/report/meeting/outcome_section.h"
#include "core/report/meeting/outline.h"
#include "core/report/meeting/slides.h"
#include "core/trial/history.h"
#include "tests/core/conduct/conduct_support.h"

namespace midcourse {
namespace {

TEST(OpenReport, IsUnchangedByOutcomesAndArms) {
    const auto open = [](int seed) {
        Trial trial = safetyTrial();
        trial.subjects->groups.insert(trial.subjects->groups.end(), {"arm", "y", "why"});
        return sectionsOf(
            reportOf(withCut(trial, simulatedTables(100, seed), "2026-04-30"), {.kind = ReportKind::Open}));
    };
    EXPECT_EQ(open(1), open(2));
    for (const char* part : {"100 patients have entered, 56% of the 180 planned", "4 sites", "Mean (SD)", "F 40 (40%)",
                             "Latest entry 10 April 2026"})
        EXPECT_TRUE(mentions(textOf(open(1)), part));
}

TEST(CodedReport, IsTheSameWhicheverArmIsWhich) {
    std::array values{1, 2, 3};
    std::optional<std::pair<std::vector<Section>, std::string>> first;
    do {
        Trial trial =
            safetyTrial(listText({exactText(values[0]), exactText(values[1]), exactText(values[2])}, ",", ","));
        trial.subjects->groups.emplace_back("arm");
        trial = withCut(trial, simulatedTables(90), "2026-04-30");
        trial.looks[0].comments["safety"] = "Strong itches";
        ArmOrder letters = ArmOrder::filled(3);
        for (std::size_t arm = 0; arm < 3; ++arm)
            letters[values[arm] - 1] = arm;
        const Report report = reportOf(trial, {.letters = letters});
        std::string told = textOf(sectionsOf(report)) + report.subtitle;
        for (const Chapter& chapter : report.chapters)
            told += chapter.comment;
        for (const Slide& slide : slidesOf(trial, {}, LookView::AsLocked, letters).slides)
            told += slide.topic + slide.finding + slide.detail + textOf(slide.sections);
        EXPECT_FALSE(report.verdict);
        for (const std::string& arm : trial.arms)
            EXPECT_FALSE(mentions(told, arm));
        first = first.value_or(std::pair(sectionsOf(report), told));
        EXPECT_EQ(told, first->second);
        EXPECT_TRUE(sectionsOf(report) == first->first);
    } while (std::ranges::next_permutation(values).found);
    EXPECT_TRUE(mentions(first->second, "Arm C Stop for efficacy Continue Control"));
    EXPECT_TRUE(mentions(first->second, "Itch is more common on Arm A"));
    EXPECT_TRUE(mentions(first->second, "share one control"));
}

TEST(CodedReport, SaysWhenTheSizesGiveTheArmsAway) {
    Trial trial = example("indomethacin");
    const auto told = [&] { return textOf(sectionsOf(reportOf(trial, {.letters = armLetters(trial)}))); };
    for (Size& size : trial.endpoints[0].plan)
        size[0] = size[1];
    EXPECT_FALSE(mentions(told(), "different sizes"));
    for (Size& size : trial.endpoints[0].plan)
        size[0] *= 2;
    EXPECT_TRUE(mentions(told(), "different sizes"));
}

TEST(ArmLetters, TellNothingAndStayFromLookToLook) {
    std::map<std::size_t, int> controlAt;
    for (int seed = 1; seed <= 60; ++seed) {
        Trial trial = example("doses");
        trial.looks[0].data["Response"].events[0] = seed % 30;
        trial.looks[0].data["Response"].events[1] = seed / 30;
        const ArmOrder letters = armLetters(trial);
        ++controlAt[std::ranges::find(letters, 3U) - letters.begin()];
    }
    for (std::size_t place = 0; place < 4; ++place)
        EXPECT_GT(controlAt[place], 5);

    Trial trial = withCut(safetyTrial(), simulatedTables(120), "2026-03-31");
    const ArmOrder letters = armLetters(trial);
    lockLooks(trial, 0, {"2026-04-01"}, "test");
    trial = withCut(trial, simulatedTables(120), "2026-06-30");
    trial.looks[0].data["Response"].events[0] -= 1;
    EXPECT_EQ(armLetters(parseTrial(trialText(trial))), letters);
    EXPECT_TRUE(mentions(textOf(sectionsOf(reportOf(trial, {.kind = ReportKind::Key, .letters = letters}))),
                         "Arm A " + trial.arms[letters[0]]));
    EXPECT_THROW(armLetters(example("heparin")), Refusal);
}

TEST(SponsorLetter, GivesTheDecisionAndNoResult) {
    const auto letter = [](int seed) {
        Trial trial = withCut(safetyTrial(), simulatedTables(90, seed), "2026-04-30");
        EXPECT_TRUE(mentions(refusalOf([&] { reportOf(trial, {.kind = ReportKind::Letter}); }), "decision"));
        lockLooks(trial, 0, {"2026-05-04"}, "test");
        recordDecision(
            trial, 0,
            {.resolution = Resolution::Modify, .minutes = "Result " + std::to_string(seed), .close = {"Weak"}},
            {"2026-05-04"});
        return textOf(sectionsOf(reportOf(trial, {.kind = ReportKind::Letter})));
    };
    EXPECT_EQ(letter(1), letter(2));
    EXPECT_TRUE(mentions(letter(1), "close the arm Weak, and otherwise continue with changes"));
}

TEST(ClosedReport, NumbersItsCaptionsAndHasNoFigureTwice) {
    for (const char* name : {"colitis", "indomethacin", "heparin"}) {
        const Report report =
            reportOf(example(name), {.leftOut = {"boundaries"}, .author = "A statistician", .date = "2026-09-01"});
        std::vector<Figure> figures;
        int tables = 0;
        std::string captions;
        for (const Leaves& leaves : outlineOf(report))
            for (const Passage& passage : leaves.passages)
                for (const Element& element : passage) {
                    if (const auto* paragraph = std::get_if<Paragraph>(&element))
                        captions += paragraph->text + "\n";
                    if (const auto* figure = std::get_if<const Figure*>(&element)) {
                        EXPECT_EQ(std::ranges::count(figures, **figure), 0) << name;
                        figures.push_back(**figure);
                        EXPECT_TRUE(mentions(captions, "Figure " + std::to_string(figures.size()) + " · "));
                    }
                    if (std::holds_alternative<const Table*>(element) && leaves.kind != Leaves::Cover) {
                        EXPECT_TRUE(mentions(captions, "Table " + std::to_string(++tables) + " · "));
                    }
                }
        EXPECT_GT(figures.size(), 2U);
        EXPECT_TRUE(mentions(textOf({{.table = report.cover}}), "1 September 2026"));
    }
}

TEST(Slides, EachOfEveryExampleStatesAFindingAndShowsSomething) {
    for (const QFileInfo& file : exampleFiles()) {
        const Slides all = slidesOf(loadTrial(file.filePath()), {}, LookView::AsLocked);
        EXPECT_TRUE(all.slides.front().topic.starts_with("The advice"));
        for (const Slide& slide : all.slides) {
            EXPECT_TRUE(mentions(slide.topic, " · "));
            EXPECT_FALSE(slide.finding.empty()) << file.fileName().toStdString();
            EXPECT_TRUE(slide.sections.at(0).figure || slide.sections.at(0).table) << slide.topic;
        }
    }
}

TEST(Slides, DrawEveryArmsSurvival) {
    const Trial trial = parseTrial(R"({"format": 2, "arms": ["A", "B", "C"], "endpoints": [{"name": "Death", )" +
                                   std::string(hazardKeys) + R"(}],
        "looks": [{"data": {"Death": {"patients": {"arm": [1, 1, 2, 2, 3, 3, 3, 3], "time": [1, 9, 2, 3, 1, 2, 3, 9], "event": [1, 0, 1, 1, 1, 1, 1, 0]}}}}]})");
    std::map<std::string, double> ends;
    const Section section = *outcomeSection(TrialResults(trial), 0);
    for (const Series& series : section.figure->series)
        if (series.inLegend)
            ends[series.name] = std::round(series.points.back().y);
    EXPECT_EQ(ends, (std::map<std::string, double>{{"A", 50}, {"B", 0}, {"C", 25}}));
}

// Under Beta(1, 1), 8 of 10 leave 1 − 67/2048 above a half, and under Beta(3, 3) 1 − 1941/32768.
TEST(Slides, LeadWithTheRulesPriorAndSayHowCloseItIs) {
    const Trial trial = trialWith(1, R"("type": "binary", "measure": "rate", "plan": [10, 20],
        "priors": [{"name": "Flat", "arms": [{"beta": [1, 1]}]}, {"name": "Doubt", "arms": [{"beta": [3, 3]}]}],
        "conclusions": [{"name": "Effective", "above": 0.5, "guarantee": 0.9}],
        "rules": [{"stop": "efficacy", "when": "posterior", "of": "Effective", "prior": "Doubt", "at_least": 0.94}])",
                                  {R"("n": 10, "events": 8)"});
    const std::vector<Slide> slides = slidesOf(trial, {}, LookView::AsLocked).slides;
    const Slide& sure = *std::ranges::find(slides, "How sure is it? · Outcome", &Slide::topic);
    EXPECT_TRUE(mentions(sure.finding, "is 94.1%"));
    EXPECT_TRUE(mentions(sure.detail, "Under the analysis prior “Flat” it is 96.7%"));
    EXPECT_TRUE(mentions(textOf(slides.front().sections), "94.1%"));
    EXPECT_EQ(slides.back().finding, "Both priors give the same advice");
    EXPECT_TRUE(
        mentions(slides.back().detail, "Under “Doubt” it is close: 94.1% against the 94% of the efficacy rule"));
}

} // namespace
} // namespace midcourse
