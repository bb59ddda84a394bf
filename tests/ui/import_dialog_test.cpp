#include "core/files/disk.h"
#include "core/files/trial_file.h"
#include "tests/ui/driver.h"
#include "ui/import/import_dialog.h"

#include <QTemporaryDir>
#include <gtest/gtest.h>

namespace midcourse {
namespace {

class ImportDialog : public testing::Test {
protected:
    /// Opens a file with this text, and works the dialog once it has been read.
    void open(const std::string& text, const std::function<void(QDialog&)>& work) {
        const QString path = folder_.filePath("cut.csv");
        writeFile(path, text);
        withDialogs([&] { importTables(document, nullptr, {path}); }, {[&](QDialog& dialog) {
                        settle();
                        work(dialog);
                    }});
    }
    void openFolder(const std::map<QString, std::string>& files, const std::function<void(QDialog&)>& work) {
        for (const auto& [name, text] : files)
            writeFile(folder_.filePath(name), text);
        withDialogs([&] { importTables(document, nullptr, {folder_.path()}); }, {[&](QDialog& dialog) {
                        settle();
                        work(dialog);
                    }});
    }
    static bool says(const QDialog& dialog, const std::string& part) {
        settle();
        return visibleText(dialog).find(part) != std::string::npos;
    }
    static bool mayAdd(const QDialog& dialog) {
        settle();
        return named(dialog, "Add the look")->isEnabled();
    }
    static void confirmAndAdd(const QDialog& dialog) {
        EXPECT_FALSE(mayAdd(dialog));
        click(dialog, "I have checked that");
        click(dialog, "Add the look");
    }
    const Data& data(std::size_t look) const { return document.trial().looks.at(look).data.at("Response"); }

    Document document{parseTrial(R"({"format": 1, "arms": ["Drug", "Placebo"], "endpoints": [{"name": "Response",
        "type": "binary", "measure": "difference",
        "priors": [{"name": "Flat", "arms": [{"beta": [1, 1]}, {"beta": [1, 1]}]}]}]})"),
                      Document::Origin::Example};

private:
    QTemporaryDir folder_;
};

TEST_F(ImportDialog, MapsByPickingAndThenTakesOneStep) {
    const std::string first = "who,group,result,site\n1,<b>x,1,Oslo\n2,y,2,Oslo\n3,z,2,Oslo\n4,y,1,Rome\n5,y,,Oslo\n";
    open(first, [](QDialog& dialog) {
        EXPECT_TRUE(says(dialog, "stands for “Drug”"));
        choose(dialog, "Value of Drug", "<b>x");
        choose(dialog, "Value of Placebo", "y (3 rows)");
        choose(dialog, "Outcome", "result");
        choose(dialog, "Meaning of “1”", "The event");
        choose(dialog, "Meaning of “2”", "No event");
        EXPECT_TRUE(says(dialog, "Row 4 has “z” in “group”"));
        click(dialog, "Leave out the other arms");
        settle();
        EXPECT_EQ(named(dialog, "Leave out the other arms")->nextInFocusChain(), named(dialog, "Outcome"));
        choose(dialog, "Filter 1", "site");
        click(dialog, "Oslo (4 rows)");
        EXPECT_TRUE(says(dialog, "the event is “1” in “result”; Drug is “<b>x” and Placebo is “y” in “group”."));
        confirmAndAdd(dialog);
    });
    EXPECT_EQ(data(0).n, (Size{1, 1}));
    EXPECT_EQ(data(0).events, (Size{1, 0}));
    EXPECT_EQ(data(0).pending, (Size{0, 1}));
    EXPECT_EQ(data(0).imported->filteredOut, 2);
    const Trial mapped = document.trial();

    open("WHO;GROUP;RESULT;SITE\n1;<b>x;2;Oslo\n2;y;2;Oslo\n5;y;2;Oslo\n", [](QDialog& dialog) {
        EXPECT_TRUE(says(dialog, "events in “Drug” has fallen from 1 to 0"));
        EXPECT_TRUE(says(dialog, "1 event that “Look 1” had"));
        EXPECT_FALSE(isShown(dialog, "I have checked that"));
        click(dialog, "Add the look");
    });
    EXPECT_EQ(data(1).n, (Size{1, 2}));
    EXPECT_EQ(document.trial().endpoints, mapped.endpoints);
    document.undoStack().undo();
    EXPECT_EQ(document.trial(), mapped);
}

