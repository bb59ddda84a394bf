#pragma once

#include "ui/forms/type_forms.h"
#include <QFormLayout>

namespace midcourse {

/// A row of the Plan page, with a few words beside its field.
inline void addHinted(QFormLayout& rows, const QString& label, QWidget* field, const QString& hint = {}) {
    QHBoxLayout* line = row({field});
    line->addWidget(new Text(hint, Text::Small, Tone::Muted), 1);
    rows.addRow(label, line);
}

/// Such a row for a key of one of the endpoint's parts, which is above 0 or absent.
template <class Part>
void addPlanNumber(Form& form, QFormLayout& rows, std::size_t index, const QString& label, const char* key,
                   std::optional<double> Part::* value, const QString& hint) {
    const auto lens = [=](auto& trial) -> auto& { return partOf<Part>(trial.endpoints[index]).*value; };
    addHinted(
        rows, label,
        form.optionalNumber(label, endpointPath(index) / key, member<std::optional<double>>(lens), Units::positive()),
        hint);
}

} // namespace midcourse
