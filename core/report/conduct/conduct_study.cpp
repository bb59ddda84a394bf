#include "core/report/conduct/conduct_study.h"

#include "core/report/conduct/arm_columns.h"
#include "core/report/conduct/course_sections.h"
#include "core/report/conduct/event_sections.h"
#include "core/report/conduct/listings.h"
#include "core/report/conduct/pooled_sections.h"
#include "core/report/numbers.h"
#include "core/report/wording.h"
#include "core/trial/history.h"

namespace midcourse {

ConductStudy::ConductStudy(const Trial& trial, std::optional<std::size_t> look, const ArmOrder& order)
    : trial_(trial), look_(look || trial.looks.empty() ? look : trial.looks.size() - 1), order_(order),
      conduct_(conductAt(trial, look, order)) {
    if (conduct_ && conduct_->look > 0)
        before_ = conductAt(trial, conduct_->look - 1, order);
    if (before_ && !trial.looks[before_->look].conduct)
        before_.reset();
    if (!conduct_ || !conduct_->record->adverseEvents)
        return;
    all_.emplace(*conduct_);
    if (!conduct_->record->adverseEvents->gravity.empty())
        serious_.emplace(*conduct_, EventChoice{.serious = true});
    if (before_ && before_->record->adverseEvents)
        allBefore_.emplace(*before_);
}

const Safety* ConductStudy::safety(bool serious) const {
    const auto& own = serious ? serious_ : all_;
    return own ? &*own : nullptr;
}

const std::optional<FalseAlarms>& ConductStudy::falseAlarms() const {
    const std::lock_guard lock(simulating_);
    if (!falseAlarms_ && all_ && !all_->contrasts().arms().empty() && all_->terms() > 0)
        falseAlarms_ = midcourse::falseAlarms(all_->contrasts(), all_->tally(), trial_.simulationSeed());
    return falseAlarms_;
}

std::vector<std::optional<Section>> ConductStudy::ofEvents(ConductTopic topic, const EventView& view,
                                                           bool withFalseAlarms) const {
    const Safety* own = safety(topic == ConductTopic::Serious);
    if (!own || (topic == ConductTopic::NewEvents && !allBefore_))
        return {};
    if (topic == ConductTopic::NewEvents)
        return {
            newEventsSection(*own, *allBefore_, inQuotes(lookTitle(trial_, before_->look, false)), view, view.leading)};
    const std::vector<EventLine> lines = own->lines(view);
    if (topic == ConductTopic::Rates || topic == ConductTopic::Severity)
        return {(topic == ConductTopic::Rates ? eventRatesSection : severitySection)(*own, lines)};
    Section section = eventsSection(*own, lines);
    section.notes = signalNotes(*own, withFalseAlarms && !own->onlySerious() ? falseAlarms() : std::nullopt);
    if (const auto shown = std::ranges::count(lines, EventLine::Term, &EventLine::kind);
        view.leading && view.folded.empty() && std::cmp_less(shown, own->terms()))
        section.notes.insert(section.notes.begin(),
                             "Shown are the signals and the commonest terms: " + std::to_string(shown) + " of " +
                                 countText(static_cast<long long>(own->terms()), "term") + ".");
    return {std::move(section)};
}

std::vector<std::optional<Section>> ConductStudy::ofPatients(ConductTopic topic, const EventView& view) const {
    constexpr std::size_t longestListing = 300;
    const Conduct& conduct = *conduct_;
    const auto most = view.leading ? std::optional(longestListing) : std::nullopt;
    switch (topic) {
    case ConductTopic::Listings:
        return {deathsSection(conduct, before_ ? &*before_ : nullptr, most),
                seriousListSection(conduct, allBefore_ ? &*before_ : nullptr, most)};
    case ConductTopic::Enrolment: {
        Enrolment enrolment = enrolmentOf(trial_, *conduct.record);
        enrolment.closed = enrolmentEndedBefore(trial_, *look_ + 1).has_value();
        return {enrolmentSection(enrolment), sitesSection(enrolment, &conduct)};
    }
    case ConductTopic::Baseline: return {baselineByArmSection(conduct)};
    case ConductTopic::Disposition:
        return {flowSection(trial_, conduct, order_), dispositionSection(conduct), followUpSection(conduct)};
    default: return {currencySection(trial_, conduct, order_)};
    }
}

std::vector<Section> ConductStudy::sections(ConductTopic topic, const EventView& view, bool withFalseAlarms) const {
    std::vector<Section> all;
    if (!conduct_)
        return all;
    for (auto& section :
         topic < ConductTopic::Listings ? ofEvents(topic, view, withFalseAlarms) : ofPatients(topic, view))
        if (section) {
            if (conduct_->look != look_)
                section->subtitle =
                    "Earlier data, from " + lookTitle(trial_, conduct_->look) + ". " + capitalised(section->subtitle);
            all.push_back(std::move(*section));
        }
    return all;
}

std::optional<Section> ConductStudy::inBrief(std::size_t terms) const {
    if (!all_)
        return std::nullopt;
    std::vector<EventLine> lines = all_->lines({.leading = 0});
    Incidence died{{}, PerArm<int>::filled(conduct_->arms.size()), {}, {}};
    if (const auto deaths = deathsIn(*conduct_)) {
        for (const auto& death : *deaths)
            ++died.affected[conduct_->armOf[died.patients.emplace_back(death.first)]];
        lines.push_back({EventLine::Overall, "Died", {}, &died});
    }
    std::vector<EventLine> named = all_->signalled();
    named.resize(std::min(named.size(), terms));
    // They have no class above them here.
    for (EventLine& line : named)
        line.kind = EventLine::Overall;
    lines.insert(lines.end(), named.begin(), named.end());
    Section section = eventsSection(*all_, lines);
    section.id = "safety-in-brief";
    section.subtitle =
        (conduct_->look == look_ ? "" : "Earlier data, from " + lookTitle(trial_, conduct_->look) + ". ") +
        "Patients, with 95% intervals." + (named.empty() ? "" : " ⚑ marks the strongest signals.");
    return section;
}

} // namespace midcourse
