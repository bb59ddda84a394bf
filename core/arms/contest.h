#pragma once

#include "core/arms/lineup.h"
#include "core/model/rivals.h"
#include "core/numerics/ranks.h"

#include <deque>

namespace midcourse {

/// An arm's value at the end, when the share `known` of its results are in today. The conclusion's prior, which today
/// gives `judged`, analyses them all; those to come fall at this normal score of what the value `believed` predicts.
Normal finalValue(Normal judged, Normal believed, double known, double score);

/// Which arm is the best, on one endpoint at one look. Every arm that has opened takes part with all of its data, the
/// closed ones and the control too. Where one opened late, each is ranked by its effect against its own controls. What
/// does not exist is reported by throwing NoResult.
class Contest final : public Rivals {
public:
    Contest(const Lineup& lineup, std::size_t endpoint, LookIndex look);

    const Data& data() const override { return data_; }
    std::size_t placeInData(std::size_t arm) const override;
    Size finalSizesInData(bool atEnd) const override;
    Chance best(std::size_t arm, Side side, const Prior& prior) const override;
    Chance predictBest(std::size_t arm, const Claim& claim, const Belief& belief, bool atEnd) const override;

    /// The arm's chance of each rank, from the best down.
    std::vector<Chance> ranks(std::size_t arm, Side side, const Prior& prior) const;
    /// Today's arms that take part.
    const std::vector<std::size_t>& arms() const { return arms_; }
    /// Whether each arm has a posterior of its own rate, mean or survival, and the ranks are exact.
    bool hasOwnValues(const Prior& prior) const;
    Measure ownMeasure() const { return ownMeasure_.value(); }
    /// Such posteriors, in the order of `arms`.
    std::vector<DistributionPtr> ownValues(const Prior& prior) const;

private:
    /// Some arms, as a trial of their own with one endpoint and these priors.
    struct Excerpt {
        std::unique_ptr<Trial> trial;
        std::unique_ptr<Model> model;
        Data data;

        const Prior& prior(std::size_t index = 0) const { return model->endpoint().priors[index]; }
    };
    struct Ranking {
        Prior prior;
        RankChances chances;
        int draws = 0;
        std::vector<Tails> againstControl{}; ///< of each judged arm, where the ranks are drawn
    };
    struct Prediction {
        Claim claim;
        Prior judge;
        Prior belief;
        bool atEnd;
        Leads leads;
    };

    Excerpt excerpt(std::size_t arm, bool withControl, std::initializer_list<const Prior*> priors) const;
    std::size_t placeOf(std::size_t arm) const;
    const Ranking& ranking(const Prior& prior) const;
    /// Each arm against the control, joined by what the control's own error adds to all of them.
    std::vector<ScoredValue> effects(const Prior& prior, std::vector<Tails>* againstControl = nullptr) const;
    std::vector<Mixture<DistributionPtr>> futureRates(const Prior& judge, const Prior& belief, const Size& end) const;
    std::vector<Normal> normalValues(const Prior& prior, bool own) const;
    std::vector<Mixture<DistributionPtr>> futureNormals(const Prior& judge, const Prior& belief, const Size& end) const;

    const Lineup& lineup_;
    std::size_t index_;
    LookIndex look_;
    const Model& model_;
    const std::vector<std::string>* layout_;
    Data data_;
    std::vector<std::size_t> arms_;
    bool concurrent_ = false;
    std::optional<Measure> ownMeasure_;
    mutable std::deque<Ranking> rankings_;
    mutable std::deque<Prediction> predictions_;
};

} // namespace midcourse
