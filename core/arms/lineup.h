#pragma once

#include "core/arms/closing.h"
#include "core/arms/shares.h"
#include "core/decision/stage.h"
#include "core/model/late_arms.h"

namespace midcourse {

class Contest;
/// Absent before the first look.
using LookIndex = std::optional<std::size_t>;

/// The arms of a trial together, look by look: who is open, how far they have come, and where patients go next. It
/// refers to the trial, which must be valid and outlive it. It remembers what it works out, so threads must not share
/// it.
class Lineup {
public:
    explicit Lineup(const Trial& trial);
    ~Lineup();
    Lineup(const Lineup&) = delete;
    Lineup& operator=(const Lineup&) = delete;

    const Trial& trial() const { return trial_; }
    const Model& model(std::size_t endpoint) const { return *endpoints_[endpoint].model; }
    /// Of the whole trial, at each look.
    std::span<const Stage> stages(std::size_t endpoint) const { return endpoints_[endpoint].stages; }
    Stage stage(std::size_t endpoint, LookIndex look) const { return look ? stages(endpoint)[*look] : Stage{}; }
    /// The planned look that a look with data of this endpoint is marked as or reaches, even if it was used before.
    std::size_t reaches(std::size_t endpoint, std::size_t look) const { return endpoints_[endpoint].reaches[look]; }

    const Opening& opening(std::size_t arm) const { return openings_[arm]; }
    ArmSet closed(LookIndex look) const { return look ? closed_[*look] : ArmSet(); }
    ArmState state(std::size_t arm, LookIndex look) const;
    /// The last look, up to this one, before the arm closed.
    LookIndex lastOpen(std::size_t arm, LookIndex look) const;

    const Contest& contest(std::size_t endpoint, LookIndex look) const;
    /// For the period after a look, with these arms closing too. Throws NoResult if what they follow does not exist.
    Shares shares(LookIndex look, ArmSet closing = {}) const;
    /// The same with none closing, and equal where that does not exist.
    Shares expectedShares(LookIndex look) const;
    /// Each of today's arms by this look, in the plan's unit. With `entered`, those pending and lost count too.
    Size sizes(std::size_t endpoint, LookIndex look, bool entered) const;
    /// Under a plan of events, those that each arm's patients so far will have by `total`, where its share of the next
    /// patients does not tell.
    Size eventsToCome(std::size_t endpoint, LookIndex look, int total) const;
    /// Each arm's size when all together have `total`, with those and with the next patients in this look's shares.
    Size sizesAtTotal(std::size_t endpoint, LookIndex look, int total) const;
    /// Each arm's evaluated size at the end, as it looks from here, or else once those pending have completed.
    Size finalSizes(std::size_t endpoint, LookIndex look, bool atEnd) const;

private:
    struct OfEndpoint {
        std::unique_ptr<Model> model;
        std::vector<Stage> stages{};
        std::vector<std::size_t> reaches{};
    };
    /// The arms that take patients after this look.
    ArmSet enrolling(LookIndex look) const;
    Size inTodaysOrder(Size counts, std::size_t look) const;

    const Trial& trial_;
    std::vector<OfEndpoint> endpoints_;
    std::vector<ArmSet> closed_;
    std::vector<Opening> openings_;
    mutable std::map<std::pair<std::size_t, LookIndex>, std::unique_ptr<Contest>> contests_;
};

} // namespace midcourse
