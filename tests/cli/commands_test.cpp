#include "core/files/record.h"
#include "tests/cli/commands_fixture.h"

#include <QDate>
#include <QDir>
#include <QXmlStreamReader>

namespace midcourse {
namespace {

TEST_F(Commands, HelpAndVersion) {
    EXPECT_TRUE(mentions(run({"--help"}).out, "calibrate FILE"));
    EXPECT_TRUE(mentions(run({"size", "--help"}).out, "--target"));
    EXPECT_TRUE(run({"--version"}).out.starts_with("midcourse 0."));
}

TEST_F(Commands, AnalyzePrintsTextAndJson) {
    EXPECT_TRUE(mentions(run({"analyze", trial}).out, "Advice: Continue"));
    const Json results = json({"analyze", trial, "--hpd", "--level", "0.9", "--at", "1", "--timing"});
    EXPECT_EQ(results["guidance"], "continue");
    EXPECT_GT(results["seconds"], 0);
    const Json& endpoint = results["endpoints"][0];
    EXPECT_EQ(endpoint["data"], Json::parse(R"({"n": 20, "events": 18, "pending": 0, "lost": 0})"));
    EXPECT_NEAR(endpoint["priors"][0]["conclusions"][0]["predictive"], 0.939, 5e-4);
    EXPECT_NEAR(endpoint["priors"][0]["mean"], 18.5 / 21, 1e-15);
    EXPECT_EQ(endpoint["priors"][0]["hpd"].size(), 1U);
    EXPECT_EQ(endpoint["conclusions"][0]["conditional"][0], 1);
}

TEST_F(Commands, DesignFromBoundariesToACalibratedFile) {
    EXPECT_EQ(json({"boundaries", trial})["looks"][0], Json::parse(R"({"size": 20, "rules": [{"at_most": 13}]})"));
    EXPECT_TRUE(mentions(run({"boundaries", trial}).out, "47 or more"));
    EXPECT_NEAR(json({"operating", trial, "--at", "0.7"})["scenarios"][0]["success_if_futility_ignored"], 0.066, 5e-4);
    EXPECT_NEAR(json({"calibrate", trial, "--null", "0.7", "--alpha", "0.05", "-o", trial})["error"], 0.035, 5e-4);
    EXPECT_EQ(json({"boundaries", trial})["final"]["conclusions"][0]["at_least"], 48);
    EXPECT_TRUE(mentions(run({"size", trial, "--target", "0.8", "--at", "0.85"}).out, "stays there"));
    saveTrial(example("indomethacin"), trial);
    EXPECT_EQ(json({"boundaries", trial})["looks"][0]["rules"][0]["at_most"].size(), 291U);
    EXPECT_TRUE(mentions(
        run({"calibrate", trial, "--null", "0.1,0.1", "--alpha", "0.025", "--spending", "pocock", "-o", trial}).out,
        "worst type I error"));
}

TEST_F(Commands, BadInputIsNamedAndChangesNothing) {
    const std::string before = contents("a.trial.json");
    for (const auto& [arguments, word] : std::vector<std::pair<QStringList, const char*>>{
             {{"analyze", trial, "--look", "2"}, "--look"},
             {{"analyze", trial, "--level", "95"}, "--level"},
             {{"analyze", trial, "--at", "70"}, "--at"},
             {{"analyze", trial, "--endpoint", "Other"}, "--endpoint"},
             {{"analyze", trial, "--frobnicate"}, "frobnicate"},
             {{"analyze", folder.filePath("absent.json")}, "absent.json"},
             {{"operating", trial, "--at", "0,7"}, "--at"},
             {{"size", trial, "--target", "0.8", "--at", "0.85", "--max", "99999999"}, "max"},
             {{"calibrate", trial, "--null", "0.7", "--alpha", "0.05", "--alternative", "0.72", "--power", "0.9", "-o",
               trial},
              "power"},
             {{"calibrate", trial, "--null", "0.7", "--alpha", "1e-12", "-o", trial}, "alpha"},
             {{"figure", trial, "nonsense", "-o", folder.filePath("f.svg")}, "posterior"},
             {{"figure", trial, "posterior", "-o", trial}, "must end in"},
             {{"report", trial, "-o", folder.filePath("no/such/folder.pdf")}, "cannot be written"}}) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 2) << word;
        EXPECT_TRUE(mentions(outcome.error, word));
    }
    EXPECT_EQ(contents("a.trial.json"), before);
}

