#include "ui/import/import_dialog.h"

#include "core/data/proposal.h"
#include "core/report/wording.h"
#include "core/trial/source_check.h"
#include "ui/document/runner.h"
#include "ui/forms/controls.h"
#include "ui/import/mapping_form.h"
#include "ui/import/table_preview.h"
#include "ui/widgets/section_card.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QScrollArea>
#include <QSettings>

namespace midcourse {
namespace {

class ImportDialog : public QDialog {
public:
    ImportDialog(QWidget* parent, const Document& document, QString path)
        : QDialog(parent), trial_(document.snapshot()), path_(std::move(path)) {
        setWindowTitle("Import a data file");
        for (std::size_t i = 0; i < trial_->endpoints.size(); ++i)
            if (readsTables(trial_->endpoints[i]))
                endpoint_->addItem(qt(trial_->endpoints[i].name), static_cast<int>(i));
        endpoint_->setCurrentIndex(std::max(endpoint_->findData(static_cast<int>(document.endpoint())), 0));
        for (const char* name : {"UTF-8", "UTF-16LE", "windows-1252", "windows-1250", "windows-1251", "macintosh",
                                 "Shift_JIS", "GB18030", "Big5", "EUC-KR"})
            encoding_->addItem(name, name);
        layOut();
        connect(endpoint_, &QComboBox::currentIndexChanged, this, [this] { startOnEndpoint(); });
        connect(encoding_, &QComboBox::currentIndexChanged, this, [this] { readFile(); });
        connect(sheet_, &QComboBox::currentIndexChanged, this, [this] { showSheet(); });
        connect(look_, &QComboBox::currentIndexChanged, this, [this] { takeOverLook(); });
        for (Entry* entry : {label_, cutOff_})
            connect(entry, &QLineEdit::textChanged, this, [this] { recompute(); });
        connect(confirmed_, &QCheckBox::toggled, this, [this] { allowAccepting(); });
        connect(&runner_, &Runner::failed, this, [this](const QString& why) { say(inFormWords(why), Tone::Harm); });
        startOnEndpoint();
    }
    ~ImportDialog() override { dropTable(); }

    const ImportProposal& proposal() const { return proposal_; }
    std::size_t endpointIndex() const { return endpoint_->currentData().toInt(); }

private:
    const Endpoint& endpoint() const { return trial_->endpoints[endpointIndex()]; }
    std::optional<std::size_t> chosenLook() const {
        return look_->currentIndex() > 0 ? std::optional<std::size_t>(look_->currentIndex() - 1) : std::nullopt;
    }

    void layOut() {
        auto* questions = new Card;
        for (QComboBox* box : {endpoint_, look_, sheet_}) {
            box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
            box->setMinimumContentsLength(8);
        }
        cutOff_->setPlaceholderText("year-month-day; empty for all data");
        for (QWidget* field : std::initializer_list<QWidget*>{endpoint_, look_, label_, cutOff_, sheet_})
            addQuestion(target_, field->accessibleName(), field);
        target_->setRowVisible(endpoint_, endpoint_->count() > 1);
        target_->setRowVisible(look_, !trial_->looks.empty());
        QFormLayout* reading = alignedForm();
        addQuestion(reading, "Text encoding", encoding_);
        mappingPlace_->setLayout(row({}));
        questions->body()->addWidget(new Text("The look", Text::Caption));
        questions->body()->addLayout(target_);
        questions->body()->addWidget(new Text("The columns", Text::Caption));
        questions->body()->addWidget(mappingPlace_);
        questions->body()->addLayout(reading);
        questions->body()->addStretch(1);
        QScrollArea* left = scrolling(questions);
        left->setFixedWidth(35 * fontMetrics().height());

        auto* results = new QWidget;
        auto* right = new QVBoxLayout(results);
        right->setContentsMargins({});
        notice_->body()->addWidget(message_);
        right->addWidget(preview_, 1);
        right->addWidget(notice_);
        right->addWidget(accounting_);
        auto* top = row({left, scrolling(results)});
        auto* bottom =
            row({confirmed_, meaning_, progressOf(runner_), button("Cancel", [this] { reject(); }), accept_});
        bottom->setStretch(1, 1);
        accept_->setDefault(true);
        confirmed_->hide();
        auto* layout = new QVBoxLayout(this);
        layout->addLayout(top, 1);
        layout->addLayout(bottom);
        resize(1200, 660);
    }

