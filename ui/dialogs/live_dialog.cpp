#include "ui/dialogs/live_dialog.h"

#include "ui/forms/typed_numbers.h"

#include <QGuiApplication>
#include <QScrollArea>

namespace midcourse {

LiveDialog::LiveDialog(QWidget* parent, const QString& title, const QString& acceptText)
    : QDialog(parent), rows(new QFormLayout), runner(nullptr), grid_(new SectionGrid),
      message_(new Text({}, Text::Body, Tone::Harm)), accept_(primary(button(acceptText, [this] { accept(); }))) {
    setWindowTitle(title);
    auto* card = new Card(title);
    card->setMinimumWidth(400);
    card->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    questions = new QVBoxLayout;
    questions->addLayout(rows);
    card->body()->addLayout(questions);
    card->body()->addWidget(message_);
    card->body()->addStretch(1);
    accept_->setDefault(true);
    grid_->onCardAdded = [](SectionCard& added) { added.setLeastPlotHeight(180); };
    auto* layout = new QVBoxLayout(this);
    auto* top = row({card, scrolling(grid_)});
    top->setStretch(1, 1);
    layout->addLayout(top, 1);
    layout->addLayout(row({progressOf(runner, true), nullptr, button("Close", [this] { reject(); }), accept_}));
    connect(&runner, &Runner::failed, this, &LiveDialog::fail);
    resize(1120, 580);
}

void LiveDialog::showEvent(QShowEvent* event) {
    QDialog::showEvent(event);
    if (focusWidget() && !qobject_cast<QPushButton*>(focusWidget()))
        return;
    for (int i = 0; i < rows->count(); ++i)
        if (QWidget* field = rows->itemAt(i)->widget();
            field && field->isVisible() && (field->focusPolicy() & Qt::TabFocus))
            return field->setFocus();
}

void LiveDialog::recompute() {
    // The click on the button may itself have ended an edit, and then counts once the result stands.
    clicked_ = accept_->underMouse() && QGuiApplication::mouseButtons().testFlag(Qt::LeftButton);
    accept_->setEnabled(false);
    grid_->markStale();
    message_->say({});
    try {
        start();
    } catch (const Unreadable& reason) {
        runner.cancel();
        fail(reason.what());
    }
}

void LiveDialog::present(const std::vector<Section>& sections, bool acceptable) {
    grid_->setSections(sections);
    accept_->setEnabled(acceptable);
    if (acceptable && std::exchange(clicked_, false))
        accept();
}

void LiveDialog::fail(const QString& reason) {
    message_->say(qt(capitalised(reason.toStdString())));
    grid_->markStale(true);
}

void nameRow(QFormLayout& rows, QWidget* field, const QString& label) {
    static_cast<QLabel*>(rows.labelForField(field))->setText(label);
    field->setAccessibleName(label);
}

} // namespace midcourse
