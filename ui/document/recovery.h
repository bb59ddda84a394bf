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

    /// Says whether the copy could be written. `path` and `digest` are those of the trial's own file.
    bool keep(const Trial& trial, const QString& path, const std::string& digest);
    void discard();

    struct Abandoned {
        QString copy;
        QString original;   ///< empty if the trial had never been saved
        std::string digest; ///< of the original, when the copy was made
        QDateTime time;
        Trial trial;

        bool originalIsUnchanged() const;
    };
    /// The copies whose windows no longer run, the newest first.
    static std::vector<Abandoned> abandoned();
    static void remove(const QString& copy);

private:
    QString copy_;
    QLockFile lock_;
};

} // namespace midcourse
