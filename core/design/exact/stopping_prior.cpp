#include "core/design/exact/stopping_prior.h"

#include "core/numerics/outward_integral.h"
#include "core/numerics/rate_distribution.h"
#include "core/numerics/special.h"

namespace midcourse {
namespace {

class StoppingRulePosterior final : public Distribution {
public:
    StoppingRulePosterior(const Protocol& protocol, const Boundaries& boundaries, Beta usual)
        : protocol_(protocol), boundaries_(boundaries), usual_(usual), whole_(integrate({-infinity, infinity})) {}

    Range support() const override { return {0, 1}; }
    Tails tails(double x) const override {
        return shortOfCertain(Tails{integrate({-infinity, logit(x)}).mass / whole_.mass,
                                    integrate({logit(x), infinity}).mass / whole_.mass});
    }
    double density(double x) const override {
        return betaDensity({{1, usual_}}, UnitPoint::at(x)) * rootSizes({{x}}).front() / whole_.mass;
    }
    std::optional<double> mean() const override { return whole_.moment / whole_.mass; }
    NormalMixture sketch() const override { return {{1, logitMoments(usual_)}}; }

private:
    struct Integrals {
        double mass = 0;
        double moment = 0;
    };

    std::vector<double> rootSizes(const std::vector<Truth>& rates) const {
        std::vector<double> roots;
        for (const Performance& performance : operate(protocol_, boundaries_, beliefsAt(rates), Futility::Counted))
            roots.push_back(std::sqrt(performance.expectedSize));
        return roots;
    }

    /// The expected size is bounded, so the usual posterior alone decides where the nodes go.
    Integrals integrate(Range logits) const {
        const double strength = usual_.a + usual_.b + boundaries_.final.size.total();
        const double normaliser = logBeta(usual_.a, usual_.b);
        std::vector<Truth> rates;
        std::vector<double> weights;
        const auto visit = [&](double s, double weight) {
            const UnitPoint x = UnitPoint::fromLogit(s);
            const double height = std::exp(usual_.a * x.logP + usual_.b * x.logQ - normaliser);
            rates.push_back({x.p});
            weights.push_back(weight * height);
            return height;
        };
        integrateOutwards(
            std::log(usual_.a / usual_.b), [&](double s) { return logitPanel(strength * expit(s) * expit(-s), s); },
            visit, logits);
        const std::vector<double> roots = rootSizes(rates);
        Integrals sums;
        for (std::size_t i = 0; i < roots.size(); ++i) {
            sums.mass += weights[i] * roots[i];
            sums.moment += weights[i] * roots[i] * rates[i][0];
        }
        return sums;
    }

    const Protocol& protocol_;
    const Boundaries& boundaries_;
    Beta usual_;
    Integrals whole_;
};

} // namespace

DistributionPtr stoppingRulePosterior(const Protocol& protocol, const Boundaries& boundaries, int events, int n) {
    return std::make_shared<StoppingRulePosterior>(protocol, boundaries, Beta{events + 0.5, n - events + 0.5});
}

} // namespace midcourse
