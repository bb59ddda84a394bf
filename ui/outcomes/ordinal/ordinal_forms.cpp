#include "core/outcomes/ordinal/odds_model.h"
#include "core/report/arms/arm_words.h"
#include "ui/forms/count_grid.h"
#include "ui/outcomes/shared/plan_rows.h"
#include "ui/outcomes/shared/score_priors.h"
#include "ui/outcomes/types.h"

namespace midcourse {
namespace {

Binding<QString> levelNames(std::size_t index) {
    return {[=](const Trial& trial) { return qt(listText(levelsOf(trial.endpoints[index]), "; ", "; ")); },
            [=](Trial& trial, const QString& text) {
                std::vector<std::string> names;
                for (const QString& name : text.split(';'))
                    if (!name.trimmed().isEmpty())
                        names.push_back(name.trimmed().toStdString());
                if (names.size() < 2 || names.size() > limits::levels)
                    throw Unreadable("name from 2 to " + std::to_string(limits::levels) +
                                     ", with semicolons between them");
                auto& plan = partOf<OrdinalPlan>(trial.endpoints[index]);
                if (auto& shares = plan.planningShares;
                    !shares.empty() && std::ranges::count(shares, shares.front()) == std::ssize(shares))
                    shares.resize(names.size(), shares.front());
                plan.levels = std::move(names);
            }};
}

void scaleRows(Form& form, QFormLayout& rows, std::size_t index) {
    const auto addList = [&](const QString& label, Entry* field, const QString& hint) {
        field->setMaximumWidth(QWIDGETSIZE_MAX);
        field->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        rows.addRow(label, field);
        rows.addRow("", new Text(hint, Text::Small));
    };
    addList("Levels", form.entry("Levels", endpointPath(index) / "levels", levelNames(index)),
            "In order, with semicolons between them.");
    if (!isRatio(form.trial().endpoints[index].measure))
        addList("Scores", planList(form, index, "Scores", "scores", &OrdinalPlan::scores, limits::levels, {}),
                "One for each level, such as its utility.");
    addList("Expected shares",
            planList(form, index, "Expected shares", "planning_shares", &OrdinalPlan::planningShares, limits::levels,
                     {{0, infinity}, true}),
            QString("Percentages or counts at each level%1, to judge the design.")
                .arg(hasControl(form.trial()) ? " on the control" : ""));
}

Binding<int> levelCount(const DataPlace& place, std::size_t arm, std::size_t level) {
    return {[=](const Trial& trial) { return partOf<LevelCounts>(place.in(trial)).at(arm, level); },
            [=](Trial& trial, int count) {
                Data& data = place.in(trial);
                auto& counts = partOf<LevelCounts>(data).counts;
                counts.resize(armsAt(trial, place.look).size());
                for (std::vector<int>& own : counts)
                    own.resize(levelsOf(trial.endpoints[place.endpoint]).size());
                counts[arm][level] = count;
                // Counts typed over a file's no longer come from it.
                data.n = {};
                data.imported.reset();
            }};
}

/// A column for each of these arms.
void addLevelGrid(Form& form, QVBoxLayout& layout, const DataPlace& place, std::size_t from, std::size_t to) {
    const auto& arms = armsAt(form.trial(), place.look);
    const FieldPath path = place.path(form.trial());
    std::vector<Text*> headings;
    for (std::size_t arm = from; arms.size() > 1 && arm < to; ++arm)
        headings.push_back(new Text(qt(arms[arm]), Text::Small, toneOfArm(form.trial(), arm)));
    QGridLayout* grid = addGrid(layout, headings);
    grid->setVerticalSpacing(3);
    const auto addCounts = [&](const std::string& name, const char* key, const auto& bindingOf) {
        std::vector<QWidget*> boxes;
        boxes.reserve(to - from);
        for (std::size_t arm = from; arm < to; ++arm)
            boxes.push_back(
                form.count(qt(name) + (arms.size() > 1 ? ", " + qt(arms[arm]) : ""), path / key, bindingOf(arm)));
        addLine(*grid, new Text(qt(name)), boxes);
    };
    const std::vector<std::string> levels = levelsOf(form.trial().endpoints[place.endpoint]);
    for (std::size_t level = 0; level < std::min<std::size_t>(levels.size(), limits::levels); ++level)
        addCounts(levels[level], "counts", [&](std::size_t arm) { return levelCount(place, arm, level); });
    addCounts("Outcome pending", "pending",
              [&](std::size_t arm) { return countOf(place, &Data::pending, arm, arms.size()); });
    addCounts("Lost", "lost", [&](std::size_t arm) { return countOf(place, &Data::lost, arm, arms.size()); });
}

void levelRows(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    const std::size_t arms = armsAt(form.trial(), place.look).size();
    const std::size_t abreast = place.roomy || arms == 3 ? 3 : 2;
    for (std::size_t arm = 0; arm < arms; arm += abreast)
        addLevelGrid(form, layout, place, arm, std::min(arm + abreast, arms));
}

PriorEntry levelWeightsEntry(const PriorContext& context) {
    return {"Patients’ worth at each level (Dirichlet)",
            [=](QFormLayout& rows, const std::function<void()>&) -> PriorReader {
                const auto& now = partOf<LevelPriors>(context.current).arms;
                const Units units({0, infinity}, true);
                std::vector<NumberEntry*> entries;
                entries.reserve(context.trial->arms.size());
                for (const std::string& arm : context.trial->arms) {
                    auto* entry = new NumberEntry(qt(arm), 0.25, units);
                    if (!now.empty())
                        entry->setText(listText(now[std::min(entries.size(), now.size() - 1)].weights, units));
                    entry->setMaximumWidth(QWIDGETSIZE_MAX);
                    entry->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
                    rows.addRow(word(qt(arm)), entries.emplace_back(entry));
                }
                rows.addRow(new Text("One number for each level in turn, or one for all.", Text::Small));
                return [entries, note = context.current.note] {
                    std::vector<Dirichlet> arms(entries.size());
                    std::ranges::transform(entries, arms.begin(),
                                           [](NumberEntry* entry) { return Dirichlet{entry->values()}; });
                    if (std::ranges::count(arms, arms.front()) == std::ssize(arms))
                        arms.resize(1);
                    return ready({.parts = LevelPriors{arms}, .note = note});
                };
            }};
}

std::vector<PriorEntry> levelPriorEntries(const PriorContext& context) {
    if (!isRatio(context.endpoint().measure))
        return {levelWeightsEntry(context)};
    return scorePriorEntries(context, "Vague",
                             {.effect = {{1, OddsModel::vague}}, .note = "Adds almost nothing to the data"});
}

} // namespace

TypeForms ordinalForms() {
    return {scaleRows, levelRows, levelPriorEntries};
}

} // namespace midcourse
