#include "core/files/arm_letters.h"
#include "core/files/audit.h"
#include "core/files/disk.h"
#include "core/files/record.h"
#include "ui/forms/form.h"
#include "ui/pages/look_view_choice.h"
#include "ui/pages/page.h"
#include "ui/reports/report_files.h"
#include "ui/reports/report_pages.h"
#include "ui/reports/slide_pages.h"
#include "ui/widgets/page_preview.h"

#include <QApplication>
#include <QFileInfo>
#include <QListWidget>

#include "core/report/wording.h"
#include <QDate>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QSettings>

namespace midcourse {
namespace {

struct ReportOffer {
    const char* title;
    const char* audience;
    std::optional<ReportKind> kind; ///< absent for the slides
};
constexpr std::array<ReportOffer, 6> reportOffers{
    {{"Closed report", "For the committee alone.", ReportKind::Closed},
     {"Open report", "For the sponsor and the investigators: enrolment and baseline, and nothing by arm.",
      ReportKind::Open},
     {"Design report", "For the protocol or the charter; it holds no data.", ReportKind::Design},
     {"Slides", "Those of Present, for the committee alone.", std::nullopt},
     {"Letter to the sponsor", "The committee’s recorded decision, with no result.", ReportKind::Letter},
     {"Key to the coded arms", "Keep it apart from the coded report and slides.", ReportKind::Key}}};

std::shared_ptr<const Pages> layOutPages(const Trial& trial, const ReportOffer& offer, ReportOptions options,
                                         bool coded, const PaperOptions& paper) {
    if (coded)
        options.letters = armLetters(trial);
    if (!offer.kind)
        return std::make_shared<SlidePages>(slidesOf(trial, options.look, options.view, options.letters), paper.grey);
    if (offer.kind == ReportKind::Closed) {
        Audit audit = auditRecord(trial);
        options.findings = std::move(audit.findings);
        options.notes = std::move(audit.notes);
    }
    return std::make_shared<ReportPages>(reportOf(trial, options), paper);
}

bool isRough(const Pages& pages) {
    const auto* report = dynamic_cast<const ReportPages*>(&pages);
    return report && report->report().rough;
}

class ReportPage : public Page {
public:
    explicit ReportPage(Document& edited) : Page(edited) {
        auto* options = new Card;
        options->setFixedWidth(330);
        QVBoxLayout& column = *options->body();
        column.addLayout(row({word("Report", Text::Caption), nullptr, progressOf(runner), progressOf(saver_)}));
        for (const ReportOffer& each : reportOffers)
            kind_->addItem(each.title);
        column.addWidget(kind_);
        column.addWidget(audience_);
        look_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        column.addWidget(look_);
        connect(look_, &QComboBox::currentIndexChanged, &document, &Document::selectLook);
        auto* view = new QVBoxLayout(closedOnly_);
        view->setContentsMargins({});
        view->addWidget(lookViewChoice(document));
        view->addWidget(coded_);
        column.addWidget(closedOnly_);
        column.addWidget(parts_, 3);
        column.addWidget(pooled_);
        column.addWidget(commentCaption_);
        column.addWidget(comment_, 1);
        column.addStretch(0);
        authorRow_->setLayout(row({word("Prepared by"), author_}));
        authorRow_->layout()->setContentsMargins({});
        column.addWidget(authorRow_);
        column.addLayout(row({paper_, grey_, nullptr}));
        column.addLayout(row({format_, save_}));
        parts_->setAccessibleName("Parts of the report");
        comment_->setAccessibleName("Comment");
        comment_->setTabChangesFocus(true);
        comment_->setMinimumHeight(50);
        QScrollArea* area = scrolling(preview_);
        area->setFocusPolicy(Qt::TabFocus);
        area->setAccessibleName("Pages");
        veil_ = new Veil(area);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(12, 10, 12, 10);
        layout->addWidget(options);
        layout->addWidget(area, 1);

        listParts();
        const auto changeKind = [this] {
            listParts();
            // Pages of the closed report must not linger under another's name.
            preview_->hide();
            refresh();
        };
        connect(kind_, &QComboBox::currentIndexChanged, this, changeKind);
        connect(coded_, &QCheckBox::toggled, this, changeKind);
        connect(author_, &QLineEdit::textEdited, this, [this](const QString& name) {
            QSettings().setValue("name", name);
            refresh();
        });
        connect(paper_, &QComboBox::currentIndexChanged, this, [this] { refresh(); });
        connect(grey_, &QCheckBox::toggled, this, [this] { refresh(); });
        connect(parts_, &QListWidget::itemChanged, this, [this] { refresh(); });
        connect(parts_, &QListWidget::currentRowChanged, this, [this] { showComment(); });
        connect(comment_, &QPlainTextEdit::textChanged, this, &ReportPage::keepComment);
        connect(pooled_, &QCheckBox::clicked, this, [this](bool on) {
            document.edit("Allow pooled events", [on](Trial& trial) { trial.openPooledEvents = on; });
        });
        // The report names the file's digest, which a save changes.
        connect(&document, &Document::fileChanged, this, [this] {
            if (isVisible() && !document.modified())
                refresh();
        });
        connect(&runner, &Runner::failed, this, [this](const QString& why) {
            preview_->hide();
            audience_->say(why + ".");
            audience_->setTone(Tone::Caution);
            veil_->say("There is no such report yet");
        });
        connect(&saver_, &Runner::failed, this,
                [this](const QString& why) { showFailure(this, "The report was not saved.", why); });
        connect(&saver_, &Runner::stopped, this, [this] { save_->setEnabled(isFinal()); });
    }

private:
    const ReportOffer& offer() const { return reportOffers.at(kind_->currentIndex()); }
    ReportKind kind() const { return offer().kind.value_or(ReportKind::Closed); }
    bool coded() const { return kind() == ReportKind::Key || (kind() == ReportKind::Closed && coded_->isChecked()); }
    /// Null while the slides are shown.
    const Report* report() const {
        const auto* pages = dynamic_cast<const ReportPages*>(pages_.get());
        return pages ? &pages->report() : nullptr;
    }
    PaperOptions paper() const {
        return {paper_->currentIndex() == 0 ? QPageSize::A4 : QPageSize::Letter, grey_->isChecked()};
    }
    ReportPart currentPart() const { return partsOf(kind(), coded())[std::max(parts_->currentRow(), 0)]; }

