#pragma once

#include "core/model/family.h"
#include "core/model/part_form.h"
#include "core/model/row_form.h"

namespace midcourse {

struct Composer;
struct Section;
struct NamedDesign;

/// What must be known before an estimate is trusted.
struct Caveat {
    std::string word; ///< such as "extrapolated"
    std::string sentence;
};

/// How a type speaks of itself.
struct TypeWords {
    /// Such as "Beta(7, 3)".
    std::string (*prior)(const Endpoint&, const Prior&);
    /// Such as "18 of 20", for data that are not empty or that await outcomes.
    std::string (*data)(const Model&, const Data&);
    /// The sentences on the model in a protocol.
    std::string (*method)(const Model&);
    const char* ratio = "ratio";
    /// What follows the measure's name in a protocol, such as " at time 365".
    std::string (*measureDetail)(const Endpoint&) = nullptr;
    std::optional<Caveat> (*caveat)(const Model&, const Data&) = nullptr;
    /// What the type's own keys say, each to follow "The design takes". The plan need not be valid.
    std::vector<std::string> (*assumptions)(const Model&) = nullptr;
};

/// What a type adds where a trial has several arms.
struct SeveralArms {
    /// One arm's data in a few words, from their summary: "22 of 30 (73%)".
    std::string (*describe)(const Data& summary, std::size_t arm);
    /// Takes one arm's earlier patients out of whatever its totals hold besides counts, which are still those of `now`.
    void (*removeEarlier)(Data& now, const Data& then, std::size_t arm) = nullptr;
    /// Where the arms' own values are independent only given something that they share, their posteriors at each of its
    /// values. Otherwise empty.
    Mixture<std::vector<DistributionPtr>> (*givenShared)(const Endpoint&, const Data&, const ArmChoice&) = nullptr;
    /// Whether under this prior an arm's posterior rests on the others' data too. Null if it never does.
    bool (*borrows)(const Prior&) = nullptr;
    /// Every arm's data in one figure, with the id of the section that shows them for one comparison.
    Section (*picture)(const Model&, const Data&) = nullptr;
};

/// For what-if: gives the bad outcome to patients who are pending, or lost.
struct BadOutcomes {
    const char* pendingTitle; ///< above a count for each arm
    const char* lostTitle;    ///< after "What if"
    /// How many each arm has.
    Size (*among)(const Model&, const Data&, Status);
    /// `counts` are at most those.
    Data (*given)(const Model&, Data, Status, const Size& counts);
};

/// Everything that the rest of the program knows of a type of outcome. core/outcomes/types.h lists them.
struct OutcomeType {
    const char* name;            ///< as the file has it
    std::vector<PartForm> parts; ///< in the order of the file
    std::vector<Family> families{};
    TypeWords words;
    /// Each is tried before the common composer with the same id, whose place it keeps; new ids come last in their
    /// topic.
    std::vector<Composer> (*sections)();
    const RowForm* rows = nullptr; ///< null if it cannot be read from a table of patients
    /// Each patient has the event or not, so the data are `events` of `n` and a truth is a rate in each arm.
    bool yesNo = false;
    /// Removes from data whatever breaks their totals down, before other totals are tried. Null if nothing does.
    void (*dropBreakdown)(Data&) = nullptr;
    /// Turns a two-arm starter into one whose second arm enrols nobody, and is known by a prior around this value.
    void (*makeControlHistorical)(Endpoint&, double) = nullptr;
    /// Designs from the literature that are for this type alone.
    std::vector<NamedDesign> (*namedDesigns)() = nullptr;
    const SeveralArms* severalArms = nullptr; ///< null if it takes one arm or two only
    const BadOutcomes* badOutcomes = nullptr; ///< null for counts of events, which need none
    /// Makes the priors and the other keys suit an endpoint that has become adjusted, or ceased to be.
    void (*followAdjustment)(Trial&, std::size_t endpoint) = nullptr;
    /// Adds to an endpoint's results in JSON what only this type has. The data are not empty.
    void (*addResults)(const Model&, const Data&, double level, nlohmann::ordered_json&) = nullptr;
};

const std::vector<OutcomeType>& outcomeTypes();
const OutcomeType& typeOf(const Endpoint& endpoint);
bool borrowsFromOtherArms(const Endpoint& endpoint, const Prior& prior);
bool borrowsFromOtherArms(const Endpoint& endpoint);
/// Whether anything said of one arm rests on other arms than itself and the control.
bool dependsOnAllArms(const Endpoint& endpoint);
/// Whether the first two endpoints are yes/no ones whose events can be counted together.
bool mayShareEvents(const Trial& trial);
/// For a type's own starters.
EndpointType typeNamed(std::string_view name);
std::optional<Caveat> caveatOn(const Model& model, const Data& data);
void setAdjustment(Trial& trial, std::size_t index, Adjustment adjust, std::vector<std::string> strata);

} // namespace midcourse
