#include "core/files/trial_file.h"
#include "tests/ui/driver.h"
#include "ui/import/log_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QTest>
#include <gtest/gtest.h>

namespace midcourse {
namespace {

/// Each word replaces a cell, and Enter follows it.
void typeCells(QDialog& dialog, const QStringList& words) {
    dialog.activateWindow();
    named(dialog, "Patients")->setFocus();
    for (const QString& word : words) {
        for (const QChar letter : word)
            QTest::keyClick(dialog.focusWidget(), letter.toLatin1());
        QTest::keyClick(dialog.focusWidget(), Qt::Key_Return);
        settle();
    }
}

TEST(LogDialog, TakesKeysAndPastedCellsAndFormsTheLookThatIsDue) {
    Document document(parseTrial(R"({"format": 2, "arms": ["Drug", "Placebo"], "endpoints": [{"name": "Response",
        "type": "binary", "measure": "difference", "plan": [[2, 2], [5, 5]],
        "priors": [{"name": "Flat", "arms": [{"beta": [1, 1]}, {"beta": [1, 1]}]}]}]})"),
                      Document::Origin::Example);
    withDialogs([&] { editLog(document, nullptr); }, {[](QDialog& dialog) {
                    typeCells(dialog, {"d", "y", "p", "n", "d", ""});
                    EXPECT_NE(visibleText(dialog).find("3 patients in the log. The next look needs 2 more patients."),
                              std::string::npos);
                    QApplication::clipboard()->setText("Placebo\tyes\r\nDrug\tno\r\n");
                    click(dialog, "Paste");
                    settle();
                    EXPECT_NE(visibleText(dialog).find("Row 4, Entered"), std::string::npos);
                    EXPECT_FALSE(named(dialog, "Keep the log")->isEnabled());
                    click(dialog, "Remove the patient");
                    click(dialog, "Remove the patient");
                    QApplication::clipboard()->setText("7\t2 March 2026\tPlacebo\tyes\r\n8\t2026-03-03\tDrug\tno\r\n");
                    click(dialog, "Paste");
                    click(dialog, "Keep the log");
                    settle();
                }});
    ASSERT_EQ(document.trial().looks.size(), 1U);
    const Data& data = document.trial().looks[0].data.at("Response");
    EXPECT_EQ(data.n, (Size{2, 2}));
    EXPECT_EQ(data.events, (Size{1, 1}));
    EXPECT_EQ(data.pending, (Size{1, 0}));
    EXPECT_EQ(document.trial().log.at(2).patient, "3");
    document.undoStack().undo();
    EXPECT_TRUE(document.trial().log.empty());
}

} // namespace
} // namespace midcourse
