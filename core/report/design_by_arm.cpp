#include "core/report/design_by_arm.h"

#include "core/model/outcome_type.h"
#include "core/report/arms/arm_words.h"

namespace midcourse {
namespace {

bool showsArms(const Study& study) {
    return study.canBeJudged() && study.byArm();
}

std::string armTruth(const TrialDesign& design, const World& world, std::size_t arm) {
    const Belief& belief = world.beliefs[design.subject];
    if (belief.prior || arm >= belief.truth.size())
        return noValue;
    const bool rates = hasControl(*design.trial) && belief.truth.size() == design.trial->arms.size();
    return rates ? shortText(100 * belief.truth[arm]) + "%" : Wording(design.model()).chosen(belief.truth[arm]);
}

std::string shortTitle(const TrialDesign& design, const World& world) {
    return world.name.empty() ? worldTitle(design, world) : world.name;
}

std::string errorNote(const Performance& at) {
    return "From " + countText(at.trials, "simulated trial") + ", so a chance has a standard error of at most " +
           shortText(100 * at.chance(0.5).standardError, 1) + " points.";
}

std::string driftName(const TrialDesign& design, double drift) {
    if (drift == 0)
        return "Stay the same";
    const std::string verb = drift > 0 ? "Rise" : "Fall";
    const Model& model = design.model();
    if (!std::isfinite(model.traits().support.low))
        return verb + " by " + shortText(std::abs(drift));
    return verb + (model.followsInTime() ? ": hazard × " : ": odds × ") + shortText(std::exp(drift), 2);
}

/// The primary endpoint's plain rules and its aim, by look.
Section thresholdTable(const TrialDesign& design) {
    const Protocol& outline = design.leader();
    const Protocol& own = design.arms.front().leader();
    const std::size_t skipped = outline.timetable.size() - own.timetable.size();
    Table table{{capitalised(Wording(*outline.model).unit()) + "s"}};
    for (std::size_t look = skipped; look < outline.timetable.size(); ++look)
        table.rows.push_back({groupedText(outline.size(look).total())});
    const auto addColumn = [&](const std::string& title, Tone tone, const auto& criterionAt) {
        table.header.push_back(title);
        for (std::size_t look = 0; look < table.rows.size(); ++look) {
            const std::optional<Criterion> asked = criterionAt(own.timetable[look]);
            if (!asked || !asked->parts.empty())
                table.rows[look].emplace_back(asked ? "as stated" : noValue, Tone::Muted);
            else
                table.rows[look].emplace_back((asked->comparison == Comparison::AtLeast ? "≥ " : "< ") +
                                                  Wording::threshold(asked->quantity, asked->threshold),
                                              tone);
        }
    };
    for (std::size_t rule = 0; rule < own.rules.size(); ++rule)
        addColumn(capitalised(std::string(spell(own.rules[rule].stop))), toneOf(own.rules[rule].stop),
                  [&](const Analysis& at) {
                      return own.ruleAt(rule, at, at.size, own.timetable.back().size, Phrasing::Shown);
                  });
    if (!own.claims.empty())
        addColumn(own.model->endpoint().conclusions.front().name, Tone::Success, [&](const Analysis& at) {
            return at.final ? std::optional(own.conclusionAt(0, at, Phrasing::Shown)) : std::nullopt;
        });
    return {.title = "The rules, as thresholds",
            .table = table,
            .notes = {"The results that meet them depend on the other arms, so there is no table of counts."}};
}

} // namespace

bool armsHaveBoundaries(const TrialDesign& design) {
    return design.leader().size(0).size() > 1 && std::ranges::none_of(design.trial->endpoints, dependsOnAllArms);
}

Section rulesOfEachArm(const TrialDesign& design, const std::function<Section(const TrialDesign&)>& ofOne) {
    if (!armsHaveBoundaries(design))
        return thresholdTable(design);
    Section section = ofOne(design.arms.front());
    section.notes.insert(section.notes.begin(),
                         "For " + comparisonName(*design.trial, 0) + ", and any arm with the same sizes and priors.");
    return section;
}

std::string biasText(const Endpoint& endpoint, const Average& bias) {
    const Scale scale(endpoint);
    const bool ratio = isRatio(endpoint.measure);
    const double value = ratio ? 100 * std::expm1(bias.value) : scale.factor * bias.value;
    const double error = (ratio ? 100 * std::exp(bias.value) : std::abs(scale.factor)) * bias.standardError;
    const int decimals = error > 0 ? std::clamp(static_cast<int>(std::ceil(-std::log10(error))), 0, 6) : 2;
    const char* points = scale.suffix.empty() ? "" : " points";
    const std::string number = fixedText(value, decimals);
    return (value > 0 && number != fixedText(0, decimals) ? "+" : "") + number + " ± " + fixedText(error, decimals) +
           (ratio ? "%" : points);
}

std::optional<Section> byArmTable(const DesignFigures& figures) {
    const TrialDesign& design = figures.design;
    if (!design.byArm())
        return std::nullopt;
    const bool succeeds = !watchesOnly(design) && design.subject == 0;
    std::vector<Stop> stops;
    std::ranges::copy_if(std::array{Stop::Efficacy, Stop::Futility, Stop::Harm}, std::back_inserter(stops),
                         [&](Stop reason) { return design.stopsFor(reason); });
    Table table{{"Scenario", "Arm", "Truth"}, {}, {0, 1}};
    if (succeeds)
        table.header.insert(table.header.end(), {"Success", "Selected"});
    for (const Stop reason : stops)
        table.header.push_back(capitalised(std::string(spell(reason))) + " stop");
    table.header.push_back(capitalised(Wording(*design.leader().model).unit()) + "s");
    for (std::size_t i = 0; i < figures.worlds.size(); ++i) {
        const Performance& at = figures.performances[i];
        for (std::size_t index = 0; index < at.family->arms.size(); ++index) {
            const ArmPerformance& arm = at.family->arms[index];
            auto& row = table.rows.emplace_back();
            row = {{index == 0 ? shortTitle(design, figures.worlds[i]) : "", Tone::Plain, true},
                   design.trial->arms[index],
                   armTruth(design, figures.worlds[i], index)};
            const auto add = [&](double chance, Tone tone = Tone::Plain) {
                const bool judged = index < design.arms.size();
                row.emplace_back(judged ? bareChance(at, chance) : "", tone, tone == Tone::Favourable);
            };
            if (succeeds) {
                add(arm.success, arm.active ? Tone::Favourable : Tone::Plain);
                add(arm.selected);
            }
            for (const Stop reason : stops)
                add(arm.stops[static_cast<std::size_t>(reason)]);
            row.emplace_back(fixedText(arm.size.value, 1));
        }
    }
    Section section{.title = "How each arm fares", .table = table};
    if (succeeds)
        section.notes = {"The arm that is selected has the best estimate among those that succeed, or else among those "
                         "that stay open the longest."};
    section.notes.push_back(errorNote(figures.performances.front()));
    return section;
}

Section adaptationTable(const TrialDesign& design, const AdaptationCheck& check) {
    Table table{{"Scenario", "", "Adaptive", "Equal shares"}, {}, {0, 1}};
    const std::string unit = Wording(*design.leader().model).unit();
    for (const AdaptationCheck::Entry& entry : check.scenarios) {
        std::string name = shortTitle(design, entry.world);
        const auto addRow = [&](const std::string& title, const std::function<std::string(const Performance&)>& text) {
            table.rows.push_back(
                {{std::exchange(name, ""), Tone::Plain, true}, title, text(entry.adaptive), text(entry.equal)});
        };
        addRow("Success", [](const Performance& at) { return designChance(at, at.success); });
        addRow(capitalised(unit) + "s", [](const Performance& at) { return fixedText(at.expectedSize, 0); });
        if (entry.adaptive.family->anyActive())
            addRow(design.leader().aim().best ? "… on the best arm" : "… on arms that work", [](const Performance& at) {
                double sum = 0;
                for (const ArmPerformance& arm : at.family->arms)
                    sum += arm.active ? arm.size.value : 0;
                return fixedText(sum, 0) + " (" + fixedText(100 * sum / at.expectedSize, 0) + "%)";
            });
        addRow("Moved to another arm",
               [&](const Performance& at) { return &at == &entry.adaptive ? fixedText(entry.moved(), 0) : ""; });
    }
    return {.title = "Beside equal allocation",
            .table = table,
            .notes = {"Both have the same rules and thresholds. The number moved is worked out from each arm’s average "
                      "share of the patients."}};
}

std::optional<Section> driftTable(const TrialDesign& design, const AdaptationCheck& check) {
    if (check.drifts.empty())
        return std::nullopt;
    Table table{{"If outcomes in every arm", "Adaptive", "Equal shares"}};
    for (const auto& [world, adaptive, equal] : check.drifts)
        table.rows.push_back({driftName(design, world.drift), designChance(adaptive, adaptive.error()),
                              designChance(equal, equal.error())});
    const auto errorOf = [](const AdaptationCheck::Entry& entry) { return entry.adaptive.error(); };
    const auto& worst = *std::ranges::max_element(check.drifts, {}, errorOf);
    const auto& steady = *std::ranges::find(check.drifts, 0.0, [](const auto& entry) { return entry.world.drift; });
    const bool clear = errorOf(worst) - errorOf(steady) > 3 * worst.adaptive.chance(errorOf(worst)).standardError;
    return Section{.title = "The type I error under a drift in time",
                   .table = table,
                   .sentences = {clear
                                     ? "A drift raises the error from " + bareChance(steady.adaptive, errorOf(steady)) +
                                           " to as much as " + bareChance(worst.adaptive, errorOf(worst)) +
                                           ", because the arms then have their patients at different times."
                                     : "A drift of this size does not clearly raise the error."},
                   .notes = {"The change is from the first patient to the last. A scenario’s drift sets its size."}};
}

Section loneCohortTable(const TrialDesign& design, const LoneCohortCheck& check) {
    const Wording words(design.model());
    Table table{{"The inactive cohort", "Its false success", "Its " + std::string(words.unit()) + "s"}};
    for (std::size_t arm = 0; arm < check.performances.size(); ++arm) {
        const Performance& at = check.performances[arm];
        table.rows.push_back(
            {design.trial->arms[arm], designChance(at, at.error()), fixedText(at.family->arms[arm].size.value, 1)});
    }
    return {.title = "The error when one cohort alone is inactive",
            .subtitle = "that one at " + words.chosen(check.inactive) + ", the others at " + words.chosen(check.active),
            .table = table,
            .notes = {"Where cohorts borrow from each other, the active ones raise this error."}};
}

std::optional<Section> byArmSection(const Study& study) {
    if (!showsArms(study))
        return std::nullopt;
    const auto& all = study.atScenarios();
    return byArmTable({study.judge().design(), all.worlds, all.performances});
}

std::optional<Section> armSizesSection(const Study& study) {
    if (!showsArms(study))
        return std::nullopt;
    const Trial& trial = study.model().trial();
    const auto& all = study.atScenarios();
    const auto arms = static_cast<double>(trial.arms.size());
    const std::string unit = Wording(*study.judge().design().leader().model).unit();
    Figure figure{{.range = {-0.5, 1.5}}, {capitalised(unit) + "s, on average", {0, 1}}};
    const std::array shown{all.null, all.hoped};
    for (std::size_t place = 0; place < shown.size(); ++place)
        figure.x.ticks.emplace_back(place, all.worlds[shown[place]].name);
    for (std::size_t arm = 0; arm < trial.arms.size(); ++arm) {
        Series bars{.kind = Series::Kind::Bars,
                    .tone = toneOfArm(trial, arm),
                    .name = trial.arms[arm],
                    .width = 0.7 / arms,
                    .inLegend = true};
        for (std::size_t place = 0; place < shown.size(); ++place) {
            const Average size = all.performances[shown[place]].family->arms[arm].size;
            bars.points.push_back(
                {static_cast<double>(place) + 0.8 * ((static_cast<double>(arm) + 0.5) / arms - 0.5), size.value});
            bars.tips.push_back(trial.arms[arm] + ": " + averageText(size));
            figure.y.range.high = std::max(figure.y.range.high, 1.15 * size.value);
        }
        figure.series.push_back(std::move(bars));
    }
    return Section{.title = "Where the " + unit + "s go", .figure = figure};
}

std::optional<Section> adaptationSection(const Study& study) {
    if (!showsArms(study) || !study.adaptation())
        return std::nullopt;
    return adaptationTable(study.judge().design(), *study.adaptation());
}

std::optional<Section> driftSection(const Study& study) {
    if (!showsArms(study) || !study.adaptation())
        return std::nullopt;
    return driftTable(study.judge().design(), *study.adaptation());
}

std::optional<Section> loneCohortSection(const Study& study) {
    const auto check = showsArms(study) ? checkLoneCohorts(study.judge(), study.view().trials) : std::nullopt;
    return check ? std::optional(loneCohortTable(study.judge().design(), *check)) : std::nullopt;
}

} // namespace midcourse
