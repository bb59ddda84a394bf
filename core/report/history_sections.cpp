#include "core/report/history_sections.h"

#include "core/decision/joint_prediction.h"
#include "core/numerics/job.h"
#include "core/report/advice_words.h"
#include "core/report/catalogue.h"
#include "core/report/curves.h"

namespace midcourse {
namespace {

/// The stages at which the endpoint had new data.
std::vector<Stage> looksWithData(const Study& study) {
    std::vector<Stage> stages;
    for (const Stage& stage : study.results().stages())
        if (stage.data && (stages.empty() || stages.back().look != stage.look))
            stages.push_back(stage);
    return stages;
}

struct AimAtLook {
    std::optional<double> posterior;
    std::optional<Chance> predictive{};
};

/// The prediction that the committee saw at a look, if the plan has been amended since but asks the same question.
std::optional<Chance> predictedThen(const Study& study, std::size_t look) {
    const Stage& stage = study.results().stages()[look];
    const SeenResults* kept = study.results().keptAt(stage);
    if (!kept || kept->priors.empty() || kept->priors.front().predictive.empty() || *stage.asLocked == study.endpoint())
        return std::nullopt;
    const SeenPrior& prior = kept->priors.front();
    if (!prior.predictive.front() ||
        stage.asLocked->conclusions.front().name != study.endpoint().conclusions.front().name)
        return std::nullopt;
    return Chance{*prior.predictive.front(), prior.predictiveError.empty() ? 0 : prior.predictiveError.front()};
}

std::vector<std::string> amendmentNotes(const Study& study, const std::vector<Stage>& stages) {
    if (std::ranges::none_of(stages, [&](const Stage& stage) { return predictedThen(study, stage.look).has_value(); }))
        return {};
    return {"A locked look keeps the prediction that the committee saw, under the plan as it was then."};
}

AimAtLook aimAt(const Study& study, const Data& data, std::optional<std::size_t> look) {
    checkpoint();
    const Model& model = study.model();
    const Protocol& protocol = study.results().protocol();
    const Claim& aim = protocol.claims.front();
    const Prior& prior = study.endpoint().priors.front();
    AimAtLook result{ifDefined([&] { return model.probability(protocol.aim(), prior, data); })};
    result.predictive = look ? predictedThen(study, *look) : std::nullopt;
    if (!result.predictive && !study.endpoint().plan.empty())
        result.predictive = ifDefined([&] {
            return look && reachesBeyond(aim, study.endpoint())
                       ? jointChance(model, data, *look, aim, prior, Quantity::Predictive)
                       : model.chanceOf(aim, data, {&prior}, model.finalSize(data));
        });
    return result;
}

} // namespace

std::optional<Section> historySection(const Study& study) {
    const auto stages = looksWithData(study);
    if (study.endpoint().conclusions.empty() || stages.empty())
        return std::nullopt;
    const Model& model = study.model();
    const Conclusion& aim = study.endpoint().conclusions.front();
    const Tone tone = study.words().toneOf(aim);
    Series posterior{.name = "Probability that " + study.words().statement(study.results().protocol().aim()),
                     .inLegend = true};
    Series predictive{
        .tone = tone, .name = "Chance of concluding " + inQuotes(aim.name), .stroke = Stroke::Dashed, .inLegend = true};
    double end = study.endpoint().plan.empty() ? 1 : study.endpoint().plan.back().total();
    const auto add = [&](const Data& data, std::optional<std::size_t> look) {
        const double size = model.evaluated(data).total();
        end = std::max(end, size);
        const AimAtLook at = aimAt(study, data, look);
        if (at.posterior)
            posterior.points.push_back({size, 100 * *at.posterior});
        if (at.predictive)
            predictive.points.push_back({size, 100 * at.predictive->value});
    };
    if (study.results().prior(0).before)
        add(model.noData(), std::nullopt);
    for (const Stage& stage : stages)
        add(*stage.data, stage.look);
    Figure figure{{.title = capitalised(study.words().unit()) + "s", .range = {0, 1.03 * end}, .whole = true},
                  {"Probability (%)", {-3, 103}}};
    for (const Series& line : {posterior, predictive}) {
        if (line.points.empty())
            continue;
        figure.series.push_back(line);
        figure.series.push_back({.kind = Series::Kind::Markers,
                                 .tone = line.tone,
                                 .points = line.points,
                                 .name = line.name,
                                 .width = stages.size() > 30 ? 0.4 : 0.9});
    }
    return Section{.title = "How the evidence has grown", .figure = figure, .notes = amendmentNotes(study, stages)};
}

std::optional<Section> forestSection(const Study& study) {
    auto stages = looksWithData(study);
    if (stages.empty())
        return std::nullopt;
    const auto priors = study.shownPriors();
    const std::size_t room = std::max<std::size_t>(15 / priors.size(), 1);
    const bool cut = stages.size() > room;
    stages.erase(stages.begin(), stages.end() - std::min(stages.size(), room));
    const Wording& words = study.words();
    const Scale& scale = words.scale();
    Figure figure;
    Series medians{.kind = Series::Kind::Markers};
    std::vector<Range> parts;
    double y = 0;
    for (const Stage& stage : stages) {
        for (const std::size_t i : priors) {
            checkpoint();
            const Prior& prior = study.endpoint().priors[i];
            const auto summary = ifDefined([&] {
                const auto posterior = study.model().posterior(prior, *stage.data);
                return std::pair(posterior->quantile(0.5), posterior->equalTails(study.results().options().level));
            });
            if (!summary)
                continue;
            const auto [median, interval] = *summary;
            parts.push_back(interval);
            figure.y.ticks.emplace_back(--y, lookTitle(study.model().trial(), stage.look, false) +
                                                 (priors.size() > 1 ? " · " + prior.name : ""));
            figure.series.push_back(
                {.points = {{scale.shown(interval.low), y}, {scale.shown(interval.high), y}}, .stroke = strokeOf(i)});
            medians.points.push_back({scale.shown(median), y});
            medians.tips.push_back(words.value(median, interval.width()) + " (" + words.interval(interval) + ")");
        }
        y -= priors.size() > 1 ? 0.5 : 0;
    }
    if (parts.empty())
        return std::nullopt;
    if (!study.endpoint().conclusions.empty() && !study.endpoint().aim().best) {
        const double aim = study.endpoint().aim().cut();
        parts.push_back({aim, aim});
        figure.guidelines.push_back({scale.shown(aim)});
    }
    figure.x = measureAxis(words, rangeAround(parts, study.model().traits().support, scale));
    figure.y.range = {medians.points.back().y - 0.7, -0.3};
    figure.series.push_back(std::move(medians));
    return Section{.title = cut ? "The estimate at the latest looks" : "The estimate at each look",
                   .subtitle = "median and " + thresholdText(study.results().options().level) + " interval",
                   .figure = figure};
}

std::optional<Section> looksSection(const Study& study) {
    const auto stages = looksWithData(study);
    if (stages.empty())
        return std::nullopt;
    const Endpoint& endpoint = study.endpoint();
    const Model& model = study.model();
    const bool hasAim = !endpoint.conclusions.empty();
    Table table{{"Look", "Data"}, {}, {0, 1}};
    if (hasAim)
        table.header.push_back("P(" + study.words().inequality(study.results().protocol().aim()) + ")");
    if (study.hasDesign())
        table.header.push_back(inQuotes(endpoint.conclusions.front().name) + " at the end");
    table.header.emplace_back("Advice");
    for (const Stage& stage : stages) {
        std::vector<Cell> row{lookTitle(model.trial(), stage.look), describeData(model, *stage.data)};
        const AimAtLook at = hasAim ? aimAt(study, *stage.data, stage.look) : AimAtLook{};
        if (hasAim)
            row.emplace_back(at.posterior ? percentText(*at.posterior) : noValue);
        if (study.hasDesign())
            row.emplace_back(chanceText(at.predictive));
        const auto guidance = study.results().guidanceAt(stage.look);
        const Advice& advice = study.results().advice();
        const auto verdict = stage.ended() ? advice.verdict : std::nullopt;
        const Verdict brief =
            stage.look == study.results().stage().look && guidance == advice.guidance
                ? briefVerdictOf(model, advice)
                : Verdict{headlineOf(endpoint, guidance, verdict), toneOf(endpoint, guidance, verdict), ""};
        row.emplace_back(guidance ? brief.headline : noValue, brief.tone);
        table.rows.push_back(std::move(row));
    }
    return Section{.title = "Look by look",
                   .table = table,
                   .notes = hasAim ? amendmentNotes(study, stages) : std::vector<std::string>()};
}

} // namespace midcourse
