#include "core/files/results_json.h"

#include "core/decision/adjusted_results.h"
#include "core/decision/subgroups.h"
#include "core/design/exact/joint_counts.h"
#include "core/design/exact/operating.h"
#include "core/files/json_keys.h"
#include "core/model/outcome_type.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

Json rangeJson(Range range) {
    return {range.low, range.high};
}

void addChance(Json& json, const std::string& key, const std::optional<Chance>& chance) {
    json[key] = chance ? Json(chance->value) : Json();
    if (chance && chance->standardError > 0)
        json[key + "_se"] = chance->standardError;
}

Json priorJson(const Endpoint& endpoint, const PriorResult& result) {
    Json json{{"name", result.prior->name}};
    if (!result.noResult.empty())
        json["no_result"] = result.noResult;
    if (result.posterior && !result.posterior->proper())
        json["improper"] = true;
    json["mean"] = toJson(result.mean);
    json["median"] = toJson(result.median);
    json["mode"] = toJson(result.mode);
    json["interval"] = result.interval ? rangeJson(*result.interval) : Json();
    for (const Range piece : result.highestDensity)
        json["hpd"].push_back(rangeJson(piece));
    if (result.posterior && !result.posterior->weights().empty())
        json["weights"] = result.posterior->weights();
    json["regions"] = result.regions;
    json["conclusions"] = Json::array();
    for (std::size_t i = 0; i < result.conclusions.size(); ++i) {
        const ConclusionResult& conclusion = result.conclusions[i];
        Json entry{{"name", endpoint.conclusions[i].name}, {"posterior", toJson(conclusion.posterior)}};
        addChance(entry, "predictive", conclusion.predictive);
        addChance(entry, "predictive_enrolled", conclusion.predictiveEnrolled);
        entry["bayes_factor"] = toJson(conclusion.bayesFactor);
        entry["bayes_factor_point"] = toJson(conclusion.bayesFactorPoint);
        json["conclusions"].push_back(std::move(entry));
    }
    return json;
}

Json readingJson(const Reading& reading) {
    const bool plain = reading.parts.empty();
    Json json = Json::object();
    addChance(json, "value", plain ? reading.value : std::nullopt);
    json["threshold"] = plain && reading.hasThreshold ? Json(reading.criterion.threshold) : Json();
    json["applies"] = reading.applies && reading.hasThreshold;
    json["met"] = reading.met;
    for (const Reading& part : reading.parts)
        json["parts"].push_back(readingJson(part));
    return json;
}

Json adjustedJson(const EndpointResults& results) {
    Json json = Json::object();
    for (const auto& [measure, adjusted, median, interval, aim] : adjustedBesideCrude(results))
        json[adjusted ? "adjusted" : "crude"][std::string(spell(measure))] = {{"median", median},
                                                                              {"interval", rangeJson(interval)}};
    if (!json.empty())
        json["covariates"] = results.model().covariateRemarks(results.data());
    return json;
}

Json subgroupsJson(const EndpointResults& results, const Subgrouping& by) {
    Json json{{"column", by.column}};
    const auto shown = [&](double value) { return isRatio(results.endpoint().measure) ? std::exp(value) : value; };
    try {
        const SubgroupAnalysis analysis = analyseSubgroups(results.model(), results.data(), by);
        json["differs"] = toJson(analysis.differs);
        json["interaction_p"] = toJson(analysis.interactionP);
        for (const auto& [name, summary, own, shrunken] : analysis.subgroups) {
            Json& entry = json["subgroups"].emplace_back(Json{{"name", name}, {"data", toJson(summary)}});
            if (own)
                entry.update({{"estimate", shown(own->mean)}, {"se", own->sd}});
            if (shrunken) {
                const Range interval = shrunken->equalTails(results.options().level);
                entry["shrunken"] = {{"median", shown(shrunken->quantile(0.5))},
                                     {"interval", rangeJson({shown(interval.low), shown(interval.high)})}};
            }
        }
    } catch (const NoResult& reason) {
        json["no_result"] = reason.what();
    }
    return json;
}

