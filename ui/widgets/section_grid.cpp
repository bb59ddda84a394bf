#include "ui/widgets/section_grid.h"

#include "core/report/arms/arm_sections.h"
#include "core/report/catalogue.h"
#include <QPainter>

namespace midcourse {
namespace {

bool isTall(const SectionCard* card) {
    const Section& section = card->section();
    return section.figure || (section.table && section.table->rows.size() > 12);
}

} // namespace

SectionGrid::SectionGrid(bool compact) : compact_(compact) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(10);
}

void SectionGrid::expect(const std::vector<std::string>& ids, bool staleAtOnce) {
    order_ = ids;
    awaited_ = {ids.begin(), ids.end()};
    for (auto card = cards_.begin(); card != cards_.end();) {
        const auto [id, widget] = *card++;
        if (std::ranges::count(ids, id) > 0)
            widget->markStale(staleAtOnce);
        else
            setSection(id, std::nullopt);
    }
}

void SectionGrid::setSection(const std::string& id, const std::optional<Section>& section) {
    awaited_.erase(id);
    if (cards_.size() <= 1)
        update();
    // Several sections often fail for one reason, which is worth saying once.
    const auto repeats = [&](const auto& entry) {
        return entry.first != id && !entry.second->stale() && entry.second->section().sentences == section->sentences;
    };
    if (!section || (section->title == noResultTitle && std::ranges::any_of(cards_, repeats))) {
        if (const auto removed = cards_.extract(id)) {
            removed.mapped()->hide();
            removed.mapped()->deleteLater();
        }
    } else {
        SectionCard*& card = cards_[id];
        if (!card) {
            card = new SectionCard(compact_);
            card->setParent(this);
            if (onCardAdded)
                onCardAdded(*card);
        }
        Section marked = *section;
        marked.title += titleMark;
        card->setSection(marked);
    }
    arrange();
}

void SectionGrid::setSections(const std::vector<Section>& sections) {
    std::vector<std::string> ids;
    ids.reserve(sections.size());
    for (const Section& section : sections)
        ids.push_back(section.id.empty() ? std::to_string(ids.size()) : section.id);
    expect(ids);
    for (std::size_t i = 0; i < ids.size(); ++i)
        setSection(ids[i], sections[i]);
}

void SectionGrid::fill(SectionGrid* grid, const Study& study, const std::vector<std::string>& ids,
                       const Runner::Post& post) {
    // A map of every result can take far longer than the numbers beside it, which must not wait for it.
    std::vector<std::string> order = ids;
    std::ranges::stable_partition(order, [](const std::string& id) { return id != "path"; });
    for (const std::string& id : order)
        post([grid, id, section = compose(study, id)] { grid->setSection(id, section); });
}

void SectionGrid::fill(SectionGrid* grid, const TrialResults& results, std::size_t endpoint,
                       const std::vector<std::string>& ids, const Runner::Post& post) {
    for (const std::string& id : ids)
        post([grid, id, section = composeArms(results, endpoint, id)] { grid->setSection(id, section); });
}

void SectionGrid::paintEvent(QPaintEvent* /*event*/) {
    if (!cards_.empty() || !awaited_.empty())
        return;
    QPainter painter(this);
    painter.setPen(Theme::screen().of(Tone::Muted));
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, whenEmpty);
}

void SectionGrid::arrange() {
    // Tall cards pair with tall ones and short tables with short ones, so that none is left half empty.
    std::vector<std::vector<SectionCard*>> rows;
    std::array<std::optional<std::size_t>, 2> gaps;
    for (const std::string& id : order_) {
        const auto found = cards_.find(id);
        if (found == cards_.end())
            continue;
        SectionCard* card = found->second;
        auto& gap = gaps[compact_ || isTall(card) ? 0 : 1];
        const bool wide = card->wantsWholeRow(std::max(width(), 700)) || (width() < 760 && !compact_);
        if (!wide && gap) {
            rows[*std::exchange(gap, std::nullopt)].push_back(card);
            continue;
        }
        gap = wide ? gap : rows.size();
        rows.push_back({card});
    }
    if (rows == rows_)
        return;
    rows_ = rows;
    auto* column = static_cast<QVBoxLayout*>(layout());
    while (column->count() > 0)
        delete column->takeAt(0);
    for (const auto& cards : rows) {
        auto* line = new QHBoxLayout;
        line->setSpacing(10);
        for (SectionCard* card : cards) {
            card->setSizePolicy({QSizePolicy::Ignored, QSizePolicy::Preferred});
            line->addWidget(card, !compact_ ? 1 : card != cards.front() ? 10 : &cards == &rows.front() ? 15 : 9);
            card->show();
        }
        column->addLayout(line, std::ranges::any_of(cards, isTall) ? 100 : 0);
    }
    // Short tables keep their own height.
    if (std::ranges::none_of(rows, [](const auto& cards) { return std::ranges::any_of(cards, isTall); }))
        column->addStretch(1);
}

} // namespace midcourse
