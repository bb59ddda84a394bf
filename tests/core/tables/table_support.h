#pragma once

#include "core/report/catalogue.h"
#include "core/report/plain_text.h"
#include "tests/core/support.h"

#include <boost/random/gamma_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>

namespace midcourse {

using Cells = std::array<double, 4>;
inline constexpr Cells jeffreys{0.5, 0.5, 0.5, 0.5};

template <class Numbers>
std::string jsonList(const Numbers& numbers) {
    std::string text;
    for (const double number : numbers)
        text += (text.empty() ? "[" : ", ") + exactText(number);
    return text + "]";
}

/// One arm. `measure` is a measure's name, or the rare cell of an implication.
inline Trial tableTrial(const std::string& measure, Cells weights, Cells counts, const std::string& keys = "") {
    return trialWith(1,
                     R"("type": "table", )" + keys +
                         (measure.size() == 1 ? R"("measure": "implication", "rare_cell": )" + measure
                                              : R"("measure": ")" + measure + '"') +
                         R"(, "priors": [{"name": "P", "cells": {"dirichlet": )" + jsonList(weights) + "}}]",
                     {R"("cells": )" + jsonList(counts)});
}

/// The first prior's posterior at the last look.
inline DistributionPtr lastPosterior(const Trial& trial) {
    const Endpoint& endpoint = trial.endpoints.front();
    return makeModel(trial, endpoint)->posterior(endpoint.priors.front(), *trial.looks.back().find(endpoint.name));
}

inline Chance chanceOfAim(const Trial& trial) {
    const EndpointResults results(trial, 0, {});
    return *results.chanceAtEnd(results.protocol().claims.front(), {&results.endpoint().priors.front()});
}

inline std::string textOfSection(const Trial& trial, const char* id) {
    const EndpointResults results(trial, 0, {});
    const auto section = compose(Study(results), id);
    return section ? sectionText(*section) : "(no such section)";
}

/// The measure straight from its definition, for shares that sum to 1.
inline double measureByDefinition(const std::string& measure, const Cells& share) {
    const auto implication = [&](std::size_t cell) {
        const double row = cell < 2 ? share[0] + share[1] : share[2] + share[3];
        const double column = cell % 2 == 0 ? share[0] + share[2] : share[1] + share[3];
        return 1 - share[cell] / (row * column);
    };
    return measure.size() == 1        ? implication(measure[0] - '1')
           : measure == "equivalence" ? std::min(implication(1), implication(2))
                                      : share[1] - share[2];
}

template <std::size_t Count>
std::array<double, Count> drawShares(std::array<double, Count> shapes, boost::random::mt19937& engine) {
    double total = 0;
    for (double& shape : shapes)
        total += shape = shape > 0 ? boost::random::gamma_distribution<double>(shape)(engine) : 0;
    for (double& share : shapes)
        share /= total;
    return shapes;
}

/// Holds three quantiles against 20,000 draws, to four standard errors.
template <class Draw>
void expectLikeDraws(const Distribution& distribution, const Draw& draw) {
    constexpr int count = 20'000;
    boost::random::mt19937 engine(7);
    std::vector<double> draws(count);
    std::ranges::generate(draws, [&] { return draw(engine); });
    for (const double p : {0.05, 0.5, 0.9}) {
        const double quantile = distribution.quantile(p);
        EXPECT_NEAR(1.0 * std::ranges::count_if(draws, [&](double x) { return x < quantile; }) / count, p,
                    4 * std::sqrt(p * (1 - p) / count));
    }
}

} // namespace midcourse
