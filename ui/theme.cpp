#include "ui/theme.h"

#include <QApplication>
#include <QIcon>
#include <QPalette>
#include <QSettings>

namespace midcourse {
namespace {

Theme darkTheme() {
    return {true, false, QColor(0x15191e), QColor(0x1f252c), QColor(0x39424d)};
}

QPalette paletteOf(const Theme& theme) {
    QPalette palette(theme.dark ? QColor(0x2b333c) : QColor(0xf9fafb), theme.page);
    // Fusion outlines a field darkly, so in the dark its fill has to show it.
    palette.setColor(QPalette::Base, theme.dark ? theme.border : theme.card);
    palette.setColor(QPalette::AlternateBase, theme.page);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme.of(Tone::Plain));
        palette.setColor(QPalette::Disabled, role, theme.wash(Tone::Muted, 0.7));
    }
    palette.setColor(QPalette::PlaceholderText, theme.wash(Tone::Muted, 0.8));
    palette.setColor(QPalette::Highlight, Theme::paper().of(Tone::Favourable));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, theme.of(Tone::Favourable));
    return palette;
}

} // namespace

Theme Theme::screen() {
    return QApplication::palette().color(QPalette::Window).lightness() < 128 ? darkTheme() : paper();
}

Theme Theme::paper(bool grey) {
    return {false, grey, QColor(0xf3f5f7), Qt::white, QColor(0xd8dde3)};
}

QColor Theme::of(Tone tone) const {
    // In the order of Tone: plain, muted, neutral, favourable, unfavourable, harm, caution, success, and six arms.
    // An arm's colour keeps clear of every advice's, or a green arm would read as one that works.
    static constexpr std::array<QRgb, 14> onLight{0x1b2430, 0x566575, 0x6b7886, 0x0072b2, 0xc85400, 0xa3195b, 0x8f6400,
                                                  0x00794c, 0x7a45d6, 0x00949e, 0x63391c, 0xc436ba, 0x23318c, 0x778c00};
    static constexpr std::array<QRgb, 14> onDark{0xe6eaef, 0xa3afbc, 0x97a3b0, 0x56b4e9, 0xf59a4d, 0xf283b4, 0xe9bd48,
                                                 0x52d28c, 0xb08cff, 0x3fe6e6, 0xbb8262, 0xe857e0, 0x5f82f5, 0xc4e84a};
    static constexpr std::array<QRgb, 14> inGrey{0x000000, 0x505050, 0x909090, 0x202020, 0x606060, 0x000000, 0x606060,
                                                 0x202020, 0x202020, 0x707070, 0x404040, 0x808080, 0x000000, 0x606060};
    return (grey ? inGrey : dark ? onDark : onLight)[static_cast<std::size_t>(tone)];
}

QColor Theme::wash(Tone tone, double strength) const {
    const QColor full = of(tone);
    const auto mix = [&](int from, int to) { return static_cast<int>(std::lround(std::lerp(from, to, strength))); };
    return {mix(card.red(), full.red()), mix(card.green(), full.green()), mix(card.blue(), full.blue())};
}

void applyAppearance(Appearance appearance) {
    static const bool systemIsDark = Theme::screen().dark;
    const bool dark = appearance == Appearance::System ? systemIsDark : appearance == Appearance::Dark;
    QApplication::setPalette(paletteOf(dark ? darkTheme() : Theme::paper()));
}

void styleApplication() {
    QApplication::setOrganizationName("Midcourse");
    QApplication::setApplicationName("Midcourse");
    QApplication::setStyle("Fusion");
    QApplication::setWindowIcon(QIcon(":/midcourse.svg"));
    if (QApplication::font().pointSizeF() < 10)
        QApplication::setFont(QFont(QApplication::font().family(), 10));
    applyAppearance(static_cast<Appearance>(QSettings().value("appearance").toInt()));
}

QFont scaledFont(QFont font, double factor, bool bold) {
    if (font.pixelSize() > 0)
        font.setPixelSize(static_cast<int>(std::lround(font.pixelSize() * factor)));
    else
        font.setPointSizeF(font.pointSizeF() * factor);
    font.setBold(bold);
    return font;
}

} // namespace midcourse
