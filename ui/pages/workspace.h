#pragma once

#include "ui/document/document.h"

#include <QWidget>

class QStackedWidget;

namespace midcourse {

class Tabs;
class Text;

/// One open trial: its title, its pages, and what is wrong with it.
class Workspace : public QWidget {
public:
    enum PageIndex { Plan, Data, Monitor, Safety, Performance, Reports };
    static QStringList pageTitles();

    explicit Workspace(std::unique_ptr<Document> document);
    ~Workspace() override;

    Document& document() const { return *document_; }
    void showPage(int index);
    /// Offers the figures that are on screen and up to date.
    void exportFigure();

    void present(bool coded = false);

private:
    std::unique_ptr<Document> document_;
    Text* title_;
    Tabs* tabs_;
    QWidget* notices_;
    QStackedWidget* stack_;
    std::vector<QWidget*> pages_; ///< each is built when it is first shown
};

} // namespace midcourse
