#include "core/outcomes/ordinal/ordinal_sections.h"

#include "core/files/json_keys.h"
#include "core/numerics/special.h"
#include "core/outcomes/ordinal/level_odds.h"
#include "core/outcomes/ordinal/mean_score_model.h"
#include "core/report/forest.h"

namespace midcourse {
namespace {

const OrdinalModel& ordinalModel(const Study& study) {
    return dynamic_cast<const OrdinalModel&>(study.model());
}

bool hasBothArms(const LevelTable& counts) {
    return counts[0].total() > 0 && counts[1].total() > 0;
}

std::string wholePercent(double share) {
    return share > 0 && share < 0.005 ? "<1%" : share > 0.995 && share < 1 ? ">99%" : fixedText(100 * share, 0) + "%";
}

/// The colour is strongest at the ends of the scale; or at its last level, where neither end is known to be better.
Series levelSeries(const OrdinalModel& model, std::size_t level) {
    constexpr std::size_t mostInLegend = 10;
    constexpr std::size_t namedOfMany = 6;
    const std::size_t last = model.levels().size() - 1;
    const double place = static_cast<double>(level) / static_cast<double>(last);
    const std::size_t stride = last < mostInLegend ? 1 : (last + namedOfMany - 1) / namedOfMany;
    Series series{.kind = Series::Kind::Blocks,
                  .tone = Tone::SecondArm,
                  .name = model.levels()[level],
                  .inLegend = level % stride == 0 || level == last,
                  .strength = std::lerp(0.1, 0.99, place)};
    if (const auto laterIsBetter = model.laterIsBetter()) {
        series.tone = 2 * level == last                 ? Tone::Neutral
                      : (place > 0.5) == *laterIsBetter ? Tone::Favourable
                                                        : Tone::Unfavourable;
        series.strength = 2 * level == last ? 0.2 : std::lerp(0.08, 0.99, std::abs(2 * place - 1));
    }
    return series;
}

Figure stackedBars(const OrdinalModel& model, const LevelTable& counts) {
    constexpr double half = 0.32;
    const auto& arms = model.trial().arms;
    const auto rowOf = [](std::size_t arm) { return -static_cast<double>(arm); };
    Figure figure{{"Patients (%)", {0, 100}}, {.range = {rowOf(arms.size() - 1) - 0.5, 0.4}}};
    figure.lines = static_cast<int>(6 + 3 * arms.size());
    Margin sizes{"Patients"};
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        figure.y.ticks.emplace_back(rowOf(arm), arms[arm]);
        sizes.entries.emplace_back(rowOf(arm), groupedText(std::llround(counts[arm].total())));
    }
    figure.columns = {sizes};
    std::array<double, 2> done{};
    for (std::size_t level = 0; level < model.levels().size(); ++level) {
        Series series = levelSeries(model, level);
        for (std::size_t arm = 0; arm < arms.size(); ++arm) {
            if (counts[arm][level] == 0)
                continue;
            const double share = counts[arm][level] / counts[arm].total();
            series.lower.push_back({done[arm], rowOf(arm) - half});
            series.points.push_back({done[arm] += 100 * share, rowOf(arm) + half});
            series.captions.push_back(wholePercent(share));
            series.tips.push_back(series.name);
            series.tips.back()
                .append("\n")
                .append(arms[arm])
                .append(": ")
                .append(countText(std::llround(counts[arm][level]), "patient"))
                .append(", ")
                .append(percentText(share));
        }
        figure.series.push_back(std::move(series));
        if (hasBothArms(counts) && level + 1 < model.levels().size())
            figure.series.push_back(
                {.tone = Tone::Muted, .points = {{done[0], -half}, {done[1], half - 1}}, .width = 0.4});
    }
    return figure;
}

std::string pairsSentence(const OrdinalModel& model, const PatientPairs& pairs, double level) {
    const auto& arms = model.trial().arms;
    const auto laterIsBetter = model.laterIsBetter();
    const bool turned = laterIsBetter == false;
    std::string text = "Of two patients, one from each arm, the one on " + arms[0] +
                       (laterIsBetter ? " does better in " : " is at the higher level in ") +
                       wholePercent(turned ? pairs.earlier : pairs.later) + " of pairs, the same in " +
                       wholePercent(pairs.tied) + (laterIsBetter ? ", and worse in " : ", and at the lower in ") +
                       wholePercent(turned ? pairs.later : pairs.earlier) + ". Counting ties as half, that chance is " +
                       wholePercent(turned ? 1 - pairs.index() : pairs.index());
    if (const auto interval = pairs.interval(level))
        text += " (" + thresholdText(level) + " confidence interval " +
                wholePercent(turned ? 1 - interval->high : interval->low) + " to " +
                wholePercent(turned ? 1 - interval->low : interval->high) + ")";
    return text + "; 50% is no difference.";
}

std::string meansSentence(const MeanScoreModel& model, const LevelTable& counts) {
    std::vector<std::string> parts;
    for (std::size_t arm = 0; arm < model.arms(); ++arm)
        if (counts[arm].total() > 0)
            parts.push_back(shortText(ScoreMoments(counts[arm], model.scores()).mean)
                                .append(" on ")
                                .append(model.trial().arms[arm]));
    return "The mean score is " + listText(parts) + ".";
}

/// The levels after which a split has patients on both sides, and is not the same as the one before.
std::vector<std::size_t> splitsOf(const LevelTable& counts) {
    std::vector<std::size_t> splits;
    for (std::size_t level = 0; level < counts[0].size(); ++level)
        if (counts[0][level] + counts[1][level] > 0)
            splits.push_back(level);
    splits.pop_back();
    return splits;
}

std::string proportionSentence(std::optional<double> p) {
    constexpr double doubtful = 0.05;
    if (!p)
        return "There are too few patients to tell whether one odds ratio suits the whole scale.";
    return *p < doubtful
               ? "The splits differ by more than chance would explain. One odds ratio is then only their average: "
                 "weigh each end of the scale by itself."
               : "The splits differ no more than chance would explain, though the test has little power.";
}

} // namespace