    void startOnEndpoint() {
        const QSignalBlocker quietLooks(look_);
        const QSignalBlocker quietEncodings(encoding_);
        const int look = std::max(look_->currentIndex(), 0);
        look_->clear();
        look_->addItem("A new look");
        for (std::size_t i = 0; i < trial_->looks.size(); ++i)
            look_->addItem(qt(lookTitle(*trial_, i) + (trial_->looks[i].find(endpoint().name) ? " (replace)" : "")));
        look_->setCurrentIndex(look);
        if (const QString stated = qt(endpoint().source.value_or(Source()).encoding); !stated.isEmpty()) {
            if (encoding_->findData(stated) < 0)
                encoding_->addItem(stated, stated);
            encoding_->setCurrentIndex(encoding_->findData(stated));
        }
        readFile();
        takeOverLook();
    }

    /// Data that join a look start from its cut-off.
    void takeOverLook() {
        const auto look = chosenLook();
        label_->setPlaceholderText(look ? qt(lookTitle(*trial_, *look, false))
                                        : QString("Look %1").arg(trial_->looks.size() + 1));
        if (look)
            for (const auto& [name, data] : trial_->looks[*look].data)
                if (data.imported && !data.imported->cutOff.empty())
                    cutOff_->setText(qt(data.imported->cutOff));
        const bool replaces = look && trial_->looks[*look].find(endpoint().name);
        accept_->setText(!look ? "Add the look" : replaces ? "Replace the data" : "Add to the look");
        recompute();
    }

    void dropTable() {
        preview_->setTable(nullptr, {});
        delete std::exchange(mapping_, nullptr);
        table_.reset();
    }

    void readFile() {
        dropTable();
        withdraw();
        target_->setRowVisible(sheet_, false);
        say("Reading " + QFileInfo(path_).fileName() + "…", Tone::Neutral);
        runner_.run([this, path = path_, encoding = chosenText(*encoding_)](const Runner::Post& post) {
            post([this, file = std::make_shared<const TableFile>(readTable(path, encoding))] { showFile(file); });
        });
    }

    void showFile(const std::shared_ptr<const TableFile>& file) {
        file_ = file;
        const QSignalBlocker quiet(sheet_);
        sheet_->clear();
        for (const Sheet& sheet : file->sheets)
            sheet_->addItem(qt(sheet.name));
        sheet_->setCurrentIndex(static_cast<int>(suggestSheet(*file, *trial_, endpoint())));
        target_->setRowVisible(sheet_, file->sheets.size() > 1);
        showSheet();
    }

    void showSheet() {
        dropTable();
        const auto& kept = endpoint().source;
        table_.emplace(file_->sheets[sheet_->currentIndex()], kept.value_or(Source()));
        mapping_ = new MappingForm({*table_, [this] { recompute(); }}, *trial_, endpoint(),
                                   kept && table_->matches() > 0 ? *kept : suggestSource(*table_, *trial_, endpoint()));
        mappingPlace_->layout()->addWidget(mapping_);
        recompute();
    }

    void recompute() {
        if (!mapping_)
            return;
        withdraw();
        preview_->setTable(&*table_, mapping_->roles());
        orderTabs(*this);
        try {
            Source source = mapping_->source();
            source.sheet = file_->sheets.size() > 1 ? table_->sheet().name : "";
            source.encoding = chosenText(*encoding_);
            askToConfirm(source);
            const std::string cutOff = cutOff_->text().trimmed().toStdString();
            if (!cutOff.empty() && !dayOf(cutOff))
                return say("Write the cut-off as year-month-day, such as 2026-03-02.", Tone::Favourable);
            const Destination destination{chosenLook(), label_->text().trimmed().toStdString(), true};
            runner_.run([=, this, file = file_, trial = trial_, index = endpointIndex()](const Runner::Post& post) {
                Trial mapped = *trial;
                mapped.endpoints[index].source = source;
                const auto proposal = proposeImport(*file, std::move(mapped), index, dayOf(cutOff), destination);
                post([this, proposal] { present(proposal); });
            });
        } catch (const NoResult& question) {
            confirmed_->hide();
            meaning_->clear();
            say(question.what(), Tone::Favourable);
        }
    }