TEST_F(Commands, FiguresAreVectorsAndUsersTextStaysText) {
    Trial edited = example("heparin");
    edited.endpoints[0].regions.labels[0] = "<b>p<0.05</b> & \x01";
    saveTrial(edited, trial);
    for (const char* name : {"posterior", "predictive", "boundaries", "operating"})
        EXPECT_EQ(run({"figure", trial, name, "-o", folder.filePath(QString(name) + ".svg")}).status, 0) << name;
    QXmlStreamReader svg(QByteArray::fromStdString(contents("posterior.svg")));
    std::string text;
    while (!svg.atEnd())
        text += svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString().toStdString() : "";
    EXPECT_FALSE(svg.hasError());
    EXPECT_TRUE(mentions(text, "<b>p<0.05</b> &"));
    EXPECT_TRUE(mentions(text, "71.7%"));
    EXPECT_FALSE(mentions(contents("posterior.svg"), "<image"));

    run({"figure", trial, "posterior", "-o", folder.filePath("f.pdf")});
    EXPECT_TRUE(mentions(run({folder.filePath("f.pdf"), "-"}, "pdftotext").out, "71.7%"));
    run({"figure", trial, "posterior", "-o", folder.filePath("f.png"), "--width", "127", "--dpi", "100"});
    EXPECT_EQ(contents("f.png").substr(16, 4), std::string("\0\0\x01\xF4", 4));
    EXPECT_GE(json({"figure", trial, "all", "-o", folder.filePath("f.svg")})["written"].size(), 10U);
    run({"report", trial, "-o", folder.filePath("r.html")});
    EXPECT_FALSE(mentions(contents("r.html"), "<b>p<"));
    EXPECT_TRUE(mentions(contents("r.html"), "&lt;b&gt;p&lt;0.05"));
}

TEST_F(Commands, AFigureFollowsTheChoicesThatItsTrialKeeps) {
    Trial kept = example("heparin");
    kept.figures = {{.width = 85}, {{"posterior", kept.endpoints[0].name, "", "Kept title", {.from = 60}}}};
    saveTrial(kept, trial);
    const auto drawn = [&](const QString& name, const QStringList& options) {
        EXPECT_EQ(run(QStringList{"figure", trial, "posterior", "-o", folder.filePath(name)} + options).status, 0);
        return contents(name);
    };
    EXPECT_TRUE(mentions(drawn("f.svg", {}), "Kept title"));
    EXPECT_TRUE(mentions(drawn("f.svg", {}), "viewBox=\"0 0 321.26"));
    EXPECT_FALSE(mentions(drawn("f.svg", {"--plain"}), "Kept title"));
    EXPECT_TRUE(mentions(drawn("f.svg", {"--x-title", "Given title"}), "Given title"));
    EXPECT_TRUE(mentions(drawn("f.csv", {"--x-range", "75,90"}), ",line,75,"));
    EXPECT_TRUE(drawn("f.tif", {}).starts_with("II*"));
}

TEST_F(Commands, EveryExampleHasItsReports) {
    for (const QFileInfo& file : exampleFiles()) {
        ASSERT_EQ(run({"report", file.filePath(), "-o", folder.filePath("r.pdf")}).status, 0)
            << file.fileName().toStdString();
        const QStringList pages =
            QString::fromStdString(run({folder.filePath("r.pdf"), "-"}, "pdftotext").out).trimmed().split('\f');
        EXPECT_GE(pages.size(), 3);
        EXPECT_EQ(pages.filter("CONFIDENTIAL").size(), pages.size());
        EXPECT_TRUE(pages.value(2).contains("Enrolment and patients"))
            << "the summary of " << file.fileName().toStdString() << " is not one page";
    }
    EXPECT_EQ(run({"report", trial, "-o", folder.filePath("r.odt")}).status, 0);
    EXPECT_TRUE(mentions(contents("r.odt"), "Pictures/"));
    run({"report", trial, "--design", "-o", folder.filePath("d.html")});
    EXPECT_TRUE(mentions(contents("d.html"), "47 or more"));
    EXPECT_FALSE(mentions(contents("d.html"), "93.9%"));
}

