#include "core/model/adjustment_check.h"

#include "core/model/row_form.h"
#include "core/trial/arms.h"
#include "core/trial/limits.h"
#include <utility>

namespace midcourse {
namespace {

void checkSubgroupings(const Model& model, const Checker& check) {
    const Endpoint& endpoint = model.endpoint();
    if (endpoint.subgroups.empty() ||
        !check.that(hasControl(model.trial()) && readsTables(endpoint),
                    "need a comparison with a control, of a type that is read from a table of patients"))
        return;
    for (std::size_t i = 0; i < endpoint.subgroups.size(); ++i) {
        const std::vector<double>& cuts = endpoint.subgroups[i].cuts;
        (check[i] / "cuts").atMost(cuts.size(), limits::subgroups - 1);
        (check[i] / "cuts").that(std::ranges::adjacent_find(cuts, std::greater_equal()) == cuts.end(), "must rise");
    }
}

} // namespace

void checkAdjustment(const Model& model, const Checker& check) {
    const Endpoint& endpoint = model.endpoint();
    const std::vector<Covariate> covariates = endpoint.covariates();
    if (!(check / "adjust").atMost(covariates.size(), limits::covariates))
        return;
    std::set<std::pair<bool, std::string_view>> seen;
    for (const Covariate& each : covariates) {
        const Checker at = check / each.key;
        const std::string name = inQuotes(each.column);
        at.that(!each.column.empty(), "needs the name of a column");
        at.that(seen.emplace(std::string_view(each.key) == "subgroups", each.column).second, "is named twice", name);
        const auto& source = endpoint.source;
        at.that(!source || each.column.empty() ||
                    (each.column != source->outcome.column && each.column != source->time &&
                     (!source->arm || each.column != source->arm->column)),
                "must be known before the patient enters, which the arm and the outcome are not", name);
    }
    if (const auto explained = endpoint.adjust.explained) {
        const Checker at = check / "adjust" / "explained";
        at.that(endpoint.adjusted(), "needs covariates to explain it");
        at.that(!model.followsInTime(), "does not apply: the events decide how well a hazard ratio is known");
        at.that(Range{0, 0.95}.contains(*explained), "must be from 0 to 95%", exactText(*explained));
    }
    if (const auto count = endpoint.adjust.coefficients) {
        const Checker at = check / "adjust" / "coefficients";
        at.that(endpoint.adjusted(), "needs covariates");
        at.that(*count >= 0 && std::cmp_less_equal(*count, limits::coefficients),
                "must be from 0 to " + std::to_string(limits::coefficients), std::to_string(*count));
    }
    checkSubgroupings(model, check / "subgroups");
}

void checkAdjustable(const Model& model, const Look& look, const Data& data, const Checker& check) {
    if (model.endpoint().adjusted() && !data.imported && !look.locked)
        check.that(model.isEmpty(data), "has typed totals, but an adjusted analysis needs each patient’s covariates. "
                                        "Undo the edit or remove this look, and then import the patients’ table");
}

} // namespace midcourse
