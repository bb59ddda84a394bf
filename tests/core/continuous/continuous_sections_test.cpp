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
    EXPECT_EQ(figure.series.front().points,
              (std::vector<Point>{{0, 100}, {1, 100}, {1, 75}, {4, 75}, {4, 37.5}, {6, 37.5}}));
    std::string atRisk;
    for (const Label& label : figure.labels)
        atRisk += label.at.y < 0 ? label.text : "";
    EXPECT_EQ(atRisk, "4432211");
}

} // namespace
} // namespace midcourse