    /// A mapping that the trial already has was confirmed when it was made.
    void askToConfirm(const Source& source) {
        const auto& kept = endpoint().source;
        const bool known = kept && sameMeaning(*table_, *kept, source);
        const QString meaning = meaningOf(source, trial_->arms, endpoint().type);
        confirmed_->setVisible(!known);
        if (known || meaning != meaning_->text())
            confirmed_->setChecked(known);
        confirmed_->setAccessibleDescription(meaning);
        meaning_->setText(known ? "As before, " + meaning : meaning);
    }

    void withdraw() {
        runner_.cancel();
        proposal_ = {};
        accounting_->markStale();
        allowAccepting();
    }

    void say(const QString& message, Tone tone) {
        accounting_->setVisible(proposal_.trial != nullptr);
        confirmed_->setEnabled(proposal_.trial != nullptr);
        message_->setText(message);
        notice_->setTone(tone);
        notice_->setVisible(!message.isEmpty());
    }

    void present(const ImportProposal& proposal) {
        proposal_ = proposal;
        accounting_->setSection(proposal.accounting);
        QStringList cautions;
        for (const std::string& caution : proposal.cautions)
            cautions << "Caution: " + qt(caution);
        say(cautions.join('\n'), Tone::Caution);
        allowAccepting();
    }

    void allowAccepting() { accept_->setEnabled(proposal_.trial && confirmed_->isChecked()); }

    TrialPtr trial_;
    QString path_;
    std::shared_ptr<const TableFile> file_;
    std::optional<PatientTable> table_;
    ImportProposal proposal_;

    QFormLayout* target_ = alignedForm();
    QComboBox* endpoint_ = choiceBox("Endpoint", {});
    QComboBox* look_ = choiceBox("Put the data in", {});
    Entry* label_ = new Entry("Name of the look");
    Entry* cutOff_ = new Entry("Cut-off date");
    QComboBox* sheet_ = choiceBox("Sheet", {});
    QComboBox* encoding_ = choiceBox("Text encoding", {"From the file"});
    QWidget* mappingPlace_ = new QWidget;
    MappingForm* mapping_ = nullptr;
    TablePreview* preview_ = new TablePreview;
    Card* notice_ = new Card;
    Text* message_ = new Text;
    SectionCard* accounting_ = new SectionCard;
    QCheckBox* confirmed_ = new QCheckBox("I have checked that");
    Text* meaning_ = new Text;
    QPushButton* accept_ = primary(button({}, [this] { accept(); }));
    Runner runner_{nullptr};
};

QString askForTable(QWidget* parent) {
    return QFileDialog::getOpenFileName(parent, "Import a data file",
                                        QSettings().value("folder", QDir::homePath()).toString(),
                                        "Data files (*." + tableSuffixes().join(" *.") + ");;All files (*)");
}

} // namespace

void importTable(Document& document, QWidget* parent, const QString& path) {
    if (std::ranges::none_of(document.trial().endpoints, readsTables))
        return showFailure(parent, "Nothing was imported.",
                           "A file of patients gives a yes/no outcome, a measurement or a time to an event, and this "
                           "trial has no such endpoint. Type its data in on the Data page.");
    const QString chosen = path.isEmpty() ? askForTable(parent) : path;
    if (chosen.isEmpty())
        return;
    ImportDialog dialog(parent, document, chosen);
    if (dialog.exec() != QDialog::Accepted || !dialog.proposal().trial)
        return;
    document.edit("Import a data file", [&](Trial& trial) { trial = *dialog.proposal().trial; });
    document.selectEndpoint(dialog.endpointIndex());
    document.selectLook(dialog.proposal().look);
}

} // namespace midcourse
