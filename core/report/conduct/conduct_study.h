#pragma once

#include "core/report/conduct/safety.h"
#include "core/report/section.h"

#include <mutex>

namespace midcourse {

/// The entries of the Safety page.
enum class ConductTopic {
    Events,
    Rates,
    Severity,
    NewEvents,
    Serious,
    Listings,
    Enrolment,
    Baseline,
    Disposition,
    Currency
};
inline constexpr std::array conductTitles{"Adverse events", "Rates over exposure", "By severity", "Since the last look",
                                          "Serious events", "Deaths and listings", "Enrolment",   "Baseline",
                                          "Disposition",    "Data currency"};

/// A look's safety and conduct, for the page, the reports and the command alike. It refers to the trial, and may be
/// shared between threads.
class ConductStudy {
public:
    /// With an `order`, the arms are coded.
    ConductStudy(const Trial& trial, std::optional<std::size_t> look, const ArmOrder& order = {});
    ConductStudy(const ConductStudy&) = delete;
    ConductStudy& operator=(const ConductStudy&) = delete;

    /// Absent where no look up to this one keeps its patients.
    const std::optional<Conduct>& conduct() const { return conduct_; }
    /// Null without adverse events, or for the serious ones unless they are marked.
    const Safety* safety(bool serious = false) const;
    /// It takes longer than all the rest.
    const std::optional<FalseAlarms>& falseAlarms() const;

    /// None where the tables do not give the topic. A view with `leading` also cuts other long lists short.
    std::vector<Section> sections(ConductTopic topic, const EventView& view = {}, bool withFalseAlarms = true) const;
    /// The overall rows, the deaths and the strongest signals. Nothing without adverse events.
    std::optional<Section> inBrief(std::size_t terms) const;

private:
    std::vector<std::optional<Section>> ofEvents(ConductTopic topic, const EventView& view, bool withFalseAlarms) const;
    std::vector<std::optional<Section>> ofPatients(ConductTopic topic, const EventView& view) const;

    const Trial& trial_;
    std::optional<std::size_t> look_;
    ArmOrder order_;
    std::optional<Conduct> conduct_;
    std::optional<Conduct> before_;
    std::optional<Safety> all_;
    std::optional<Safety> serious_;
    std::optional<Safety> allBefore_;
    mutable std::mutex simulating_;
    mutable std::optional<FalseAlarms> falseAlarms_;
};

} // namespace midcourse
