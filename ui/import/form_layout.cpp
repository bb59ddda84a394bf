#include "ui/import/form_layout.h"

#include "ui/widgets/basics.h"

#include <QFormLayout>
#include <QScrollArea>

namespace midcourse {
namespace {

void collectControls(QLayout& layout, std::vector<QWidget*>& controls) {
    for (int i = 0; i < layout.count(); ++i) {
        QWidget* widget = layout.itemAt(i)->widget();
        if (const auto* area = qobject_cast<QScrollArea*>(widget))
            widget = area->widget();
        if (widget && (widget->focusPolicy() & Qt::TabFocus) != 0)
            controls.push_back(widget);
        else if (QLayout* inner = widget ? widget->layout() : layout.itemAt(i)->layout())
            collectControls(*inner, controls);
    }
}

} // namespace

void orderTabs(QWidget& window) {
    std::vector<QWidget*> controls;
    collectControls(*window.layout(), controls);
    for (std::size_t i = 1; i < controls.size(); ++i)
        QWidget::setTabOrder(controls[i - 1], controls[i]);
}

QFormLayout* alignedForm(QWidget* parent) {
    auto* form = new QFormLayout(parent);
    form->setContentsMargins({});
    form->setVerticalSpacing(5);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

void addQuestion(QFormLayout* form, const QString& label, QWidget* field) {
    Text* text = word(label);
    text->setMinimumWidth(text->fontMetrics().horizontalAdvance("Seen before the cut-off") + 2);
    text->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    text->setContentsMargins(0, 4, 0, 0);
    form->addRow(text, field);
}

} // namespace midcourse
