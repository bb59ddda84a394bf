#include "core/data/proposal.h"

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
auto forSource(const Trial& trial, std::optional<std::size_t> endpoint, const Work& work) {
    try {
        return work();
    } catch (const Refusal& refusal) {
        std::vector<Problem> problems = refusal.problems();
        const Endpoint* whose = endpoint ? &trial.endpoints[*endpoint] : nullptr;
        for (Problem& problem : problems) {
            for (std::string* text : {&problem.field, &problem.constraint})
                *text = whose ? *text : QString::fromStdString(*text).replace("source.", "subjects.").toStdString();
            if (!whose)
                problem.field = "in " + trial.subjects->source.table + ": " + problem.field;
            else if (namesTable(*whose))
                problem.field = "in " + whose->source->table + ", for " + inQuotes(whose->name) + ": " + problem.field;
        }
        const auto* open = dynamic_cast<const OpenQuestion*>(&refusal);
        throw SourceFault(std::move(problems), endpoint, open ? std::optional(open->question()) : std::nullopt);
    }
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
    return named.empty() || alone ? std::vector{one} : named;
}

ImportProposal proposeImport(const Tables& tables, Trial trial, const std::vector<std::size_t>& endpoints,
                             std::optional<Day> cutOff, const Destination& destination) {
    ImportProposal proposal{.look = destination.look.value_or(trial.looks.size())};
    Look& look = destination.look ? trial.looks.at(proposal.look) : trial.looks.emplace_back();
    std::size_t replaced = 0;
    bool joins = false;
    for (const std::size_t index : endpoints) {
        const Endpoint& endpoint = trial.endpoints.at(index);
        forSource(trial, index, [&] { requireUsable(trial, endpoint, cutOff.has_value()); });
        joins = joins || subjectsOf(trial, *endpoint.source);
        replaced += look.data.count(endpoint.name);
        if (replaced > 0 && !destination.replace)
            throw Refusal("--look", std::to_string(proposal.look + 1),
                          "that look already has data of " + inQuotes(endpoint.name) + "; --replace overwrites them");
    }
    if (cutOff && (look.date.empty() || replaced == look.data.size()))
        look.date = isoDate(*cutOff);
    if (!destination.label.empty())
        look.label = destination.label;

    std::optional<SubjectTable> subjects;
    if (joins)
        proposal.subjects = forSource(trial, std::nullopt, [&] {
            std::vector<Problem> problems;
            checkSubjects(trial, Checker(problems, FieldPath("source")));
            if (!problems.empty())
                throw Refusal(std::move(problems));
            const Source& source = trial.subjects->source;
            return subjects.emplace(tables.open(source.table, source.encoding), trial, cutOff).remarks();
        });
    for (const std::size_t index : endpoints) {
        const Endpoint& endpoint = trial.endpoints[index];
        const Source& source = *endpoint.source;
        DataCut cut = forSource(trial, index, [&] {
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
    requireValid(trial);
    for (ImportProposal::Read& read : proposal.endpoints)
        std::ranges::move(cautionsAt(trial, trial.endpoints[read.endpoint], proposal.look),
                          std::back_inserter(read.cautions));
    proposal.trial = std::make_shared<const Trial>(std::move(trial));
    return proposal;
}

} // namespace midcourse
