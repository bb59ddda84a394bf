#include "core/decision/joint_prediction.h"

#include "core/model/outcome_type.h"
#include "core/model/rivals.h"
#include "core/numerics/normal_mixture.h"
#include "core/numerics/quadrature.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

/// Two endpoints of one cut keep the same day of entry and code for a patient.
std::vector<Pairs> pairsFromRows(const Model& model, const Data& data, const Model& other, const Data& others) {
    const auto keyed = [](const Model& own, const Data& its) {
        std::multimap<std::tuple<std::size_t, int, int>, double> found;
        const auto values = own.influences(its);
        for (std::size_t i = 0; its.imported && i < std::min(values.size(), its.imported->patients.code.size()); ++i) {
            const ImportRecord& record = *its.imported;
            const std::size_t arm = its.patients ? its.patients->armOf(i) : record.patients.arm.at(i) - 1;
            if (values[i])
                found.emplace(std::tuple(arm, i < record.entry.size() ? record.entry[i] : 0, record.patients.code[i]),
                              *values[i]);
        }
        return found;
    };
    const auto first = keyed(model, data);
    const auto second = keyed(other, others);
    std::vector<Pairs> arms(model.arms());
    for (const auto& [key, value] : first)
        if (first.count(key) == 1 && second.count(key) == 1)
            arms.at(std::get<0>(key)).add(value, second.find(key)->second);
    return arms;
}

std::vector<Pairs> pairsFromCounts(const Data& data, const Data& others, const PerArm<int>& both) {
    std::vector<Pairs> arms;
    for (std::size_t arm = 0; arm < both.size(); ++arm) {
        const std::array events{1.0 * data.events[arm], 1.0 * others.events[arm]};
        // A what-if may have moved a count past the number with both.
        const double least = std::max(events[0] + events[1] - data.n[arm], 0.0);
        arms.push_back(
            {1.0 * data.n[arm], events, events, std::clamp(1.0 * both[arm], least, std::min(events[0], events[1]))});
    }
    return arms;
}

std::size_t strandOf(std::span<const Strand> strands, const Claim& statement) {
    const auto named = [&](const Strand& strand) { return strand.model->endpoint().name == statement.other->name; };
    return statement.other ? std::ranges::find_if(strands, named) - strands.begin() : 0;
}

/// Two counts of one arm. Betas of equal worth are the margins of one Dirichlet on the four kinds of patient, whose
/// mean has the events independent, or else nested; the kinds to come are then Dirichlet-multinomial.
std::optional<double> summedJointly(std::span<const Strand> strands, const Claim& claim) {
    constexpr int mostToCome = 400;
    if (strands.size() != 2 || !strands[1].association.both || strands[0].horizon != strands[1].horizon)
        return std::nullopt;
    const auto first = strands[0].model->plainRatePrior(*strands[0].belief.prior);
    const auto second = strands[1].model->plainRatePrior(*strands[1].belief.prior);
    const int n = strands[0].data->n[0];
    const int more = strands[0].horizon[0] - n;
    if (!first || !second || std::abs(first->a + first->b - second->a - second->b) > 1e-9 || more > mostToCome)
        return std::nullopt;
    const double worth = first->a + first->b;
    const std::array events{strands[0].data->events[0], strands[1].data->events[0]};
    const int both = *strands[1].association.both;
    const double shared = strands[1].association.nested ? std::min(first->a, second->a) : first->a * second->a / worth;
    const Beta with{shared + both, first->a - shared + events[0] - both};
    const Beta without{second->a - shared + events[1] - both,
                       first->b - second->a + shared + n - events[0] - events[1] + both};
    std::map<const Claim*, Boundary> regions;
    for (const Claim* statement : leavesOf(claim))
        regions[statement] =
            strands[strandOf(strands, *statement)].model->boundary(strands[0].horizon, criterionOf(*statement));
    const CountMass firsts = betaBinomialMass(more, {{1, {with.a + with.b, without.a + without.b}}});
    double sum = 0;
    for (int x = firsts.first; x <= firsts.last(); ++x) {
        const CountMass some = betaBinomialMass(x, {{1, with}});
        const CountMass rest = betaBinomialMass(more - x, {{1, without}});
        for (int y = some.first + rest.first; y <= some.last() + rest.last(); ++y) {
            const auto holds = [&](const Claim& statement) {
                const double count = statement.other ? events[1] + y : events[0] + x;
                return std::ranges::any_of(regions[&statement],
                                           [&](const Span& span) { return span.low <= count && count <= span.high; });
            };
            for (int k = *judged(claim, holds) ? some.first : some.last() + 1; k <= some.last(); ++k)
                sum += firsts.at(x) * some.at(k) * rest.at(y - k);
        }
    }
    return sum;
}

