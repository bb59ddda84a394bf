#include "core/outcomes/shared/regression/standardised_posterior.h"

namespace midcourse::regression {
namespace {

/// Its own parameter is the intercept.
class LogisticLikelihood final : public Likelihood {
public:
    // Before there is any patient, the risks are those of one at zero on every column.
    explicit LogisticLikelihood(const RegressionRows& rows)
        : Likelihood(rows, rows.arm.empty() ? std::vector<Index>{-1} : everyRow(rows)),
          weights_(Array::Zero(design().rows())), events_(weights_) {
        for (Index i = 0; i < std::ssize(rows.arm); ++i) {
            weights_[i] = rows.weight.empty() ? 1 : rows.weight[i];
            events_[i] = weights_[i] * rows.outcome[i];
        }
        weighted_ = (weights_ != 1).any();
    }

    Vector start() const override {
        return Vector::Unit(design().cols() + 1, 0) * logit((events_.sum() + 0.5) / (weights_.sum() + 1));
    }

    /// Midway between the arms.
    Array logOddsAt(Vector parameters) const {
        parameters[parameters.size() - 1] = 0;
        return predictor(parameters) + parameters[0];
    }

    /// The log of a standardised measure, on the scale of `Unbounding`, over the coefficient.
    double logSlope(const Vector& parameters, Standardised measure) const {
        constexpr double leastEffect = 1e-3; // the slope is smooth through zero
        constexpr double greatestLogOdds = 300;
        const double given = parameters[parameters.size() - 1];
        const double effect = std::abs(given) < leastEffect ? leastEffect : given;
        const double half = std::exp(effect / 2);
        const Array odds = logOddsAt(parameters).min(greatestLogOdds).max(-greatestLogOdds).exp();
        // Written so that nothing is subtracted, since risks can lie within rounding of 0 or 1.
        const Array first = (1 + odds * half).inverse();
        const Array second = (1 + odds / half).inverse();
        const auto total = [&](const auto& values) {
            return weighted_ && weights_.sum() > 0 ? (weights_ * values).sum() : values.sum();
        };
        const double gap = total(odds * first * second) * 2 * std::sinh(std::abs(effect) / 2);
        const double lowerRisk = effect > 0 ? total(odds * second) / half : total(odds * first) * half;
        const double line = measure == Standardised::Ratio
                                ? std::log1p(gap / lowerRisk)
                                : std::log1p(2 * gap / (lowerRisk + total(effect > 0 ? first : second)));
        return std::log(line / std::abs(effect));
    }

    /// Zero where that measure is at the cut: the first arm's mean risk, less what the cut makes of the second's.
    Expansion excessAt(const Vector& parameters, Standardised measure, double cut) const {
        const bool ratio = measure == Standardised::Ratio;
        const Index last = parameters.size() - 1;
        const Array logOdds = logOddsAt(parameters);
        Matrix rows(logOdds.size(), last + 1);
        rows << Vector::Ones(logOdds.size()), design();
        Expansion there{ratio ? 0 : -cut, Vector::Zero(last + 1), Matrix::Zero(last + 1, last + 1)};
        for (const auto& [arm, factor] : {std::pair(0.5, 1.0), std::pair(-0.5, ratio ? -cut : -1.0)}) {
            rows.col(last).setConstant(arm);
            const Array risks = (1 + (-logOdds - arm * parameters[last]).exp()).inverse();
            const Array parts = factor / weights_.sum() * weights_ * risks;
            there.value += parts.sum();
            there.gradient += rows.transpose() * Vector(parts * (1 - risks));
            there.information -= weightedSquares(rows, parts * (1 - risks) * (1 - 2 * risks));
        }
        return there;
    }

private:
    static constexpr double interceptPrecision = 1e-2;

