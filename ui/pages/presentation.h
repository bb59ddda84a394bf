#pragma once

#include "core/report/meeting/slides.h"
#include "ui/document/document.h"
#include "ui/document/runner.h"

#include <QDialog>

namespace midcourse {

/// The selected look, full screen and one finding a page. The document must be valid.
class Presentation : public QDialog {
public:
    Presentation(const Document& document, bool coded, QWidget* parent);

    /// Null while the screen is blank, or the pages are being computed.
    const Slide* slide() const { return blank_ || slides_.slides.empty() ? nullptr : &slides_.slides[current_]; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void turn(int pages);

    Runner runner_;
    Slides slides_;
    int current_ = 0;
    bool blank_ = false;
};

} // namespace midcourse
