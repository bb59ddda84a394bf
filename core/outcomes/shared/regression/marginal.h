#pragma once

#include "core/outcomes/shared/regression/draws.h"
#include "core/outcomes/shared/regression/saddlepoint.h"

#include <deque>
#include <mutex>

namespace midcourse::regression {

/// Integrates the other parameters out: by Laplace's approximation at a row of values of the coefficient (Tierney and
/// Kadane, 1986), corrected by importance sampling where a trial of it shows the need. The row depends on the data
/// alone and grows outwards as far as it is asked, so no answer depends on what was asked before.
class Marginal final : public Regression, public std::enable_shared_from_this<Marginal> {
public:
    explicit Marginal(std::shared_ptr<const Likelihood> likelihood);

    Normal estimate() const override;
    double logAt(double effect) const override;
    Score scoreAt(double effect) const override;
    Tails roughTails(const NormalMixture& prior, double ratio) const override;
    /// The same on either side of a surface. Absent where its nearest point cannot be found.
    std::optional<Tails> roughTailsOf(const NormalMixture& prior, const Surface& surface) const;

    /// A node of the row, with its share of whatever is interpolated among them.
    struct Share {
        int node;
        const Ridge* ridge;
        double share;
    };
    std::array<Share, 4> ridgesAround(double effect) const;
    const Likelihood& likelihood() const { return *likelihood_; }
    const Ridge& centre() const { return centre_; }
    /// Of the coefficient, under the vague prior.
    double spread() const { return spread_; }
    /// Those of its own correction, which may be none.
    Draws draws() const;

private:
    struct Node {
        Ridge ridge;
        std::optional<double> logVolume{};
    };
    struct RoughAnswer {
        NormalMixture prior;
        double ratio;
        Tails tails;
    };
    struct Profile {
        double height;
        Score score;
    };

    double nearPeak(Normal prior) const override;
    // All of these need the lock.
    Node& node(int index) const;
    /// The last node at or below the effect.
    int nodeBelow(double effect) const;
    Profile profileAt(double effect) const;
    std::array<Share, 4> sharesAt(double effect) const;
    double logVolumeAt(double effect) const;
    double logVolumeFrom(const Ridge& ridge, const Array& logWeights) const;
    void chooseDraws() const;

    std::shared_ptr<const Likelihood> likelihood_;

    Ridge centre_;
    double spread_;
    mutable std::mutex mutex_;
    mutable std::deque<Node> nodes_;
    mutable int lowest_ = 0; ///< the index of the first node; the centre's is 0
    mutable std::optional<Draws> draws_;

    mutable bool tooSparse_ = false;
    mutable std::mutex roughMutex_;
    mutable std::optional<RoughAnswer> lastRough_; ///< a look's rules ask the same again
};

} // namespace midcourse::regression
