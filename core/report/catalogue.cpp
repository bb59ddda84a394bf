#include "core/report/catalogue.h"

#include "core/model/outcome_type.h"
#include "core/report/accuracy_sections.h"
#include "core/report/adjusted_sections.h"
#include "core/report/design_by_arm.h"
#include "core/report/design_sections.h"
#include "core/report/endings.h"
#include "core/report/evidence_sections.h"
#include "core/report/history_sections.h"
#include "core/report/meeting/trial_sections.h"
#include "core/report/posterior_sections.h"
#include "core/report/prediction_sections.h"
#include "core/report/rule_sections.h"
#include "core/report/subgroup_sections.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

const std::vector<Composer>& commonComposers() {
    static const std::vector<Composer> all{
        {"posterior", Topic::Overview, posteriorSection},
        {"path", Topic::Overview, pathSection},
        {"predictive", Topic::Overview, endingBarsSection},
        {"priors", Topic::Overview, priorsSection},
        {"estimates", Topic::Estimates, estimatesSection},
        {"adjusted", Topic::Estimates, adjustedSection, true},
        {"subgroups", Topic::Estimates, plannedSubgroupsSection, true},
        {"cumulative", Topic::Estimates, cumulativeSection},
        {"regions", Topic::Estimates, regionsSection},
        {"prior-check", Topic::Estimates, priorCheckSection},
        {"conclusions", Topic::Prediction, conclusionsSection},
        {"conditional", Topic::Prediction, conditionalSection},
        {"rules", Topic::Rules, rulesSection},
        {"amended-error", Topic::Rules, amendedErrorSection},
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
        {"by-arm", Topic::Performance, byArmSection},
        {"operating", Topic::Performance, powerSection},
        {"arm-sizes", Topic::Performance, armSizesSection},
        {"adaptation", Topic::Performance, adaptationSection},
        {"drift", Topic::Performance, driftSection},
        {"lone-cohort", Topic::Performance, loneCohortSection},
        {"expected-size", Topic::Performance, expectedSizeSection},
        {"fixed-design", Topic::Performance, fixedDesignSection},
        {"assurance", Topic::Performance, assuranceSection},
        {"worst-error", Topic::Performance, worstErrorSection},
        {"stopping", Topic::Stopping, stoppingSection},
        {"size-distribution", Topic::Stopping, sizeDistributionSection},
        {"stopping-table", Topic::Stopping, stoppingTableSection},
        {"accuracy", Topic::Accuracy, accuracySection},
        {"coverage", Topic::Accuracy, coverageSection},
        {"bias", Topic::Accuracy, biasSection}};
    return all;
}

const std::vector<Composer>& everyComposer() {
    static const std::vector<Composer> every = [] {
        std::vector<Composer> all = commonComposers();
        // A type's own view of its data comes before what any type may add to that.
        for (const OutcomeType& type : outcomeTypes())
            for (Composer& own : type.sections())
                all.insert(own.showsData ? std::ranges::find(all, "adjusted", &Composer::id) : all.end(),
                           std::move(own));
        std::ranges::move(importSections(), std::back_inserter(all));
        std::ranges::stable_partition(all, &Composer::showsData);
        return all;
    }();
    return every;
}

std::vector<std::string> idsWhere(std::optional<Topic> topic, bool onlyData = false) {
    std::vector<std::string> ids;
    for (const Composer& composer : everyComposer())
        if (composer.topic == topic.value_or(composer.topic) && (composer.showsData || !onlyData) &&
            std::ranges::count(ids, composer.id) == 0)
            ids.emplace_back(composer.id);
    return ids;
}

std::optional<Section> firstThatSuits(const Study& study, std::string_view id, const std::vector<Composer>& composers) {
    for (const Composer& composer : composers)
        if (auto section = composer.id == id ? composer.compose(study) : std::nullopt)
            return section;
    return std::nullopt;
}

/// One comparison's error rates are not those of a trial with several, and being the best has no boundary.
bool suitsOneOfSeveral(const Study& study, std::string_view id) {
    if (!study.byArm() && !partOf<OfOneArm>(study.endpoint()).made)
        return true;
    for (const Topic topic : {Topic::Performance, Topic::Stopping, Topic::Accuracy})
        if (std::ranges::count(idsWhere(topic), id) > 0)
            return study.byArm();
    if (study.byArm())
        return false;
    constexpr std::array<std::string_view, 13> withoutCut{
        "posterior",   "priors", "estimates", "cumulative", "regions", "prior-check", "arms",
        "conclusions", "rules",  "history",   "forest",     "looks",   "data-cut"};
    return id != "meetings" && id != "revisions" &&
           (!study.turnsOnOtherArms() ||
            std::ranges::count(withoutCut, id) + std::ranges::count(dataSectionIds(), id) > 0);
}

