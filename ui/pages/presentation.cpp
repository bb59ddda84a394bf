#include "ui/pages/presentation.h"

#include "core/files/arm_letters.h"
#include "ui/reports/slide_pages.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScreen>

namespace midcourse {

Presentation::Presentation(const Document& document, bool coded, QWidget* parent) : QDialog(parent), runner_(nullptr) {
    setWindowTitle("Presentation");
    setWindowState(Qt::WindowFullScreen);
    resize(screen()->size()); // for a display that has no window manager to do it
    runner_.run([trial = document.snapshot(), look = document.look(), view = document.lookView(),
                 coded] { return slidesOf(*trial, look, view, coded ? armLetters(*trial) : ArmOrder()); },
                [this](const Slides& slides) {
                    slides_ = slides;
                    turn(0);
                });
    connect(&runner_, &Runner::failed, this, [this](const QString& reason) {
        slides_.slides = {{"", "There is nothing to present", reason.toStdString()}};
        turn(0);
    });
}

void Presentation::turn(int pages) {
    current_ = std::clamp(current_ + pages, 0, std::max(static_cast<int>(slides_.slides.size()) - 1, 0));
    if (slide())
        setAccessibleDescription(qt(slide()->topic + ". " + slide()->finding + ". " + slide()->detail));
    update();
}

void Presentation::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Escape)
        return reject();
    // Only the key that blanked the screen brings it back, so that no stray press shows results to a visitor.
    if (key == Qt::Key_B || key == Qt::Key_Period)
        blank_ = !blank_;
    const bool forwards =
        key == Qt::Key_Right || key == Qt::Key_Down || key == Qt::Key_Space || key == Qt::Key_PageDown;
    const bool backwards =
        key == Qt::Key_Left || key == Qt::Key_Up || key == Qt::Key_Backspace || key == Qt::Key_PageUp;
    turn(blank_ ? 0 : forwards ? 1 : backwards ? -1 : key == Qt::Key_End ? 1000 : key == Qt::Key_Home ? -1000 : 0);
}

void Presentation::mousePressEvent(QMouseEvent* event) {
    turn(blank_ ? 0 : event->button() == Qt::LeftButton ? 1 : -1);
}

void Presentation::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), blank_ ? Qt::black : Theme::screen().card);
    if (slide())
        paintSlide(painter, rect(), slides_, current_, {Theme::screen(), font()},
                   "← → turn · B blanks · Esc leaves      ");
}

} // namespace midcourse