    void listParts() {
        const QSignalBlocker quiet(parts_);
        parts_->clear();
        for (const ReportPart& part : partsOf(kind(), coded()))
            (new QListWidgetItem(part.title, parts_))->setCheckState(Qt::Checked);
        parts_->setCurrentRow(0);
        parts_->setVisible(offer().kind && parts_->count() > 1);
    }

    void listLooks() {
        const QSignalBlocker quiet(look_);
        look_->clear();
        for (std::size_t look = 0; look < document.trial().looks.size(); ++look)
            look_->addItem(qt(lookTitle(document.trial(), look)));
        look_->setCurrentIndex(static_cast<int>(document.look().value_or(0)));
        look_->setVisible(look_->count() > 1 && kind() != ReportKind::Design && kind() != ReportKind::Key);
    }

    void showComment() {
        const bool possible = document.look() && offer().kind && kind() != ReportKind::Design && !coded();
        const auto comments =
            possible ? document.trial().looks[*document.look()].comments : std::map<std::string, std::string>();
        const QString text = comments.contains(currentPart().id) ? qt(comments.at(currentPart().id)) : QString();
        const QSignalBlocker quiet(comment_);
        if (comment_->toPlainText() != text)
            comment_->setPlainText(text);
        comment_->setVisible(possible);
        commentCaption_->setVisible(possible);
        commentCaption_->setText(kind() == ReportKind::Letter
                                     ? "What the committee adds. The sponsor reads it as you write it."
                                     : "Your comment on “" + QString(currentPart().title) + "”");
    }

    void keepComment() {
        document.edit(
            "Edit a comment",
            [&](Trial& trial) {
                auto& comments = trial.looks[*document.look()].comments;
                comments[currentPart().id] = comment_->toPlainText().toStdString();
                std::erase_if(comments, [](const auto& entry) { return entry.second.empty(); });
            },
            comment_);
    }

