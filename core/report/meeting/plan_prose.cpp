#include "core/report/meeting/plan_prose.h"

#include "core/model/outcome_type.h"
#include "core/model/validation.h"
#include "core/report/catalogue.h"
#include "core/report/plan/analysis_sentences.h"
#include "core/report/plan/decision_sentences.h"
#include "core/report/plan/setting_sentences.h"
#include "core/trial/history.h"

namespace midcourse {

std::string designSentence(const Trial& trial) {
    return armsText(trial);
}

std::vector<std::string> decisionSentences(const Model& model) {
    const Endpoint& endpoint = model.endpoint();
    std::vector<std::string> sentences;
    sentences.reserve(endpoint.conclusions.size() + endpoint.rules.size() + 1);
    for (const Conclusion& conclusion : endpoint.conclusions)
        sentences.push_back(conclusionSentence(model.trial(), endpoint, conclusion).text());
    if (endpoint.conclusions.size() > 1)
        sentences.push_back(verdictSentence(endpoint).text());
    for (const Rule& rule : endpoint.rules)
        sentences.push_back(ruleSentence(model.trial(), endpoint, rule).text());
    return sentences;
}

std::vector<std::string> planSentences(const Model& model) {
    std::vector<std::string> sentences{measureSentence(model).text(), looksSentence(model).text()};
    std::ranges::move(analysisSentences(model), std::back_inserter(sentences));
    if (model.endpoint().includesPrimary)
        sentences.push_back(nestingSentence(model.trial()).text());
    if (model.followsInTime() && model.trial().timing)
        sentences.push_back("Its times are in " + std::string(spell(model.trial().timing->unit)) + ".");
    if (!model.endpoint().regions.cuts.empty())
        sentences.push_back(regionsSentence(model).text());
    std::ranges::move(decisionSentences(model), std::back_inserter(sentences));
    return sentences;
}

std::vector<std::string> methodSentences(const Model& model) {
    std::vector<std::string> sentences{typeOf(model.endpoint()).words.method(model),
                                       "Credible intervals have equal tails."};
    if (model.endpoint().adjusted())
        sentences.insert(sentences.begin() + 1, covariateMethod(model));
    if (!model.endpoint().plan.empty() && !model.endpoint().conclusions.empty())
        sentences.emplace_back("A predictive probability is the chance of a conclusion if the trial runs to its final "
                               "size with no further stop.");
    if (!model.endpoint().rules.empty())
        sentences.emplace_back("Harm rules apply at every look, and the other rules only at planned ones. Thresholds "
                               "are compared with unrounded values.");
    return sentences;
}

Table priorsTable(const Model& model) {
    Table table{{"Prior", "Distribution", "Justification"}, {}, {0, 1, 2}};
    for (const Prior& prior : model.endpoint().priors)
        table.rows.push_back({{prior.name + (table.rows.empty() ? " (analysis)" : ""), Tone::Plain, table.rows.empty()},
                              Wording(model).prior(prior),
                              prior.note.empty() ? "None given" : prior.note});
    return table;
}

std::vector<std::string> protocolSentences(const Plan& plan, bool named) {
    Trial trial;
    adoptPlan(trial, plan);
    if (!validate(trial).empty())
        return {};
    std::vector<std::string> all{designSentence(trial), std::string("The open report ") +
                                                            (plan.openPooledEvents ? "shows" : "does not show") +
                                                            " pooled events."};
    for (const Endpoint& endpoint : trial.endpoints) {
        const auto model = makeModel(trial, endpoint);
        std::vector<std::string> own = planSentences(*model);
        for (const Prior& prior : endpoint.priors)
            own.push_back("The " + std::string(&prior == &endpoint.priors.front() ? "analysis " : "") + "prior " +
                          inQuotes(prior.name) + " is " + describePrior(endpoint, prior) + ".");
        for (const std::string& sentence : own)
            all.push_back(named ? endpoint.name + ": " + sentence : sentence);
    }
    return all;
}

std::vector<std::string> dataChanges(const Trial& trial, std::size_t look) {
    Trial recorded = trial;
    recorded.looks[look].data = dataOnRecord(trial.looks[look]);
    const bool describable = validate(recorded).empty();
    std::vector<std::string> changes;
    for (const Endpoint& endpoint : trial.endpoints) {
        const Data* was = recorded.looks[look].find(endpoint.name);
        const Data* now = trial.looks[look].find(endpoint.name);
        const auto text = [&](const Data* data) {
            return data ? describeData(*makeModel(trial, endpoint), *data) : "no data";
        };
        if (was && now ? *was != *now : was != now)
            changes.push_back(endpoint.name + ": " + (describable ? text(was) + " becomes " : "") + text(now) + ".");
    }
    if (isConductCorrected(trial.looks[look]))
        changes.emplace_back("The tables of subjects and adverse events were read anew.");
    return changes;
}

} // namespace midcourse