std::optional<Section> levelsSection(const Study& study) {
    const OrdinalModel& model = ordinalModel(study);
    if (model.isEmpty(study.data()))
        return std::nullopt;
    const LevelTable counts = model.tableOf(study.data());
    Section section{.title = "The patients at each level", .figure = stackedBars(model, counts)};
    if (const auto laterIsBetter = model.laterIsBetter())
        section.subtitle = *laterIsBetter ? "from the worst to the best" : "from the best to the worst";
    if (const auto* means = dynamic_cast<const MeanScoreModel*>(&model))
        section.sentences.push_back(meansSentence(*means, counts));
    if (hasBothArms(counts))
        section.sentences.push_back(pairsSentence(model, pairsOf(counts), study.level()));
    return section;
}

std::optional<Section> levelCountsSection(const Study& study) {
    const OrdinalModel& model = ordinalModel(study);
    if (model.isEmpty(study.data()))
        return std::nullopt;
    const LevelTable counts = model.tableOf(study.data());
    Table table{{"Level"}};
    std::ranges::copy(model.trial().arms, std::back_inserter(table.header));
    for (std::size_t level = 0; level < model.levels().size(); ++level) {
        auto& row = table.rows.emplace_back(std::vector<Cell>{model.levels()[level]});
        for (std::size_t arm = 0; arm < model.arms(); ++arm) {
            const double count = counts[arm][level];
            row.emplace_back(count == 0 ? "0"
                                        : groupedText(std::llround(count)) + " (" +
                                              wholePercent(count / counts[arm].total()) + ")");
        }
    }
    return Section{.title = "The counts at each level", .table = std::move(table)};
}

std::optional<Section> splitsSection(const Study& study) {
    const OrdinalModel& model = ordinalModel(study);
    const LevelTable counts = model.tableOf(study.data());
    if (!hasBothArms(counts) || splitsOf(counts).size() < 2)
        return std::nullopt;
    const auto& arms = model.trial().arms;
    const auto laterIsBetter = model.laterIsBetter();
    const std::string direction = !laterIsBetter ? "Higher" : *laterIsBetter ? "Better" : "Worse";
    Forest forest(Scale({.measure = Measure::OddsRatio}), study.level(), {arms[0], arms[1]});
    for (const std::size_t level : splitsOf(counts)) {
        const auto after = [&](const ByLevel& arm) {
            return wholePercent(std::accumulate(arm.begin() + level + 1, arm.end(), 0.0) / arm.total());
        };
        forest.add({.name = direction + " than " + inQuotes(model.levels()[level]),
                    .cells = {after(counts[0]), after(counts[1])},
                    .own = splitLogOdds(counts, level)});
    }
    if (const auto fit = fitOdds(counts))
        forest.addOverall({.name = "The whole scale", .own = fit->logOdds});
    const auto p = proportionalOddsP(counts);
    Section section{
        .title = "The odds ratio at each split of the scale",
        .subtitle = p ? "test of a common odds ratio: p " + equalTo(decimalText(*p, 0.05)) : "",
        .figure = forest.figure("Odds ratio at the split, " + arms[0] + " against " + arms[1], "Odds ratio"),
        .notes = {"From the counts alone, with no prior and no adjustment, and with " + thresholdText(study.level()) +
                  " confidence intervals. The test compares likelihoods, with neighbouring levels joined until each "
                  "has ten patients."}};
    if (isRatio(model.endpoint().measure) || (p && *p < 0.05))
        section.sentences = {proportionSentence(p)};
    return section;
}

void addLevelResults(const Model& model, const Data& data, double level, Json& json) {
    const LevelTable counts = dynamic_cast<const OrdinalModel&>(model).tableOf(data);
    if (!hasBothArms(counts))
        return;
    const PatientPairs pairs = pairsOf(counts);
    const auto interval = pairs.interval(level);
    json["pairs"] = {{"later", pairs.later},
                     {"tied", pairs.tied},
                     {"earlier", pairs.earlier},
                     {"interval", interval ? Json{interval->low, interval->high} : Json()}};
    json["splits"] = Json::array();
    for (const std::size_t split : splitsOf(counts)) {
        const Normal logOdds = splitLogOdds(counts, split);
        json["splits"].push_back({{"after", split + 1}, {"odds_ratio", std::exp(logOdds.mean)}, {"se", logOdds.sd}});
    }
    json["proportional_odds_p"] = toJson(proportionalOddsP(counts));
}

} // namespace midcourse
