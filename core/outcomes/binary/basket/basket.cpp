#include "core/outcomes/binary/basket/basket.h"

#include "core/numerics/job.h"
#include "core/numerics/job_caches.h"
#include "core/numerics/line_density.h"
#include "core/numerics/special.h"
#include "core/numerics/vector_loops.h"
#include "core/outcomes/shared/hierarchy/hierarchy.h"

#include <list>
#include <numeric>

namespace midcourse {
namespace {

/// A rate beyond this logit is under one in a million, and no count of a trial tells it from there.
constexpr double farthestLogit = 14;
/// Further out, products of normal densities would be subnormal numbers, which are slow.
constexpr double farthestScore = 20;

class LogitDistribution final : public Distribution {
public:
    explicit LogitDistribution(const LineDensity& density) : curve_(density.curve()) {
        for (const auto& [position, weight] : density.points())
            mean_ += weight * expit(position);
    }

    Range support() const override { return {0, 1}; }
    Tails tails(double x) const override {
        if (x <= 0 || x >= 1)
            return {x <= 0 ? 0.0 : 1.0, x <= 0 ? 1.0 : 0.0};
        return shortOfCertain(curve_.tails(logit(x)));
    }
    double density(double x) const override { return x > 0 && x < 1 ? curve_.density(logit(x)) / (x * (1 - x)) : 0; }
    std::optional<double> mean() const override { return mean_; }
    NormalMixture sketch() const override { return {{1, {curve_.at(0), (curve_.at(1) - curve_.at(-1)) / 2}}}; }
    double quantile(double probability) const override { return expit(curve_.at(normalQuantile(probability))); }

private:
    ScoreCurve curve_;
    double mean_ = 0;
};

/// What a node counts for in the probability below a point `ahead` nodes further on. Euler and Maclaurin's correction
/// gives that probability at each node, and Hermite's cubic between two.
double shareBelow(double ahead) {
    const auto atNode = [](double distance) {
        constexpr std::array shares{0.0, 11.0 / 1440, -41.0 / 720, 0.5, 1 + 41.0 / 720, 1 - 11.0 / 1440, 1.0};
        return shares[static_cast<std::size_t>(std::clamp(distance, -3.0, 3.0) + 3)];
    };
    const double whole = std::floor(ahead);
    const double t = ahead - whole;
    const double slopes = (whole == 0 ? t * square(1 - t) : 0) - (whole == -1 ? square(t) * (1 - t) : 0);
    return std::lerp(atNode(whole), atNode(whole + 1), square(t) * (3 - 2 * t)) + slopes;
}

} // namespace

Basket& Basket::of(const Exchangeable& prior, int patients, Lattice lattice) {
    constexpr int mostPatients = 50'000;
    if (patients > mostPatients)
        throw NoResult("Cohorts can borrow from each other with at most 50,000 patients in all.");
    // The step is a part of the narrowest standard deviation that a logit can have.
    double finest = std::min(2 / std::sqrt(patients + 1.0), prior.mean.front().shape.sd);
    finest = prior.alone.empty() ? finest : std::min(finest, prior.alone.front().shape.sd);
    const bool fine = lattice == Lattice::Fine;
    double step = fine ? 0.125 : 0.25;
    while (step > (fine ? 0.7 : 1.3) * finest)
        step *= 0.8;
    auto& known = jobCaches().shared<std::list<Basket>>();
    const auto found = std::ranges::find_if(known, [&](const Basket& each) {
        return each.step_ == step && each.lattice_ == lattice && each.prior_ == prior;
    });
    constexpr std::size_t mostKept = 16;
    if (found != known.end())
        known.splice(known.begin(), known, found);
    else if (known.emplace_front(prior, step, lattice); known.size() > mostKept)
        known.pop_back();
    return known.front();
}

Basket::Basket(Exchangeable prior, double step, Lattice lattice)
    : prior_(std::move(prior)), step_(step), lattice_(lattice), reach_(static_cast<int>(farthestLogit / step)),
      nodes_(2 * reach_ + 1), sharing_(prior_.weight.value_or(1)),
      alone_(sharing_ < 1 ? onLattice(prior_.alone.front().shape) : std::vector<double>(nodes_)) {
    for (double& mass : alone_)
        mass *= 1 - sharing_;
    // The integrand is even in the spread, which runs as a sinh so that steps suit the narrowest and the widest.
    const double spreadStep = lattice == Lattice::Fine ? 0.25 : 0.45;
    constexpr double widestSpread = 6; // in scales of its prior
    const double unit = std::min(prior_.spread, (lattice == Lattice::Fine ? 3 : 1.5) * step);
    const std::vector<double> means = onLattice(prior_.mean.front().shape);
    for (double t = spreadStep / 2; unit * std::sinh(t) < widestSpread * prior_.spread; t += spreadStep) {
        const double spread = unit * std::sinh(t);
        const double width = spread / step;
        Kernel& kernel = kernels_.emplace_back(Kernel{std::vector<double>(nodes_), std::vector<double>(nodes_ + 1)});
        // A normal narrower than the lattice keeps its variance on three nodes.
        constexpr double narrow = 0.75;
        for (int distance = 0; width >= narrow && distance < nodes_; ++distance)
            kernel.at[distance] = distance < farthestScore * width ? normalDensity(distance / width) / width : 0;
        if (width < narrow) {
            kernel.at[0] = 1 - square(width);
            kernel.at[1] = square(width) / 2;
        }
        kernel.beyond[nodes_] = normalTails((nodes_ - 0.5) / width).above;
        for (int distance = nodes_; distance-- > 0;)
            kernel.beyond[distance] = kernel.beyond[distance + 1] + kernel.at[distance];
        for (std::vector<double>* side : {&kernel.at, &kernel.beyond}) {
            side->resize(nodes_);
            const std::vector<double> mirrored(side->rbegin(), side->rend() - 1);
            side->insert(side->begin(), mirrored.begin(), mirrored.end());
        }
        for (const double mass : means)
            before_.push_back(mass * std::cosh(t) * normalDensity(spread / prior_.spread));
    }
}

std::vector<double> Basket::onLattice(Normal normal) const {
    std::vector<double> masses(nodes_);
    for (int node = 0; node < nodes_; ++node)
        masses[node] = normalDensity((logitAt(node) - normal.mean) / normal.sd) * step_ / normal.sd;
    masses.front() = normalTails((logitAt(0) + step_ / 2 - normal.mean) / normal.sd).below;
    masses.back() = normalTails((logitAt(nodes_ - 1) - step_ / 2 - normal.mean) / normal.sd).above;
    return masses;
}

const double* Basket::sharedKernel(std::size_t spread, int node) const {
    const Kernel& own = kernels_[spread];
    return (node == 0 || node == nodes_ - 1 ? own.beyond : own.at).data() + (nodes_ - 1 - node);
}

double Basket::kernel(std::size_t spread, int mean, int node) const {
    return sharing_ * sharedKernel(spread, node)[mean] + alone_[node];
}

Basket::Surface Basket::averaged(int first, const std::vector<double>& values) const {
    Surface surface(before_.size(), std::inner_product(values.begin(), values.end(), alone_.begin() + first, 0.0));
    for (std::size_t spread = 0; spread < kernels_.size(); ++spread) {
        double* row = surface.data() + spread * nodes_;
        for (int node = first; node < first + std::ssize(values); ++node) {
            const double* reach = sharedKernel(spread, node);
            const double value = sharing_ * values[node - first];
            for (int mean = 0; mean < nodes_; ++mean)
                row[mean] += value * reach[mean];
        }
    }
    return surface;
}

Basket::Count& Basket::countOf(const Cohorts& cohorts, std::size_t cohort) {
    const std::pair key(cohorts.n[cohort], cohorts.events[cohort]);
    if (const auto known = counts_.find(key); known != counts_.end())
        return known->second;
    checkpoint();
    constexpr std::size_t mostNumbers = 20'000'000;
    if (counts_.size() * before_.size() > mostNumbers)
        counts_.clear();
    const GroupEvidence evidence{key.second, key.first};
    std::vector<double> logs(nodes_);
    for (int node = 0; node < nodes_; ++node)
        logs[node] = evidence.logLikelihood(logitAt(node));
    // Deep enough for a cohort that the others pull far from its own data.
    constexpr double depth = 70;
    const double peak = std::ranges::max(logs);
    Count count{
        static_cast<int>(std::ranges::find_if(logs, [&](double each) { return each > peak - depth; }) - logs.begin()),
        {},
        {}};
    for (int node = count.first; node < nodes_ && logs[node] > peak - depth; ++node)
        count.likelihood.push_back(std::exp(logs[node] - peak));
    count.marginal = averaged(count.first, count.likelihood);
    return counts_[key] = std::move(count);
}

const Basket::Surface& Basket::weigh(const Cohorts& cohorts) {
    if (cohorts == weighed_ && !after_.empty())
        return after_;
    weighed_ = {};
    cumulative_.clear();
    after_ = before_;
    for (std::size_t cohort = 0; cohort < cohorts.n.size(); ++cohort)
        multiplyBy(after_.data(), countOf(cohorts, cohort).marginal.data(), static_cast<int>(after_.size()));
    const double total = std::reduce(after_.begin(), after_.end());
    constexpr double leastTotal = 1e-250;
    if (!(total > leastTotal))
        throw NoResult("The cohorts differ far more than this prior allows.");
    std::ranges::transform(after_, after_.begin(), [scale = 1 / total](double weight) { return weight * scale; });
    weighed_ = cohorts;
    return after_;
}

DistributionPtr Basket::posterior(const Cohorts& cohorts, std::size_t cohort) {
    const Surface& after = weigh(cohorts);
    const Count& own = countOf(cohorts, cohort);
    Surface others(after.size());
    std::ranges::transform(after, own.marginal, others.begin(),
                           [](double all, double its) { return its > 0 ? all / its : 0; });
    const double total = std::reduce(others.begin(), others.end());
    WeightedPoints points;
    points.reserve(own.likelihood.size());
    for (int node = own.first; node < own.first + std::ssize(own.likelihood); ++node) {
        double shared = 0;
        for (std::size_t spread = 0; spread < kernels_.size(); ++spread) {
            const double* row = others.data() + spread * nodes_;
            shared += std::transform_reduce(row, row + nodes_, sharedKernel(spread, node), 0.0);
        }
        points.push_back(
            {logitAt(node), own.likelihood[node - own.first] * (sharing_ * shared + alone_[node] * total)});
    }
    return std::make_shared<LogitDistribution>(LineDensity(std::move(points), step_));
}

Tails Basket::tails(const Cohorts& cohorts, std::size_t cohort, double rate) {
    const Surface& after = weigh(cohorts);
    Count& own = countOf(cohorts, cohort);
    constexpr std::size_t mostRates = 32;
    if (own.belowGiven.size() > mostRates)
        own.belowGiven.clear();
    std::vector<float>& given = own.belowGiven[rate];
    if (given.empty()) {
        std::vector<double> values = own.likelihood;
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] *= shareBelow((logit(rate) - logitAt(own.first + static_cast<int>(i))) / step_);
        std::ranges::transform(
            averaged(own.first, values), own.marginal, std::back_inserter(given),
            [](double part, double whole) { return whole > 0 ? static_cast<float>(part / whole) : 0; });
    }
    const double below = std::clamp(dot(after.data(), given.data(), static_cast<int>(after.size())), 0.0, 1.0);
    return shortOfCertain(Tails{below, 1 - below});
}

