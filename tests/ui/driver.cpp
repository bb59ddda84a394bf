#include "tests/ui/driver.h"

#include "core/report/plain_text.h"
#include "ui/document/runner.h"
#include "ui/plan/sentence_view.h"

#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QSettings>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QtTest/qtestkeyboard.h>

namespace midcourse {
namespace {

QString plain(QString text) {
    return text.remove('&').remove(u'…');
}

QWidget* find(const QWidget& root, const QString& name) {
    QWidget* found = nullptr;
    for (QWidget* widget : shown<QWidget>(root)) {
        const auto* button = qobject_cast<QAbstractButton*>(widget);
        const bool matches = widget->accessibleName() == name || (button && plain(button->text()) == plain(name));
        // A card may share its name with a control, and the control is what a user works.
        const auto rank = [&](const QWidget* each) {
            return std::pair(each->focusPolicy() != Qt::NoFocus, each->accessibleName() == name);
        };
        if (matches && (!found || rank(found) < rank(widget)))
            found = widget;
    }
    return found;
}

[[noreturn]] void missing(const QString& what) {
    throw std::runtime_error("nothing is shown as " + what.toStdString());
}

} // namespace

void isolateApplication() {
    static const QTemporaryDir home;
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, home.path());
#ifdef Q_OS_LINUX
    qputenv("XDG_DATA_HOME", home.path().toLocal8Bit());
#else
    QStandardPaths::setTestModeEnabled(true);
#endif
}

QStringList examplePaths() {
    QStringList paths;
    for (const QFileInfo& file : QDir(":/examples").entryInfoList(QDir::Files, QDir::Name))
        paths.append(file.filePath());
    return paths;
}

QWidget* named(const QWidget& root, const QString& name) {
    QCoreApplication::processEvents();
    QWidget* found = find(root, name);
    if (!found)
        missing(name);
    return found;
}

bool isShown(const QWidget& root, const QString& name) {
    QCoreApplication::processEvents();
    return find(root, name) != nullptr;
}

void type(const QWidget& root, const QString& name, const QString& text) {
    QWidget* field = named(root, name);
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    if (text.isEmpty())
        QTest::keyClick(field, Qt::Key_Delete);
    for (const QChar letter : text)
        QTest::sendKeyEvent(QTest::Click, field, Qt::Key_unknown, QString(letter), Qt::NoModifier);
}

void choose(const QWidget& root, const QString& name, const QString& option) {
    auto* box = qobject_cast<QComboBox*>(named(root, name));
    const int index = box ? box->findText(option, Qt::MatchContains) : -1;
    if (index < 0)
        missing(name + ": " + option);
    box->setCurrentIndex(index);
}

void click(const QWidget& root, const QString& name) {
    auto* button = qobject_cast<QAbstractButton*>(named(root, name));
    if (!button || !button->isEnabled())
        missing("an enabled button " + name);
    button->click();
    QCoreApplication::processEvents();
}

void edit(const QWidget& root, const QString& phrase) {
    if (!dynamic_cast<Phrase&>(*named(root, "Edit " + phrase.toLower())).open)
        click(root, "Edit " + phrase.toLower());
}

void retype(const QWidget& root, const QString& phrase, const QString& text) {
    edit(root, phrase);
    type(root, phrase, text);
}

void trigger(const QWidget& root, const QString& text) {
    for (QMenu* menu : root.findChildren<QMenu*>()) {
        emit menu->aboutToShow();
        for (QAction* action : menu->actions())
            if (plain(action->text()).startsWith(text) && action->isEnabled() && !action->menu())
                return action->trigger();
    }
    missing("a menu item " + text);
}

void settle() {
    do
        QCoreApplication::processEvents(Runner::anyBusy() ? QEventLoop::WaitForMoreEvents : QEventLoop::AllEvents);
    while (Runner::anyBusy());
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    QCoreApplication::processEvents();
}

void withDialogs(const std::function<void()>& open, const std::vector<std::function<void(QDialog&)>>& steps) {
    std::size_t next = 0;
    std::string failure;
    std::vector<QDialog*> working;
    QObject scope;
    // Each check has a timer of its own, because a step may itself wait on a further dialog.
    std::function<void()> check = [&] {
        QTimer::singleShot(2, &scope, check);
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (!dialog || std::ranges::count(working, dialog) > 0)
            return;
        working.push_back(dialog);
        try {
            if (next == steps.size())
                throw std::runtime_error("an unexpected dialog says: " + visibleText(*dialog));
            steps[next++](*dialog);
            if (dialog->isVisible())
                throw std::runtime_error("a dialog stayed open, saying: " + visibleText(*dialog));
        } catch (const std::exception& error) {
            failure = error.what();
            dialog->done(QDialog::Rejected);
        }
        working.pop_back();
    };
    QTimer::singleShot(0, &scope, check);
    open();
    if (!failure.empty() || next < steps.size())
        throw std::runtime_error(failure.empty() ? "an expected dialog did not open" : failure);
}

std::function<void(QDialog&)> choosingFile(const QString& path) {
    return [path](QDialog& dialog) {
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
        dialog.accept();
    };
}

std::string visibleText(const QWidget& root) {
    std::string text;
    for (const QLabel* label : shown<QLabel>(root))
        text += label->text().toStdString() + "\n";
    for (const SentenceView* sentence : shown<SentenceView>(root))
        text += sentence->sentence().text() + "\n";
    for (const SectionCard* each : shown<SectionCard>(root))
        text += sectionText(each->section());
    return text;
}

SectionCard& card(const QWidget& root, const QString& id) {
    for (SectionCard* each : shown<SectionCard>(root))
        if (each->objectName() == id)
            return *each;
    missing("the card " + id);
}

std::string advice(const QWidget& root) {
    settle();
    const auto banners = shown<AdviceBanner>(root);
    return banners.empty()            ? "(none)"
           : banners.front()->stale() ? "(stale)"
                                      : banners.front()->verdict().overall.headline;
}

} // namespace midcourse
