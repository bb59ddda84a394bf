#include "ui/import/source_panel.h"

#include "core/data/whole_mapping.h"
#include "core/numerics/no_result.h"
#include "ui/import/form_layout.h"
#include "ui/widgets/basics.h"

#include <QFormLayout>

namespace midcourse {
namespace {

/// Chooses the option with this value, which is added, with a remark, if it is not there.
void selectValue(QComboBox& box, const std::string& value, const QString& remark = {}) {
    const QSignalBlocker quiet(box);
    int index = box.findData(qt(value), Qt::UserRole, Qt::MatchFixedString);
    if (index < 0) {
        box.addItem(qt(value) + remark, qt(value));
        index = box.count() - 1;
    }
    box.setCurrentIndex(index);
}

TableMapping mappingOf(const AdverseEvents& events) {
    return {{events.source}, events.columns};
}

TableMapping mappingIn(const Trial& trial, TableOwner owner) {
    if (owner.kind == TableOwner::OfEndpoint)
        return {{trial.endpoints[owner.endpoint].source.value_or(Source())}};
    return owner.kind == TableOwner::OfSubjects ? TableMapping{trial.subjects.value_or(Subjects())}
                                                : mappingOf(trial.adverseEvents.value_or(AdverseEvents()));
}

TableMapping suggestedMapping(const PatientTable& table, const std::string& name, const Trial& trial,
                              TableOwner owner) {
    if (owner.kind == TableOwner::OfEndpoint)
        return {{suggestJoined(table, name, trial, trial.endpoints[owner.endpoint])}};
    return owner.kind == TableOwner::OfSubjects ? TableMapping{suggestSubjects(table, name, trial)}
                                                : mappingOf(suggestAdverseEvents(table, name, trial));
}

} // namespace

SourcePanel::SourcePanel(Setting setting, TableOwner owner)
    : setting_(std::move(setting)), owner_(owner),
      endpoint_(owner.kind == TableOwner::OfEndpoint ? std::optional(owner.endpoint) : std::nullopt),
      mapping_(mappingIn(setting_.draft(), owner)), rows_(alignedForm()), tableBox_(narrowBox("Table", {})),
      sheet_(narrowBox("Sheet", {})), encoding_(narrowBox("Text encoding", {})) {
    tableBox_->addItem(owner.kind == TableOwner::OfSubjects ? "None: each table gives the arm"
                                                            : "None: not read in this step",
                       QString(""));
    for (const std::string& name : setting_.tables->names())
        tableBox_->addItem(qt(name), qt(name));
    selectValue(*tableBox_, mapping_.source.table, " (not among these files)");
    for (const auto& [name, words] : usualEncodings())
        encoding_->addItem(name.empty() ? "Unicode, or as the file says" : qt(words), qt(name));
    for (QComboBox* box : {tableBox_, sheet_, encoding_})
        addQuestion(rows_, box->accessibleName(), box);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(rows_->verticalSpacing());
    layout->addLayout(rows_);
    rows_->setRowVisible(tableBox_, setting_.namesTables);

    connect(tableBox_, &QComboBox::currentIndexChanged, this, [this] {
        takeForm(false);
        mapping_.source.table = chosenText(*tableBox_);
        mapping_.source.sheet.clear();
        readFile();
    });
    connect(encoding_, &QComboBox::currentIndexChanged, this,
            [this] { answer(midcourse::answer({}, &Source::encoding, chosenText(*encoding_))); });
    connect(sheet_, &QComboBox::currentIndexChanged, this, [this] {
        takeForm(false);
        mapping_.source.sheet = sheet_->currentText().toStdString();
        showSheet();
    });
    connect(&runner_, &Runner::failed, this, [this](const QString& why) {
        fault_ = std::make_exception_ptr(NoResult(why.toStdString()));
        loading_ = false;
        setting_.changed();
    });
    readFile();
}

SourcePanel::~SourcePanel() {
    dropTable();
}

void SourcePanel::takeForm(bool armNeeded) {
    if (!form_ || !touched_)
        return;
    if (auto filled = ifDefined([&] { return form_->mapping(armNeeded); })) {
        filled->source.table = mapping_.source.table;
        filled->source.sheet = mapping_.source.sheet;
        filled->source.encoding = mapping_.source.encoding;
        mapping_ = std::move(*filled);
    }
}

void SourcePanel::fill(Trial& trial) {
    if (fault_)
        std::rethrow_exception(fault_);
    if (!isRead()) {
        if (owner_.kind == TableOwner::OfAdverseEvents)
            trial.adverseEvents.reset();
        else if (!endpoint_)
            trial.subjects.reset();
        else if (auto& source = trial.endpoints[*endpoint_].source)
            source->table.clear();
        return;
    }
    if (owner_.kind == TableOwner::OfAdverseEvents && !trial.subjects)
        throw NoResult("They need the table of patients, which gives each one’s arm.");
    const bool armNeeded = trial.arms.size() > 1 && !(endpoint_ && setting_.namesTables && trial.subjects);
    static_cast<void>(form_->mapping(armNeeded));
    takeForm(armNeeded);
    if (endpoint_)
        trial.endpoints[*endpoint_].source = mapping_.source;
    else if (owner_.kind == TableOwner::OfSubjects)
        trial.subjects = static_cast<const Subjects&>(mapping_);
    else
        trial.adverseEvents = {mapping_.source, mapping_.events};
}

void SourcePanel::answer(const TableQuestion::Answer& answer) {
    takeForm(false);
    answer.give(mapping_.source);
    readFile();
}

void SourcePanel::dropTable() {
    delete std::exchange(form_, nullptr);
    table_.reset();
}

void SourcePanel::readFile() {
    runner_.cancel();
    fault_ = nullptr;
    dropTable();
    loading_ = isRead();
    selectValue(*encoding_, mapping_.source.encoding);
    rows_->setRowVisible(sheet_, false);
    rows_->setRowVisible(encoding_, isRead());
    if (isRead())
        runner_.run([this, tables = setting_.tables, source = mapping_.source](const Runner::Post& post) {
            try {
                post([this, file = &tables->open(source.table, source.encoding)] { showFile(*file); });
            } catch (const Refusal&) {
                post([this, fault = std::current_exception()] {
                    fault_ = fault;
                    loading_ = false;
                    setting_.changed();
                });
            }
        });
    setting_.changed();
}

void SourcePanel::showFile(const TableFile& file) {
    file_ = &file;
    const Trial& draft = setting_.draft();
    Endpoint mapped = draft.endpoints[endpoint_.value_or(0)];
    mapped.source = mapping_.source;
    const QSignalBlocker quiet(sheet_);
    sheet_->clear();
    for (const Sheet& sheet : file.sheets)
        sheet_->addItem(qt(sheet.name));
    sheet_->setCurrentIndex(static_cast<int>(suggestSheet(file, draft, mapped)));
    rows_->setRowVisible(sheet_, file.sheets.size() > 1);
    showSheet();
}

void SourcePanel::showSheet() {
    // Whoever shows the table must let go of it first.
    dropTable();
    loading_ = true;
    setting_.changed();
    loading_ = false;
    const Trial& draft = setting_.draft();
    const Sheet& sheet = file_->sheets[sheet_->currentIndex()];
    table_.emplace(sheet, mapping_.source);
    const bool lacksOutcome = endpoint_ && table_->find(mapping_.source.outcome.column).empty();
    const bool kept = endpoint_ && draft.endpoints[*endpoint_].source &&
                      draft.endpoints[*endpoint_].source->table == mapping_.source.table;
    // A mapping stays while it fits, so that one renamed column does not undo it all.
    const bool lacksTerm = owner_.kind == TableOwner::OfAdverseEvents && mapping_.events.term.empty();
    if (table_->matches() == 0 || lacksTerm || (lacksOutcome && !kept && setting_.namesTables)) {
        const Source reading = mapping_.source;
        mapping_ = suggestedMapping(*table_, reading.table, draft, owner_);
        mapping_.source.sheet = file_->sheets.size() > 1 ? sheet.name : "";
        mapping_.source.encoding = reading.encoding;
    }
    touched_ = false;
    const auto changed = [this] {
        touched_ = true;
        setting_.changed();
    };
    form_ = new MappingForm({*table_, changed}, draft, owner_, mapping_);
    layout()->addWidget(form_);
    setting_.changed();
}

} // namespace midcourse
