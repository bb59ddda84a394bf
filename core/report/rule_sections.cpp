#include "core/report/rule_sections.h"

#include "core/decision/joint_prediction.h"
#include "core/design/exact/conditional_error.h"
#include "core/design/exact/operating.h"
#include "core/model/family.h"
#include "core/report/curves.h"
#include "core/report/joint_boundaries.h"
#include "core/report/look_words.h"

namespace midcourse {
namespace {

bool hasOneRow(const Study& study) {
    const auto& plan = study.endpoint().plan;
    return !plan.empty() && study.model().rows(plan.back()) == 1 &&
           ifDefined([&] { return study.model().cohort({}); }).has_value();
}

/// What `show` makes of a protocol and its boundaries, at the exposure that the looks had if that is not the plan's.
template <class Show>
Section asAdvised(const Study& study, const Protocol& planned, const Boundaries& (Study::*boundaries)() const,
                  const Show& show) {
    const auto exposed = withExposure(planned, study.results().stages());
    Section section = exposed ? show(*exposed, Boundaries(*exposed)) : show(planned, (study.*boundaries)());
    if (exposed)
        section.subtitle += (section.subtitle.empty() ? "" : ", ") + std::string("at the exposure seen");
    if (boundaries == &Study::shownBoundaries && study.showsCourse())
        section.notes.push_back(std::string(partOf<OfOneArm>(study.endpoint()).amongSeveral
                                                ? "This comparison is now expected to end at "
                                                : "The trial now ends at ") +
                                study.words().counted(planned.timetable.back().size) + ", not " +
                                groupedText(study.design().timetable.back().size.total()) +
                                ", so these may differ from the protocol’s. They are the ones that the advice uses.");
    return section;
}

std::string conditionName(const Model& model, const Rule& condition) {
    const Endpoint& endpoint = *endpointNamed(model.trial(), model.endpoint(), condition.endpoint);
    // In the order of Quantity.
    constexpr std::array quantities{"probability of ",
                                    "predictive probability of ",
                                    "chance, with those enrolled, of ",
                                    "conditional power for ",
                                    "p-value for ",
                                    "count of events"};
    const bool ownPrior = condition.usesPrior() && endpoint.priorOf(condition) != &endpoint.priors.front();
    return (&endpoint == &model.endpoint() ? "" : endpoint.name + ": ") +
           quantities.at(static_cast<std::size_t>(condition.when)) +
           (condition.when == Quantity::Events ? "" : inQuotes(condition.of)) +
           (ownPrior ? ", under " + inQuotes(endpoint.priorOf(condition)->name) : "");
}

/// "2 or fewer", or across endpoints "Response 2 or fewer, or Toxicity 5 or more".
std::string resultsText(const Protocol& protocol, std::size_t look, const Criterion& criterion, const Boundary& own,
                        int row) {
    const Model& model = *protocol.model;
    if (asksForBest(criterion))
        return "depends on the other arms";
    if (!reachesBeyond(criterion, model.endpoint()))
        return Wording(model).results(protocol.size(look), own, row);
    if (predictsJointly(criterion))
        return "chance " + std::string(criterion.comparison == Comparison::AtLeast ? "from " : "below ") +
               Wording::threshold(criterion.quantity, criterion.threshold);
    if (!criterion.parts.empty()) {
        std::vector<std::string> parts;
        for (const Criterion& part : criterion.parts) {
            const bool local = !reachesBeyond(part, model.endpoint());
            if (!part.rests)
                parts.push_back(
                    (local ? model.endpoint().name + " " : "") +
                    resultsText(protocol, look, part, local ? model.boundary(protocol.size(look), part) : own, row));
        }
        const char* joint = criterion.junction == Junction::All ? ", and " : ", or ";
        return (criterion.junction == Junction::None ? "not: " : "") + listText(parts, joint, joint);
    }
    const auto region = ifDefined([&] { return regionOf(protocol, look, criterion); });
    const bool oneRow = region && region->model->rows(region->size) == 1;
    return criterion.claim.other->name + " " +
           (oneRow ? Wording(*region->model).results(region->size, region->results) : "as its own data say");
}

Cell statusOf(const Rule& rule, const Reading& reading) {
    if (!reading.value)
        return {"No result", Tone::Caution};
    if (!reading.hasThreshold)
        return {"Not used now", Tone::Muted};
    if (!reading.applies)
        return {reading.met ? "Would be met" : "Would not be met", Tone::Muted};
    if (reading.met)
        return {"Met", toneOf(rule.stop), true};
    return reading.near() ? Cell("Nearly met", Tone::Caution) : Cell("Not met");
}

/// The results that meet a criterion's conditions on this endpoint, with those on others left out.
Boundary ownPart(const Protocol& protocol, std::size_t look, Criterion criterion) {
    const auto prune = [&](const auto& self, Criterion& node) -> bool {
        const bool leaf = node.parts.empty();
        std::erase_if(node.parts, [&](Criterion& part) { return !self(self, part); });
        return leaf ? !reachesBeyond(node, protocol.model->endpoint()) : !node.parts.empty();
    };
    return prune(prune, criterion) ? protocol.model->boundary(protocol.size(look), criterion) : Boundary();
}

/// A path's vertical scale: a count as it is, an estimate as the measure is shown.
class PathScale {
public:
    PathScale(const Study& study, const Protocol& protocol, const Boundaries& boundaries,
              const std::vector<Point>& path)
        : counts_(study.model().traits().discrete), scale_(study.words().scale()) {
        std::vector<Range> parts;
        const auto include = [&](const Boundary& region, const Size& size) {
            const Range whole = study.model().extent(size, 0);
            for (const Span& span : region)
                for (const double end : {span.low, span.high})
                    if (end != whole.low && end != whole.high)
                        parts.push_back({end, end});
        };
        for (const auto& byLook : boundaries.rules)
            for (std::size_t look = 0; look < byLook.size(); ++look)
                include(byLook[look], protocol.size(look));
        for (const Boundary& region : boundaries.final.conclusions)
            include(region, boundaries.final.size);
        for (const Point point : path)
            parts.push_back({point.y, point.y});
        if (counts_) {
            const double highest = parts.empty() ? infinity : std::ranges::max(parts, {}, &Range::high).high;
            range_ = {0, std::min(1.5 * highest + 5, 1.1 * boundaries.final.size.total())};
        } else {
            const Range support = study.model().traits().support;
            range_ = rangeAround(parts.empty() ? std::vector<Range>{{1, 1}} : parts, support, scale_);
            range_ = rangeAround({rangeAround({range_}, support, scale_)}, support, scale_);
        }
    }

