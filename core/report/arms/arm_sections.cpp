#include "core/report/arms/arm_sections.h"

#include "core/arms/contest.h"
#include "core/model/outcome_type.h"
#include "core/numerics/job.h"
#include "core/report/arms/arm_words.h"
#include "core/report/catalogue.h"
#include "core/report/curves.h"
#include "core/report/import/ahead_section.h"
#include "core/report/meeting/record_sections.h"

#include <utility>

namespace midcourse {
namespace {

/// A figure of every look shows the latest so many.
constexpr std::size_t mostLooksShown = 40;

struct Subject {
    const TrialResults& results;
    std::size_t index;

    const Trial& trial() const { return *results.trial; }
    const Lineup& lineup() const { return *results.lineup; }
    const Endpoint& endpoint() const { return trial().endpoints[index]; }
    const Conclusion* best() const { return endpoint().firstBest(); }
    /// Without a conclusion, nothing says which end is the good one.
    bool hasDirection() const { return !endpoint().conclusions.empty(); }
    Side side() const { return best() ? best()->side() : endpoint().favourableSide(); }
    const Prior& prior() const { return *endpoint().findPrior(best() ? best()->prior : ""); }
    std::string top() const {
        if (hasDirection())
            return "best";
        return side() == Side::Above ? "highest" : "lowest";
    }
    /// Those with new data of the endpoint.
    std::vector<std::size_t> looks() const {
        std::vector<std::size_t> all;
        for (std::size_t look = 0; results.look && look <= *results.look; ++look)
            if (const Stage& stage = lineup().stages(index)[look]; stage.data && stage.look == look)
                all.push_back(look);
        all.erase(all.begin(), all.end() - std::min(all.size(), mostLooksShown));
        return all;
    }
    Series lineOf(std::size_t arm) const {
        return {.tone = toneOfArm(trial(), arm),
                .name = trial().arms[arm],
                .stroke = strokeOfArm(trial(), arm),
                .inLegend = true};
    }
    Axis sizeAxis(double end, const std::string& counted = "evaluated") const {
        return {.title = lineup().model(index).traits().plansEvents ? "Events in all arms"
                                                                    : "Patients " + counted + ", in all arms",
                .range = {0, 1.03 * std::max(end, 1.0)},
                .whole = true};
    }
};

std::optional<Section> togetherSection(const Subject& subject) {
    // Where cohorts borrow, the type's own figure sets them all beside their data.
    if (borrowsFromOtherArms(subject.endpoint(), subject.endpoint().priors.front()))
        for (const ArmResults& arm : subject.results.arms)
            if (arm.state == ArmState::Open)
                return compose(Study(arm.results.endpoints[subject.index]), "borrowing");
    const Contest& contest = subject.lineup().contest(subject.index, subject.results.look);
    const Prior& prior = subject.endpoint().priors.front();
    const bool own = contest.hasOwnValues(prior);
    std::vector<std::pair<std::size_t, DistributionPtr>> values;
    Endpoint shown{.name = subject.endpoint().name,
                   .type = subject.endpoint().type,
                   .measure = subject.endpoint().measure,
                   .display = subject.endpoint().display};
    if (own) {
        shown.measure = contest.ownMeasure();
        for (const DistributionPtr& value : contest.ownValues(prior))
            values.emplace_back(contest.arms()[values.size()], value);
    } else {
        for (const ArmResults& arm : subject.results.arms)
            if (arm.state != ArmState::Waiting)
                values.emplace_back(arm.arm, arm.results.endpoints[subject.index].prior(0).posterior);
    }
    std::erase_if(values, [](const auto& value) { return !value.second || !value.second->proper(); });
    if (values.empty())
        return std::nullopt;
    const Scale scale(shown);
    std::vector<Range> parts;
    std::ranges::transform(values, std::back_inserter(parts), [](const auto& value) { return bulkOf(*value.second); });
    const double noEffect = noEffectOf(shown.measure);
    if (!own)
        parts.push_back({noEffect, noEffect});
    const Range range = rangeAround(parts, values.front().second->support(), scale);
    const Wording words(subject.lineup().model(subject.index));
    Figure figure{own ? Axis{shown.name + (scale.suffix.empty() ? "" : " (%)"), scale.shown(range)}
                      : measureAxis(words, range)};
    for (std::size_t i = 0; i < values.size(); ++i) {
        checkpoint();
        Series line = subject.lineOf(values[i].first);
        line.points = densityCurve(*values[i].second, samplesOver(range, parts[i], scale), scale);
        figure.series.push_back({.kind = Series::Kind::Area, .tone = line.tone, .points = line.points, .faint = true});
        figure.series.push_back(std::move(line));
    }
    if (!own)
        figure.guidelines.push_back({scale.shown(noEffect)});
    figure.y = densityAxis(figure);
    Section section{.title = own ? "What is known of each arm" : "Each arm against " + subject.trial().arms.back(),
                    .subtitle = "under the prior " + inQuotes(prior.name),
                    .figure = figure};
    if (own && subject.lineup().closed(subject.results.look).any())
        section.notes = {"A closed arm is drawn with its later outcomes too."};
    return section;
}

std::string ordinalText(std::size_t place) {
    return std::to_string(place) + (place <= 3 ? std::array{"st", "nd", "rd"}.at(place - 1) : "th");
}

/// Draws cannot tell apart chances that are nearer than this to certainty.
std::string rankText(double chance, bool drawn) {
    constexpr double finest = 1e-4;
    if (drawn && std::min(chance, 1 - chance) < finest)
        return chance < finest ? "<0.01%" : ">99.99%";
    return percentText(shortOfCertain(chance));
}

std::optional<Section> ranksSection(const Subject& subject) {
    if (borrowsFromOtherArms(subject.endpoint(), subject.prior()))
        return std::nullopt;
    const Contest& contest = subject.lineup().contest(subject.index, subject.results.look);
    const std::size_t count = contest.arms().size();
    // With many arms, the places in the middle would not fit, and tell little.
    constexpr std::size_t mostPlaces = 5;
    Table table{{"", capitalised(subject.top())}};
    for (std::size_t place = 2; place <= std::min(count, mostPlaces); ++place)
        table.header.push_back(ordinalText(place) + (place == mostPlaces && count > mostPlaces ? " or lower" : ""));
    table.header.emplace_back("Mean rank");
    std::pair<double, std::size_t> leader;
    double error = 0;
    for (const std::size_t arm : contest.arms()) {
        const std::vector<Chance> ranks = contest.ranks(arm, subject.side(), subject.prior());
        std::vector<double> shown(std::min(count, mostPlaces));
        double mean = 0;
        for (std::size_t place = 0; place < count; ++place) {
            shown[std::min(place, mostPlaces - 1)] += ranks[place].value;
            mean += static_cast<double>(place + 1) * ranks[place].value;
            error = std::max(error, ranks[place].standardError);
        }
        auto& row = table.rows.emplace_back(1, Cell{subject.trial().arms[arm], toneOfArm(subject.trial(), arm), true});
        for (const double chance : shown)
            row.emplace_back(rankText(chance, ranks.front().standardError > 0), Tone::Plain, row.size() == 1);
        row.emplace_back(fixedText(mean, 1));
        leader = std::max(leader, {ranks.front().value, arm});
    }
    Section section{.title = subject.trial().arms[leader.second] + " is the likeliest to be the " + subject.top(),
                    .subtitle = "the chance of each place",
                    .table = table};
    if (subject.lineup().model(subject.index).isEmpty(contest.data()))
        section.title = "The chance of each place, before any data";
    if (subject.lineup().closed(subject.results.look).any())
        section.notes.emplace_back("A closed arm is ranked with all the outcomes that it has by now.");
    if (std::ranges::any_of(contest.arms(), [&](std::size_t arm) { return subject.lineup().opening(arm).late(); }))
        section.notes.emplace_back(
            hasControl(subject.trial())
                ? "Each arm is ranked by its effect against the controls who entered since it opened."
                : "The arms opened at different times, so a change in the patients could alter their order.");
    if (error > 0)
        section.notes.push_back("The comparisons are joined through their shared control by a normal approximation, "
                                "and simulated to within " +
                                shortText(200 * error, 1) + " of a percentage point.");
    return section;
}

std::optional<Section> bestHistorySection(const Subject& subject) {
    const auto looks = subject.looks();
    if (looks.size() < 2)
        return std::nullopt;
    Figure figure{subject.sizeAxis(subject.lineup().sizes(subject.index, looks.back(), false).total()),
                  {"Probability (%)", {-3, 103}}};
    for (std::size_t arm = 0; arm < subject.trial().arms.size(); ++arm) {
        Series line = subject.lineOf(arm);
        for (const std::size_t look : looks) {
            checkpoint();
            if (const auto best = ifDefined([&] {
                    return subject.lineup().contest(subject.index, look).best(arm, subject.side(), subject.prior());
                }))
                line.points.push_back(
                    {1.0 * subject.lineup().sizes(subject.index, look, false).total(), 100 * best->value});
        }
        figure.series.push_back(
            {.kind = Series::Kind::Markers, .tone = line.tone, .points = line.points, .name = line.name, .width = 0.8});
        figure.series.push_back(std::move(line));
    }
    return Section{.title = "The chance of being the " + subject.top() + ", look by look", .figure = figure};
}

/// What was in force after a look: as its lock keeps it, or as today's plan gives it.
Shares sharesAfter(const Subject& subject, LookIndex look) {
    if (look == subject.results.look)
        return subject.results.shares();
    const std::size_t next = look ? *look + 1 : 0;
    const ArmSet closing = subject.lineup().closed(next) & ~subject.lineup().closed(look);
    if (const Lock* lock =
            look && subject.trial().looks[*look].locked ? &*subject.trial().looks[*look].locked : nullptr) {
        const Shares& kept = lock->allocation;
        bool same = kept.size() == subject.trial().arms.size();
        for (std::size_t arm = 0; same && arm < kept.size(); ++arm)
            same = (kept[arm] == 0) == subject.lineup().closed(next)[arm];
        if (same)
            return kept;
    }
    return subject.lineup().shares(look, closing);
}

std::optional<Section> sharesSection(const Subject& subject) {
    const Trial& trial = subject.trial();
    if (trial.allocation.way != Allocation::AtRandom || subject.index != followedEndpoint(trial).value_or(0))
        return std::nullopt;
    std::vector<LookIndex> periods{std::nullopt};
    std::ranges::copy(subject.looks(), std::back_inserter(periods));
    const auto sizeAt = [&](LookIndex look) { return 1.0 * subject.lineup().sizes(subject.index, look, true).total(); };
    const auto& plan = subject.endpoint().plan;
    const double now = sizeAt(periods.back());
    const std::size_t reached = subject.results.stage(subject.index).reached;
    const double end =
        reached < plan.size() && plan[reached].total() > now ? plan[reached].total() : 1.2 * std::max(now, 1.0);
    Figure figure{subject.sizeAxis(end, "entered"), {"Share of new patients (%)", {0, 100}}};
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
        figure.series.push_back(subject.lineOf(arm));
        figure.series.back().kind = Series::Kind::Area;
    }
    std::vector<std::string> latest;
    for (std::size_t i = 0; i < periods.size(); ++i) {
        checkpoint();
        const Shares shares = sharesAfter(subject, periods[i]);
        double below = 0;
        latest.clear();
        for (std::size_t arm = 0; shares.total() > 0 && arm < shares.size(); below += 100 * shares[arm++]) {
            for (const double x : {sizeAt(periods[i]), i + 1 < periods.size() ? sizeAt(periods[i + 1]) : end}) {
                figure.series[arm].lower.push_back({x, below});
                figure.series[arm].points.push_back({x, below + 100 * shares[arm]});
            }
            if (shares[arm] > 0)
                latest.push_back(percentText(shares[arm]) + " to " + trial.arms[arm]);
        }
    }
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm)
        figure.series.push_back({.tone = figure.series[arm].tone, .points = figure.series[arm].points, .width = 0.7});
    return Section{.title = "Where the patients go, look by look",
                   .figure = figure,
                   .sentences = {latest.empty() ? "No more patients are to be allocated."
                                                : "Of the next patients, allocate " + listText(latest) + "."}};
}

