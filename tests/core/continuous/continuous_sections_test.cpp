#include "core/decision/what_if.h"
#include "core/model/validation.h"
#include "core/report/catalogue.h"
#include "tests/core/continuous/continuous_support.h"

namespace midcourse {
namespace {

std::optional<Section> sectionOf(const Trial& trial, const char* id) {
    const Results results(trial);
    return compose(Study(results.endpoints.front()), id);
}

TEST(ContinuousSections, EveryExampleFillsItsOverviewWithFiniteFigures) {
    for (const char* name : {"great", "blood-pressure", "survival", "landmark"}) {
        const Trial trial = example(name);
        const Results results(trial);
        const Study study(results.endpoints.front(), {.trials = 20});
        for (const std::string id :
             {"posterior", "path", "predictive", "priors", "boundaries", "scenarios", "operating"}) {
            const auto section = compose(study, id);
            ASSERT_TRUE(section && (section->figure || section->table)) << name << ' ' << id;
            for (const Series& series : section->figure.value_or(Figure{}).series)
                for (const Point point : series.points)
                    ASSERT_TRUE(std::isfinite(point.x) && std::isfinite(point.y)) << name << ' ' << id;
        }
    }
}

// A sceptic worth m beside data worth n is convinced while z √(n / (n + m)) reaches 1.96: here m = 100 (9 / 1.96² − 1).
TEST(ContinuousSections, TheTippingPointHasItsClosedForm) {
    const Trial trial = trialWith(2, R"("type": "estimate", "measure": "difference", "priors": {"name": "Flat"},
        "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.975})",
                                  {R"("n": 100, "estimate": 0.6, "se": 0.2)"});
    const Section tipping = *sectionOf(trial, "tipping");
    EXPECT_NEAR(tipping.figure->series.back().points.front().x, 100 * (9 / square(1.959964) - 1), 0.02);
    EXPECT_TRUE(mentions(tipping.sentences.front(), "134 patients"));
}

TEST(ContinuousSections, KaplanMeierCurvesCarryTheNumbersAtRisk) {
    const Trial trial =
        trialWith(1, R"("type": "survival", "measure": "survival", "landmark": 2, "priors": {"name": "Vague"})",
                  {R"("patients": {"time": [1, 2, 4, 6], "event": [1, 0, 1, 0]})"});
    const Figure figure = *sectionOf(trial, "survival")->figure;
    EXPECT_EQ(figure.series[1].points,
              (std::vector<Point>{{0, 100}, {1, 100}, {1, 75}, {4, 75}, {4, 37.5}, {6, 37.5}}));
    EXPECT_EQ(figure.series[2].points, (std::vector<Point>{{2, 75}, {6, 37.5}}));
    std::string atRisk;
    for (const auto& entry : figure.rows.back().entries)
        atRisk += entry.second;
    EXPECT_EQ(atRisk, "4432211");
}

const std::string sixPatients =
    R"("patients": {"arm": [1, 1, 1, 2, 2, 2], "time": [3, 8, 14, 2, 5, 13], "event": [0, 1, 0, 1, 1, 0], "ongoing": [0, 0, 1, 0, 0, 0]})";
const std::string hazardAim =
    R"("type": "survival", "measure": "hazard_ratio", "priors": {"name": "Vague", "effect": {"normal": [0, 2]}},
    "conclusions": {"name": "Aim", "below": 1, "guarantee": 0.975})";

TEST(ContinuousSections, SurvivalIsReadAtTheMilestonesThatHaveBeenReached) {
    const Trial trial =
        trialWith(2, hazardAim + R"(, "milestones": [10, 24])", {sixPatients}, R"("timing": {"unit": "months"}, )");
    const Section section = *sectionOf(trial, "survival-table");
    const auto& rows = section.table->rows;
    EXPECT_EQ(rows[2][0].text, "Event-free at 10 months");
    EXPECT_TRUE(rows[2][3].text.starts_with("16.7 points"));
    EXPECT_EQ(rows[3][1].text, "not yet followed so long");
    // 8 + 2 / 2, against 2 + 3 × 2 / 3 + 5 / 3.
    EXPECT_TRUE(mentions(section.sentences[0], "Up to 10 months, a patient on A is event-free for 3.3 months more"));
    EXPECT_EQ(sectionOf(trial, "survival")->figure->x.title, "Months since entry");
    EXPECT_TRUE(mentions(refusalOf([] { trialWith(2, hazardAim + R"(, "milestones": [10, 5])"); }), "milestones[2]"));
}

TEST(ContinuousSections, WhatIfGivesEventsToThoseFollowedAndToThoseLost) {
    const Trial trial = trialWith(2, hazardAim, {sixPatients});
    EXPECT_EQ(withNextPatients(trial, 0, {.events = {1, 0}}).looks.back().find("Outcome")->patients->event,
              (std::vector{0, 1, 1, 1, 1, 0}));
    EXPECT_THROW(withNextPatients(trial, 0, {.events = {0, 1}}), NoResult);
    Trial worst = trial;
    worst.looks[0].data["Outcome"].patients->event[0] = 1;
    const MissingOutcomes grid = *missingOutcomes(trial, 0);
    ASSERT_EQ(grid.cells.size(), 4U);
    EXPECT_EQ(grid.cells.back().aim, EndpointResults(worst, 0, {}).prior(0).conclusions[0].posterior);
    EXPECT_GT(grid.cells.front().aim, grid.cells.back().aim);
}

// Half way, with z = 2: the final z is normal with a variance of a half, about √2 and the drift still to come.
TEST(ContinuousSections, ConditionalPowerIsStatedAtThePlannedEffectAndAtTheTrend) {
    const Trial trial = trialWith(
        2, R"("type": "estimate", "measure": "difference", "priors": {"name": "Flat"}, "plan": [100, 200], "unit_sd": 2,
        "conclusions": {"name": "Aim", "above": 0, "alpha": 0.025}, "scenarios": [{"name": "Hope", "at": 0.2}])",
        {R"("n": 100, "estimate": 0.4, "se": 0.2)"});
    EXPECT_EQ(sectionOf(trial, "conditional")->sentences.back(),
              "For “Aim” it is 59.0% at the planned effect (0.2), and 89.0% at the current trend.");
}

} // namespace
} // namespace midcourse
