#include "ui/import/mapping_form.h"

#include "core/data/cell_text.h"
#include "core/report/numbers.h"
#include "ui/forms/controls.h"
#include "ui/widgets/basics.h"

#include <QFormLayout>
#include <QScrollArea>

namespace midcourse {
namespace {

/// The first option of a choice stands for none.
template <class Enum>
int placeOf(std::optional<Enum> value) {
    return value ? static_cast<int>(*value) + 1 : 0;
}

template <class Enum>
std::optional<Enum> chosenIn(const QComboBox& box) {
    return box.currentIndex() > 0 ? std::optional(static_cast<Enum>(box.currentIndex() - 1)) : std::nullopt;
}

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
    text->setMinimumWidth(text->fontMetrics().horizontalAdvance("Date follow-up ended") + 2);
    text->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    text->setContentsMargins(0, 4, 0, 0);
    form->addRow(text, field);
}

MappingForm::MappingForm(const PickerContext& context, const Trial& trial, const Endpoint& endpoint,
                         const Source& source)
    : context_(context), rows_(alignedForm(this)), filters_(new QWidget) {
    const bool survival = endpoint.type == EndpointType::Survival;
    auto filters = source.where;
    if (trial.arms.size() > 1 || source.arm) {
        const CodedColumn arm = source.arm.value_or(CodedColumn());
        const auto own = filters.find(arm.column);
        const bool othersLeftOut = own != filters.end() && own->second == arm.values;
        if (othersLeftOut)
            filters.erase(own);
        addQuestion(rows_, "Arm", arm_ = new ArmPicker(context, trial.arms, arm, othersLeftOut));
    }
    addQuestion(rows_, "Outcome", outcome_ = new OutcomePicker(context, endpoint.type, source.outcome));
    id_ = addColumn("Patient identifier", source.id);
    entry_ = addColumn("Date of entry", source.entry);
    date_ = addColumn(survival ? "Date follow-up ended" : "Date outcome known", source.date);
    time_ = addColumn(survival ? "Days followed" : "Days to outcome", source.time);
    rows_->setRowVisible(time_, survival || !source.time.empty());
    if (!survival) {
        addQuestion(rows_, "Outcome window", window_ = new Entry("Outcome window"));
        window_->setPlaceholderText("Days of follow-up it takes; 0 if none");
        window_->setText(source.window ? QString::number(*source.window) : QString());
        connect(window_, &QLineEdit::textChanged, this, context.changed);
    }
    addQuestion(rows_, "Lost to follow-up if",
                lost_ = new SubsetPicker(context, "Lost to follow-up if", source.lost.value_or(CodedColumn())));
    filters_->setLayout(new QVBoxLayout);
    filters_->layout()->setContentsMargins({});
    addQuestion(rows_, "Keep only rows with", filters_);
    for (const auto& [column, values] : filters)
        addFilter({column, values});
    addFilter({});
    dateOrder_ =
        addChoice("Order in dates", {"From the column", "Day first (dmy)", "Month first (mdy)", "Year first (ymd)"},
                  placeOf(source.dateOrder));
    decimal_ = addChoice("Decimal mark", {"From the column", "Point", "Comma"}, placeOf(source.decimal));
}

void MappingForm::addFilter(const CodedColumn& filter) {
    // There is always one more filter to fill in.
    const auto changed = [this] {
        if (!filterPickers_.back()->column().empty())
            addFilter({});
        context_.changed();
    };
    filterPickers_.push_back(
        new SubsetPicker({context_.table, changed}, QString("Filter %1").arg(filterPickers_.size() + 1), filter));
    filters_->layout()->addWidget(filterPickers_.back());
}

QComboBox* MappingForm::addColumn(const QString& name, const std::string& chosen) {
    QComboBox* box = columnBox(context_, name, chosen);
    connect(box, &QComboBox::currentIndexChanged, this, context_.changed);
    addQuestion(rows_, name, box);
    return box;
}

QComboBox* MappingForm::addChoice(const QString& name, const QStringList& options, int chosen) {
    QComboBox* box = choiceBox(name, options);
    box->setCurrentIndex(chosen);
    connect(box, &QComboBox::currentIndexChanged, this, context_.changed);
    addQuestion(rows_, name, box);
    return box;
}

Source MappingForm::source() const {
    Source source;
    if (arm_)
        arm_->fill(source);
    source.outcome = outcome_->outcome();
    source.lost = lost_->subset();
    for (const SubsetPicker* picker : filterPickers_)
        if (const auto filter = picker->subset();
            filter && !source.where.emplace(filter->column, filter->values).second)
            throw NoResult("There are two filters on " + cited(filter->column) + "; keep one.");
    source.id = chosenText(*id_);
    source.entry = chosenText(*entry_);
    source.date = chosenText(*date_);
    source.time = chosenText(*time_);
    if (window_ && !window_->text().trimmed().isEmpty()) {
        bool valid = false;
        source.window = window_->text().toInt(&valid);
        if (!valid)
            throw NoResult("The outcome window must be a whole number of days.");
    }
    source.dateOrder = chosenIn<DateOrder>(*dateOrder_);
    source.decimal = chosenIn<DecimalMark>(*decimal_);
    return source;
}

std::map<std::size_t, QString> MappingForm::roles() const {
    std::map<std::size_t, QString> roles;
    const auto add = [&](const std::string& name, const QString& role) {
        for (const std::size_t column : context_.table.find(name))
            roles.emplace(column, role);
    };
    add(arm_ ? arm_->column() : "", "Arm");
    add(outcome_->column(), "Outcome");
    add(chosenText(*id_), "Patient");
    add(chosenText(*entry_), "Entry");
    add(chosenText(*date_), "Date");
    add(chosenText(*time_), "Days");
    add(lost_->column(), "Lost");
    for (const SubsetPicker* picker : filterPickers_)
        add(picker->column(), "Filter");
    return roles;
}

QString meaningOf(const Source& source, const std::vector<std::string>& arms, EndpointType type) {
    std::vector<std::string> events;
    for (const Code& code : source.outcome.event)
        events.push_back(code.text);
    std::vector<std::string> parts{type == EndpointType::Normal
                                       ? "the outcome is " + cited(source.outcome.column)
                                       : "the event is " + (events.empty() ? "no value" : citedList(events)) + " in " +
                                             cited(source.outcome.column)};
    for (std::size_t arm = 0; source.arm && arm < arms.size(); ++arm)
        parts.push_back(arms[arm] + " is " + cited(source.arm->values[arm].text));
    return qt(listText(parts) + ".");
}

QString inFormWords(QString message) {
    static const std::vector<std::pair<QString, QString>> names{
        {"source.time is needed, or else both entry and date", "choose the days followed, or else both dates"},
        {"add a filter (where)", "tick “Leave out the other arms”"},
        {"source.arm.column", "the arm"},
        {"source.arm", "the choice of arms"},
        {"source.outcome.column", "the outcome"},
        {"source.outcome", "the choice of outcomes"},
        {"source.lost.column", "the column of those lost"},
        {"source.where", "the filter"},
        {"source.id", "the patient identifier"},
        {"source.entry", "the date of entry"},
        {"source.date_order", "the order in dates"},
        {"source.date", "the date of the outcome"},
        {"source.time", "the column of days"},
        {"source.window", "the outcome window"},
        {"source.decimal", "the decimal mark"},
        {"source.encoding", "the text encoding"}};
    for (const auto& [key, name] : names)
        message.replace(key, name);
    QStringList lines = message.split('\n');
    for (QString& line : lines)
        line = qt(capitalised(line.toStdString())) + (line.endsWith('.') ? "" : ".");
    return lines.join('\n');
}

} // namespace midcourse
