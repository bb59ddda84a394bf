#include "core/report/plan/boundary_table.h"

#include "core/decision/joint_prediction.h"
#include "core/design/exact/operating.h"
#include "core/report/design_by_arm.h"
#include "core/report/wording.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

/// "Futility", "… and", "Effective"
std::string lineName(const BoundaryLine& line) {
    const auto joint = [](Junction junction) { return junction == Junction::All ? "… and" : "… or"; };
    if (line.within)
        return line.condition == 0 ? line.within->name : joint(line.within->junction());
    if (!line.stop)
        return line.subject->model->endpoint().conclusions[line.item].name;
    const Rule& rule = line.owner->protocol.rules[line.item];
    std::string name = *line.stop == Stop::Enrolment ? "End enrolment" : capitalised(std::string(spell(*line.stop)));
    if (line.condition == 0)
        return name;
    const bool flat = std::ranges::none_of(rule.parts(), &Rule::compound);
    if (!flat)
        return name + ", condition " + std::to_string(line.condition + 1);
    return joint(rule.junction());
}

using LineEntry = BoundaryLine::Entry;

Tone lineTone(const BoundaryLine& line) {
    const Model& model = *line.subject->model;
    const Tone tone = line.stop ? toneOf(*line.stop) : Wording(model).toneOf(model.endpoint().conclusions[line.item]);
    return tone == Tone::Favourable ? Tone::Success : tone;
}

/// Where results have a row for each count of the control arm, the count that the design expects.
std::optional<int> expectedControlCount(const Model& model, const Size& size) {
    const auto null = size.size() == 2 ? truthOfNoEffect(model) : std::nullopt;
    if (!null || null->size() != 2)
        return std::nullopt;
    return static_cast<int>(std::lround((*null)[1] * size[1]));
}

/// The row of results that stands for all. Absent if there are several, and none is expected.
std::optional<int> shownRow(const BoundaryLine& line, const LineEntry& entry) {
    const Model& model = line.modelAt(entry);
    return model.rows(entry.size) > 1 ? expectedControlCount(model, entry.size) : 0;
}

/// Nothing where no one count or estimate settles the line.
std::optional<Cell> resultsCell(const BoundaryLine& line, const LineEntry& entry) {
    const auto row = shownRow(line, entry);
    const auto region = row ? line.region(entry, *row) : std::nullopt;
    if (!region)
        return std::nullopt;
    const std::string text = Wording(line.modelAt(entry)).results(entry.size, *region, *row);
    if (text == "never")
        return Cell(text, Tone::Muted);
    if (line.modelAt(entry).traits().discrete && text == "exactly " + groupedText(entry.size[0]))
        return Cell("all " + groupedText(entry.size[0]), lineTone(line), true);
    return Cell(text == "exactly 0" ? "none" : text, lineTone(line), true);
}

Cell thresholdCell(const BoundaryLine& line, const Criterion& criterion) {
    if (!criterion.parts.empty())
        return {"as stated", Tone::Muted};
    const char* side = std::array{"from ", "below ", "up to "}[static_cast<std::size_t>(criterion.comparison)];
    return {side + Wording::threshold(criterion.quantity, criterion.threshold), lineTone(line)};
}

bool dependsOnControl(const BoundaryLine& line, const LineEntry& entry) {
    return line.modelAt(entry).rows(entry.size) > 1 && shownRow(line, entry);
}

/// "Futility: Response". With two arms and one endpoint, the small print says what the numbers are.
std::string lineHeading(const TrialDesign& design, const BoundaryLine& line) {
    const Model& model = *line.subject->model;
    if (!line.entries.empty() && predictsJointly(line.entries.front().criterion))
        return lineName(line) + (line.condition > 0 ? " " : ": ") + "chance of " +
               line.owner->protocol.rules[line.item].conditions()[line.condition]->of;
    if (design.parts.size() > 1 || (model.traits().discrete && model.arms() == 1))
        return lineName(line) + (line.condition > 0 ? " " : ": ") + model.endpoint().name;
    return lineName(line);
}

std::string contentsNote(const Model& model, bool againstControl) {
    const auto& arms = model.trial().arms;
    if (!model.traits().discrete)
        return "For " + inQuotes(model.endpoint().name) + ", the results are estimates of the " +
               Wording(model).measure() +
               (model.needsSimulation() ? ". They are approximate: the advice judges the patients’ own data." : ".");
    return "The counts are those on " + arms.front() +
           (againstControl ? " if " + arms.back() + " has the count that is expected; they move with it." : ".");
}

/// Looks in patients and looks in events do not share a row.
struct LookKey {
    bool otherUnit;
    int total;
    auto operator<=>(const LookKey&) const = default;
};

LookKey keyOf(const TrialDesign& design, const TrialDesign::Part& part, const Analysis& analysis) {
    return {part.model->traits().plansEvents != design.leader().model->traits().plansEvents, analysis.size.total()};
}

