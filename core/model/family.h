#pragma once

#include "core/model/model.h"

namespace midcourse {

/// A user's answers to the questions that begin a new endpoint.
struct Intent {
    std::string name;
    bool higherIsBetter = true;
    double reference = 0; ///< the value to beat, or the control arm's; the family's `Guide` words it
    double hoped = 0;
    int size = 0;
    bool safety = false; ///< watched for harm, with no other rule
    bool playTheWinner = false;
};

/// How a family puts those questions, and its suggested answers where higher is better, or for a ratio lower.
struct Guide {
    const char* title;
    const char* example;
    const char* referenceLabel;
    const char* hopedLabel;
    const char* sizeLabel;
    bool rates; ///< whether the two values are shown as percentages
    double reference;
    double hoped;
    int size;
};

/// One type of endpoint, for so many arms and these measures.
struct Family {
    EndpointType type;
    std::size_t arms;
    std::vector<Measure> measures;
    std::unique_ptr<Model> (*model)(const Trial&, const Endpoint&);
    Guide guide;
    /// A complete endpoint with sound defaults. Throws NoResult if the answers allow none.
    Endpoint (*starter)(const Intent&);
};

const std::vector<Family>& families();
/// Null if the type, the measure and the number of arms do not go together.
const Family* familyOf(const Trial& trial, const Endpoint& endpoint);
std::unique_ptr<Model> makeModel(const Trial& trial, const Endpoint& endpoint);

// What families are built from.
std::vector<Family> countFamilies();
std::vector<Family> continuousFamilies();
std::vector<Family> tableFamilies();

template <class Kind>
std::unique_ptr<Model> modelOf(const Trial& trial, const Endpoint& endpoint) {
    return std::make_unique<Kind>(trial, endpoint);
}

inline constexpr const char* scepticalNote =
    "Centred on no benefit, with a 5% chance of an effect as large as the one planned for";
inline constexpr const char* enthusiasticNote = "Centred on the effect planned for, with a 5% chance of no benefit";

/// An endpoint with one interim look halfway, an aim beyond `cut`, its opposite, and a futility rule.
Endpoint plannedEndpoint(const Intent& intent, double cut, const Size& finalSize);
Regions regionsBetween(double cut, double hoped);
/// Turns an endpoint that is meant for safety into one that watches for harm under its first, vague prior.
Endpoint finished(Endpoint endpoint, const Intent& intent);

} // namespace midcourse
