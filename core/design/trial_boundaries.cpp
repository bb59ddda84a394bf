#include "core/design/trial_boundaries.h"

#include "core/design/exact/boundaries.h"
#include "core/design/scenarios.h"

namespace midcourse {
namespace {

using DesignPart = TrialDesign::Part;

const DesignPart* partNamed(const TrialDesign& design, const DesignPart& own, const std::string& endpoint) {
    if (own.model->endpoint().isNamed(endpoint))
        return &own;
    const auto found =
        std::ranges::find(design.parts, endpoint, [](const DesignPart& part) { return part.model->endpoint().name; });
    return found == design.parts.end() ? nullptr : &*found;
}

/// The subject's size when the owner has this analysis.
Size sizeAtSameLook(const DesignPart& subject, const DesignPart& owner, const Analysis& analysis) {
    for (const Analysis& own : subject.protocol.timetable)
        if (&subject != &owner && own.size.total() == analysis.size.total())
            return own.size;
    return analysis.size;
}

void addRuleLines(const TrialDesign& design, const DesignPart& owner, std::size_t index,
                  std::vector<BoundaryLine>& lines) {
    const Protocol& protocol = owner.protocol;
    const Rule& rule = protocol.rules[index];
    const auto conditions = rule.conditions();
    for (std::size_t i = 0; i < conditions.size(); ++i) {
        const DesignPart* subject = partNamed(design, owner, conditions[i]->endpoint);
        if (!subject)
            continue;
        BoundaryLine& line = lines.emplace_back(BoundaryLine{&owner, subject, rule.stop, index, i, !rule.compound()});
        for (std::size_t look = 0; look < protocol.timetable.size(); ++look) {
            const auto asked = protocol.ruleAt(index, look);
            const auto leaves = asked ? leavesOf(*asked) : std::vector<const Criterion*>();
            if (leaves.size() == conditions.size() && !leaves[i]->rests)
                line.entries.push_back({look, sizeAtSameLook(*subject, owner, protocol.timetable[look]),
                                        rule.compound() ? *leaves[i] : *asked});
        }
    }
}

/// A conclusion that rests on several endpoints gives way to its parts.
void addConclusionLines(const TrialDesign& design, const DesignPart& subject, const Conclusion& conclusion, bool whole,
                        std::vector<BoundaryLine>& lines) {
    const Endpoint& endpoint = subject.model->endpoint();
    if (!endpointsBehind(*design.trial, endpoint, conclusion).empty()) {
        const std::size_t first = lines.size();
        for (const ConclusionName& name : conclusion.parts())
            if (const DesignPart* part = partNamed(design, subject, name.endpoint))
                addConclusionLines(design, *part, *part->model->endpoint().findConclusion(name.of), false, lines);
        const bool flat =
            whole && conclusion.junction() != Junction::None && lines.size() - first == conclusion.parts().size();
        for (std::size_t line = first; flat && line < lines.size(); ++line) {
            lines[line].within = &conclusion;
            lines[line].condition = line - first;
        }
        return;
    }
    const std::size_t index = &conclusion - endpoint.conclusions.data();
    const Timetable& timetable = subject.protocol.timetable;
    const auto same = [&](const BoundaryLine& line) {
        return !line.stop && line.subject == &subject && line.item == index;
    };
    if (timetable.empty() || std::ranges::any_of(lines, same))
        return;
    // An endpoint that is only named by another has no conclusions of its own in the design.
    const Criterion criterion = subject.protocol.claims.empty()
                                    ? criterionOf(claimsOf(design.trial->endpoints, endpoint)[index])
                                    : subject.protocol.conclusionAt(index, timetable.back(), Phrasing::Tested);
    lines.push_back({&subject,
                     &subject,
                     std::nullopt,
                     index,
                     0,
                     whole,
                     {{timetable.size() - 1, timetable.back().size, criterion}}});
}

/// With a no-go, the two that give the verdict. Otherwise the aim, and any that serve no other conclusion and no rule.
bool givesVerdict(const Endpoint& endpoint, const Conclusion& conclusion) {
    const auto names = [&](const Rule* condition) { return condition->of == conclusion.name; };
    const auto watches = [&](const Rule& rule) { return std::ranges::any_of(rule.conditions(), names); };
    const auto holds = [&](const Conclusion& other) {
        return std::ranges::count(other.parts(), conclusion.name, &ConclusionName::of) > 0;
    };
    if (&conclusion == endpoint.conclusions.data())
        return endpoint.sideOf(conclusion) == endpoint.favourableSide();
    if (!endpoint.noGo.empty())
        return conclusion.name == endpoint.noGo;
    return std::ranges::none_of(endpoint.rules, watches) && std::ranges::none_of(endpoint.conclusions, holds);
}

} // namespace

const Model& BoundaryLine::modelAt(const Entry& entry) const {
    return subject == owner ? owner->protocol.judge(analysisOf(entry)) : *subject->model;
}

std::optional<Boundary> BoundaryLine::region(const Entry& entry) const {
    const Model& model = modelAt(entry);
    if (!ifDefined([&] { return model.cohort({}); }))
        return std::nullopt;
    return ifDefined([&] { return regionOf(owner->protocol, entry.analysis, entry.criterion).results; });
}

std::optional<Boundary> BoundaryLine::region(const Entry& entry, int row) const {
    const Model& model = modelAt(entry);
    if (model.rows(entry.size) == 1 || !entry.criterion.parts.empty() || subject != owner ||
        reachesBeyond(entry.criterion, model.endpoint()))
        return region(entry);
    return ifDefined([&] {
        return model.boundaryWithin(entry.size, entry.criterion, {1.0 * row, 1.0 * row}, model.extent(entry.size, row));
    });
}

std::vector<BoundaryLine> boundaryLines(const TrialDesign& design) {
    std::vector<BoundaryLine> lines;
    for (const DesignPart& part : design.parts)
        for (std::size_t rule = 0; rule < part.protocol.rules.size(); ++rule)
            if (&part == design.parts.data() || part.protocol.rules[rule].stop == Stop::Harm)
                addRuleLines(design, part, rule, lines);
    const DesignPart& subject = design.parts[design.subject];
    for (const Conclusion& conclusion : subject.model->endpoint().conclusions)
        if (givesVerdict(subject.model->endpoint(), conclusion))
            addConclusionLines(design, subject, conclusion, true, lines);
    return lines;
}

std::optional<Truth> truthOfNoEffect(const Model& model) {
    return model.endpoint().conclusions.empty() ? std::nullopt : std::optional(errorNull(model));
}

} // namespace midcourse