/// Marks a section that shows the estimate, or that of earlier looks, with what their type has against trusting them.
void addCaveats(const Study& study, Section& section) {
    const auto among = [&](std::initializer_list<std::string_view> ids) {
        return std::ranges::count(ids, section.id) > 0;
    };
    if (among({"posterior", "priors", "estimates", "cumulative", "regions", "conclusions", "survival"})) {
        if (const auto caveat = caveatOn(study.model(), study.data())) {
            section.subtitle += (section.subtitle.empty() ? "" : " · ") + caveat->word;
            section.sentences.push_back(caveat->sentence);
        }
    } else if (among({"path", "history", "forest", "looks"})) {
        std::map<std::string, std::vector<std::string>> looksByWord;
        std::set<std::size_t> seen;
        for (const Stage& stage : study.results().stages())
            if (const auto caveat =
                    stage.data && seen.insert(stage.look).second ? caveatOn(study.model(), *stage.data) : std::nullopt)
                looksByWord[caveat->word].push_back(lookTitle(study.model().trial(), stage.look, false));
        for (const auto& [word, looks] : looksByWord)
            section.sentences.push_back("The estimate is " + word + " at " + listText(looks) + ".");
    }
}

} // namespace

std::vector<std::string> sectionIds(Topic topic) {
    return idsWhere(topic);
}

std::vector<std::string> sectionIds() {
    return idsWhere(std::nullopt);
}

std::vector<std::string> dataSectionIds() {
    return idsWhere(std::nullopt, true);
}

std::vector<std::string_view> printedSectionIds(const Endpoint& endpoint) {
    std::vector<std::string_view> ids{"early-events",  "estimates", "adjusted",      "subgroups", "regions",
                                      "conclusions",   "rules",     "amended-error", "priors",    "prior-check",
                                      "bayes-factors", "tests",     "intervals"};
    std::ptrdiff_t leading = 1;
    for (const Composer& own : typeOf(endpoint).sections())
        if (own.printed)
            ids.insert(own.showsData || own.topic == Topic::Overview ? ids.begin() + leading++ : ids.end(), own.id);
    return ids;
}

std::optional<Section> compose(const Study& study, std::string_view id) {
    if (!suitsOneOfSeveral(study, id))
        return std::nullopt;
    std::optional<Section> section;
    try {
        // A type's own sections take its model, which is of one comparison.
        section = study.byArm() ? std::nullopt : firstThatSuits(study, id, typeOf(study.endpoint()).sections());
        section = section ? section : firstThatSuits(study, id, importSections());
        section = section ? section : firstThatSuits(study, id, commonComposers());
    } catch (const MissingAssumption& missing) {
        // One request on a page is enough.
        if (std::ranges::any_of(std::array{"scenarios", "stopping", "accuracy", "boundary-table"},
                                [&](const char* first) { return id == first; }))
            section = {.title = "The design’s figures need an answer on the Plan page", .sentences = {missing.what()}};
    } catch (const NoResult& reason) {
        section = {.title = noResultTitle, .sentences = {reason.what()}};
    } catch (const Refusal& reason) {
        section = {.title = noResultTitle, .sentences = {"The plan’s " + reason.problems().front().message() + "."}};
    }
    if (section) {
        section->id = id;
        if (section->figure) {
            section->endpoint = study.endpoint().name;
            section->arm = partOf<OfOneArm>(study.endpoint()).made ? study.model().trial().arms.front() : "";
        }
        addCaveats(study, *section);
    }
    return section;
}

std::string describePrior(const Endpoint& endpoint, const Prior& prior) {
    return typeOf(endpoint).words.prior(endpoint, prior);
}

std::string describeData(const Model& model, const Data& data) {
    if (model.isEmpty(data) && !model.awaitsOutcomes(data))
        return "none yet";
    return typeOf(model.endpoint()).words.data(model, data);
}

} // namespace midcourse
