#include "core/files/disk.h"
#include "core/files/results_json.h"
#include "core/report/advice_words.h"
#include "tests/core/support.h"

#include <QDir>
#include <QTemporaryDir>
#include <boost/random/mersenne_twister.hpp>

#ifdef Q_OS_UNIX
#include "core/outcomes/binary/binary_keys.h"
#include "core/report/arms/arm_words.h"
#include "core/report/conduct/conduct_study.h"
#include <csignal>
#include <sys/resource.h>
#endif

namespace midcourse {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

std::string refusalWith(const std::string& from, const std::string& to, const std::string& name = "heparin") {
    return refusalOf([&] { parseTrial(replaced(trialText(example(name)), from, to)); });
}

TEST(TrialFile, EveryExampleComesBackWhole) {
    ASSERT_GE(exampleFiles().size(), 7);
    for (const QFileInfo& file : exampleFiles()) {
        const Trial trial = loadTrial(file.filePath());
        EXPECT_EQ(parseTrial(trialText(trial)), trial) << file.fileName().toStdString();
    }
}

TEST(TrialFile, ReadsWhatRAndWindowsWrite) {
    const Trial trial = parseTrial(
        "\xEF\xBB\xBF"
        R"({"format": [1], "title": ["T"], "arms": "A", "endpoints": {"name": ["Y"], "type": ["binary"], "measure": ["rate"], "plan": 59.0,)"
        "\r\n"
        R"("lag": null, "priors": {"name": "P", "arms": {"beta": [[1, 2]]}}, "regions": {"cuts": 0.5}}, "looks": {"data": {"Y": {"n": [2e1], "events": [3]}}}})");
    EXPECT_EQ(trial.endpoints[0].plan, (std::vector<Size>{{59}}));
    EXPECT_EQ(partOf<RatePriors>(trial.endpoints[0].priors[0]).arms[0][0].shape, (Beta{1, 2}));
    EXPECT_EQ(trial.looks[0].data.at("Y").n, Size{20});
    EXPECT_EQ(parseTrial(replaced(trialText(example("indomethacin")), "[[290, 290], [474, 474]]", "[474, 474]"))
                  .endpoints[0]
                  .plan,
              (std::vector<Size>{{474, 474}}));
}

TEST(TrialFile, ReadsRsGapsAsAbsent) {
    const std::string text = trialText(example("vaccine"));
    EXPECT_EQ(parseTrial(replaced(text, "null]", R"("NA"], "at": {})")), example("vaccine"));
    EXPECT_EQ(parseTrial(replaced(text, "null]", "{}]")), example("vaccine"));
}

TEST(TrialFile, RefusalsNameTheField) {
    for (const auto& [from, to, message] : std::vector<std::array<const char*, 3>>{
             {R"("events": 18)", R"("events": 21)",
              "looks[1].data.Free of thrombosis.events is 21, but cannot be more than the 20"},
             {R"("events": 18)", R"("events": 2.7)", "events is 2.7, but must be a whole number"},
             {R"("events": 18)", R"("events": "18")", "events is \"18\", but must be a whole number"},
             {R"("events": 18)", R"("events": 18, "events": 3)", "events is given twice"},
             {R"("events": 18)", R"("events": 18, "mean": 3)", "mean does not apply"},
             {R"("events": 18)", R"("events": 18, "planned": 3)", "planned is 3, but must be from 0, for none, to 2"},
             {R"("events": 18)", R"("events": [18, 3])", "events must be one number"},
             {"[20, 59]", "[59, 20]", "plan[2] is 20, but must be larger"},
             {"[20, 59]", "[20, 1000000000000]", "plan[2] is 1000000000000, but that is past the limit"},
             {R"("guarantee": 0.95)", R"("guarantee": 95)",
              "conclusions[1].guarantee is 95, but must be between 0 and 1"},
             {R"("guarantee": 0.95)", R"("garantee": 0.95)", "garantee is not a key"},
             {R"("above": 0.7)", R"("above": 70)", "above is 70"},
             {"[0.5, 0.5]", "[-1, 2]", "priors[1].arms[1].beta is -1"},
             {R"("of": "Effective")", R"("of": "Missing")", "of is “Missing”, but no conclusion has that name"},
             {R"("below": 0.05)", R"("below": [0.05, 0.1])", "one for each planned interim look (1)"},
             {R"("when": "predictive")", R"("when": "conditional")", "rules[1].at is needed"},
             {R"("name": "Sceptical")", R"("name": "Jeffreys")", "another one already has that name"},
             {R"("format": 2)", R"("format": 3, "novelty": 1)", "format is 3"},
             {R"("measure": "rate")", R"("measure": "ratio")", "must be one of: rate"},
             {"2026-03-02", "2026-02-30", "looks[1].date"},
             {R"("title":)", R"(title:)", "line 3 is not valid JSON"},
             {"Heparin after", "H\xE9parine", "saved as UTF-8"},
             {R"("format": 2)", R"("format": 2, "open_pooled_events": true)", "needs a concurrent control"}})
        EXPECT_TRUE(mentions(refusalWith(from, to), message));
    EXPECT_TRUE(mentions(refusalWith("[[290, 290], [474, 474]]", "[290, 474]", "indomethacin"), "must be a pair"));
    EXPECT_TRUE(mentions(refusalWith(R"("title")", R"("deep": )" + std::string(100000, '[')), "nested deeper"));
}

TEST(TrialFile, AHarmRuleNeedsAProperPrior) {
    Trial trial = example("indomethacin");
    partOf<RatePriors>(trial.endpoints[1].priors[0]).arms[0][0].shape.a = 0;
    EXPECT_TRUE(mentions(refusalOf([&] { parseTrial(trialText(trial)); }), "must be proper"));
}

TEST(TrialFile, MutatedFilesAreRefusedOrAnalysed) {
    boost::random::mt19937 engine(11);
    const std::vector<Json> values{0,        1,  -1,          2,       0.5,  1e-9,          0.999999,       7,
                                   1e300,    "", "Effective", nullptr, true, Json::array(), Json::object(), {0, 0},
                                   {1, 2, 3}};
    int analysed = 0;
    for (const QFileInfo& file : exampleFiles()) {
        const std::string text = readFile(file.filePath(), 1 << 20).toStdString();
        const Json whole = parseJson(text);
        for (int round = 0; round < (text.size() < 6000 ? 120 : 20); ++round) {
            Json changed = whole;
            // By descent, so that long lists of patients do not take every turn.
            Json::json_pointer place;
            while (whole[place].is_structured() && !whole[place].empty()) {
                const std::size_t child = engine() % whole[place].size();
                place /= whole[place].is_array() ? std::to_string(child) : std::next(whole[place].begin(), child).key();
            }
            changed[engine() % 4 == 0 ? place.parent_pointer() : place] = values[engine() % values.size()];
            std::string mutated = changed.dump();
            if (round % 4 == 0)
                mutated[engine() % mutated.size()] = static_cast<char>(engine());
            refusalOf([&] {
                const Trial trial = parseTrial(mutated);
                ASSERT_EQ(parseTrial(trialText(trial)), trial);
                const TrialResults results(trial);
                ConductStudy(trial, std::nullopt).sections(ConductTopic::Disposition);
                ASSERT_FALSE(verdictOf(results).overall.reason.empty()) << mutated;
                for (const ConclusionResult& conclusion : results.arms[0].results.endpoints[0].prior(0).conclusions) {
                    ASSERT_TRUE((Range{0, 1}.contains(conclusion.posterior.value_or(0)) &&
                                 Range{0, 1}.contains(conclusion.predictive.value_or(Chance{}).value)))
                        << mutated;
                    analysed += conclusion.posterior ? 1 : 0;
                }
            });
        }
    }
    EXPECT_GT(analysed, 50);
}

#ifdef Q_OS_UNIX
/// A limit on the size of files fails a write as a full disk does, or with SIGXFSZ kills the program halfway through
/// it.
void saveWithLittleRoom(const QString& path, bool killed) {
    std::signal(SIGXFSZ, killed ? SIG_DFL : SIG_IGN);
    const rlimit none{0, 0};
    const rlimit room{300, 300};
    setrlimit(RLIMIT_CORE, &none);
    setrlimit(RLIMIT_FSIZE, &room);
    std::_Exit(refusalOf([&] { saveTrial(example("vaccine"), path); }) == "(accepted)" ? 0 : 2);
}

TEST(TrialFileDeathTest, AFullDiskOrAKillDuringASaveLosesNothing) {
    const QTemporaryDir folder;
    const QString path = folder.filePath("a.trial.json");
    saveTrial(example("heparin"), path);
    EXPECT_EXIT(saveWithLittleRoom(path, false), testing::ExitedWithCode(2), "");
    EXPECT_EQ(loadTrial(path), example("heparin"));
    EXPECT_EXIT(saveWithLittleRoom(path, true), testing::KilledBySignal(SIGXFSZ), "");
    EXPECT_EQ(loadTrial(path), example("heparin"));
}
#endif

} // namespace
} // namespace midcourse