std::string lookSize(const TrialDesign& design, const TrialDesign::Part& part, const Analysis& analysis) {
    if (keyOf(design, part, analysis).otherUnit)
        return Wording(*part.model).counted(analysis.size);
    return Wording::size(analysis.size.total() == analysis.size[0] ? Size{analysis.size[0]} : analysis.size);
}

std::string sizeHeading(const TrialDesign& design) {
    return capitalised(Wording(*design.leader().model).unit()) + "s";
}

bool isOutOfReach(Judge& judge, const BoundaryLine& line) {
    const TrialDesign& design = judge.design();
    return !line.stop && line.item > 0 && line.owner == design.parts.data() && design.model().traits().discrete &&
           ifDefined([&] {
               return unreachable(design.leader(), judge.boundaries().front(), line.item);
           }).value_or(false);
}

constexpr std::size_t mostRoomyColumns = 5;

/// "≤ 5" for "5 or fewer"
void shorten(Cell& cell) {
    const std::size_t split = cell.text.find(" or ");
    const std::string end = split == std::string::npos ? "" : cell.text.substr(split);
    if (end == " or fewer" || end == " or below")
        cell.text = "≤\u00a0" + cell.text.substr(0, split);
    else if (end == " or more" || end == " or above")
        cell.text = "≥\u00a0" + cell.text.substr(0, split);
}

/// With a column for each look, where that makes a wide table narrower.
Table turnedIfWide(Table table) {
    if (table.header.size() <= std::max(mostRoomyColumns, table.rows.size() + 1))
        return table;
    Table turned{{table.header.front()}};
    for (const auto& row : table.rows)
        turned.header.push_back(row.front().text);
    for (std::size_t column = 1; column < table.header.size(); ++column) {
        auto& line = turned.rows.emplace_back(1, table.header[column]);
        for (const auto& row : table.rows)
            line.push_back(row[column]);
    }
    return turned;
}

/// Two rules that stop for the same reason from a count of the same endpoint act as one, from the lower count.
std::vector<BoundaryLine> withCountsMerged(std::vector<BoundaryLine> lines) {
    const auto stopsFromCount = [](const BoundaryLine& line) {
        const Rule* rule = line.stop && line.whole ? &line.owner->protocol.rules[line.item] : nullptr;
        return rule && rule->when == Quantity::Events && rule->wantsHigh();
    };
    std::vector<BoundaryLine> merged;
    merged.reserve(lines.size());
    for (BoundaryLine& line : lines) {
        if (merged.empty() || !stopsFromCount(line) || !stopsFromCount(merged.back()) ||
            line.owner != merged.back().owner || line.stop != merged.back().stop) {
            merged.push_back(std::move(line));
            continue;
        }
        auto& entries = merged.back().entries;
        for (const LineEntry& entry : line.entries)
            if (const auto same = std::ranges::find(entries, entry.analysis, &LineEntry::analysis);
                same == entries.end())
                entries.push_back(entry);
            else
                same->criterion.threshold = std::min(same->criterion.threshold, entry.criterion.threshold);
    }
    return merged;
}

std::string deviateText(double z) {
    return std::isfinite(z) ? fixedText(z, 3) : noValue;
}

} // namespace

Section trialBoundaryTable(Judge& judge) {
    const TrialDesign& design = judge.design();
    if (design.byArm())
        return rulesOfEachArm(design, [](const TrialDesign& own) {
            Judge ofOne(own);
            return trialBoundaryTable(ofOne);
        });
    const std::vector<BoundaryLine> lines = withCountsMerged(boundaryLines(design));
    Section section{.title = "The rules, in counts"};
    Table table{{sizeHeading(design)}};
    std::map<LookKey, std::vector<Cell>> rows;
    const auto rowAt = [&](const TrialDesign::Part& part, const Analysis& analysis) -> auto& {
        auto& row = rows[keyOf(design, part, analysis)];
        if (row.empty())
            row.emplace_back(lookSize(design, part, analysis));
        return row;
    };
    for (const Analysis& analysis : design.leader().timetable)
        if (!analysis.skipped)
            rowAt(design.parts.front(), analysis);
    const auto put = [&](const BoundaryLine& line, const LineEntry& entry, const Cell& cell) {
        auto& row = rowAt(*line.owner, line.analysisOf(entry));
        row.resize(table.header.size());
        row.back() = cell;
    };
    std::set<const TrialDesign::Part*> controlled;
    for (const TrialDesign::Part& part : design.parts)
        for (const BoundaryLine& line : lines)
            for (const LineEntry& entry : line.entries) {
                if (line.subject != &part || !dependsOnControl(line, entry))
                    continue;
                if (controlled.insert(&part).second)
                    table.header.push_back(design.trial->arms.back() +
                                           (design.parts.size() > 1 ? ": " + part.model->endpoint().name : ""));
                put(line, entry, {groupedText(*shownRow(line, entry)), Tone::Muted});
            }
    const auto note = [&](const std::string& text) {
        if (std::ranges::count(section.notes, text) == 0)
            section.notes.push_back(text);
    };
    for (const BoundaryLine& line : lines) {
        const Model& model = *line.subject->model;
        if (line.owner->protocol.timetable.empty()) {
            note(inQuotes(model.endpoint().name) + " has no planned sizes: its rule is judged on the data of the day.");
            continue;
        }
        table.header.push_back(lineHeading(design, line));
        for (const LineEntry& entry : line.entries) {
            const auto results =
                isOutOfReach(judge, line) ? Cell("out of reach", Tone::Muted) : resultsCell(line, entry);
            put(line, entry, results ? *results : thresholdCell(line, entry.criterion));
            if (!results || !model.traits().discrete)
                section.title = "The rules, look by look";
            if (!results)
                note("Where no single count or estimate decides a rule, its threshold is shown instead.");
            else if (!model.traits().discrete || model.arms() > 1)
                note(contentsNote(model, controlled.contains(line.subject)));
        }
    }
    if (lockedLooks(*design.trial) > 0)
        note("A locked look stands at the size that it had, and keeps its thresholds whatever is amended later.");
    for (auto& [key, row] : rows) {
        row.resize(table.header.size());
        if (row.size() > mostRoomyColumns || !design.leader().model->traits().discrete)
            std::ranges::for_each(row, shorten);
        table.rows.push_back(std::move(row));
    }
    section.table = turnedIfWide(std::move(table));
    return section;
}

