#pragma once

#include "ui/forms/type_forms.h"
#include <QGridLayout>

namespace midcourse {

/// A grid of counts with these headings above its columns, and one of its lines.
QGridLayout* addGrid(QVBoxLayout& layout, const std::vector<Text*>& headings, Text* corner = nullptr);
void addLine(QGridLayout& grid, Text* label, const std::vector<QWidget*>& fields);
/// One of `width` counts. Where they are optional, zeros stay out of the file.
Binding<int> countOf(const DataPlace& place, PerArm<int> Data::* key, std::size_t i, std::size_t width);

} // namespace midcourse
