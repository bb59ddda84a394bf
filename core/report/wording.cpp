#include "core/report/wording.h"

#include "core/model/family.h"
#include "core/model/outcome_type.h"
#include "core/report/catalogue.h"
#include "core/report/plan/decision_sentences.h"
#include "core/trial/arms.h"

namespace midcourse {
namespace {

std::string measureName(const Endpoint& endpoint) {

    switch (endpoint.measure) {
    case Measure::Difference: return "difference";
    case Measure::Ratio:
        if (endpoint.display == Display::VaccineEfficacy)
            return "vaccine efficacy";
        return typeOf(endpoint).words.ratio;
    case Measure::Survival: return "survival rate";
    case Measure::SurvivalDifference: return "difference in survival";
    case Measure::Implication: return "implication index";
    case Measure::Equivalence: return "equivalence index";
    default: {
        std::string name(spell(endpoint.measure));
        std::ranges::replace(name, '_', ' ');
        return name;
    }
    }
}

/// " (mmHg)", where the name of a measurement ends so.
std::string unitOf(const Endpoint& endpoint) {
    const std::size_t start = endpoint.name.rfind(" (");
    const bool measured = endpoint.measure == Measure::Difference || endpoint.measure == Measure::Mean;
    return measured && endpoint.name.ends_with(')') && start != std::string::npos ? endpoint.name.substr(start) : "";
}

} // namespace

Scale::Scale(const Endpoint& endpoint) {
    const Measure measure = endpoint.measure;
    if (endpoint.display == Display::VaccineEfficacy) {
        factor = -100;
        offset = 100;
        suffix = "%";
    } else if (measure == Measure::Rate || measure == Measure::Survival ||
               measure == Measure::PositivePredictiveValue || measure == Measure::NegativePredictiveValue) {
        factor = 100;
        suffix = "%";
    } else if (measure == Measure::SurvivalDifference || measure == Measure::PairedDifference ||
               (measure == Measure::Difference && typeOf(endpoint).yesNo)) {
        factor = 100;
        suffix = " points";
    } else {
        logarithmic = isRatio(measure);
    }
}

// Rounding keeps a typed 70 from being saved as 0.7000000000000001.
double Scale::stored(double number) const {
    return factor == 1 ? number : std::round((number - offset) / factor * 1e14) / 1e14;
}

Range Scale::shown(Range range) const {
    return reversed() ? Range{shown(range.high), shown(range.low)} : Range{shown(range.low), shown(range.high)};
}

Wording::Wording(const Model& model)
    : model_(model), endpoint_(model.endpoint()), traits_(model.traits()), scale_(endpoint_),
      measure_(measureName(endpoint_)) {}

std::string Wording::axisTitle() const {
    const auto& arms = model_.trial().arms;
    const std::string unit = scale_.suffix.empty()  ? unitOf(endpoint_)
                             : scale_.suffix == "%" ? " (%)"
                                                    : " (percentage points)";
    if (endpoint_.measure == Measure::Rate)
        return endpoint_.name + unit;
    if (arms.size() == 1 || isJudgedByArm(model_.trial()) || scale_.reversed())
        return capitalised(measure_) + unit;
    return capitalised(measure_) + ", " + arms[0] + (scale_.logarithmic ? " against " : " minus ") + arms[1] + unit;
}

std::string Wording::truthTitle(const std::string& arm) const {
    const std::string title = axisTitle();
    return "True " + measure_ + (arm.empty() ? "" : " for " + arm) +
           (endpoint_.measure == Measure::Rate ? ": " + title : title.substr(measure_.size()));
}

std::string Wording::countTitle() const {
    return traits_.plansEvents ? "Events on " + model_.trial().arms[0] : endpoint_.name + " (patients)";
}

std::string Wording::countName() const {
    return traits_.plansEvents ? "events" : inQuotes(endpoint_.name);
}

std::string Wording::value(double value, double width) const {
    const double number = scale_.shown(value);
    const double spread = std::abs(scale_.factor) * width;
    const int needed = spread > 0 && std::isfinite(spread) ? 1 - static_cast<int>(std::floor(std::log10(spread))) : 0;
    if (std::abs(number) >= 1e5 || (scale_.logarithmic && number < 0.1))
        return shortText(number, 2) + scale_.suffix;
    if (scale_.logarithmic)
        return fixedText(number, std::max(number < 10 ? 2 : 1, std::min(needed, 5)));
    if (scale_.suffix.empty())
        return spread > 0 ? fixedText(number, needed + 1) : shortText(number);
    // A rate that is merely small, or merely near 100%, must not read as none or all.
    if (scale_.suffix == "%" && !scale_.reversed() && (value < 0.001 || value > 0.999))
        return percentText(value);
    return fixedText(number, std::clamp(needed, 1, 5)) + scale_.suffix;
}

std::string Wording::interval(Range range) const {
    std::string low = value(scale_.reversed() ? range.high : range.low, range.width());
    if (scale_.suffix.size() > 1)
        low.resize(low.size() - scale_.suffix.size());
    return low + " to " + value(scale_.reversed() ? range.low : range.high, range.width());
}

std::string Wording::chosen(double value) const {
    const double number = std::round(scale_.shown(value) * 1e11) / 1e11;
    return shortText(number, 5) + (number == 0 && scale_.suffix.size() > 1 ? "" : scale_.suffix);
}

std::string Wording::truth(const Truth& truth) const {
    if (truth.size() == 1)
        return chosen(truth[0]);
    const bool rates = truth.size() == model_.arms() && hasControl(model_.trial());
    if (truth.size() == 2 && (rates || traits_.truthWidth != 2))
        return shortText(100 * truth[0]) + "% against " + shortText(100 * truth[1]) + "%";
    std::vector<std::string> each;
    for (const double value : truth)
        each.push_back(rates ? shortText(100 * value) + "%" : chosen(value));
    return listText(each);
}

std::string Wording::size(const Size& size) {
    std::string text;
    for (const int count : size)
        text += (text.empty() ? "" : " + ") + groupedText(count);
    return text;
}

std::string Wording::counted(const Size& size) const {
    return countText(size.total(), unit());
}

std::string Wording::statement(Side side, double cut) const {
    const auto& arms = model_.trial().arms;
    if (hasControl(model_.trial()) && traits_.discrete && !scale_.reversed() && cut == noEffectOf(endpoint_.measure))
        return inQuotes(endpoint_.name) + (side == Side::Above ? " is more" : " is less") + " common on " +
               (arms.size() == 2 ? arms[0] : "the arm") + " than on " + arms.back();
    return "the " + measure_ + ((side == Side::Above) != scale_.reversed() ? " is above " : " is below ") + chosen(cut);
}

std::string Wording::inequality(Side side, double cut) const {
    return measure_ + ((side == Side::Above) != scale_.reversed() ? " > " : " < ") + chosen(cut);
}

std::string Wording::statement(const Claim& claim) const {
    if (claim.best)
        return (partOf<OfOneArm>(endpoint_).made ? model_.trial().arms.front() : "the arm") + " has the " +
               inequality(claim) + " of all arms";
    if (!claim.upTo)
        return statement(claim.side, claim.cut);
    return "the " + measure_ + " is between " + chosen(scale_.reversed() ? *claim.upTo : claim.cut) + " and " +
           chosen(scale_.reversed() ? claim.cut : *claim.upTo);
}

std::string Wording::inequality(const Claim& claim) const {
    if (claim.best)
        return ((claim.side == Side::Above) != scale_.reversed() ? "highest " : "lowest ") + measure_;
    if (!claim.upTo)
        return inequality(claim.side, claim.cut);
    return chosen(scale_.reversed() ? *claim.upTo : claim.cut) + " < " + measure_ + " < " +
           chosen(scale_.reversed() ? claim.cut : *claim.upTo);
}

std::string Wording::region(const std::vector<double>& cuts, std::size_t index) const {
    if (index == 0 || index == cuts.size())
        return ((index == 0) != scale_.reversed() ? "Below " : "Above ") +
               chosen(index == 0 ? cuts.front() : cuts.back());
    return chosen(cuts[scale_.reversed() ? index : index - 1]) + " to " +
           chosen(cuts[scale_.reversed() ? index - 1 : index]);
}

std::string Wording::worth(double size) const {
    const std::string number = shortText(size, size < 1 ? 1 : 2);
    return number + " " + unit() + (number == "1" ? "" : "s");
}

std::string Wording::prior(const Prior& prior) const {
    const auto size = model_.priorCheck(prior, model_.noData()).worth;
    return describePrior(endpoint_, prior) + (size && *size > 0 ? " · worth " + worth(*size) : "");
}

std::string Wording::quantity(const Rule& rule, const Size& horizon) const {
    if (rule.when == Quantity::Events)
        return "the count of " + inQuotes(endpoint_.name);
    const Conclusion& conclusion = *endpoint_.findConclusion(rule.of);
    const std::string chance = "the chance of concluding " + inQuotes(rule.of);
    const std::string end = horizon.empty() || conclusion.best ? "" : " at " + counted(horizon);
    switch (rule.when) {
    case Quantity::Posterior: return "the probability that " + statement(claimOf(endpoint_, conclusion));
    case Quantity::PValue:
        return (conclusion.between() ? "the greater one-sided p-value for " : "the one-sided p-value for ") +
               inQuotes(rule.of);
    case Quantity::PredictiveEnrolled: return chance + " with the patients now enrolled";
    case Quantity::Conditional:
        return chance + end + ", were the truth " +
               (rule.at->truth.empty() ? "the current estimate" : truth(rule.at->truth)) + ",";
    default: return chance + end;
    }
}

std::string Wording::quantityValue(Quantity quantity, Chance value, std::optional<double> threshold) {
    if (quantity == Quantity::Events)
        return groupedText(std::llround(value.value));
    return quantity == Quantity::PValue ? decimalText(value.value, threshold) : chanceText(value, threshold);
}

std::string Wording::threshold(Quantity quantity, double value) {
    if (quantity == Quantity::Events)
        return groupedText(std::llround(value));
    return quantity == Quantity::PValue ? shortText(value, 4) : thresholdText(value);
}

std::string Wording::thresholdBeside(const Criterion& criterion, const std::optional<Chance>& value) {
    if (criterion.quantity == Quantity::Events)
        return threshold(criterion.quantity, criterion.threshold);
    const auto write = criterion.quantity == Quantity::PValue ? decimalThresholdBeside : percentThresholdBeside;
    return write(criterion.threshold, value ? std::vector{value->value} : std::vector<double>());
}

std::string Wording::rule(const Rule& rule) const {
    return ruleSentence(model_.trial(), endpoint_, rule).text();
}

std::string Wording::conclusion(const Conclusion& conclusion) const {
    return conclusionSentence(model_.trial(), endpoint_, conclusion).text();
}

std::string Wording::results(const Size& size, const Boundary& boundary, int row) const {
    const Range whole = model_.extent(size, row);
    const bool counts = traits_.discrete;
    const auto number = [&](double x) {
        return counts ? groupedText(std::llround(x)) : shortText(scale_.shown(x), 4) + scale_.suffix;
    };
    std::vector<std::string> pieces;
    for (const Span& span : std::ranges::equal_range(boundary, row, {}, &Span::row)) {
        if (span.low == whole.low && span.high == whole.high)
            pieces.emplace_back("always");
        else if (span.low == span.high)
            pieces.push_back("exactly " + number(span.low));
        else if (span.low == whole.low)
            pieces.push_back(number(span.high) + (counts ? " or fewer" : " or below"));
        else
            pieces.push_back(number(span.low) + (span.high != whole.high ? " to " + number(span.high)
                                                 : counts                ? " or more"
                                                                         : " or above"));
    }
    return pieces.empty() ? "never" : listText(pieces, " or ");
}

Tone Wording::toneOf(const Conclusion& conclusion) const {
    if (conclusion.name == endpoint_.noGo)
        return Tone::Unfavourable;
    if (conclusion.between() && &conclusion != &endpoint_.aim())
        return Tone::Caution;
    if (endpoint_.sideOf(conclusion) == endpoint_.favourableSide())
        return Tone::Favourable;
    const bool feared = std::ranges::any_of(
        endpoint_.rules, [&](const Rule& rule) { return rule.stop == Stop::Harm && rule.of == conclusion.name; });
    return feared ? Tone::Harm : Tone::Unfavourable;
}

Tone Wording::regionTone(const std::vector<double>& cuts, std::size_t index) const {
    if (!endpoint_.conclusions.empty() && endpoint_.aim().between()) {
        const bool inside = index > 0 && index < cuts.size() && cuts[index - 1] >= *endpoint_.aim().above &&
                            cuts[index] <= *endpoint_.aim().below;
        return inside ? Tone::Favourable : Tone::Unfavourable;
    }
    if (index > 0 && index < cuts.size())
        return Tone::Neutral;
    if (endpoint_.conclusions.empty())
        return index == 0 ? Tone::SecondArm : Tone::FirstArm;
    if ((index > 0) == (endpoint_.favourableSide() == Side::Above))
        return Tone::Favourable;
    const auto isHarm = [&](const Conclusion& each) {
        const bool bounds = !cuts.empty() && each.cut() == (index == 0 ? cuts.front() : cuts.back());
        return toneOf(each) == Tone::Harm && (bounds || &each == endpoint_.conclusions.data());
    };
    return std::ranges::any_of(endpoint_.conclusions, isHarm) ? Tone::Harm : Tone::Unfavourable;
}

template <class Shape>
std::string mixtureText(const Mixture<Shape>& mixture) {
    std::string text;
    for (const auto& [weight, shape] : normalised(mixture)) {
        const auto [first, second] = shape;
        text += (text.empty() ? "" : " + ") + (mixture.size() > 1 ? shortText(weight) + " " : "") +
                (std::is_same_v<Shape, Beta> ? "Beta(" : "Normal(") + shortText(first, 4) +
                (std::is_same_v<Shape, Beta> ? ", " : ", SD ") + shortText(second, 4) + ")";
    }
    return text;
}

template std::string mixtureText(const BetaMixture&);
template std::string mixtureText(const NormalMixture&);

std::string armByArm(const Model& model, const Data& data, const std::function<std::string(std::size_t)>& describe) {
    const bool named = isJudgedByArm(model.trial());
    std::string text;
    for (std::size_t arm = 0; arm < model.arms(); ++arm)
        text.append(arm == 0 ? ""
                    : named  ? "; "
                             : " against ")
            .append(named ? model.trial().arms[arm] + " " : "")
            .append(describe(arm));
    if (named && data.pending.total() + data.lost.total() > 0)
        text += "; over all arms";
    if (data.pending.total() > 0)
        text += ", " + groupedText(data.pending.total()) + " pending";
    return data.lost.total() > 0 ? text + ", " + groupedText(data.lost.total()) + " lost" : text;
}

std::string eventsAmongPatients(const Data& summary, std::size_t arm) {
    const int n = summary.n[arm];
    return groupedText(summary.events[arm]) + " of " + groupedText(n) +
           (n > 0 ? " (" + fixedText(100.0 * summary.events[arm] / n, 0) + "%)" : "");
}

Tone toneOf(Stop reason) {
    return std::array{Tone::Success, Tone::Unfavourable, Tone::Harm, Tone::Caution}[static_cast<std::size_t>(reason)];
}

std::string lookTitle(const Trial& trial, std::size_t look, bool withDate) {
    const Look& entry = trial.looks[look];
    return (entry.label.empty() ? "Look " + std::to_string(look + 1) : entry.label) +
           (withDate && !entry.date.empty() ? " · " + dateText(entry.date) : "");
}

std::string chanceText(const std::optional<Chance>& chance, std::optional<double> threshold) {
    if (!chance)
        return noValue;
    if (chance->value < chance->standardError)
        return "<" + shortText(100 * (chance->value + 2 * chance->standardError), 1) + "%";
    return percentText(chance->value, threshold) +
           (chance->standardError > 0 ? " ± " + shortText(100 * chance->standardError, 1) : "");
}

} // namespace midcourse
