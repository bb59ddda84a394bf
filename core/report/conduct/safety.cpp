#include "core/report/conduct/safety.h"

#include "core/data/cell_text.h"
#include "core/report/conduct/arm_columns.h"

namespace midcourse {
namespace {

/// The level from which an event is called severe: the one of that name, grade 3 of the usual five, or else the last.
std::size_t firstSevere(const std::vector<std::string>& levels) {
    const auto found = std::ranges::find_if(
        levels, [](const std::string& name) { return hasWords(name, "severe") || hasWords(name, "3"); });
    return found == levels.end() ? levels.size() - 1 : found - levels.begin();
}

bool comesFirst(EventOrder order, const EventLine& one, const EventLine& other) {
    const auto rank = [&](const EventLine& line) {
        return std::tuple(order == EventOrder::Signal ? -line.signal : 0,
                          order == EventOrder::Name ? 0 : -line.incidence->affected.total(),
                          std::string_view(line.name));
    };
    return rank(one) < rank(other);
}

} // namespace

Safety::Safety(const Conduct& conduct, const EventChoice& among)
    : conduct_(conduct), onlySerious_(among.serious), contrasts_(conduct), tally_(tallyEvents(conduct, among)) {
    const AdverseEventRows& rows = *conduct.record->adverseEvents;
    addOverall(onlySerious_ ? "Any serious event" : "Any adverse event", among);
    if (const auto& levels = rows.severity.names; !levels.empty() && !onlySerious_) {
        const std::string& severe = levels[firstSevere(levels)];
        addOverall((looksNumeric(severe) ? "Grade " : "") + readable(severe) +
                       (severe == levels.back() ? "" : " or worse"),
                   {.severity = severe});
    }
    if (!rows.gravity.empty() && !onlySerious_)
        addOverall("Serious or fatal", {.serious = true});

    const auto chances = signalsIn(contrasts_, tally_);
    std::size_t place = 0;
    for (const EventTally::OrganClass& organClass : tally_.classes) {
        const auto shown = [](const std::string& name, const char* otherwise) {
            return name.empty() ? otherwise : readable(name);
        };
        Group& group = groups_.emplace_back(Group{{EventLine::OrganClass,
                                                   shown(organClass.name, "No organ class given"),
                                                   {.organClass = organClass.name, .serious = onlySerious_},
                                                   &organClass.incidence}});
        for (const EventTally::Term& term : organClass.terms) {
            EventLine line{EventLine::Term,
                           shown(term.name, "No term given"),
                           {.term = term.name, .serious = onlySerious_},
                           &term.incidence};
            for (std::size_t i = 0; i < chances.size(); ++i) {
                line.signal = std::max(line.signal, chances[i][place]);
                if (chances[i][place] >= signalLevel)
                    line.raisedBy.push_back(contrasts_.arms()[i]);
            }
            group.line.signal = std::max(group.line.signal, line.signal);
            group.terms.push_back(std::move(line));
            ++place;
        }
    }
}

void Safety::addOverall(const std::string& name, const EventChoice& choice) {
    overall_.push_back({EventLine::Overall, name, choice, &overallCounts_.emplace_back(incidenceOf(conduct_, choice))});
}

std::size_t Safety::terms() const {
    std::size_t count = 0;
    for (const Group& group : groups_)
        count += group.terms.size();
    return count;
}

std::vector<EventLine> Safety::signalled() const {
    std::vector<EventLine> found;
    for (const Group& group : groups_)
        std::ranges::copy_if(group.terms, std::back_inserter(found),
                             [](const EventLine& term) { return !term.raisedBy.empty(); });
    std::ranges::sort(found, std::bind_front(comesFirst, EventOrder::Signal));
    return found;
}

std::set<const Incidence*> Safety::leadingTerms(std::size_t most) const {
    constexpr double common = 0.05;
    std::vector<const EventLine*> candidates;
    for (const Group& group : groups_)
        for (const EventLine& term : group.terms) {
            bool kept = !term.raisedBy.empty() || onlySerious_;
            for (std::size_t arm = 0; arm < conduct_.arms.size(); ++arm)
                kept = kept || term.incidence->affected[arm] >= std::max(common * conduct_.enrolled[arm], 1.0);
            if (kept)
                candidates.push_back(&term);
        }
    std::ranges::stable_sort(candidates, std::greater(), [](const EventLine* term) {
        return std::pair(term->raisedBy.empty() ? 0 : term->signal, term->incidence->affected.total());
    });
    std::set<const Incidence*> leading;
    for (const EventLine* term : std::span(candidates).first(std::min(most, candidates.size())))
        leading.insert(term->incidence);
    return leading;
}

std::vector<EventLine> Safety::lines(const EventView& view) const {
    const std::string wanted = textKey(view.search);
    const auto matches = [&](const EventLine& line) {
        return wanted.empty() || textKey(line.name).find(wanted) != std::string::npos;
    };
    const auto leading = view.leading ? leadingTerms(*view.leading) : std::set<const Incidence*>();
    const auto inOrder = std::bind_front(comesFirst, view.order);
    std::vector<const Group*> groups(groups_.size());
    std::ranges::transform(groups_, groups.begin(), [](const Group& group) { return &group; });
    std::ranges::sort(groups, inOrder, &Group::line);
    std::vector<EventLine> all = wanted.empty() ? overall_ : std::vector<EventLine>();
    for (const Group* group : groups) {
        std::vector<EventLine> terms;
        std::ranges::copy_if(group->terms, std::back_inserter(terms),
                             [&, whole = matches(group->line)](const EventLine& term) {
                                 return (whole || matches(term)) && (!view.leading || leading.contains(term.incidence));
                             });
        if (terms.empty())
            continue;
        if (groups.size() > 1 || !group->line.choice.organClass.empty())
            all.push_back(group->line);
        std::ranges::sort(terms, inOrder);
        if (!wanted.empty() || !view.folded.contains(group->line.name))
            std::ranges::move(terms, std::back_inserter(all));
    }
    return all;
}

} // namespace midcourse
