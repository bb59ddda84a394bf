#include "core/report/study.h"

#include "core/model/family.h"

namespace midcourse {
namespace {

/// The slowest types simulate so many in a twentieth of a second.
constexpr int firstTrials = 50;

} // namespace

Study::Study(const EndpointResults& results, ViewOptions view)
    : results_(&results), model_(results.model()), view_(std::move(view)), words_(model_) {}

Study::Study(const Trial& trial, std::size_t endpoint, ViewOptions view)
    : allArms_(isJudgedByArm(trial) ? makeModel(trial, trial.endpoints[endpoint]) : nullptr),
      ownResults_(allArms_ ? nullptr
                           : std::make_unique<EndpointResults>(trial, endpoint, AnalysisOptions{.forDesign = true})),
      results_(ownResults_.get()), model_(allArms_ ? *allArms_ : results_->model()), view_(std::move(view)),
      words_(model_) {}

const EndpointResults& Study::results() const {
    if (byArm())
        throwJudgedByArm();
    return *results_;
}

std::vector<std::size_t> Study::shownPriors() const {
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < endpoint().priors.size(); ++i)
        if (i == 0 || !view_.hiddenPriors.contains(endpoint().priors[i].name))
            shown.push_back(i);
    return shown;
}

std::string Study::analysedMeasure() const {
    return (endpoint().adjusted() && data().imported ? "adjusted " : "") + words().measure();
}

bool Study::hasFuture() const {
    return !endpoint().plan.empty() && !results().stage().ended();
}

bool Study::turnsOnOtherArms() const {
    const Protocol& protocol = results().protocol();
    return (!protocol.claims.empty() && asksForBest(protocol.claims.front())) ||
           (protocol.noGo && asksForBest(protocol.claims[*protocol.noGo])) ||
           std::ranges::any_of(results().advice().rules,
                               [](const Reading& rule) { return asksForBest(rule.criterion); });
}

const Protocol& Study::design() const {
    if (!design_)
        design_.emplace(model(), designTimetable(model(), view_.actualLooks ? Looks::AsTheyFell : Looks::AsPlanned));
    return *design_;
}

const Boundaries& Study::boundaries() const {
    if (!boundaries_)
        boundaries_.emplace(design());
    return *boundaries_;
}

const Protocol& Study::course() const {
    if (!course_) {
        course_ = results().protocol();
        if (course_->lag.empty())
            course_->lag = data().pending.empty() ? Size{0} : Size(data().pending);
    }
    return *course_;
}

const Boundaries& Study::courseBoundaries() const {
    if (!courseBoundaries_)
        courseBoundaries_.emplace(course());
    return *courseBoundaries_;
}

bool Study::showsCourse() const {
    return view_.boundariesAsAdvised && !byArm() && !course().timetable.empty() && !design().timetable.empty() &&
           course().timetable.back().size != design().timetable.back().size;
}

bool canBeJudged(const Trial& trial, const Endpoint& endpoint) {
    return !endpoint.conclusions.empty() && !(endpoint.plan.empty() && trial.endpoints.front().plan.empty());
}

Judge& Study::judge() const {
    if (!judge_) {
        const Trial& trial = model().trial();
        const std::size_t index =
            std::ranges::find(trial.endpoints, endpoint().name, &Endpoint::name) - trial.endpoints.begin();
        trialDesign_ = TrialDesign::about(trial, index, view_.actualLooks ? Looks::AsTheyFell : Looks::AsPlanned);
        judge_.emplace(*trialDesign_);
    }
    return *judge_;
}

JudgeOptions Study::judgeOptions(int share) const {
    return {.simulation = {.trials = std::max(view_.trials / share, std::min(view_.trials, 200))}};
}