std::optional<Section> timelineSection(const Subject& subject) {
    const Trial& trial = subject.trial();
    const auto looks = subject.looks();
    if (looks.empty())
        return std::nullopt;
    const auto sizeAt = [&](LookIndex look) {
        return 1.0 * subject.lineup().sizes(subject.index, look, false).total();
    };
    Figure figure{subject.sizeAxis(1.25 * sizeAt(looks.back())),
                  {.range = {-0.6 - static_cast<double>(trial.arms.size()), -0.4}}};
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
        const double y = -1.0 - static_cast<double>(arm);
        figure.y.ticks.emplace_back(y, trial.arms[arm]);
        const std::size_t before = subject.lineup().opening(arm).looksBefore;
        const LookIndex last = subject.lineup().lastOpen(arm, subject.results.look);
        const ArmState state = subject.lineup().state(arm, subject.results.look);
        if (last && before <= *last)
            figure.series.push_back(
                {.kind = Series::Kind::Segments,
                 .tone = toneOfArm(trial, arm),
                 .points = {{sizeAt(before > 0 ? LookIndex(before - 1) : std::nullopt), y}, {sizeAt(last), y}},
                 .name = trial.arms[arm]});
        const std::string size = groupedText(subject.lineup().sizes(subject.index, subject.results.look, false)[arm]);
        figure.labels.push_back(
            {{sizeAt(last), y},
             state == ArmState::Waiting ? "not open yet" : size + (state == ArmState::Closed ? ", closed" : ""),
             Tone::Muted});
    }
    for (const std::size_t look : looks)
        figure.guidelines.push_back({.value = sizeAt(look), .stroke = Stroke::Dotted});
    return Section{.title = "Who was open when", .subtitle = "each dotted line is a look", .figure = figure};
}