    void refresh() override {
        audience_->setText(offer().audience);
        audience_->setTone(Tone::Muted);
        coded_->setVisible(document.trial().arms.size() > 1 || coded_->isChecked());
        authorRow_->setVisible(offer().kind && kind() <= ReportKind::Design);
        if (!author_->hasFocus())
            author_->setText(QSettings().value("name", qt(userName())).toString());
        listLooks();
        paper_->setEnabled(offer().kind.has_value());
        format_->setEnabled(offer().kind.has_value());
        if (!offer().kind)
            format_->setCurrentIndex(0);
        pooled_->setVisible(kind() == ReportKind::Open &&
                            (hasConcurrentControl(document.trial()) || document.trial().openPooledEvents));
        closedOnly_->setVisible(kind() == ReportKind::Closed);
        pooled_->setChecked(document.trial().openPooledEvents);
        showComment();
        save_->setEnabled(false);
        veil_->say(document.valid() ? "Preparing the pages…" : "Not up to date");
        veil_->lower(!document.valid());
        if (!document.valid())
            return;
        ReportOptions options{kind(), document.look(), {}, QApplication::applicationVersion().toStdString()};
        options.view = document.lookView();
        options.author = author_->text().trimmed().toStdString();
        options.date = QDate::currentDate().toString(Qt::ISODate).toStdString();
        if (!document.path().isEmpty() && !document.modified()) {
            options.fileName = QFileInfo(document.path()).fileName().toStdString();
            options.fileDigest = document.fileDigest();
        }
        for (int i = 0; i < parts_->count(); ++i)
            if (parts_->item(i)->checkState() != Qt::Checked)
                options.leftOut.insert(partsOf(kind(), coded())[i].id);
        runner.run([this, trial = document.snapshot(), offer = offer(), options, coded = coded(),
                    paper = paper()](const Runner::Post& post) {
            ReportOptions first = options;
            first.rough = true;
            const auto pages = layOutPages(*trial, offer, first, coded, paper);
            post([this, pages] { showPages(pages); });
            if (isRough(*pages))
                post([this, sharp = layOutPages(*trial, offer, options, coded, paper)] { showPages(sharp); });
        });
    }

    void showPages(const std::shared_ptr<const Pages>& pages) {
        preview_->setPages(pages_ = pages);
        preview_->show();
        veil_->lift();
        save_->setEnabled(isFinal() && !saver_.busy());
    }
    bool isFinal() const { return !veil_->stale() && pages_ && !isRough(*pages_); }

    bool codesArms() const override { return coded_->isChecked(); }

    std::vector<Section> figures() const override {
        std::vector<Section> all;
        if (!isFinal() || !report())
            return all;
        for (const Chapter& chapter : report()->chapters)
            std::ranges::copy_if(chapter.sections, std::back_inserter(all), [&](const Section& section) {
                return section.figure && std::ranges::count(all, section) == 0;
            });
        // Words that were kept for a figure may name the arms.
        for (Section& section : all)
            section.id = coded() ? "" : section.id;
        return all;
    }

    void save() {
        const QString ending = format_->currentText().toLower();
        const QString name = qt(document.trial().title) + " - " + QString(offer().title).toLower() +
                             (kind() == ReportKind::Closed && coded() ? ", coded" : "");
        // The pages may be replaced while the dialog is open.
        const auto write = [pages = pages_, own = report(), paper = paper()](const QString& path) {
            if (own)
                exportReport(*own, paper, path);
            else
                writeFile(path, pages->pdf());
        };
        if (const QString path =
                askSavePath(this, "Save the report", name, ending.toUpper() + " (*." + ending + ")", ending);
            !path.isEmpty()) {
            save_->setEnabled(false);
            saver_.run([write, path](const Runner::Post& /*post*/) { write(path); });
        }
    }

    Runner saver_{nullptr};
    std::shared_ptr<const Pages> pages_;
    QComboBox* kind_ = choiceBox("Kind of report", {});
    QCheckBox* coded_ = new QCheckBox("Arms as letters");
    QComboBox* look_ = choiceBox("Look", {});
    QWidget* authorRow_ = new QWidget;
    Entry* author_ = new Entry("Prepared by");
    Text* audience_ = new Text({}, Text::Small);
    QWidget* closedOnly_ = new QWidget;
    QListWidget* parts_ = new QListWidget;
    QCheckBox* pooled_ = new QCheckBox("The plan allows pooled events");
    Text* commentCaption_ = new Text({}, Text::Small);
    QPlainTextEdit* comment_ = new QPlainTextEdit;
    QComboBox* paper_ = choiceBox("Paper", {"A4", "Letter"});
    QCheckBox* grey_ = new QCheckBox("Greyscale");
    QComboBox* format_ = choiceBox("Format", {"PDF", "DOCX", "HTML", "ODT"});

    QPushButton* save_ = primary(button("Save the report…", [this] { save(); }));
    PagePreview* preview_ = new PagePreview;
    Veil* veil_;
};

} // namespace

Page* reportPage(Document& document) {
    return new ReportPage(document);
}

} // namespace midcourse
