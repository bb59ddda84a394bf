#include "core/outcomes/survival/hazard_ratio_model.h"
#include "core/report/catalogue.h"
#include "tests/core/continuous/continuous_support.h"

namespace midcourse {
namespace {

/// A trial of exponential times with a control hazard of 1, in which patients enter evenly.
struct Setting {
    const char* name;
    int patients;
    double pace;
    int allocation;
    double dropout;
    double ratioSoFar;
    int look; ///< events, or with `followUp` patients
    int end;
    double followUp = 0;
    bool timed = true; ///< whether the file gives the pace and the patients
};

struct Entrant {
    int arm;
    double entry;
    double event; ///< in calendar time
    double loss;
};

Patients seenAt(const std::vector<Entrant>& all, double time) {
    Patients patients;
    for (const auto& [arm, entry, event, loss] : all)
        if (entry <= time) {
            patients.arm.push_back(arm);
            patients.time.push_back(std::min({event, loss, time}) - entry);
            patients.event.push_back(event <= std::min(loss, time) ? 1 : 0);
            patients.ongoing.push_back(std::min(event, loss) > time ? 1 : 0);
        }
    return patients;
}

/// Draws afresh the future of everyone who is at risk at `time`, or yet to enter.
std::vector<Entrant> continued(std::vector<Entrant> all, double time, std::array<double, 2> hazards, double dropout,
                               SeededDraws& draws) {
    for (auto& [arm, entry, event, loss] : all)
        if (std::min(event, loss) > time) {
            event = std::max(entry, time) + draws.exponential() / hazards[arm - 1];
            loss = std::max(entry, time) + draws.exponential() / dropout;
        }
    return all;
}

/// When the count is reached, or else when the last event has happened.
double timeOfEvent(const std::vector<Entrant>& all, int count) {
    std::vector<double> times;
    for (const Entrant& patient : all)
        if (patient.event < patient.loss)
            times.push_back(patient.event);
    const auto wanted = times.begin() + std::min<int>(count, times.size()) - 1;
    std::ranges::nth_element(times, wanted);
    return *wanted;
}

class Simulated {
public:
    Simulated(const Setting& setting, unsigned seed)
        : setting_(setting), draws_(seed), trial_(trialOf(setting)), model_(makeModel(trial_, trial_.endpoints[0])) {
        for (int i = 0; i < setting.patients; ++i)
            all_.push_back({i % (setting.allocation + 1) == 0 ? 2 : 1, (i + 1) / setting.pace, infinity, infinity});
        all_ = continued(all_, 0, {setting.ratioSoFar, 1}, setting.dropout, draws_);
        now_ = setting.followUp > 0 ? all_[setting.look - 1].entry : timeOfEvent(all_, setting.look);
        data_.patients = seenAt(all_, now_);
    }

    /// Under a plan of events, whose file still expects every patient.
    void endEnrolment() {
        std::erase_if(all_, [&](const Entrant& patient) { return patient.entry > now_; });
        trial_.endpoints[0].plan = {{setting_.end}};
    }

    const Prior& prior() const { return trial_.endpoints[0].priors[0]; }
    double quantile(double level) const { return model_->posterior(prior(), data_)->quantile(level); }
    double predicted(const Claim& claim, const Belief& belief, int end) const {
        return model_->chanceOf(claim, data_, belief, {end}).value;
    }

    /// The share of trials that conclude, each under the true ratio that `ratioOf` gives for a uniform number, with the
    /// control's hazard drawn from its posterior.
    double simulated(const Claim& claim, const std::function<double(double)>& ratioOf, int end, int trials) {
        const Data totals = model_->summary(data_);
        int hits = 0;
        for (int i = 0; i < trials; ++i) {
            const double ratio = ratioOf((i + 0.5) / trials);
            const double control =
                draws_.gamma(totals.events.total()) / (ratio * totals.exposure[0] + totals.exposure[1]);
            auto all = continued(all_, now_, {ratio * control, control}, setting_.dropout, draws_);
            if (setting_.followUp > 0)
                all.resize(end);
            const double time = setting_.followUp > 0 ? all.back().entry + setting_.followUp : timeOfEvent(all, end);
            hits += model_->concludes(claim, {.patients = seenAt(all, time)}) ? 1 : 0;
        }
        return 1.0 * hits / trials;
    }

private:
    static Trial trialOf(const Setting& setting) {
        Trial trial = trialWith(
            2,
            R"("type": "survival", "measure": "hazard_ratio", "priors": {"name": "P", "effect": {"normal": [0, 1]}})");
        if (setting.timed)
            trial.timing = {.accrual = {{{0, setting.pace}}}, .patients = setting.patients, .dropout = setting.dropout};
        if (setting.followUp > 0)
            trial.endpoints[0].parts = SurvivalPlan{.unit = CountedUnit::Patients, .followUp = setting.followUp};
        return trial;
    }