/// Each endpoint keeps its own prediction, and a Gaussian copula ties it to the first by the patients' correlation:
/// that is also the correlation of the results to come, and of what is unknown about the truths.
Chance tiedByRanks(std::span<const Strand> strands, const Claim& claim) {
    constexpr double farthest = 9;
    Chance chance;
    std::map<const Claim*, Boundary> regions;
    std::vector<std::set<double>> edges(strands.size(), {-farthest, farthest});
    for (const Claim* statement : leavesOf(claim)) {
        const std::size_t at = strandOf(strands, *statement);
        const Strand& own = strands[at];
        regions[statement] =
            own.model->concludingRanks(*statement, *own.data, own.belief, own.horizon, chance.standardError);
        for (const Span& span : regions[statement])
            edges[at].insert({std::clamp(span.low, -farthest, farthest), std::clamp(span.high, -farthest, farthest)});
    }
    std::vector<Range> cell(strands.size());
    const auto holds = [&](const Claim& statement) {
        const Range own = cell[strandOf(strands, statement)];
        return std::ranges::any_of(regions[&statement],
                                   [&](const Span& span) { return span.low <= own.low && own.high <= span.high; });
    };
    const auto density = [&](double rank) {
        double product = normalDensity(rank);
        for (std::size_t i = 1; i < strands.size(); ++i) {
            const double tie = strands[i].association.correlation;
            const double spread = std::sqrt(1 - square(tie));
            product *= normalMass({(cell[i].low - tie * rank) / spread, (cell[i].high - tie * rank) / spread});
        }
        return product;
    };
    AdaptiveIntegral sum{.floor = 1, .tolerance = 1e-9, .mostHalvings = 12};
    const auto visit = [&](const auto& self, std::size_t strand) -> void {
        if (strand == strands.size())
            return *judged(claim, holds) ? sum.add(cell.front(), density) : void();
        for (auto edge = edges[strand].begin(); std::next(edge) != edges[strand].end(); ++edge) {
            cell[strand] = {*edge, *std::next(edge)};
            self(self, strand + 1);
        }
    };
    visit(visit, 0);
    chance.value = sum.total;
    return chance;
}

/// Fréchet's bounds, which hold under any dependence.
Range boundsOfChance(const Claim& claim, bool independent, const std::function<Range(const Claim&)>& boundsOn) {
    if (claim.parts.empty())
        return claim.oneSided() ? boundsOn(claim) : Range{0, 1};
    const auto against = [](Range chance) { return Range{1 - chance.high, 1 - chance.low}; };
    Range all{1, 1};
    for (const Claim& part : claim.parts) {
        const Range drawn = boundsOfChance(part, independent, boundsOn);
        const Range each = claim.junction == Junction::All ? drawn : against(drawn);
        all = independent ? Range{all.low * each.low, all.high * each.high}
                          : Range{std::max(all.low + each.low - 1, 0.0), std::min(all.high, each.high)};
    }
    return claim.junction == Junction::Any ? against(all) : all;
}

/// Of today's plan, or of one that a look has locked.
bool isAnalysisPrior(const Model& model, const Prior* prior) {
    const auto leads = [&](const Endpoint& endpoint) { return endpoint.priors.data() == prior; };
    return leads(model.endpoint()) || std::ranges::any_of(model.trial().looks, [&](const Look& look) {
               return look.locked && std::ranges::any_of(look.locked->plan.endpoints, leads);
           });
}

} // namespace

