#include "ui/dialogs/prior_dialog.h"

#include "core/design/plan_edits.h"
#include "core/model/family.h"
#include "core/report/posterior_sections.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/forms/type_forms.h"

namespace midcourse {
namespace {

class PriorDialog : public LiveDialog {
public:
    PriorDialog(QWidget* parent, PriorContext context, bool adding)
        : LiveDialog(parent, adding ? "A new prior" : "The prior", adding ? "Add the prior" : "Keep the changes"),
          context_(std::move(context)), entries_(formsOf(context_.endpoint()).priorEntries(context_)) {
        for (const PriorEntry& entry : entries_)
            way_->addItem(entry.title);
        way_->setCurrentIndex(adding && entries_.size() > 1 ? 1 : 0);
        name_->setText(qt(context_.current.name));

        note_->setPlaceholderText("why this prior is reasonable");
        rows->addRow("Name", name_);
        rows->addRow("Entered as", way_);
        rows->addRow("Justification", note_);
        rows->addRow(outdated_);
        rows->addRow(row({keepNote_, nullptr}));
        showNote(context_.current.note, false);
        questions->addSpacing(8);
        connect(way_, &QComboBox::currentIndexChanged, this, &PriorDialog::showWay);
        connect(name_, &QLineEdit::textEdited, this, [this] { recompute(); });
        connect(note_, &QLineEdit::textEdited, this, [this](const QString& text) { ownNote_ = !text.isEmpty(); });
        showWay();
    }

    void enterAs(const QString& title) { way_->setCurrentText(title); }

    Prior prior() const {
        Prior prior = drafted_;
        prior.note = note_->text().trimmed().toStdString();
        return prior;
    }

private:
    void showWay() {
        delete fields_;
        fields_ = new QWidget;
        auto* own = new QFormLayout(fields_);
        own->setContentsMargins({});
        const auto changed = [this] {
            edited_ = true;
            recompute();
        };
        edited_ = way_->currentIndex() > 0;
        read_ = entries_[way_->currentIndex()].build(*own, changed);
        onAnyChange(fields_, changed);
        questions->addWidget(fields_);
        recompute();
    }

    /// A justification speaks for the numbers that it was written for, so it leaves with them unless the user keeps it.
    void suggestNote() {
        const Prior& old = context_.current;
        const bool changed =
            edited_ && !old.note.empty() && (drafted_.effect != old.effect || drafted_.parts != old.parts);
        showNote(changed && drafted_.note == old.note ? "" : drafted_.note, changed);
    }

    void showNote(const std::string& note, bool offerOld) {
        note_->setText(qt(note));
        note_->setCursorPosition(0);
        outdated_->say(offerOld ? qt("For the earlier numbers it was " + inQuotes(context_.current.note) + ".")
                                : QString());
        keepNote_->setVisible(offerOld);
    }

    void start() override {
        const std::string name = name_->text().trimmed().toStdString();
        if (name.empty() || (name != context_.current.name && context_.endpoint().findPrior(name)))
            throw Unreadable(name.empty() ? "The prior needs a name." : "Another prior already has that name.");
        runner.run(
            [context = context_, recipe = read_(), name] {
                DraftPrior draft = recipe();
                draft.prior.name = name;
                const auto model = makeModel(*context.trial, context.endpoint());
                std::vector<Problem> problems;
                model->checkPrior(draft.prior, false, Checker(problems));
                if (!problems.empty())
                    throw Refusal(std::move(problems));
                draft.more.push_back(
                    priorPreview(*context.trial, &context.endpoint() - context.trial->endpoints.data(), draft.prior));
                return draft;
            },
            [this](const DraftPrior& draft) {
                drafted_ = draft.prior;
                if (!ownNote_)
                    suggestNote();
                present(draft.more);
            });
    }

    PriorContext context_;
    std::vector<PriorEntry> entries_;
    Entry* name_ = new Entry("Name of the prior");
    Entry* note_ = new Entry("Justification");
    Text* outdated_ = new Text({}, Text::Small, Tone::Muted);
    QPushButton* keepNote_ = button("Keep that justification", [this] {
        ownNote_ = true;
        showNote(context_.current.note, false);
    });
    QComboBox* way_ = choiceBox("Entered as", {});
    QWidget* fields_ = nullptr;
    PriorReader read_;
    Prior drafted_;
    bool edited_ = false;  ///< the fields round the numbers, so a difference alone does not show an edit
    bool ownNote_ = false; ///< once the user has written one, suggestions no longer replace it
};

} // namespace

void editPrior(Document& document, QWidget* parent, std::size_t endpoint, std::optional<std::size_t> prior) {
    const auto& priors = document.trial().endpoints[endpoint].priors;
    PriorContext context{document.snapshot(), endpoint, priors[prior.value_or(0)]};
    if (!prior) {
        context.current.name = unusedName(priors, "New prior");
        context.current.note.clear();
    }
    PriorDialog dialog(parent, std::move(context), !prior);
    if (dialog.exec() != QDialog::Accepted)
        return;
    document.edit(prior ? "Edit the prior" : "Add a prior", [&](Trial& trial) {
        Endpoint& edited = trial.endpoints[endpoint];
        if (prior)
            renamePrior(trial, endpoint, *prior, dialog.prior().name);
        (prior ? edited.priors[*prior] : edited.priors.emplace_back()) = dialog.prior();
    });
}

bool canBorrow(const Document& document, std::size_t endpoint) {
    // The plan may be invalid while it is edited, and only the kind of endpoint matters here.
    const Endpoint& own = document.trial().endpoints[endpoint];
    const auto bare = std::make_shared<Trial>(
        Trial{.arms = document.trial().arms, .allocation = document.trial().allocation.way, .endpoints = {own}});
    bare->endpoints[0].conclusions.clear();
    bare->endpoints[0].rules.clear();
    return !own.priors.empty() && std::ranges::count(formsOf(own).priorEntries({bare, 0, own.priors.front()}),
                                                     earlierStudiesTitle, &PriorEntry::title) > 0;
}

void addBorrowedPrior(Document& document, QWidget* parent, std::size_t endpoint) {
    const auto& priors = document.trial().endpoints[endpoint].priors;
    PriorContext context{document.snapshot(), endpoint, priors.front()};
    context.current.name = unusedName(priors, "Borrowed");
    context.current.note.clear();
    PriorDialog dialog(parent, std::move(context), true);
    dialog.enterAs(earlierStudiesTitle);
    if (dialog.exec() == QDialog::Accepted)
        document.edit("Borrow from earlier studies", [&](Trial& trial) {
            Endpoint& edited = trial.endpoints[endpoint];
            edited.priors.push_back(dialog.prior());
            makeAnalysisPrior(edited, edited.priors.size() - 1);
        });
}

} // namespace midcourse
