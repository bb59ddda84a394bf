#include "core/decision/stage.h"

namespace midcourse {

std::vector<Stage> stagesOf(const Model& model) {
    const auto& plan = model.endpoint().plan;
    const auto& looks = model.trial().looks;
    std::vector<Stage> stages;
    Stage stage;
    std::size_t reached = 0;
    for (std::size_t look = 0; look < looks.size(); ++look) {
        if (const Data* data = looks[look].find(model.endpoint().name)) {
            const int progress = model.progress(*data);
            const std::size_t bySize = std::ranges::upper_bound(plan, progress, {}, &Size::total) - plan.begin();
            // Until its outcomes are in, a look at the final size can stand for an interim look at most.
            const bool waiting = bySize == plan.size() && bySize > 0 && model.awaitsOutcomes(*data);
            const std::size_t now = data->planned ? *data->planned : bySize - (waiting ? 1 : 0);
            stage = {Stage::Kind::Extra, data, look, std::max(reached, now)};
            if (now > 0 && now == plan.size())
                stage.kind = Stage::Kind::Final;
            else if (data->planned || now > reached)
                stage = {Stage::Kind::Interim, data, look, now};
            reached = std::max(reached, now);
        }
        stages.push_back(stage);
    }
    return stages;
}

Timetable plannedTimetable(const Model& model) {
    return {model.endpoint().plan, {}};
}

Timetable actualTimetable(const Model& model, std::span<const Stage> stages) {
    Timetable timetable = plannedTimetable(model);
    if (timetable.sizes.empty() || stages.empty() || !stages.back().data)
        return timetable;
    auto& sizes = timetable.sizes;
    timetable.skipped.resize(sizes.size());
    std::fill_n(timetable.skipped.begin(), std::min(stages.back().reached, timetable.interims()), true);
    sizes.back() = model.finalSize(*stages.back().data);
    for (const Stage& stage : stages)
        if (stage.kind == Stage::Kind::Interim || stage.kind == Stage::Kind::Final) {
            sizes[stage.reached - 1] = model.evaluated(*stage.data);
            timetable.skipped[stage.reached - 1] = false;
        }
    // A trial cannot shrink between looks, so planned sizes give way to real ones.
    for (std::size_t arm = 0; arm < sizes.back().size(); ++arm) {
        int floor = 0;
        for (std::size_t look = 0; look < timetable.interims(); ++look) {
            if (!timetable.skipped[look])
                floor = std::max(floor, std::min(sizes[look][arm], sizes.back()[arm]));
            sizes[look][arm] = floor;
        }
    }
    if (std::ranges::count(timetable.skipped, true) == 0)
        timetable.skipped.clear();
    return timetable;
}

} // namespace midcourse