Section charterTable(const TrialDesign& design) {
    if (design.byArm())
        return rulesOfEachArm(design, charterTable);
    const std::vector<BoundaryLine> lines = withCountsMerged(boundaryLines(design));
    std::vector<CharterEntry> entries = charterEntries(lines);
    const auto analysis = [&](const CharterEntry& each) -> auto& {
        return lines[each.line].analysisOf(lines[each.line].entries[each.entry]);
    };
    const auto key = [&](const CharterEntry& each) { return keyOf(design, *lines[each.line].owner, analysis(each)); };
    std::ranges::stable_sort(entries, {}, key);
    Section section{.title = "The rules, as z and p"};
    if (entries.empty()) {
        section.sentences = {"No rule or conclusion of this design is a one-sided boundary on one count or estimate."};
        return section;
    }
    Table table{{sizeHeading(design), "Information", "Boundary", "z", "Nominal p", "Error spent"}, {}, {0, 2}};
    std::optional<LookKey> last;
    bool approximate = false;
    for (const CharterEntry& each : entries) {
        const BoundaryLine& line = lines[each.line];
        const bool first = std::exchange(last, key(each)) != key(each);
        const bool foreign = line.subject != design.parts.data();
        approximate = approximate || line.subject->model->needsSimulation();
        table.rows.push_back(
            {first ? lookSize(design, *line.owner, analysis(each)) : "",
             first ? shortText(100 * each.information) + "%" : "",
             {lineName(line) + (foreign && (line.condition > 0 || design.parts.size() > 2 ||
                                            design.model().endpoint().stopsFor(Stop::Harm))
                                    ? (line.condition > 0 ? " " : ": ") + line.subject->model->endpoint().name
                                    : ""),
              lineTone(line), true},
             deviateText(each.z),
             std::isfinite(each.z) ? decimalText(each.nominalP) : "never met",
             each.spent ? decimalText(*each.spent) : noValue});
    }
    section.table = std::move(table);
    section.notes = {
        "Nominal p is the one-sided chance, with no effect and at that look alone, of a result beyond the boundary; "
        "z is its normal deviate, positive where it favours the treatment. The error spent is cumulative: false "
        "successes "
        "for efficacy and the aim, if no other rule stops the trial; false alarms for harm; and for futility, stops "
        "although the hope is true."};
    if (!std::ranges::all_of(lines, &BoundaryLine::whole))
        section.notes.emplace_back("A part of a combination spends no error by itself.");
    if (approximate)
        section.notes.emplace_back("These figures take the estimate to be normal.");
    return section;
}

std::vector<Cell> conditionCells(const Trial& trial, std::size_t endpoint, std::size_t rule, std::size_t condition) {
    const TrialDesign design = TrialDesign::about(trial, endpoint);
    std::vector<Cell> cells;
    for (const BoundaryLine& line : boundaryLines(design)) {
        if (line.owner->endpoint != endpoint || !line.stop || line.item != rule || line.condition != condition)
            continue;
        for (const LineEntry& entry : line.entries)
            if (const std::size_t planned = line.analysisOf(entry).planned; planned > 0) {
                cells.resize(std::max(cells.size(), planned), {noValue, Tone::Muted});
                const auto results = resultsCell(line, entry);
                Cell& cell = cells[planned - 1] = results.value_or(Cell(noValue, Tone::Muted));
                if (results && results->strong && dependsOnControl(line, entry))
                    cell.text += " against " + groupedText(*shownRow(line, entry));
            }
    }
    return cells;
}

} // namespace midcourse
