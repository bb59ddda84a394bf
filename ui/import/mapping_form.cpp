#include "ui/import/mapping_form.h"

#include "core/data/cell_text.h"
#include "core/data/whole_mapping.h"
#include "core/numerics/no_result.h"
#include "ui/forms/controls.h"
#include "ui/import/form_layout.h"
#include "ui/widgets/basics.h"

#include <QFormLayout>

namespace midcourse {
namespace {

QWidget* stackOfRows() {
    auto* stack = new QWidget;
    stack->setLayout(new QVBoxLayout);
    stack->layout()->setContentsMargins({});
    stack->layout()->setSpacing(4);
    return stack;
}

QString codesText(const Codes& codes) {
    QStringList texts;
    for (const Code& code : codes)
        texts << qt(code.text);
    return texts.join("; ");
}

Codes codesIn(const QLineEdit& entry) {
    Codes codes;
    for (const QString& text : entry.text().split(';'))
        if (!text.trimmed().isEmpty())
            codes.push_back({text.trimmed().toStdString()});
    return codes;
}

} // namespace

MappingForm::MappingForm(const PickerContext& context, const Trial& trial, TableOwner owner,
                         const TableMapping& mapping)
    : context_(context), rows_(alignedForm(this)), filters_(stackOfRows()) {
    const Source& source = mapping.source;
    auto filters = source.where;
    const std::vector<std::string>& arms = trial.arms;
    const Endpoint* endpoint = owner.kind == TableOwner::OfEndpoint ? &trial.endpoints[owner.endpoint] : nullptr;
    const bool ofEvents = owner.kind == TableOwner::OfAdverseEvents;
    if (!ofEvents && (arms.size() > 1 || source.arm)) {
        const CodedColumn arm = source.arm.value_or(CodedColumn());
        const auto own = filters.find(arm.column);
        const bool othersLeftOut = own != filters.end() && std::ranges::is_permutation(own->second, arm.values);
        if (othersLeftOut)
            filters.erase(own);
        addQuestion(rows_, "Arm", arm_ = new ArmPicker(context, arms, arm, othersLeftOut));
    }
    if (endpoint)
        addQuestion(rows_, "Outcome",
                    outcome_ = new OutcomePicker(context, *endpoint, source.outcome, source.missing.value_or(Codes())));
    addColumn("Patient identifier", "Patient", &Source::id, source);
    if (!ofEvents)
        addColumn("Date of entry", "Entry", &Source::entry, source);
    if (endpoint)
        addOutcomeRows(*kindOf(*endpoint), source);
    else if (ofEvents)
        addEventRows(mapping);
    else
        addSubjectRows(mapping);
    addQuestion(rows_, "Keep only rows with", filters_);
    for (const auto& [column, values] : filters)
        addFilter({column, values});
    addFilter({});
    addMissing(source.missing);
    addChoice("Date format", {"From the column", "Day first", "Month first", "Year first"}, &Source::dateOrder, source);
    if (!ofEvents)
        addChoice("Decimal mark", {"From the column", "Point", "Comma"}, &Source::decimal, source);
}

void MappingForm::addOutcomeRows(OutcomeKind kind, const Source& source) {
    const bool timed = kind == OutcomeKind::TimeToEvent;
    addColumn(timed ? "Date follow-up ended" : "Date outcome known", "Date", &Source::date, source);
    if (timed || !source.time.empty()) {
        addColumn(timed ? "Time followed" : "Time to the outcome", "Time", &Source::time, source);
        addChoice("Unit of time", {"From the table", "Days", "Weeks", "Months", "Years"}, &Source::timeUnit, source);
        addChoice("The day of entry is", {"From the dates", "Day 0", "Day 1, as in CDISC"}, &Source::firstDay, source);
    }
    if (timed) {
        addChoice("Seen before the cut-off", {"From the tables, or ask", "Still followed", "Follow-up has ended"},
                  &Source::censored, source);
        addChoice("No event and no time", {"Ask", "Event-free until the cut-off", "No follow-up yet"}, &Source::noTime,
                  source);
    } else {
        auto* window = new Entry("Outcome window");
        addQuestion(rows_, "Outcome window", window);
        window->setPlaceholderText("Days of follow-up it takes; 0 if none");
        window->setText(source.window ? QString::number(*source.window) : QString());
        connect(window, &QLineEdit::textChanged, this, context_.changed);
        fillers_.emplace_back([window](Subjects& filled) {
            bool valid = true;
            if (!window->text().trimmed().isEmpty())
                filled.source.window = window->text().toInt(&valid);
            if (!valid)
                throw NoResult("The outcome window must be a whole number of days.");
        });
    }
    if (kind == OutcomeKind::YesNo)
        addChoice("Events after the window", {"Ask", "Counts", "Does not count"}, &Source::late, source);
    addQuestion(rows_, "Lost to follow-up if",
                lost_ = new SubsetPicker(context_, "Lost to follow-up if", source.lost.value_or(CodedColumn())));
}

void MappingForm::addSubjectRows(const Subjects& subjects) {
    const EndedColumns ended = subjects.ended.value_or(EndedColumns());
    QComboBox* date = addColumn("Date of leaving", "Left", ended.date);
    QComboBox* reason = addColumn("Reason for leaving", "Reason", ended.reason);
    QLineEdit* deaths = addCodes("Reasons for a death", ended.deaths);
    deaths->setPlaceholderText("Any that says death or died");
    QComboBox* site = addColumn("Site", "Site", subjects.site);
    fillers_.emplace_back([=](Subjects& filled) {
        filled.site = chosenText(*site);
        if (!chosenText(*date).empty())
            filled.ended = {chosenText(*date), chosenText(*reason), codesIn(*deaths)};
        else if (!chosenText(*reason).empty())
            throw NoResult("A reason for leaving needs the date of leaving too.");
    });
    addColumns("Baseline numbers", &Subjects::numbers, subjects);
    addColumns("Baseline groups", &Subjects::groups, subjects);
}

void MappingForm::addEventRows(const TableMapping& mapping) {
    const AdverseEventColumns& columns = mapping.events;
    const CodedColumn graded = columns.severity.value_or(CodedColumn());
    QComboBox* term = addColumn("Term", "Term", columns.term);
    QComboBox* organClass = addColumn("Organ class", "Class", columns.organClass);
    addColumn("Date it began", "Began", &Source::date, mapping.source);
    QComboBox* severity = addColumn("Severity", "Severity", graded.column);
    QLineEdit* levels = addCodes("Its values, mildest first", graded.values);
    connect(severity, &QComboBox::currentIndexChanged, this, [=, this] {
        const auto found = context_.table.find(chosenText(*severity));
        levels->setText(found.empty() ? "" : codesText(suggestSeverities(context_.table, found.front())));
    });
    auto* serious = new SubsetPicker(context_, "Serious if", columns.serious.value_or(CodedColumn()));
    auto* fatal = new SubsetPicker(context_, "Fatal if", columns.fatal.value_or(CodedColumn()));
    addQuestion(rows_, "Serious if", serious);
    addQuestion(rows_, "Fatal if", fatal);
    fillers_.emplace_back([=](TableMapping& filled) {
        filled.events = {chosenText(*organClass), chosenText(*term), std::nullopt, serious->subset(), fatal->subset()};
        if (filled.events.term.empty())
            throw NoResult("Choose the column that names each event.");
        if (!chosenText(*severity).empty())
            filled.events.severity = {chosenText(*severity), codesIn(*levels)};
    });
}

QLineEdit* MappingForm::addCodes(const QString& name, const Codes& codes) {
    auto* entry = new Entry(name);
    addQuestion(rows_, name, entry);
    entry->setText(codesText(codes));
    entry->setCursorPosition(0);
    connect(entry, &QLineEdit::textChanged, this, context_.changed);
    return entry;
}

void MappingForm::addMissing(const std::optional<Codes>& missing) {
    QLineEdit* entry = addCodes("No result if", missing.value_or(Codes()));
    const bool allReal = missing && missing->empty();
    entry->setPlaceholderText(allReal ? "Every value is real" : "Such as -99; UNK");
    fillers_.emplace_back([=](Subjects& filled) {
        if (const Codes codes = codesIn(*entry); allReal || !codes.empty())
            filled.source.missing = codes;
    });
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

QComboBox* MappingForm::addColumn(const QString& name, const QString& role, const std::string& chosen) {
    QComboBox* box = columnBox(context_, name, chosen);
    connect(box, &QComboBox::currentIndexChanged, this, context_.changed);
    addQuestion(rows_, name, box);
    columnRoles_.emplace_back(box, role);
    return box;
}

void MappingForm::addColumn(const QString& name, const QString& role, std::string Source::* key, const Source& source) {
    fillers_.emplace_back(
        [key, box = addColumn(name, role, source.*key)](Subjects& filled) { filled.source.*key = chosenText(*box); });
}

void MappingForm::addColumns(const QString& name, std::vector<std::string> Subjects::* key, const Subjects& subjects) {
    QWidget* list = stackOfRows();
    addQuestion(rows_, name, list);
    for (const std::string& column : subjects.*key)
        addToList(name, list, column);
    addToList(name, list, {});
    fillers_.emplace_back([=](Subjects& filled) {
        for (const QComboBox* box : list->findChildren<QComboBox*>())
            if (const std::string column = chosenText(*box);
                !column.empty() && std::ranges::count(filled.*key, column) == 0)
                (filled.*key).push_back(column);
    });
}

void MappingForm::addToList(const QString& name, QWidget* list, const std::string& chosen) {
    const int place = list->layout()->count() + 1;
    QComboBox* box = columnBox(context_, QString("%1, %2").arg(name).arg(place), chosen);
    list->layout()->addWidget(box);
    columnRoles_.emplace_back(box, "Baseline");
    connect(box, &QComboBox::currentIndexChanged, this, [=, this] {
        if (place == list->layout()->count())
            addToList(name, list, {});
        context_.changed();
    });
}

template <class Value>
void MappingForm::addChoice(const QString& name, const QStringList& options, std::optional<Value> Source::* key,
                            const Source& source) {
    QComboBox* box = narrowBox(name, options);
    box->setCurrentIndex(source.*key ? static_cast<int>(*(source.*key)) + 1 : 0);
    connect(box, &QComboBox::currentIndexChanged, this, context_.changed);
    addQuestion(rows_, name, box);
    fillers_.emplace_back([=](Subjects& filled) {
        if (box->currentIndex() > 0)
            filled.source.*key = static_cast<Value>(box->currentIndex() - 1);
    });
}

TableMapping MappingForm::mapping(bool armNeeded) const {
    TableMapping filled;
    Source& source = filled.source;
    if (arm_)
        arm_->fill(source, armNeeded);
    if (outcome_) {
        source.outcome = outcome_->outcome();
        source.lost = lost_->subset();
    }
    for (const SubsetPicker* picker : filterPickers_)
        if (const auto filter = picker->subset();
            filter && !source.where.emplace(filter->column, filter->values).second)
            throw NoResult("There are two filters on " + cited(filter->column) + "; keep one.");
    for (const Filler& fill : fillers_)
        fill(filled);
    return filled;
}

std::map<std::size_t, QString> MappingForm::roles() const {
    std::map<std::size_t, QString> roles;
    const auto add = [&](const std::string& name, const QString& role) {
        for (const std::size_t column : context_.table.find(name))
            roles.emplace(column, role);
    };
    add(arm_ ? arm_->column() : "", "Arm");
    add(outcome_ ? outcome_->column() : "", "Outcome");
    for (const auto& [box, role] : columnRoles_)
        add(chosenText(*box), role);
    add(lost_ ? lost_->column() : "", "Lost");
    for (const SubsetPicker* picker : filterPickers_)
        add(picker->column(), "Filter");
    return roles;
}

} // namespace midcourse