TEST_F(ImportDialog, ReadsEveryEndpointThatWasMappedInOneFileAndAgainAtTheNextCut) {
    document.edit("Add an endpoint", [](Trial& trial) {
        trial.endpoints.push_back(trial.endpoints.front());
        trial.endpoints.back().name = "Rash";
    });
    const std::string first = "id,arm,healed,skin\n1,Drug,yes,no\n2,Placebo,no,no\n3,Drug,yes,yes\n";
    open(first, [](QDialog& dialog) {
        choose(dialog, "Outcome", "skin");
        choose(dialog, "Outcome", "healed");
        choose(dialog, "Endpoint", "Rash");
        settle();
        choose(dialog, "Outcome", "skin");
        EXPECT_TRUE(says(dialog, "for Response, the event is “yes” in “healed”"));
        confirmAndAdd(dialog);
    });
    open(first + "4,Placebo,no,yes\n", [](QDialog& dialog) {
        ASSERT_TRUE(mayAdd(dialog));
        click(dialog, "Add the look");
    });
    EXPECT_EQ(data(0).events, (Size{2, 0}));
    EXPECT_EQ(document.trial().looks.at(0).data.at("Rash").events, (Size{1, 0}));
    EXPECT_EQ(document.trial().looks.at(1).data.at("Rash").events, (Size{1, 1}));
}

TEST_F(ImportDialog, AsksAgainWhenTheMeaningChangesAndForTheWindow) {
    open("USUBJID,TRT01P,RANDDT,AVALC\n1,Placebo,2026-01-01,Y\n2,Drug,2026-01-20,Y\n3,Drug,2026-01-02,N\n",
         [](QDialog& dialog) {
             click(dialog, "I have checked that");
             EXPECT_TRUE(mayAdd(dialog));
             choose(dialog, "Meaning of “N”", "The event");
             choose(dialog, "Meaning of “Y”", "No event");
             type(dialog, "Cut-off date", "2026-01-25");
             EXPECT_TRUE(says(dialog, "The outcome window is needed"));
             type(dialog, "Outcome window", "14");
             confirmAndAdd(dialog);
         });
    EXPECT_EQ(data(0).events, (Size{1, 0}));
    EXPECT_EQ(data(0).pending, (Size{1, 0}));
    EXPECT_EQ(document.trial().looks[0].date, "2026-01-25");
}

TEST_F(ImportDialog, AsksInWordsAndKeepsTheAnswers) {
    open("id,arm,response,entry,note\n1,Drug,yes,02/03/2026,Succ\xE8s\n2,Placebo,UNK,03/03/2026,\n3,Placebo,no,04/03/"
         "2026,\n",
         [](QDialog& dialog) {
             click(dialog, "“Succès”: Western European (Windows-1252)");
             settle();
             type(dialog, "Cut-off date", "2026-03-03");
             type(dialog, "Outcome window", "0");
             for (const char* answer : {"“UNK” means no result", "2 March 2026 (day first)"}) {
                 EXPECT_FALSE(mayAdd(dialog));
                 EXPECT_FALSE(says(dialog, "source."));
                 click(dialog, answer);
             }
             confirmAndAdd(dialog);
         });
    EXPECT_EQ(data(0).pending, (Size{0, 1}));
    EXPECT_EQ(data(0).imported->enteredLater, 1);
    EXPECT_EQ(document.trial().endpoints[0].source->encoding, "windows-1252");
}

TEST_F(ImportDialog, TakesTheNextCutOfAFolderWithOnlyItsDate) {
    const std::map<QString, std::string> files{
        {"adsl.csv",
         "USUBJID,TRT01P,TRTSDT,AGE\n1,Drug,2026-01-01,50\n2,Placebo,2026-01-02,60\n3,Drug,2026-02-01,70\n"},
        {"adrs.csv", "USUBJID,AVALC\n1,Y\n2,N\n3,N\n"}};
    openFolder(files, [](QDialog& dialog) {
        type(dialog, "Cut-off date", "2026-01-20");
        choose(dialog, "Mapping of", "Response");
        type(dialog, "Outcome window", "14");
        confirmAndAdd(dialog);
    });
    const Trial mapped = document.trial();
    EXPECT_EQ(mapped.subjects->numbers, std::vector<std::string>{"AGE"});
    openFolder(files, [](QDialog& dialog) {
        type(dialog, "Cut-off date", "2026-01-20");
        EXPECT_TRUE(says(dialog, "already been read"));
        EXPECT_FALSE(says(dialog, "--"));
        type(dialog, "Cut-off date", "2026-03-01");
        EXPECT_TRUE(says(dialog, "What has changed since the last cut"));
        click(dialog, "Add the look");
    });
    EXPECT_EQ(data(1).n, (Size{2, 1}));
    EXPECT_EQ(document.trial().endpoints, mapped.endpoints);
    EXPECT_EQ(document.trial().subjects, mapped.subjects);
}

TEST_F(ImportDialog, LeavesTheTrialAsItWasOnFailureOrCancel) {
    open("arm,response\nDrug,\"yes\n", [](QDialog& dialog) {
        EXPECT_TRUE(says(dialog, "cut short"));
        EXPECT_FALSE(mayAdd(dialog));
        click(dialog, "Cancel");
    });
    open("arm,response\nDrug,yes\nPlacebo,no\n", [](QDialog& dialog) {
        click(dialog, "I have checked that");
        click(dialog, "Cancel");
    });
    EXPECT_EQ(document.undoStack().count(), 0);
}

} // namespace
} // namespace midcourse
