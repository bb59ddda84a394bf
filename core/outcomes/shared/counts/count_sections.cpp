#include "core/outcomes/shared/counts/count_sections.h"

#include "core/report/catalogue.h"

namespace midcourse {
namespace {

std::string describeCounts(const Model& model, const Data& data) {
    const EndpointType type = model.endpoint().type;
    if (type == EndpointType::Events)
        return groupedText(data.events[0]) + " against " + countText(data.events[1], "event");
    if (type != EndpointType::Binary)
        return "";
    std::string text;
    for (std::size_t arm = 0; arm < model.arms(); ++arm)
        text += (arm > 0 ? " against " : "") + groupedText(data.events[arm]) + " of " + groupedText(data.n[arm]);
    if (data.pending.total() > 0)
        text += ", " + groupedText(data.pending.total()) + " pending";
    return data.lost.total() > 0 ? text + ", " + groupedText(data.lost.total()) + " lost" : text;
}

} // namespace

FamilySections countSections() {
    return {{{"path", Topic::Overview, countPathSection},
             {"path", Topic::Overview, adviceMapSection},
             {"predictive", Topic::Overview, countEndingSection},
             {"predictive", Topic::Overview, endingMapSection},
             {"arms", Topic::Estimates, armsSection},
             {"boundaries", Topic::Rules, staircaseSection},
             {"stopping-prior", Topic::Evidence, stoppingPriorSection}},
            nullptr,
            describeCounts};
}

} // namespace midcourse
