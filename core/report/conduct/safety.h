#pragma once

#include "core/conduct/signals.h"

#include <deque>
#include <set>

namespace midcourse {

/// One row of a table of adverse events.
struct EventLine {
    enum Kind { Overall, OrganClass, Term };
    Kind kind = Overall;
    std::string name;
    EventChoice choice;
    const Incidence* incidence = nullptr;
    double signal = 0;                   ///< the greatest of any arm, and for a class of any of its terms
    std::vector<std::size_t> raisedBy{}; ///< the arms in which it is a signal
};

enum class EventOrder { Signal, Frequency, Name };

struct EventView {
    EventOrder order = EventOrder::Signal;
    std::string search{};
    std::set<std::string> folded{}; ///< classes shown without their terms
    /// Keeps the signals, and at most so many of the terms that 5% of some arm have had.
    std::optional<std::size_t> leading{};
};

/// A look's adverse events, counted and judged. It refers to the conduct, which must have them.
class Safety {
public:
    /// Of all the events, or of those chosen.
    explicit Safety(const Conduct& conduct, const EventChoice& among = {});
    Safety(const Safety&) = delete;
    Safety& operator=(const Safety&) = delete;

    const Conduct& conduct() const { return conduct_; }
    const ArmContrasts& contrasts() const { return contrasts_; }
    const EventTally& tally() const { return tally_; }
    bool onlySerious() const { return onlySerious_; }
    std::size_t terms() const;
    /// The terms that are signals, strongest first.
    std::vector<EventLine> signalled() const;
    /// The overall rows, and each class with its terms.
    std::vector<EventLine> lines(const EventView& view) const;

private:
    struct Group {
        EventLine line;
        std::vector<EventLine> terms{};
    };
    void addOverall(const std::string& name, const EventChoice& choice);
    std::set<const Incidence*> leadingTerms(std::size_t most) const;

    const Conduct& conduct_;
    bool onlySerious_;
    ArmContrasts contrasts_;
    EventTally tally_;
    std::deque<Incidence> overallCounts_;
    std::vector<EventLine> overall_;
    std::vector<Group> groups_;
};

} // namespace midcourse
