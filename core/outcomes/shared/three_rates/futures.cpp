#include "core/outcomes/shared/three_rates/futures.h"

#include "core/numerics/count_mass.h"
#include "core/numerics/job.h"
#include "core/numerics/search.h"

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_01.hpp>

namespace midcourse {
namespace {

using Engine = boost::random::mt19937_64;

constexpr double negligibleFuture = 1e-10;
constexpr std::size_t mostEdges = 25'000;

int sizeOf(const Future& future, std::size_t rate, int firstCount) {
    return !future.nested || rate == 0 ? future.more[rate] : rate == 1 ? firstCount : future.more[0] - firstCount;
}

const BetaMixture& sourceOf(const Future& future, std::size_t rate) {
    for (const auto& [weight, beta] : future.rates[rate])
        if (weight > 0 && beta.a + beta.b == 0)
            throw NoResult("A prior with no weight predicts nothing until there are data.");
    return future.rates[rate];
}

CountMass massOf(const Future& future, std::size_t rate, int size) {
    if (size == 0)
        return {};
    return future.truth ? binomialMass(size, (*future.truth)[rate], negligibleFuture)
                        : betaBinomialMass(size, sourceOf(future, rate), negligibleFuture);
}

Count extended(Count count, int events, int n) {
    return {count.events + events, count.n + n};
}

double drawRate(const BetaMixture& mixture, Engine& engine) {
    double place = boost::random::uniform_01<double>()(engine);
    Beta beta;
    for (const auto& part : mixture) {
        beta = place >= 0 && part.weight > 0 ? part.shape : beta;
        place -= part.weight;
    }
    if (!beta.proper())
        return beta.mean();
    const double first = boost::random::gamma_distribution<double>(beta.a)(engine);
    const double second = boost::random::gamma_distribution<double>(beta.b)(engine);
    // Tiny shapes underflow together; the rate is then at one end.
    if (first + second == 0)
        return boost::random::uniform_01<double>()(engine) < beta.mean() ? 1 : 0;
    return first / (first + second);
}

Counts drawEnd(const Future& future, Engine& engine) {
    Counts end = future.now;
    for (std::size_t rate = 0; rate < 3; ++rate)
        if (const int size = sizeOf(future, rate, end[0].events - future.now[0].events); size > 0) {
            const double chance = future.truth ? (*future.truth)[rate] : drawRate(sourceOf(future, rate), engine);
            end[rate] = extended(end[rate], boost::random::binomial_distribution<int>(size, chance)(engine), size);
        }
    return end;
}

} // namespace

std::optional<double> summedChance(const Future& future, Side side, const std::function<bool(const Counts&)>& meets,
                                   KnownEdges& edges) {
    const CountMass firsts = massOf(future, 0, future.more[0]);
    if (firsts.mass.size() * massOf(future, 1, sizeOf(future, 1, firsts.quantile(0.5))).mass.size() > mostEdges)
        return std::nullopt;
    const bool above = side == Side::Above;
    double met = 0;
    double unmet = 0;
    bool whole = std::ssize(firsts.mass) > future.more[0];
    int rowGuess = 0;
    for (int first = firsts.first; first <= firsts.last(); ++first) {
        const std::array sizes{future.more[0], sizeOf(future, 1, first), sizeOf(future, 2, first)};
        const CountMass seconds = massOf(future, 1, sizes[1]);
        const CountMass thirds = massOf(future, 2, sizes[2]);
        whole = whole && std::ssize(seconds.mass) > sizes[1] && std::ssize(thirds.mass) > sizes[2];
        std::optional<int> previous;
        int stride = 0;
        for (int second = seconds.first; second <= seconds.last(); ++second) {
            checkpoint();
            const double weight = firsts.at(first) * seconds.at(second);
            if (weight < negligibleFuture / 10) {
                whole = false;
                continue;
            }
            const Counts start{extended(future.now[0], first, sizes[0]), extended(future.now[1], second, sizes[1]),
                               Count{0, future.now[2].n + sizes[2]}};
            KnownEdge& known = edges[start];
            const auto beyond = [&](int third) {
                Counts end = start;
                const int events = end[2].events = future.now[2].events + third;
                if (events > known.highestBefore && events < known.lowestBeyond)
                    (meets(end) == above ? known.lowestBeyond : known.highestBefore) = events;
                return events >= known.lowestBeyond;
            };
            const int edge = firstTrueNear(thirds.first, thirds.last(), previous.value_or(rowGuess) + stride, beyond);
            stride = edge - previous.value_or(edge);
            rowGuess = previous ? rowGuess : edge;
            previous = edge;
            (above ? met : unmet) += weight * thirds.between(edge, thirds.last());
            (above ? unmet : met) += weight * thirds.between(thirds.first, edge - 1);
        }
    }
    const double chance = met / (met + unmet);
    return whole && (met == 0 || unmet == 0) ? chance : shortOfCertain(chance);
}

Chance simulatedChance(const std::vector<Future>& arms, int draws, int seed,
                       const std::function<bool(const std::vector<Counts>&, double)>& meets) {
    Engine engine(seed);
    std::map<std::vector<Counts>, int> tally;
    for (int draw = 0; draw < draws; ++draw) {
        std::vector<Counts> end;
        end.reserve(arms.size());
        for (const Future& arm : arms)
            end.push_back(drawEnd(arm, engine));
        ++tally[end];
    }
    const std::vector<std::pair<std::vector<Counts>, int>> ends(tally.begin(), tally.end());
    std::atomic<int> met = 0;
    parallelFor(ends.size(), [&](std::size_t i) {
        if (meets(ends[i].first, 1.0 * ends[i].second / draws))
            met += ends[i].second;
    });
    // The half count keeps the error above 0 when every draw agrees.
    const double padded = (met + 0.5) / (draws + 1);
    return {shortOfCertain(1.0 * met / draws), std::sqrt(padded * (1 - padded) / draws)};
}

} // namespace midcourse
