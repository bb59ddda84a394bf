#pragma once

#include <QString>

class QFormLayout;
class QWidget;

namespace midcourse {

/// A form whose labels are as wide as those of the mapping, so that the two line up.
QFormLayout* alignedForm(QWidget* parent = nullptr);
void addQuestion(QFormLayout* form, const QString& label, QWidget* field);

/// Makes Tab follow the layout, however late a control was added to it.
void orderTabs(QWidget& window);

} // namespace midcourse
