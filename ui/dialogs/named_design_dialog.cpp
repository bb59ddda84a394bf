#include "ui/dialogs/named_design_dialog.h"

#include "core/report/named_sections.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/forms/controls.h"
#include "ui/forms/plan_forms.h"

namespace midcourse {
namespace {

class NamedDesignDialog : public LiveDialog {
public:
    NamedDesignDialog(QWidget* parent, const Trial* trial)
        : LiveDialog(parent, "Start from a named design", "Adopt this design"), given_(trial) {
        for (const NamedDesign& design : namedDesigns())
            if (!trial || design.suits(*trial)) {
                designs_.push_back(&design);
                choice_->addItem(design.title);
            }
        choice_->setMaxVisibleItems(choice_->count());
        questions->insertWidget(0, choice_);
        questions->insertWidget(1, summary_);
        questions->addWidget(adopted_);
        connect(choice_, &QComboBox::currentIndexChanged, this, [this] { ask(); });
        connect(adopted_, &QComboBox::currentIndexChanged, this, [this] { showAdopted(); });
        resize(1240, 680);
        ask();
    }

    const Trial& chosen() const {
        return offers_[std::min<std::size_t>(adopted_->currentIndex(), offers_.size() - 1)].trial;
    }

private:
    struct Offer {
        Trial trial;
        std::vector<Section> sections;
    };

    const NamedDesign& design() const { return *designs_[choice_->currentIndex()]; }

    void ask() {
        while (rows->rowCount() > 0)
            rows->removeRow(0);
        entries_.clear();
        base_ = given_ ? *given_ : design().blank();
        questions_ = design().questions(base_);
        summary_->say(design().summary);
        for (const DesignQuestion& question : questions_) {
            const QString name = qt(question.label);
            Entry* entry = question.kind == DesignQuestion::Kind::Looks
                               ? new Entry(name)
                               : new NumberEntry(name, question.suggested.value_or(0), unitsFor(question));
            if (question.kind == DesignQuestion::Kind::Looks) {
                entry->setText(sizesText(question.looks));
            } else if (!question.suggested) {
                entry->clear();
                entry->setPlaceholderText(question.ifLeftOut);
            }
            // What the user has typed for one design stands for the next, where the question is the same.
            if (typed_.contains(question.label))
                entry->setText(typed_[question.label]);
            connect(entry, &QLineEdit::textEdited, this, [this, label = question.label](const QString& text) {
                typed_[label] = text;
                recompute();
            });
            rows->addRow(name, entries_.emplace_back(entry));
        }
        for (QWidget* before = choice_; QWidget * entry : entries_)
            setTabOrder(std::exchange(before, entry), entry);
        setTabOrder(entries_.back(), adopted_);
        recompute();
    }

    Units unitsFor(const DesignQuestion& question) const {
        if (question.kind == DesignQuestion::Kind::Measure)
            return measureUnits(base_, 0);
        return question.kind == DesignQuestion::Kind::Chance ? Units::percent() : Units::positive();
    }

    DesignAnswers answers() const {
        DesignAnswers all;
        for (std::size_t i = 0; i < questions_.size(); ++i)
            if (questions_[i].kind == DesignQuestion::Kind::Looks)
                all.looks = readSizes(entries_[i]->text());
            else if (questions_[i].suggested || !entries_[i]->text().trimmed().isEmpty())
                all.numbers[questions_[i].key] = static_cast<NumberEntry*>(entries_[i])->value();
        return all;
    }

    void start() override {
        offers_.clear();
        runner.run(
            [this, design = &design(), base = base_, asked = questions_, given = answers()](const Runner::Post& post) {
                const FoundDesign found = foundOrExplained(*design, base, asked, given);
                std::vector<Offer> offers{{found.trial, designAtAGlance(found.trial)}};
                const auto show = [&] {
                    post([this, offers] {
                        offers_ = offers;
                        adopted_->setVisible(offers.size() > 1);
                        showAdopted();
                    });
                };
                // A search by simulation takes some seconds.
                if (makeModel(found.trial, found.trial.endpoints.front())->needsSimulation())
                    show();
                const std::optional<BetterDesign> better = betterThan(found);
                if (better)
                    offers.push_back({better->trial, designAtAGlance(better->trial)});
                const Section comparison = namedComparison(*design, found, better);
                for (Offer& offer : offers)
                    offer.sections.insert(offer.sections.begin(), comparison);
                show();
            });
    }

    /// A refusal names an answer as the command does, and here by its label.
    static FoundDesign foundOrExplained(const NamedDesign& design, const Trial& base,
                                        const std::vector<DesignQuestion>& asked, const DesignAnswers& given) {
        try {
            return findDesign(design, base, given);
        } catch (const Refusal& refusal) {
            const Problem& problem = refusal.problems().front();
            const auto question = std::ranges::find(asked, problem.field, &DesignQuestion::key);
            if (question == asked.end())
                throw;
            throw NoResult(question->label + ": " + problem.constraint + ".");
        }
    }

    void showAdopted() {
        if (!offers_.empty())
            present(offers_[std::min<std::size_t>(adopted_->currentIndex(), offers_.size() - 1)].sections);
    }

    const Trial* given_;
    Trial base_;
    std::vector<const NamedDesign*> designs_;
    std::vector<DesignQuestion> questions_;
    std::vector<Entry*> entries_;
    std::map<std::string, QString> typed_;
    std::vector<Offer> offers_;
    QComboBox* choice_ = choiceBox("Design", {});
    Text* summary_ = new Text({}, Text::Small);
    QComboBox* adopted_ =
        choiceBox("Design to show and adopt", {"Show and adopt the named design", "Show and adopt the search’s best"});
};

} // namespace

std::optional<Trial> chooseNamedDesign(QWidget* parent, const Trial* trial) {
    NamedDesignDialog dialog(parent, trial);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.chosen()) : std::nullopt;
}

bool hasNamedDesigns(const Trial& trial) {
    return std::ranges::any_of(namedDesigns(), [&](const NamedDesign& design) { return design.suits(trial); });
}

} // namespace midcourse
