#include "core/design/exact/boundaries.h"

#include <utility>

namespace midcourse {
namespace {

Closing closingAt(const Protocol& protocol, const Analysis& analysis) {
    const Model& model = protocol.judge(analysis);
    Closing closing{analysis.size, std::vector<Boundary>(protocol.rules.size()), {}};
    for (std::size_t claim = 0; claim < protocol.claims.size(); ++claim)
        closing.conclusions.push_back(
            model.boundary(analysis.size, protocol.conclusionAt(claim, analysis, Phrasing::Tested)));
    for (std::size_t rule = 0; rule < protocol.rules.size(); ++rule)
        if (const auto asked = protocol.ruleAt(rule, analysis, analysis.size, analysis.size, Phrasing::Tested))
            closing.harm[rule] = model.boundary(analysis.size, *asked);
    return closing;
}

} // namespace

void requireSomebody(const Timetable& timetable) {
    if (timetable.back().size.total() == 0)
        throw NoResult("As its looks have fallen, the trial ends with nobody evaluated.");
}

Boundaries::Boundaries(const Protocol& protocol) {
    if (protocol.timetable.empty())
        throw Refusal("plan", "", "is needed: boundaries and operating characteristics follow the planned looks");
    requireSomebody(protocol.timetable);
    const std::size_t interims = protocol.interims();
    Analysis end = protocol.timetable.back();
    final = closingAt(protocol, end);
    rules.reserve(protocol.rules.size());
    std::vector<Question> questions;
    const Boundary nowhere;
    for (const Rule& rule : protocol.rules) {
        if (rule.when == Quantity::PredictiveEnrolled && protocol.lag.empty())
            throw Refusal("lag", "",
                          "is needed: a rule on the patients enrolled depends on how many are pending at each look");
        const std::size_t index = rules.size();
        questions.push_back({index, rule.stop, {}});
        auto& byLook = rules.emplace_back(interims);
        for (std::size_t look = 0; look < interims; ++look) {
            const auto asked = protocol.ruleAt(index, look);
            if (!asked)
                continue;
            byLook[look] = protocol.judge(protocol.timetable[look])
                               .boundary(protocol.size(look), *asked, look > 0 ? byLook[look - 1] : nowhere);
            if (rule.stop == Stop::Enrolment && !afterEnrolment.contains(look)) {
                end.size = protocol.enrolled(look);
                afterEnrolment[look] = closingAt(protocol, end);
            }
        }
    }
    std::ranges::transform(inPrecedence(std::move(questions)), std::back_inserter(order), &Question::rule);
}

void follow(const Protocol& protocol, const Boundaries& boundaries, Cohort& running, bool ignoreFutility,
            Endings& endings, std::size_t from) {
    for (std::size_t look = from; look < protocol.interims(); ++look) {
        bool arrived = false;
        for (const std::size_t rule : boundaries.order) {
            const Stop reason = protocol.rules[rule].stop;
            const Boundary& region = boundaries.rules[rule][look];
            if (region.empty() || (ignoreFutility && reason == Stop::Futility))
                continue;
            if (!std::exchange(arrived, true))
                running.advance(protocol.size(look));
            endings.stop(running, look, reason, region);
            if (reason == Stop::Enrolment) {
                const Closing& closing = boundaries.afterEnrolment.at(look);
                const auto waiting = running.clone();
                waiting->remove(protocol.model->complement(protocol.size(look), region));
                waiting->advance(closing.size);
                endings.close(*waiting, closing);
            }
            running.remove(region);
        }
    }
    running.advance(boundaries.final.size);
    endings.close(running, boundaries.final);
}

} // namespace midcourse
