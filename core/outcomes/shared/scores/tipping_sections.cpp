#include "core/numerics/job.h"
#include "core/numerics/special.h"
#include "core/outcomes/shared/scores/score_sections.h"
#include "core/report/prediction_sections.h"

namespace midcourse {
namespace {

/// Sceptics whose priors are normal around the aim's cut, each known by the log of its worth.
class Sceptics {
public:
    /// Absent where the endpoint has no aim, no estimate yet, or no prior on the effect.
    static std::optional<Sceptics> of(const Study& study) {
        const ScoreModel& model = scoreModel(study);
        if (std::ranges::count(model.traits().priorKeys, "effect") == 0 || study.endpoint().conclusions.empty() ||
            study.endpoint().aim().between())
            return std::nullopt;
        const auto estimate = ifDefined([&] { return model.estimateOf(study.data()); });
        const auto unit = estimate ? model.unitSd(study.data()) : std::nullopt;
        return unit ? std::optional(Sceptics(study, *unit, square(*unit / estimate->sd))) : std::nullopt;
    }

    const Claim& aim() const { return study_.results().protocol().aim(); }
    double level() const { return aim().byTest ? 1 - aim().level : aim().level; }
    std::string levelText() const {
        std::vector<double> shown;
        for (const std::size_t i : study_.shownPriors())
            if (const auto now = study_.results().prior(i).conclusions[study_.results().protocol().lead].posterior)
                shown.push_back(*now);
        return percentThresholdBeside(level(), shown);
    }
    Range logWorths() const { return {std::log(dataWorth_ / 100), std::log(dataWorth_ * 30)}; }

    double probability(double logWorth) const {
        checkpoint();
        const Prior sceptic{.effect = {{1, {model().toLine(aim().cut), unit_ * std::exp(-logWorth / 2)}}}};
        return onSide(model().statement(sceptic, study_.data(), aim().cut), aim().side);
    }

    /// The worth at which a sceptic is just convinced: 0 if none is, and infinite if even the firmest is.
    double tippingWorth() const {
        const Range searched{logWorths().low - 5, logWorths().high};
        const auto doubt = [&](double logWorth) { return level() - probability(logWorth); };
        if (doubt(searched.low) >= 0)
            return 0;
        return doubt(searched.high) < 0 ? infinity : std::exp(findRoot(doubt, searched, 1e-5));
    }

    std::string amount(double worth) const { return shortText(worth, 3) + " " + study_.words().unit() + "s"; }

    std::string sentence(double worth) const {
        const Wording& words = study_.words();
        const std::string sure = levelText() + " sure that " + words.statement(aim().side, aim().cut);
        if (worth == 0 && probability(logWorths().low) < 0.5)
            return "The estimate is on the wrong side of the aim, so no degree of scepticism changes the conclusion.";
        if (worth == 0)
            return "Even with a flat prior, these data are not enough to be " + sure + ".";
        if (worth == infinity)
            return "Even a sceptic whose prior is worth 30 times these data is " + sure + ".";
        const double reach = (aim().side == Side::Above ? 1 : -1) * normalQuantile(0.95) * unit_ / std::sqrt(worth);
        const double far = model().fromLine(model().toLine(aim().cut) + reach);
        return "To stay less than " + sure + ", a sceptic needs a prior worth more than " + amount(worth) +
               ". Such a prior gives less than 5% probability to an effect as large as " +
               words.value(far, std::abs(far - aim().cut)) + ".";
    }

private:
    Sceptics(const Study& study, double unit, double dataWorth) : study_(study), unit_(unit), dataWorth_(dataWorth) {}
    const ScoreModel& model() const { return scoreModel(study_); }

    const Study& study_;
    double unit_;
    double dataWorth_;
};

} // namespace

std::optional<Section> tippingSection(const Study& study) {
    const auto sceptics = Sceptics::of(study);
    if (!sceptics)
        return std::nullopt;
    const Wording& words = study.words();
    const Claim& aim = sceptics->aim();
    const double level = 100 * sceptics->level();
    Series line{.tone = words.toneOf(study.endpoint().conclusions.front()),
                .name = "P(" + words.inequality(aim.side, aim.cut) + ")",
                .width = 1.3};
    for (int i = 0; i <= 40; ++i) {
        const double logWorth = std::lerp(sceptics->logWorths().low, sceptics->logWorths().high, i / 40.0);
        line.points.push_back({std::exp(logWorth), 100 * sceptics->probability(logWorth)});
    }
    const double lowest = std::min(std::ranges::min(line.points, {}, &Point::y).y, level);
    Figure figure{{"Worth of the sceptic’s prior, in " + std::string(words.unit()) + "s",
                   {line.points.front().x, line.points.back().x},
                   true},
                  {line.name + ", in %", {std::max(0.0, lowest - 5), 101}},
                  {line}};
    figure.guidelines.push_back({.value = level, .vertical = false, .stroke = Stroke::Dashed});
    figure.labels.push_back(
        {{line.points.back().x, level}, "convinced at " + sceptics->levelText(), Tone::Muted, Label::Place::Below});
    const double worth = sceptics->tippingWorth();
    if (figure.x.range.contains(worth)) {
        figure.series.push_back({.kind = Series::Kind::Markers, .points = {{worth, level}}});
        figure.labels.push_back({{worth, level + 0.04 * figure.y.range.width()}, "tips at " + sceptics->amount(worth)});
    }
    return Section{.title = "How sceptical must one be to stay unconvinced?",
                   .figure = std::move(figure),
                   .sentences = {sceptics->sentence(worth)},
                   .notes = {"The sceptic’s prior is normal and centred on " + words.chosen(aim.cut) + "."}};
}

std::optional<Section> priorsWithTippingSection(const Study& study) {
    const auto sceptics = Sceptics::of(study);
    auto section = sceptics ? priorsSection(study) : std::nullopt;
    if (section)
        section->sentences.push_back(sceptics->sentence(sceptics->tippingWorth()));
    return section;
}

} // namespace midcourse