double Basket::chanceOfSharing(const Cohorts& cohorts, std::size_t cohort) {
    const Surface& after = weigh(cohorts);
    const Count& own = countOf(cohorts, cohort);
    const double alone =
        std::inner_product(own.likelihood.begin(), own.likelihood.end(), alone_.begin() + own.first, 0.0);
    double chance = 1;
    for (std::size_t at = 0; at < after.size(); ++at)
        chance -= after[at] > 0 ? after[at] * alone / own.marginal[at] : 0;
    return chance;
}

PerArm<double> Basket::drawRates(const Cohorts& cohorts, Random& random) {
    const Surface& after = weigh(cohorts);
    if (cumulative_.empty())
        std::partial_sum(after.begin(), after.end(), std::back_inserter(cumulative_));
    const std::size_t at =
        std::ranges::lower_bound(cumulative_, random.uniform() * cumulative_.back()) - cumulative_.begin();
    PerArm<double> rates;
    for (std::size_t cohort = 0; cohort < cohorts.n.size(); ++cohort) {
        const Count& own = countOf(cohorts, cohort);
        int node = own.first;
        for (double left = random.uniform() * own.marginal[at]; node + 1 < own.first + std::ssize(own.likelihood);
             ++node)
            if (left -= own.likelihood[node - own.first] * kernel(at / nodes_, static_cast<int>(at % nodes_), node);
                left <= 0)
                break;
        rates.push_back(expit(logitAt(node)));
    }
    return rates;
}

} // namespace midcourse
