#include "core/model/arm_edits.h"
#include "core/report/catalogue.h"
#include "core/report/posterior_sections.h"
#include "ui/dialogs/prior_dialog.h"
#include "ui/document/runner.h"
#include "ui/plan/sheets.h"

#include <QPainter>

namespace midcourse {
namespace {

/// A density with no axes, and a tick at the aim's cut.
class SmallCurve : public QWidget {
public:
    SmallCurve() { setFixedSize(150, 34); }

    void setFigure(std::optional<Figure> figure) {
        figure_ = std::move(figure);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme theme = Theme::screen();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        if (!figure_)
            return;
        const Axis& axis = figure_->x;
        const auto across = [&](double x) {
            const auto [low, high] = axis.range;
            return width() * (axis.logarithmic ? std::log(x / low) / std::log(high / low) : (x - low) / (high - low));
        };
        const double base = height() - 3;
        QPolygonF curve;
        for (const Point point : figure_->series.front().points)
            curve.append({across(point.x), base - (base - 3) * std::min(point.y / figure_->y.range.high, 1.0)});
        if (curve.isEmpty())
            return;
        painter.fillRect(QRectF(0, base, width(), 1), theme.border);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.wash(Tone::Neutral, 0.28));
        painter.drawPolygon(QPolygonF(curve) << QPointF(curve.last().x(), base) << QPointF(curve.first().x(), base));
        painter.setPen(QPen(theme.of(Tone::Muted), 1.3));
        painter.drawPolyline(curve);
        for (const Guideline& cut : figure_->guidelines)
            painter.drawLine(QPointF(across(cut.value), base), QPointF(across(cut.value), height()));
    }

private:
    std::optional<Figure> figure_;
};

class Hairline : public QWidget {
public:
    Hairline() { setFixedHeight(1); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override { QPainter(this).fillRect(rect(), Theme::screen().border); }
};

/// The dialog draws the prior, which it can do only if nothing else is wrong.
Editor priorDialogEditor(Form& form, const QString& name, std::size_t index, std::optional<std::size_t> prior) {
    const FieldPath path = endpointPath(index) / "priors";
    const auto& problems = form.document().problems();
    Editor editor{name};
    if (prior)
        editor.paths = {path[*prior]};
    if (std::ranges::all_of(problems,
                            [&](const Problem& each) { return prior && liesWithin(each.field, path.text()); }))
        editor.dialog = [=, &form] { editPrior(form.document(), form.window(), index, prior); };
    else
        editor.build = [](Form& own) { own.body()->addWidget(new Text("First mend what is marked in red.")); };
    return editor;
}

Editor priorRoleEditor(const Trial& now, std::size_t index, std::size_t i) {
    const std::string note = now.endpoints[index].priors[i].note;
    Editor editor{QString("Prior %1 role").arg(i + 1), {}, [=](Form& form) {
                      form.body()->addWidget(new Text(note.empty() ? "No justification is given." : qt(note)));
                      form.body()->addWidget(new Text(i == 0
                                                          ? "It judges every conclusion and rule that names no other."
                                                          : "Results show it beside the prior that decides.",
                                                      Text::Small));
                  }};
    if (now.endpoints[index].priors.size() > 1)
        editor.removal = {"Remove this prior", [=](Trial& trial) {
                              trial.endpoints[index].priors.erase(trial.endpoints[index].priors.begin() + i);
                          }};
    if (i > 0)
        editor.offers = {{"Let this prior decide", [=](Trial& trial) { makeAnalysisPrior(trial.endpoints[index], i); },
                          "Harm rules keep the prior that they have."}};
    return editor;
}

std::vector<Section> priorsOnOneAxis(const Model& model) {
    std::vector<Section> sections;
    sections.reserve(model.endpoint().priors.size());
    Range all{infinity, -infinity};
    for (const Prior& prior : model.endpoint().priors)
        if (const auto& figure = sections.emplace_back(priorSection(model, prior)).figure)
            all = {std::min(all.low, figure->x.range.low), std::max(all.high, figure->x.range.high)};
    for (Section& section : sections)
        if (section.figure)
            section.figure->x.range = all;
    return sections;
}

struct PriorRow {
    Text* formula;
    SmallCurve* curve;
};

PriorRow addPriorRow(PlanSheet& sheet, std::size_t index, std::size_t i) {
    Form& form = sheet.form;
    if (i > 0)
        form.body()->addWidget(new Hairline);
    auto* line = new QHBoxLayout;
    line->setSpacing(2);
    form.body()->addLayout(line);
    SentenceView* name = sheet.loose(
        SentenceView::Body, {},
        [=](const Trial& trial) { return Sentence() << Run(trial.endpoints[index].priors[i].name, Term::Name); },
        [=, &form](const Run&) { return priorDialogEditor(form, QString("Prior %1").arg(i + 1), index, i); });
    SentenceView* role = sheet.loose(
        SentenceView::Aside, {},
        [=](const Trial&) { return Sentence() << Run(i == 0 ? "decides" : "compared", Term::Prior, 0, Tone::Muted); },
        [=, &form](const Run&) { return priorRoleEditor(form.trial(), index, i); });
    const PriorRow shown{new Text({}, Text::Small), new SmallCurve};
    shown.formula->setMinimumWidth(1);
    line->addWidget(name, 0, Qt::AlignVCenter);
    line->addWidget(role, 0, Qt::AlignVCenter);
    line->addSpacing(4);
    line->addWidget(shown.formula, 1);
    line->addSpacing(8);
    line->addWidget(shown.curve);
    return shown;
}

} // namespace

void writePriors(PlanSheet& sheet, std::size_t index) {
    Form& form = sheet.form;
    sheet.heading("Priors");
    std::vector<PriorRow> rows;
    rows.reserve(form.trial().endpoints[index].priors.size());
    for (std::size_t i = 0; i < form.trial().endpoints[index].priors.size(); ++i)
        rows.push_back(addPriorRow(sheet, index, i));
    sheet.command("+ Add a prior…", [=, &form] { return priorDialogEditor(form, "Add a prior", index, std::nullopt); });

    if (canBorrow(form.document(), index))
        sheet.command("+ Borrow from earlier studies…", [=, &form] {
            Editor editor = priorDialogEditor(form, "Borrow from earlier studies", index, std::nullopt);
            if (editor.dialog)
                editor.dialog = [=, &form] { addBorrowedPrior(form.document(), form.window(), index); };
            return editor;
        });

    auto* runner = new Runner(&form);
    form.onRefresh([=, &form] {
        if (!form.document().valid())
            return;
        runner->run([=, trial = form.document().snapshot()](const Runner::Post& post) {
            const Trial one = firstComparison(*trial);
            const auto whole = makeModel(*trial, trial->endpoints[index]);
            std::vector<Section> sections = priorsOnOneAxis(*makeModel(one, one.endpoints[index]));
            for (std::size_t i = 0; isJudgedByArm(*trial) && i < sections.size(); ++i)
                sections[i].subtitle = Wording(*whole).prior(whole->endpoint().priors[i]);
            for (std::size_t i = 0; i < rows.size(); ++i)
                post([shown = rows[i], section = sections[i]] {
                    const QString reading = qt(section.subtitle + ". " + listText(section.sentences, " ", " "));
                    shown.formula->setText(qt(section.subtitle));
                    shown.curve->setFigure(section.figure);
                    shown.curve->setAccessibleName(qt("The prior " + section.title));
                    shown.curve->setAccessibleDescription(reading);
                    for (QWidget* widget : std::initializer_list<QWidget*>{shown.formula, shown.curve})
                        widget->setToolTip("<qt>" + reading.toHtmlEscaped());
                });
        });
    });
}

} // namespace midcourse
