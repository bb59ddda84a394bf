#include "core/report/evidence_sections.h"

#include "core/trial/scenarios.h"

namespace midcourse {
namespace {

std::optional<Classical> classicalOf(const Study& study, const Claim& claim) {
    if (study.model().isEmpty(study.data()))
        return std::nullopt;
    return study.model().classical(claim, study.data(), study.results().options().level);
}

/// The conclusions' one-sided statements, or else one above each cut.
std::vector<Claim> claimsToTest(const Study& study) {
    std::vector<Claim> claims;
    for (const Claim& claim : study.results().protocol().claims)
        if (claim.oneSided())
            claims.push_back(claim);
        else if (claim.parts.empty() && claim.upTo)
            std::ranges::copy(claim.halves(claim.level), std::back_inserter(claims));
    if (claims.empty())
        for (const double cut : study.endpoint().regions.cuts)
            claims.push_back({study.endpoint().favourableSide(), cut});
    return claims;
}

} // namespace

std::string strengthOf(double bayesFactor) {
    const double size = std::max(bayesFactor, 1 / bayesFactor);
    if (size < 5)
        return "little either way";
    return std::string(size < 10    ? "weak"
                       : size < 20  ? "moderate"
                       : size < 100 ? "moderate to strong"
                                    : "strong to very strong") +
           (bayesFactor > 1 ? ", for" : ", against");
}

std::string pointsComparison(const Study& study, double one, double other) {
    // Both factors share the marginal likelihood, so the first proper prior gives their ratio.
    for (std::size_t i = 0; i < study.endpoint().priors.size(); ++i) {
        const PriorResult& result = study.results().prior(i);
        if (!result.before || !result.posterior)
            continue;
        const auto factorAt = [&](double value) {
            return study.model().pointBayesFactor(*result.prior, study.data(), value, *result.before,
                                                  *result.posterior);
        };
        if (const auto top = factorAt(one), bottom = factorAt(other);
            top > 0 && bottom > 0 && std::isfinite(*top / *bottom))
            return factorText(*top / *bottom) + " (" + strengthOf(*top / *bottom) + ")";
    }
    return noValue;
}

std::optional<Section> bayesFactorsSection(const Study& study) {
    const Endpoint& endpoint = study.endpoint();
    const Wording& words = study.words();
    Table table{{"Evidence for"}};
    std::vector<const PriorResult*> proper;
    for (const std::size_t i : study.shownPriors())
        if (const PriorResult& result = study.results().prior(i); result.before && result.posterior) {
            proper.push_back(&result);
            table.header.push_back(result.prior->name);
        }
    if (proper.empty() || study.model().isEmpty(study.data()))
        return std::nullopt;
    const auto addRow = [&](const std::string& title, const auto& factorOf) {
        std::vector<Cell> row{title};
        for (const PriorResult* result : proper) {
            const std::optional<double> factor = factorOf(*result);
            row.emplace_back(factor && std::isfinite(*factor) ? factorText(*factor) + " (" + strengthOf(*factor) + ")"
                                                              : noValue);
        }
        table.rows.push_back(std::move(row));
    };

    std::set<double> points(endpoint.regions.cuts.begin(), endpoint.regions.cuts.end());
    std::set<double> tested;
    for (std::size_t c = 0; c < endpoint.conclusions.size(); ++c) {
        const Conclusion& conclusion = endpoint.conclusions[c];
        if (conclusion.between())
            addRow(capitalised(words.inequality(claimOf(endpoint, conclusion))) + ", against the opposite",
                   [&](const PriorResult& result) { return result.conclusions[c].bayesFactor; });
        if (conclusion.compound() || conclusion.between() || conclusion.best)
            continue;
        points.insert(conclusion.cut());
        if (!tested.insert(conclusion.cut()).second)
            continue;
        addRow(capitalised(words.inequality(conclusion.side(), conclusion.cut())) + ", against the opposite",
               [&](const PriorResult& result) { return result.conclusions[c].bayesFactor; });
        addRow("Exactly " + words.chosen(conclusion.cut()) + ", against any other value",
               [&](const PriorResult& result) { return result.conclusions[c].bayesFactorPoint; });
    }
    const auto& [cuts, labels] = endpoint.regions;
    const auto name = [&](std::size_t region) {
        return inQuotes(endpoint.regions.labels.empty() ? words.region(region) : endpoint.regions.labels[region]);
    };
    for (std::size_t high = 1; high <= cuts.size() && (cuts.size() > 1 || !tested.contains(cuts.front())); ++high)
        for (std::size_t low = cuts.size() > 3 ? high - 1 : 0; low < high; ++low)
            addRow(name(high) + ", against " + name(low), [&](const PriorResult& result) -> std::optional<double> {
                const auto before = result.before->regions(endpoint.regions.cuts);
                if (result.regions.empty() ||
                    std::min({result.regions[high], result.regions[low], before[high], before[low]}) < 1e-290)
                    return std::nullopt;
                return result.regions[high] / result.regions[low] * (before[low] / before[high]);
            });
    Section section{.title = "Bayes factors",
                    .table = table,
                    .notes = {"A Bayes factor is how many times better one hypothesis predicted the data than the "
                              "other. The verbal scale is Goodman’s."}};
    for (const Scenario& scenario : truthsOf(study.model().trial(), endpoint))
        points.insert(std::round(study.model().measureOf(scenario.at) * 1e9) / 1e9);
    for (auto low = points.begin(), high = std::next(low, points.empty() ? 0 : 1); high != points.end(); ++low, ++high)
        if (const std::string text = pointsComparison(study, *high, *low); text != noValue)
            section.sentences.push_back("Exactly " + words.chosen(*high) + " against exactly " + words.chosen(*low) +
                                        ": " + text + ".");
    return table.rows.empty() ? std::nullopt : std::optional(section);
}

std::optional<Section> testsSection(const Study& study) {
    Table table{{"For", "Test", "One-sided p", "Reading"}, {}, {0, 1, 3}};
    std::set<double> tested;
    for (const Claim& claim : claimsToTest(study)) {
        const auto classical = tested.insert(claim.cut).second ? classicalOf(study, claim) : std::nullopt;
        for (std::size_t i = 0; classical && i < classical->tests.size(); ++i) {
            const auto& test = classical->tests[i];
            table.rows.push_back(
                {{i == 0 ? capitalised(study.words().inequality(claim.side, claim.cut)) : "", Tone::Plain, true},
                 test.name,
                 decimalText(test.p, claim.byTest ? std::optional(claim.level) : std::nullopt),
                 {test.reading, Tone::Muted}});
        }
    }
    return table.rows.empty()
               ? std::nullopt
               : std::optional(Section{.title = "The frequentist tests",
                                       .table = table,
                                       .notes = {"These p-values make no allowance for interim looks."}});
}

std::optional<Section> intervalsSection(const Study& study) {
    const auto claims = claimsToTest(study);
    const auto classical =
        classicalOf(study, claims.empty() ? Claim{Side::Above, Unbounding{study.model().traits().support}.fromLine(0)}
                                          : claims.front());
    if (!classical || classical->intervals.empty())
        return std::nullopt;
    Table table{
        {"Method", thresholdText(study.results().options().level) + " confidence interval", "Reading"}, {}, {0, 2}};
    for (const auto& interval : classical->intervals)
        table.rows.push_back({interval.name, study.words().interval(interval.range), {interval.reading, Tone::Muted}});
    return Section{.title = "The frequentist intervals", .table = table};
}

} // namespace midcourse
