#pragma once

#include "ui/main_window.h"
#include "ui/widgets/advice_banner.h"
#include "ui/widgets/section_card.h"

#include <QDialog>

// Works the real widgets as a user would, finding them by the names that a screen reader announces.
namespace midcourse {

/// Call before making the QApplication: no display is needed, and no setting of the user's is touched.
void isolateApplication();

QStringList examplePaths();

/// The visible widget with this accessible name or button text. Throws if there is none.
QWidget* named(const QWidget& root, const QString& name);
bool isShown(const QWidget& root, const QString& name);

template <class Kind>
std::vector<Kind*> shown(const QWidget& root) {
    std::vector<Kind*> found;
    for (QWidget* widget : root.findChildren<QWidget*>())
        if (auto* kind = dynamic_cast<Kind*>(widget); kind && widget->isVisible())
            found.push_back(kind);
    return found;
}

/// Replaces a field's text, key by key.
void type(const QWidget& root, const QString& name, const QString& text);
void choose(const QWidget& root, const QString& name, const QString& option);
void click(const QWidget& root, const QString& name);
/// Opens the editor of one of the Plan page's phrases.
void edit(const QWidget& root, const QString& phrase);
/// Does so, and types in the field that has the phrase's name.
void retype(const QWidget& root, const QString& phrase, const QString& text);
/// Triggers the menu item whose text, without its & and its ellipsis, begins like this.
void trigger(const QWidget& root, const QString& text);

/// Runs events until no job is left.
void settle();
/// Does `open`, which must open modal dialogs, and works each with the next of `steps`. A step must close its dialog.
void withDialogs(const std::function<void()>& open, const std::vector<std::function<void(QDialog&)>>& steps);
/// A step that answers a file dialog.
std::function<void(QDialog&)> choosingFile(const QString& path);

/// Everything that the visible labels, sentences and cards say.
std::string visibleText(const QWidget& root);
/// Throws if no such card is shown.
SectionCard& card(const QWidget& root, const QString& id);
std::string advice(const QWidget& root);

} // namespace midcourse
