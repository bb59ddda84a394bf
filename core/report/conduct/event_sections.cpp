#include "core/report/conduct/event_sections.h"

#include "core/report/conduct/arm_columns.h"
#include "core/report/numbers.h"
#include "core/trial/problem.h"

namespace midcourse {
namespace {

/// As the whiskers are drawn, in turn.
constexpr std::array whiskerSigns{"● ", "■ ", "◆ ", "▲ "};

/// With fewer patients, a term's chance would be its class's and not its own.
constexpr int fewestJudged = 3;

Cell nameCell(const EventLine& line) {
    Cell cell{line.name, line.raisedBy.empty() ? Tone::Plain : Tone::Harm, line.kind != EventLine::Term};
    cell.indented = line.kind == EventLine::Term;
    if (!line.raisedBy.empty())
        cell.text += " ⚑";
    return cell;
}

std::string pointsText(double share, double width, bool signs) {
    const std::string text = fixedText(100 * share, width < 0.04 ? 1 : 0);
    return signs && share > 0 && text.find_first_not_of("0.") != std::string::npos ? "+" + text : text;
}

/// Differences from the control or, where there is none, each arm's own share. They are not yet on an axis.
std::vector<Whisker> whiskersOf(const Safety& safety, const Incidence& incidence) {
    const Conduct& conduct = safety.conduct();
    std::vector<Whisker> all;
    const auto add = [&](std::size_t arm, double centre, Range interval) {
        const auto text = [&](double value, bool signs) { return pointsText(value, interval.width(), signs); };
        all.push_back({centre, interval, toneOf(conduct, arm),
                       text(centre, conduct.controlled) + " (" + text(interval.low, false) + " to " +
                           text(interval.high, false) + ")"});
    };
    if (conduct.controlled) {
        for (const auto& [own, controls] : safety.contrasts()(incidence.patients))
            add(safety.contrasts().arms()[all.size()], own.value() - controls.value(),
                differenceInterval(own, controls));
        return all;
    }
    for (std::size_t arm = 0; arm < conduct.arms.size(); ++arm)
        if (const Proportion own{incidence.affected[arm], conduct.enrolled[arm]}; own.of > 0)
            add(arm, own.value(), scoreInterval(own));
    return all;
}

void addWhiskers(Table& table, const Safety& safety, const std::vector<EventLine>& lines) {
    const Conduct& conduct = safety.conduct();
    Range range{0, 0.01};
    for (std::size_t row = 0; row < lines.size(); ++row)
        for (const Whisker& whisker :
             table.rows[row].emplace_back().whiskers = whiskersOf(safety, *lines[row].incidence))
            range = {std::min(range.low, whisker.interval.low), std::max(range.high, whisker.interval.high)};
    const auto along = [&](double value) { return (value - range.low) / range.width(); };
    for (auto& row : table.rows)
        for (Whisker& whisker : row.back().whiskers)
            whisker = {along(whisker.centre),
                       {along(whisker.interval.low), along(whisker.interval.high)},
                       whisker.tone,
                       whisker.text};
    CurveColumn column{table.header.size(), {.range = {100 * range.low, 100 * range.high}}, along(0)};
    table.headerTones.assign(table.header.size(), Tone::Muted);
    for (std::size_t arm = 0; arm < conduct.arms.size(); ++arm) {
        if (conduct.controlled ? std::ranges::count(safety.contrasts().arms(), arm) == 0 : conduct.enrolled[arm] == 0)
            continue;
        table.header[arm + 1].insert(0, whiskerSigns[column.whiskers.size() % whiskerSigns.size()]);
        table.headerTones[arm + 1] = toneOf(conduct, arm);
        column.whiskers.push_back(conduct.arms[arm] + (conduct.controlled ? ", points over control" : ", %") +
                                  " (95% interval)");
    }
    table.header.push_back(conduct.controlled ? "Difference from " + conduct.arms.back() + ", in points"
                                              : "Percent of patients");
    table.curves = std::move(column);
}

void addSignalColumn(Table& table, const std::vector<EventLine>& lines) {
    table.header.emplace_back("Excess\nlikely");
    for (std::size_t row = 0; row < lines.size(); ++row) {
        const EventLine& line = lines[row];
        // Rounding down keeps 79.6% from passing for a signal.
        const std::string percent =
            line.signal < 0.01 ? "<1%" : fixedText(std::min(std::floor(100 * line.signal), 99.0), 0) + "%";
        const bool tooFew = line.raisedBy.empty() && line.incidence->affected.total() < fewestJudged;
        table.rows[row].emplace_back(line.kind != EventLine::Term ? ""
                                     : tooFew                     ? noValue
                                                                  : (line.signal > 0.99 ? ">" : "") + percent,
                                     line.raisedBy.empty() ? Tone::Muted : Tone::Harm, !line.raisedBy.empty());
    }
}

std::string rateText(double rate) {
    return rate == 0 ? "0" : fixedText(rate, rate < 10 ? 1 : 0);
}

using LineKey = std::tuple<EventLine::Kind, std::string, std::string>;

/// Lines of two looks are the same if their names, and their classes' names, are.
std::vector<LineKey> keysOfLines(const std::vector<EventLine>& lines) {
    std::vector<LineKey> keys;
    keys.reserve(lines.size());
    std::string organClass;
    for (const EventLine& line : lines) {
        organClass = line.kind == EventLine::OrganClass ? line.name : organClass;
        keys.emplace_back(line.kind, organClass, line.name);
    }
    return keys;
}

struct LineChange {
    const EventLine* line;
    const EventLine* before;

