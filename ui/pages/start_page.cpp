#include "ui/pages/start_page.h"

#include "core/files/trial_file.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/tile.h"

#include <QDir>
#include <QGridLayout>
#include <QLocale>
#include <QRegularExpression>
#include <QScrollArea>
#include <QSettings>

namespace midcourse {
namespace {

QVBoxLayout* beginColumn(const StartActions& actions) {
    auto* column = new QVBoxLayout;
    column->setSpacing(8);
    column->addWidget(new Text("Begin", Text::Caption));
    column->addWidget(
        new Tile("New trial…", "Answer a few questions, and start from a calibrated design.", 2, actions.newTrial));
    column->addWidget(new Tile("A named design…", "Simon’s, BOP2, a dual criterion, O’Brien–Fleming and others.", 2,
                               actions.namedDesign));
    column->addWidget(
        new Tile("Open…", "A trial file, saved here or written from R.", 2, [actions] { actions.open({}); }));
    const auto abandoned = Recovery::abandoned();
    if (!abandoned.empty()) {
        column->addSpacing(14);
        column->addWidget(new Text("Unsaved work, kept after a crash", Text::Caption));
    }
    for (const Recovery::Abandoned& work : abandoned)
        column->addWidget(
            new Tile("Recover " + qt(work.trial.title.empty() ? "an untitled trial" : work.trial.title),
                     QLocale().toString(work.time, QLocale::ShortFormat) + " " + QFileInfo(work.original).fileName(), 1,
                     [actions, work] { actions.recover(work); }));
    const QStringList recent = recentFiles();
    if (!recent.isEmpty()) {
        column->addSpacing(14);
        column->addWidget(new Text("Recent files", Text::Caption));
    }
    for (const QString& path : recent)
        column->addWidget(new Tile(QFileInfo(path).fileName(), QDir::toNativeSeparators(QFileInfo(path).path()), 1,
                                   [actions, path] { actions.open(path); }));
    column->addStretch(1);
    return column;
}

QVBoxLayout* examplesColumn(const StartActions& actions) {
    const std::array<std::pair<const char*, QStringList>, 5> groups{
        {{"Examples: phase II",
          {"phase-two", "heparin", "response-toxicity", "heparin-futile", "dual-criterion", "borrowed-control"}},
         {"Two arms", {"indomethacin", "blood-pressure", "vaccine", "great"}},
         {"Several arms, and adaptive allocation",
          {"colitis", "doses", "esett", "platform", "sarcoma", "play-the-winner"}},
         {"Survival and ordinal scales", {"survival", "stratified", "stroke", "stroke-utility", "landmark"}},
         {"Hospitals, tests and 2×2 tables",
          {"hospital", "hospital-centres", "diagnostic-test", "mortality-untreated", "mortality-treated",
           "mortality-compared"}}}};
    auto* column = new QVBoxLayout;
    column->setSpacing(8);
    for (const auto& [caption, names] : groups) {
        auto* grid = new QGridLayout;
        for (int index = 0; index < names.size(); ++index) {
            const QString path = ":/examples/" + names[index] + ".trial.json";
            const Trial trial = loadTrial(path);
            grid->addWidget(new Tile(qt(trial.title),
                                     qt(trial.note).section(QRegularExpression(R"((?<![A-Z]|al)\. )"), 0, 0), 2,
                                     [actions, path] { actions.open(path); }),
                            index / 2, index % 2);
        }
        column->addWidget(new Text(caption, Text::Caption));
        column->addLayout(grid);
        column->addSpacing(10);
    }
    column->addStretch(1);
    return column;
}

} // namespace

QWidget* startPage(const StartActions& actions) {
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(40, 22, 40, 16);
    layout->addWidget(new Text("Midcourse", Text::Display, Tone::Favourable));
    layout->addWidget(new Text("Bayesian interim monitoring of clinical trials", Text::Body, Tone::Muted));
    layout->addSpacing(14);
    auto* columns = new QHBoxLayout;
    columns->setSpacing(28);
    columns->addLayout(beginColumn(actions), 2);
    columns->addLayout(examplesColumn(actions), 5);
    layout->addLayout(columns, 1);
    return scrolling(page);
}

QStringList recentFiles() {
    QStringList paths = QSettings().value("recent").toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

void rememberFile(const QString& path) {
    QStringList paths = recentFiles();
    paths.removeAll(path);
    paths.prepend(path);
    QSettings().setValue("recent", paths.mid(0, 6));
}

} // namespace midcourse
