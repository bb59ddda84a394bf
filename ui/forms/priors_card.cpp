#include "core/model/family.h"
#include "core/report/posterior_sections.h"
#include "ui/dialogs/prior_dialog.h"
#include "ui/document/runner.h"
#include "ui/figures/figure_view.h"
#include "ui/forms/plan_forms.h"

namespace midcourse {
namespace {

struct PriorRow {
    Text* name;
    Text* formula;
    Text* note;
    FigureView* figure;
};

PriorRow addPriorRow(Form& form, Card& card, std::size_t index, std::size_t i) {
    const PriorRow shown{new Text, new Text({}, Text::Small), new Text({}, Text::Small), new FigureView};
    shown.name->setFont(scaledFont(shown.name->font(), 1, true));
    shown.figure->setFixedSize(190, 84);
    shown.figure->setFont(scaledFont(shown.figure->font(), 0.85));
    QPushButton* edit = button("Edit…", [=, &form] { editPrior(form.document(), form.window(), index, i); });
    edit->setAccessibleName(QString("Edit prior %1").arg(i + 1));
    form.onRefresh([=, &form] {
        edit->setEnabled(form.document().valid() ||
                         form.document().problems().front().field.find(".priors[") != std::string::npos);
    });
    std::vector<QWidget*> buttons{edit};
    if (i > 0)
        buttons.push_back(form.action("Use for analysis", [=](Trial& trial) {
            auto& priors = trial.endpoints[index].priors;
            std::rotate(priors.begin(), priors.begin() + i, priors.begin() + i + 1);
        }));
    if (form.trial().endpoints[index].priors.size() > 1)
        buttons.push_back(form.remover(QString("Remove prior %1").arg(i + 1), [=](Trial& trial) {
            trial.endpoints[index].priors.erase(trial.endpoints[index].priors.begin() + i);
        }));
    buttons.push_back(nullptr);

    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    for (QWidget* widget : {shown.name, shown.formula, shown.note})
        words->addWidget(widget);
    words->addLayout(row(buttons));
    auto* line = new QHBoxLayout;
    line->addLayout(words, 1);
    line->addWidget(shown.figure, 0, Qt::AlignTop);
    card.body()->addLayout(line);
    card.body()->addWidget(form.messages((endpointPath(index) / "priors")[i]));
    card.body()->addSpacing(6);
    return shown;
}

} // namespace

Card* priorsCard(Form& form, std::size_t index) {
    auto* card = new Card("Priors");
    std::vector<PriorRow> rows;
    rows.reserve(form.trial().endpoints[index].priors.size());
    for (std::size_t i = 0; i < form.trial().endpoints[index].priors.size(); ++i)
        rows.push_back(addPriorRow(form, *card, index, i));
    QPushButton* add =
        button("Add a prior…", [=, &form] { editPrior(form.document(), form.window(), index, std::nullopt); });
    card->body()->addLayout(row({add, nullptr}));

    auto* runner = new Runner(card);
    form.onRefresh([=, &form] {
        const TrialPtr trial = form.document().snapshot();
        add->setEnabled(form.document().valid());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const Prior& prior = trial->endpoints[index].priors[i];
            rows[i].name->setText(qt(prior.name) + (i == 0 ? " (analysis)" : ""));
            rows[i].note->setText(qt(prior.note));
            rows[i].figure->setAccessibleName("The prior " + qt(prior.name));
        }
        if (!form.document().valid())
            return;
        runner->run([=](const Runner::Post& post) {
            const auto model = makeModel(*trial, trial->endpoints[index]);
            for (std::size_t i = 0; i < rows.size(); ++i)
                post([shown = rows[i], section = priorSection(*model, model->endpoint().priors[i])]() mutable {
                    shown.formula->setText(qt(section.subtitle));
                    shown.figure->setVisible(section.figure.has_value());
                    if (section.figure) {
                        section.figure->x.title.clear();
                        shown.figure->setFigure(*section.figure);
                    }
                });
        });
    });
    return card;
}

} // namespace midcourse
