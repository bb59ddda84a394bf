#include "core/report/import/review.h"

#include "core/conduct/incidence.h"
#include "core/data/kept_rows.h"
#include "core/model/family.h"
#include "core/report/conduct/arm_columns.h"
#include "core/report/conduct/course_sections.h"
#include "core/report/import/accounting.h"
#include "core/report/import/cut_changes.h"
#include "core/report/import/cut_csv.h"
#include "core/report/import/numbers_read.h"

namespace midcourse {
namespace {

Section conductReadSection(const ImportProposal& proposal) {
    const Conduct conduct = *conductAt(*proposal.trial, proposal.look);
    Section section{
        .title = "The patients", .table = Table{{""}, {{"Entered"}}}, .notes = proposal.adverseEvents.notes};
    section.table->header.insert(section.table->header.end(), conduct.arms.begin(), conduct.arms.end());
    std::ranges::transform(conduct.enrolled, std::back_inserter(section.table->rows.back()), groupedText);
    if (!conduct.record->adverseEvents)
        return section;
    section.title = "The patients and their adverse events";
    section.sentences = {eventRowsSentence(conduct)};
    addShares(section.table->rows.emplace_back(1, "With any adverse event"), conduct,
              incidenceOf(conduct, {}).affected);
    if (!conduct.record->adverseEvents->gravity.empty())
        addShares(section.table->rows.emplace_back(1, "With a serious one"), conduct,
                  incidenceOf(conduct, {.serious = true}).affected);
    return section;
}

Section everyEndpointSection(const ImportProposal& proposal) {
    const Trial& trial = *proposal.trial;
    Table table{{"Analysed"}};
    table.header.insert(table.header.end(), trial.arms.begin(), trial.arms.end());
    for (const ImportProposal::Read& read : proposal.endpoints) {
        const Endpoint& endpoint = trial.endpoints[read.endpoint];
        const Headcount count(*trial.looks[proposal.look].find(endpoint.name), trial.arms.size());
        auto& row = table.rows.emplace_back(1, Cell(endpoint.name));
        for (std::size_t arm = 0; arm < trial.arms.size(); ++arm)
            row.emplace_back((hasEvents(*kindOf(endpoint)) ? countText(count.events[arm], "event") + " in " : "") +
                             countText(count.analysed[arm], "patient"));
    }
    return {.title = "What this cut gives", .table = table};
}

} // namespace

Section accountingOf(const ImportProposal& proposal, const ImportProposal::Read& read) {
    const Endpoint& endpoint = proposal.trial->endpoints[read.endpoint];
    const Data& data = *proposal.trial->looks[proposal.look].find(endpoint.name);
    Section section = accountingSection(*proposal.trial, endpoint, data);
    std::vector<std::string> notes = read.notes;
    for (const std::string& note : proposal.subjects.notes)
        if (!data.imported->subjectsFile.empty())
            notes.push_back(data.imported->subjectsFile + ": " + note);
    section.notes.insert(section.notes.begin(), notes.begin(), notes.end());
    return section;
}

std::vector<Section> reviewSections(const ImportProposal& proposal) {
    const Trial& trial = *proposal.trial;
    const bool several = proposal.endpoints.size() > 1;
    std::vector<Section> sections;
    if (several)
        sections.push_back(everyEndpointSection(proposal));
    if (proposal.readConduct && (trial.adverseEvents || proposal.endpoints.empty()))
        sections.push_back(conductReadSection(proposal));
    for (const ImportProposal::Read& read : proposal.endpoints) {
        const Endpoint& endpoint = trial.endpoints[read.endpoint];
        const Data& data = *trial.looks[proposal.look].find(endpoint.name);
        for (auto& section : std::array{cutChangesSection(*makeModel(trial, endpoint), proposal.look),
                                        std::optional(accountingOf(proposal, read)), numbersReadSection(data)})
            if (section) {
                section->title.insert(0, several ? endpoint.name + ": " : "");
                sections.push_back(std::move(*section));
            }
    }
    return sections;
}

std::vector<std::string> allCautions(const ImportProposal& proposal) {
    const Trial& trial = *proposal.trial;
    std::vector<std::string> cautions;
    cautions.reserve(proposal.subjects.cautions.size());
    for (const std::string& caution : proposal.subjects.cautions)
        cautions.push_back(trial.subjects->source.table + ": " + caution);
    for (const std::string& caution : proposal.adverseEvents.cautions)
        cautions.push_back(trial.adverseEvents->source.table + ": " + caution);
    for (const ImportProposal::Read& read : proposal.endpoints)
        for (const std::string& caution : read.cautions)
            cautions.push_back((proposal.endpoints.size() > 1 ? trial.endpoints[read.endpoint].name + ": " : "") +
                               caution);
    for (const Endpoint& endpoint : trial.endpoints)
        if (proposal.endpoints.size() > 1 && !trial.looks[proposal.look].find(endpoint.name))
            cautions.push_back(inQuotes(endpoint.name) +
                               " is not read from these tables, so this look has no data of it.");
    return cautions;
}

std::string proposalCsv(const ImportProposal& proposal) {
    Identifiers identifiers;
    for (const ImportProposal::Read& read : proposal.endpoints)
        identifiers[proposal.trial->endpoints[read.endpoint].name] = read.identifiers;
    return cutCsv(*proposal.trial, proposal.look, identifiers);
}

} // namespace midcourse
