#include "core/numerics/job.h"
#include "core/outcomes/binary/binary_sections.h"
#include "core/outcomes/binary/play_the_winner_model.h"
#include "core/report/advice_words.h"
#include "core/report/arms/arm_words.h"
#include "core/report/curves.h"
#include "core/report/endings.h"
#include "core/report/prediction_sections.h"

#include <utility>

namespace midcourse {
namespace {

constexpr int mostMapCells = 160;

const TwoArmModel* twoArmModel(const Study& study) {
    return dynamic_cast<const TwoArmModel*>(&study.model());
}

/// A window on the table of results. It runs across by the second arm's count, or under play-the-winner by the number
/// of failures, and upwards by the first arm's count.
class Map {
public:
    Map(const Study& study, const Size& size)
        : study_(study), size_(size), adaptive_(size.size() == 1),
          parity_(adaptive_ ? study.model().position(study.data()).row % 2 : 0),
          across_{0, 1.0 * (adaptive_ ? size[0] : size[1])}, up_{0, 1.0 * size[0]} {}

    int rowAt(int x) const { return adaptive_ ? 2 * x + parity_ : x; }
    int xOf(int row) const { return adaptive_ ? row / 2 : row; }
    Range rows() const {
        return {1.0 * rowAt(static_cast<int>(across_.low)), 1.0 * rowAt(static_cast<int>(across_.high))};
    }
    Range columns() const { return up_; }

    void zoomTo(Range across, Range up) {
        const auto within = [](Range whole, Range part) {
            return Range{std::max(whole.low, std::floor(part.low)), std::min(whole.high, std::ceil(part.high))};
        };
        across_ = within(across_, across);
        up_ = within(up_, up);
    }

    /// `cellAt(row, column)` colours each result that is possible.
    template <class CellAt>
    void draw(Figure& figure, const std::string& when, const CellAt& cellAt) const {
        const auto& arms = study_.model().trial().arms;
        const auto title = [&](int arm) {
            return arms[arm] + (adaptive_ ? "" : ", of " + groupedText(size_[arm])) + when;
        };
        figure.x = {.title = adaptive_ ? "Failures in all" + when : title(1),
                    .range = {across_.low - 0.5, across_.high + 0.5},
                    .whole = true};
        figure.y = {.title = adaptive_ ? "Successes on " + arms[0] : title(0),
                    .range = {up_.low - 0.5, up_.high + 0.5},
                    .whole = true};
        const auto steps = [](Range range) { return std::min(static_cast<int>(range.width()) + 1, mostMapCells); };
        const auto at = [&](Range range, int step) {
            return static_cast<int>(range.low + (step + 0.5) * (range.width() + 1) / steps(range));
        };
        Heatmap& heatmap = figure.heatmap.emplace(
            Heatmap{steps(across_), std::vector<Heatmap::Cell>(steps(across_) * steps(up_)), {}});
        for (int i = 0; i < heatmap.columns; ++i) {
            checkpoint();
            const int row = rowAt(at(across_, i));
            const Range possible = study_.model().extent(size_, row);
            for (int j = 0; j < steps(up_); ++j)
                if (possible.contains(at(up_, j)))
                    heatmap.cells[j * heatmap.columns + i] = cellAt(row, at(up_, j));
        }
    }

private:
    const Study& study_;
    Size size_;
    bool adaptive_;
    int parity_;
    Range across_;
    Range up_;
};

bool holds(std::span<const Span> spans, int column) {
    return std::ranges::any_of(spans, [&](const Span& span) { return span.low <= column && column <= span.high; });
}

/// The predictive mass of the final results.
class FinalMass {
public:
    FinalMass(const Study& study, const TwoArmModel& model, const Size& end)
        : first_{study.data().events[0], study.data().events[1]} {
        const Belief belief{&study.endpoint().priors.front()};
        if (const auto* adaptive = dynamic_cast<const PlayTheWinnerModel*>(&model)) {
            first_ = {};
            std::map<int, CountMass> byRow;
            adaptive->visitFutures(study.data(), belief, end[0], [&](int row, int column, double mass) {
                byRow.try_emplace(row, CountMass{0, std::vector<double>(end[0] + 1)}).first->second.mass[column] +=
                    mass;
            });
            for (auto& [row, columns] : byRow)
                terms_.push_back({1, {std::move(columns), CountMass{row, {1.0}}}});
        } else {
            terms_ = model.forecast(study.data(), belief, {end[0] - study.data().n[0], end[1] - study.data().n[1]});
        }
        for (const auto& [weight, arms] : terms_) {
            margins_[0].add(weight * arms[1].between(0, arms[1].last()), arms[0]);
            margins_[1].add(weight * arms[0].between(0, arms[0].last()), arms[1]);
        }
    }