std::optional<Section> armLooksSection(const Subject& subject) {
    const Trial& trial = subject.trial();
    const auto looks = subject.looks();
    if (looks.empty())
        return std::nullopt;
    Table table{{"Look", "Arm", "Data", "Advice"}, {}, {0, 1, 2, 3}};
    for (const std::size_t look : looks) {
        std::string title = lookTitle(trial, look);
        for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
            checkpoint();
            const auto place = placeAmong(armsAt(trial, look), trial, arm);
            const ArmState state = subject.lineup().state(arm, look);
            if (!place || state == ArmState::Waiting)
                continue;
            Cell advice{state == ArmState::Closed ? "Closed" : "", Tone::Muted};
            if (state == ArmState::Open && arm < subject.results.arms.size()) {
                // A plan of totals gave the arm other prospects at that look than it has now.
                const ArmTrial then = trialOfArm(subject.lineup(), arm, look);
                const auto guidance = EndpointResults(then.trial, subject.index, {}).advice().guidance;
                advice = {guidance ? headlineOf(subject.endpoint(), guidance) : noValue,
                          toneOf(subject.endpoint(), guidance)};
            }
            table.rows.push_back({std::exchange(title, ""), trial.arms[arm],
                                  armData(subject.lineup().model(subject.index),
                                          *subject.lineup().stages(subject.index)[look].data, *place),
                                  advice});
        }
    }
    return Section{.title = "Look by look", .table = table};
}

