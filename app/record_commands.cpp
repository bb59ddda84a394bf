#include "app/command.h"
#include "core/files/record.h"
#include "core/report/meeting/record_sections.h"
#include "core/report/plain_text.h"
#include "core/report/wording.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

std::size_t lookToRecord(const Invocation& call, const Trial& trial) {
    if (trial.looks.empty())
        throw Refusal("looks", "", "needs at least one look");
    return call.look(trial).value_or(trial.looks.size() - 1);
}

/// Locks the look and those before it, and gives the numbers, from 1, of those that were not locked already.
std::vector<std::size_t> lockThrough(Trial& trial, std::size_t last, const Stamp& stamp) {
    std::vector<std::size_t> numbers;
    for (std::size_t look = 0; look <= last; ++look)
        if (!trial.looks[look].locked)
            numbers.push_back(look + 1);
    lockLooks(trial, last, stamp, QCoreApplication::applicationVersion().toStdString());
    return numbers;
}

std::string locksText(const Trial& trial, const std::vector<std::size_t>& numbers) {
    std::string text;
    for (const std::size_t number : numbers)
        text += printable("Locked " + inQuotes(lookTitle(trial, number - 1, false)) +
                          " with the advice: " + trial.looks[number - 1].locked->advice + ".") +
                "\n";
    return text;
}

void printEntries(const Invocation& call, const Trial& trial, Json json, const std::string& text) {
    json["record_digest"] = trial.record.digest;
    call.print([&] { return json; },
               [&] { return text + "The record’s digest is " + printable(trial.record.digest) + ".\n"; });
}

int lock(Invocation& call) {
    Trial trial = call.editTrial();
    const std::size_t look = lookToRecord(call, trial);
    const Stamp stamp = call.stamp();
    const bool revised = unrecorded(trial).any();
    recordChanges(trial, stamp, call.reason());
    const auto locked = lockThrough(trial, look, stamp);
    if (revised || !locked.empty())
        call.saveTrial(trial);
    std::string text = revised ? "Recorded what had changed since the last lock, with its reason.\n" : "";
    text += locked.empty() ? printable(inQuotes(lookTitle(trial, look, false))) + " is locked already.\n"
                           : locksText(trial, locked);
    printEntries(call, trial, {{"look", look + 1}, {"locked", locked}}, text);
    return 0;
}

int decide(Invocation& call) {
    const std::string to = call.text("to").toStdString();
    const auto resolution = fromSpelling<Resolution>(to);
    if (!resolution)
        throw Refusal("--to", to, "must be continue, modify, stop or stop_enrolment");
    Trial trial = call.editTrial();
    const std::size_t look = lookToRecord(call, trial);
    const Stamp stamp = call.stamp();
    // This also refuses unrecorded changes, which the reason for a decision does not explain.
    const auto locked = lockThrough(trial, look, stamp);
    const auto& standing = trial.looks[look].decision;
    Decision decision{.resolution = *resolution, .minutes = standing ? standing->minutes : "", .reason = call.reason()};
    for (const QString& arm : call.all("close"))
        decision.close.push_back(arm.toStdString());
    if (decision.close.empty() && standing && standing->resolution == *resolution)
        decision.close = standing->close;
    if (call.has("minutes"))
        decision.minutes = call.text("minutes").trimmed().toStdString();
    const bool recorded = recordDecision(trial, look, decision, stamp);
    if (recorded || !locked.empty())
        call.saveTrial(trial);
    printEntries(call, trial, {{"look", look + 1}, {"locked", locked}, {"decision", to}, {"recorded", recorded}},
                 locksText(trial, locked) +
                     printable("The committee’s decision at " + inQuotes(lookTitle(trial, look, false)) +
                               (recorded ? " is recorded: " : " was recorded already: ") + decisionText(decision)) +
                     ".\n");
    return 0;
}

} // namespace

std::vector<Command> recordCommands() {
    const QCommandLineOption by{"by", "Who makes the entry, in place of the user’s name on this computer.", "NAME"};
    return {{"lock", "Lock a look, and those before it", {"FILE"}, {lookOption(), by, reasonOption()}, lock},
            {"decide",
             "Record the committee's decision at a look, locking it first",
             {"FILE"},
             {{"to", "The decision: continue, modify, stop or stop_enrolment.", "WHAT"},
              {"close", "Close this arm; may be repeated.", "ARM"},
              {"minutes", "The minutes of the meeting.", "TEXT"},
              {"reason", "Why, if this changes a decision or its minutes.", "TEXT"},
              lookOption(),
              by},
             decide}};
}

} // namespace midcourse
