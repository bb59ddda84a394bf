#include "core/report/arms/side_by_side.h"

#include "core/numerics/job.h"
#include "core/report/catalogue.h"
#include "core/report/numbers.h"

namespace midcourse {
namespace {

/// Sentences, each with the arms of which it is said.
class SaidOfArms {
public:
    void add(const std::vector<std::string>& sentences, const std::string& arm) {
        for (const std::string& sentence : sentences) {
            const auto known = std::ranges::find(said_, sentence, &Said::first);
            (known == said_.end() ? said_.emplace_back(sentence, std::vector<std::string>()) : *known)
                .second.push_back(arm);
        }
    }
    /// What holds for all of so many arms needs no names.
    std::vector<std::string> sentences(std::size_t arms) const {
        std::vector<std::string> all;
        all.reserve(said_.size());
        for (const auto& [sentence, names] : said_)
            all.push_back(names.size() == arms ? sentence : listText(names).append(": ").append(sentence));
        return all;
    }

private:
    using Said = std::pair<std::string, std::vector<std::string>>;
    std::vector<Said> said_;
};

} // namespace

std::optional<Section> sideBySide(const TrialResults& results, std::size_t endpoint, std::string_view id,
                                  const std::function<bool(const Study&)>& suits) {
    std::optional<Section> all;
    SaidOfArms sentences;
    SaidOfArms notes;
    std::size_t arms = 0;
    for (const ArmResults& arm : results.arms) {
        checkpoint();
        const Study study(arm.results.endpoints[endpoint]);
        auto own = arm.state == ArmState::Open && (!suits || suits(study)) ? compose(study, id) : std::nullopt;
        if (!own || !own->table)
            continue;
        if (!results.byArm())
            return own;
        const std::string& name = results.trial->arms[arm.arm];
        Table table = withoutCurves(std::move(*own->table));
        if (!all) {
            all = {own->id, own->title, own->subtitle, std::nullopt, Table{{"Arm"}}};
            all->table->header.insert(all->table->header.end(), table.header.begin(), table.header.end());
            for (const std::size_t column : table.textColumns)
                all->table->textColumns.push_back(column + 1);
        }
        // A heading may hold one arm's own final size.
        std::vector<std::string>& header = all->table->header;
        for (std::size_t column = 0; column < table.header.size() && header.size() == table.header.size() + 1; ++column)
            if (const std::size_t size = table.header[column].find(" at ");
                header[column + 1] != table.header[column] && size != std::string::npos)
                header[column + 1] = table.header[column].substr(0, size) + " at the end";
        for (const auto& row : table.rows) {
            auto& joined =
                all->table->rows.emplace_back(1, Cell(&row == table.rows.data() ? name : "", Tone::Plain, true));
            for (std::size_t column = 1; column < header.size(); ++column) {
                const auto same = header.size() == row.size() + 1
                                      ? column - 1
                                      : std::ranges::find(table.header, header[column]) - table.header.begin();
                joined.push_back(same < row.size() ? row[same] : noValue);
            }
        }
        sentences.add(own->sentences, name);
        notes.add(own->notes, name);
        ++arms;
    }
    if (all) {
        all->sentences = sentences.sentences(arms);
        all->notes = notes.sentences(arms);
    }
    return all;
}

} // namespace midcourse
