#include "core/data/suggestion.h"
#include "core/numerics/job.h"
#include "tests/core/data/import_support.h"

#include <QStringEncoder>

#include <random>

namespace midcourse {
namespace {

constexpr std::array packages{Package::SasTransport, Package::Sas, Package::Stata, Package::Spss,
                              Package::SpssPortable};

constexpr const char* afterAll = "2030-01-01";

const Trial& twoRates() {
    static const Trial trial = sourced(2, twoRatesKeys, std::string(armKeys) + yesNoKeys);
    return trial;
}

Trial packageTrial(Package package) {
    const bool labelled = package != Package::SasTransport && package != Package::Sas;
    return sourced(2, twoRatesKeys,
                   std::string(labelled ? armKeys : R"("arm": {"column": "arm", "values": [1, 2]},)") +
                       R"("outcome": {"column": "y", "event": [1], "no_event": [0]}, "entry": "entry", "window": 0)");
}

std::string twoPatients(const std::string& entry) {
    return "<sheetData>" + sheetRow({"arm", "y", "entry"}) + sheetRow({"A", R"(<c t="s"><v>0</v></c>)", entry}) +
           sheetRow({"B", R"(<c t="s"><v>1</v></c>)", entry}) + "</sheetData>";
}

TEST(DelimitedText, GivesTheSameDataHoweverItIsSaved) {
    for (const char* text : {
             "arm,y\nA,yes\nA,no\nB,no\n",
             "arm,y\r\nA,yes\r\nA,no\r\nB,no",
             "arm,y\rA,yes\rA,no\rB,no\r",
             "\357\273\277arm;y\nA;yes\nA;no\nB;no\n",
             "arm\ty\nA\tyes\nA\tno\nB\tno\n",
             "sep=|\narm|y\nA|yes\nA|no\nB|no\n",
             "Study 12, second cut\n\nExported,today\n Y ,ARM,\n yes , a ,\n,,\n\"no\",A,\nNO,B,\n   \n,,\n",
             "w;arm;y\n1,5;A;yes\n2,5;A;no\n# checked\n3,5;B;no\n",
             "note,arm,y\n\"a, \"\"b\"\"\nc\",A,yes\n,A,no\nx;y;z,B,no\n",
         }) {
        const Data data = cutOf(twoRates(), text).data;
        EXPECT_EQ(data.n, (Size{2, 1})) << text;
        EXPECT_EQ(data.events, (Size{1, 0})) << text;
    }
}

TEST(DelimitedText, ReadsTheUsualEncodings) {
    const Trial trial =
        sourced(1, rateKeys, R"("outcome": {"column": "état", "event": "guéri", "no_event": "décédé"})");
    const QString text = "état;remarque\nguéri;le patient est sorti de la clinique\ndécédé;dans les deux jours\n";
    for (const auto encoding :
         {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE, QStringEncoder::Utf32LE}) {
        const QByteArray bytes = QStringEncoder(encoding, QStringEncoder::Flag::WriteBom).encode(text);
        EXPECT_EQ(cutOf(trial, bytes.toStdString()).data.n, Size{2}) << encoding;
    }
    EXPECT_EQ(cutOf(trial, text.normalized(QString::NormalizationForm_D).toUpper().toStdString()).data.events, Size{1});
}

TEST(DelimitedText, TakesAnEncodingThatIsStated) {
    const auto trialIn = [](const std::string& encoding) {
        return sourced(1, rateKeys, R"("outcome": {"column": "y", "event": "é"}, "encoding": ")" + encoding + '"');
    };
    EXPECT_EQ(cutOf(trialIn("macintosh"), "y\n\x8E\n").data.events, Size{1});
    EXPECT_TRUE(mentions(refusalOfCut(trialIn("runes"), "y\n"), "source.encoding"));
}

TEST(DelimitedText, KeepsCharactersWholeThroughALongFile) {
    std::string text = "y\n";
    for (int i = 0; i < 300'000; ++i)
        text += "né€\r\n";
    const Trial trial = sourced(1, rateKeys, R"("outcome": {"column": "y", "event": "né€"})");
    EXPECT_TRUE(mentions(refusalOfCut(trial, text + "x\r\n"), "row 300002,"));
}

TEST(DelimitedText, RefusesWhatDoesNotLineUp) {
    for (const auto& [text, part] : std::vector<std::pair<std::string, std::string>>{
             {"", "is empty"},
             {"arm,y\n", "no rows"},
             {"arm,y\nA,yes\nB,no\nB", "row 4 has 1 cell"},
             {"arm,y\r\n\r\nA,yes\r\nB,no,no\r\nB,no\r\n", "row 4 has 3 cells"},
             {"note,arm,y\nx,A,yes\nSmith, A,B,\nx,B,no\n", "row 3 has 4 cells"},
             {"arm,y\nA,yes\nB,\"no\n", "opens in row 3"},
             {"arm,y\nA,yes\nB,n\"o\n", "quotation mark in row 3"},
             {"arm,y,Y\nA,yes,no\n", "several columns"},
             {"id,arm,y\n1,A,yes\nTotal,A,\n", "a total"},
             {"id,arm,y\nJones,A,yes\nVan der Berg,,\n", "a note"},
             {"\xD0\xCF\x11\xE0 older", ".xls"},
             {"arm,y\n" + std::string(20'000, ',') + "\n", "16,384 columns"},
             {"arm,y\n" + std::string(2'100'000, '\n'), "2,000,000 rows"}})
        EXPECT_TRUE(mentions(refusalOfCut(twoRates(), text), part));
}

TEST(DelimitedText, CautionsThatALastLineMayBeCutShort) {
    EXPECT_TRUE(mentions(cutOf(twoRates(), "arm,y\nA,yes\nB,").cautions.at(0), "cut short"));
    EXPECT_TRUE(cutOf(twoRates(), "arm,y\nA,yes\nB,\n").cautions.empty());
}

TEST(TableFile, HasItsChecksum) {
    // The first example of FIPS 180-2.
    EXPECT_EQ(parseTable("a.csv", "abc").sha256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(TableFile, ReportsProgressAndStopsWhenCancelled) {
    std::string text = "arm,y\n";
    for (int i = 0; i < 600'000; ++i)
        text += "A,yes\n";
    std::vector<double> fractions;
    Job job;
    job.onProgress = [&](double fraction) {
        fractions.push_back(fraction);
        job.cancelled = fraction > 0.5;
    };
    const JobScope scope(&job);
    EXPECT_THROW(parseTable("cut.csv", text), Cancelled);
    ASSERT_EQ(fractions.size(), 2U);
    EXPECT_LT(fractions.back(), 0.7);
}

TEST(Workbook, ReadsDatesInBothEpochs) {
    const Trial trial = sourced(2, twoRatesKeys, std::string(armKeys) + yesNoKeys + R"(, "entry": "entry")");
    const auto bookWith = [](const std::string& entry, bool from1904 = false) {
        return zipOf(workbookParts({{"Patients", twoPatients(entry)}}, from1904));
    };
    for (const std::string& book :
         {bookWith(R"(<c s="1"><v>46083</v></c>)"), bookWith(R"(<c s="2"><f>A1</f><v>46083.99</v></c>)"),
          bookWith(R"(<c s="1"><v>44621</v></c>)", true), bookWith(R"(<c t="d"><v>2026-03-02T08:00:00Z</v></c>)")}) {
        const Data data = cutOf(trial, book, {}, "cut.xlsx").data;
        EXPECT_EQ(data.imported->dayZero, "2026-03-02");
        EXPECT_EQ(data.events, (Size{1, 0}));
    }
    EXPECT_TRUE(mentions(refusalOfCut(trial, bookWith(R"(<c s="3"><v>46083</v></c>)")), "serial number"));
    EXPECT_TRUE(mentions(refusalOfCut(trial, bookWith("<c><f>A1</f></c>")), "never calculated"));
}

TEST(Workbook, FindsTheSheetOrAsksForIt) {
    const std::string notes = "<sheetData>" + sheetRow({"Read me"}) + sheetRow({"first"}) + "</sheetData>";
    const std::string sparse = R"(<sheetData><row r="3"><c r="B3" t="str"><v>arm</v></c><c r="AA3" t="str"><v>y</v></c>
        </row><row r="7"><c r="B7" t="str"><v>B</v></c><c r="AA7" t="s"><v>0</v></c></row></sheetData>)";
    EXPECT_EQ(cutOf(twoRates(), zipOf(workbookParts({{"Notes", notes}, {"Data", sparse}}))).data.events, (Size{0, 1}));
    const std::string both = zipOf(workbookParts({{"Old", twoPatients("")}, {"New", sparse}}));
    EXPECT_TRUE(mentions(refusalOfCut(twoRates(), both), "source.sheet is needed"));
    Trial trial = twoRates();
    trial.endpoints[0].source->sheet = " new";
    EXPECT_EQ(cutOf(trial, both).data.n, (Size{0, 1}));
    trial.endpoints[0].source->sheet = "Newer";
    EXPECT_TRUE(mentions(refusalOfCut(trial, both), "“Old” and “New”"));
}

TEST(Workbook, RefusesMergedCellsDamageAndBombs) {
    const auto refusalWith = [](const std::string& sheet) {
        return refusalOfCut(twoRates(), zipOf(workbookParts({{"Data", sheet}})));
    };
    EXPECT_TRUE(mentions(refusalWith(twoPatients("") + R"(<mergeCell ref="B2:B3"/>)"), "merged cells at row 2"));
    EXPECT_TRUE(mentions(refusalWith(twoPatients("") + "<row>"), "damaged"));
    EXPECT_TRUE(mentions(refusalWith(twoPatients(R"(<c t="s"><v>2</v></c>)")), "damaged"));
    EXPECT_TRUE(mentions(refusalWith(twoPatients("") + std::string(17 << 20, ' ')), "times its size"));
    const std::string book = zipOf(workbookParts({{"Data", twoPatients("")}}));
    for (std::size_t size = 1; size < book.size(); size += 7)
        EXPECT_TRUE(mentions(refusalOfCut(twoRates(), book.substr(0, size), {}, "cut.xlsx"), "damaged"));
}

TEST(PackageFile, GivesLabelsDatesAndMissingValues) {
    for (const Package package : packages) {
        SCOPED_TRACE(packageFileName(package));
        const Data data =
            cutOf(packageTrial(package), packageFile(package, 13), afterAll, packageFileName(package)).data;
        EXPECT_EQ(data.n, (Size{6, 6}));
        EXPECT_EQ(data.events, (Size{2, 2}));
        EXPECT_EQ(data.pending, (Size{1, 0}));
        EXPECT_EQ(data.imported->dayZero, "2026-03-02");
        EXPECT_EQ(data.imported->entry.back(), 12);
    }
}

TEST(PackageFile, IsMappedByLabelsRatherThanCodes) {
    const TableFile file = parseTable("cut.sav", packageFile(Package::Spss, 4));
    EXPECT_EQ(suggestArms(PatientTable(file.sheets[0], {}), 0, {"b", "a"}).values, (Codes{{"B"}, {"A"}}));
}

TEST(PackageFile, IsNeverReadInPart) {
    for (const Package package : packages) {
        // Nine rows of 24 bytes: no shorter transport file is a whole one, apart from that without rows.
        const std::string bytes = packageFile(package, 9);
        const Trial trial = packageTrial(package);
        for (std::size_t size = 0; size < bytes.size(); size += bytes.size() > 5000 ? 64 : 1) {
            const std::string refusal = refusalOf([&] {
                EXPECT_EQ(cutOf(trial, bytes.substr(0, size), afterAll, packageFileName(package)).data.imported->rows,
                          9)
                    << packageFileName(package) << " cut to " << size;
            });
            // A portable file ends with padding that holds nothing.
            EXPECT_TRUE(refusal != "(accepted)" || package == Package::SpssPortable)
                << packageFileName(package) << " cut to " << size;
        }
    }
    const std::string old = packageFile(Package::Stata, 9, 114);
    const Trial stata = packageTrial(Package::Stata);
    EXPECT_EQ(cutOf(stata, old, afterAll, "cut.dta").data.imported->rows, 9);
    EXPECT_TRUE(mentions(refusalOfCut(stata, old.substr(0, old.size() - 1), {}, "cut.dta"), "cut short"));
    const std::string one = packageFile(Package::SasTransport, 9);
    EXPECT_TRUE(mentions(refusalOfCut(packageTrial(Package::SasTransport), one + one.substr(240), {}, "cut.xpt"),
                         "2 data sets"));
}

/// Whatever the bytes, a table is refused or every row of it is accounted for.
void expectSoundUnderMutation(const Trial& trial, const std::string& name, const std::function<std::string()>& mutant,
                              int rounds) {
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
        try {
            const Data data = cutOf(trial, mutant(), "2099-12-31", name).data;
            EXPECT_EQ(data.n.total() + data.pending.total(), data.imported->rows) << name << " " << round;
        } catch (const Refusal&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 0) << name;
}

TEST(TableFile, SurvivesMutation) {
    std::mt19937 random(6);
    const auto mutated = [&](std::string bytes) {
        for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
            const std::size_t at = random() % bytes.size();
            const unsigned kind = random() % 6;
            if (kind == 0)
                bytes.erase(at, std::min<std::size_t>(random() % 8, bytes.size() - 1));
            else if (kind == 1)
                bytes.insert(at, bytes.substr(random() % bytes.size(), random() % 16));
            else
                bytes[at] = kind == 2 ? "\",;\n\r<>09/"[random() % 10] : static_cast<char>(random());
        }
        return bytes;
    };
    const Trial dated =
        sourced(2, twoRatesKeys, std::string(armKeys) + yesNoKeys + R"(, "entry": "entry", "window": 0)");
    const std::string text = "Title\narm,y,entry\nA,yes,28/02/2026\n\"B\",no,2 Mar 2026\nA,NA,2026-03-04\n";
    expectSoundUnderMutation(dated, "cut.csv", [&] { return mutated(text); }, 2000);
    const auto parts = workbookParts({{"Data", twoPatients(R"(<c r="C2" s="1"><v>46083</v></c>)")}});
    const std::string book = zipOf(parts);
    expectSoundUnderMutation(dated, "cut.xlsx", [&] { return mutated(book); }, 500);
    const auto withMutatedPart = [&] {
        auto changed = parts;
        std::string& part = std::next(changed.begin(), static_cast<int>(random() % changed.size()))->second;
        part = mutated(part);
        return zipOf(changed);
    };
    expectSoundUnderMutation(dated, "cut.xlsx", withMutatedPart, 300);
    for (const Package package : packages) {
        const std::string bytes = packageFile(package, 9);
        expectSoundUnderMutation(packageTrial(package), packageFileName(package), [&] { return mutated(bytes); }, 300);
    }
}

} // namespace
} // namespace midcourse
