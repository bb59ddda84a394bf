#include "core/report/truth_figures.h"

#include "core/report/curves.h"

namespace midcourse {

Figure overTruths(const Study& study, std::span<const World> worlds, Axis y) {
    const auto valueIn = [&](const World& world) { return study.model().measureOf(study.truthIn(world)); };
    Figure figure{measureAxis(study.words(), {valueIn(worlds.front()), valueIn(worlds.back())}), std::move(y)};
    const Model& model = study.model();
    figure.x.title = study.words().truthTitle(study.byArm() ? model.trial().arms.front() : "");
    const Conclusion& aim = study.endpoint().aim();
    figure.guidelines.push_back(
        {study.words().scale().shown(aim.best ? model.measureOf(nullTruth(model)) : aim.cut())});
    return figure;
}

std::vector<Point> pointsOver(const Study& study, std::span<const World> worlds,
                              const std::function<double(std::size_t)>& valueAt) {
    std::vector<Point> points;
    points.reserve(worlds.size());
    for (std::size_t i = 0; i < worlds.size(); ++i)
        points.push_back({study.words().scale().shown(study.model().measureOf(study.truthIn(worlds[i]))), valueAt(i)});
    std::ranges::sort(points, {}, &Point::x);
    return points;
}

std::string heldNote(const Study& study, const Performance& like) {
    std::vector<std::string> parts;
    if (study.byArm())
        parts.push_back("other arms as in " + inQuotes(study.atScenarios().worlds[study.atScenarios().null].name));
    else if (const Truth null = nullTruth(study.model()); null.size() == 2)
        parts.push_back(study.model().trial().arms[1] + " at " + shortText(100 * null[1]) + "%");
    if (study.judge().design().isWhole && study.judge().design().parts.size() > 1)
        parts.push_back("other endpoints as in " +
                        inQuotes(study.atScenarios().worlds[study.atScenarios().hoped].name));
    if (like.trials > 0)
        parts.push_back(groupedText(like.trials) + " simulated trials a point");
    return listText(parts, " · ", " · ");
}

} // namespace midcourse
