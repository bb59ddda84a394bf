#pragma once

#include <QTabBar>

namespace midcourse {

/// Flat tabs with a line under the current one.
class Tabs : public QTabBar {
public:
    Tabs(const QString& name, const QStringList& titles);
    void setTitles(const QStringList& titles);

protected:
    QSize tabSizeHint(int index) const override;
    void paintEvent(QPaintEvent* event) override;
};

} // namespace midcourse
