#include "ui/pages/look_view_choice.h"

#include "core/trial/history.h"
#include "ui/forms/controls.h"

namespace midcourse {

QWidget* lookViewChoice(Document& document) {
    // In the order of LookView.
    QComboBox* box = choiceBox("Show this look", {"As it was locked", "With later changes"});
    const auto refresh = [box, &document] {
        const QSignalBlocker quiet(box);
        box->setCurrentIndex(static_cast<int>(document.lookView()));
        box->setEnabled(!unrecorded(document.trial()).any());
        const bool differs = document.look() && changesSinceLock(document.trial(), *document.look()).any();
        // Without a parent, showing it would open a window.
        if (!differs || box->parentWidget())
            box->setVisible(differs);
    };
    refresh();
    QObject::connect(&document, &Document::changed, box, refresh);
    QObject::connect(box, &QComboBox::currentIndexChanged, &document,
                     [&document](int index) { document.selectLookView(static_cast<LookView>(index)); });
    return box;
}

} // namespace midcourse
