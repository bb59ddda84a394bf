#include "core/design/exact/boundaries.h"

#include <utility>

namespace midcourse {
namespace {

Closing closingAt(const Protocol& protocol, const Size& size, std::size_t look) {
    Closing closing{size, {}, {}};
    for (const Claim& claim : protocol.claims)
        closing.conclusions.push_back(protocol.model->boundary(size, criterionOf(claim)));
    for (const Rule& rule : protocol.rules)
        if (const auto threshold = protocol.threshold(rule, look); threshold && rule.stop == Stop::Harm) {
            Criterion criterion = protocol.criterion(rule, size, size);
            criterion.threshold = *threshold;
            closing.harm.push_back(protocol.model->boundary(size, criterion));
        }
    return closing;
}

} // namespace

Boundaries::Boundaries(const Protocol& protocol) {
    if (protocol.timetable.sizes.empty())
        throw Refusal("plan", "", "is needed: boundaries and operating characteristics follow the planned looks");
    const std::size_t interims = protocol.interims();
    final = closingAt(protocol, protocol.size(interims), interims);
    rules.reserve(protocol.rules.size());
    const Boundary nowhere;
    for (const Rule& rule : protocol.rules) {
        const bool onEnrolled = rule.when == Quantity::PredictiveEnrolled;
        if (onEnrolled && protocol.lag.empty())
            throw Refusal("lag", "",
                          "is needed: a rule on the patients enrolled depends on how many are pending at each look");
        auto& byLook = rules.emplace_back(interims);
        Criterion criterion = protocol.criterion(rule, {}, final.size);
        for (std::size_t look = 0; look < interims; ++look) {
            const auto threshold = protocol.threshold(rule, look);
            if (!threshold)
                continue;
            criterion.threshold = *threshold;
            if (onEnrolled)
                criterion.horizon = protocol.enrolled(look);
            byLook[look] =
                protocol.model->boundary(protocol.size(look), criterion, look > 0 ? byLook[look - 1] : nowhere);
            if (rule.stop == Stop::Enrolment && !afterEnrolment.contains(look))
                afterEnrolment[look] = closingAt(protocol, protocol.enrolled(look), look);
        }
    }
}

void follow(const Protocol& protocol, const Boundaries& boundaries, Cohort& running, bool ignoreFutility,
            Endings& endings) {
    for (std::size_t look = 0; look < protocol.interims(); ++look) {
        bool arrived = false;
        for (const bool harm : {true, false})
            for (std::size_t i = 0; i < protocol.rules.size(); ++i) {
                const Stop reason = protocol.rules[i].stop;
                const Boundary& region = boundaries.rules[i][look];
                if (harm != (reason == Stop::Harm) || region.empty() || (ignoreFutility && reason == Stop::Futility))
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
