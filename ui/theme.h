#pragma once

#include "core/report/section.h"

#include <QColor>
#include <QFont>

namespace midcourse {

/// The colours of one medium. The advice's come from the Okabe–Ito palette, which colour-blind readers tell apart.
struct Theme {
    static Theme screen();
    static Theme paper(bool grey = false);

    QColor of(Tone tone) const;
    /// The tone thinned with the card's colour: 0 is the card, and 1 the tone.
    QColor wash(Tone tone, double strength) const;

    bool dark = false;
    bool grey = false;
    QColor page;
    QColor card;
    QColor border;
};

enum class Appearance { System, Light, Dark };
void applyAppearance(Appearance appearance);
/// Sets the style, the icon and the appearance that the user last chose.
void styleApplication();

QFont scaledFont(QFont font, double factor, bool bold = false);

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

} // namespace midcourse