Json endpointJson(const EndpointResults& results) {
    const Endpoint& endpoint = results.endpoint();
    const Advice& advice = results.advice();
    Json json{{"name", endpoint.name},
              {"guidance", toJson(advice.guidance)},
              {"conflict", advice.conflict},
              {"data", toJson(results.model().summary(results.data()))},
              {"rules", Json::array()}};
    if (results.stage().data)
        json["planned"] = results.stage().planned;
    if (const auto errors = conditionalErrors(results))
        json["conditional_error"] = conditionalErrorsJson(*errors);
    if (const auto caveat = caveatOn(results.model(), results.data()))
        json["caveat"] = caveat->sentence;
    if (const auto add = typeOf(endpoint).addResults; add && !results.model().isEmpty(results.data()))
        add(results.model(), results.data(), results.options().level, json);
    json.update(adjustedJson(results));
    for (const Subgrouping& by : endpoint.subgroups)
        json["subgroups"].push_back(subgroupsJson(results, by));
    if (results.carried())
        json["data_from_look"] = results.stage().look + 1;
    if (advice.verdict)
        json["verdict"] = toJson(advice.verdict);
    if (advice.aim)
        for (json["concluded"] = Json::array(); const std::size_t drawn : advice.drawn)
            json["concluded"].push_back(
                (results.stage().asLocked ? *results.stage().asLocked : endpoint).conclusions[drawn].name);
    for (std::size_t i = 0; i < advice.rules.size(); ++i) {
        Json rule{{"stop", toJson(endpoint.rules[i].stop)}};
        rule.update(readingJson(advice.rules[i]));
        json["rules"].push_back(std::move(rule));
    }
    for (std::size_t i = 0; i < endpoint.priors.size(); ++i)
        json["priors"].push_back(priorJson(endpoint, results.prior(i)));
    return json;
}

Json boundaryJson(const Model& model, const Size& size, const Boundary& boundary, bool upward) {
    const bool discrete = model.traits().discrete;
    const auto number = [&](double value) { return discrete ? Json(static_cast<int>(value)) : Json(value); };
    const int rows = model.rows(size);
    const bool byRow = rows > 1 || (discrete && size.size() == 2);
    const bool halfLines = std::ranges::all_of(boundary, [&](const Span& span) {
        return upward ? span.high == model.extent(size, span.row).high : span.low == model.extent(size, span.row).low;
    });
    Json entries(rows, halfLines ? Json() : Json::array());
    for (const Span& span : boundary) {
        if (halfLines)
            entries[span.row] = number(upward ? span.low : span.high);
        else
            entries[span.row].push_back({number(span.low), number(span.high)});
    }
    Json json = Json::object();
    json[!halfLines ? "within" : upward ? "at_least" : "at_most"] = byRow ? entries : entries[0];
    return json;
}

/// A prediction across endpoints has its threshold and, for two counts of one arm, a boundary at each of the other's.
Json jointJson(const Protocol& protocol, std::size_t look, const Criterion& condition) {
    const Model& own = protocol.judge(protocol.timetable[look]);
    Json json{{"depends_on_other_endpoints", true},
              {"threshold", condition.rests ? Json() : Json(condition.threshold)}};
    if (condition.rests || !JointCounts::suit(own, condition))
        return json;
    const Size& size = protocol.size(look);
    JointCounts counts(own, condition, size[0], protocol.enrolled(look)[0]);
    json["endpoint"] = counts.other().name;
    for (int others = 0; others <= size[0]; ++others) {
        const JointCounts::Row row = counts.row(others);
        Json entry = boundaryJson(own, size, row.surely, condition.upward());
        for (const Span& span : row.perhaps)
            entry["perhaps"].push_back({static_cast<int>(span.low), static_cast<int>(span.high)});
        json["by_count"].push_back(std::move(entry));
    }
    return json;
}

/// A junction has its `parts` and, within one endpoint, the results that meet it as a whole.
Json criterionJson(const Protocol& protocol, std::size_t look, const Criterion& criterion) {
    const Model& own = protocol.judge(protocol.timetable[look]);
    if (predictsJointly(criterion))
        return jointJson(protocol, look, criterion);
    Json json = Json::object();
    if (criterion.parts.empty() && criterion.claim.other) {
        if (const auto region = ifDefined([&] { return regionOf(protocol, look, criterion); }))
            json = boundaryJson(*region->model, region->size, region->results, criterion.upward());
        json["endpoint"] = criterion.claim.other->name;
    } else if (!reachesBeyond(criterion, own.endpoint())) {
        json = boundaryJson(own, protocol.size(look), own.boundary(protocol.size(look), criterion), criterion.upward());
    }
    for (const Criterion& part : criterion.parts)
        json["parts"].push_back(criterionJson(protocol, look, part));
    return json;
}

/// Which results make an arm the best depends on all the others, so only the threshold can be given.
Json bestJson(const Criterion& criterion) {
    return {{"depends_on_other_arms", true},
            {"threshold", criterion.parts.empty() ? Json(criterion.threshold) : Json()}};
}

Json worldJson(const TrialDesign& design, const World& world) {
    const Belief& own = world.beliefs[design.subject];
    Json json = own.prior ? Json{{"prior", own.prior->name}} : Json{{"at", toJson(own.truth)}};
    if (!world.name.empty())
        json["name"] = world.name;
    for (std::size_t part = 0;
         (design.isWhole || design.interlocks()) && design.parts.size() > 1 && part < design.parts.size(); ++part)
        json["truths"][design.parts[part].model->endpoint().name] = toJson(world.beliefs[part].truth);
    return json;
}

