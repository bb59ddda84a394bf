#pragma once

#include "core/decision/protocol.h"
#include "core/files/audit.h"
#include "core/files/claim.h"
#include "core/files/json_value.h"

#include <QCommandLineParser>

#include <chrono>
#include <functional>

namespace midcourse {

/// One run of a command. Whatever is wrong with its arguments is thrown as a Refusal that names the option.
class Invocation {
public:
    explicit Invocation(const QCommandLineParser& parser) : parser_(parser) {}

    /// From 0: for most commands, the trial file.
    QString argument(int index) const { return parser_.positionalArguments().at(index); }
    QStringList argumentsFrom(int index) const { return parser_.positionalArguments().mid(index); }
    bool has(const char* option) const { return parser_.isSet(option); }
    QString text(const char* option) const;
    double number(const char* option) const;
    int count(const char* option) const;
    /// Every use of an option that gives a true value.
    std::vector<Truth> truths(const char* option, const Model& model) const;
    QStringList all(const char* option) const { return parser_.values(option); }

    /// Loads the trial file, reports what was changed in its record by hand, and starts the clock of --timing.
    Trial loadTrial();
    /// Recomputes the locked looks too. What is found goes to standard error, and into the JSON.
    const Audit& audit(const Trial& trial);
    /// The SHA-256 of the file that was loaded.
    std::string trialDigest() const;
    /// Loads the trial file to change it. No window or other command can do so until this command ends.
    Trial editTrial() { return editTrial(argument(0)); }
    /// The same, to be saved as `output`. Another file of that name is overwritten only with --replace, or if it holds
    /// this trial with other thresholds.
    Trial editTrial(const QString& output);
    /// The trial of --from, or else `blank`, to be saved as -o if that is given.
    Trial beginTrial(Trial blank);
    /// Saves what editTrial() gave. A change to what is locked needs --reason, and is recorded with it.
    void saveTrial(Trial trial);
    /// That of --reason, or empty.
    std::string reason() const;
    /// Now, by the person of --by or else the user.
    Stamp stamp() const;
    /// That of --endpoint, or else the primary one.
    std::size_t endpoint(const Trial& trial) const;
    /// That of --arm, which is one that is judged.
    std::optional<std::size_t> arm(const Trial& trial) const;
    /// That of --look, from 0.
    std::optional<std::size_t> look(const Trial& trial) const;

    /// Stops the clock, and prints one of the two.
    void print(const std::function<Json()>& json, const std::function<std::string()>& text) const;

private:
    Trial trialIn(QByteArray bytes);
    /// Claims `output`, and gives the trial of the file `input`, or else `blank`.
    Trial editAs(const QString& output, const QString& input, Trial blank = {});
    void report(Audit audit);
    bool givesReason() const { return parser_.optionNames().contains("reason"); }

    const QCommandLineParser& parser_;
    std::optional<FileClaim> claim_;
    QByteArray trialBytes_;
    Audit audit_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Command {
    const char* name;
    const char* summary;
    QStringList arguments;
    QList<QCommandLineOption> options; ///< besides --json, --timing and --help
    int (*run)(Invocation&);           ///< gives the exit status
    bool draws = false;                ///< needs fonts and painting, though no display
};

/// Reports the files that a command wrote, and gives its exit status.
int printWritten(const Invocation& call, const QStringList& paths);

QCommandLineOption endpointOption();
QCommandLineOption armOption();
QCommandLineOption lookOption();
QCommandLineOption reasonOption();
QCommandLineOption actualOption();
/// Add what an amendment of the design did to the chosen endpoint's error, if there was one.
Json withAmendedError(Json output, const Invocation& call, const Trial& trial);
std::string amendedErrorText(const Invocation& call, const Trial& trial);
Looks looksOf(const Invocation& call);

std::vector<Command> monitorCommands();
std::vector<Command> recordCommands();
std::vector<Command> designCommands();
Command namedDesignCommand();
std::vector<Command> importCommands();
Command figureCommand();
std::vector<Command> outputCommands();

} // namespace midcourse