    /// `lesser` is the odds of the less likely outcome.
    double valueFrom(double intercept, const Array& logOdds, const Array& lesser) const {
        double value =
            (events_ * logOdds - weights_ * logOdds.max(0)).sum() - interceptPrecision * square(intercept) / 2;
        if (weighted_)
            return value - (weights_ * (1 + lesser).log()).sum();
        constexpr Index run = 512; // so many factors below 2 cannot overflow
        for (Index first = 0; first < lesser.size(); first += run)
            value -= std::log((1 + lesser.segment(first, std::min(run, lesser.size() - first))).prod());
        return value;
    }

    double ownLogAt(const Vector& parameters) const override {
        const Array logOdds = predictor(parameters) + parameters[0];
        return valueFrom(parameters[0], logOdds, (-logOdds.abs()).exp());
    }

    Expansion ownExpansion(const Vector& parameters) const override {
        const Index columns = design().cols();
        const Array logOdds = predictor(parameters) + parameters[0];
        const Array lesser = (-logOdds.abs()).exp();
        const Array likelier = (1 + lesser).inverse();
        const Vector residuals = events_ - weights_ * likelier * logOdds.min(0).exp();
        const Array variances = weights_ * lesser * likelier.square();
        Expansion there{valueFrom(parameters[0], logOdds, lesser), Vector(columns + 1),
                        Matrix(columns + 1, columns + 1)};
        there.gradient << residuals.sum() - interceptPrecision * parameters[0], design().transpose() * residuals;
        const Vector cross = design().transpose() * variances.matrix();
        there.information << variances.sum() + interceptPrecision, cross.transpose(), cross,
            weightedSquares(design(), variances);
        return there;
    }

    Array weights_;
    Array events_;
    bool weighted_ = false;
};

class LogisticFit final : public LogisticRegression {
public:
    LogisticFit(const RegressionRows& rows, Standardised wanted)
        : wanted_(wanted), likelihood_(std::make_shared<LogisticLikelihood>(rows)),
          marginal_(std::make_shared<Marginal>(likelihood_)),
          slope_(marginal_, [this](const Vector& at) { return likelihood_->logSlope(at, wanted_); }) {}

    Normal estimate() const override { return marginal_->estimate(); }
    double logAt(double effect) const override { return marginal_->logAt(effect); }
    Score scoreAt(double effect) const override { return marginal_->scoreAt(effect); }

    Tails roughTails(const NormalMixture& prior, double ratio) const override {
        return marginal_->roughTails(prior, ratio);
    }

    Tails roughStandardised(const NormalMixture& prior, double cut) const override {
        const auto tails =
            marginal_->roughTailsOf(prior, [&](const Vector& at) { return likelihood_->excessAt(at, wanted_, cut); });
        return tails ? *tails : standardised(prior)->tails(cut);
    }

    DistributionPtr standardised(const NormalMixture& prior) const override {
        if (wanted_ == Standardised::None)
            return std::make_shared<EffectPosterior>(marginal_, prior);
        return std::make_shared<StandardisedPosterior>(slope_, EffectPosterior(marginal_, prior),
                                                       wanted_ == Standardised::Ratio ? Range{0, infinity}
                                                                                      : Range{-1, 1});
    }

    std::vector<double> fittedLogOdds() const override {
        const Array logOdds = likelihood_->logOddsAt(marginal_->centre().peak);
        return {logOdds.begin(), logOdds.end()};
    }

private:
    double nearPeak(Normal prior) const override { return marginal_->peakUnder(prior).mean; }

    Standardised wanted_;
    std::shared_ptr<const LogisticLikelihood> likelihood_;
    std::shared_ptr<const Marginal> marginal_;
    Conditional slope_;
};

} // namespace
} // namespace midcourse::regression

namespace midcourse {

std::shared_ptr<const LogisticRegression> logisticRegression(const RegressionRows& rows, Standardised wanted) {
    return std::make_shared<regression::LogisticFit>(rows, wanted);
}

} // namespace midcourse
