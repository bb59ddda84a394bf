#pragma once

#include "ui/document/recovery.h"

#include <QWidget>

#include <functional>

namespace midcourse {

struct StartActions {
    std::function<void()> newTrial;
    std::function<void()> namedDesign;
    std::function<void(const QString&)> open; ///< an empty path asks for one
    std::function<void(const Recovery::Abandoned&)> recover;
};

/// A new trial, recent files, work left by a crash, and the examples.
QWidget* startPage(const StartActions& actions);

QStringList recentFiles();
void rememberFile(const QString& path);

} // namespace midcourse