/// A closed arm's patients would be taken to count towards the plan's totals.
std::optional<Section> allArmsAheadSection(const Subject& subject) {
    // A total counts on after an arm has closed, but places in that arm lapse.
    const auto& plan = subject.endpoint().plan;
    if (subject.lineup().closed(subject.results.look).any() && !plan.empty() && plan.back().size() > 1)
        return std::nullopt;
    return aheadSection(subject.lineup().model(subject.index), subject.results.stage(subject.index));
}

using ArmComposer = std::pair<const char*, std::optional<Section> (*)(const Subject&)>;
constexpr std::array<ArmComposer, 7> armComposers{{{"together", togetherSection},
                                                   {"ranks", ranksSection},
                                                   {"best", bestHistorySection},
                                                   {"shares", sharesSection},
                                                   {"timeline", timelineSection},
                                                   {"forecast", allArmsAheadSection},
                                                   {"arm-looks", armLooksSection}}};

} // namespace

std::vector<std::string> armSectionIds() {
    std::vector<std::string> ids;
    std::ranges::transform(armComposers, std::back_inserter(ids), &ArmComposer::first);
    ids.insert(ids.end(), {"meetings", "revisions"});
    return ids;
}

std::optional<Section> composeArms(const TrialResults& results, std::size_t endpoint, std::string_view id) {
    if (id == "meetings" || id == "revisions")
        return id == "meetings" ? meetingsSection(*results.trial) : revisionsSection(*results.trial);
    const auto composer =
        std::ranges::find(armComposers, id, [](const ArmComposer& each) { return std::string_view(each.first); });
    if (!results.byArm() || composer == armComposers.end())
        return std::nullopt;
    std::optional<Section> section;
    try {
        section = composer->second({results, endpoint});
    } catch (const NoResult& reason) {
        section = {.title = noResultTitle, .sentences = {reason.what()}};
    }
    if (section)
        section->id = id;
    if (section && section->figure)
        section->endpoint = results.trial->endpoints[endpoint].name;
    return section;
}

} // namespace midcourse
