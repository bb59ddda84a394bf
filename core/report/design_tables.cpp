#include "core/report/design_tables.h"

#include "core/decision/locked_rules.h"
#include "core/design/exact/conditional_error.h"
#include "core/design/harm_calibration.h"
#include "core/report/advice_words.h"
#include "core/report/assumption_words.h"
#include "core/report/design_by_arm.h"
#include "core/report/rule_sections.h"

namespace midcourse {
namespace {

std::string watchText(int every) {
    return "checked after every " + (every == 1 ? "patient" : groupedText(every) + " patients");
}

std::vector<std::string> worldTitles(const DesignFigures& figures) {
    std::vector<std::string> titles;
    for (const World& world : figures.worlds)
        titles.push_back(worldTitle(figures.design, world));
    return titles;
}

std::vector<double> successesOfActiveArms(const Performance& at) {
    std::vector<double> chances;
    for (const ArmPerformance& arm : at.family ? std::span(at.family->arms) : std::span<const ArmPerformance>())
        if (arm.active)
            chances.push_back(arm.success);
    return chances;
}

std::string methodNote(const DesignFigures& figures) {
    const auto& all = figures.performances;
    const int trials = std::ranges::max(all, {}, &Performance::trials).trials;
    const std::string seed = " with seed " + std::to_string(figures.design.trial->simulationSeed());
    if (trials > 0)
        return "Figures with ± are from " + countText(trials, "simulated trial") + seed +
               ", and give their standard error.";
    return std::string("The probabilities are computed, not simulated.") +
           (all.front().duration ? " Figures with ± are simulated" + seed + ", and give their standard error." : "");
}

std::string scopeNote(const TrialDesign& design) {
    std::vector<std::string> names;
    names.reserve(design.parts.size());
    for (const TrialDesign::Part& part : design.parts)
        names.push_back(inQuotes(part.model->endpoint().name));
    if (design.isWhole && names.size() > 1)
        return "Every rule of " + listText(names) +
               (design.byArm() ? " is counted." : " is counted; true values are in that order.");
    return design.isWhole || design.trial->endpoints.size() == 1
               ? ""
               : "Only the rules of " + names[design.subject] + " are counted.";
}

/// "40%; 15%"
std::string truthsText(const TrialDesign& design, const World& world) {
    std::vector<std::string> truths;
    for (std::size_t part = design.subject; part < design.parts.size(); ++part) {
        const Belief& belief = world.beliefs[part];
        truths.push_back(belief.prior ? "the prior " + inQuotes(belief.prior->name)
                                      : Wording(*design.parts[part].model).truth(belief.truth));
    }
    return listText(truths, "; ", "; ");
}

} // namespace

bool watchesOnly(const TrialDesign& design) {
    return isSafetyEndpoint(design.model().endpoint());
}

std::vector<Stop> stopsOf(const TrialDesign& design) {
    std::vector<Stop> stops;
    for (const Stop reason : {Stop::Efficacy, Stop::Futility, Stop::Harm, Stop::Enrolment})
        if (!plannedInterims(design.leader()).empty() && design.stopsFor(reason))
            stops.push_back(reason);
    return stops;
}

std::string stopName(Stop reason) {
    return reason == Stop::Enrolment ? "Stops enrolment" : "Stops for " + std::string(spell(reason));
}

std::string worldTitle(const TrialDesign& design, const World& world) {
    if (design.byArm() && !world.name.empty())
        return world.name;
    const std::string values = truthsText(design, world);
    return world.name.empty() ? capitalised(values) : world.name + " (" + values + ")";
}

std::string designChance(double probability) {
    return percentText(shortOfCertain(probability));
}

std::string designChance(const Performance& performance, double probability) {
    if (performance.trials == 0)
        return designChance(probability);
    // A simulation cannot tell a chance from none until it has seen a few cases.
    const double least = 0.5 / performance.trials;
    const Chance chance = performance.chance(std::clamp(probability, least, 1 - least));
    if (probability < least || probability > 1 - least)
        return (probability < least ? "<" + shortText(600 * least, 1) : ">" + shortText(100 - 600 * least, 5)) + "%";
    return chanceText(chance);
}

std::string averageText(Average average, int decimals) {
    const std::string error = fixedText(average.standardError, decimals);
    return fixedText(average.value, decimals) +
           (average.standardError == 0
                ? ""
                : " ± " + (error == fixedText(0, decimals) ? shortText(average.standardError, 1) : error));
}

std::string bareChance(const Performance& performance, double probability) {
    const std::string text = designChance(performance, probability);
    return text.substr(0, text.find(" ±"));
}

std::string timeUnit(const Trial& trial) {
    return std::string(spell(trial.timeUnit()));
}

Section performanceSection(const DesignFigures& figures) {
    const TrialDesign& design = figures.design;
    const Wording words(*design.leader().model);
    const auto& conclusions = design.model().endpoint().conclusions;
    const bool safety = watchesOnly(design);
    Table table{{""}};
    std::ranges::copy(worldTitles(figures), std::back_inserter(table.header));
    const auto addRow = [&](const Cell& title, const std::function<std::string(const Performance&)>& text) {
        auto& row = table.rows.emplace_back(1, title);
        for (const Performance& performance : figures.performances)
            row.emplace_back(text(performance), Tone::Plain, title.strong);
    };
    const auto addChance = [&](const Cell& title, const std::function<double(const Performance&)>& chance) {
        addRow(title, [&](const Performance& at) { return designChance(at, chance(at)); });
    };
    if (!safety && design.subject == 0 && !design.leader().noGo)
        addChance({design.byArm() ? "Success of any arm" : "Success", Tone::Plain, true}, &Performance::success);
    for (const FinalVerdict verdict : {FinalVerdict::Go, FinalVerdict::Consider, FinalVerdict::NoGo})
        if (design.leader().noGo)
            addChance({nameOf(verdict), toneOf(verdict), true},
                      [&](const Performance& at) { return at.verdict(verdict); });
    const auto stops = stopsOf(design);
    const auto overridden = [](const Performance& at) { return !at.family || at.family->overridden; };
    if (!safety && std::ranges::count(stops, Stop::Futility) > 0 &&
        std::ranges::any_of(figures.performances, overridden))
        addRow("Success if futility stops are overridden", [&](const Performance& at) {
            return overridden(at) ? designChance(at, at.successIfFutilityIgnored) : noValue;
        });
    if (!safety && design.subject == 0 && design.byArm())
        addRow({"A false success of any arm", Tone::Unfavourable}, [](const Performance& at) {
            return at.family->allActive ? noValue : designChance(at, at.family->falseSuccess);
        });
    if (design.stopsFor(Stop::Harm))
        addChance({design.byArm() ? "Any arm meets a harm rule" : "Meets a harm rule", Tone::Harm, safety},
                  &Performance::harm);
    if (figures.watch)
        addRow({"… if " + watchText(figures.watch->every), Tone::Harm}, [&](const Performance& at) {
            const Chance harm = figures.watch->harm[&at - figures.performances.data()];
            return chanceText(Chance{shortOfCertain(harm.value), harm.standardError});
        });
    for (const Stop reason : stops)
        if (reason != Stop::Harm)
            addChance({stopName(reason) + (design.byArm() ? ", as a whole" : ""), toneOf(reason)},
                      [&](const Performance& at) { return at.stop(reason); });
    for (std::size_t i = 0; !safety && design.subject == 0 && i < conclusions.size(); ++i)
        if (std::ranges::any_of(figures.performances,
                                [&](const Performance& at) { return at.final[i] > 0 || at.trials > 0; }))
            addChance({"Reaches the end and concludes " + inQuotes(conclusions[i].name), words.toneOf(conclusions[i])},
                      [&](const Performance& at) { return at.final[i]; });
        else
            addRow({"Reaches the end and concludes " + inQuotes(conclusions[i].name), Tone::Muted},
                   [](const Performance&) { return "never"; });
    // Beside another endpoint's figures, the leader's events would be taken for that one's.
    if (design.subject == 0 || !design.leader().model->traits().plansEvents)
        addRow("Expected " + std::string(words.unit()) + "s",
               [](const Performance& at) { return averageText({at.expectedSize, at.expectedSizeError}); });
    if (figures.performances.front().duration) {
        if (design.leader().model->traits().plansEvents)
            addRow("Expected patients", [](const Performance& at) { return averageText(*at.patients); });
        addRow("Expected duration, in " + timeUnit(*design.trial),
               [](const Performance& at) { return averageText(*at.duration); });
    }
    for (const auto& [title, member] :
         {std::pair("Bias of the selected arm’s estimate", &FamilyPerformance::selectedBias),
          std::pair("… where that arm succeeds", &FamilyPerformance::winnerBias)})
        if (!safety && design.subject == 0 && design.byArm())
            addRow(title, [&, bias = member](const Performance& at) {
                return (*at.family).*bias ? biasText(design.model().endpoint(), *((*at.family).*bias)) : noValue;
            });
    Section section{.title = design.isWhole && (design.parts.size() > 1 || design.byArm())
                                 ? "How the whole trial behaves"
                                 : "How the design behaves",
                    .table = table};
    if (safety)
        section.notes.emplace_back(
            "Where the treatment is safe, meeting the rule is a false alarm; where it is not, a detection.");
    else if (design.leader().noGo)
        section.notes.push_back(
            std::string("A stop for efficacy counts as a go, and one for futility or harm as a no-go.") +
            (design.byArm() ? " The trial is a go if any arm is, and a no-go if all are." : ""));
    else if (!conclusions.empty() && design.subject == 0)
        section.notes.push_back(
            "Success is a stop for efficacy, or a final analysis that concludes " + inQuotes(conclusions.front().name) +
            (design.stopsFor(Stop::Harm) ? " with no harm rule met" : "") +
            (design.byArm()
                 ? ". A success is false if that conclusion is untrue of the arm, and the chance of any "
                   "false success is the family-wise type I error."
                 : ". Where that conclusion is untrue its probability is the type I error, and otherwise the power."));
    if (const std::string scope = scopeNote(design); !scope.empty())
        section.notes.push_back(scope);
    std::ranges::move(assumptionSentences(design, figures.worlds), std::back_inserter(section.notes));
    section.notes.push_back(methodNote(figures));
    return section;
}

Section jointErrorSection(const DesignFigures& figures) {
    const bool futility = figures.design.stopsFor(Stop::Futility);
    Table table{{"If", "A false success"}};
    if (futility)
        table.header.emplace_back("… if futility stops are overridden");
    for (std::size_t i = 0; i < figures.worlds.size(); ++i) {
        const Performance& at = figures.performances[i];
        table.rows.push_back({i == 0
                                  ? "Every part is at its cut (" + truthsText(figures.design, figures.worlds[i]) + ")"
                                  : worldTitle(figures.design, figures.worlds[i]),
                              designChance(at, at.success)});
        if (futility)
            table.rows.back().emplace_back(designChance(at, at.successIfFutilityIgnored));
    }
    return {.title = "The type I error across endpoints",
            .table = table,
            .notes = {"The type I error is the greatest of these. BOP2 controls only the first."}};
}

std::optional<Section> stopsSection(const DesignFigures& figures) {
    const Protocol& leader = figures.design.leader();
    const auto stops = stopsOf(figures.design);
    if (stops.empty())
        return std::nullopt;
    Table table{{"Look", "Size", ""}, {}, {0, 2}};
    std::ranges::copy(worldTitles(figures), std::back_inserter(table.header));
    std::vector<double> sofar(figures.performances.size());
    for (const std::size_t look : plannedInterims(leader)) {
        if (leader.timetable[look].skipped)
            continue;
        std::vector<Cell> heading{analysisName(leader.timetable[look]), Wording::size(leader.size(look))};
        const auto addRow = [&](const Cell& title,
                                const std::function<std::string(const Performance&, double&)>& text) {
            auto& row = table.rows.emplace_back(std::exchange(heading, {"", ""}));
            row.push_back(title);
            for (std::size_t i = 0; i < sofar.size(); ++i)
                row.emplace_back(text(figures.performances[i], sofar[i]));
        };
        for (const Stop reason : stops) {
            const bool awake = reason == Stop::Harm || std::ranges::any_of(leader.rules, [&](const Rule& rule) {
                                   return rule.stop == reason && leader.ruleAt(&rule - leader.rules.data(), look);
                               });
            addRow({stopName(reason), toneOf(reason)}, [&](const Performance& at, double& sum) {
                sum += at.stop(reason, look);
                return awake ? designChance(at, at.stop(reason, look)) : noValue;
            });
        }
        addRow("Has stopped by then", [](const Performance& at, double& sum) { return designChance(at, sum); });
        if (figures.performances.front().duration)
            addRow("Expected time of the look, in " + timeUnit(*figures.design.trial),
                   [&](const Performance& at, double&) { return fixedText(at.lookTimes[look], 1); });
    }
    Section section{.title =
                        figures.design.byArm() ? "The chance that the whole trial stops" : "The chance of each stop",
                    .table = table};
    if (std::ranges::count(stops, Stop::Harm) > 0)
        section.notes = {"A stop for harm between looks counts with the look that follows."};
    return section;
}

std::string designSummary(const Study& study, bool inFull) {
    const Wording& words = study.words();
    const auto& all = study.atScenarios();
    const Performance& atNull = all.performances[all.null];
    const Performance& atHoped = all.performances[all.hoped];
    const TrialDesign& design = study.judge().design();
    const auto place = [&](std::size_t i) {
        if (design.byArm())
            return " in " + inQuotes(all.worlds[i].name);
        return design.interlocks() ? " at " + truthsText(design, all.worlds[i])
                                   : " at " + words.truth(study.truthIn(all.worlds[i]));
    };
    const std::string null = place(all.null);
    const std::string hoped = place(all.hoped);
    if (watchesOnly(study.judge().design()) || study.judge().design().subject > 0) {
        std::string text = "False alarms " + designChance(atNull, atNull.harm()) + null;
        if (const auto* watch = inFull && study.constantWatch() ? &*study.constantWatch() : nullptr)
            text += " (" + chanceText(watch->harm[all.null]) + " if " + watchText(watch->every) + ")";
        return text + " · harm detected " + designChance(atHoped, atHoped.harm()) + hoped;
    }
    const Performance& unstopped = all.performances[all.nullIfOverridden];
    const std::string error = designChance(atNull, atNull.success);
    const std::string overridden = designChance(unstopped, unstopped.successIfFutilityIgnored);
    std::string text = (design.byArm() ? "Family-wise type I error " : "Type I error ") + error + null +
                       (overridden != error ? " (" + overridden + " if futility stops are overridden)" : "");
    if (inFull && study.worstError())
        text += " · at worst " + designChance(study.worstError()->error) + ", with " + design.trial->arms.back() +
                " at " + fixedText(100 * study.worstError()->at[1], 0) + "%";
    if (all.everyCut)
        text += " · " + designChance(all.performances[*all.everyCut], all.performances[*all.everyCut].success) +
                " if every endpoint is at its limit";
    text += " · power " + designChance(atHoped, atHoped.success) + hoped;
    if (const auto each = successesOfActiveArms(atHoped); each.size() > 1)
        text += " for any arm, and " + bareChance(atHoped, std::ranges::min(each)) + " or more for each";
    if (design.parts.size() > 1 && design.stopsFor(Stop::Harm))
        text += ", with " + designChance(atHoped, atHoped.harm()) + " stopped for harm";
    if (design.leader().noGo)
        text += " · false no-go " + designChance(atHoped, atHoped.verdict(FinalVerdict::NoGo));
    return text +
           (!design.byArm() && lastBeforeAmendment(study.results())
                ? " · after an amendment, the error holds in general only if the change did not depend on the results"
                : "");
}

} // namespace midcourse