TEST_F(Commands, AFolderGivesOneLookWhosePatientsCanBeWrittenOut) {
    saveTrial(trialWith(2, R"("type": "binary", "measure": "difference", "plan": [[1, 1], [4, 4]],
        "priors": {"name": "P", "arms": [{"beta": [1, 1]}, {"beta": [1, 1]}]})"),
              trial);
    const QString cut = folder.filePath("cut");
    QDir().mkdir(cut);
    writeFile(cut + "/adsl.csv", "USUBJID,TRT01P\nS1,A\nS2,B\nS3,B\n");
    writeFile(cut + "/adrs.csv", "USUBJID,AVALC\nS1,Y\nS2,N\n");
    const Json proposed = parseJson(run({"import", trial, cut, "--propose"}).out);
    Json mapped = parseJson(readFile(trial, 1 << 20).toStdString());
    mapped["subjects"] = proposed["subjects"];
    mapped["endpoints"][0]["source"] = proposed["endpoints"][0]["source"];
    writeFile(trial, jsonText(mapped));
    EXPECT_EQ(run({"import", trial, cut + "/adrs.csv"}).status, 2);
    EXPECT_EQ(run({"import", trial, cut, "--csv", cut + "/adsl.csv"}).status, 2);
    EXPECT_EQ(parseJson(run({"import", trial, cut, "--json", "--csv", folder.filePath("named.csv")}).out)["pending"],
              Json({0, 1}));
    EXPECT_TRUE(mentions(contents("named.csv"), "Outcome,S3,B,,pending"));
    ASSERT_EQ(run({"patients", trial, "-o", folder.filePath("kept.csv")}).status, 0);
    EXPECT_TRUE(mentions(contents("kept.csv"), "Outcome,3,B,,pending"));

    mapped["log"] =
        parseJson(R"([{"patient": "1", "entered": "2020-01-01", "arm": 1, "outcomes": {"Outcome": {"value": 1}}},
                                  {"patient": "2", "entered": "2020-01-02", "arm": 2, "outcomes": {"Outcome": {"value": 0}}}])");
    writeFile(trial, jsonText(mapped));
    EXPECT_EQ(parseJson(run({"log", trial, "--json"}).out)["looks"], Json::array({1}));
    EXPECT_EQ(parseJson(run({"log", trial, "--json"}).out)["looks"], Json::array());
}

TEST_F(Commands, TheOpenReportIsTheSameWhateverTheOutcomesAndTheirDates) {
    for (
        const char* endpoint :
        {R"("type": "binary", "measure": "difference", "plan": [[50, 50], [100, 100]], "priors": {"name": "P", "arms": [{"beta": [1, 1]}, {"beta": [1, 1]}]},
                                    "conclusions": {"name": "Aim", "above": 0, "guarantee": 0.9}, "rules": {"stop": "harm", "when": "posterior", "of": "Aim", "below": 0.2})",
         R"("type": "survival", "measure": "hazard_ratio", "plan": [10, 50], "priors": {"name": "P", "effect": {"normal": [0, 2]}})"}) {
        std::vector<std::string> reports;
        for (const int variant : {0, 1}) {
            const std::string window =
                mentions(endpoint, "binary") ? R"(, "window": 10, "late": "count")" : R"(, "censored": "followed")";
            saveTrial(
                trialWith(
                    2,
                    endpoint +
                        (R"(, "source": {"arm": {"column": "arm", "values": ["A", "B"]}, "outcome": {"column": "y", "event": [1], "no_event": [0]}, "entry": "entry", "date": "date")" +
                         window + "}")),
                trial);
            QString table = "arm,y,entry,date\n";
            for (int i = 0; i < 60; ++i) {
                const QDate entry = QDate(2026, 1, 1).addDays(3 * i);
                const bool event = (i % 4 == 0) == (variant == 0);
                table += QString("%1,%2,%3,%4\n")
                             .arg(i % 2 == 0 ? "A" : "B", event ? "1" : "0", entry.toString(Qt::ISODate),
                                  entry.addDays(variant == 0 ? 2 : 40).toString(Qt::ISODate));
            }
            writeFile(folder.filePath("t.csv"), table.toUtf8());
            ASSERT_EQ(run({"import", trial, folder.filePath("t.csv"), "--cut-off", "2026-07-01"}).status, 0);
            ASSERT_EQ(run({"report", trial, "--open", "-o", folder.filePath("o.html")}).status, 0);
            reports.push_back(contents("o.html"));
        }
        EXPECT_EQ(reports[0], reports[1]);
        EXPECT_TRUE(mentions(reports[0], "60 patients have been enrolled"));
    }
}