    Axis axis(const Study& study) const {
        if (!counts_)
            return {"Estimated " + study.words().measure(), scale_.shown(range_), scale_.logarithmic};

        return {.title = study.words().countTitle(), .range = range_, .whole = true};
    }
    double shown(double value) const {
        value = std::clamp(value, range_.low, range_.high);
        return counts_ ? value : scale_.shown(value);
    }

private:
    bool counts_;
    Scale scale_;
    Range range_;
};

/// Empty unless error spending sets it.
std::string finalThresholdText(const Study& study) {
    const Protocol& protocol = study.results().protocol();
    const auto& conclusions = study.endpoint().conclusions;
    const auto spent =
        std::ranges::find_if(conclusions, [&](const Conclusion& each) { return study.endpoint().spendsOn(each); });
    if (spent == conclusions.end() || protocol.timetable.empty())
        return "";
    const auto criterion = ifDefined(
        [&] { return protocol.conclusionAt(spent - conclusions.begin(), protocol.timetable.back(), Phrasing::Shown); });
    const std::optional<Reading>& aim = study.results().advice().aim;
    return criterion ? "At the sizes that the looks really had, error spending leaves " + inQuotes(spent->name) +
                           " a final threshold of " +
                           Wording::thresholdBeside(*criterion, aim ? aim->value : std::nullopt) + "."
                     : "";
}

} // namespace

std::optional<Section> rulesSection(const Study& study) {
    const auto& rules = study.endpoint().rules;
    if (rules.empty())
        return std::nullopt;
    Section section{.title = "The rules at this look", .table = Table{{"Rule", "Now", "Threshold", "Status"}}};
    for (std::size_t i = 0; i < rules.size(); ++i) {
        const Reading& whole = study.results().advice().rules[i];
        const std::string name = capitalised(std::string(spell(rules[i].stop)));
        const auto addRow = [&](const std::string& title, const Rule& condition, const Reading& reading) {
            const auto threshold = reading.hasThreshold ? std::optional(reading.criterion.threshold) : std::nullopt;
            section.table->rows.push_back(
                {title, reading.value ? Wording::quantityValue(condition.when, *reading.value, threshold) : noValue,
                 threshold ? (condition.wantsHigh() ? "from " : "below ") +
                                 Wording::thresholdBeside(reading.criterion, reading.value)
                           : noValue,
                 statusOf(rules[i], reading)});
        };
        if (!rules[i].compound()) {
            addRow(name + ": " + conditionName(study.model(), rules[i]), rules[i], whole);
            continue;
        }
        section.table->rows.push_back(
            {name + (rules[i].all.empty() ? ": any of these" : ": all of these"), "", "", statusOf(rules[i], whole)});
        const auto conditions = rules[i].conditions();
        for (auto condition = conditions.begin(); const Reading* leaf : leavesOf(whole)) {
            addRow("… " + conditionName(study.model(), **condition), **condition, *leaf);
            ++condition;
        }
    }
    for (const Rule& rule : rules)
        section.notes.push_back(study.words().rule(rule));
    if (study.results().advice().guidance == Guidance::BetweenLooks)
        section.notes.emplace_back(
            "Each further use of a rule would raise the error rates, so between planned looks only harm rules apply.");
    if (std::string last = finalThresholdText(study); !last.empty())
        section.notes.push_back(std::move(last));
    return section;
}

Figure pathFigure(const Study& study, const Protocol& protocol, const Boundaries& boundaries, bool withLooks) {
    const Model& model = study.model();
    const Wording& words = study.words();
    const bool counts = model.traits().discrete;
    std::vector<Point> path;
    std::vector<std::string> tips;
    for (const Stage& stage : withLooks ? study.results().stages() : std::span<const Stage>{})
        if (stage.data && &stage == &study.results().stages()[stage.look] && !model.isEmpty(*stage.data)) {
            path.push_back({1.0 * model.evaluated(*stage.data).total(), model.position(*stage.data).low});
            tips.push_back(lookTitle(model.trial(), stage.look));
        }
    const PathScale scale(study, protocol, boundaries, path);
    const double end = boundaries.final.size.total();
    Figure figure{{.title = !model.traits().plansEvents                       ? "Patients evaluated"
                            : partOf<OfOneArm>(study.endpoint()).amongSeveral ? "Events in this arm and its control"
                                                                              : "Events in all",
                   .range = {0, end * 1.03},
                   .whole = true},
                  scale.axis(study)};

    constexpr std::size_t mostLabelled = 8;
    const bool labelsAll = !withLooks && protocol.interims() <= mostLabelled;
    const auto draw = [&](Series& series, const Size& size, const Boundary& region, const std::string& name,
                          bool labelled) {
        const double x = size.total();
        for (const Span& span : region) {
            const double half = counts && span.low == span.high ? 0.3 : 0;
            series.points.insert(series.points.end(),
                                 {{x, scale.shown(span.low - half)}, {x, scale.shown(span.high + half)}});
            series.tips.insert(series.tips.end(), 2,
                               name + " at " + words.counted(size) + ": " + words.results(size, region));
        }
        if (region.empty() || !(labelled || labelsAll))
            return;
        const Point low = series.points[series.points.size() - 2];
        const Point high = series.points.back();
        const Range whole = model.extent(size, 0);
        const bool topmost = region.back().high == whole.high;
        // Bars that stand close leave room only before the first of them, or above.
        const bool crowded = protocol.interims() > mostLabelled;
        const auto place = x > 0.45 * end || crowded ? Label::Place::Left : Label::Place::Right;
        const bool oneEdge = region.size() == 1 && topmost != (region.back().low == whole.low);
        const double edge = topmost ? region.back().low : region.back().high;
        const std::string value = counts ? groupedText(std::llround(edge)) : shortText(words.scale().shown(edge));
        const bool upper = topmost != (!counts && words.scale().reversed());
        const bool brief = oneEdge && (!counts || !labelled || (protocol.interims() > 3 && x < end));
        const double middle = figure.y.logarithmic ? std::sqrt(low.y * high.y) : (low.y + high.y) / 2;
        // A count's label keeps away from the path, which runs just past the bar's edge.
        const double height = counts && (withLooks || !brief) ? (topmost ? high.y : middle)
                              : brief                         ? scale.shown(edge)
                                                              : middle;
        if (brief || labelled)
            figure.labels.push_back({{x, height},
                                     brief ? (labelled ? name + " " : "") + (upper ? "≥ " : "≤ ") + value
                                           : name + (withLooks && x < end ? " at " + groupedText(size.total()) : "") +
                                                 ": " + words.results(size, region),
                                     series.tone,
                                     place});
    };
    const double weight = protocol.interims() > 40 ? 0.3 : protocol.interims() > 12 ? 0.6 : 1;
    const std::size_t next =
        withLooks ? std::min(std::max<std::size_t>(study.results().stage().reached, 1), protocol.interims()) - 1 : 0;
    for (std::size_t i = 0; i < protocol.rules.size(); ++i) {
        const auto& byLook = boundaries.rules[i];
        Series series{.kind = Series::Kind::Segments, .tone = toneOf(protocol.rules[i].stop), .width = weight};
        bool labelled = false;
        for (std::size_t look = 0; look < byLook.size(); ++look) {
            const auto asked = protocol.rules[i].compound() ? protocol.ruleAt(i, look) : std::nullopt;
            const Boundary region = asked ? ownPart(protocol, look, *asked) : byLook[look];
            const bool label = !labelled && look >= next && !region.empty();
            draw(series, protocol.size(look), region, std::string(spell(protocol.rules[i].stop)), label);
            labelled = labelled || label;
        }
        figure.series.push_back(std::move(series));
    }
    const auto& conclusions = study.endpoint().conclusions;
    for (std::size_t i = conclusions.size(); i-- > 0;) {
        const bool part = i > 0 && i != protocol.noGo && (withLooks || conclusions.front().compound());
        if (part || (i > 0 && unreachable(protocol, boundaries, i)))
            continue;
        Series series{.kind = Series::Kind::Segments, .tone = words.toneOf(conclusions[i])};
        draw(series, boundaries.final.size,
             protocol.claims[i].parts.empty()
                 ? boundaries.final.conclusions[i]
                 : ownPart(protocol, protocol.interims(),
                           protocol.conclusionAt(i, protocol.timetable.back(), Phrasing::Tested)),
             inQuotes(conclusions[i].name), true);
        figure.series.push_back(std::move(series));
    }
    for (Point& point : path)
        point.y = scale.shown(point.y);
    if (!path.empty()) {
        Series line{.points = path, .width = 1.2};
        if (counts)
            line.points.insert(line.points.begin(), Point{});
        figure.series.push_back(std::move(line));
        figure.series.push_back(
            {.kind = Series::Kind::Markers, .points = path, .width = path.size() > 30 ? 0.4 : 1, .tips = tips});
    }
    return figure;
}

std::optional<Section> pathSection(const Study& study) {
    if (!hasOneRow(study))
        return std::nullopt;
    return asAdvised(
        study, study.course(), &Study::courseBoundaries, [&](const Protocol& protocol, const Boundaries& boundaries) {
            return Section{.title = "The path so far",
                           .figure = pathFigure(study, protocol, boundaries, true),
                           .sentences = {"The bars mark the results that would stop the trial at a "
                                         "planned look, or conclude it at the end."},
                           .notes = protocol.reachesBeyond()
                                        ? std::vector<std::string>{"Conditions on other endpoints are not drawn."}
                                        : std::vector<std::string>()};
        });
}

std::optional<Section> boundariesSection(const Study& study) {
    if (!hasOneRow(study))
        return std::nullopt;
    return asAdvised(
        study, study.shown(), &Study::shownBoundaries, [&](const Protocol& protocol, const Boundaries& boundaries) {
            return Section{.title = "The boundaries", .figure = pathFigure(study, protocol, boundaries, false)};
        });
}

std::string analysisName(const Analysis& analysis) {
    std::string name = analysis.stage ? "Extra" : "Check";
    if (analysis.planned > 0)
        name = analysis.final ? "Final" : std::to_string(analysis.planned);
    return name + (analysis.stage && analysis.stage->standing ? ", locked" : "");
}

std::optional<Section> amendedErrorSection(const Study& study) {
    const auto errors = conditionalErrors(study.results());
    if (!errors)
        return std::nullopt;
    const std::string look = inQuotes(lookTitle(study.model().trial(), errors->look, false));
    Section section{
        .title = "The design was amended after " + look,
        .sentences = {
            "The locked looks keep their thresholds, and the error that they spent stays spent. In general, the type I "
            "error of an amended design holds only if the change did not depend on the results."}};
    if (std::string lost = lostLookText(study.model()); !lost.empty())
        section.sentences.push_back(std::move(lost));
    if (!errors->original || !errors->amended)
        return section;
    section.table = Table{{"Chance of a false success from there on", "Conditional error"},
                          {{"The original plan", percentText(shortOfCertain(*errors->original), errors->amended)},
                           {"The amended plan", percentText(shortOfCertain(*errors->amended), errors->original)}}};
    section.sentences.emplace_back(*errors->amended <= *errors->original
                                       ? "The amended plan’s conditional error is no greater than the original’s, so "
                                         "here the original error holds even if the results prompted the change."
                                       : "The amended plan’s conditional error is greater than the original’s: if the "
                                         "results prompted the change, the true error is above the stated one.");
    section.notes = {"Given the data of " + look + ", if the truth is " + study.words().truth(errors->null) +
                     " and futility stops are overridden."};
    return section;
}

Section boundaryTable(const Protocol& protocol, const Boundaries& boundaries) {
    const Model& model = *protocol.model;
    const Wording words(model);
    const auto& conclusions = model.endpoint().conclusions;
    const auto& arms = model.trial().arms;
    const bool byRow = model.rows(boundaries.final.size) > 1;
    const bool adaptive = byRow && boundaries.final.size.size() == 1;
    Table table{{"Look", capitalised(words.unit()) + "s"}};
    if (byRow)
        table.header.push_back(adaptive ? "Failures, first arm" : "Count on " + arms[1]);
    for (const Rule& rule : protocol.rules)
        table.header.push_back(capitalised(std::string(spell(rule.stop))));
    std::vector<bool> barred;
    for (const Conclusion& conclusion : conclusions) {
        table.header.push_back(inQuotes(conclusion.name));
        barred.push_back(!asksForBest(protocol.claims[barred.size()]) &&
                         unreachable(protocol, boundaries, barred.size()));
    }

    for (std::size_t look = 0; look <= protocol.interims(); ++look) {
        const Analysis& analysis = protocol.timetable[look];
        const Size& size = analysis.size;
        const bool final = analysis.final;
        if (analysis.skipped)
            continue;
        for (int row = 0; row < model.rows(size); ++row) {
            std::vector<Cell> cells{row > 0 ? "" : analysisName(analysis), row > 0 ? "" : Wording::size(size)};
            if (byRow)
                cells.emplace_back(adaptive ? groupedText(row / 2) + ", " + arms[row % 2] : groupedText(row));
            for (std::size_t i = 0; i < protocol.rules.size(); ++i) {
                const Rule& rule = protocol.rules[i];
                if (const auto asked = protocol.ruleAt(i, look); !asked)
                    cells.emplace_back(final ? "" : "not used", Tone::Muted);
                else
                    cells.emplace_back(resultsText(protocol, look, *asked,
                                                   final ? boundaries.final.harm[i] : boundaries.rules[i][look], row),
                                       toneOf(rule.stop));
            }
            for (std::size_t i = 0; i < conclusions.size(); ++i)
                if (!final || barred[i])
                    cells.emplace_back(final ? "out of reach" : "", Tone::Muted);
                else
                    cells.emplace_back(resultsText(protocol, look, protocol.conclusionAt(i, analysis, Phrasing::Tested),
                                                   boundaries.final.conclusions[i], row),
                                       words.toneOf(conclusions[i]));
            table.rows.push_back(std::move(cells));
        }
    }

    Section section{.title = "The boundary table",
                    .subtitle = model.traits().discrete
                                    ? "count of " + words.countName() + (arms.size() == 2 ? " on " + arms[0] : "")
                                    : "estimated " + words.measure(),
                    .table = std::move(table)};
    spellOutJointRules(section, protocol);
    return section;
}

std::optional<Section> boundaryTableSection(const Study& study) {
    if (plannedSizes(study.model()).empty() || study.endpoint().rules.size() + study.endpoint().plan.size() == 0 ||
        !ifDefined([&] { return study.model().cohort({}); }))
        return std::nullopt;
    return asAdvised(study, study.shown(), &Study::shownBoundaries, boundaryTable);
}

} // namespace midcourse
