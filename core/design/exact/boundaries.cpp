#include "core/design/exact/boundaries.h"

#include "core/decision/companion.h"
#include "core/model/family.h"
#include "core/model/pending.h"

#include <utility>

namespace midcourse {
namespace {

Boundary ownBoundary(const Model& model, const Size& size, const Criterion& criterion, const Boundary& near = {}) {
    return reachesBeyond(criterion, model.endpoint()) || asksForBest(criterion) ? Boundary()
                                                                                : model.boundary(size, criterion, near);
}

Closing closingAt(const Protocol& protocol, const Analysis& analysis) {
    const Model& model = protocol.judge(analysis);
    Closing closing{analysis.size, std::vector<Boundary>(protocol.rules.size()), {}};
    for (std::size_t claim = 0; claim < protocol.claims.size(); ++claim)
        closing.conclusions.push_back(
            ownBoundary(model, analysis.size, protocol.conclusionAt(claim, analysis, Phrasing::Tested)));
    for (std::size_t rule = 0; rule < protocol.rules.size(); ++rule)
        if (const auto asked = protocol.ruleAt(rule, analysis, analysis.size, analysis.size, Phrasing::Tested))
            closing.harm[rule] = ownBoundary(model, analysis.size, *asked);
    if (protocol.noGo) {
        const ResultSpace all = model.space(analysis.size);
        const Boundary& aim = closing.conclusions.front();
        const Boundary& noGo = closing.conclusions[*protocol.noGo];
        closing.go = all.overlap(aim, all.outside(noGo));
        closing.noGo = all.overlap(noGo, all.outside(aim));
    }
    return closing;
}

} // namespace

void requirePlan(const Timetable& timetable) {
    if (timetable.empty())
        throw Refusal("plan", "", "is needed: boundaries and operating characteristics follow the planned looks");
    if (timetable.back().size.total() == 0)
        throw NoResult("As its looks have fallen, the trial ends with nobody evaluated.");
}

Boundaries::Boundaries(const Protocol& protocol) {
    requirePlan(protocol.timetable);
    if (protocol.lag.empty() && !protocol.model->outlastsEnrolment() &&
        anyAsks(protocol.rules, Quantity::PredictiveEnrolled) && !calendarGivesPending(*protocol.model))
        throw Refusal("lag", "",
                      "is needed: a rule on the patients enrolled depends on how many are pending at each look. The "
                      "pace of enrolment with the endpoint’s delay would also do");
    const std::size_t interims = protocol.interims();
    Analysis end = protocol.timetable.back();
    final = closingAt(protocol, end);
    rules.reserve(protocol.rules.size());
    std::vector<Question> questions;
    const Boundary nowhere;
    for (const Rule& rule : protocol.rules) {
        const std::size_t index = rules.size();
        questions.push_back({index, rule.stop, {}});
        auto& byLook = rules.emplace_back(interims);
        protocol.forEachInterim(index, [&](std::size_t look, const Criterion& asked) {
            byLook[look] = ownBoundary(protocol.judge(protocol.timetable[look]), protocol.size(look), asked,
                                       look > 0 ? byLook[look - 1] : nowhere);
            if (rule.stop == Stop::Enrolment && !afterEnrolment.contains(look)) {
                end.size = protocol.model->endWithoutEntrants(protocol.enrolled(look));
                afterEnrolment[look] = closingAt(protocol, end);
            }
        });
    }
    std::ranges::transform(inPrecedence(std::move(questions)), std::back_inserter(order), &Question::rule);
}

Region regionOf(const Protocol& protocol, std::size_t look, const Criterion& leaf) {
    const Model& own = protocol.judge(protocol.timetable[look]);
    if (!leaf.claim.other)
        return {{std::shared_ptr<void>(), &own}, protocol.size(look), own.boundary(protocol.size(look), leaf)};
    const std::shared_ptr<const Model> other = makeModel(own.trial(), *leaf.claim.other);
    const std::size_t width = other->traits().planWidth;
    if (own.traits().plansEvents || other->traits().plansEvents || (width > 1 && width != protocol.size(look).size()))
        throw NoResult("The size of “" + other->endpoint().name + "” at a look is not fixed in advance.");
    const auto inItsUnit = [&](const Size& size) { return width == 1 ? Size{size.total()} : size; };
    const Size size = inItsUnit(protocol.size(look));
    const Criterion asked =
        fitted(leaf, size, inItsUnit(protocol.enrolled(look)), inItsUnit(protocol.timetable.back().size));
    return {other, size, other->boundary(size, asked)};
}

void follow(const Protocol& protocol, const Boundaries& boundaries, Cohort& running, bool ignoreFutility,
            Endings& endings, std::size_t from) {
    if (protocol.reachesBeyond())
        throw NoResult("The trial’s course depends on another endpoint as well.");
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
