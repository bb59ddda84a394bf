#include "core/design/arms/course.h"

#include "core/design/simulation/ties.h"

namespace midcourse {
namespace {

class PatientCourse final : public ArmsCourse {
public:
    PatientCourse(const TrialDesign& design, const Recruitment& recruitment, Outcomes outcomes)
        : design_(design), recruitment_(recruitment), outcomes_(outcomes), fixed_(fixesPatients(design)),
          atRandom_(design.trial->allocation.way == Allocation::AtRandom), awaited_(awaitedParts(design)),
          draws_(outcomes.size()), meeting_{.parts = std::vector<Occasion>(outcomes.size())} {
        for (std::size_t part = 0; part < design.parts.size(); ++part) {
            const Protocol& protocol = design.parts[part].protocol;
            // An endpoint without a plan is looked at with the leader.
            if (part == 0 || !protocol.model->endpoint().plan.empty())
                cues_.push_back({part});
            for (const Rule& rule : protocol.rules)
                if (rule.every)
                    cues_.push_back({part, *rule.every});
            foresees_ = foresees_ || fixed_ || protocol.model->traits().plansEvents;
        }
    }

    void begin(const World& world, std::span<const std::vector<Circumstances>> truths, std::uint64_t seed,
               std::uint64_t number) override {
        world_ = &world;
        recruitment_.draw(roster_, {seed, number, Purpose::Arrivals}, {seed, number, Purpose::Losses});
        roster_.places = roster_.size();
        roster_.firstPatient = {};
        for (const int looks : design_.opensAfter)
            roster_.firstPatient.push_back(looks > 0 ? ArmRoster::notYet : 0);
        ties_ = {seed, number, Purpose::Ties};
        drawTies(world, roster_, ties_, draws_);
        const auto fill = [&](std::vector<double>& draws, Random random) {
            draws.resize(roster_.size());
            std::ranges::generate(draws, [&] { return random.uniform(); });
        };
        for (std::size_t part = 0; part < outcomes_.size(); ++part) {
            if (draws_[part].empty())
                fill(draws_[part], {seed, number, Purpose::FirstEndpoint + design_.parts[part].endpoint});
            outcomes_[part]->begin(roster_, truths[part], draws_[part]);
        }
        if (atRandom_)
            fill(lots_, {seed, number, Purpose::Lots});
        slots_.resize(fixed_ ? roster_.size() : 0);
        std::iota(slots_.begin(), slots_.end(), 0);
        for (Cue& cue : cues_)
            cue.next = 0;
        std::ranges::fill(meeting_.parts, Occasion());
        meeting_.time = 0;
        entered_ = assigned_ = 0;
        enteredByArm_ = Size::filled(design_.trial->arms.size());
        intake_.reset();
        stopped_ = false;
    }

    const ArmsMeeting& next(const ArmsIntake& intake) override {
        follow(intake);
        double end = meeting_.time;
        for (const std::size_t part : awaited_) {
            const Timetable& timetable = design_.parts[part].protocol.timetable;
            const Size planned = timetable.empty() ? Size{0} : timetable.back().size;
            end = std::max(end, outcomes_[part]->timeOfEnd(countedTotal(planned, intake.closed),
                                                           countedArms(planned, intake.closed)));
        }
        for (Cue& cue : cues_)
            cue.time = std::max(timeOf(cue, intake.closed), meeting_.time);
        const double time = std::min(std::ranges::min(cues_, {}, &Cue::time).time, end);
        convene(time, time == end);
        const std::size_t before = entered_;
        while (entered_ < roster_.places && roster_.entry[entered_] <= time)
            ++entered_;
        if (entered_ > assigned_)
            assign(assigned_, entered_);
        for (std::size_t patient = before; patient < entered_; ++patient)
            ++enteredByArm_[roster_.arm[patient]];
        for (const auto& outcomes : outcomes_)
            outcomes->observe(time, entered_);
        return meeting_;
    }

    void stopEnrolment() override {
        stopped_ = true;
        roster_.places = entered_;
        assign(entered_, entered_);
    }
    Size entered() const override { return enteredByArm_; }

private:
    double timeOf(const Cue& cue, ArmSet closed) const {
        ArmOutcomes& outcomes = *outcomes_[cue.part];
        if (cue.every > 0)
            return outcomes.timeOfPatients(static_cast<int>(cue.next + 1) * cue.every);
        const Protocol& protocol = design_.parts[cue.part].protocol;
        if (cue.next >= protocol.interims() || (stopped_ && cue.part == 0))
            return infinity;
        const Size& planned = protocol.size(cue.next);
        return outcomes.timeOfSize(std::max(countedTotal(planned, closed), 1), countedArms(planned, closed));
    }

