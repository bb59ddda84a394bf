#pragma once

#include "core/model/criterion.h"
#include "core/outcomes/normal/student_posterior.h"

#include <array>

namespace midcourse {

/// Whether a claim about means depends on the data only through t, and through how the arms share the variance.
inline bool isPivotal(const Claim& claim) {
    return claim.byTest || claim.prior->effect.empty();
}

inline double guaranteeOf(const Claim& claim) {
    return claim.byTest ? 1 - claim.level : claim.level;
}

/// Judges one claim on the very many final data of a prediction.
class FinalJudge {
public:
    /// The second degrees of freedom are 0 where there is one variance.
    FinalJudge(const Claim& claim, double firstDf, double secondDf);

    /// At least 0 where the claim is concluded. `variances` are the parts of the squared standard error.
    double margin(double estimate, const std::array<double, 2>& variances);

private:
    static constexpr int intervals = 40;

    /// The t that a flat prior needs, by the first arm's share of the variance.
    struct CriticalValues {
        std::array<double, 2> df{};
        double guarantee = 0;
        bool byTest = false;
        struct Entry {
            double own;
            double welch;
        };
        std::array<std::optional<Entry>, intervals + 1> entries{};

        const Entry& at(int index);
    };

    Claim claim_;
    double needed_;
    CriticalValues& critical_;
    StudentEstimate student_{0, {{1, 1}}};
};

} // namespace midcourse
