#pragma once

#include "core/arms/trial_results.h"
#include "core/report/study.h"
#include "ui/document/runner.h"
#include "ui/widgets/section_card.h"

#include <map>

namespace midcourse {

/// Cards, in two columns, that fill in as their sections arrive.
class SectionGrid : public QWidget {
public:
    explicit SectionGrid(bool compact = false);

    /// Marks every card stale, and drops those that are not among `ids`, which also give the order.
    void expect(const std::vector<std::string>& ids, bool staleAtOnce = false);
    void markStale(bool atOnce = false) { expect(order_, atOnce); }
    /// An absent section removes its card.
    void setSection(const std::string& id, const std::optional<Section>& section);
    void setSections(const std::vector<Section>& sections);
    /// For a job: composes each section in turn and posts it to `grid`.
    static void fill(SectionGrid* grid, const Study& study, const std::vector<std::string>& ids,
                     const Runner::Post& post);
    /// The same for the sections on all arms together.
    static void fill(SectionGrid* grid, const TrialResults& results, std::size_t endpoint,
                     const std::vector<std::string>& ids, const Runner::Post& post);

    /// Follows every title, also in an exported figure.
    std::string titleMark;
    /// Said in place of the cards if none of those expected applies.
    QString whenEmpty;
    /// Called once for each new card.
    std::function<void(SectionCard&)> onCardAdded;

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }
    void paintEvent(QPaintEvent* event) override;

private:
    struct Arrangement {
        std::vector<SectionCard*> cards;
        std::vector<bool> stretching;
        std::vector<Band> bands;
        bool operator==(const Arrangement&) const = default;
    };
    static constexpr int spacing = 10;

    void arrange();

    bool compact_;
    std::vector<std::string> order_;
    std::set<std::string> awaited_;
    std::map<std::string, SectionCard*> cards_;
    Arrangement arrangement_;
};

} // namespace midcourse
