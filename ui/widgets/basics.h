#pragma once

#include "ui/theme.h"

#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include <functional>

class QScrollArea;

namespace midcourse {

class Runner;

/// Plain text in a tone, whatever characters it holds.
class Text : public QLabel {
public:
    enum Role { Body, Small, Caption, Title, Display };

    explicit Text(const QString& text = {}, Role role = Body, Tone tone = Tone::Plain);
    void setTone(Tone tone);
    /// Hides the label while it has no text.
    void say(const QString& text);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Tone tone_;
};

/// Text that stays on one line and does not wrap.
Text* word(const QString& text, Text::Role role = Text::Body, Tone tone = Tone::Plain);

/// A rounded panel, tinted if it has a tone.
class Card : public QWidget {
public:
    explicit Card(const QString& title = {});
    /// An urgent card has a heavy border.
    void setTone(std::optional<Tone> tone, bool urgent = false);
    QVBoxLayout* body() const { return body_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QVBoxLayout* body_;
    std::optional<Tone> tone_;
    bool urgent_ = false;
};

/// Dims the widget that it covers while that shows results which no longer hold.
class Veil : public QWidget {
public:
    explicit Veil(QWidget* covered);
    /// A short delay spares the flicker of results that arrive at once.
    void lower(bool atOnce);
    void lift();
    bool stale() const { return stale_; }
    void say(const QString& text);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void timerEvent(QTimerEvent* event) override;

private:
    QString text_ = "Not up to date";
    bool stale_ = false;
    int timer_ = 0;
};

QPushButton* button(const QString& text, const std::function<void()>& action);
/// The one button that a page or dialog leads to.
QPushButton* primary(QPushButton* button);
/// A user's text for a button, tab or menu, where & would mark a shortcut.
QString literal(const std::string& text);
/// Null items become stretches.
QHBoxLayout* row(const std::vector<QWidget*>& widgets);
QScrollArea* scrolling(QWidget* content);
/// A progress bar that shows once the runner has been busy for a moment, with a Cancel button if asked.
QWidget* progressOf(Runner& runner, bool cancellable = false);
void showFailure(QWidget* parent, const QString& what, const QString& why);
/// Asks where to save, and adds `ending` if the name has none. Empty if the user cancels.
QString askSavePath(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
                    const QString& ending);

} // namespace midcourse
