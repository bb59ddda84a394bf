#pragma once

#include "core/model/model.h"
#include "core/outcomes/shared/hierarchy/borrowing.h"
#include "core/outcomes/shared/hierarchy/centres.h"

namespace midcourse {

struct CentreResult {
    Estimated shrunken;
    Tails beside; ///< the probability that the centre's rate is on each side of the standard
};

/// A look's centres under the hierarchical model of `borrow`.
struct CentreResults {
    /// The data must be valid and have centres. Throws NoResult if they hold no patient.
    CentreResults(const Endpoint& endpoint, const Centres& data);

    double standard;     ///< as the data give it, or else a one-arm aim's cut, or else the rate over all centres
    bool pooledStandard; ///< whether it is that last
    double heterogeneity;
    std::vector<CentreResult> centres;
    Estimated newCentre;
};

} // namespace midcourse
