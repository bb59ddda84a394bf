#include "core/report/joint_boundaries.h"

#include "core/design/exact/joint_counts.h"
#include "core/report/wording.h"

namespace midcourse {
namespace {

/// The look and its size come before the rules.
constexpr std::size_t firstRuleColumn = 2;

/// "4 or fewer; perhaps 5 to 6"
std::string jointCountsText(const Wording& words, const Size& size, const JointCounts::Row& row) {
    std::vector<std::string> pieces;
    if (!row.surely.empty() || row.perhaps.empty())
        pieces.push_back(words.results(size, row.surely));
    if (row.perhaps.size() == 1 && row.perhaps.front().low == row.perhaps.front().high)
        pieces.push_back("perhaps " + groupedText(std::llround(row.perhaps.front().low)));
    else if (!row.perhaps.empty())
        pieces.push_back("perhaps " + words.results(size, row.perhaps));
    return listText(pieces, "; ", "; ");
}

/// By rule, those of an analysis that turn on the count of the endpoint `other`, which the first of them sets.
std::map<std::size_t, JointCounts> jointRulesAt(const Protocol& protocol, std::size_t look, std::string& other) {
    std::map<std::size_t, JointCounts> rules;
    for (std::size_t rule = 0; rule < protocol.rules.size(); ++rule) {
        const auto asked = protocol.ruleAt(rule, look);
        if (!asked || !JointCounts::suit(*protocol.model, *asked))
            continue;
        const auto added =
            rules.try_emplace(rule, *protocol.model, *asked, protocol.size(look)[0], protocol.enrolled(look)[0]).first;
        other = other.empty() ? added->second.other().name : other;
        if (added->second.other().name != other)
            rules.erase(added);
    }
    return rules;
}

/// `plain` is the look's one row as it was.
void addJointRows(Table& table, const Wording& words, std::vector<Cell> plain,
                  std::map<std::size_t, JointCounts>& rules) {
    const int size = rules.empty() ? 0 : rules.begin()->second.evaluated();
    std::vector<std::string> last;
    int from = 0;
    for (int others = 0; others <= size; ++others) {
        std::vector<std::string> texts;
        texts.reserve(rules.size());
        for (auto& [rule, counts] : rules)
            plain[firstRuleColumn + rule].text = texts.emplace_back(jointCountsText(words, {size}, counts.row(others)));
        if (others == 0 || texts != last) {
            from = others;
            auto& row = table.rows.emplace_back(plain);
            row.emplace(row.begin() + firstRuleColumn, "");
            plain[0].text = plain[1].text = "";
        }
        last = std::move(texts);
        if (!rules.empty())
            table.rows.back()[firstRuleColumn].text =
                groupedText(from) + (from == others ? "" : " to " + groupedText(others));
    }
}

} // namespace

void spellOutJointRules(Section& boundaryTable, const Protocol& protocol) {
    const Model& model = *protocol.model;
    if (model.arms() != 1)
        return;
    Table table{boundaryTable.table->header};
    std::string other;
    auto plain = boundaryTable.table->rows.begin();
    for (std::size_t look = 0; look <= protocol.interims(); ++look)
        if (!protocol.timetable[look].skipped) {
            auto rules = jointRulesAt(protocol, look, other);
            addJointRows(table, Wording(model), *plain++, rules);
        }
    if (other.empty())
        return;
    table.header.insert(table.header.begin() + firstRuleColumn, "Count of " + other);
    boundaryTable.table = std::move(table);
    boundaryTable.notes.emplace_back("At a count marked “perhaps”, the number of patients with both events decides.");
}

} // namespace midcourse
