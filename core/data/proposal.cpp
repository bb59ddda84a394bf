#include "core/data/proposal.h"

#include "core/data/data_cut.h"
#include "core/model/validation.h"
#include "core/report/import/accounting.h"
#include "core/report/numbers.h"

namespace midcourse {

ImportProposal proposeImport(const TableFile& file, Trial trial, std::size_t endpoint, std::optional<Day> cutOff,
                             const Destination& destination) {
    const Endpoint& target = trial.endpoints.at(endpoint);
    const std::size_t index = destination.look.value_or(trial.looks.size());
    Look& look = destination.look ? trial.looks.at(index) : trial.looks.emplace_back();
    const Data* old = look.find(target.name);
    if (old && !destination.replace)
        throw Refusal("--look", std::to_string(index + 1),
                      "that look already has data of " + inQuotes(target.name) + "; --replace overwrites them");

    DataCut cut = cutData(file, trial, target, cutOff);
    Section accounting = accountingSection(trial, target, cut.data);
    accounting.notes.insert(accounting.notes.begin(), cut.notes.begin(), cut.notes.end());
    if (old)
        cut.data.planned = old->planned;
    if (!destination.label.empty())
        look.label = destination.label;
    if (cutOff && (look.date.empty() || (old && look.data.size() == 1)))
        look.date = isoDate(*cutOff);
    look.data[target.name] = std::move(cut.data);
    requireValid(trial);
    std::ranges::move(cautionsAt(trial, target, index), std::back_inserter(cut.cautions));
    return {std::make_shared<const Trial>(std::move(trial)), index, std::move(accounting), std::move(cut.cautions)};
}

} // namespace midcourse
