#include "tests/ui/random_work.h"

#include "tests/ui/driver.h"
#include "ui/plan/popover.h"
#include "ui/widgets/tabs.h"

#include <QRegularExpression>
#include <QtTest/qtestkeyboard.h>

namespace midcourse {

void workAtRandom(MainWindow& window, boost::random::mt19937& engine) {
    const auto pick = [&](const auto& items) { return items[engine() % items.size()]; };
    const unsigned choice = engine() % 20;
    const auto editors = shown<Popover>(window);
    const auto controls = shown<QWidget>(
        editors.empty() || engine() % 4 == 0 ? static_cast<QWidget&>(*window.workspace()) : *editors.front());
    QWidget* control = pick(controls);
    for (int tries = 0; tries < 50 && !(control->isEnabled() && (control->focusPolicy() & Qt::TabFocus)); ++tries)
        control = pick(controls);
    if (choice == 0) {
        window.workspace()->showPage(static_cast<int>(engine() % Workspace::pageTitles().size()));
    } else if (choice <= 3 || (choice <= 12 && !window.workspace()->document().valid())) {
        choice == 1 ? window.workspace()->document().undoStack().redo()
                    : window.workspace()->document().undoStack().undo();
    } else if (auto* box = qobject_cast<QComboBox*>(control); box && box->count() > 0) {
        box->setCurrentIndex(static_cast<int>(engine() % box->count()));
    } else if (auto* tabs = dynamic_cast<Tabs*>(control)) {
        tabs->setCurrentIndex(static_cast<int>(engine() % tabs->count()));
    } else if (auto* button = qobject_cast<QAbstractButton*>(control)) {
        const bool opensPrior = button->accessibleName().contains(QRegularExpression("^Edit prior \\d+$"));
        if (!opensPrior && !button->text().endsWith("…") &&
            !QStringList{"Present", "Export figure", "⋯"}.contains(button->text()))
            button->click();
    } else if (qobject_cast<QLineEdit*>(control) || qobject_cast<QAbstractSpinBox*>(control)) {
        QTest::keyClick(control, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(control, pick(std::vector<QString>{"0", "1", "7", "30", "99.9", "0.5", "-3", "x", " ", "5, 40",
                                                            "12 to 30 by 6"}));
    }
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

} // namespace midcourse
