#include "ui/dialogs/file_dialogs.h"

#include "ui/widgets/basics.h"

#include <QFileInfo>
#include <QLocale>
#include <QMessageBox>

namespace midcourse {

std::optional<Recovery::Abandoned> askToRecover(const QString& path, QWidget* parent) {
    for (const Recovery::Abandoned& work : Recovery::abandoned()) {
        if (work.original != path)
            continue;
        QMessageBox box(QMessageBox::Question, "Midcourse",
                        "Midcourse ended before your changes to " + QFileInfo(path).fileName() +
                            " were saved. A copy of them was kept on " +
                            QLocale().toString(work.time, "d MMMM yyyy 'at' HH:mm") + "." +
                            (work.originalIsUnchanged()
                                 ? ""
                                 : "\n\nThe file has changed since, so the copy would open as a separate trial."),
                        QMessageBox::NoButton, parent);
        box.setTextFormat(Qt::PlainText);
        QPushButton* recover = box.addButton("&Recover the changes", QMessageBox::AcceptRole);
        const QPushButton* discard = box.addButton("&Delete the copy", QMessageBox::DestructiveRole);
        box.setEscapeButton(box.addButton("&Not now", QMessageBox::RejectRole));
        box.setDefaultButton(recover);
        box.exec();
        if (box.clickedButton() == recover)
            return work;
        if (box.clickedButton() == discard)
            Recovery::remove(work.copy);
    }
    return std::nullopt;
}

void askToTakeOver(Document& document, QWidget* parent) {
    QMessageBox box(QMessageBox::Warning, "Midcourse",
                    qt("This file is marked as open " + document.openElsewhere().value() +
                       ". A crash can leave that mark behind.\n\nTake the file over only if nobody is working on it "
                       "there. Otherwise, whoever saves second will have to save under another name."),
                    QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* takeOver = box.addButton("&Take over", QMessageBox::AcceptRole);
    box.setDefaultButton(QMessageBox::Cancel);
    box.exec();
    try {
        if (box.clickedButton() == takeOver)
            document.takeOver();
    } catch (const Refusal& refusal) {
        showFailure(parent, "The file was not taken over.", refusal.what());
    }
}

} // namespace midcourse
