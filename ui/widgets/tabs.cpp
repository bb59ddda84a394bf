#include "ui/widgets/tabs.h"

#include "ui/theme.h"

#include <QPainter>

namespace midcourse {

Tabs::Tabs(const QString& name, const QStringList& titles) {
    setAccessibleName(name);
    setExpanding(false);
    setDrawBase(false);
    setFocusPolicy(Qt::TabFocus);
    setTitles(titles);
}

void Tabs::setTitles(const QStringList& titles) {
    const QSignalBlocker quiet(this);
    while (count() > titles.size())
        removeTab(count() - 1);
    for (int i = 0; i < titles.size(); ++i)
        i < count() ? setTabText(i, titles[i]) : static_cast<void>(addTab(titles[i]));
}

QSize Tabs::tabSizeHint(int index) const {
    return {QFontMetrics(scaledFont(font(), 1, true)).horizontalAdvance(tabText(index)) + 24,
            std::max(2 * fontMetrics().height() - 2, minimumHeight())};
}

void Tabs::paintEvent(QPaintEvent* /*event*/) {
    const Theme theme = Theme::screen();
    QPainter painter(this);
    for (int i = 0; i < count(); ++i) {
        const bool current = i == currentIndex();
        const QRect tab = tabRect(i);
        if (current && hasFocus())
            painter.fillRect(tab, theme.wash(Tone::Favourable, 0.12));
        if (current)
            painter.fillRect(tab.adjusted(8, tab.height() - 3, -8, 0), theme.of(Tone::Favourable));
        painter.setFont(scaledFont(font(), 1, current));
        painter.setPen(theme.of(current ? Tone::Favourable : Tone::Muted));
        painter.drawText(tab, Qt::AlignCenter | Qt::TextHideMnemonic, tabText(i));
    }
}

} // namespace midcourse
