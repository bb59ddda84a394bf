#include "ui/pages/page.h"

#include "ui/widgets/section_card.h"
#include "ui/widgets/tabs.h"

namespace midcourse {

Page::Page(Document& document) : document(document), runner(nullptr) {
    connect(&document, &Document::changed, this, [this] {
        runner.cancel();
        if (isVisible())
            refresh();
    });
}

std::vector<Section> Page::figures() const {
    std::vector<Section> all;
    for (const QWidget* widget : findChildren<QWidget*>())
        if (const auto* card = dynamic_cast<const SectionCard*>(widget);
            card && card->isVisible() && !card->stale() && card->section().figure)
            all.push_back(card->section());
    return all;
}

void Page::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void Page::hideEvent(QHideEvent* /*event*/) {
    runner.cancel();
}

void Page::yieldTo(const std::function<void()>& dialog) {
    const bool unfinished = runner.busy();
    runner.cancel();
    dialog();
    if (unfinished && !runner.busy())
        refresh();
}

Tabs* Page::endpointTabs() {
    auto* tabs = new Tabs("Endpoint", {});
    const auto follow = [this, tabs] {
        QStringList names;
        for (const Endpoint& endpoint : document.trial().endpoints)
            names.append(literal(endpoint.name));
        tabs->setTitles(names);
        const QSignalBlocker quiet(tabs);
        tabs->setCurrentIndex(static_cast<int>(document.endpoint()));
    };
    follow();
    connect(&document, &Document::changed, tabs, follow);
    connect(tabs, &QTabBar::currentChanged, &document, &Document::selectEndpoint);
    return tabs;
}

} // namespace midcourse
