#pragma once

#include "core/report/section.h"
#include "ui/document/document.h"
#include "ui/document/runner.h"

#include <QWidget>

namespace midcourse {

class Tabs;

/// A page of the window. It follows the document while it is visible, and computes nothing while it is not.
class Page : public QWidget {
public:
    explicit Page(Document& document);

    /// Those that are shown and up to date.
    virtual std::vector<Section> figures() const;
    /// Whether the user has asked here for the arms as letters.
    virtual bool codesArms() const { return false; }

protected:
    /// Marks what is shown as stale and, if the document is valid, starts computing what replaces it.
    virtual void refresh() = 0;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    /// Leaves the processor to a dialog that computes, and takes up any unfinished work afterwards.
    void yieldTo(const std::function<void()>& dialog);
    /// Tabs that select the document's endpoint.
    Tabs* endpointTabs();

    Document& document;
    Runner runner;
};

Page* planPage(Document& document);
Page* dataPage(Document& document);
Page* monitorPage(Document& document);
/// For a simulated trial: marked as such throughout, and with nothing to enter or record.
Page* simulatedMonitorPage(Document& document);
Page* safetyPage(Document& document);
Page* performancePage(Document& document);
Page* reportPage(Document& document);

} // namespace midcourse
