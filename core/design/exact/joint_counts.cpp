#include "core/design/exact/joint_counts.h"

#include "core/model/outcome_type.h"
#include "core/numerics/job.h"

namespace midcourse {
namespace {

Data countsAmong(int evaluated, int enrolled) {
    return {.n = {evaluated}, .events = {0}, .pending = {enrolled - evaluated}};
}

void addCount(Boundary& counts, int count) {
    if (!counts.empty() && counts.back().high == count - 1)
        counts.back().high = count;
    else
        counts.push_back({0, 1.0 * count, 1.0 * count});
}

} // namespace

bool JointCounts::suit(const Model& model, const Criterion& condition) {
    if (model.arms() != 1 || !predictsJointly(condition))
        return false;
    std::set<const Endpoint*> others;
    for (const Claim* statement : leavesOf(condition.claim))
        others.insert(statement->other);
    others.erase(nullptr);
    return others.size() == 1 && typeOf(model.endpoint()).yesNo && typeOf(**others.begin()).yesNo;
}

JointCounts::JointCounts(const Model& model, const Criterion& condition, int evaluated, int enrolled)
    : data_{countsAmong(evaluated, enrolled), countsAmong(evaluated, enrolled)},
      prediction_(model, data_[0], 0, condition), answers_(static_cast<std::size_t>(evaluated + 1) * (evaluated + 1)) {
    prediction_.see(1, data_[1]);
}

const std::vector<bool>& JointCounts::answers(int own, int others) {
    std::vector<bool>& known = answers_[static_cast<std::size_t>(own) * (evaluated() + 1) + others];
    if (!known.empty())
        return known;
    data_[0].events = {own};
    data_[1].events = {others};
    const std::optional<bool> settled = prediction_.settled([&](std::size_t strand, const Claim& statement) {
        const std::pair key(&statement, data_[strand].events[0]);
        if (!margins_.contains(key))
            margins_[key] = prediction_.marginOf(strand, statement);
        return Range{margins_[key], margins_[key]};
    });
    if (settled)
        return known = {*settled};
    checkpoint();
    for (int both = std::max(own + others - evaluated(), 0); both <= std::min(own, others); ++both) {
        data_[0].both = data_[1].both = {both};
        if (prediction_.paired(1))
            prediction_.tie(1);
        known.push_back(condition().metBy(prediction_.chance().value));
    }
    return known;
}

bool JointCounts::meets(int own, int others, int both) {
    const std::vector<bool>& known = answers(own, others);
    return known[known.size() == 1 ? 0 : both - std::max(own + others - evaluated(), 0)];
}

JointCounts::Row JointCounts::row(int others) {
    const bool paired = prediction_.paired(1);
    const int least = paired && prediction_.strands()[0].model->endpoint().includesPrimary ? others : 0;
    const int most = paired && other().includesPrimary ? others : evaluated();
    Row row;
    for (int own = least; own <= most; ++own) {
        const std::vector<bool>& known = answers(own, others);
        if (const auto met = std::count(known.begin(), known.end(), true); met > 0)
            addCount(met == std::ssize(known) ? row.surely : row.perhaps, own);
    }
    return row;
}

} // namespace midcourse
