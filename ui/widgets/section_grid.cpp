#include "ui/widgets/section_grid.h"

#include "core/report/arms/arm_sections.h"
#include "core/report/catalogue.h"
#include <QPainter>

namespace midcourse {

SectionGrid::SectionGrid(bool compact) : compact_(compact) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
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
    std::vector<SectionCard*> cards;
    std::vector<CardShape> shapes;
    std::vector<bool> stretching;
    for (const std::string& id : order_)
        if (const auto found = cards_.find(id); found != cards_.end()) {
            CardShape& shape = shapes.emplace_back(cards.emplace_back(found->second)->shapeIn(std::max(width(), 700)));
            shape.wide = shape.wide || (width() < 760 && !compact_);
            stretching.push_back(shape.stretches);
        }
    const Arrangement wanted{cards, stretching, bandsOf(shapes)};
    if (std::exchange(arrangement_, wanted) == wanted)
        return;
    auto* page = static_cast<QVBoxLayout*>(layout());
    while (page->count() > 0)
        delete page->takeAt(0);
    const auto stretchOf = [&](std::size_t card) { return stretching[card] ? 100 : 0; };
    for (const Band& band : wanted.bands) {
        auto* line = new QHBoxLayout;
        line->setSpacing(spacing);
        int stretch = 0;
        for (const auto* stack : {&band.left, &band.right}) {
            if (stack->empty())
                continue;
            auto* column = new QVBoxLayout;
            column->setSpacing(spacing);
            for (const std::size_t card : *stack) {
                cards[card]->setSizePolicy({QSizePolicy::Ignored, QSizePolicy::Preferred});
                column->addWidget(cards[card], stretchOf(card));
                cards[card]->show();
                stretch = std::max(stretch, stretchOf(card));
            }
            // The posterior leads a compact grid, and is the wider unless a table shares the other stack.
            const bool leads = compact_ && stack == &wanted.bands.front().left;
            line->addLayout(column, !leads ? 10 : stack->size() > 1 ? 11 : 14);
        }
        page->addLayout(line, stretch);
    }
    // Short tables keep their own height.
    if (std::ranges::count(stretching, true) == 0)
        page->addStretch(1);
}

} // namespace midcourse
