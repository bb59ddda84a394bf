#include "ui/import/cut_dialog.h"

#include "core/data/kept_rows.h"
#include "core/data/whole_mapping.h"
#include "core/report/import/cut_changes.h"
#include "core/report/import/mapping_words.h"
#include "core/report/import/review.h"
#include "core/report/wording.h"
#include "core/trial/history.h"
#include "ui/forms/controls.h"
#include "ui/import/form_layout.h"
#include "ui/import/form_words.h"
#include "ui/import/import_dialog.h"
#include "ui/widgets/basics.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QScrollArea>

#include <ranges>

namespace midcourse {
namespace {

bool areNamed(const Trial& trial, const Tables& tables, std::size_t endpoint) {
    const std::vector<std::size_t> read = endpointsToRead(trial, tables, std::nullopt);
    if (read.empty())
        return true;
    const auto& source = trial.endpoints[read.front()].source;
    const auto& own = trial.endpoints[endpoint].source;
    return tables.names().size() > 1 ||
           (source && !source->table.empty() && (tables.has(source->table) || !own || !own->table.empty()));
}

/// Whether both were read from one file, the last time that the first was read.
bool cameTogether(const Trial& trial, const Endpoint& first, const Endpoint& second) {
    for (const Look& look : std::views::reverse(trial.looks))
        if (const Data* own = look.find(first.name); own && own->imported) {
            const Data* other = look.find(second.name);
            return other && other->imported && isSameCut(*own->imported, *other->imported);
        }
    return false;
}

} // namespace

CutDialog::CutDialog(QWidget* parent, const Document& document, std::shared_ptr<const Tables> tables)
    : QDialog(parent), trial_(document.snapshot()), tables_(std::move(tables)),
      namesTables_(areNamed(*trial_, *tables_, document.endpoint())),
      look_(narrowBox("Put the data in", {"A new look"})), label_(new Entry("Name of the look")),
      cutOff_(new Entry("Cut-off date")), part_(narrowBox(namesTables_ ? "Mapping of" : "Endpoint", {})),
      panelPlace_(new QWidget), review_(new ReviewPane), confirmed_(new QCheckBox("I have checked that")),
      meaning_(new Text),
      save_(button("Save as CSV…", [this] { savePatients(this, [this] { return proposalCsv(proposal_); }); })),
      accept_(primary(button({}, [this] { accept(); }))) {
    for (std::size_t i = 0; i < trial_->looks.size(); ++i)
        look_->addItem(qt(lookTitle(*trial_, i)));
    layOut();
    connect(part_, &QComboBox::currentIndexChanged, this, [this] {
        // An endpoint that the user has mapped, or reads beside the next, is not dropped by turning to that.
        for (std::size_t i = 0; i < alsoRead_.size(); ++i)
            if (!panels_[i]->isHidden()) {
                const QSignalBlocker quiet(alsoRead_[i]);
                const bool vouched = !confirmed_->isHidden() && confirmed_->isChecked();
                alsoRead_[i]->setChecked(panels_[i]->touched() || vouched ||
                                         alsoRead_[part_->currentIndex()]->isChecked());
            }
        showPanel();
        if (!namesTables_)
            takeOverLook();
    });
    connect(look_, &QComboBox::currentIndexChanged, this, [this] { takeOverLook(); });
    for (Entry* entry : {label_, cutOff_})
        connect(entry, &QLineEdit::textChanged, this, [this] { recompute(); });
    connect(confirmed_, &QCheckBox::toggled, this, [this] { allowAccepting(); });
    connect(&runner_, &Runner::failed, this,
            [this](const QString& why) { review_->say(inFormWords(why.toStdString()), Tone::Harm); });
    takeOverLook();
    cutOff_->setFocus();
    review_->say("Reading…", Tone::Neutral);
    const auto named = [](const Endpoint& endpoint) { return endpoint.source && !endpoint.source->table.empty(); };
    runner_.run(
        [trial = trial_, files = tables_, suggest = namesTables_ && std::ranges::none_of(trial_->endpoints, named)] {
            // Adding them to a plan that is on record is an amendment, which is the user's to begin.
            if (!suggest && lockedLooks(*trial) == 0)
                return withSuggestedAdverseEvents(*files, *trial);
            return suggest ? withSuggestedMapping(*files, *trial) : *trial;
        },
        [this, shown = document.endpoint()](const Trial& draft) { addPanels(draft, shown); });
}

CutDialog::~CutDialog() {
    review_->preview().setTable(nullptr, {});
    // They refer to the tables, which go before the children of a widget do.
    qDeleteAll(std::exchange(panels_, {}));
}

void CutDialog::layOut() {
    auto* questions = new Card;
    QFormLayout* target = alignedForm();
    cutOff_->setPlaceholderText("year-month-day; empty for all data");
    for (QWidget* field : std::initializer_list<QWidget*>{cutOff_, label_, look_})
        addQuestion(target, field->accessibleName(), field);
    target->setRowVisible(look_, !trial_->looks.empty());
    QFormLayout* whose = alignedForm();
    addQuestion(whose, part_->accessibleName(), part_);
    whose->setRowVisible(part_, namesTables_ || std::ranges::count_if(trial_->endpoints, readsTables) > 1);
    panelPlace_->setLayout(new QVBoxLayout);
    panelPlace_->layout()->setContentsMargins({});
    questions->body()->addWidget(new Text("The look", Text::Caption));
    questions->body()->addLayout(target);
    questions->body()->addWidget(new Text("The columns", Text::Caption));
    questions->body()->addLayout(whose);
    questions->body()->addWidget(panelPlace_);
    questions->body()->addStretch(1);
    QScrollArea* left = scrolling(questions);
    left->setFixedWidth(36 * fontMetrics().height());

    QPushButton* cancel = button("Cancel", [this] { reject(); });
    auto* bottom = row({confirmed_, meaning_, progressOf(runner_), save_, cancel, accept_});
    bottom->setStretch(1, 1);
    save_->setAutoDefault(false);
    accept_->setDefault(true);
    confirmed_->hide();
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(row({left, scrolling(review_)}), 1);
    layout->addLayout(bottom);
    resize(1300, 690);
}

void CutDialog::addPanels(Trial draft, std::size_t shownEndpoint) {
    draft_ = std::move(draft);
    const SourcePanel::Setting setting{tables_, namesTables_, [this]() -> const Trial& { return draft_; },
                                       [this] { recompute(); }};
    std::vector<SourcePanel*> panels;
    const QSignalBlocker quiet(part_);
    if (namesTables_) {
        panels.push_back(new SourcePanel(setting, {TableOwner::OfSubjects}));
        part_->addItem("The patients: arm, entry and baseline");
    }
    for (std::size_t i = 0; i < draft_.endpoints.size(); ++i) {
        const Endpoint& endpoint = draft_.endpoints[i];
        if (!readsTables(endpoint) || endpoint.adverseEvent ||
            (!namesTables_ && endpoint.source && !endpoint.source->table.empty()))
            continue;
        panels.push_back(new SourcePanel(setting, {TableOwner::OfEndpoint, i}));
        part_->addItem(qt(endpoint.name));
        if (i == shownEndpoint && !(namesTables_ && draft_.subjects))
            part_->setCurrentIndex(part_->count() - 1);
    }
    if (namesTables_) {
        panels.push_back(new SourcePanel(setting, {TableOwner::OfAdverseEvents}));
        part_->addItem("The adverse events");
    }
    panels_ = std::move(panels);
    if (!namesTables_)
        addEndpointTicks();
    for (SourcePanel* panel : panels_)
        panelPlace_->layout()->addWidget(panel);
    showPanel();
    takeOverLook();
}

void CutDialog::addEndpointTicks() {
    const Endpoint& shown = trial_->endpoints[*shownPanel().endpoint()];
    for (const SourcePanel* panel : panels_) {
        auto* tick = alsoRead_.emplace_back(new QCheckBox);
        const QString name = qt(inQuotes(nameOf(*panel)));
        tick->setText("Also read " + QString(name).replace('&', "&&") + " from this file");
        tick->setChecked(panel != &shownPanel() && cameTogether(*trial_, shown, trial_->endpoints[*panel->endpoint()]));
        connect(tick, &QCheckBox::toggled, this, [this] { takeOverLook(); });
        panelPlace_->layout()->addWidget(tick);
    }
}

SourcePanel& CutDialog::shownPanel() const {
    return *panels_[part_->currentIndex()];
}

std::vector<SourcePanel*> CutDialog::panelsInUse() const {
    std::vector<SourcePanel*> used;
    for (std::size_t i = 0; i < panels_.size(); ++i)
        if (namesTables_ || panels_[i] == &shownPanel() || alsoRead_[i]->isChecked())
            used.push_back(panels_[i]);
    return used;
}

SourcePanel* CutDialog::panelOf(TableOwner owner) const {
    return *std::ranges::find(panels_, owner, &SourcePanel::owner);
}

void CutDialog::showPanel() {
    for (SourcePanel* panel : panels_)
        panel->setVisible(panel == &shownPanel());
    for (std::size_t i = 0; i < alsoRead_.size(); ++i)
        alsoRead_[i]->setVisible(panels_[i] != &shownPanel());
    review_->preview().setTable(shownPanel().table(), shownPanel().roles());
    orderTabs(*this);
}

std::optional<std::size_t> CutDialog::chosenLook() const {
    return look_->currentIndex() > 0 ? std::optional<std::size_t>(look_->currentIndex() - 1) : std::nullopt;
}

/// Data that join a look start from its cut-off.
void CutDialog::takeOverLook() {
    const auto look = chosenLook();
    label_->setPlaceholderText(look ? qt(lookTitle(*trial_, *look, false))
                                    : QString("Look %1").arg(trial_->looks.size() + 1));
    accept_->setText(look ? "Add to the look" : "Add the look");
    if (look) {
        for (const auto& [name, data] : trial_->looks[*look].data)
            if (data.imported && !data.imported->cutOff.empty())
                cutOff_->setText(qt(data.imported->cutOff));
        for (const SourcePanel* panel : panelsInUse())
            if (panel->endpoint() && trial_->looks[*look].find(trial_->endpoints[*panel->endpoint()].name))
                accept_->setText("Replace the data");
    }
    recompute();
}

void CutDialog::recompute() {
    proposal_ = {};
    allowAccepting();
    if (panels_.empty())
        return;
    runner_.cancel();
    review_->markStale();
    showPanel();
    if (std::ranges::any_of(panelsInUse(), &SourcePanel::loading))
        return review_->say("Reading…", Tone::Neutral);
    // Only what is read may change: a mapping that was merely looked at stays out of the trial.
    draft_.subjects = trial_->subjects;
    draft_.adverseEvents = trial_->adverseEvents;
    draft_.endpoints = trial_->endpoints;
    std::vector<std::size_t> endpoints;
    for (SourcePanel* panel : panelsInUse()) {
        try {
            panel->fill(draft_);
        } catch (const OpenQuestion& open) {
            return ask(open.question(), panel);
        } catch (const Refusal& refusal) {
            return review_->say(inFormWords(refusal.what()), Tone::Harm);
        } catch (const NoResult& choice) {
            return pointTo(panel, (panelsInUse().size() > 1 ? nameOf(*panel) + ": " : "") + choice.what());
        }
        if (panel->endpoint() && panel->isRead())
            endpoints.push_back(*panel->endpoint());
    }
    askToConfirm();
    if (endpoints.empty() && !(namesTables_ && draft_.subjects))
        return review_->say("Choose the table of the patients, or of an endpoint.", Tone::Favourable);
    propose(endpoints);
}

void CutDialog::propose(const std::vector<std::size_t>& endpoints) {
    const std::string cutOff = cutOff_->text().trimmed().toStdString();
    if (!cutOff.empty() && !dayOf(cutOff))
        return review_->say("Write the cut-off as year-month-day, such as 2026-03-02.", Tone::Favourable);
    const Destination destination{chosenLook(), label_->text().trimmed().toStdString(), true};
    runner_.run([=, this, tables = tables_, draft = draft_](const Runner::Post& post) {
        try {
            const ImportProposal proposal = proposeImport(*tables, draft, endpoints, dayOf(cutOff), destination);
            ReviewPane::Review review{vanishedResults(*proposal.trial, proposal.look), allCautions(proposal),
                                      reviewSections(proposal)};
            post([=, this] { present(proposal, review); });
        } catch (const SourceFault& fault) {
            post([this, question = fault.question, of = fault.owner, why = inFormWords(fault.what())] {
                if (question)
                    return ask(*question, panelOf(of));
                pointTo(panelOf(of), why.toStdString());
            });
        }
    });
}

/// A mapping that the trial already has was confirmed when it was made.
void CutDialog::askToConfirm() {
    bool known = true;
    std::vector<std::string> clauses;
    for (const SourcePanel* panel : panelsInUse()) {
        if (!panel->isRead() || panel->owner().kind == TableOwner::OfAdverseEvents)
            continue;
        if (!panel->endpoint()) {
            const auto& arm = draft_.subjects->source.arm;
            known = known && trial_->subjects && trial_->subjects->source.arm == arm;
            if (arm)
                clauses.push_back(armsClause(*arm, draft_.arms));
            continue;
        }
        const Endpoint& endpoint = draft_.endpoints[*panel->endpoint()];
        const auto& kept = trial_->endpoints[*panel->endpoint()].source;
        known = known && kept && sameMeaning(*panel->table(), *kept, *endpoint.source);
        clauses.push_back((panelsInUse().size() > 1 ? "for " + endpoint.name + ", " : "") +
                          outcomeClause(*endpoint.source, *kindOf(endpoint)));
        if (endpoint.source->arm)
            clauses.push_back(armsClause(*endpoint.source->arm, draft_.arms));
    }
    const QString meaning = qt(listText(clauses, "; ", "; ") + ".");
    confirmed_->setVisible(!known);
    if (known || meaning != meaning_->text())
        confirmed_->setChecked(known);
    confirmed_->setAccessibleDescription(meaning);
    meaning_->setText(known ? "As before, " + meaning : meaning);
}

std::string CutDialog::nameOf(const SourcePanel& panel) const {
    if (panel.endpoint())
        return trial_->endpoints[*panel.endpoint()].name;
    return panel.owner().kind == TableOwner::OfSubjects ? "The patients" : "The adverse events";
}

void CutDialog::pointTo(const SourcePanel* panel, const std::string& words) {
    review_->say({}, Tone::Neutral);
    TableQuestion question{words};
    if (panel != &shownPanel())
        question.answers.push_back({"Show that mapping", {}});
    review_->ask(question, [=, this](const TableQuestion::Answer&) {
        part_->setCurrentIndex(static_cast<int>(std::ranges::find(panels_, panel) - panels_.begin()));
        recompute();
    });
    orderTabs(*this);
}

void CutDialog::ask(TableQuestion question, SourcePanel* panel) {
    review_->say({}, Tone::Neutral);
    if (panelsInUse().size() > 1)
        question.words = nameOf(*panel) + ": " + question.words;
    review_->ask(question, [panel](const TableQuestion::Answer& answer) { panel->answer(answer); });
    orderTabs(*this);
}

void CutDialog::present(const ImportProposal& proposal, const ReviewPane::Review& review) {
    proposal_ = proposal;
    const auto open =
        std::ranges::find_if(proposal.endpoints, [](const auto& read) { return read.question.has_value(); });
    questionOpen_ = open != proposal.endpoints.end();
    if (questionOpen_)
        ask(*open->question, panelOf({TableOwner::OfEndpoint, open->endpoint}));
    else
        review_->present(review);
    orderTabs(*this);
    allowAccepting();
}

void CutDialog::allowAccepting() {
    const bool settled = proposal_.trial && !questionOpen_;
    confirmed_->setEnabled(settled);
    save_->setEnabled(settled);
    accept_->setEnabled(settled && confirmed_->isChecked());
}

} // namespace midcourse
