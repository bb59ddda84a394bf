#include "core/design/exact/futility_search.h"

#include "core/decision/threshold_search.h"
#include "core/design/exact/count_table_search.h"
#include "core/design/round_thresholds.h"
#include "core/numerics/job.h"

#include <atomic>
#include <deque>
#include <utility>

namespace midcourse {
namespace {

/// Of a threshold on an estimate, in its nearer tail.
constexpr int futilityDigits = 3;
constexpr int commonDigits = 2;

/// A level for each interim look.
using Levels = std::vector<const Level*>;

/// One look's level changed, with what that alone does to the score.
struct Move {
    std::size_t look;
    const Level* level;
    DesignScore change;
};

DesignScore operator+(DesignScore a, DesignScore b) {
    return {a.error + b.error, a.power + b.power, a.expectedSize + b.expectedSize};
}

/// The design's boundaries, with the rule's regions at the levels that were last scored.
struct Placed {
    Boundaries boundaries;
    Levels levels;
};

/// Starts from the best threshold common to all looks. Then it measures what moving each look does, adds those effects
/// up to find promising combinations, and keeps the best that an exact computation confirms, with ever smaller moves.
class Search {
public:
    Search(const Protocol& protocol, std::size_t rule, const DesignGoal& goal)
        : protocol_(withoutRule(protocol, rule)), rule_(rule), given_(protocol.rules[rule].thresholds()), goal_(goal),
          placed_{Boundaries(protocol_), Levels(protocol.interims(), &never_)}, end_(placed_.boundaries.final.size),
          discrete_(protocol.model->traits().discrete), oneCount_(discrete_ && protocol.model->rows(end_) == 1),
          known_(protocol.interims()) {
        std::vector<Truth> truths = goal.nulls;
        truths.push_back(*goal.alternative);
        start_ = protocol.model->cohort(beliefsAt(truths));
    }

    std::optional<FutilityChoice> run() {
        best_ = placed_.levels;
        score_ = scoreOf(best_);
        if (score_.power < goal_.power)
            return std::nullopt;
        startFromCommonThreshold();
        if (!goal_.oneFutility)
            moveEachLook();
        FutilityChoice choice{{}, score_};
        for (std::size_t planned = 0; planned + 1 < protocol_.model->endpoint().plan.size(); ++planned)
            choice.thresholds.byLook.push_back(given_.at(planned));
        std::vector<const Level*> levels;
        for (std::size_t look = 0; look < best_.size(); ++look)
            if (protocol_.tunable(look) && !best_[look]->region.empty())
                levels.push_back(best_[look]);
        const std::vector<double> printed = asPrinted(levels);
        if (goal_.oneFutility && common_ && std::ranges::count(printed, printed.front()) < std::ssize(best_))
            return FutilityChoice{{{common_}}, score_};
        for (std::size_t look = 0, next = 0; look < best_.size(); ++look)
            if (protocol_.tunable(look))
                choice.thresholds.byLook[protocol_.timetable[look].planned - 1] =
                    best_[look]->region.empty() ? std::nullopt : std::optional(printed[next++]);
        return choice;
    }

private:
    static Protocol withoutRule(Protocol protocol, std::size_t rule) {
        (protocol.rules[rule].wantsHigh() ? protocol.rules[rule].atLeast
                                          : protocol.rules[rule].below) = {{std::nullopt}};
        return protocol;
    }

    std::vector<double> asPrinted(std::span<const Level* const> levels) const {
        if (discrete_ && protocol_.rules[rule_].when != Quantity::Events)
            return sharedThresholds(levels);
        std::vector<double> thresholds;
        std::ranges::transform(levels, std::back_inserter(thresholds), &Level::threshold);
        return thresholds;
    }

    Criterion criterionAt(std::size_t look) const {
        return protocol_.criterion(protocol_.rules[rule_], protocol_.enrolled(look), end_);
    }

