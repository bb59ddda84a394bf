#include "ui/forms/count_grid.h"

namespace midcourse {

QGridLayout* addGrid(QVBoxLayout& layout, const std::vector<Text*>& headings, Text* corner) {
    auto* grid = new QGridLayout;
    grid->setSpacing(5);
    grid->setColumnStretch(0, 1);
    for (int i = 0; i < std::ssize(headings); ++i) {
        headings[i]->setAlignment(Qt::AlignRight | Qt::AlignBottom);
        // The first reaches over the lines' labels, so that a long name takes no room from them.
        if (i == 0 && !corner) {
            grid->addWidget(headings[i], 0, 0, 1, 2);
        } else {
            headings[i]->setMaximumWidth(92);
            grid->addWidget(headings[i], 0, i + 1);
        }
    }
    if (corner)
        grid->addWidget(corner, 0, 0, Qt::AlignBottom);
    layout.addLayout(grid);
    return grid;
}

void addLine(QGridLayout& grid, Text* label, const std::vector<QWidget*>& fields) {
    const int line = grid.rowCount();
    label->setMinimumWidth(40);
    grid.addWidget(label, line, 0);
    for (int i = 0; i < std::ssize(fields); ++i)
        grid.addWidget(fields[i], line, i + 1, Qt::AlignRight);
}

Binding<int> countOf(const DataPlace& place, PerArm<int> Data::* key, std::size_t i, std::size_t width) {
    return {[=](const Trial& trial) { return (place.in(trial).*key)[i]; },
            [=](Trial& trial, int count) {
                PerArm<int>& counts = place.in(trial).*key;
                counts = counts.empty() ? PerArm<int>::filled(width) : counts;
                counts[i] = count;
                if (counts.total() == 0 && (key == &Data::pending || key == &Data::lost))
                    counts = {};
            }};
}

} // namespace midcourse
