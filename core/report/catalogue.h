#pragma once

#include "core/report/study.h"
#include <functional>

namespace midcourse {

/// The tabs of the Monitor page, then those of the Performance page.
enum class Topic { Overview, Estimates, Prediction, Rules, History, Evidence, Performance, Stopping, Accuracy };

/// A way to compose one section. It gives nothing where it does not suit the endpoint.
struct Composer {
    std::string_view id;
    Topic topic;
    std::function<std::optional<Section>(const Study&)> compose;
    /// It shows the data themselves, and so leads its topic, and is in the report of every comparison.
    bool showsData = false;
    bool printed = false; ///< a type's own table that belongs in the text of an analysis
};

/// The sections on data that were read from a table, whatever their type.
std::vector<Composer> importSections();

/// The title of a section that only says why its numbers do not exist.
inline constexpr const char* noResultTitle = "No result";

std::vector<std::string> sectionIds(Topic topic);
std::vector<std::string> sectionIds();
std::vector<std::string> dataSectionIds();
/// Those that make the text of an analysis, in order.
std::vector<std::string_view> printedSectionIds(const Endpoint& endpoint);
/// Nothing if the endpoint has no such section. Where the numbers do not exist, the section says why.
std::optional<Section> compose(const Study& study, std::string_view id);

std::string describePrior(const Endpoint& endpoint, const Prior& prior);
std::string describeData(const Model& model, const Data& data);

} // namespace midcourse
