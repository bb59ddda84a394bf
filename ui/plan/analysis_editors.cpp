#include "core/model/outcome_type.h"
#include "core/report/numbers.h"
#include "core/report/plan/analysis_sentences.h"
#include "core/trial/arms.h"
#include "ui/plan/sheets.h"

#include <QFormLayout>

namespace midcourse {
namespace {

using Columns = std::vector<std::string>;

Columns columnsIn(const QString& text) {
    Columns columns;
    for (const QString& name : text.split(','))
        if (!name.trimmed().isEmpty())
            columns.push_back(name.trimmed().toStdString());
    return columns;
}

/// `lens` finds a list of columns in an endpoint.
Entry* columnsField(Form& form, std::size_t index, const QString& name, const FieldPath& path, const auto& lens) {
    return form.entry(name, path,
                      {[=](const Trial& trial) { return qt(listText(lens(trial.endpoints[index]), ", ")); },
                       [=](Trial& trial, const QString& text) {
                           Endpoint edited = trial.endpoints[index];
                           lens(edited) = columnsIn(text);
                           setAdjustment(trial, index, edited.adjust, edited.strata);
                       }},
                      34);
}

void addColumnsHint(Form& form, std::size_t index) {
    std::set<std::string> kept;
    for (const Look& look : form.trial().looks)
        if (const Data* data = look.find(form.trial().endpoints[index].name); data && data->imported) {
            for (const auto& entry : data->imported->patients.numbers)
                kept.insert(entry.first);
            for (const auto& entry : data->imported->patients.groups)
                kept.insert(entry.first);
        }
    form.body()->addWidget(new Text(
        qt("Name baseline columns of the patients’ tables, with commas between them. They are read at the next import" +
           (kept.empty() ? "." : "; the looks already keep " + listText(Columns(kept.begin(), kept.end())) + ".")),
        Text::Small));
}

void buildAdjustmentEditor(Form& form, std::size_t index) {
    const FieldPath path = endpointPath(index);
    QFormLayout* rows = addRows(form);
    Entry* numbers = columnsField(form, index, "Numbers", path / "adjust" / "numbers",
                                  [](auto& endpoint) -> auto& { return endpoint.adjust.numbers; });
    Entry* groups = columnsField(form, index, "Groups", path / "adjust" / "groups",
                                 [](auto& endpoint) -> auto& { return endpoint.adjust.groups; });
    numbers->setPlaceholderText("such as age");
    groups->setPlaceholderText("such as sex, site");
    rows->addRow("Continuous covariates", numbers);
    rows->addRow("Categorical covariates", groups);
    if (takesKey(form.trial(), form.trial().endpoints[index], "strata"))
        rows->addRow("Stratify by", columnsField(form, index, "Strata", path / "strata",
                                                 [](auto& endpoint) -> auto& { return endpoint.strata; }));
    addColumnsHint(form, index);
}

void buildCoefficientsEditor(Form& form, std::size_t index) {
    addHinted(*addRows(form), "Coefficients",
              form.optionalCount("Coefficients", endpointPath(index) / "adjust" / "coefficients",
                                 member<std::optional<int>>(
                                     [=](auto& trial) -> auto& { return trial.endpoints[index].adjust.coefficients; })),
              "one for a number, and one less than its levels for a group; leave it empty to count them from the data");
}

void buildExplainedEditor(Form& form, std::size_t index) {
    addHinted(*addRows(form), "Variance explained",
              form.optionalNumber("Variance explained", endpointPath(index) / "adjust" / "explained",
                                  member<std::optional<double>>(
                                      [=](auto& trial) -> auto& { return trial.endpoints[index].adjust.explained; }),
                                  Units::percent(true)),
              "the R² of the covariates, from earlier patients; the analysis does not use it");
}

void buildSubgroupsEditor(Form& form, std::size_t index) {
    const auto shown = [=](const Trial& trial) {
        QStringList parts;
        for (const auto& [column, cuts] : trial.endpoints[index].subgroups) {
            parts.append(qt(column));
            for (const double cut : cuts)
                parts.back().append(" / ").append(qt(exactText(cut)));
        }
        return parts.join(", ");
    };
    const auto read = [=](Trial& trial, const QString& text) {
        std::vector<Subgrouping> all;
        for (const std::string& entry : columnsIn(text)) {
            const QStringList parts = qt(entry).split('/');
            all.push_back({parts.front().trimmed().toStdString(), readList(parts.mid(1).join(' '), {})});
        }
        trial.endpoints[index].subgroups = std::move(all);
    };
    Entry* field = form.entry("Subgroups", endpointPath(index) / "subgroups", {shown, read}, 34);
    field->setPlaceholderText("such as sex, age / 65");
    addRows(form)->addRow("Subgroups by", field);
    form.body()->addWidget(
        new Text("To divide patients by a number, write its cuts after slashes: age / 65 / 80.", Text::Small));
    addColumnsHint(form, index);
}

Editor analysisEditor(std::size_t index, Term term) {
    const FieldPath path = endpointPath(index);
    if (term == Term::Subgroups)
        return {"Subgroups", {path / "subgroups"}, [=](Form& form) { buildSubgroupsEditor(form, index); }};
    if (term == Term::Coefficients)
        return {"Coefficients", {path / "adjust" / "coefficients"}, [=](Form& form) {
                    buildCoefficientsEditor(form, index);
                }};
    if (term == Term::Explained)
        return {"Variance explained", {path / "adjust" / "explained"}, [=](Form& form) {
                    buildExplainedEditor(form, index);
                }};
    return {"Covariates", {path / "adjust" / "numbers", path / "adjust" / "groups", path / "strata"}, [=](Form& form) {
                buildAdjustmentEditor(form, index);
            }};
}

} // namespace

void writeAnalysis(PlanSheet& sheet, std::size_t index) {
    const Trial& now = sheet.form.trial();
    if (!hasControl(now) || !readsTables(now.endpoints[index]))
        return;
    const bool adjusts = takesKey(now, now.endpoints[index], "adjust");
    sheet.sentence(
        endpointPath(index) / "adjust",
        [=](const Trial& trial) {
            const Endpoint& endpoint = trial.endpoints[index];
            return (adjusts ? adjustmentSentence(*makeModel(trial, endpoint)) << " " : Sentence())
                   << subgroupsSentence(endpoint);
        },
        [=](const Run& run) { return analysisEditor(index, run.term); });
}

} // namespace midcourse