    const Level* levelAt(std::size_t look, double threshold) {
        if (!protocol_.tunable(look))
            return &never_;
        if (!discrete_)
            threshold = roundedStrictly(threshold, criterionAt(look).comparison, futilityDigits);
        for (const Level& level : known_[look])
            if (level.threshold == threshold || (level.beside.low < threshold && threshold < level.beside.high))
                return &level;
        Criterion criterion = criterionAt(look);
        criterion.threshold = threshold;
        const Boundary& near = known_[look].empty() ? never_.region : known_[look].back().region;
        return &known_[look].emplace_back(levelOf(*protocol_.model, protocol_.size(look), criterion, near));
    }

    /// The level at a point of a scale on which higher values stop more trials.
    const Level* levelOnScale(std::size_t look, double eagerness) {
        const Criterion criterion = criterionAt(look);
        const double probability = thresholdAt(criterion, -eagerness);
        return levelAt(look, criterion.quantity == Quantity::Events
                                 ? std::floor(probability * protocol_.size(look).total()) + 0.5
                                 : probability);
    }

    /// At least one attainable value on, and at least `step` on the scale.
    const Level* moved(std::size_t look, const Level* from, int direction, double step) {
        const Criterion criterion = criterionAt(look);
        if (from == &never_)
            return direction > 0 ? levelOnScale(look, -4) : from;
        const bool raises = (direction > 0) == (criterion.comparison == Comparison::Below);
        const double edge = raises ? from->beside.high : from->beside.low;
        if (criterion.quantity == Quantity::Events)
            return std::isfinite(edge) ? levelAt(look, edge + (raises ? 0.5 : -0.5)) : from;
        if (!(edge > 0 && edge < 1))
            return from;
        const double past = -strictness(criterion, edge) + direction * 1e-5;
        const double stepped = -strictness(criterion, from->threshold) + direction * step;
        const double target = direction > 0 ? std::max(past, stepped) : std::min(past, stepped);
        return target < -6 && direction < 0 ? &never_ : levelOnScale(look, std::clamp(target, -6.0, 7.0));
    }

    /// With one count a score takes less time than another thread would to start.
    void forEach(std::size_t count, const std::function<void(std::size_t, Placed&)>& body) {
        for (std::size_t i = 0; oneCount_ && i < count; ++i)
            body(i, placed_);
        parallelFor(oneCount_ ? 0 : count, [&](std::size_t i) {
            Placed own = placed_;
            body(i, own);
        });
    }

    DesignScore scoreOf(const Levels& levels) { return scoreOf(levels, placed_); }
    DesignScore scoreOf(const Levels& levels, Placed& placed) {
        checkpoint();
        looksFollowed_ += levels.size();
        for (std::size_t look = 0; look < levels.size(); ++look)
            if (levels[look] != placed.levels[look])
                placed.boundaries.rules[rule_][look] = levels[look]->region;
        placed.levels = levels;
        const auto all = performanceOf(protocol_, placed.boundaries, *start_->clone(), goal_.nulls.size() + 1, false);
        DesignScore score{0, all.back().success, 0};
        for (std::size_t i = 0; i + 1 < all.size(); ++i) {
            score.error = std::max(score.error, all[i].success);
            score.expectedSize += all[i].expectedSize / goal_.nulls.size();
        }
        return score;
    }

    double cost(DesignScore score) const {
        const double excess = goal_.binding ? score.error / goal_.alpha - 1 : 0;
        const double size = end_.total();
        return score.power < goal_.power ? infinity : score.expectedSize + (excess > 0 ? size * (1 + 100 * excess) : 0);
    }

    bool keepIfBetter(const Levels& levels, DesignScore score) {
        if (!(cost(score) < cost(score_) * (1 - 1e-6)))
            return false;
        best_ = levels;
        score_ = score;
        return true;
    }

