#pragma once

#include "core/trial/problem.h"
#include "core/trial/trial.h"

#include <QLockFile>

namespace midcourse {

/// The right to change a trial file, which one window or command has at a time, from reading it to writing it.
class FileClaim {
public:
    enum class Claimant { Window, Command };

    /// Claims the file if it is free. A command first waits for its turn among commands, and throws a Refusal if
    /// that does not come.
    FileClaim(const QString& path, Claimant claimant);

    /// Canonical.
    const QString& path() const { return path_; }
    /// Absent if this claim holds the file. Otherwise "in another window", or where else it is in use.
    const std::optional<std::string>& rival() const { return rival_; }
    /// Tries again, and throws a Refusal unless this claim then holds the file.
    void require();
    /// Clears a lock that was left behind, as by a computer that crashed. Throws a Refusal if its holder is seen to
    /// run.
    void takeOver();

    QByteArray read();
    /// The SHA-256 of the file as it was last read or saved.
    const std::string& digest() const { return digest_; }
    /// Throws a Refusal, and changes nothing, if the file is held by another or has changed since it was read.
    void save(const Trial& trial);

private:
    void attempt();
    Refusal refusal(const std::string& why) const;

    QString path_;
    QLockFile turn_; ///< held by commands alone, so that they can wait for each other and not for a window
    QLockFile lock_;
    std::optional<std::string> rival_;
    std::string digest_;
};

} // namespace midcourse
