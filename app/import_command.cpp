#include "app/command.h"
#include "core/data/comparison.h"
#include "core/data/kept_rows.h"
#include "core/data/log_looks.h"
#include "core/data/whole_mapping.h"
#include "core/files/conduct_json.h"
#include "core/files/disk.h"
#include "core/files/json_keys.h"
#include "core/files/record.h"
#include "core/report/conduct/conduct_study.h"
#include "core/report/import/cut_changes.h"
#include "core/report/import/cut_csv.h"
#include "core/report/import/review.h"
#include "core/report/meeting/shown_look.h"
#include "core/report/plain_text.h"
#include "core/report/wording.h"

#include <QFileInfo>

namespace midcourse {
namespace {

std::optional<Day> cutOffOf(const Invocation& call) {
    if (!call.has("cut-off"))
        return std::nullopt;
    const std::string text = call.text("cut-off").toStdString();
    if (!dayOf(text))
        throw Refusal("--cut-off", text, "must be a date written as year-month-day, such as 2026-03-02");
    return dayOf(text);
}

Json accountingJson(const Data& data, std::size_t arms) {
    const Headcount count(data, arms);
    const ImportRecord& record = *data.imported;
    return {{"file", record.file},
            {"sha256", record.sha256},
            {"cut_off", record.cutOff.empty() ? Json() : Json(record.cutOff)},
            {"rows", record.rows},
            {"analysed", toJson(count.analysed)},
            {"events", toJson(count.events)},
            {"pending", toJson(count.pending)},
            {"lost", toJson(count.lost)},
            {"early_events", toJson(record.earlyEvents.empty() ? PerArm<int>::filled(arms) : record.earlyEvents)},
            {"entered_later", record.enteredLater},
            {"filtered_out", record.filteredOut},
            {"without_row", record.withoutRow},
            {"other_arms", record.otherArms}};
}

Json changesJson(const Trial& trial, const Endpoint& endpoint, std::size_t look) {
    const auto before = lookBefore(trial, endpoint, look);
    const auto comparison = before ? compareCuts(trial, endpoint, *trial.looks[*before].find(endpoint.name),
                                                 *trial.looks[look].find(endpoint.name))
                                   : std::nullopt;
    if (!comparison)
        return {};
    const std::size_t arms = trial.arms.size();
    Json json{{"since_look", *before + 1}};
    for (const auto& kind : {std::pair("new", Change::Added), std::pair("followed_longer", Change::FollowedLonger),
                             std::pair("revised", Change::Revised), std::pair("removed", Change::Removed)})
        json[kind.first] =
            toJson(comparison->count(arms, [&](const auto& pair) { return pair.change == kind.second; }));
    json["vanished"] =
        toJson(comparison->count(arms, [&](const auto& pair) { return pair.vanished(*kindOf(endpoint)); }));
    return json;
}

constexpr const char* howToAnswer = "Give --censored followed or --censored ended, which the trial keeps as "
                                    "source.censored, or map the ends of follow-up in subjects.ended.";

void answerCensored(const Invocation& call, const std::vector<std::size_t>& endpoints, Trial& trial) {
    const std::string given = call.text("censored").toStdString();
    const auto censored = fromSpelling<Censored>(given);
    if (!censored)
        throw Refusal("--censored", given, "must be followed or ended");
    bool applies = false;
    for (const std::size_t index : endpoints)
        if (Endpoint& endpoint = trial.endpoints[index];
            endpoint.source && kindOf(endpoint) == OutcomeKind::TimeToEvent) {
            endpoint.source->censored = censored;
            applies = true;
        }
    if (!applies)
        throw Refusal("--censored", given, "applies only to a time to an event");
}

/// Who is still followed decides every prediction and when the trial has ended. Without a plan there is neither.
void requireAnswers(const ImportProposal& proposal) {
    for (const ImportProposal::Read& read : proposal.endpoints)
        if (const Endpoint& endpoint = proposal.trial->endpoints[read.endpoint];
            read.question && !endpoint.plan.empty())
            throw Refusal("for " + inQuotes(endpoint.name) + ":", "", read.question->words + " " + howToAnswer);
}

/// With the questions that the import did not wait for, and how to answer them.
std::vector<std::string> cautionsOf(const ImportProposal& proposal) {
    std::vector<std::string> cautions = vanishedResults(*proposal.trial, proposal.look);
    std::ranges::move(allCautions(proposal), std::back_inserter(cautions));
    if (std::ranges::any_of(proposal.endpoints, [](const auto& read) { return read.question.has_value(); }))
        cautions.emplace_back(howToAnswer);
    return cautions;
}

Json proposalJson(const ImportProposal& proposal, bool saved) {
    const Trial& trial = *proposal.trial;
    Json all{{"look", proposal.look + 1}, {"saved", saved}, {"endpoints", Json::array()}};
    for (const ImportProposal::Read& read : proposal.endpoints) {
        const Endpoint& endpoint = trial.endpoints[read.endpoint];
        Json json{{"endpoint", endpoint.name}, {"look", proposal.look + 1}, {"saved", saved}};
        json.update(accountingJson(*trial.looks[proposal.look].find(endpoint.name), trial.arms.size()));
        json["changes"] = changesJson(trial, endpoint, proposal.look);
        json["notes"] = accountingOf(proposal, read).notes;
        all["endpoints"].push_back(std::move(json));
    }
    Json json = proposal.endpoints.size() == 1 ? all["endpoints"].front() : all;
    json["cautions"] = cautionsOf(proposal);
    return json;
}

std::string proposalText(const ImportProposal& proposal, bool saved) {
    std::string text;
    std::vector<std::string> names;
    for (const Section& section : reviewSections(proposal))
        text += sectionText(section) + "\n";
    names.reserve(proposal.endpoints.size());
    for (const ImportProposal::Read& read : proposal.endpoints)
        names.push_back(inQuotes(proposal.trial->endpoints[read.endpoint].name));
    for (const std::string& caution : cautionsOf(proposal))
        text += "Caution: " + printable(caution) + "\n";
    if (proposal.readConduct && (proposal.trial->adverseEvents || names.empty()))
        names.emplace_back(proposal.trial->adverseEvents ? "the adverse events" : "the patients");
    return text +
           printable((saved ? "Added " : "Would add ") + listText(names) + " to " +
                     lookTitle(*proposal.trial, proposal.look) + (saved ? "." : ". Nothing was saved.")) +
           "\n";
}

/// A table that a cut is read from, or the trial, must not be lost to a slip of the hand.
void writeCsv(const Invocation& call, const char* option, const std::string& csv) {
    const QString path = call.text(option);
    const QString target = canonicalPath(path);
    for (const QString& given : call.argumentsFrom(0))
        if (target == canonicalPath(given) || QFileInfo(target).path() == canonicalPath(given))
            throw Refusal(std::string("--") + option, path.toStdString(),
                          "must be apart from the files and folders that are read");
    writeFile(path, csv);
}

int proposeMapping(Invocation& call) {
    const Trial trial = withSuggestedMapping(Tables(call.argumentsFrom(1)), call.loadTrial());
    Json json{{"subjects", toJson(trial.subjects)},
              {"adverse_events", toJson(trial.adverseEvents)},
              {"endpoints", Json::array()}};
    for (const Endpoint& endpoint : trial.endpoints)
        json["endpoints"].push_back({{"name", endpoint.name}, {"source", toJson(endpoint.source)}});
    call.print([&] { return json; }, [&] { return jsonText(json); });
    return 0;
}

int importTables(Invocation& call) {
    if (call.has("propose"))
        return proposeMapping(call);
    const bool saved = !call.has("dry-run");
    Trial before = saved ? call.editTrial() : call.loadTrial();
    auto tables = std::make_unique<const Tables>(call.argumentsFrom(1));
    const auto endpoints =
        endpointsToRead(before, *tables, call.has("endpoint") ? std::optional(call.endpoint(before)) : std::nullopt);
    const Destination destination{call.look(before), call.has("label") ? call.text("label").toStdString() : "",
                                  call.has("replace")};
    if (call.has("censored"))
        answerCensored(call, endpoints, before);
    const ImportProposal proposal = proposeImport(*tables, std::move(before), endpoints, cutOffOf(call), destination);
    if (saved)
        requireAnswers(proposal);
    if (call.has("csv"))
        writeCsv(call, "csv", proposalCsv(proposal));
    // Saving a large trial needs their memory.
    tables.reset();
    if (saved)
        call.saveTrial(*proposal.trial);
    call.print([&] { return proposalJson(proposal, saved); }, [&] { return proposalText(proposal, saved); });
    return 0;
}

int formLooks(Invocation& call) {
    const Day today = *dayOf(stampNow().date());
    const LogProposal proposal = proposeLooks(call.editTrial(), today, call.has("now"));
    call.saveTrial(proposal.trial);
    std::vector<std::size_t> looks;
    for (std::size_t look = proposal.firstFormed; look < proposal.trial.looks.size(); ++look)
        looks.push_back(look + 1);
    call.print([&] { return Json{{"looks", looks}, {"notes", proposal.sentences}}; },
               [&] { return sectionText({.title = "The patient log", .sentences = proposal.sentences}); });
    return 0;
}

int printConduct(Invocation& call) {
    const Trial today = call.loadTrial();
    const auto locked =
        lockedTrialToShow(today, call.look(today), call.has("revised") ? LookView::Revised : LookView::AsLocked);
    const Trial& trial = locked ? *locked : today;
    const auto conduct = conductAt(trial, call.look(today));
    if (!conduct)
        throw Refusal("the trial", "",
                      "has no table of patients up to that look: import one, with subjects and adverse_events mapped");
    call.print([&] { return conductJson(*conduct); },
               [&] {
                   const ConductStudy study(trial, call.look(today));
                   std::string text;
                   for (std::size_t topic = 0; topic < conductTitles.size(); ++topic)
                       for (const Section& section : study.sections(static_cast<ConductTopic>(topic)))
                           if (section.table || !section.sentences.empty())
                               text += sectionText(section) + "\n";
                   return text;
               });
    return 0;
}

int writePatients(Invocation& call) {
    const Trial trial = call.loadTrial();
    if (trial.looks.empty())
        throw Refusal("the trial", "", "has no looks");
    writeCsv(call, "output", cutCsv(trial, call.look(trial).value_or(trial.looks.size() - 1)));
    const std::string path = call.text("output").toStdString();
    call.print([&] { return Json{{"written", path}}; }, [&] { return printable("Wrote " + path) + "\n"; });
    return 0;
}

} // namespace

std::vector<Command> importCommands() {
    return {{"import",
             "Add a look from tables of patients, or a folder of them",
             {"FILE", "TABLE..."},
             {{"cut-off", "Take the data as they stood on this day, written year-month-day.", "DATE"},
              {"censored", "Whether patients last seen without the event are still followed, or have ended.",
               "followed|ended"},
              {"label", "The name of the look.", "TEXT"},
              {"look", "Add the data to this look, from 1, in place of a new one.", "K"},
              {"replace", "With --look, overwrite the data there."},
              {"dry-run", "Show what would be read, and leave the trial as it is."},
              {"csv", "Also write each patient as analysed, with their identifier, to this file.", "OUT"},
              {"propose", "Print a mapping for these tables, to check and copy into the trial, and read nothing."},
              endpointOption(),
              reasonOption()},
             importTables},
            {"conduct",
             "Adverse events, enrolment, baseline and disposition, by arm",
             {"FILE"},
             {lookOption(), {"revised", "A locked look with later corrections, in place of as it was locked."}},
             printConduct},
            {"log",
             "Add the looks that the trial's patient log has reached",
             {"FILE"},
             {{"now", "Also add a look with every patient so far."}, reasonOption()},
             formLooks},
            {"patients",
             "Write the patients of an imported look as CSV",
             {"FILE"},
             {{{"o", "output"}, "The file to write.", "OUT"}, lookOption()},
             writePatients}};
}

} // namespace midcourse
