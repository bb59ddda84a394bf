#include "ui/import/pickers.h"

#include "core/data/cell_text.h"
#include "core/report/numbers.h"
#include "core/trial/problem.h"
#include "ui/forms/controls.h"
#include "ui/widgets/basics.h"

#include <QCheckBox>
#include <QFormLayout>

namespace midcourse {
namespace {

constexpr std::size_t mostValues = 60;

} // namespace

QComboBox* narrowBox(const QString& name, const QStringList& options) {
    QComboBox* box = choiceBox(name, options);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(8);
    box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    return box;
}

QComboBox* columnBox(const PickerContext& context, const QString& name, const std::string& chosen) {
    const PatientTable& table = context.table;
    const auto found = table.find(chosen);
    constexpr int widest = 300;
    QComboBox* box = narrowBox(name, {"–"});
    for (std::size_t column = 0; column < table.columns(); ++column) {
        const std::string own(table.name(column));
        const std::string& label = table.notes(column).label;
        const bool isChosen = !found.empty() && found.front() == column;
        // The mapping keeps its own spelling, so that a file in other capitals does not change the trial.
        if (!own.empty())
            box->addItem(box->fontMetrics().elidedText(label.empty() ? qt(own) : qt(own) + " · " + qt(label),
                                                       Qt::ElideRight, widest),
                         qt(isChosen ? chosen : own));
        if (isChosen)
            box->setCurrentIndex(box->count() - 1);
    }
    if (!chosen.empty() && found.empty()) {
        box->addItem(qt(chosen + " (not in this file)"), qt(chosen));
        box->setCurrentIndex(box->count() - 1);
    }
    return box;
}

std::string chosenText(const QComboBox& box) {
    return box.currentData().toString().toStdString();
}

CodePicker::CodePicker(const PickerContext& shared, const QString& name, const std::string& column)
    : context(shared), rows(new QFormLayout(this)), columnBox_(columnBox(shared, name, column)) {
    rows->setContentsMargins({});
    rows->setVerticalSpacing(4);
    rows->addRow(columnBox_);
    connect(columnBox_, &QComboBox::currentIndexChanged, this, [this] {
        columnChosen(index());
        context.changed();
    });
}

std::optional<std::size_t> CodePicker::index() const {
    const auto found = context.table.find(column());
    return found.empty() ? std::nullopt : std::optional(found.front());
}

void CodePicker::clearValues() {
    while (rows->rowCount() > 1)
        rows->removeRow(1);
}

void CodePicker::findValues(const Codes& kept) {
    clearValues();
    const auto found = index() ? valuesFound(context.table, *index(), mostValues) : std::vector<FoundValue>();
    values = found.value_or(std::vector<FoundValue>());
    if (!found)
        rows->addRow(
            new Text(QString("This column has over %1 different values, too many to pick from.").arg(mostValues),
                     Text::Small, Tone::Caution));
    for (const Code& code : kept) {
        const auto same =
            std::ranges::find_if(values, [&](const FoundValue& value) { return isListed({code}, value); });
        if (same == values.end())
            values.push_back({.text = code.text, .rows = found ? 0 : -1, .missing = code.text.empty(), .code = code});
        else
            same->code = code;
    }
}

QString CodePicker::describe(const FoundValue& value) {
    constexpr int longest = 32;
    const QString text =
        qt(value.text.empty() ? "blank" : value.text + (value.label.empty() ? "" : " = " + value.label));
    return text.simplified().left(longest) + (text.size() > longest ? "…" : "") +
           qt(value.rows < 0 ? "" : " (" + countText(value.rows, "row") + ")");
}

ArmPicker::ArmPicker(const PickerContext& shared, std::vector<std::string> arms, const CodedColumn& arm,
                     bool othersLeftOut)
    : CodePicker(shared, "Arm", arm.column), arms_(std::move(arms)) {
    offer(arm.values, othersLeftOut);
}

void ArmPicker::columnChosen(std::optional<std::size_t> column) {
    offer(column ? suggestArms(context.table, *column, arms_).values : Codes(), false);
}

void ArmPicker::offer(const Codes& chosen, bool othersLeftOut) {
    findValues(chosen);
    boxes_.clear();
    leaveOut_ = nullptr;
    if (values.empty())
        return;
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
        QComboBox* box = boxes_.emplace_back(narrowBox(qt("Value of " + arms_[arm]), {"Choose…"}));
        for (const FoundValue& value : values) {
            box->addItem(describe(value), qt(value.code.text));
            if (arm < chosen.size() && isListed({chosen[arm]}, value))
                box->setCurrentIndex(box->count() - 1);
        }
        connect(box, &QComboBox::currentIndexChanged, this, context.changed);
        rows->addRow(word(fontMetrics().elidedText(qt(arms_[arm]), Qt::ElideMiddle, 125) + " is", Text::Body,
                          arms_.size() > 2 ? Tone::Plain : std::array{Tone::FirstArm, Tone::SecondArm}[arm]),
                     box);
    }
    if (values.size() > arms_.size() || othersLeftOut) {
        rows->addRow(leaveOut_ = new QCheckBox("Leave out the other arms"));
        leaveOut_->setChecked(othersLeftOut);
        connect(leaveOut_, &QCheckBox::toggled, this, context.changed);
    }
}

