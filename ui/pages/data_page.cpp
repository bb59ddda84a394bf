#include "core/model/row_form.h"
#include "core/report/catalogue.h"
#include "core/report/import/cut_csv.h"
#include "core/trial/history.h"
#include "ui/forms/data_form.h"
#include "ui/import/import_dialog.h"
#include "ui/import/log_dialog.h"
#include "ui/pages/page.h"
#include "ui/widgets/section_grid.h"
#include "ui/widgets/tabs.h"

#include <QFormLayout>
#include <QGridLayout>
#include <QListWidget>
#include <QScrollArea>

namespace midcourse {
namespace {

/// An arm that an earlier look or decision closed stays so.
void addClosedArms(Form& form, QFormLayout& rows, std::size_t look) {
    const Trial& trial = form.trial();
    Trial unmarked = trial;
    unmarked.looks[look].closed.clear();
    const ArmSet inherited = closedByLook(unmarked)[look];
    auto* boxes = new QGridLayout;
    const std::size_t columns = std::ranges::max(trial.arms, {}, &std::string::size).size() > 14 ? 1 : 2;
    for (std::size_t arm = 0; arm < judgedArms(trial); ++arm) {
        QCheckBox* box = form.check("Closed before this look: " + qt(trial.arms[arm]),
                                    {[=](const Trial& now) { return closedByLook(now)[look].test(arm); },
                                     [=](Trial& now, bool closed) {
                                         auto& names = now.looks[look].closed;
                                         std::erase(names, now.arms[arm]);
                                         if (closed)
                                             names.push_back(now.arms[arm]);
                                     }});
        box->setAccessibleName(box->text());
        box->setText(literal(trial.arms[arm]));
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        box->setEnabled(!inherited[arm]);
        box->setToolTip(qt(trial.arms[arm]).toHtmlEscaped().prepend("<p>"));
        boxes->addWidget(box, static_cast<int>(arm / columns), static_cast<int>(arm % columns));
    }
    rows.addRow("Closed by then", boxes);
}

Card* lookCard(Form& form, std::size_t look) {
    auto* card = new Card("This look");
    const FieldPath path = FieldPath("looks")[look];
    auto* rows = new QFormLayout;
    rows->addRow("Name", form.text("Name of the look", path / "label",
                                   member<std::string>([=](auto& trial) -> auto& { return trial.looks[look].label; })));
    Entry* date = form.date("Date", path / "date",
                            {[=](const Trial& trial) { return trial.looks[look].date; },
                             [=](Trial& trial, const std::string& text) { trial.looks[look].date = text; }});
    rows->addRow("Date", date);
    if (judgedArms(form.trial()) > 1)
        addClosedArms(form, *rows, look);
    card->body()->addLayout(rows);
    card->setEnabled(!form.trial().looks[look].locked);
    card->body()->addWidget(form.messages());
    return card;
}

void buildLook(Form& form) {
    form.body()->setSpacing(10);
    const auto look = form.document().look();
    if (!look) {
        auto* card = new Card("No data yet");
        card->body()->addWidget(new Text("Add a look to type in the data so far, keep a log of the patients, or import "
                                         "a table of patients, or a folder of them."));
        card->body()->addStretch(1);
        form.body()->addWidget(card);
        return;
    }
    Card* card = lookCard(form, *look);
    form.body()->addWidget(card);
    const auto& endpoints = form.trial().endpoints;
    for (std::size_t i = 0; i < endpoints.size(); ++i) {
        card = new Card(qt(endpoints[i].name));
        form.body()->addWidget(card);
        addDataFields(form, *card->body(), {*look, i, true});
        if (endpoints.size() > 1 && !form.trial().looks[*look].locked &&
            form.trial().looks[*look].find(endpoints[i].name))
            card->body()->addLayout(
                row({form.action("Leave out of this look",
                                 [=](Trial& trial) { trial.looks[*look].data.erase(trial.endpoints[i].name); }),
                     nullptr}));
    }
    card->body()->addStretch(1);
    form.body()->setStretchFactor(card, 1);
}

class DataPage : public Page {
public:
    explicit DataPage(Document& edited) : Page(edited) {
        auto* looks = new Card("Looks");
        looks->setFixedWidth(250);
        list_->setAccessibleName("Looks");
        list_->setFrameShape(QFrame::NoFrame);
        list_->viewport()->setAutoFillBackground(false);
        list_->setSpacing(3);
        list_->setWordWrap(true);
        list_->setTextElideMode(Qt::ElideNone);
        looks->body()->addWidget(list_, 1);
        for (QWidget* action : {primary(button("Add a look", [this] { addLook(document, *this); })), log_, import_,
                                importFolder_, savePatients_, remove_})
            looks->body()->addWidget(action);
        connect(list_, &QListWidget::currentRowChanged, &document, &Document::selectLook);

        QScrollArea* form = scrolling(new FormHost(document, [this] { return dataShape(document); }, buildLook));
        form->setFixedWidth(430);
        auto* results = new QVBoxLayout;
        results->addLayout(row({tabs_, nullptr}));
        results->addWidget(scrolling(grid_), 1);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(12, 10, 12, 10);
        layout->setSpacing(10);
        layout->addWidget(looks);
        layout->addWidget(form);
        layout->addLayout(results, 1);
    }

private:
    void refresh() override {
        const Trial& trial = document.trial();
        const QSignalBlocker quiet(list_);
        while (list_->count() > std::ssize(trial.looks))
            delete list_->takeItem(list_->count() - 1);
        for (int i = 0; i < std::ssize(trial.looks); ++i)
            (i < list_->count() ? list_->item(i) : new QListWidgetItem(list_))
                ->setText(qt(lookTitle(trial, i) + (trial.looks[i].locked ? " · locked" : "")));
        list_->setCurrentRow(document.look() ? static_cast<int>(*document.look()) : -1);
        remove_->setEnabled(document.look() && *document.look() >= lockedLooks(trial) &&
                            !trial.looks[*document.look()].decision);
        import_->setEnabled(document.valid());
        log_->setEnabled(document.valid());
        log_->setVisible(std::ranges::any_of(trial.endpoints, readsTables));
        importFolder_->setEnabled(document.valid());
        savePatients_->setVisible(std::ranges::any_of(trial.endpoints, readsTables));
        savePatients_->setEnabled(document.valid() && document.look() &&
                                  std::ranges::any_of(trial.looks[*document.look()].data, [](const auto& data) {
                                      return data.second.imported.has_value();
                                  }));
        tabs_->setVisible(trial.endpoints.size() > 1);

        const std::vector<std::string> ids =
            isJudgedByArm(trial) ? std::vector<std::string>{"arm-looks", "meetings", "revisions",
                                                            trial.looks.empty() ? "together" : "timeline"}
                                 : std::vector<std::string>{"looks", "meetings", "revisions",
                                                            trial.looks.empty() ? "posterior" : "history"};
        grid_->expect(ids, !document.valid());
        if (document.valid())
            runner.run([grid = grid_, ids, trial = document.snapshot(),
                        index = document.endpoint()](const Runner::Post& post) {
                if (isJudgedByArm(*trial))
                    return SectionGrid::fill(grid, TrialResults(*trial), index, ids, post);
                const EndpointResults results(*trial, index, {});
                SectionGrid::fill(grid, Study(results), ids, post);
            });
    }

    QListWidget* list_ = new QListWidget;
    Tabs* tabs_ = endpointTabs();
    SectionGrid* grid_ = new SectionGrid;
    QPushButton* log_ = button("Patient log…", [this] { editLog(document, this); });
    QPushButton* import_ = button("Import a data file…", [this] { importTables(document, this); });
    QPushButton* importFolder_ = button("Import a folder of tables…", [this] {
        if (const QString folder = askForFolder(this); !folder.isEmpty())
            importTables(document, this, {folder});
    });
    QPushButton* savePatients_ = button("Save its patients as CSV…", [this] {
        savePatients(this, [this] { return cutCsv(document.trial(), *document.look()); });
    });
    QPushButton* remove_ = button("Remove this look", [this] {
        document.edit("Remove the look",
                      [look = *document.look()](Trial& trial) { trial.looks.erase(trial.looks.begin() + look); });
    });
};

} // namespace

Page* dataPage(Document& document) {
    return new DataPage(document);
}

} // namespace midcourse