    Setting setting_;
    SeededDraws draws_;
    Trial trial_;
    std::unique_ptr<Model> model_;
    std::vector<Entrant> all_;
    double now_ = 0;
    Data data_;
};

const std::array<Setting, 12> settings{{{"AllAtOnce", 160, 1e6, 1, 0, 0.7, 30, 110},
                                        {"StillEnrolling", 200, 80, 1, 0.1, 0.8, 40, 120},
                                        {"StrongEffect", 100, 100, 1, 0, 0.3, 15, 70},
                                        {"ThreeToOne", 160, 120, 3, 0.05, 0.5, 25, 110},
                                        {"NearlyAllEvents", 90, 200, 2, 0, 0.4, 30, 86},
                                        {"TwelveEventsLeft", 160, 100, 1, 0, 0.7, 78, 90},
                                        {"ThreeEventsLeft", 160, 100, 2, 0, 0.6, 77, 80},
                                        {"EventsOutOfReach", 100, 100, 1, 0.4, 0.6, 35, 100},
                                        {"TheDatasOwnPace", 300, 80, 1, 0, 0.7, 40, 90, 0, false},
                                        {"TheDatasOwnEndOfEntry", 140, 400, 1, 0, 0.6, 50, 110, 0, false},
                                        {"ByEnrolment", 160, 80, 1, 0.1, 0.6, 100, 160, 0.5},
                                        {"ByEnrolmentTwoToOne", 150, 150, 2, 0, 0.5, 120, 150, 1}}};

class Projected : public testing::TestWithParam<Setting> {};

/// Three standard errors of the simulation, and two points for the approximation.
double allowedError(int trials) {
    return 1.5 / std::sqrt(trials) + 0.02;
}

// The cut is placed where the claim is an even bet, since an error shows most there.
Claim evenClaim(const Simulated& trial, bool byTest, const Belief& belief, int end) {
    Claim claim{Side::Below, 1, &trial.prior(), byTest, byTest ? 0.025 : 0.975};
    Range logCuts{-3, 3};
    for (int round = 0; round < 8; ++round) {
        const double middle = (logCuts.low + logCuts.high) / 2;
        claim.cut = std::exp(middle);
        (trial.predicted(claim, belief, end) < 0.5 ? logCuts.low : logCuts.high) = middle;
    }
    return claim;
}

TEST_P(Projected, ConditionalPowerIsThatOfSimulatedPatients) {
    constexpr int trials = 3000;
    const Setting& setting = GetParam();
    Simulated trial(setting, 1);
    const Belief belief{nullptr, {setting.ratioSoFar}};
    const Claim claim = evenClaim(trial, true, belief, setting.end);
    EXPECT_NEAR(
        trial.predicted(claim, belief, setting.end),
        trial.simulated(claim, [&](double) { return setting.ratioSoFar; }, setting.end, trials), allowedError(trials));
}

INSTANTIATE_TEST_SUITE_P(HazardRatio, Projected, testing::ValuesIn(settings),
                         [](const auto& info) { return std::string(info.param.name); });

TEST(HazardRatio, PredictionFollowsARiskSetThatEmpties) {
    constexpr int trials = 1200;
    Simulated trial({"", 120, 300, 1, 0, 0.3, 20, 115}, 2);
    const Belief belief{nullptr, {0.2}};
    const Claim claim = evenClaim(trial, false, belief, 115);
    EXPECT_NEAR(trial.predicted(claim, belief, 115),
                trial.simulated(claim, [](double) { return 0.2; }, 115, trials), allowedError(trials));
}

TEST(HazardRatio, ThePredictiveProbabilityIsThatOfSimulatedPatients) {
    constexpr int trials = 2000;
    constexpr int strata = 100;
    const Setting& byEnrolment = settings[10];
    // The last is the chance if enrolment stops now.
    for (const auto& [setting, end] :
         {std::pair(settings[1], settings[1].end), {byEnrolment, byEnrolment.end}, {byEnrolment, byEnrolment.look}}) {
        Simulated trial(setting, 1);
        std::vector<double> ratios(strata);
        for (int i = 0; i < strata; ++i)
            ratios[i] = trial.quantile((i + 0.5) / strata);
        const Belief belief{&trial.prior()};
        const Claim claim = evenClaim(trial, true, belief, end);
        EXPECT_NEAR(trial.predicted(claim, belief, end),
                    trial.simulated(
                        claim, [&](double share) { return ratios[static_cast<int>(share * strata)]; }, end, trials),
                    allowedError(trials))
            << setting.name << end;
    }
}

TEST(HazardRatio, ThoseEnrolledAreFollowedToThePlannedEvents) {
    constexpr int trials = 3000;
    const Setting setting{"", 300, 80, 1, 0, 0.5, 25, 70};
    Simulated trial(setting, 1);
    trial.endEnrolment();
    const Belief belief{.truth = {0.5}, .nobodyEnters = true};
    const Claim claim = evenClaim(trial, true, belief, setting.look);
    EXPECT_NEAR(trial.predicted(claim, belief, setting.look), 0.5, 0.1);
    EXPECT_NEAR(trial.predicted(claim, belief, setting.look),
                trial.simulated(claim, [](double) { return 0.5; }, setting.end, trials), allowedError(trials));
}

TEST(HazardRatio, TheProjectedEventsHaveTheirClosedForm) {
    // 200 patients enter over a time of 2 and are followed for 1 more, at hazards of 0.25 and 0.5, and 0.1 of loss.
    const auto events = [](double hazard) {
        const double rate = hazard + 0.1;
        return 100 * hazard / rate * (1 - (std::exp(-rate) - std::exp(-3 * rate)) / (2 * rate));
    };
    Prospects ahead{.accrual = {{{0, 100}}}, .entrants = 200, .dropout = 0.1, .time = 3, .controlHazard = 0.5};
    EXPECT_NEAR(projectScore(summariseRisk({}), ahead, std::log(0.5), 0).events, events(0.25) + events(0.5), 0.05);
    const ScoreOutlook alike = projectScore(summariseRisk({}), ahead, 0, 0);
    EXPECT_NEAR(alike.gain.slope, 0, 1e-9);
    EXPECT_NEAR(alike.gain.information, events(0.5) / 2, 0.02);
    EXPECT_NEAR(alike.variance, events(0.5) / 2, 0.1);
    ahead.events = 100;
    ahead.time = projectScore(summariseRisk({}), ahead, 0, 0).time;
    ahead.events.reset();
    EXPECT_NEAR(projectScore(summariseRisk({}), ahead, 0, 0).events, 100, 0.01);
}

// Entry that goes on for very many lifetimes ends one lifetime after the entry of as many patients as events.
TEST(HazardRatio, ALongTrialReachesItsSteadyState) {
    const Prospects ahead{.accrual = {{{0, 1}}}, .entrants = infinity, .events = 5000};
    const ScoreOutlook outlook = projectScore(summariseRisk({}), ahead, 0, 0);
    EXPECT_NEAR(outlook.time, 5001, 0.5);
    EXPECT_NEAR(outlook.gain.information, 1250, 0.5);
    EXPECT_NEAR(outlook.variance, 1250, 1);
}

TEST(HazardRatio, APlanOfPatientsEndsOnlyAfterItsFollowUp) {
    const std::string keys =
        R"("type": "survival", "measure": "hazard_ratio", "plan": [2, 4], "priors": {"name": "P", "effect": {"normal": [0, 1]}},
        "conclusions": {"name": "Aim", "below": 1, "guarantee": 0.6})";
    const std::string byPatients = keys + R"(, "unit": "patients", "follow_up": 6)";
    const auto followedTo = [&](const std::string& last) {
        return trialWith(
            2, byPatients,
            {R"("patients": {"arm": [1, 2, 2, 1], "time": [9, 2, 3, )" + last + R"(], "event": [0, 1, 1, 0]})"});
    };
    const Trial waiting = followedTo("4");
    EXPECT_EQ(parseTrial(trialText(waiting)), waiting);
    const EndpointResults results(waiting, 0, {});
    EXPECT_FALSE(results.stage().ended());
    const double chance = results.prior(0).conclusions[0].predictiveEnrolled->value;
    EXPECT_TRUE(chance > 0 && chance < 1) << chance;
    for (const char* id : {"path", "predictive", "conditional"})
        EXPECT_NE(compose(Study(results), id)->title, noResultTitle) << id;
    const Trial ended = followedTo("6");
    EXPECT_EQ(Results(ended).guidance, Guidance::FinalMet);

    EXPECT_TRUE(mentions(refusalOf([&] { trialWith(2, keys + R"(, "unit": "patients")"); }), "follow_up is needed"));
    EXPECT_TRUE(mentions(refusalOf([&] { trialWith(2, keys + R"(, "follow_up": 6)"); }),
                         "only where the plan counts patients"));
}

} // namespace

} // namespace midcourse
