#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

namespace midcourse {

/// Which adverse events an arm makes more common, judged together: three levels of mixture, after Berry and Berry
/// (2004), summed on a grid. Some share of the organ classes is affected; in such a class, some share of the terms; and
/// those terms' log odds ratios are normal about the class's own mean. Every other term has no effect at all.
class SignalModel {
public:
    // Each value of a grid is equally likely, but for the means, which are weighted by a normal.
    static constexpr std::array sharesOfClasses{0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75};
    static constexpr std::array sharesOfTerms{0.03, 0.08, 0.15, 0.25,
                                              0.35, 0.5}; ///< at most half, so that a signal needs evidence of its own
    static constexpr std::array classMeans{-2.0, -1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0};
    static constexpr double sdOfMeans = 1.2;
    static constexpr double sdWithinClass = 0.6;

    /// Patients with a term: in the arm, and among its controls.
    using Counts = std::pair<int, int>;

    explicit SignalModel(Counts patients) : patients_(std::move(patients)) {}

    /// For each term, the probability that the arm raises its odds. `classSizes` splits the terms into classes. Terms
    /// of a class that is affected with less than the probability `least` are given 0, which saves time.
    std::vector<double> chancesRaised(std::span<const Counts> terms, std::span<const std::size_t> classSizes,
                                      double least = 0);

private:
    static constexpr std::size_t means = classMeans.size();
    /// A term's likelihood, up to a factor: with no effect, and averaged over an effect about each class mean.
    struct Evidence {
        double logNone = 0;
        double none = 1;
        std::array<double, means> effect{};
        std::array<double, means> raised{}; ///< the part of `effect` above 0
    };
    /// The posterior of a class's share and mean if it is affected, and that chance at even prior odds.
    struct ClassFit {
        std::array<double, sharesOfTerms.size() * means> weights{};
        double affected = 0;
    };

    const Evidence& evidenceOf(Counts counts);
    static ClassFit fitClass(std::span<const Evidence* const> terms);

    Counts patients_;
    std::map<Counts, Evidence> known_;
};

} // namespace midcourse