TEST_F(Commands, AnImportAsksWhetherFollowUpHasEnded) {
    const QString trial = folder.filePath("s.trial.json");
    const QString table = folder.filePath("s.csv");
    saveTrial(trialWith(2, R"("type": "survival", "measure": "hazard_ratio", "plan": [20],
        "priors": {"name": "P", "effect": {"normal": [0, 2]}}, "source": {"arm": {"column": "arm", "values": ["A", "B"]},
        "outcome": {"column": "y", "event": [1], "no_event": [0]}, "entry": "entry", "date": "date"})"),
              trial);
    writeFile(table, "arm,y,entry,date\nA,1,2026-01-01,2026-02-01\nB,1,2026-01-02,2026-03-01\n"
                     "A,0,2026-01-03,2026-04-01\nB,0,2026-01-04,2026-07-01\n");
    const Outcome asked = run({"import", trial, table, "--cut-off", "2026-07-01"});
    EXPECT_EQ(asked.status, 2);
    EXPECT_TRUE(mentions(asked.error, "--censored"));
    EXPECT_TRUE(loadTrial(trial).looks.empty());
    const auto lost = [&](const QString& answer) {
        return json({"import", trial, table, "--cut-off", "2026-07-01", "--dry-run", "--censored", answer})["lost"];
    };
    EXPECT_EQ(lost("followed"), Json({0, 0}));
    EXPECT_EQ(lost("ended"), Json({1, 0}));
    EXPECT_EQ(run({"import", trial, table, "--cut-off", "2026-07-01", "--censored", "ended"}).status, 0);
    EXPECT_EQ(loadTrial(trial).endpoints[0].source->censored, Censored::Ended);
}

TEST_F(Commands, ALockedPlanChangesOnlyWithAReasonAndTamperingIsReported) {
    Trial locked = example("heparin");
    lockLooks(locked, 0, {"2026-03-03"}, "1");
    saveTrial(locked, trial);
    const QStringList calibrate{"calibrate", trial, "--null", "0.7", "--alpha", "0.05", "-o", trial};
    EXPECT_TRUE(mentions(run(calibrate).error, "reason is needed"));
    EXPECT_EQ(run(calibrate + QStringList{"--reason", "The regulator asked"}).status, 0);
    EXPECT_EQ(loadTrial(trial).amendments.at(0).reason, "The regulator asked");
    EXPECT_FALSE(json({"analyze", trial}).contains("record_findings"));
    writeFile(trial, QByteArray::fromStdString(contents("a.trial.json")).replace(R"("events": 18)", R"("events": 19)"));
    EXPECT_TRUE(mentions(json({"analyze", trial})["record_findings"][0], "changed outside"));
}

TEST_F(Commands, ValidatePassesAndFailsOnAWrongValue) {
    const Json passed = json({"validate", "-o", folder.filePath("v.pdf")});
    EXPECT_EQ(passed["agree"], true);
    EXPECT_TRUE(mentions(run({folder.filePath("v.pdf"), "-"}, "pdftotext").out, "Source: Lecoutre"));
    QByteArray references = readFile(MIDCOURSE_EXAMPLES "../reference-values.json", 1 << 20);
    writeFile(folder.filePath("wrong.json"), references.replace("0.939", "0.938"));
    const Outcome failed = run({"validate", "--references", folder.filePath("wrong.json")});
    EXPECT_EQ(failed.status, 1);
    EXPECT_TRUE(mentions(failed.out, "DIFFERS"));
    EXPECT_TRUE(mentions(failed.out, "1 of " + std::to_string(passed["values"].size())));
}

TEST_F(Commands, TheExamplesTablesGiveItsConductAndEveryKindOfReport) {
    const Trial whole = example("colitis");
    Trial first = whole;
    first.looks.pop_back();
    saveTrial(first, trial);
    json({"import", trial, QString(MIDCOURSE_EXAMPLES) + "colitis-tables", "--cut-off",
          QString::fromStdString(whole.looks.back().date)});
    EXPECT_EQ(loadTrial(trial).looks.back().conduct, whole.looks.back().conduct);
    EXPECT_EQ(json({"conduct", trial, "--look", "1"})["cut_off"], whole.looks.front().date);
    EXPECT_TRUE(mentions(run({"conduct", trial}).out, "Any adverse event"));
    const std::string before = contents("a.trial.json");
    const auto report = [&](const QStringList& options) {
        json(QStringList{"report", trial, "-o", folder.filePath("r.html")} + options);
        return contents("r.html");
    };
    EXPECT_FALSE(mentions(report({"--coded"}), "Placebo"));
    EXPECT_TRUE(mentions(report({"--key"}), "Placebo"));
    EXPECT_TRUE(mentions(report({"--sponsor", "--look", "1"}), "continue as planned"));
    EXPECT_TRUE(mentions(report({"--open", "--by", "The unit"}), "The unit"));
    EXPECT_EQ(contents("a.trial.json"), before);
    EXPECT_TRUE(mentions(run({"report", trial, "--open", "--coded", "-o", folder.filePath("r.html")}).error,
                         "cannot be given with --coded"));
}

} // namespace
} // namespace midcourse