void Pairs::add(double first, double second) {
    ++n;
    sums = {sums[0] + first, sums[1] + second};
    squares = {squares[0] + square(first), squares[1] + square(second)};
    products += first * second;
}

Association associationOf(const Model& model, const Data& data, const Model& other, const Data& others,
                          std::span<const Pairs> pairs) {
    const Endpoint& primary = model.trial().endpoints.front();
    const bool ownIsPrimary = model.endpoint().name == primary.name;
    const bool nested = (ownIsPrimary ? other : model).endpoint().includesPrimary;
    const PerArm<int>& typed = nested ? (ownIsPrimary ? data : others).events : (ownIsPrimary ? others : data).both;
    const bool counted =
        !typed.empty() && data.n == others.n && (ownIsPrimary || other.endpoint().name == primary.name);
    double covariance = 0;
    std::array<double, 2> variances{};
    Association found{.nested = nested && counted};
    double products = 0;
    std::vector<Pairs> arms(pairs.begin(), pairs.end());
    if (counted || pairs.empty())
        arms = counted ? pairsFromCounts(data, others, typed) : pairsFromRows(model, data, other, others);
    for (const Pairs& arm : arms) {
        if (arm.n == 0)
            continue;
        found.patients += static_cast<int>(arm.n);
        products += arm.products;
        covariance += arm.products - arm.sums[0] * arm.sums[1] / arm.n;
        for (std::size_t i = 0; i < 2; ++i)
            variances[i] += arm.squares[i] - square(arm.sums[i]) / arm.n;
    }
    // One more patient, with no association, keeps a few from claiming a perfect one.
    if (variances[0] > 0 && variances[1] > 0)
        found.correlation = covariance / std::sqrt(variances[0] * variances[1]) * found.patients / (found.patients + 1);
    const bool yesNo = typeOf(model.endpoint()).yesNo && typeOf(other.endpoint()).yesNo;
    if (yesNo && found.patients == data.n.total() && data.n == others.n)
        found.both = std::clamp(static_cast<int>(products),
                                std::max(data.events.total() + others.events.total() - found.patients, 0),
                                std::min(data.events.total(), others.events.total()));
    return found;
}

bool predictsJointly(const Criterion& criterion) {
    return criterion.parts.empty() && criterion.predicts() && !criterion.claim.other &&
           !criterion.claim.parts.empty() && std::ranges::any_of(leavesOf(criterion.claim), [](const Claim* statement) {
               return statement->other != nullptr;
           });
}

bool pairedInRules(const Trial& trial, const Endpoint& one, const Endpoint& other) {
    const auto counted = [](const Endpoint& endpoint) { return typeOf(endpoint).yesNo && !endpoint.adjusted(); };
    const std::string& primary = trial.endpoints.front().name;
    return counted(one) && counted(other) && (one.name == primary || other.name == primary);
}

JointPrediction::JointPrediction(const Model& model, const Data& data, std::size_t look, Criterion question)
    : question_(std::move(question)), strands_{{&model, &data, question_.belief, question_.horizon}} {
    requireNoBest(question_.claim);
    const Prior* prior = question_.belief.prior;
    const auto statements = leavesOf(question_.claim);
    for (const Claim* statement : statements) {
        if (strandOf(strands_, *statement) < strands_.size())
            continue;
        const Endpoint& endpoint = *statement->other;
        const Companion& other = companions_.emplace_back(model.trial(), endpoint, look);
        const Prior* namesake = isAnalysisPrior(model, prior) ? nullptr : endpoint.findPrior(prior->name);
        strands_.push_back(
            {&other.model(),
             &other.data(),
             {.prior = namesake ? namesake : &endpoint.priors.front(), .nobodyEnters = question_.belief.nobodyEnters},
             horizonOf(other.model(), other.data())});
        independent_ = independent_ && !paired(strands_.size() - 1);
    }
    std::set<std::size_t> stated;
    for (const Claim* statement : statements)
        independent_ = stated.insert(strandOf(strands_, *statement)).second && independent_;
}

