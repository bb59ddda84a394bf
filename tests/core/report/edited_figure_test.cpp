#include "core/report/figures/edited_figure.h"
#include "core/report/figures/figure_csv.h"
#include "core/report/meeting/what_if_sections.h"
#include "tests/core/support.h"

namespace midcourse {
namespace {

Section tent() {
    return {.figure = Figure{{"Dose", {0, 10}},
                             {"=Effect", {0, 10}},
                             {{.points = {{0, 0}, {5, 10}, {10, 0}}, .name = "Tent", .inLegend = true},
                              {.kind = Series::Kind::Markers, .points = {{0.5, 1}, {3, 2}}, .name = "+Seen, so far"}},
                             {},
                             {{{0, 0}, "Gone"}, {{0, 8}, whatIfMark}}}};
}

TEST(EditedFigure, ANarrowerRangeCutsLinesWhereTheyLeaveIt) {
    const Figure figure = *edited(tent(), {.x = {.from = 1}, .y = {.to = 5}, .names = {{"Tent", "Roof"}}}).figure;
    ASSERT_EQ(figure.series.size(), 3U);
    EXPECT_EQ(figure.series[0].points, (std::vector<Point>{{1, 2}, {2.5, 5}}));
    EXPECT_EQ(figure.series[1].points, (std::vector<Point>{{7.5, 5}, {10, 0}}));
    EXPECT_EQ(figure.series[2].points, (std::vector<Point>{{3, 2}}));
    EXPECT_EQ(legendNames(figure), std::vector<std::string>{"Roof"});
    ASSERT_EQ(figure.labels.size(), 1U);
    EXPECT_EQ(figure.labels[0].text, whatIfMark);
}

TEST(EditedFigure, AnAxisWithItsOwnNumbersMayBeShortenedButNotOneOfNames) {
    Section section = tent();
    section.figure->x.ticks = {{0, "0"}, {5, "5"}, {10, "10"}};
    EXPECT_EQ(edited(section, {.x = {.to = 6}}).figure->x.ticks.size(), 2U);
    section.figure->x.ticks[1].second = "Low dose";
    EXPECT_THROW(edited(section, {.x = {.to = 6}}), Refusal);
}

TEST(EditedFigure, AnImpossibleRangeIsRefused) {
    Section section = tent();
    EXPECT_THROW(edited(section, {.x = {.from = 10}}), Refusal);
    section.figure->x = {.range = {1, 10}, .logarithmic = true};
    EXPECT_THROW(edited(section, {.x = {.from = 0}}), Refusal);
    section.figure->heatmap.emplace();
    EXPECT_THROW(edited(section, {.y = {.from = 1}}), Refusal);
}

TEST(EditedFigure, ItsDataKeepUsersTextAsText) {
    const std::string csv = figureCsv(*tent().figure);
    EXPECT_TRUE(csv.starts_with(
        "part,name,drawn_as,x: Dose,y: =Effect,x_end,y_end,text\n1,Tent,line,0,0,,,\n1,Tent,line,5,10,,,\n"));
    EXPECT_TRUE(mentions(csv, "2,\"'+Seen, so far\",point,0.5,1,,,\n"));
}

} // namespace
} // namespace midcourse
