#include "core/report/plan/decision_sentences.h"

#include "core/decision/joint_prediction.h"
#include "core/model/family.h"
#include "core/report/wording.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

/// "the response rate". The endpoint is named where it could be mistaken.
std::string subjectOf(const Model& model, bool named) {
    const std::string& name = model.endpoint().name;
    const std::string measure = Wording(model).measure();
    const auto small = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    if (model.endpoint().measure != Measure::Rate)
        return "the " + measure + (named ? " for " + inQuotes(name) : "");
    if (name.size() > 1 && name[0] >= 'A' && name[0] <= 'Z' && !name.ends_with('s') &&
        std::all_of(name.begin() + 1, name.end(), small))
        return "the " + (static_cast<char>(name[0] - 'A' + 'a') + name.substr(1)) + " rate";
    return named ? "the rate of " + inQuotes(name) : "the rate";
}

/// "the response rate is [above 20%]"
Sentence statementOf(const Model& model, const Conclusion& conclusion, bool named, Term term, std::size_t part) {
    const Wording words(model);
    const std::string lead = "the " + words.measure() + " is ";
    const std::string claim = words.statement(claimOf(model.endpoint(), conclusion));
    if (!claim.starts_with(lead))
        return Sentence() << Run(claim, term, part);
    return Sentence() << subjectOf(model, named) + " is " << Run(claim.substr(lead.size()), term, part);
}

std::string referenceText(const Endpoint& own, const std::string& of, const std::string& endpoint) {
    return inQuotes(of) + (own.isNamed(endpoint) ? "" : " (" + endpoint + ")");
}

std::string junctionText(const Endpoint& endpoint, const Conclusion& conclusion) {
    std::vector<std::string> names;
    names.reserve(conclusion.parts().size());
    for (const ConclusionName& part : conclusion.parts())
        names.push_back(referenceText(endpoint, part.of, part.endpoint));
    switch (conclusion.junction()) {
    case Junction::All: return (names.size() == 2 ? "both " : "") + listText(names);
    case Junction::Any: return listText(names, " or ");
    default: break;
    }
    if (names.size() == 1)
        return "anything but " + names.front();
    return names.size() == 2 ? "neither " + listText(names, " nor ") : "none of " + listText(names);
}

Sentence underPrior(const Endpoint& endpoint, const std::string& name, std::size_t part) {
    if (name.empty() || endpoint.findPrior(name) == endpoint.priors.data())
        return {};
    Run prior = namePhrase(name, Term::Prior);
    prior.part = part;
    return Sentence() << ", under the prior " << prior;
}

/// "15%, 30% and 45% in turn"
Sentence thresholdsOf(const Rule& rule, const std::string& prefix, std::size_t part) {
    constexpr std::size_t mostListed = 8;
    const auto& byLook = rule.thresholds().byLook;
    std::vector<std::string> values;
    std::vector<std::string> looks;
    for (std::size_t look = 0; look < byLook.size(); ++look)
        if (byLook[look]) {
            values.push_back(Wording::threshold(rule.when, *byLook[look]));
            looks.push_back(std::to_string(look + 1));
        }
    const auto phrase = [&](const std::string& text) {
        return Sentence() << Run(prefix + text, Term::Threshold, part);
    };
    if (values.empty())
        return phrase("a threshold (none is set, so it never stops)");
    const bool alike = std::ranges::count(values, values.front()) == std::ssize(values);
    const bool always = values.size() == byLook.size();
    if (alike && always)
        return phrase(values.front());
    if (values.size() > mostListed)
        return phrase("that look’s threshold");
    return phrase(alike ? values.front() : listText(values))
           << (always ? "" : (looks.size() == 1 ? " at look " : " at looks ") + listText(looks))
           << (alike ? "" : " in turn");
}

std::string quantityOf(const Model& model, const Rule& rule, const Conclusion* conclusion, const Endpoint& owner,
                       bool named) {
    const std::string of = referenceText(owner, rule.of, rule.endpoint);
    switch (rule.when) {
    case Quantity::Events: return "the count of " + inQuotes(model.endpoint().name);
    case Quantity::Posterior:
        return conclusion && !conclusion->compound()
                   ? "the probability that " + statementOf(model, *conclusion, named, Term::None, 0).text()
                   : "the probability of " + of;
    case Quantity::PValue:
        return (conclusion && conclusion->between() ? "the greater one-sided p-value for "
                                                    : "the one-sided p-value for ") +
               of;
    case Quantity::PredictiveEnrolled: return "the chance of concluding " + of + " with the patients now enrolled";
    case Quantity::Conditional:
        return "the chance of concluding " + of + ", were the truth " +
               (rule.at && !rule.at->truth.empty() ? Wording(model).truth(rule.at->truth) : "the current estimate") +
               ",";
    default: return "the chance of concluding " + of;
    }
}

/// Names the endpoints that a prediction across several does not tie to its own.
std::string independenceText(const Trial& trial, const Endpoint& endpoint, const Conclusion* conclusion) {
    std::vector<std::string> names;
    for (const std::size_t other : conclusion ? endpointsBehind(trial, endpoint, *conclusion) : std::set<std::size_t>())
        if (!pairedInRules(trial, endpoint, trial.endpoints[other]))
            names.push_back(inQuotes(trial.endpoints[other].name));
    return names.empty() ? "" : ", with " + listText(names) + " predicted as independent,";
}

