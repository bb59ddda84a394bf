#include "core/files/disk.h"
#include "tests/ui/window_fixture.h"
#include "ui/figures/figure_export.h"
#include "ui/figures/label_places.h"

#include <QImageReader>
#include <QLineEdit>

#include "ui/widgets/tabs.h"
#include <random>

namespace midcourse {
namespace {

TEST_F(Window, TheStartPageOffersEveryExample) {
    for (const QString& path : examplePaths())
        EXPECT_TRUE(isShown(window, qt(loadTrial(path).title))) << path.toStdString();
}

TEST_F(Window, ANewLookTakesTheCursorToItsFirstCount) {
    openExample("heparin");
    for (const char* page : {"Monitor", "Data"}) {
        goTo(page);
        click(window, "Add a look");
        EXPECT_EQ(window.focusWidget(), named(window, "Patients evaluated")) << page;
    }
}

TEST_F(Window, AFiguresEditsAreKeptWithTheTrialAndAreNoAmendment) {
    openExample("colitis");
    dynamic_cast<Tabs&>(*named(window, "Topic")).setCurrentIndex(2);
    settle();
    const auto edit = [](QDialog& dialog) {
        type(dialog, "Title", "Figure 2 <b>");
        type(dialog, "Horizontal axis", "Gain (points)");
        type(dialog, "Horizontal from", "90");
        type(dialog, "Horizontal to", "40");
        EXPECT_TRUE(says(dialog, "must run from a lower number to a higher one"));
        EXPECT_FALSE(named(dialog, "Save…")->isEnabled());
        type(dialog, "Horizontal from", "0");
        choose(dialog, "Column", "One column, 85 mm");
        choose(dialog, "Font size", "7 pt");
        choose(dialog, "Format", "TIFF (image)");
        click(dialog, "Save…");
    };
    withDialogs([&] { click(window, "Export figure"); }, {edit, choosingFile(folder.filePath("f.tiff"))});
    QImageReader reader(folder.filePath("f.tiff"));
    EXPECT_EQ(reader.format(), "tiff");
    EXPECT_EQ(reader.size(), QSize(1004, 827));

    saveAs(file);
    const Trial saved = loadTrial(file);
    EXPECT_EQ(saved.figures.format, (FigureFormat{.width = 85, .height = 70, .points = 7}));
    EXPECT_EQ(saved.figures.edits,
              std::vector(
                  {FigureEdit{"posterior", endpoint().name, saved.arms[0], "Figure 2 <b>", {"Gain (points)", 0, 40}}}));
    EXPECT_TRUE(saved.amendments.empty());
    settle();
    withDialogs([&] { click(window, "Export figure"); }, {[](QDialog& dialog) {
                    EXPECT_EQ(static_cast<QLineEdit*>(named(dialog, "Horizontal to"))->text(), "40");
                    click(dialog, "Undo this figure’s edits");
                    click(dialog, "Copy to clipboard");
                }});
    EXPECT_TRUE(document().trial().figures.edits.empty());
}

TEST(Figures, ALongTitleWrapsAndKeepsItsUnit) {
    const std::string title = "Change from baseline in the mean of three seated readings of systolic blood pressure, "
                              "in a quiet room and after five minutes of rest (mmHg)";
    const QByteArray svg = figureSvg({.figure = Figure{{title}, {title}}}, {.width = 85});
    EXPECT_EQ(svg.count("Change from"), 2);
    EXPECT_EQ(svg.count("(mmHg)"), 2);
}

TEST(Figures, TextThatLeavesNoRoomIsRefused) {
    EXPECT_THROW(figureSvg({.title = "A title", .figure = Figure{{"x"}}}, {.width = 40, .points = 36}), Refusal);
    EXPECT_THROW(figureSvg({.figure = Figure()}, {.font = "No such font"}), Refusal);
}

TEST(Figures, ALabelKeepsOffItsLineAndOnItsSide) {
    std::mt19937 random(3);
    std::uniform_real_distribution slopes(-0.5, 0.5);
    for (int i = 0; i < 50; ++i) {
        const double slope = slopes(random);
        const Figure figure{.series = {{.points = {{0, 0.5 - slope / 2}, {1, 0.5 + slope / 2}}}}};
        const PlotFrame frame{{0, 0, 500, 300}, figure.x, figure.y};
        const bool above = i % 2 == 0;
        const QRectF rect =
            LabelPlaces(figure, frame, 15, 1)
                .take({.at = {0.5, 0.5}, .text = "A label", .place = above ? Label::Place::Above : Label::Place::Below},
                      140);
        for (const QPointF corner : {rect.topLeft(), rect.topRight(), rect.bottomLeft(), rect.bottomRight()}) {
            const Point at = frame.valueAt(corner);
            EXPECT_EQ(at.y > 0.5 + slope * (at.x - 0.5), above) << slope;
        }
    }
}

} // namespace
} // namespace midcourse
