#include "core/report/catalogue.h"

#include "core/report/design_sections.h"
#include "core/report/evidence_sections.h"
#include "core/report/history_sections.h"
#include "core/report/meeting/trial_sections.h"
#include "core/report/posterior_sections.h"
#include "core/report/prediction_sections.h"
#include "core/report/rule_sections.h"

namespace midcourse {
namespace {

const std::vector<FamilySections>& familySections() {
    static const std::vector all{countSections(), continuousSections(), tableSections(), importSections()};
    return all;
}

/// A null composer keeps a place for the families' own.
const std::vector<Composer>& commonComposers() {
    static const std::vector<Composer> all{
        {"posterior", Topic::Overview, posteriorSection},
        {"path", Topic::Overview, pathSection},
        {"predictive", Topic::Overview, nullptr},
        {"priors", Topic::Overview, priorsSection},
        {"estimates", Topic::Estimates, estimatesSection},
        {"cumulative", Topic::Estimates, cumulativeSection},
        {"regions", Topic::Estimates, regionsSection},
        {"prior-check", Topic::Estimates, priorCheckSection},
        {"conclusions", Topic::Prediction, conclusionsSection},
        {"conditional", Topic::Prediction, conditionalSection},
        {"rules", Topic::Rules, rulesSection},
        {"boundaries", Topic::Rules, boundariesSection},
        {"boundary-table", Topic::Rules, boundaryTableSection},
        {"history", Topic::History, historySection},
        {"forest", Topic::History, forestSection},
        {"looks", Topic::History, looksSection},
        {"meetings", Topic::History, [](const Study& study) { return meetingsSection(study.model().trial()); }},
        {"revisions", Topic::History, [](const Study& study) { return revisionsSection(study.model().trial()); }},
        {"bayes-factors", Topic::Evidence, bayesFactorsSection},
        {"tests", Topic::Evidence, testsSection},
        {"intervals", Topic::Evidence, intervalsSection},
        {"scenarios", Topic::Performance, scenariosSection},
        {"operating", Topic::Performance, powerSection},
        {"expected-size", Topic::Performance, expectedSizeSection},
        {"assurance", Topic::Performance, assuranceSection},
        {"worst-error", Topic::Performance, worstErrorSection},
        {"stopping", Topic::Stopping, stoppingSection},
        {"size-distribution", Topic::Stopping, sizeDistributionSection},
        {"stopping-table", Topic::Stopping, stoppingTableSection},
        {"coverage", Topic::Accuracy, coverageSection},
        {"bias", Topic::Accuracy, biasSection}};
    return all;
}

std::vector<std::string> idsWhere(std::optional<Topic> topic) {
    std::vector<std::string> ids;
    const auto add = [&](const std::vector<Composer>& composers) {
        for (const Composer& composer : composers)
            if (composer.topic == topic.value_or(composer.topic) && std::ranges::count(ids, composer.id) == 0)
                ids.emplace_back(composer.id);
    };
    add(commonComposers());
    for (const FamilySections& family : familySections())
        add(family.composers);
    return ids;
}

std::optional<Section> firstThatSuits(const Study& study, std::string_view id, const std::vector<Composer>& composers) {
    for (const Composer& composer : composers)
        if (auto section = composer.id == id && composer.compose ? composer.compose(study) : std::nullopt)
            return section;
    return std::nullopt;
}

} // namespace

std::vector<std::string> sectionIds(Topic topic) {
    return idsWhere(topic);
}

std::vector<std::string> sectionIds() {
    return idsWhere(std::nullopt);
}

std::optional<Section> compose(const Study& study, std::string_view id) {
    std::optional<Section> section;
    try {
        for (const FamilySections& family : familySections())
            section = section ? section : firstThatSuits(study, id, family.composers);
        section = section ? section : firstThatSuits(study, id, commonComposers());
    } catch (const NoResult& reason) {
        section = {.title = noResultTitle, .sentences = {reason.what()}};
    } catch (const Refusal& reason) {
        section = {.title = noResultTitle, .sentences = {"The plan’s " + reason.problems().front().message() + "."}};
    }
    if (section)
        section->id = id;
    return section;
}

std::string describePrior(const Endpoint& endpoint, const Prior& prior) {
    for (const FamilySections& family : familySections())
        if (std::string text = family.describePrior ? family.describePrior(endpoint, prior) : ""; !text.empty())
            return text;
    return priorFormula(prior);
}

std::string describeData(const Model& model, const Data& data) {
    if (model.isEmpty(data) && !model.awaitsOutcomes(data))
        return "none yet";
    for (const FamilySections& family : familySections())
        if (std::string text = family.describeData ? family.describeData(model, data) : ""; !text.empty())
            return text;
    return Wording(model).counted(model.evaluated(data));
}

} // namespace midcourse
