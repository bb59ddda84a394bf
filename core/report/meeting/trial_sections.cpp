#include "core/report/meeting/trial_sections.h"

#include "core/model/validation.h"
#include "core/report/advice_words.h"
#include "core/report/catalogue.h"
#include "core/report/prediction_sections.h"
#include "core/trial/history.h"

#include <utility>

namespace midcourse {
namespace {

const std::vector<std::string> keyHeadings{"Data", "Median (95% interval)", "Probability now", "Chance at the end",
                                           "Advice"};

Table keyTable(const std::string& first) {
    Table table{{first}, {}, {0, 1, 2, 3, 4, 5}};
    table.header.insert(table.header.end(), keyHeadings.begin(), keyHeadings.end());
    return table;
}

void addKeyRow(Table& table, const Cell& title, const EndpointResults& results) {
    table.rows.push_back(keyFigures(results));
    table.rows.back().insert(table.rows.back().begin(), title);
}

std::string plannedText(const Model& model, std::optional<std::size_t> arm) {
    const auto& plan = model.endpoint().plan;
    if (!plan.empty() && arm && plan.back().size() == model.arms())
        return countText(plan.back()[*arm], Wording(model).unit());
    return arm > 0        ? ""
           : plan.empty() ? noValue
                          : Wording(model).counted(plan.back()) + (model.arms() > 1 ? " in all" : "");
}

template <class Value>
std::vector<Cell> revisionRow(const std::string& kind, const Revision<Value>& revision) {
    return {dateText(revision.date), kind, revision.reason, listText(revision.changes, " ", " ")};
}

} // namespace

std::vector<Cell> keyFigures(const EndpointResults& results) {
    const Study study(results);
    const Wording& words = study.words();
    const PriorResult& main = results.prior(0);
    const auto guidance = results.advice().guidance;
    std::vector<Cell> row{
        describeData(results.model(), results.data()),
        main.interval ? capitalised(words.measure()) + " " + words.value(*main.median, main.interval->width()) + " (" +
                            words.interval(*main.interval) + ")"
                      : noValue,
        noValue,
        noValue,
        {guidance ? headlineOf(results.endpoint(), guidance) : noValue, toneOf(results.endpoint(), guidance), true}};
    if (main.conclusions.empty() || !main.conclusions.front().posterior)
        return row;
    const Claim& aim = results.protocol().claims.front();
    row[2] = percentText(*main.conclusions.front().posterior, thresholdOn(study, Quantity::Posterior, aim)) + " that " +
             words.statement(aim.side, aim.cut);
    if (study.hasFuture())
        row[3] = chanceText(main.conclusions.front().predictive, thresholdOn(study, Quantity::Predictive, aim)) +
                 " of " + inQuotes(results.endpoint().conclusions.front().name);
    return row;
}

Section summarySection(const Results& results) {
    Table table = keyTable("Endpoint");
    for (const EndpointResults& endpoint : results.endpoints)
        addKeyRow(table, {endpoint.endpoint().name, Tone::Plain, true}, endpoint);
    return {.id = "summary",
            .title = "The results in brief",
            .subtitle = "under each endpoint’s analysis prior",
            .table = table};
}

Section patientsSection(const Results& results) {
    const auto& arms = results.trial->arms;
    Table table{{"Endpoint", "Arm", "Evaluated", "Pending", "Lost", "Events", "Planned"}, {}, {0, 1}};
    for (const EndpointResults& endpoint : results.endpoints) {
        const Data data = endpoint.model().summary(endpoint.data());

        const bool byArm = std::max(data.n.size(), data.events.size()) == arms.size();
        for (std::size_t arm = 0; arm < (byArm ? arms.size() : 1); ++arm) {
            const auto count = [&](const PerArm<int>& counts) {
                return counts.empty() ? noValue : groupedText(byArm ? counts[arm] : counts.total());
            };
            table.rows.push_back(
                {{arm == 0 ? endpoint.endpoint().name : "", Tone::Plain, true},
                 byArm ? arms[arm] : "All",
                 count(data.n.empty() && !byArm ? endpoint.model().evaluated(endpoint.data()) : data.n),
                 count(data.pending),
                 count(data.lost),
                 count(data.events),
                 plannedText(endpoint.model(), byArm ? std::optional(arm) : std::nullopt)});
        }
    }
    const EndpointResults& primary = results.endpoints.front();
    return {.id = "patients",
            .title = "The patients accounted for",
            .table = table,
            .sentences = {"The trial stands at " + progressText(primary.model(), primary.stage(), ", ") + "."}};
}

std::optional<Section> changeSection(const Results& results) {
    if (results.look.value_or(0) == 0)
        return std::nullopt;
    const Trial& trial = *results.trial;
    const std::size_t last = *results.look - 1;
    const bool locked = trial.looks[last].locked.has_value();
    const Trial seen = locked ? asLocked(trial, last) : Trial{};
    const bool asReported = locked && validate(seen).empty();
    const Results before(asReported ? seen : trial, {last});
    Table table = keyTable("Endpoint");
    table.header.insert(table.header.begin() + 1, "Look");
    table.textColumns.push_back(6);
    for (const EndpointResults& now : results.endpoints) {
        std::string name = now.endpoint().name;
        for (const Results* at : {&before, &results})
            for (const EndpointResults& then : at->endpoints)
                if (then.endpoint().name == now.endpoint().name) {
                    addKeyRow(table, lookTitle(trial, *at->look, false), then);
                    table.rows.back().insert(table.rows.back().begin(), {std::exchange(name, ""), Tone::Plain, true});
                }
    }
    const auto headline = [](const Results& at) { return headlineOf(at.trial->endpoints[at.decisive], at.guidance); };
    return Section{
        .id = "change",
        .title = "Since the last look",
        .table = table,
        .sentences = {before.guidance == results.guidance
                          ? "The advice is unchanged."
                          : "The advice was: " + headline(before) + ". It is now: " + headline(results) + "."},
        .notes = {asReported ? "The earlier look stands as it was locked, before any later correction or amendment."
                             : "The earlier look is not locked, and is computed with today’s plan."}};
}

std::string decisionText(const Decision& decision) {
    return std::array{"Continue", "Continue with changes", "Stop"}[static_cast<std::size_t>(decision.resolution)];
}

std::optional<Section> meetingsSection(const Trial& trial) {
    Section section{
        .id = "meetings",
        .title = "What the committee saw and decided",
        .table = Table{{"Look", "Locked", "Data as reported", "The program’s advice", "The committee’s decision"},
                       {},
                       {0, 1, 2, 3, 4}}};
    for (std::size_t i = 0; i < trial.looks.size(); ++i) {
        const Look& look = trial.looks[i];
        if (!look.locked && !look.decision)
            continue;
        std::vector<std::string> data;
        for (const SeenResults& seen : look.locked ? look.locked->results : std::vector<SeenResults>{})
            data.push_back((look.locked->results.size() > 1 ? seen.name + ": " : "") + seen.data);
        section.table->rows.push_back(
            {lookTitle(trial, i, false),
             look.locked ? dateText(look.locked->date) + ", version " + look.locked->version : "Not yet",
             listText(data, "; ", "; ") + (look.corrections.empty() ? "" : " (since corrected)"),
             look.locked ? look.locked->advice : noValue,
             {look.decision ? decisionText(*look.decision) +
                                  (look.decision->date.empty() ? "" : ", " + dateText(look.decision->date))
                            : "Not recorded",
              Tone::Plain, look.decision.has_value()}});
        if (look.decision && !look.decision->minutes.empty())
            section.sentences.push_back("Minutes of " + inQuotes(lookTitle(trial, i, false)) + ": " +
                                        look.decision->minutes + "\n");
    }
    return section.table->rows.empty() ? std::nullopt : std::optional(section);
}

std::optional<Section> revisionsSection(const Trial& trial) {
    std::multimap<std::string, std::vector<Cell>> byDate;
    for (std::size_t i = 0; i < trial.amendments.size(); ++i)
        byDate.emplace(trial.amendments[i].date,
                       revisionRow("Amendment " + std::to_string(i + 1), trial.amendments[i]));
    for (std::size_t look = 0; look < trial.looks.size(); ++look)
        for (const Correction& correction : trial.looks[look].corrections)
            byDate.emplace(correction.date,
                           revisionRow("Correction of " + inQuotes(lookTitle(trial, look, false)), correction));
    Table table{{"Date", "Entry", "Reason", "What changed"}, {}, {0, 1, 2, 3}};
    for (auto& entry : byDate)
        table.rows.push_back(std::move(entry.second));
    return table.rows.empty()
               ? std::nullopt
               : std::optional(Section{.id = "revisions", .title = "Amendments and corrections", .table = table});
}

} // namespace midcourse
