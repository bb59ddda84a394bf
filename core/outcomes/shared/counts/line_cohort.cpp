#include "core/outcomes/shared/counts/line_cohort.h"

#include "core/numerics/count_mass.h"
#include "core/numerics/job.h"
#include "core/numerics/special.h"
#include "core/numerics/vector_loops.h"
#include "core/numerics/wide.h"

namespace midcourse {
namespace {

struct WeightedCount {
    int x;
    double weight;
    double logOrders;
    double growth; ///< of the orders, from here to the next count
};

double sumUnderPrior(const BetaMixture& prior, std::span<const WeightedCount> counts, int n) {
    double sum = 0;
    for (const auto& [share, beta] : prior) {
        const double normaliser = share > 0 ? logBeta(beta.a, beta.b) : 0;
        for (const WeightedCount& count : counts)
            if (share > 0 && count.weight != 0)
                sum += share * count.weight *
                       std::exp(count.logOrders + logBeta(beta.a + count.x, beta.b + (n - count.x)) - normaliser);
    }
    return sum;
}

constexpr double leastLogMass = -700;

double logMassOf(const WeightedCount& count, const LineCohort::Source& source, int n) {
    return count.logOrders + count.x * source.logRate + (n - count.x) * source.logRest;
}

// Each count's mass follows from the one before, which spares an exponential.
double sumAtRate(const LineCohort::Source& source, std::span<const WeightedCount> counts, int n) {
    constexpr double leastSoundMass = 1e-280;
    double sum = 0;
    for (auto count = counts.begin(); count != counts.end();) {
        const double logMass = logMassOf(*count, source, n);
        for (double mass = logMass > leastLogMass ? std::exp(logMass) : 0;; mass *= count[-1].growth * source.odds) {
            sum += count->weight * mass;
            if (++count == counts.end() || mass <= leastSoundMass)
                break;
        }
    }
    return sum;
}

constexpr std::size_t ratesAtOnce = 64;

/// The same for several rates side by side. Adds nothing, and fails, if a first mass is too small to carry on from.
MIDCOURSE_WIDE bool addAtRates(std::span<const LineCohort::Source> sources, std::span<const WeightedCount> counts,
                               int n, double* sums) {
    std::array<double, ratesAtOnce> masses;
    std::array<double, ratesAtOnce> odds;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        masses[i] = logMassOf(counts.front(), sources[i], n);
        odds[i] = sources[i].odds;
        if (masses[i] <= leastLogMass || !sources[i].prior.empty())
            return false;
    }
    exponentiate(std::span(masses).first(sources.size()));
    for (const WeightedCount count : counts)
        for (std::size_t i = 0; i < sources.size(); ++i) {
            sums[i] += count.weight * masses[i];
            masses[i] *= count.growth * odds[i];
        }
    return true;
}

} // namespace

// The floor keeps 0 × log(0) at 0.
LineCohort::Source::Source(double rate)
    : rate(rate), odds(rate / (1 - rate)), logRate(std::max(std::log(rate), -1e100)),
      logRest(std::max(std::log1p(-rate), -1e100)) {}

LineCohort::LineCohort(std::vector<Source> sources, Estimate estimate) {
    Range rates{1, 0};
    for (const Source& source : sources)
        rates = source.prior.empty() ? Range{std::min(rates.low, source.rate), std::max(rates.high, source.rate)}
                                     : Range{0, 1};
    shared_ = std::make_shared<Shared>(Shared{std::move(sources), std::move(estimate), rates});
}

std::pair<int, int> LineCohort::window(int n) const {
    const auto reach = [&](double rate) { return 9 * std::sqrt(n * rate * (1 - rate)) + 30; };
    const auto [low, high] = shared_->rates;
    return {static_cast<int>(std::max(n * low - reach(low), 0.0)),
            static_cast<int>(std::min(n * high + reach(high), 1.0 * n))};
}

void LineCohort::addPatient() {
    const double share = 1.0 / ++n_;
    running_.push_back(0);
    double* running = running_.data();
    for (int i = static_cast<int>(running_.size()) - 1; i > 0; --i)
        running[i] += (first_ + i) * share * (running[i - 1] - running[i]);
    running[0] *= (n_ - first_) * share;
}

void LineCohort::advance(const Size& size) {
    checkpoint();
    const int n = size[0];
    const auto [low, high] = window(n);
    if (n_ == 0 && !running_.empty()) {
        running_.assign(high - low + 1, 1.0);
        first_ = low;
    } else if (n - n_ <= 64 && !running_.empty()) {
        while (n_ < n)
            addPatient();
        remove({{0, -1, low - 1.0}, {0, high + 1.0, n + 1.0}});
    } else if (!running_.empty()) {
        const int from = std::max(low, first_);
        std::vector<double> next(std::max(std::min(high, last() + n - n_) - from + 1, 0));
        for (int i = 0; i < std::ssize(next); ++i) {
            const CountMass earlier = hypergeometricMass(n, from + i, n_);
            for (int x = std::max(earlier.first, first_); x <= std::min(earlier.last(), last()); ++x)
                next[i] += earlier.mass[x - earlier.first] * running_[x - first_];
        }
        running_ = std::move(next);
        first_ = from;
    }
    n_ = n;
}

void LineCohort::remove(const Boundary& region) {
    for (const Span& span : region)
        for (int x = std::max(static_cast<int>(span.low), first_); x <= std::min(static_cast<int>(span.high), last());
             ++x)
            running_[x - first_] = 0;
    // Trimming also keeps the shares clear of subnormal numbers, which are slow.
    const auto matters = [](double share) { return share > 1e-200; };
    running_.erase(std::find_if(running_.rbegin(), running_.rend(), matters).base(), running_.end());
    const auto begin = std::ranges::find_if(running_, matters);
    first_ += static_cast<int>(begin - running_.begin());
    running_.erase(running_.begin(), begin);
}

void LineCohort::sum(const Boundary& region, std::span<double> sums, bool timesEstimate) const {
    std::vector<WeightedCount> counts;
    for (const Span& span : region) {
        const int low = std::max(static_cast<int>(span.low), first_);
        const int high = std::min(static_cast<int>(span.high), last());
        if (low > high)
            continue;
        counts.resize(high - low + 1);
        double logOrders = logChoose(n_, low);
        for (int x = low; x <= high; ++x) {
            const double growth = (n_ - x) / (x + 1.0);
            counts[x - low] = {x, running_[x - first_] * (timesEstimate ? shared_->estimate(x, n_) : 1), logOrders,
                               growth};
            logOrders += x < high ? std::log(growth) : 0;
        }
        for (std::size_t first = 0; first < sums.size(); first += ratesAtOnce) {
            const auto sources = std::span(shared_->sources).subspan(first, std::min(ratesAtOnce, sums.size() - first));
            if (sources.size() > 2 && addAtRates(sources, counts, n_, &sums[first]))
                continue;
            for (double* sum = &sums[first]; const Source& source : sources)
                *sum++ +=
                    source.prior.empty() ? sumAtRate(source, counts, n_) : sumUnderPrior(source.prior, counts, n_);
        }
    }
}

} // namespace midcourse
