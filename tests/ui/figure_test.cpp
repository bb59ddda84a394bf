#include "core/files/trial_file.h"
#include "core/report/catalogue.h"
#include "ui/figures/figure_export.h"

#include <gtest/gtest.h>

#include <random>

namespace midcourse {
namespace {

QImage pictureOf(const Figure& figure, double width = 120) {
    return figureImage({.figure = figure}, {.width = width, .height = 70, .dpi = 96, .untitled = true});
}

Figure figureWith(int lines, int areas) {
    Figure figure;
    for (int i = 0; i < lines + areas; ++i)
        figure.series.push_back({i < lines ? Series::Kind::Line : Series::Kind::Area,
                                 i < lines ? Tone::Harm : Tone::Favourable,
                                 {{0, 1.0 / (i + 2)}, {1, 1 - 1.0 / (i + 3)}}});
    return figure;
}

TEST(Figures, NoCurveOfAnEarlierOneIsDrawn) {
    const QImage alone = pictureOf(figureWith(1, 0));
    EXPECT_TRUE(alone != pictureOf({}));
    Figure other = figureWith(1, 0);
    other.series[0].points = {{0, 1}, {1, 0}};
    EXPECT_TRUE(pictureOf(other) != alone);
    pictureOf(figureWith(0, 40));
    EXPECT_TRUE(pictureOf(figureWith(1, 0)) == alone);
}

TEST(Figures, APictureDoesNotDependOnWhatWasDrawnBefore) {
    std::vector<std::pair<Figure, QImage>> drawn;
    for (const char* name : {"heparin", "blood-pressure"}) {
        const Trial trial = loadTrial(QString(":/examples/%1.trial.json").arg(name));
        const EndpointResults results(trial, 0, {});
        const Study study(results, {.trials = 1000});
        for (const std::string& id : sectionIds())
            if (const auto section = compose(study, id); section && section->figure)
                drawn.emplace_back(*section->figure, pictureOf(*section->figure));
    }
    ASSERT_GE(drawn.size(), 15U);
    std::mt19937 random(1);
    std::ranges::shuffle(drawn, random);
    for (const auto& [figure, picture] : drawn) {
        pictureOf(figureWith(static_cast<int>(random() % 9), static_cast<int>(random() % 9)), 60 + random() % 100);
        EXPECT_TRUE(pictureOf(figure) == picture) << figure.x.title << " by " << figure.y.title;
    }
}

} // namespace
} // namespace midcourse