void addFamily(Json& json, const Model& whole, const Performance& performance) {
    const FamilyPerformance& family = *performance.family;
    addChance(json, "false_success", performance.chance(family.falseSuccess));
    addChance(json, "true_success", performance.chance(family.trueSuccess));
    addChance(json, "selected_bias", family.selectedBias);
    addChance(json, "winner_bias", family.winnerBias);
    for (std::size_t index = 0; index < family.arms.size(); ++index) {
        const ArmPerformance& arm = family.arms[index];
        Json entry{{"name", whole.trial().arms[index]}};
        addChance(entry, "success", performance.chance(arm.success));
        addChance(entry, "expected_size", arm.size);
        if (performance.duration)
            addChance(entry, "expected_patients", arm.patients);
        if (index < judgedArms(whole.trial())) {
            entry["active"] = arm.active;
            addChance(entry, "selected", performance.chance(arm.selected));
            for (const Stop reason : {Stop::Efficacy, Stop::Futility, Stop::Harm})
                addChance(entry["stop"], std::string(spell(reason)),
                          performance.chance(arm.stops[static_cast<std::size_t>(reason)]));
        }
        json["arms"].push_back(std::move(entry));
    }
}

void addPerformance(Json& json, const Protocol& leader, const Performance& performance) {
    json["stop"] = roomyObject();
    const auto addList = [&](Json& parent, const std::string& key, const std::vector<double>& chances) {
        parent[key] = chances;
        if (performance.trials > 0)
            std::ranges::transform(chances, std::back_inserter(parent[key + "_se"] = Json::array()),
                                   [&](double chance) { return performance.chance(chance).standardError; });
    };
    for (const Stop reason : {Stop::Efficacy, Stop::Futility, Stop::Harm, Stop::Enrolment}) {
        std::vector<double> byLook;
        std::ranges::transform(plannedInterims(leader), std::back_inserter(byLook),
                               [&](std::size_t look) { return performance.stop(reason, look); });
        addList(json["stop"], std::string(spell(reason)), byLook);
    }
    addList(json, "final", performance.final);
    for (const FinalVerdict verdict : {FinalVerdict::Go, FinalVerdict::Consider, FinalVerdict::NoGo})
        if (leader.noGo)
            addChance(json["verdicts"], std::string(spell(verdict)), performance.chance(performance.verdict(verdict)));
    addChance(json, "harm", performance.chance(performance.harm()));
    addChance(json, "harm_at_end", performance.chance(performance.harmAtClosing));
    addChance(json, "success", performance.chance(performance.success));
    if (!performance.family || performance.family->overridden)
        addChance(json, "success_if_futility_ignored", performance.chance(performance.successIfFutilityIgnored));
    if (performance.family)
        addFamily(json, *leader.model, performance);
    addChance(json, "expected_size", Average{performance.expectedSize, performance.expectedSizeError});
    if (performance.duration) {
        addChance(json, "duration", performance.duration);
        addChance(json, "expected_patients", performance.patients);
    }
    if (performance.accuracy) {
        addChance(json, "bias", performance.accuracy->bias);
        addChance(json, "mean_squared_error", performance.accuracy->squaredError);
        addChance(json, "coverage", performance.accuracy->coverage);
    }
    if (performance.trials > 0)
        json["simulated"] = performance.trials;
}

} // namespace

Json resultsJson(const Results& results, const ConditionalPowers& conditional) {
    Json json{{"guidance", toJson(results.guidance)}, {"look", results.look ? Json(*results.look + 1) : Json()}};
    if (const auto stop = stoppedBefore(*results.trial, results.look.value_or(0)))
        json["stopped_at_look"] = *stop + 1;
    for (const EndpointResults& endpoint : results.endpoints)
        json["endpoints"].push_back(endpointJson(endpoint));
    for (std::size_t i = 0; i < conditional.byConclusion.size(); ++i) {
        Json entry{{"name", results.trial->endpoints[conditional.endpoint].conclusions[i].name}};
        for (const auto& chance : conditional.byConclusion[i])
            entry["conditional"].push_back(chance ? Json(chance->value) : Json());
        json["endpoints"][conditional.endpoint]["conclusions"].push_back(std::move(entry));
    }
    return json;
}

Json conditionalErrorsJson(const ConditionalErrors& errors) {
    return {{"look", errors.look + 1},
            {"at", toJson(errors.null)},
            {"original", toJson(errors.original)},
            {"amended", toJson(errors.amended)}};
}