    void startFromCommonThreshold() {
        const Criterion criterion = criterionAt(0);
        for (Range bracket{-5, 5}; bracket.width() > 0.05;) {
            const double middle = (bracket.low + bracket.high) / 2;
            const double round = roundedStrictly(thresholdAt(criterion, -middle), criterion.comparison, commonDigits);
            Levels levels(best_.size());
            forEach(levels.size(), [&](std::size_t look, Placed&) {
                levels[look] = goal_.oneFutility ? levelAt(look, round) : levelOnScale(look, middle);
            });
            const DesignScore score = scoreOf(levels);
            if (keepIfBetter(levels, score))
                common_ = round;
            (score.power >= goal_.power ? bracket.low : bracket.high) = middle;
        }
    }

    void moveEachLook() {
        for (const double step : oneCount_&& end_.total() <= 400 ? std::vector{0.0} : std::vector{0.6, 0.2, 0.07, 0.02})
            for (int round = 0; round < 40 && looksFollowed_ < 3'000'000 && improve(step); ++round) {
            }
        tryBestTable();
    }

    void tryBestTable() {
        scoreOf(Levels(best_.size(), &never_));
        const bool upward = criterionAt(0).upward();
        const auto table =
            bestCountTable(protocol_, placed_.boundaries, upward, goal_, std::min(cost(score_), end_.total() + 1.0));
        if (!table)
            return;
        Levels levels(best_.size(), &never_);
        for (std::size_t look = 0; look < levels.size(); ++look) {
            const auto valueAt = [&](int fromEnd) {
                Data cell;
                protocol_.model->place(cell, protocol_.size(look), 0,
                                       upward ? protocol_.size(look)[0] - fromEnd : fromEnd);
                return protocol_.model->quantity(criterionAt(look), cell).value;
            };
            if (const int cut = (*table)[look]; cut > 0)
                levels[look] = levelAt(look, (valueAt(cut - 1) + valueAt(cut)) / 2);
        }
        keepIfBetter(levels, scoreOf(levels));
    }

    /// In each direction, for each look.
    int movesToTry() const {
        const std::size_t looks = protocol_.model->endpoint().plan.size() - 1;
        if (looks <= 4 && oneCount_)
            return 3;
        return looks <= 30 ? 2 : 1;
    }

    std::vector<Move> movesOfLook(std::size_t look, double step, Placed& placed) {
        std::vector<Move> moves;
        Levels levels = best_;
        const int wanted = movesToTry();
        for (const int direction : {-1, 1}) {
            levels[look] = best_[look];
            // A level that earlier looks overshadow changes nothing, so go on until one does.
            for (int found = 0, tried = 0; found < wanted && tried < (direction > 0 ? 12 : wanted); ++tried) {
                const Level* next = moved(look, levels[look], direction, step);
                if (std::exchange(levels[look], next) == next)
                    break;
                const DesignScore score = scoreOf(levels, placed);
                if (direction > 0 && std::abs(score.expectedSize / score_.expectedSize - 1) < 1e-5)
                    continue;
                moves.push_back({look, next, score + DesignScore{-score_.error, -score_.power, -score_.expectedSize}});
                ++found;
            }
        }
        return moves;
    }

    std::vector<Move> singleMoves(double step) {
        std::vector<std::vector<Move>> byLook(best_.size());
        forEach(byLook.size(),
                [&](std::size_t look, Placed& placed) { byLook[look] = movesOfLook(look, step, placed); });
        std::vector<Move> moves;
        for (const auto& own : byLook)
            moves.insert(moves.end(), own.begin(), own.end());
        return moves;
    }

    using Combination = std::vector<const Move*>;

