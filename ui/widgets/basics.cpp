#include "ui/widgets/basics.h"

#include "ui/document/runner.h"

#include <QApplication>
#include <QEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QPainter>
#include <QProgressBar>
#include <QRegularExpression>
#include <QScrollArea>
#include <QSettings>
#include <QTimer>

namespace midcourse {

Text::Text(const QString& text, Role role, Tone tone) : tone_(tone) {
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setText(role == Caption ? text.toUpper() : text);
    constexpr std::array factors{1.0, 0.9, 0.85, 1.13, 1.7};
    if (role != Body)
        setFont(scaledFont(font(), factors[role], role >= Caption));
    setTone(role == Caption || (role == Small && tone == Tone::Plain) ? Tone::Muted : tone);
}

void Text::setTone(Tone tone) {
    tone_ = tone;
    QPalette colours = palette();
    if (colours.color(QPalette::Active, QPalette::WindowText) == Theme::screen().of(tone))
        return;
    colours.setColor(QPalette::WindowText, Theme::screen().of(tone));
    colours.setColor(QPalette::Text, Theme::screen().of(tone));
    setPalette(colours);
}

void Text::say(const QString& text) {
    setText(text);
    if (text.isEmpty() || parentWidget())
        setVisible(!text.isEmpty());
}

bool Text::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        setTone(tone_);
    return QLabel::event(event);
}

void Text::paintEvent(QPaintEvent* event) {
    if (wordWrap() || fontMetrics().horizontalAdvance(text()) <= width() + 1)
        return QLabel::paintEvent(event);
    QPainter(this).drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, width()));
}

Text* word(const QString& text, Text::Role role, Tone tone) {
    auto* label = new Text(text, role, tone);
    label->setWordWrap(false);
    return label;
}

Card::Card(const QString& title) : body_(new QVBoxLayout(this)) {
    body_->setContentsMargins(14, 10, 14, 10);
    body_->setSpacing(6);
    setAccessibleName(title);
    if (!title.isEmpty())
        body_->addWidget(new Text(title, Text::Title));
}

void Card::setTone(std::optional<Tone> tone, bool urgent) {
    if (tone_ != tone || urgent_ != urgent)
        update();
    tone_ = tone;
    urgent_ = urgent;
}

void Card::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme = Theme::screen();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double edge = urgent_ ? 1.5 : 0.5;
    painter.setPen(QPen(tone_ ? theme.wash(*tone_, urgent_ ? 1 : 0.4) : theme.border, 2 * edge));
    painter.setBrush(tone_ ? theme.wash(*tone_, urgent_ ? 0.16 : 0.09) : theme.card);
    painter.drawRoundedRect(QRectF(rect()).adjusted(edge, edge, -edge, -edge), 6, 6);
}

Veil::Veil(QWidget* covered) : QWidget(covered) {
    hide();
    covered->installEventFilter(this);
}

void Veil::lower(bool atOnce) {
    stale_ = true;
    if (atOnce) {
        setGeometry(parentWidget()->rect());
        raise();
        show();
    } else if (timer_ == 0) {
        timer_ = startTimer(100);
    }
}

void Veil::lift() {
    stale_ = false;
    if (timer_ != 0)
        killTimer(std::exchange(timer_, 0));
    hide();
}

void Veil::timerEvent(QTimerEvent* /*event*/) {
    killTimer(std::exchange(timer_, 0));
    lower(true);
}

bool Veil::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize)
        setGeometry(parentWidget()->rect());
    return false;
}

void Veil::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme = Theme::screen();
    QColor haze = theme.page;
    haze.setAlphaF(0.82F);
    QPainter painter(this);
    painter.fillRect(rect(), haze);
    painter.setPen(theme.of(Tone::Muted));
    painter.setFont(scaledFont(font(), 1, true));
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, text_);
}

void Veil::say(const QString& text) {
    text_ = text;
    update();
}

QPushButton* button(const QString& text, const std::function<void()>& action) {
    auto* button = new QPushButton(text);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, action);
    return button;
}

QPushButton* primary(QPushButton* button) {
    button->setStyleSheet("QPushButton { background: #0072b2; color: white; font-weight: bold; border: 2px solid "
                          "#0072b2; border-radius: 5px; padding: 3px 14px; }"
                          "QPushButton:hover, QPushButton:pressed { background: #005f95; }"
                          "QPushButton:focus { border-color: #56b4e9; }"
                          "QPushButton:disabled { background: #97a3b0; border-color: #97a3b0; }");
    return button;
}

QString literal(const std::string& text) {
    return qt(text).replace('&', "&&");
}

QHBoxLayout* row(const std::vector<QWidget*>& widgets) {
    auto* layout = new QHBoxLayout;
    layout->setContentsMargins({});
    layout->setSpacing(8);
    for (QWidget* widget : widgets)
        widget ? layout->addWidget(widget) : layout->addStretch(1);
    return layout;
}

QScrollArea* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setWidget(content);
    area->setFocusPolicy(Qt::NoFocus);
    area->viewport()->setAutoFillBackground(false);
    content->setAutoFillBackground(false);
    return area;
}

QWidget* progressOf(Runner& runner, bool cancellable) {
    auto* panel = new QWidget;
    auto* bar = new QProgressBar;
    bar->setAccessibleName("Progress");
    bar->setTextVisible(false);
    bar->setFixedSize(110, 8);
    panel->setLayout(row({word("Computing", Text::Small), bar}));
    if (cancellable)
        panel->layout()->addWidget(button("Cancel", [&runner] {
            runner.cancel();
            emit runner.failed("Cancelled. Change an entry to search again.");
        }));
    panel->hide();
    auto* delay = new QTimer(panel);
    delay->setSingleShot(true);
    QObject::connect(delay, &QTimer::timeout, panel, &QWidget::show);
    QObject::connect(&runner, &Runner::started, panel, [=] {
        bar->setRange(0, 0);
        delay->start(200);
    });
    QObject::connect(&runner, &Runner::progressed, panel, [=](double fraction) {
        bar->setRange(0, 100);
        bar->setValue(static_cast<int>(100 * fraction));
    });
    QObject::connect(&runner, &Runner::stopped, panel, [=] {
        delay->stop();
        panel->hide();
    });
    return panel;
}

void showFailure(QWidget* parent, const QString& what, const QString& why) {
    QMessageBox box(QMessageBox::Warning, "Midcourse", what + "\n\n" + why, QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
}

QString askSavePath(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
                    const QString& ending) {
    QFileDialog dialog(parent, title, QSettings().value("folder", QDir::homePath()).toString(), filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    dialog.selectFile(QString(suggestion).replace(QRegularExpression(R"([\\/:*?"<>|]+)"), " ").simplified() + "." +
                      ending);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    QSettings().setValue("folder", dialog.directory().path());
    return dialog.selectedFiles().front();
}

} // namespace midcourse
