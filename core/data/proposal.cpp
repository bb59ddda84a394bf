#include "core/data/proposal.h"

#include "core/conduct/watched_events.h"
#include "core/data/conduct_cut.h"
#include "core/data/kept_rows.h"
#include "core/model/validation.h"
#include "core/report/import/accounting.h"
#include "core/report/wording.h"
#include "core/trial/source_check.h"

namespace midcourse {
namespace {

bool namesTable(const Endpoint& endpoint) {
    return endpoint.source && !endpoint.source->table.empty();
}

/// Does `work`, and makes any refusal say whose source it is about, where there is more than one.
template <class Work>
auto forSource(const Trial& trial, TableOwner owner, const Work& work) {
    try {
        return work();
    } catch (const Refusal& refusal) {
        std::vector<Problem> problems = refusal.problems();
        const Endpoint* whose = owner.kind == TableOwner::OfEndpoint ? &trial.endpoints[owner.endpoint] : nullptr;
        const bool ofEvents = owner.kind == TableOwner::OfAdverseEvents;
        for (Problem& problem : problems) {
            for (std::string* text : {&problem.field, &problem.constraint})
                if (!whose)
                    *text = QString::fromStdString(*text)
                                .replace("source.", ofEvents ? "adverse_events." : "subjects.")
                                .toStdString();
            if (!whose)
                problem.field = "in " + (ofEvents ? trial.adverseEvents->source : trial.subjects->source).table + ": " +
                                problem.field;
            else if (namesTable(*whose))
                problem.field = "in " + whose->source->table + ", for " + inQuotes(whose->name) + ": " + problem.field;
        }
        const auto* open = dynamic_cast<const OpenQuestion*>(&refusal);
        throw SourceFault(std::move(problems), owner, open ? std::optional(open->question()) : std::nullopt);
    }
}

void requireSound(void (*check)(const Trial&, const Checker&), const Trial& trial) {
    std::vector<Problem> problems;
    check(trial, Checker(problems, FieldPath("source")));
    if (!problems.empty())
        throw Refusal(std::move(problems));
}

ConductRecord readConduct(const Tables& tables, const Trial& trial, const SubjectTable& subjects,
                          std::optional<Day> cutOff, Remarks& remarks) {
    ConductCut cut(subjects, cutOff);
    if (trial.adverseEvents)
        remarks = forSource(trial, {TableOwner::OfAdverseEvents}, [&] {
            requireSound(checkAdverseEvents, trial);
            const Source& source = trial.adverseEvents->source;
            return cut.readAdverseEvents(tables.open(source.table, source.encoding), *trial.adverseEvents);
        });
    return std::move(cut).take();
}

void requireNewCut(const Trial& trial, const Endpoint& endpoint, const ImportRecord& record) {
    for (std::size_t look = 0; look < trial.looks.size(); ++look)
        if (const Data* data = trial.looks[look].find(endpoint.name);
            data && data->imported && isSameCut(*data->imported, record))
            throw Refusal(record.file, "",
                          "has already been read for " + inQuotes(endpoint.name) + ", with " +
                              (record.cutOff.empty() ? "no" : "the same") + " cut-off, into " +
                              lookTitle(trial, look, false) +
                              ". A new look needs a newer file or another cut-off; --look " + std::to_string(look + 1) +
                              " --replace reads this one again");
}

} // namespace

std::vector<std::size_t> endpointsToRead(const Trial& trial, const Tables& tables, std::optional<std::size_t> chosen) {
    std::vector<std::size_t> named;
    bool given = trial.subjects && tables.has(trial.subjects->source.table);
    for (std::size_t i = 0; i < trial.endpoints.size(); ++i)
        if (namesTable(trial.endpoints[i])) {
            named.push_back(i);
            given = given || tables.has(trial.endpoints[i].source->table);
        }
    const std::size_t one = chosen.value_or(0);
    const bool alone = !namesTable(trial.endpoints[one]) && (chosen || (!given && tables.names().size() == 1));
    if (named.empty() && given && !chosen && (!trial.endpoints.front().source || tables.names().size() > 1))
        return {};
    return named.empty() || alone ? std::vector{one} : named;
}

ImportProposal proposeImport(const Tables& tables, Trial trial, const std::vector<std::size_t>& endpoints,
                             std::optional<Day> cutOff, const Destination& destination) {
    ImportProposal proposal{.look = destination.look.value_or(trial.looks.size())};
    Look& look = destination.look ? trial.looks.at(proposal.look) : trial.looks.emplace_back();
    std::size_t replaced = 0;
    bool joins = endpoints.empty() && trial.subjects;
    for (const std::size_t index : endpoints) {
        const Endpoint& endpoint = trial.endpoints.at(index);
        forSource(trial, {TableOwner::OfEndpoint, index}, [&] { requireUsable(trial, endpoint, cutOff.has_value()); });
        joins = joins || subjectsOf(trial, *endpoint.source);
        replaced += look.data.count(endpoint.name);
        if (replaced > 0 && !destination.replace)
            throw Refusal("--look", std::to_string(proposal.look + 1),
                          "that look already has data of " + inQuotes(endpoint.name) + "; --replace overwrites them");
    }
    if (joins && look.conduct && !destination.replace)
        throw Refusal("--look", std::to_string(proposal.look + 1),
                      "that look already has its subjects; --replace overwrites them");
    if (cutOff && (look.date.empty() || replaced == look.data.size()))
        look.date = isoDate(*cutOff);
    if (!destination.label.empty())
        look.label = destination.label;

    std::optional<SubjectTable> subjects;
    if (joins)
        proposal.subjects = forSource(trial, {TableOwner::OfSubjects}, [&] {
            requireSound(checkSubjects, trial);
            const Source& source = trial.subjects->source;
            return subjects.emplace(tables.open(source.table, source.encoding), trial, cutOff).remarks();
        });
    for (const std::size_t index : endpoints) {
        const Endpoint& endpoint = trial.endpoints[index];
        const Source& source = *endpoint.source;
        DataCut cut = forSource(trial, {TableOwner::OfEndpoint, index}, [&] {
            return cutData(tables.open(source.table, source.encoding), trial, endpoint, cutOff,
                           subjectsOf(trial, source) ? &*subjects : nullptr);
        });
        if (!destination.look)
            requireNewCut(trial, endpoint, *cut.data.imported);
        if (const Data* old = look.find(endpoint.name))
            cut.data.planned = old->planned;
        look.data[endpoint.name] = std::move(cut.data);
        proposal.endpoints.push_back({{std::move(cut.notes), std::move(cut.cautions)},
                                      index,
                                      std::move(cut.question),
                                      std::move(cut.identifiers)});
    }
    if (subjects) {
        ConductRecord conduct = readConduct(tables, trial, *subjects, cutOff, proposal.adverseEvents);
        if (conduct.patients.arm.empty())
            throw Refusal("the cut-off", conduct.cutOff, "every patient entered after it");
        if (const auto same = std::ranges::find(trial.looks, conduct, &Look::conduct);
            endpoints.empty() && !destination.look && same != trial.looks.end())
            throw Refusal(conduct.file, "",
                          "has already been read, with the same cut-off, into " +
                              lookTitle(trial, same - trial.looks.begin(), false));
        look.conduct = std::move(conduct);
        proposal.readConduct = true;
        std::ranges::move(countWatchedEvents(trial, proposal.look),
                          std::back_inserter(proposal.adverseEvents.cautions));
    }
    requireValid(trial);
    for (ImportProposal::Read& read : proposal.endpoints)
        std::ranges::move(cautionsAt(trial, trial.endpoints[read.endpoint], proposal.look),
                          std::back_inserter(read.cautions));
    proposal.trial = std::make_shared<const Trial>(std::move(trial));
    return proposal;
}

} // namespace midcourse
