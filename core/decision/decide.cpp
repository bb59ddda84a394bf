#include "core/decision/decide.h"

namespace midcourse {
namespace {

bool comesFirst(const Question& question) {
    return question.stop == Stop::Harm;
}

} // namespace

Ruling decide(std::span<const Agenda> agendas, Evidence& evidence) {
    const Agenda& leader = agendas.front();
    if (leader.stopped)
        return {Guidance::Stopped};
    bool unknown = false;
    for (const bool first : {true, false})
        for (std::size_t endpoint = 0; endpoint < (first ? agendas.size() : 1); ++endpoint)
            for (const Question& question : agendas[endpoint].questions) {
                if (comesFirst(question) != first)
                    continue;
                const std::optional<bool> met = evidence.meets(endpoint, question);
                if (met == true)
                    return {static_cast<Guidance>(question.stop), endpoint, question.rule};
                unknown = unknown || (!met && endpoint == 0);
            }
    if (!leader.aim)
        return {unknown ? std::nullopt : leader.otherwise};
    const std::optional<bool> met = evidence.concludes(0, *leader.aim);
    if (!met)
        return {};
    return {*met ? Guidance::FinalMet : Guidance::FinalNotMet};
}

std::vector<Question> inPrecedence(std::vector<Question> questions) {
    std::ranges::stable_partition(questions, comesFirst);
    return questions;
}

} // namespace midcourse
