#pragma once

#include "core/report/section.h"
#include "core/trial/figure_choices.h"
#include "ui/forms/controls.h"

#include <QCheckBox>
#include <QFormLayout>

// The export dialog's two groups of rows.
namespace midcourse {

/// The words and ranges of one figure.
class FigureEditRows {
public:
    explicit FigureEditRows(QFormLayout& rows);

    /// The section must outlive its showing.
    void show(const Section& section, const FigureEdit& edit);
    /// Throws Unreadable.
    FigureEdit edit() const;

private:
    struct AxisRows {
        AxisRows(QFormLayout& rows, const QString& name);
        void show(const Figure& figure, const Axis& axis, const AxisEdit& edit) const;
        AxisEdit edit(const Axis& axis) const;

        Entry* title;
        Entry* from;
        Entry* to;
    };
    void showName();

    const Section* section_ = nullptr;
    FigureEdit kept_;
    Entry* title_;
    AxisRows x_;
    AxisRows y_;
    QComboBox* legend_ = choiceBox("Legend", {"Below", "Above", "None"});
    QComboBox* entries_ = choiceBox("Entry of the legend", {});
    Entry* name_ = new Entry("Its name");
    QCheckBox* numbers_ = new QCheckBox("With the numbers above the plot");
};

/// The size and the type of all figures.
class FigureFormatRows {
public:
    FigureFormatRows(QFormLayout& rows, const FigureFormat& format);

    FigureFormat format() const;
    void enableResolution(bool enabled) const { dots_->setEnabled(enabled); }

private:
    QComboBox* column_ = choiceBox("Column", {});
    QSpinBox* width_ = countBox("Width", 40);
    QSpinBox* height_ = countBox("Height", 25);
    QSpinBox* dots_ = countBox("Resolution", 30);
    QComboBox* font_ = choiceBox("Font", {"The usual font"});
    QComboBox* points_ = choiceBox("Font size", {"To suit"});
    QCheckBox* titled_ = new QCheckBox("With its title");
    QCheckBox* grey_ = new QCheckBox("In greyscale");
};

} // namespace midcourse
