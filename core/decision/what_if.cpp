#include "core/decision/what_if.h"

#include "core/model/keep_arms.h"
#include "core/model/kept_results.h"
#include "core/model/outcome_type.h"
#include "core/numerics/job.h"

namespace midcourse {
namespace {

std::vector<int> countsToTry(int missing, int most, bool descending) {
    const int steps = std::min(missing, most - 1);
    std::vector<int> counts(steps + 1);
    for (int i = 1; i <= steps; ++i)
        counts[i] = static_cast<int>(std::lround(1.0 * i * missing / steps));
    if (descending)
        std::ranges::reverse(counts);
    return counts;
}

std::vector<double> gathered(const CountMass& mass, const std::vector<int>& counts) {
    std::vector<double> chances(counts.size());
    for (int count = mass.first; count <= mass.last(); ++count)
        chances[std::ranges::min_element(counts, {}, [&](int tried) { return std::abs(tried - count); }) -
                counts.begin()] += mass.at(count);
    return chances;
}

void addChances(const EndpointResults& results, MissingOutcomes& grid) {
    const Data& data = results.data();
    const Belief belief{&results.endpoint().priors.front()};
    const Forecast forecast = results.model().forecast(data, belief, {grid.missing[0], grid.missing[1]});
    for (const auto& [weight, arms] : forecast) {
        auto cell = grid.cells.begin();
        for (const double first : gathered(arms[0], grid.events[0]))
            for (const double second : gathered(arms[1], grid.events[1])) {
                cell->chance = cell->chance.value_or(0) + weight * first * second;
                ++cell;
            }
    }
}

/// An adjusted analysis needs to know whose the outcomes are.
Data withNextRows(const Endpoint& endpoint, Data data, const Data& more) {
    if (!keepsRows(endpoint, data))
        throw NoResult("An adjusted analysis can go on only from patients who were imported.");
    for (std::size_t arm = 0; arm < data.n.size(); ++arm) {
        giveResults(endpoint, data, arm, Status::Pending, more.events[arm], 1);
        giveResults(endpoint, data, arm, Status::Pending, more.n[arm] - more.events[arm], 0);
    }
    return data;
}

Data withNextCounts(const Data& now, const Data& more) {
    Data next{.n = now.n, .events = now.events, .pending = now.pending, .lost = now.lost, .exposure = now.exposure};
    for (std::size_t arm = 0; arm < next.events.size(); ++arm) {
        next.events[arm] += more.events[arm];
        if (!next.n.empty())
            next.n[arm] += more.n[arm];
        if (!next.pending.empty())
            next.pending[arm] = std::max(next.pending[arm] - more.n[arm], 0);
    }
    next.next = now.next && next.n.total() - next.events.total() == now.n.total() - now.events.total() ? now.next
                                                                                                       : std::nullopt;
    return next;
}

Data withNextBadOutcomes(const Model& model, const Data& now, const Size& counts) {
    const BadOutcomes& bad = *typeOf(model.endpoint()).badOutcomes;
    const Size pending = bad.among(model, now, Status::Pending);
    for (std::size_t arm = 0; arm < counts.size(); ++arm)
        if (counts[arm] > pending[arm])
            throw NoResult(model.trial().arms[arm] + " has " +
                           (pending[arm] == 0 ? "nobody" : "only " + groupedText(pending[arm])) +
                           " whose outcome is still open.");
    return bad.given(model, now, Status::Pending, counts);
}

/// The data once so many of the missing in each arm have had the event, or the bad outcome.
Data withMissingSettled(const Model& model, const Data& data, const Size& missing, const Size& counts) {
    if (const BadOutcomes* bad = typeOf(model.endpoint()).badOutcomes)
        return bad->given(model, data, Status::Lost, counts);
    if (model.endpoint().adjusted() && data.imported) {
        Data awaited = data;
        std::ranges::replace(awaited.imported->patients.status, static_cast<int>(Status::Lost),
                             static_cast<int>(Status::Pending));
        recount(model.endpoint(), awaited);
        return withNextRows(model.endpoint(), std::move(awaited), {.n = missing, .events = counts});
    }
    Data filled{.n = data.n, .events = data.events, .planned = data.planned};
    for (std::size_t arm = 0; arm < missing.size(); ++arm) {
        filled.n[arm] += missing[arm];
        filled.events[arm] += counts[arm];
    }
    return filled;
}

} // namespace

Trial withoutRecord(const Trial& trial, std::optional<std::size_t> look) {
    Trial copy = trial;
    copy.amendments.clear();
    copy.looks.resize(look ? *look + 1 : 0);
    const std::vector<ArmSet> closed = closedByLook(copy);
    for (Look& each : copy.looks) {
        const std::size_t index = &each - copy.looks.data();
        // Earlier looks keep what they stood for and the error that they spent; the one in question is open again.
        const bool last = &each == &copy.looks.back();
        for (const auto& [name, standing] :
             last&& each.locked ? each.locked->standing : std::map<std::string, Standing>())
            if (const auto endpoint = std::ranges::find(copy.endpoints, name, &Endpoint::name);
                each.data.contains(name) && endpoint != copy.endpoints.end() &&
                standing.planned <= std::ssize(endpoint->plan))
                each.data[name].planned = standing.planned;
        for (const Endpoint& endpoint : copy.endpoints)
            if (last && armsAt(trial, index).size() < trial.arms.size() && each.find(endpoint.name))
                keepArms(each.data.at(endpoint.name), endpoint, widening(armsAt(trial, index), trial));
        const bool endsEnrolment = !last && each.decision && each.decision->resolution == Resolution::StopEnrolment;
        const std::optional<Decision> kept = endsEnrolment ? each.decision : std::nullopt;
        each = {.label = each.label,
                .date = each.date,
                .data = std::move(each.data),
                .locked = last ? std::nullopt : std::move(each.locked),
                .closed = namesOf(copy, closed[index])};
        each.decision = kept;
        // Counts by centre would contradict any other totals.
        for (const Endpoint& endpoint : copy.endpoints)
            if (const auto drop = typeOf(endpoint).dropBreakdown; drop && each.find(endpoint.name))
                drop(each.data.at(endpoint.name));
    }
    return copy;
}

Trial withNextPatients(Trial trial, std::size_t endpoint, const Data& more) {
    const auto model = makeModel(trial, trial.endpoints[endpoint]);
    const auto stages = stagesOf(*model);
    const Data now = stages.empty() || !stages.back().data ? model->noData() : *stages.back().data;
    Data next;
    if (typeOf(model->endpoint()).badOutcomes)
        next = withNextBadOutcomes(*model, now, more.events);
    else
        next = model->endpoint().adjusted() ? withNextRows(model->endpoint(), now, more) : withNextCounts(now, more);
    next.planned.reset();
    trial.looks.push_back({"With the next patients", "", {{trial.endpoints[endpoint].name, next}}});
    return trial;
}

std::optional<MissingOutcomes> missingOutcomes(const Trial& trial, std::size_t index) {
    const EndpointResults results(trial, index, {});
    const Endpoint& endpoint = results.endpoint();
    const Data& data = results.data();
    const BadOutcomes* bad = typeOf(endpoint).badOutcomes;
    MissingOutcomes grid{bad ? bad->among(results.model(), data, Status::Lost) : Size::filled(trial.arms.size())};
    for (std::size_t arm = 0; arm < 2; ++arm) {
        if (typeOf(endpoint).yesNo && arm < trial.arms.size())
            grid.missing[arm] = data.pending[arm] + data.lost[arm];
        const bool eventIsGood = !bad && endpoint.favourableSide() == Side::Above;
        grid.events[arm] = countsToTry(grid.missing[arm], trial.arms.size() == 1 ? 11 : 5, eventIsGood == (arm == 0));
    }
    if (trial.allocation != Allocation::Fixed || grid.missing.total() == 0 || !results.prior(0).posterior)
        return std::nullopt;

    Trial complete = withoutRecord(trial, results.stage().look);
    Data& filled = complete.looks.back().data[endpoint.name];
    for (const int first : grid.events[0])
        for (const int second : grid.events[1]) {
            checkpoint();
            filled = withMissingSettled(results.model(), data, grid.missing,
                                        trial.arms.size() == 1 ? Size{first} : Size{first, second});
            // Their outcomes are to change this look's advice, and not to make it another look.
            if (bad && !endpoint.plan.empty())
                filled.planned = static_cast<int>(results.stage().planned);
            const EndpointResults after(complete, index, {});
            const auto aim = [&] {
                const Claim& claim = after.protocol().aim();
                return after.model().quantity({Quantity::Posterior, claim}, filled).value;
            };
            grid.cells.push_back(
                {after.advice().guidance, endpoint.conclusions.empty() ? std::nullopt : ifDefined(aim)});
        }
    if (results.model().traits().discrete)
        addChances(results, grid);
    return grid;
}

} // namespace midcourse