Json boundariesJson(const Protocol& protocol, const Boundaries& boundaries) {
    const Model& model = *protocol.model;
    Json json{{"looks", Json::array()},
              {"final", {{"size", toJson(boundaries.final.size)}, {"conclusions", Json::array()}}}};
    for (std::size_t look = 0; look < protocol.interims(); ++look) {
        const Analysis& analysis = protocol.timetable[look];
        Json entry{{"size", toJson(analysis.size)}, {"rules", Json::array()}};
        if (protocol.lockOf(analysis))
            entry["locked"] = true;
        for (std::size_t i = 0; i < protocol.rules.size(); ++i) {
            const bool compound = protocol.rules[i].compound();
            auto asked = protocol.ruleAt(i, look);
            if (asked && asksForBest(*asked)) {
                entry["rules"].push_back(bestJson(*asked));
                continue;
            }
            asked = compound || (asked && predictsJointly(*asked)) ? asked : std::nullopt;
            if (compound && !asked && i < model.endpoint().rules.size())
                asked = protocol.resting(protocol.rules[i], {}, {});
            entry["rules"].push_back(
                asked ? criterionJson(protocol, look, *asked)
                      : boundaryJson(model, analysis.size, boundaries.rules[i][look], protocol.upward(i)));
        }
        json[analysis.planned > 0 ? "looks" : "checks"].push_back(std::move(entry));
    }
    for (std::size_t i = 0; i < protocol.claims.size(); ++i) {
        const Claim& claim = protocol.claims[i];
        if (asksForBest(claim)) {
            json["final"]["conclusions"].push_back(bestJson(criterionOf(claim)));
            continue;
        }
        Json entry =
            claim.parts.empty()
                ? boundaryJson(model, boundaries.final.size, boundaries.final.conclusions[i], claim.side == Side::Above)
                : criterionJson(protocol, protocol.interims(),
                                protocol.conclusionAt(i, protocol.timetable.back(), Phrasing::Tested));
        if (i > 0 && unreachable(protocol, boundaries, i))
            entry["reachable"] = false;
        json["final"]["conclusions"].push_back(std::move(entry));
    }
    return json;
}

Json operatingJson(const TrialDesign& design, std::span<const World> worlds, std::span<const Performance> performances,
                   const std::optional<ConstantWatch>& watch) {
    Json json = roomyObject();
    json["scenarios"] = Json::array();
    json["approximate"] = false;
    for (std::size_t i = 0; i < worlds.size(); ++i) {
        Json entry = roomyObject();
        entry.update(worldJson(design, worlds[i]));
        addPerformance(entry, design.leader(), performances[i]);
        if (watch) {
            entry["harm_if_checked_often"]["every"] = watch->every;
            addChance(entry["harm_if_checked_often"], "harm", watch->harm[i]);
        }
        json["scenarios"].push_back(std::move(entry));
        if (performances[i].trials > 0 || performances[i].duration)
            json["seed"] = design.trial->simulationSeed();
    }
    return json;
}

Json jointErrorJson(const TrialDesign& design, std::span<const World> worlds,
                    std::span<const Performance> performances) {
    const Json all = operatingJson(design, worlds, performances, std::nullopt)["scenarios"];
    return {{"greatest", all[std::ranges::max_element(performances, {}, &Performance::success) - performances.begin()]},
            {"every_part_at_cut", all[0]}};
}

Json calibrationJson(const Calibration& calibration, const DesignGoal& goal, const std::optional<WorstError>& worst) {
    Json json{{"conclusion",
               calibration.endpoint.conclusions.empty() ? Json() : toJson(calibration.endpoint)["conclusions"][0]},
              {"rules", toJson(calibration.endpoint).value("rules", Json::array())},
              {"error", calibration.score.error},
              {"power", goal.alternative ? Json(calibration.score.power) : Json()},
              {"expected_size", calibration.score.expectedSize}};
    if (!calibration.endpoint.noGo.empty() && goal.alternative)
        json["false_no_go"] = calibration.score.falseNoGo;
    if (calibration.endpoint.conclusions.size() > 1)
        json["conclusions"] = toJson(calibration.endpoint)["conclusions"];
    for (const auto& entry : calibration.others)
        json["other_conclusions"][entry.second.name] = toJson(entry.second)["conclusions"];
    if (calibration.errorError > 0)
        json["error_se"] = calibration.errorError;
    if (calibration.powerError > 0)
        json["power_se"] = calibration.powerError;
    if (worst)
        json["worst_error"] = {{"at", toJson(worst->at)}, {"error", worst->error}};
    return json;
}

Json sizeJson(const SizeCurve& curve) {
    const auto size = [&](std::optional<std::size_t> index) { return index ? toJson(curve.sizes[*index]) : Json(); };
    return {{"first", size(curve.first)},
            {"stays", size(curve.stays)},
            {"max", toJson(curve.sizes.back())},
            {"probabilities", curve.chances}};
}

} // namespace midcourse
