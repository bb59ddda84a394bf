#include "app/command.h"
#include "core/data/dated_data.h"
#include "core/data/proposal.h"
#include "core/files/json_keys.h"
#include "core/report/plain_text.h"
#include "core/report/wording.h"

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
            {"early_events", toJson(record.earlyEvents.empty() ? Size::filled(arms) : record.earlyEvents)},
            {"entered_later", record.enteredLater},
            {"filtered_out", record.filteredOut}};
}

int importFromTable(Invocation& call) {
    const bool saved = !call.has("dry-run");
    Trial before = saved ? call.editTrial() : call.loadTrial();
    const std::size_t index = call.endpoint(before);
    const Destination destination{call.look(before), call.has("label") ? call.text("label").toStdString() : "",
                                  call.has("replace")};
    const auto cutOff = cutOffOf(call);
    const std::string encoding = before.endpoints[index].source.value_or(Source()).encoding;
    const ImportProposal proposal =
        proposeImport(readTable(call.argument(1), encoding), std::move(before), index, cutOff, destination);
    const Trial& trial = *proposal.trial;
    const std::string& endpoint = trial.endpoints[index].name;
    if (saved)
        call.saveTrial(trial);

    call.print(
        [&] {
            Json json{{"endpoint", endpoint}, {"look", proposal.look + 1}, {"saved", saved}};
            json.update(accountingJson(*trial.looks[proposal.look].find(endpoint), trial.arms.size()));
            json["notes"] = proposal.accounting.notes;
            json["cautions"] = proposal.cautions;
            return json;
        },
        [&] {
            std::string text = sectionText(proposal.accounting) + "\n";
            for (const std::string& caution : proposal.cautions)
                text += "Caution: " + printable(caution) + "\n";
            return text +
                   printable((saved ? "Added " : "Would add ") + inQuotes(endpoint) + " to " +
                             lookTitle(trial, proposal.look) + (saved ? "." : ". Nothing was saved.")) +
                   "\n";
        });
    return 0;
}

} // namespace

std::vector<Command> importCommands() {
    return {{"import",
             "Add a look from a table with a row per patient",
             {"FILE", "TABLE"},
             {{"cut-off", "Take the data as they stood on this day, written year-month-day.", "DATE"},
              {"label", "The name of the look.", "TEXT"},
              {"look", "Add the endpoint's data to this look, from 1, in place of a new one.", "K"},
              {"replace", "With --look, overwrite the endpoint's data there."},
              {"dry-run", "Account for the rows, and save nothing."},
              endpointOption(),
              reasonOption()},
             importFromTable}};
}

} // namespace midcourse