Size JointPrediction::horizonOf(const Model& model, const Data& data) const {
    return question_.quantity == Quantity::PredictiveEnrolled ? model.endWithoutEntrants(model.enrolled(data))
                                                              : plannedEnd(model, data);
}

bool JointPrediction::paired(std::size_t strand) const {
    const Model& own = *strands_.front().model;
    return strand > 0 && pairedInRules(own.trial(), own.endpoint(), strands_[strand].model->endpoint());
}

void JointPrediction::see(std::size_t strand, const Data& data) {
    strands_[strand].data = &data;
    strands_[strand].horizon = horizonOf(*strands_[strand].model, data);
}

void JointPrediction::tie(std::size_t strand, std::span<const Pairs> pairs) {
    Strand& other = strands_[strand];
    other.association =
        associationOf(*strands_.front().model, *strands_.front().data, *other.model, *other.data, pairs);
}

Chance JointPrediction::chance() const {
    const auto summed = summedJointly(strands_, question_.claim);
    const Chance chance = summed ? Chance{*summed} : tiedByRanks(strands_, question_.claim);
    const bool over = std::ranges::all_of(strands_, [](const Strand& strand) {
        return strand.horizon.total() <= strand.model->evaluated(*strand.data).total() &&
               !strand.model->awaitsOutcomes(*strand.data);
    });
    return {over ? std::round(chance.value) : shortOfCertain(chance.value), chance.standardError};
}

double JointPrediction::marginOf(std::size_t strand, const Claim& statement) const {
    const Strand& own = strands_[strand];
    return own.model->chanceOf(statement, *own.data, own.belief, own.horizon).value;
}

std::optional<bool> JointPrediction::settled(const std::function<Range(std::size_t, const Claim&)>& boundsOn) const {
    const Range bounds = boundsOfChance(question_.claim, independent_, [&](const Claim& statement) {
        return boundsOn(strandOf(strands_, statement), statement);
    });
    constexpr double integrationError = 1e-7;
    const bool met = question_.metBy(std::max(bounds.low - integrationError, 0.0));
    return met == question_.metBy(std::min(bounds.high + integrationError, 1.0)) ? std::optional(met) : std::nullopt;
}

Chance jointChance(const Model& model, const Data& data, std::size_t look, const Claim& claim, const Prior& prior,
                   Quantity quantity) {
    JointPrediction prediction(
        model, data, look,
        {quantity, claim, {.prior = &prior, .nobodyEnters = quantity == Quantity::PredictiveEnrolled}});
    prediction.see(0, data);
    for (std::size_t strand = 1; strand < prediction.strands().size(); ++strand)
        prediction.tie(strand);
    return prediction.chance();
}

Chance jointQuantity(const Model& model, const Data& data, std::size_t look, const Criterion& condition) {
    JointPrediction prediction(model, data, look, condition);
    const auto margin = [&](std::size_t strand, const Claim& statement) {
        const double chance = prediction.marginOf(strand, statement);
        return Range{chance, chance};
    };
    for (std::size_t strand = 1; strand < prediction.strands().size(); ++strand) {
        const Strand& other = prediction.strands()[strand];
        const std::string name = "“" + other.model->endpoint().name + "”";
        if (other.model->isEmpty(*other.data))
            throw NoResult(name + " has no results yet.");
        if (!prediction.paired(strand))
            continue;
        prediction.tie(strand);
        if (other.association.patients == 0 && !model.isEmpty(data) && !condition.rests && !prediction.settled(margin))
            throw NoResult("The rule turns on how many patients had both " + name + " and “" + model.endpoint().name +
                           "”: give that number with the further endpoint’s counts, for the same patients as the "
                           "primary one’s, or import the patients.");
    }
    return prediction.chance();
}

} // namespace midcourse
