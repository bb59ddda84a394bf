#pragma once

#include "core/report/study.h"

namespace midcourse {

/// The tabs of the Monitor page, then those of the Performance page.
enum class Topic { Overview, Estimates, Prediction, Rules, History, Evidence, Performance, Stopping, Accuracy };

/// A way to compose one section. It gives nothing where it does not suit the endpoint.
struct Composer {
    std::string_view id;
    Topic topic;
    std::optional<Section> (*compose)(const Study&);
};

/// What a family of endpoint types adds. Its composers are tried before the common one with the same id, whose place
/// they keep; those with a new id come last in their topic.
struct FamilySections {
    std::vector<Composer> composers;
    /// Such as "Beta(7, 3)"; empty for another family's prior.
    std::string (*describePrior)(const Endpoint&, const Prior&) = nullptr;
    /// Such as "18 of 20"; empty for another family's data.
    std::string (*describeData)(const Model&, const Data&) = nullptr;
};
FamilySections countSections();
FamilySections continuousSections();
FamilySections tableSections();
FamilySections importSections();

/// The title of a section that only says why its numbers do not exist.
inline constexpr const char* noResultTitle = "No result";

std::vector<std::string> sectionIds(Topic topic);
std::vector<std::string> sectionIds();
/// Nothing if the endpoint has no such section. Where the numbers do not exist, the section says why.
std::optional<Section> compose(const Study& study, std::string_view id);

std::string describePrior(const Endpoint& endpoint, const Prior& prior);
std::string describeData(const Model& model, const Data& data);

} // namespace midcourse