/// `part` counts the plain conditions so far.
Sentence conditionOf(const Trial& trial, const Endpoint& owner, const Rule& rule, std::size_t& part) {
    if (rule.compound()) {
        std::vector<Sentence> parts;
        parts.reserve(rule.parts().size());
        for (const Rule& each : rule.parts())
            parts.push_back(each.compound() ? Sentence() << "(" << conditionOf(trial, owner, each, part) << ")"
                                            : conditionOf(trial, owner, each, part));
        const char* junction = rule.junction() == Junction::All ? ", and " : ", or ";
        return listOf(parts, junction, junction);
    }
    const std::size_t own = part++;
    const Endpoint* found = endpointNamed(trial, owner, rule.endpoint);
    const Endpoint& endpoint = found ? *found : owner;
    const auto model = makeModel(trial, endpoint);
    const Conclusion* conclusion = endpoint.findConclusion(rule.of);
    const bool named = endpoint.name != trial.endpoints.front().name || &endpoint != &owner;
    Sentence sentence;
    if (rule.when == Quantity::Posterior && !rule.atLeast.empty() && conclusion && !conclusion->compound()) {
        sentence << statementOf(*model, *conclusion, named, Term::Quantity, own) << " with probability "
                 << thresholdsOf(rule, "at least ", own);
    } else {
        sentence << Run(quantityOf(*model, rule, conclusion, owner, named), Term::Quantity, own)
                 << independenceText(trial, endpoint, conclusion);
        if (rule.spending)
            sentence << " crosses the "
                     << Run(std::string(rule.spending->function == SpendingFunction::Pocock ? "Pocock"
                                                                                            : "O’Brien–Fleming") +
                                " boundary that spends a type I error of " + thresholdText(rule.spending->alpha),
                            Term::Threshold, own)
                     << " when the truth is " + Wording(*model).truth(rule.spending->null);
        else
            sentence << (rule.wantsHigh() ? " reaches " : " falls below ") << thresholdsOf(rule, "", own);
    }
    if (rule.usesPrior())
        sentence << underPrior(endpoint, endpoint.priorOf(rule) ? endpoint.priorOf(rule)->name : rule.prior, own);
    return sentence;
}

} // namespace

Sentence conclusionSentence(const Trial& trial, const Endpoint& endpoint, const Conclusion& conclusion, bool named) {
    Sentence sentence;
    sentence << "Conclude " << namePhrase(conclusion.name) << " if ";
    if (conclusion.compound()) {
        const bool plural = conclusion.junction() == Junction::All && conclusion.parts().size() > 1;
        return sentence << Run(junctionText(endpoint, conclusion), Term::Parts) << (plural ? " hold." : " holds.");
    }
    const Sentence statement = statementOf(*makeModel(trial, endpoint), conclusion, named, Term::Statement, 0);
    const bool spent = endpoint.spendsOn(conclusion);
    if (conclusion.alpha)
        return sentence << (conclusion.between() ? "two one-sided tests show that " : "a one-sided test shows that ")
                        << statement << ", with "
                        << Run(spent ? "the level that the spending function sets"
                                     : "p at most " + Wording::threshold(Quantity::PValue, *conclusion.alpha),
                               Term::Evidence)
                        << ".";
    sentence << statement << " with ";
    if (spent)
        sentence << Run("the probability that the spending function sets", Term::Evidence);
    else
        sentence << "probability "
                 << Run("at least " + thresholdText(conclusion.guarantee.value_or(0)), Term::Evidence);
    return sentence << underPrior(endpoint, conclusion.prior, 0) << ".";
}

Sentence verdictSentence(const Endpoint& endpoint) {
    const Run aim = namePhrase(endpoint.conclusions.front().name, Term::Aim);
    if (endpoint.noGo.empty())
        return Sentence() << "The aim is to conclude " << aim << ".";
    return Sentence() << "The verdict is go if " << aim << " is concluded, and no-go if there is harm or "
                      << namePhrase(endpoint.noGo, Term::NoGo)
                      << " is concluded. With neither, or both, it is “Consider”.";
}

Sentence ruleSentence(const Trial& trial, const Endpoint& endpoint, const Rule& rule) {
    std::size_t part = 0;
    Sentence sentence;
    sentence << Run(rule.stop == Stop::Enrolment ? "Stop enrolment" : "Stop for " + std::string(spell(rule.stop)),
                    Term::Stop, 0, toneOf(rule.stop))
             << " if " << conditionOf(trial, endpoint, rule, part);
    if (rule.stop == Stop::Harm) {
        const std::string spacing = rule.every.value_or(1) == 1 ? "patient" : countText(*rule.every, "patient");
        sentence << ", checked " << Run(rule.every ? "after every " + spacing : "at every look", Term::Checks);
    }
    if (rule.stop == Stop::Enrolment)
        sentence << (judgedArms(trial) > 1 ? " for any arm; that ends enrolment in all of them" : "");
    else if (judgedArms(trial) > 1 || (rule.ends == Ends::Trial && partOf<OfOneArm>(endpoint).made))
        sentence << "; that " << Run(rule.ends == Ends::Trial ? "ends the whole trial" : "closes the arm", Term::Ends);
    return sentence << ".";
}

} // namespace midcourse
