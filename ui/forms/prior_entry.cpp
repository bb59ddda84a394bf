#include "ui/forms/prior_entry.h"

#include "core/numerics/elicit.h"
#include "ui/widgets/basics.h"

#include <QFormLayout>

namespace midcourse {

PriorEntry numbersEntry(const QString& title, const std::vector<PriorField>& fields,
                        const std::function<Prior(const std::vector<double>&)>& make) {
    return {title, [=](QFormLayout& rows, const std::function<void()>&) -> PriorReader {
                std::vector<NumberEntry*> entries;
                for (const PriorField& field : fields)
                    rows.addRow(word(field.label),
                                entries.emplace_back(new NumberEntry(field.label, field.value, field.units)));
                return [=]() -> PriorRecipe {
                    std::vector<double> values(entries.size());
                    std::ranges::transform(entries, values.begin(), &NumberEntry::value);
                    return [=] { return DraftPrior{make(values)}; };
                };
            }};
}

template <class Shape>
std::function<Mixture<Shape>()> addMixtureRows(QFormLayout& rows, const Mixture<Shape>& mixture,
                                               const QString& prefix) {
    constexpr bool beta = std::is_same_v<Shape, Beta>;
    const std::array labels{beta ? "First shape" : "Mean", beta ? "Second shape" : "Standard deviation", "Weights"};
    std::array<std::vector<double>, 3> columns;
    for (const auto& [weight, shape] : mixture) {
        const auto [first, second] = shape;
        columns[0].push_back(first);
        columns[1].push_back(second);
        columns[2].push_back(weight);
    }
    std::array<NumberEntry*, 3> entries{};
    for (std::size_t i = 0; i < 3; ++i) {
        const QString label = prefix.isEmpty() ? labels[i] : prefix + ": " + QString(labels[i]).toLower();
        entries[i] = new NumberEntry(label, 0, beta || i > 0 ? Units({0, infinity}, beta || i == 2) : Units());
        entries[i]->setFixedWidth(190);
        entries[i]->setText(listText(columns[i]));
        entries[i]->setCursorPosition(0);
        rows.addRow(word(label), entries[i]);
    }
    entries[2]->setToolTip("For a mixture, list one number for each part in all three fields.");
    return [entries] {
        const std::array lists{entries[0]->values(), entries[1]->values(), entries[2]->values()};
        if (lists[0].empty() || lists[0].size() != lists[1].size() || lists[0].size() != lists[2].size())
            throw Unreadable("The three fields need one number for each part of the mixture.");
        Mixture<Shape> read;
        for (std::size_t i = 0; i < lists[0].size(); ++i)
            read.push_back({lists[2][i], {lists[0][i], lists[1][i]}});
        return read;
    };
}
template std::function<BetaMixture()> addMixtureRows(QFormLayout&, const BetaMixture&, const QString&);
template std::function<NormalMixture()> addMixtureRows(QFormLayout&, const NormalMixture&, const QString&);

std::function<std::optional<std::size_t>()> addArmChoice(QFormLayout& rows, const PriorContext& context) {
    const auto& arms = context.trial->arms;
    if (arms.size() == 1)
        return [] { return std::nullopt; };
    QComboBox* box = choiceBox("For the rate on", {"each arm", qt(arms[0]), qt(arms[1])});
    rows.insertRow(0, "For the rate on", box);
    return
        [box] { return box->currentIndex() == 0 ? std::nullopt : std::optional<std::size_t>(box->currentIndex() - 1); };
}

Prior withRatePrior(const PriorContext& context, std::optional<std::size_t> arm, const BetaMixture& rate,
                    std::string note) {
    Prior prior{.arms = context.current.arms, .note = arm ? context.trial->arms[*arm] + ": " + note : std::move(note)};
    prior.arms.resize(context.trial->arms.size(), {{1, {0.5, 0.5}}});
    for (std::size_t i = 0; i < prior.arms.size(); ++i)
        if (arm.value_or(i) == i)
            prior.arms[i] = rate;
    return prior;
}

std::vector<PriorEntry> effectEntries(const PriorContext& context, const Prior& base, bool logScale, const Units& units,
                                      double cut, double planned) {
    const auto byTail = [=](const char* title, const char* farLabel, double centre, double far) {
        return numbersEntry(title,
                            {{"Centred on", centre, units},
                             {farLabel, far, units},
                             {"Chance of that or beyond", 0.05, Units::percent()}},
                            [=](const std::vector<double>& values) {
                                const auto onScale = [&](double value) { return logScale ? std::log(value) : value; };
                                const auto shown = [&](double value) {
                                    return shortText(units.scale ? units.scale->shown(value) : value, 4);
                                };
                                Prior prior = base;
                                prior.effect = {{1, normalFromTail(onScale(values[0]), onScale(values[1]), values[2])}};
                                prior.note = "Centred on " + shown(values[0]) + ", with a " + thresholdText(values[2]) +
                                             " chance of " + shown(values[1]) + " or beyond";
                                return prior;
                            });
    };
    const bool oddsRatio = !base.control.empty();
    const PriorEntry mixture{
        oddsRatio  ? "Normal, or a mixture, on the log odds ratio"
        : logScale ? "Normal, or a mixture, on the log scale"
                   : "Normal, or a mixture",
        [=](QFormLayout& rows, const std::function<void()>&) -> PriorReader {
            const double spread = logScale ? 2 : 10 * std::abs(planned - cut);
            const auto read = addMixtureRows(rows, context.current.effect.empty() ? NormalMixture{{1, {0, spread}}}
                                                                                  : context.current.effect);
            const auto control = oddsRatio ? addMixtureRows(rows, base.control, qt(context.trial->arms[1])) : nullptr;
            return [=]() -> PriorRecipe {
                Prior prior = base;
                prior.effect = read();
                prior.control = control ? control() : BetaMixture();
                prior.note = context.current.note;
                return [prior] { return DraftPrior{prior}; };
            };
        }};
    return {mixture,
            byTail(oddsRatio ? "Sceptical about the odds ratio" : "Sceptical", "Effect planned for", cut, planned),
            byTail(oddsRatio ? "Enthusiastic about the odds ratio" : "Enthusiastic", "No benefit at", planned, cut)};
}

} // namespace midcourse
