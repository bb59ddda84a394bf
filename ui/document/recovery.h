#pragma once

#include "core/trial/trial.h"

#include <QDateTime>
#include <QLockFile>

namespace midcourse {

/// A copy of one window's unsaved work, in the user's own data folder. It outlives only a crash.
class Recovery {
public:
    Recovery();
    ~Recovery();
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;

    /// Says whether the copy could be written.
    bool keep(const Trial& trial, const QString& path);
    void discard();

    struct Abandoned {
        QString copy;
        QString original; ///< empty if the trial had never been saved
        QDateTime time;
        Trial trial;
    };
    /// The copies whose windows no longer run.
    static std::vector<Abandoned> abandoned();
    static void remove(const QString& copy);

private:
    QString copy_;
    QLockFile lock_;
};

} // namespace midcourse