void Study::sharpen(const std::function<void()>& show) {
    const auto simulated = [](const auto& judged) {
        return judged && std::ranges::any_of(judged->performances,
                                             [](const Performance& at) { return at.trials > 0 || at.duration; });
    };
    const int all = view_.trials;
    for (const int trials : {firstTrials, 400, 2'000, 10'000, all}) {
        if (trials > all || (trials != firstTrials && trials != all && !hasSimulated()))
            continue;
        view_.trials = trials;
        if (simulated(atScenarios_))
            atScenarios_.reset();
        if (simulated(acrossTruths_))
            acrossTruths_.reset();
        adaptation_.reset();
        const auto uncertain = [](const Chance& chance) { return chance.standardError > 0; };
        if (constantWatch_ && *constantWatch_ &&
            (hasSimulated() || std::ranges::any_of((*constantWatch_)->harm, uncertain)))
            constantWatch_.reset();
        show();
    }
}

const Study::Scenarios& Study::atScenarios() const {
    if (atScenarios_)
        return *atScenarios_;
    const TrialDesign& design = judge().design();
    Scenarios all{{worldsOf(design)}};
    const auto placeOf = [&](World world, const std::string& name) -> std::size_t {
        const auto found = std::ranges::find_if(all.worlds, [&](const World& each) {
            return design.interlocks() ? each.beliefs == world.beliefs : truthIn(each) == truthIn(world);
        });
        if (found != all.worlds.end())
            return found - all.worlds.begin();
        world.name = name;
        all.worlds.push_back(std::move(world));
        return all.worlds.size() - 1;
    };
    std::vector<std::size_t> nulls;
    for (const World& world : errorWorlds(design))
        nulls.push_back(placeOf(world, world.name));
    all.hoped = placeOf(hopefulWorld(design), design.byArm() ? "One arm well ahead" : "Well beyond the cut");
    all.performances = judge()(all.worlds, judgeOptions());
    // A scenario in which another endpoint's harm stops the trial would flatter the error.
    for (std::size_t i = 0; design.isWhole && !design.interlocks() && i < all.worlds.size(); ++i)
        if (all.worlds[i].drift == 0 && truthIn(all.worlds[i]) == truthIn(all.worlds[nulls.front()]))
            nulls.push_back(i);
    all.null = std::ranges::max(nulls, {}, [&](std::size_t i) {
        return std::pair(all.performances[i].success, all.performances[i].successIfFutilityIgnored);
    });
    all.nullIfOverridden =
        std::ranges::max(nulls, {}, [&](std::size_t i) { return all.performances[i].successIfFutilityIgnored; });
    if (design.interlocks() && all.null != nulls.front())
        all.everyCut = nulls.front();
    return atScenarios_.emplace(std::move(all));
}

const Study::Judged& Study::acrossTruths() const {
    if (acrossTruths_)
        return *acrossTruths_;
    const TrialDesign& design = judge().design();
    // Only the subject's truth moves along the curve.
    World like = atScenarios().worlds[atScenarios().hoped];
    like.both = {};
    const bool summed = judge().sums(like);
    const bool cheap = summed && model().rows(design.protocol().timetable.back().size) == 1 && like.correlation == 0;
    Judged all;
    for (const Truth& truth : truthsAround(model(), summed ? (cheap ? 61 : 31) : 13)) {
        like.beliefs[design.subject].truth = truth;
        all.worlds.push_back(like);
    }
    JudgeOptions options = judgeOptions(10);
    options.withTimes = false;
    options.simulation.overriding = false;
    all.performances = judge()(all.worlds, options);
    return acrossTruths_.emplace(std::move(all));
}

const std::optional<ConstantWatch>& Study::constantWatch() const {
    // It takes long, so the first figures go without.
    static const std::optional<ConstantWatch> notYet;
    if (view_.trials == firstTrials)
        return notYet;
    if (!constantWatch_)
        constantWatch_ = midcourse::constantWatch(judge(), atScenarios().worlds, view_.trials);
    return *constantWatch_;
}

const std::optional<AdaptationCheck>& Study::adaptation() const {
    if (!adaptation_)
        adaptation_ = checkAdaptation(judge(), atScenarios().worlds, atScenarios().performances, view_.trials);
    return *adaptation_;
}

const std::optional<WorstError>& Study::worstError() const {
    if (!worstError_)
        worstError_ = model().traits().truthWidth == 2 && !model().needsSimulation() && !endpoint().plan.empty()
                          ? midcourse::worstError(design(), boundaries(), Futility::Ignored)
                          : std::nullopt;
    return *worstError_;
}

} // namespace midcourse