    /// The few combinations of up to `most` moves that promise most if their effects add up.
    std::vector<Combination> promising(const std::vector<Move>& moves, std::size_t most) const {
        std::multimap<double, Combination> ranked;
        const std::size_t kept = oneCount_ ? 24 : 6;
        Combination chosen;
        const auto extend = [&](const auto& self, std::size_t from, DesignScore sum) -> void {
            for (std::size_t i = from; i < moves.size(); ++i) {
                if (!chosen.empty() && chosen.back()->look == moves[i].look)
                    continue;
                chosen.push_back(&moves[i]);
                const DesignScore predicted = sum + moves[i].change;
                if (cost(predicted) < (ranked.size() < kept ? cost(score_) : ranked.rbegin()->first)) {
                    ranked.emplace(cost(predicted), chosen);
                    if (ranked.size() > kept)
                        ranked.erase(std::prev(ranked.end()));
                }
                if (chosen.size() < most)
                    self(self, i + 1, predicted);
                chosen.pop_back();
            }
        };
        extend(extend, 0, score_);
        std::vector<Combination> all;
        for (auto& entry : ranked)
            all.push_back(std::move(entry.second));
        return all;
    }

    /// Every look takes the move that pays best at one price of power in patients.
    Combination atPrice(const std::vector<Move>& moves, double price) const {
        const auto gain = [&](const Move& move) { return price * move.change.power - move.change.expectedSize; };
        Combination chosen;
        for (const Move& move : moves) {
            const bool sameLook = !chosen.empty() && chosen.back()->look == move.look;
            if (gain(move) > (sameLook ? gain(*chosen.back()) : 0))
                (sameLook ? chosen.back() : chosen.emplace_back()) = &move;
        }
        return chosen;
    }

    bool improve(double step) {
        const std::vector<Move> moves = singleMoves(step);
        const Levels from = best_;
        const auto candidates = [&] {
            std::vector<Combination> all = promising(moves, 1);
            for (std::size_t most = 2; most <= 3 && std::pow(moves.size(), most) < 4e6; ++most)
                std::ranges::move(promising(moves, most), std::back_inserter(all));
            std::ranges::sort(all);
            all.erase(std::unique(all.begin(), all.end()), all.end());
            return all;
        }();
        const auto levelsAfter = [&](const Combination& combination) {
            Levels levels = from;
            for (const Move* move : combination)
                levels[move->look] = move->level;
            return levels;
        };
        const double before = cost(score_);
        std::vector<DesignScore> scores(candidates.size());
        forEach(scores.size(),
                [&](std::size_t i, Placed& placed) { scores[i] = scoreOf(levelsAfter(candidates[i]), placed); });
        for (std::size_t i = 0; i < scores.size(); ++i)
            keepIfBetter(levelsAfter(candidates[i]), scores[i]);
        std::map<Combination, DesignScore> priced;
        for (Range logPrice{-3, 9}; from.size() > 3 && logPrice.width() > 0.05;) {
            const double middle = (logPrice.low + logPrice.high) / 2;
            const auto [tried, isNew] = priced.try_emplace(atPrice(moves, std::exp(middle) * end_.total()));
            auto& [combination, score] = *tried;
            if (isNew) {
                score = scoreOf(levelsAfter(combination));
                keepIfBetter(levelsAfter(combination), score);
            }
            (score.power >= goal_.power ? logPrice.high : logPrice.low) = middle;
        }
        // Where scores are costly, a gain of a patient in ten thousand is not worth another round.
        return cost(score_) < before * (oneCount_ ? 1 : 1 - 1e-4);
    }

    Protocol protocol_;
    std::size_t rule_;
    Thresholds given_;
    const DesignGoal& goal_;
    Level never_;
    Placed placed_;
    Size end_;
    bool discrete_;
    bool oneCount_;
    std::unique_ptr<Cohort> start_;
    std::vector<std::deque<Level>> known_;
    Levels best_;
    DesignScore score_;
    std::optional<double> common_; ///< with `oneFutility`, the threshold that gives `best_`
    std::atomic<std::size_t> looksFollowed_ = 0;
};

} // namespace

std::optional<FutilityChoice> chooseFutility(const Protocol& protocol, std::size_t rule, const DesignGoal& goal) {
    return Search(protocol, rule, goal).run();
}

} // namespace midcourse