    void convene(double time, bool final) {
        const std::size_t last = design_.leader().interims();
        meeting_.time = time;
        meeting_.final = final;
        meeting_.planned = final || cues_.front().time == time;
        meeting_.look = final || stopped_ ? last : cues_.front().next;
        for (Occasion& occasion : meeting_.parts)
            occasion = {meeting_.planned, 0, occasion.reached};
        for (Cue& cue : cues_) {
            if (cue.time != time || final)
                continue;
            Occasion& occasion = meeting_.parts[cue.part];
            ++cue.next;
            if (cue.every == 0)
                occasion = {true, cue.next, cue.next};
            else if (!std::exchange(occasion.looked, true))
                occasion.check = static_cast<int>(cue.next) * cue.every;
        }
        if (final)
            meeting_.parts.front() = {true, last + 1, last + 1};
    }

    /// Takes in what the last look decided.
    void follow(const ArmsIntake& intake) {
        const bool closes = !intake_ || intake_->closed != intake.closed;
        const bool changes = closes || (!fixed_ && intake_->shares != intake.shares);
        intake_ = intake;
        if (stopped_)
            return;
        if (changes)
            owed_ = {};
        if (fixed_ && closes) {
            const auto lapses = [&](std::uint32_t slot) { return intake.closed[recruitment_.order()[slot]]; };
            slots_.erase(std::remove_if(slots_.begin() + entered_, slots_.end(), lapses), slots_.end());
            roster_.places = slots_.size();
        }
        for (std::size_t arm = 0; arm < design_.opensAfter.size(); ++arm) {
            const std::size_t looks = design_.opensAfter[arm];
            if (looks > 0 && fixed_)
                roster_.firstPatient[arm] = static_cast<int>(
                    std::ranges::lower_bound(slots_, design_.leader().size(looks - 1).total()) - slots_.begin());
            else if (looks > 0 && cues_.front().next >= looks)
                roster_.firstPatient[arm] = std::min(roster_.firstPatient[arm], static_cast<int>(entered_));
        }
        if (changes && (foresees_ || !world_->both.empty()))
            assign(entered_, roster_.places);
    }

    std::size_t armOf(std::size_t patient) {
        if (fixed_)
            return recruitment_.order()[slots_[patient]];
        const Shares& shares = intake_->shares;
        if (!atRandom_)
            return neediestArm(shares, owed_);
        std::size_t arm = 0;
        double sum = 0;
        for (std::size_t each = 0; each < shares.size(); sum += shares[each++])
            arm = shares[each] > 0 && lots_[patient] >= sum ? each : arm;
        return arm;
    }

    void assign(std::size_t from, std::size_t to) {
        for (std::size_t patient = from; patient < to; ++patient)
            roster_.arm[patient] = static_cast<std::uint8_t>(armOf(patient));
        assigned_ = to;
        // The chance of both events is each arm's own, and a patient's numbers are the same on whichever they are.
        if (!world_->both.empty()) {
            std::vector<std::vector<double>> tied(2);
            drawTies(*world_, roster_, ties_, tied);
            std::swap_ranges(tied.begin(), tied.end(), draws_.begin());
        }
        for (const auto& outcomes : outcomes_)
            outcomes->assigned(from, to);
    }

    const TrialDesign& design_;
    const Recruitment& recruitment_;
    Outcomes outcomes_;
    bool fixed_;
    bool atRandom_;
    bool foresees_ = false; ///< whether the time of a look depends on the arms of patients who have yet to enter
    std::vector<std::size_t> awaited_;
    std::vector<Cue> cues_;
    std::vector<std::vector<double>> draws_; ///< by part
    ArmsMeeting meeting_;

    const World* world_ = nullptr;
    Random ties_{0, 0, 0};
    ArmRoster roster_;
    std::vector<double> lots_;
    std::vector<std::uint32_t> slots_; ///< each patient's place in the plan's order, where that fixes the arms
    std::optional<ArmsIntake> intake_;
    Shares owed_;
    std::size_t entered_ = 0;
    std::size_t assigned_ = 0;
    Size enteredByArm_;
    bool stopped_ = false;
};

} // namespace

std::unique_ptr<ArmsCourse> courseByPatients(const TrialDesign& design, const Recruitment& recruitment,
                                             ArmsCourse::Outcomes outcomes) {
    return std::make_unique<PatientCourse>(design, recruitment, outcomes);
}

} // namespace midcourse