    /// 0 for the columns and 1 for the rows.
    Range bulk(int axis, double tail) const {
        return {1.0 * first_[axis] + margins_[axis].quantile(tail),
                1.0 * first_[axis] + margins_[axis].quantile(1 - tail)};
    }
    CountMass row(int row) const {
        CountMass sum{0, {}};
        for (const auto& [weight, arms] : terms_)
            if (const double mass = weight * arms[1].at(row - first_[1]); mass > 1e-14)
                sum.add(mass, arms[0]);
        sum.first += first_[0];
        return sum;
    }

private:
    std::array<int, 2> first_;
    Forecast terms_;
    std::array<CountMass, 2> margins_{CountMass{0, {}}, CountMass{0, {}}};
};

} // namespace

std::optional<Section> armsSection(const Study& study) {
    const TwoArmModel* model = twoArmModel(study);
    const PriorResult& main = study.results().prior(0);
    if (!model || !main.posterior || !main.posterior->proper())
        return std::nullopt;
    const std::array posteriors{model->armPosterior(*main.prior, study.data(), 0),
                                model->armPosterior(*main.prior, study.data(), 1)};
    const std::array bulks{bulkOf(*posteriors[0]), bulkOf(*posteriors[1])};
    const Scale scale(Endpoint{});
    const Range range = rangeAround({bulks[0], bulks[1]}, {0, 1}, scale);
    const auto& arms = model->trial().arms;
    Figure figure{{study.endpoint().name + " (%)", scale.shown(range)}};
    std::array<double, 2> medians{};
    for (int arm = 0; arm < 2; ++arm) {
        const auto curve = densityCurve(*posteriors[arm], samplesOver(range, bulks[arm], scale), scale);
        const Tone tone = toneOfArm(model->trial(), arm);
        medians[arm] = posteriors[arm]->quantile(0.5);
        figure.series.push_back({.kind = Series::Kind::Area, .tone = tone, .points = curve, .faint = true});
        figure.series.push_back({.tone = tone,
                                 .points = curve,
                                 .name = arms[arm],
                                 .stroke = strokeOf(arm),
                                 .width = 1.2,
                                 .inLegend = true});
        figure.headlines.push_back({100 * medians[arm], percentText(medians[arm]), arms[arm], tone});
    }
    figure.y = densityAxis(figure);
    Section section{
        .title = "The rate in each arm", .subtitle = "medians under " + inQuotes(main.prior->name), .figure = figure};
    if (!main.prior->effect.empty()) {
        section.notes = {
            "This prior ties the arms together; each curve is the Beta with that arm’s posterior mean and variance."};
        return section;
    }
    if (model->isEmpty(study.data()))
        return section;
    // Independent statements that each have the root of the level have the level together.
    const double level = study.results().options().level;
    const int higher = medians[0] >= medians[1] ? 0 : 1;
    section.sentences = {"With " + thresholdText(level) + " probability, the rate is both above " +
                         percentText(posteriors[higher]->quantile(1 - std::sqrt(level))) + " on " + arms[higher] +
                         " and below " + percentText(posteriors[1 - higher]->quantile(std::sqrt(level))) + " on " +
                         arms[1 - higher] + "."};
    return section;
}

std::optional<Section> adviceMapSection(const Study& study) {
    const TwoArmModel* model = twoArmModel(study);
    if (!model ||
        (study.data().n[1] == 0 && !study.endpoint().plan.empty() && model->rows(study.endpoint().plan.back()) == 1))
        return std::nullopt;
    const Advice& advice = study.results().advice();
    const Endpoint& endpoint = study.endpoint();
    struct Layer {
        Criterion criterion;
        Verdict advice;
        Boundary region{};
    };
    const auto layerOf = [&](const Criterion& criterion, const Advice& brought) {
        return Layer{criterion, briefVerdictOf(*model, brought)};
    };
    const auto meaning = [](Guidance guidance, std::optional<FinalVerdict> verdict = {}) {
        Advice brought;
        brought.guidance = guidance;
        brought.verdict = verdict;
        return brought;
    };
    std::vector<Layer> layers;
    for (std::size_t i = 0; i < advice.rules.size(); ++i)
        if (const Stop reason = endpoint.rules[i].stop; advice.rules[i].hasThreshold)
            layers.insert(reason == Stop::Harm ? layers.begin() : layers.end(),
                          layerOf(advice.rules[i].criterion, meaning(static_cast<Guidance>(reason))));
    if (advice.noGo) {
        const auto alone = [](const Reading& drawn, const Reading& other) {
            return joined(Junction::All, {drawn.criterion, joined(Junction::None, std::vector{other.criterion})});
        };
        layers.push_back(layerOf(alone(*advice.aim, *advice.noGo), meaning(Guidance::FinalMet, FinalVerdict::Go)));
        layers.push_back(layerOf(alone(*advice.noGo, *advice.aim), meaning(Guidance::FinalNotMet, FinalVerdict::NoGo)));
    } else if (advice.aim) {
        layers.push_back(layerOf(advice.aim->criterion, meaning(Guidance::FinalMet)));
        const Protocol& protocol = study.results().protocol();
        for (std::size_t i = 1; i < endpoint.conclusions.size(); ++i) {
            Advice drawing = meaning(Guidance::FinalNotMet);
            drawing.drawn = {i};
            if (concludedHarm(*model, drawing))
                layers.push_back(
                    layerOf(protocol.conclusionAt(i, protocol.timetable.back(), Phrasing::Shown), drawing));
        }
    }
    const auto reaches = [&](const Layer& layer) { return reachesBeyond(layer.criterion, endpoint); };
    if (layers.empty() || model->isEmpty(study.data()) || std::ranges::any_of(layers, reaches))
        return armsSection(study);

    const Size size = model->evaluated(study.data());
    const Span observed = model->position(study.data());
    Map map(study, size);
    const Point mark{1.0 * map.xOf(observed.row), observed.low};
    if (size.total() > 120) {
        const double rate = (study.data().events.total() + 1.0) / (size.total() + 2);
        const double reach = 10 + 5 * std::sqrt(size.total() * rate * (1 - rate));
        map.zoomTo({mark.x - reach, mark.x + reach}, {mark.y - reach, mark.y + reach});
    }
    for (Layer& layer : layers)
        layer.region = model->boundaryWithin(size, layer.criterion, map.rows(), map.columns());
    const std::string unmet = advice.noGo ? nameOf(FinalVerdict::Consider) : "Not concluded";
    Figure figure;
    map.draw(figure, "", [&](int row, int column) {
        for (const Layer& layer : layers)
            if (holds(std::ranges::equal_range(layer.region, row, {}, &Span::row), column))
                return Heatmap::Cell{layer.advice.tone, 0.55F};
        return Heatmap::Cell{Tone::Neutral, 0.18F};
    });
    auto& meanings = figure.heatmap->meanings;
    for (const Layer& layer : layers)
        if (const std::pair entry{layer.advice.tone, layer.advice.headline};
            !layer.region.empty() && std::ranges::count(meanings, entry) == 0)
            meanings.push_back(entry);
    meanings.emplace_back(Tone::Neutral, advice.aim ? unmet : headlineOf(endpoint, Guidance::Continue));
    figure.series.push_back({.kind = Series::Kind::Markers, .points = {mark}, .name = "Observed"});
    figure.labels.push_back({mark, "observed"});
    return Section{.title = advice.guidance == Guidance::BetweenLooks ? "What the rules would say"
                                                                      : "The advice for every result",
                   .figure = figure,
                   .sentences = {"Each cell is a possible count of " + inQuotes(endpoint.name) +
                                 " at this look, coloured by the advice that it would bring."}};
}

std::optional<Section> endingMapSection(const Study& study) {
    const TwoArmModel* model = twoArmModel(study);
    if (!model || !endsByItself(study))
        return std::nullopt;
    const Size end = model->finalSize(study.data());
    const FinalMass mass(study, *model, end);
    const std::vector<Ending> endings = endingsOf(study);
    Map map(study, end);
    const Range rows = mass.bulk(1, 1e-6);
    const Range columns = mass.bulk(0, 1e-6);
    map.zoomTo({map.xOf(static_cast<int>(rows.low)) - 2.0, map.xOf(static_cast<int>(rows.high)) + 2.0},
               {columns.low - 2, columns.high + 2});

    Section section = endingSection(study, endings, std::vector<double>(endings.size()));
    Figure& figure = *section.figure;
    int current = -1;
    CountMass inRow;
    map.draw(figure, "", [&](int row, int column) {
        if (std::exchange(current, row) != row)
            inRow = mass.row(row);
        Heatmap::Cell cell{endings.back().tone, static_cast<float>(inRow.at(column)) + 1e-30F};
        for (const Ending& ending : std::span(endings).first(endings.size() - 1))
            if (holds(model->concludingCells(ending.claim, end, row, map.columns()), column))
                cell.tone = ending.tone;
        return cell;
    });
    const float heaviest = std::ranges::max(figure.heatmap->cells, {}, &Heatmap::Cell::strength).strength;
    for (Heatmap::Cell& cell : figure.heatmap->cells)
        cell.strength = cell.strength == 0 ? 0 : 0.1F + 0.9F * std::sqrt(cell.strength / heaviest);
    // Conclusions that need high counts on the first arm lie to the upper left.
    for (std::size_t i = 0; i < endings.size(); ++i) {
        const double side = endings[i].claim.side == Side::Above ? 0.17 : 0.83;
        figure.headlines[i].x =
            std::lerp(figure.x.range.low, figure.x.range.high, i + 1 == endings.size() ? 0.5 : side);
    }
    section.subtitle = "stronger colour is likelier";
    section.sentences.emplace_back(
        "Each cell is a possible final result, and the stronger its colour, the likelier it is.");
    return section;
}

std::optional<Section> staircaseSection(const Study& study) {
    const TwoArmModel* model = twoArmModel(study);
    if (!model || study.endpoint().plan.empty() || model->rows(study.endpoint().plan.back()) == 1)
        return std::nullopt;
    // The point is on the right side of a line only if that is drawn at the size which the look really had.
    const Data& data = study.data();
    const bool observed = study.view().boundariesAsAdvised && data.n[0] > 0 && data.n[1] > 0;
    const Protocol& protocol = observed ? study.course() : study.shown();
    const Boundaries& boundaries = observed ? study.courseBoundaries() : study.shownBoundaries();
    const auto& arms = model->trial().arms;
    const bool adaptive = boundaries.final.size.size() == 1;
    Figure figure{{"Observed on " + arms[1] + " (%)", {0, 100}}, {"Observed on " + arms[0] + " (%)", {0, 100}}};
    const auto addEdge = [&](const Size& size, const Boundary& region, bool upward, Tone tone, Stroke stroke,
                             const std::string& name, bool inLegend) {
        Series line{.tone = tone, .name = name, .stroke = stroke, .inLegend = inLegend && figure.series.size() < 10};
        Data cell;
        for (std::size_t i = 0; i < region.size(); i += 1 + region.size() / 400) {
            const Span& span = region[i];
            const Range whole = model->extent(size, span.row);
            model->place(cell, size, span.row, static_cast<int>(upward ? span.low : span.high));
            if (cell.n[0] * cell.n[1] > 0 && (upward ? span.low > whole.low : span.high < whole.high) &&
                (!adaptive || span.row % 4 == 0))
                line.points.push_back({100.0 * cell.events[1] / cell.n[1], 100.0 * cell.events[0] / cell.n[0]});
        }
        if (line.points.size() > 1)
            figure.series.push_back(std::move(line));
    };
    // A region between two cuts has two edges.
    const auto addEdges = [&](const Size& size, const Boundary& region, Tone tone, Stroke stroke,
                              const std::string& name) {
        const std::size_t before = figure.series.size();
        for (const bool upward : {true, false})
            addEdge(size, region, upward, tone, stroke, name, figure.series.size() == before);
    };
    const auto& conclusions = study.endpoint().conclusions;
    for (std::size_t i = 0; i < conclusions.size(); ++i)
        addEdges(boundaries.final.size, boundaries.final.conclusions[i], study.words().toneOf(conclusions[i]),
                 Stroke::Solid, inQuotes(conclusions[i].name) + " at the end");
    const std::size_t stride = 1 + study.endpoint().plan.size() / 6;
    const std::size_t anchor = observed ? std::max<std::size_t>(study.results().stage().reached, 1) : 1;
    for (std::size_t look = 0; look < protocol.interims(); ++look)
        for (std::size_t i = 0; i < protocol.rules.size() && protocol.timetable[look].planned > 0 &&
                                protocol.timetable[look].planned % stride == anchor % stride;
             ++i)
            addEdges(protocol.size(look), boundaries.rules[i][look], toneOf(protocol.rules[i].stop),
                     strokeOf((protocol.timetable[look].planned - 1) / stride + 1),
                     capitalised(std::string(spell(protocol.rules[i].stop))) + " at look " +
                         std::to_string(protocol.timetable[look].planned));
    if (observed) {
        const Point mark{100.0 * data.events[1] / data.n[1], 100.0 * data.events[0] / data.n[0]};
        figure.series.push_back({.kind = Series::Kind::Markers, .points = {mark}, .name = "Observed"});
        figure.labels.push_back({mark, "observed"});
    }
    return Section{
        .title = "The boundaries", .subtitle = observed ? "at the looks’ actual sizes" : "", .figure = figure};
}

} // namespace midcourse