void ArmPicker::fill(Source& source, bool needed) const {
    if (column().empty() && !needed)
        return;
    if (boxes_.empty())
        throw NoResult("Choose the column that says which arm each patient is in.");
    source.arm = {column()};
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
        if (boxes_[arm]->currentIndex() == 0)
            throw NoResult("Choose the value of " + cited(column()) + " that stands for " + inQuotes(arms_[arm]) + ".");
        source.arm->values.push_back({chosenText(*boxes_[arm])});
    }
    if (leaveOut_ && leaveOut_->isChecked())
        source.where[column()] = source.arm->values;
}

OutcomePicker::OutcomePicker(const PickerContext& shared, Endpoint endpoint, const OutcomeColumn& outcome,
                             Codes missing)
    : CodePicker(shared, "Outcome", outcome.column), endpoint_(std::move(endpoint)), type_(*kindOf(endpoint_)),
      missing_(std::move(missing)) {
    offer(outcome);
}

void OutcomePicker::columnChosen(std::optional<std::size_t> column) {
    offer(column ? suggestOutcome(context.table, *column, endpoint_) : OutcomeColumn());
}

void OutcomePicker::offer(const OutcomeColumn& outcome) {
    if (type_ == OutcomeKind::Measurement)
        return;
    boxes_.clear();
    dated_ = outcome.dated;
    if (dated_) {
        clearValues();
        rows->addRow(new Text("A date is the event, and a blank means none.", Text::Small, Tone::Muted));
        return;
    }
    QStringList meanings;
    std::vector<Codes> lists{outcome.event, outcome.noEvent};
    if (hasEvents(type_))
        meanings = {"The event", type_ == OutcomeKind::TimeToEvent ? "Censored" : "No event"};
    else
        lists = outcome.lists();
    for (const std::string& level : levelsOf(endpoint_))
        meanings.append(qt(level));
    lists.resize(meanings.size());
    Codes kept;
    for (const Codes& list : lists)
        kept.insert(kept.end(), list.begin(), list.end());
    findValues(kept);
    const bool blankListed = isListed(kept, {});
    for (const FoundValue& value : values) {
        QString unlisted = blankListed && !value.text.empty() ? "As a blank" : "Pending";
        if (!value.missing)
            unlisted = isListed(missing_, value) ? "No result" : "Choose…";
        QComboBox* box =
            boxes_.emplace_back(narrowBox(qt("Meaning of " + cited(value.text)), QStringList{unlisted} + meanings));
        const auto list = std::ranges::find_if(lists, [&](const Codes& codes) { return isListed(codes, value); });
        box->setCurrentIndex(list == lists.end() ? 0 : static_cast<int>(list - lists.begin()) + 1);
        connect(box, &QComboBox::currentIndexChanged, this, context.changed);
        rows->addRow(new Text(describe(value)), box);
    }
}

OutcomeColumn OutcomePicker::outcome() const {
    OutcomeColumn outcome{.column = column(), .dated = dated_};
    if (outcome.column.empty())
        throw NoResult("Choose the column that holds the outcome.");
    outcome.levels.resize(levelsOf(endpoint_).size());
    bool chosen = dated_;
    for (std::size_t i = 0; i < boxes_.size(); ++i)
        if (const int meaning = boxes_[i]->currentIndex(); meaning > 0) {
            Codes& coded = meaning == 1 ? outcome.event : outcome.noEvent;
            (hasEvents(type_) ? coded : outcome.levels[meaning - 1].values).push_back(values[i].code);
            chosen = true;
        }
    if (type_ == OutcomeKind::Level && !chosen)
        throw NoResult("Choose the level that each value of " + cited(column()) + " stands for.");
    if (hasEvents(type_) && !chosen)
        throw NoResult("Choose which values of " + cited(column()) + " are the event, and which are not.");
    return outcome;
}

SubsetPicker::SubsetPicker(const PickerContext& shared, const QString& name, const CodedColumn& subset)
    : CodePicker(shared, name, subset.column) {
    offer(subset.values);
}

void SubsetPicker::columnChosen(std::optional<std::size_t> /*column*/) {
    offer({});
}

void SubsetPicker::offer(const Codes& ticked) {
    findValues(ticked);
    boxes_.clear();
    for (const FoundValue& value : values) {
        QCheckBox* box = boxes_.emplace_back(new QCheckBox(literal(describe(value).toStdString())));
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        box->setChecked(isListed(ticked, value));
        connect(box, &QCheckBox::toggled, this, context.changed);
        rows->addRow(box);
    }
}

std::optional<CodedColumn> SubsetPicker::subset() const {
    if (column().empty())
        return std::nullopt;
    CodedColumn subset{column()};
    for (std::size_t i = 0; i < boxes_.size(); ++i)
        if (boxes_[i]->isChecked())
            subset.values.push_back(values[i].code);
    if (subset.values.empty())
        throw NoResult("Tick at least one value of " + cited(column()) + ".");
    return subset;
}

} // namespace midcourse
