#include "ui/dialogs/figure_forms.h"

#include "core/report/figures/edited_figure.h"
#include "core/report/numbers.h"
#include "ui/widgets/basics.h"

#include <QFontDatabase>

namespace midcourse {
namespace {

Entry* entryRow(QFormLayout& rows, const QString& name) {
    auto* entry = new Entry(name);
    rows.addRow(name, entry);
    return entry;
}

void showWords(Entry& entry, const std::string& words) {
    entry.setText(qt(words));
    entry.setCursorPosition(0);
}

std::optional<std::string> ifChanged(const Entry& entry, const std::string& usual) {
    return entry.text() == qt(usual) ? std::nullopt : std::optional(entry.text().toStdString());
}

std::optional<double> ifTyped(const Entry& entry) {
    try {
        return entry.text().trimmed().isEmpty() ? std::nullopt : std::optional(readNumber(entry.text()));
    } catch (const Unreadable& reason) {
        throw Unreadable(entry.accessibleName().toStdString() + ": " + reason.what() + ".");
    }
}

/// Chooses the item with this value, which is added if the list lacks it.
void chooseValue(QComboBox& box, const QVariant& value, const QString& text) {
    if (box.findData(value) < 0)
        box.addItem(text, value);
    box.setCurrentIndex(box.findData(value));
}

void fitToRow(QComboBox& box, int characters) {
    box.setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box.setMinimumContentsLength(characters);
}

} // namespace

FigureEditRows::AxisRows::AxisRows(QFormLayout& rows, const QString& name)
    : title(entryRow(rows, name + " axis")), from(new Entry(name + " from", 8)), to(new Entry(name + " to", 8)) {
    rows.addRow("", row({word("from"), from, word("to"), to, nullptr}));
}

void FigureEditRows::AxisRows::show(const Figure& figure, const Axis& axis, const AxisEdit& edit) const {
    showWords(*title, edit.title.value_or(axis.title));
    title->setEnabled(figure.boxes.empty());
    for (const auto& [entry, typed, usual] :
         {std::tuple{from, edit.from, axis.range.low}, std::tuple{to, edit.to, axis.range.high}}) {
        entry->setText(typed ? numberText(*typed) : "");
        entry->setPlaceholderText(hasFreeRange(figure, axis) ? qt(shortText(usual)) : "");
        entry->setEnabled(hasFreeRange(figure, axis) || typed);
    }
}

AxisEdit FigureEditRows::AxisRows::edit(const Axis& axis) const {
    return {ifChanged(*title, axis.title), ifTyped(*from), ifTyped(*to)};
}

FigureEditRows::FigureEditRows(QFormLayout& rows)
    : title_(entryRow(rows, "Title")), x_(rows, "Horizontal"), y_(rows, "Vertical") {
    fitToRow(*entries_, 14);
    auto* line = row({legend_, entries_});
    line->setStretch(1, 1);
    rows.addRow("Legend", line);
    rows.addRow("", row({word("is called"), name_}));
    rows.addRow("", numbers_);
    name_->setPlaceholderText("left out");
    QObject::connect(entries_, &QComboBox::currentIndexChanged, entries_, [this] { showName(); });
    QObject::connect(name_, &QLineEdit::textEdited, name_, [this] {
        const std::string usual = entries_->currentText().toStdString();
        kept_.names.erase(usual);
        if (const auto name = ifChanged(*name_, usual))
            kept_.names[usual] = *name;
    });
}

void FigureEditRows::show(const Section& section, const FigureEdit& edit) {
    section_ = &section;
    kept_ = edit;
    const Figure& figure = *section.figure;
    const QSignalBlocker quietPlace(legend_);
    const QSignalBlocker quietEntries(entries_);
    showWords(*title_, edit.title.value_or(section.title));
    x_.show(figure, figure.x, edit.x);
    y_.show(figure, figure.y, edit.y);
    legend_->setCurrentIndex(static_cast<int>(edit.legend));
    numbers_->setChecked(!edit.bare);
    numbers_->setEnabled(!figure.headlines.empty() || !section.subtitle.empty());
    entries_->clear();
    for (const std::string& name : legendNames(figure))
        entries_->addItem(qt(name));
    for (QWidget* widget : std::initializer_list<QWidget*>{legend_, entries_, name_})
        widget->setEnabled(entries_->count() > 0);
    showName();
}

void FigureEditRows::showName() {
    const std::string usual = entries_->currentText().toStdString();
    showWords(*name_, kept_.names.contains(usual) ? kept_.names.at(usual) : usual);
}

FigureEdit FigureEditRows::edit() const {
    FigureEdit edit = kept_;
    edit.title = ifChanged(*title_, section_->title);
    edit.x = x_.edit(section_->figure->x);
    edit.y = y_.edit(section_->figure->y);
    edit.legend = static_cast<LegendPlace>(legend_->currentIndex());
    edit.bare = !numbers_->isChecked();
    return edit;
}

FigureFormatRows::FigureFormatRows(QFormLayout& rows, const FigureFormat& format) {
    const auto ranged = [](QSpinBox* box, int most, double value, const char* suffix) {
        box->setMaximum(most);
        box->setValue(static_cast<int>(std::lround(value)));
        box->setSuffix(suffix);
        box->setFixedWidth(96);
        return box;
    };
    column_->addItem("One column, 85 mm", QSize(85, 70));
    column_->addItem("A column and a half, 120 mm", QSize(120, 85));
    column_->addItem("Two columns, 170 mm", QSize(170, 105));
    column_->addItem("Another width");
    rows.addRow("In a journal", column_);
    rows.addRow("Size",
                row({ranged(width_, 500, format.wide(), " mm"), word("×"), ranged(height_, 500, format.high(), " mm"),
                     word("at"), ranged(dots_, 1200, format.dots(), " dpi"), nullptr}));
    const auto followWidth = [this] {
        int place = 0;
        while (place + 1 < column_->count() && column_->itemData(place).toSize().width() != width_->value())
            ++place;
        const QSignalBlocker quiet(column_);
        column_->setCurrentIndex(place);
    };
    followWidth();
    QObject::connect(width_, &QSpinBox::valueChanged, column_, followWidth);
    QObject::connect(column_, &QComboBox::currentIndexChanged, column_, [this] {
        if (const QSize size = column_->currentData().toSize(); size.isValid()) {
            width_->setValue(size.width());
            height_->setValue(size.height());
        }
    });

    fitToRow(*font_, 16);
    for (const QString& family : QFontDatabase::families(QFontDatabase::Latin))
        font_->addItem(family, family);
    if (!format.font.empty())
        chooseValue(*font_, qt(format.font), qt(format.font));
    for (const double points : {5, 6, 7, 8, 9, 10, 11, 12, 14, 18, 24})
        points_->addItem(QString("%1 pt").arg(points), points);
    if (format.points)
        chooseValue(*points_, *format.points, QString("%1 pt").arg(*format.points));
    auto* line = row({font_, points_});
    line->setStretch(0, 1);
    rows.addRow("Font", line);
    titled_->setChecked(!format.untitled);
    grey_->setChecked(format.grey);
    rows.addRow("", row({titled_, grey_, nullptr}));
}

FigureFormat FigureFormatRows::format() const {
    FigureFormat format{.font = font_->currentData().toString().toStdString(),
                        .grey = grey_->isChecked(),
                        .untitled = !titled_->isChecked()};
    if (width_->value() != format.wide())
        format.width = width_->value();
    if (height_->value() != format.high())
        format.height = height_->value();
    if (dots_->value() != format.dots())
        format.dpi = dots_->value();
    if (points_->currentIndex() > 0)
        format.points = points_->currentData().toDouble();
    return format;
}

} // namespace midcourse
