#include "core/report/plan/analysis_sentences.h"

#include "core/model/row_form.h"
#include "core/report/numbers.h"

namespace midcourse {

std::string adjustmentText(const Endpoint& endpoint) {
    std::vector<std::string> covariates = endpoint.adjust.numbers;
    std::ranges::copy(endpoint.adjust.groups, std::back_inserter(covariates));
    std::vector<std::string> parts;
    if (!covariates.empty())
        parts.push_back("adjusted for " + listText(covariates));
    if (!endpoint.strata.empty())
        parts.push_back("stratified by " + listText(endpoint.strata));
    return parts.empty() ? "not adjusted for covariates" : listText(parts, ", and ");
}

Sentence adjustmentSentence(const Model& model) {
    const Endpoint& endpoint = model.endpoint();
    Sentence sentence;
    sentence << "The analysis is "
             << Run(adjustmentText(endpoint), Term::Adjustment, 0, endpoint.adjusted() ? Tone::Favourable : Tone::Muted)
             << ".";
    if (endpoint.adjust.numbers.empty() && endpoint.adjust.groups.empty())
        return sentence;
    sentence << " For the covariates, the design allows "
             << Run(countText(plannedCoefficients(model.trial(), endpoint), "coefficient"), Term::Coefficients);
    if (!model.followsInTime())
        sentence << ", and assumes that they explain "
                 << Run(endpoint.adjust.explained > 0 ? thresholdText(*endpoint.adjust.explained) : "none",
                        Term::Explained)
                 << " of the outcome’s variance";
    sentence << ".";
    return sentence;
}

Sentence subgroupsSentence(const Endpoint& endpoint) {
    if (endpoint.subgroups.empty())
        return Sentence() << "It names " << Run("no subgroups", Term::Subgroups, 0, Tone::Muted) << ".";
    std::vector<std::string> names;
    names.reserve(endpoint.subgroups.size());
    for (const auto& [column, cuts] : endpoint.subgroups) {
        std::vector<std::string> numbers(cuts.size());
        std::ranges::transform(cuts, numbers.begin(), [](double cut) { return shortText(cut, 6); });
        names.push_back(column + (cuts.empty() ? "" : " (cut at " + listText(numbers) + ")"));
    }
    return Sentence() << "The effect is also shown by " << Run(listText(names), Term::Subgroups) << ".";
}

std::vector<std::string> analysisSentences(const Model& model) {
    std::vector<std::string> sentences;
    if (model.endpoint().adjusted())
        sentences.push_back(adjustmentSentence(model).text());
    if (!model.endpoint().subgroups.empty())
        sentences.push_back(subgroupsSentence(model.endpoint()).text());
    return sentences;
}

std::string covariateMethod(const Model& model) {
    const Endpoint& endpoint = model.endpoint();
    if (!endpoint.adjusted())
        return "";
    const bool proper = kindOf(endpoint) != OutcomeKind::Measurement &&
                        !(endpoint.adjust.numbers.empty() && endpoint.adjust.groups.empty());
    return std::string(proper ? "Each standard deviation of a number, and each level of a group, has a coefficient "
                                "with the prior Normal(0, 2.5), which is integrated out. "
                              : "") +
           "No patient is left out for a missing covariate: a number takes the others’ mean and a term for its "
           "absence, and a group or stratum gains a level.";
}

} // namespace midcourse