    int of(std::size_t arm) const {
        return line->incidence->affected[arm] - (before ? before->incidence->affected[arm] : 0);
    }
    bool newSignal() const { return !line->raisedBy.empty() && (!before || before->raisedBy.empty()); }
    int size() const {
        int sum = 0;
        for (std::size_t arm = 0; arm < line->incidence->affected.size(); ++arm)
            sum += std::abs(of(arm));
        return sum;
    }
};

std::vector<Cell> changeRow(const LineChange& change) {
    std::vector<Cell> row{nameCell(*change.line)};
    for (std::size_t arm = 0; arm < change.line->incidence->affected.size(); ++arm) {
        const int rise = change.of(arm);
        row.emplace_back(groupedText(change.line->incidence->affected[arm]) +
                             (rise == 0 ? "" : (rise > 0 ? " (+" : " (−") + groupedText(std::abs(rise)) + ")"),
                         rise == 0 ? Tone::Muted : Tone::Plain);
    }
    if (change.newSignal())
        row.emplace_back("New signal", Tone::Harm, true);
    else
        row.emplace_back(change.before ? "" : "First seen", Tone::Caution);
    return row;
}

std::string namedTerms(const std::vector<EventLine>& terms) {
    constexpr std::size_t mostNamed = 2;
    std::vector<std::string> names;
    for (const EventLine& term : std::span(terms).first(std::min(terms.size(), mostNamed)))
        names.push_back(term.name);
    if (terms.size() > mostNamed)
        names.push_back(countText(std::ssize(terms) - static_cast<long long>(mostNamed), "other term"));
    return listText(names);
}

/// "Pruritus and Dizziness are more common on High dose than on Placebo"
std::string safetyFinding(const Safety& safety) {
    const Conduct& conduct = safety.conduct();
    const std::string kind = safety.onlySerious() ? "serious event" : "adverse event";
    const int affected = safety.tally().any.affected.total();
    if (affected == 0)
        return "No patient has had a" + std::string(safety.onlySerious() ? " " : "n ") + kind;
    const std::vector<EventLine> signalled = safety.signalled();
    const std::string had = countText(affected, "patient has", "patients have") + " had " + kind + "s";
    if (signalled.empty())
        return safety.contrasts().arms().empty()
                   ? had
                   : had + ", and no term stands out " + (conduct.coded ? "in any arm" : "from " + conduct.arms.back());
    std::set<std::size_t> arms;
    for (const EventLine& term : signalled)
        arms.insert(term.raisedBy.begin(), term.raisedBy.end());
    const std::string verb = signalled.size() == 1 ? " is" : " are";
    if (arms.size() == 1)
        return namedTerms(signalled) + verb + " more common on " + conduct.arms[*arms.begin()];
    return namedTerms(signalled) + verb + " more common " +
           (conduct.coded ? "in some arms" : "than on " + conduct.arms.back());
}

} // namespace

Section eventsSection(const Safety& safety, const std::vector<EventLine>& lines) {
    Table table = tableByArm(safety.conduct());
    for (const EventLine& line : lines)
        addShares(table.rows.emplace_back(1, nameCell(line)), safety.conduct(), line.incidence->affected);
    addWhiskers(table, safety, lines);
    if (!safety.contrasts().arms().empty() && std::ranges::count(lines, EventLine::Term, &EventLine::kind) > 0)
        addSignalColumn(table, lines);
    return {.id = safety.onlySerious() ? "serious-events" : "adverse-events",
            .title = safetyFinding(safety),
            .subtitle = "Patients with at least one such event, and 95% intervals. A patient counts once in each row.",
            .table = std::move(table)};
}

std::vector<std::string> signalNotes(const Safety& safety, const std::optional<FalseAlarms>& alarms) {
    const Conduct& conduct = safety.conduct();
    if (safety.contrasts().arms().empty() || safety.terms() == 0)
        return {};
    std::vector<std::string> notes{
        "The last column is the chance that the term is truly more common than on " +
        (conduct.coded ? "some other arm" : conduct.arms.back()) +
        (conduct.arms.size() > 2 ? ", for the arm where that chance is greatest" : "") + "; ⚑ marks a signal, from " +
        thresholdText(signalLevel) + ". Among " +
        countText(static_cast<long long>(safety.terms()), safety.onlySerious() ? "serious term" : "term") +
        " some will differ by chance, so it allows for their number, and borrows from the term’s organ class. It is "
        "not given for fewer than " +
        countText(fewestJudged, "patient") + "."};
    if (alarms)
        notes.push_back("If no arm affected any term, a table like this would show a false signal " +
                        fixedText(100 * alarms->together, 1) + "% of the time, and " +
                        fixedText(100 * alarms->oneByOne, 0) + "% if each term were judged by its own interval (" +
                        countText(alarms->reshuffles, "reshuffle") + " of the arms among these patients).");
    if (std::ranges::max(conduct.opened) > 0 && conduct.hasEntries())
        notes.emplace_back("An arm that opened later is compared only with patients who entered since then.");
    return notes;
}

Section eventRatesSection(const Safety& safety, const std::vector<EventLine>& lines) {
    const Conduct& conduct = safety.conduct();
    const PerArm<double> years = conduct.patientYears();
    Section section{.id = "event-rates", .title = "Adverse events over exposure"};
    if (years.empty()) {
        section.sentences = {"Rates need every patient’s date of entry."};
        return section;
    }
    Table& table = section.table.emplace(Table{{""}});
    for (std::size_t arm = 0; arm < years.size(); ++arm)
        table.header.push_back(conduct.arms[arm] + "\n" + shortText(years[arm]) + " years");
    for (const EventLine& line : lines) {
        auto& row = table.rows.emplace_back(1, nameCell(line));
        for (std::size_t arm = 0; arm < years.size(); ++arm)
            if (const int events = line.incidence->events[arm]; events > 0)
                row.emplace_back(rateText(100 * events / years[arm]) + " (" + groupedText(events) + ")");
            else
                row.emplace_back(years[arm] > 0 ? "0" : noValue, Tone::Muted);
    }
    section.subtitle = "Events per 100 patient-years, and in brackets their number. Every event counts, repeats too.";
    section.notes = {
        std::string("A patient’s time runs from entry to the cut-off") +
        (conduct.record->left.empty() ? ", since no dates of leaving are mapped." : ", or to leaving the trial.")};
    return section;
}

Section severitySection(const Safety& safety, const std::vector<EventLine>& lines) {
    const Conduct& conduct = safety.conduct();
    const auto& levels = conduct.record->adverseEvents->severity.names;
    Section section{.id = "severity", .title = "Adverse events by severity"};
    if (levels.empty()) {
        section.sentences = {"No column of severity is mapped."};
        return section;
    }
    Table& table = section.table.emplace(tableByArm(conduct));
    table.header.insert(table.header.begin() + 1, "Worst");
    table.textColumns = {0, 1};
    for (const EventLine& line : lines) {
        Cell name = nameCell(line);
        for (std::size_t level = levels.size() + 1; line.choice.severity.empty() && level-- > 0;)
            if (const PerArm<int>& counts = line.incidence->worst[level]; counts.total() > 0)
                addShares(table.rows.emplace_back(std::vector<Cell>{
                              std::exchange(name, {}), level == 0 ? "Not graded" : readable(levels[level - 1])}),
                          conduct, counts);
    }
    section.subtitle = "Patients, each counted once at the worst severity that they had.";
    return section;
}

Section newEventsSection(const Safety& now, const Safety& before, const std::string& earlier, const EventView& view,
                         std::optional<std::size_t> most) {
    const std::vector<EventLine> lines = now.lines({view.order, view.search});
    const std::vector<EventLine> oldLines = before.lines({});
    std::map<LineKey, const EventLine*> old;
    for (auto line = oldLines.begin(); const LineKey& key : keysOfLines(oldLines))
        old.emplace(key, &*line++);
    std::vector<LineChange> changes;
    std::vector<int> sizes;
    for (const LineKey& key : keysOfLines(lines)) {
        const auto same = old.extract(key);
        const LineChange& change =
            changes.emplace_back(LineChange{&lines[changes.size()], same ? same.mapped() : nullptr});
        if (change.line->kind == EventLine::Term)
            sizes.push_back(change.size());
    }
    std::ranges::sort(sizes, std::greater());
    const int least = most && *most < sizes.size() ? sizes[*most] + 1 : 1;

    Table table = tableByArm(now.conduct());
    table.header.emplace_back();
    table.textColumns.push_back(table.header.size() - 1);
    const LineChange* openClass = nullptr;
    std::vector<EventLine> signalled;
    for (const LineChange& change : changes) {
        if (change.line->kind == EventLine::OrganClass) {
            openClass = &change;
        } else if (change.line->kind == EventLine::Overall || change.size() >= least || change.newSignal()) {
            if (openClass)
                table.rows.push_back(changeRow(*std::exchange(openClass, nullptr)));
            table.rows.push_back(changeRow(change));
        }
        if (change.newSignal())
            signalled.push_back(*change.line);
    }
    std::ranges::stable_sort(signalled, std::greater(), &EventLine::signal);
    Section section{.id = "new-events",
                    .title = (signalled.empty() ? "No term has"
                                                : namedTerms(signalled) + (signalled.size() == 1 ? " has" : " have")) +
                             " become a signal since " + earlier,
                    .subtitle = "Patients with the event now, and the change since then.",
                    .table = std::move(table)};
    if (least > 1)
        section.notes.push_back("Terms that changed by fewer than " + countText(least, "patient") + " are left out.");
    const auto gone = std::ranges::count(old, EventLine::Term, [](const auto& entry) { return entry.second->kind; });
    if (gone > 0 && view.search.empty())
        section.notes.push_back(countText(gone, "term of that look is", "terms of that look are") +
                                " no longer in the table: recoded, or withdrawn.");
    return section;
}

} // namespace midcourse
