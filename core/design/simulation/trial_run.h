#pragma once

#include "core/design/simulation/joint_evidence.h"
#include "core/design/simulation/simulated_run.h"

namespace midcourse {

/// Trials of one arm or one comparison: patients come, looks fall due, and `decide` rules.
class TrialRun final : public SimulatedRun, private Evidence {
public:
    /// Throws MissingAssumption. The design must outlive it.
    explicit TrialRun(const TrialDesign& design);

    const TrialEnd& run(const World& world, std::uint64_t seed, std::uint64_t number, const Wanted& wanted) override;
    void check(const World& world) const override;
    const Recruitment& recruitment() const override { return recruitment_; }

private:
    std::optional<bool> meets(std::size_t part, const Question& question) override {
        return concludes(part, question.criterion);
    }
    std::optional<bool> concludes(std::size_t part, const Criterion& criterion) override;
    JointEvidence& jointEvidence(std::size_t part, const Criterion& leaf);
    /// When the final analysis falls, once every endpoint that the verdict names is complete.
    double timeOfEnd();

    void drawPatients(const World& world, std::uint64_t seed, std::uint64_t number);
    void schedule(Cue& cue);
    /// Sets each part's agenda for a look at this time, and moves on the cues that fall due.
    void convene(double time, bool final);
    void conclude(const Ruling& ruling, double time, bool final, const Wanted& wanted);
    Look presentLook(bool final) const;

    const TrialDesign& design_;
    std::vector<std::unique_ptr<SimulatedOutcomes>> outcomes_;
    Recruitment recruitment_;
    bool plansEvents_;
    Roster roster_;
    std::vector<std::vector<double>> ties_;
    std::vector<Cue> cues_;
    std::vector<Agenda> agendas_;
    std::vector<Analysis> analyses_; ///< what the present look is to each part
    std::vector<bool> looked_;
    std::vector<Headway> headways_;
    std::deque<JointEvidence> joint_;
    bool interlocks_;
    std::vector<std::size_t> awaited_; ///< the parts for which the final analysis waits
    std::size_t entered_ = 0;
    std::size_t mayEnter_ = 0;
    std::size_t leadersLook_ = 0;
    TrialEnd end_;
};

} // namespace midcourse
