#include "core/numerics/count_mass.h"

#include "core/numerics/job_caches.h"
#include <numeric>

namespace midcourse {
namespace {

struct Quotient {
    double top;
    double bottom;
};

/// Kept from call to call, to spare their allocation.
struct Terms {
    std::vector<double> downwards;
    std::vector<double> upwards;
};

/// Builds a distribution on [low, high] outwards from `centre`, given mass(k + 1) / mass(k).
template <class Ratio>
CountMass fromRatios(int low, int high, double centre, double negligible, const Ratio& ratio) {
    const int start = std::clamp(static_cast<int>(std::lround(centre)), low, high);
    auto& [downwards, upwards] = jobCaches().shared<Terms>();
    downwards.clear();
    upwards.assign(1, 1.0);
    double total = 1;
    double term = 1;
    for (int k = start - 1; k >= low; --k) {
        const Quotient step = ratio(k);
        term *= step.bottom / step.top;
        if (term < negligible * total)
            break;
        downwards.push_back(term);
        total += term;
    }
    term = 1;
    for (int k = start; k < high; ++k) {
        const Quotient step = ratio(k);
        term *= step.top / step.bottom;
        if (term < negligible)
            break;
        upwards.push_back(term);
        total += term;
    }
    CountMass result{start - static_cast<int>(downwards.size()),
                     std::vector<double>(downwards.size() + upwards.size())};
    const auto scaled = [scale = 1 / total](double value) { return value * scale; };
    const auto middle = std::transform(downwards.rbegin(), downwards.rend(), result.mass.begin(), scaled);
    std::ranges::transform(upwards, middle, scaled);
    return result;
}

CountMass singleBetaBinomial(int n, Beta beta, double negligible) {
    if (!beta.proper())
        return {beta.a == 0 ? 0 : n, {1.0}};
    return fromRatios(0, n, n * beta.mean(), negligible,
                      [=](int k) { return Quotient{(n - k) * (beta.a + k), (k + 1) * (beta.b + (n - k - 1))}; });
}

} // namespace

double CountMass::between(int low, int high) const {
    low = std::max(low, first);
    high = std::min(high, last());
    return low > high ? 0 : std::reduce(mass.begin() + (low - first), mass.begin() + (high - first + 1));
}

int CountMass::quantile(double probability) const {
    int count = first;
    for (double sum = mass.front(); sum < probability && count < last();)
        sum += at(++count);
    return count;
}

void CountMass::add(double weight, const CountMass& other) {
    if (mass.empty())
        first = other.first;
    if (other.first < first) {
        mass.insert(mass.begin(), first - other.first, 0.0);
        first = other.first;
    }
    mass.resize(std::max(last(), other.last()) - first + 1);
    for (std::size_t i = 0; i < other.mass.size(); ++i)
        mass[other.first - first + i] += weight * other.mass[i];
}

CountMass binomialMass(int n, double rate, double negligible) {
    if (rate <= 0 || rate >= 1)
        return {rate <= 0 ? 0 : n, {1.0}};
    return fromRatios(0, n, n * rate, negligible,
                      [=](int k) { return Quotient{(n - k) * rate, (k + 1) * (1 - rate)}; });
}

CountMass betaBinomialMass(int n, const BetaMixture& rate, double negligible) {
    if (rate.size() == 1)
        return singleBetaBinomial(n, rate.front().shape, negligible);
    CountMass sum{0, {}};
    for (const auto& [weight, beta] : rate)
        if (weight > negligible)
            sum.add(weight, singleBetaBinomial(n, beta, negligible));
    return sum;
}

CountMass hypergeometricMass(int n, int events, int drawn, double negligible) {
    const double centre = n == 0 ? 0 : static_cast<double>(events) * drawn / n;
    return fromRatios(std::max(0, drawn + events - n), std::min(events, drawn), centre, negligible, [=](int k) {
        return Quotient{static_cast<double>(events - k) * (drawn - k), (k + 1.0) * (n - events - drawn + k + 1)};
    });
}

} // namespace midcourse
