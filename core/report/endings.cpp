#include "core/report/endings.h"

#include "core/decision/companion.h"
#include "core/decision/joint_prediction.h"
#include "core/report/advice_words.h"
#include "core/report/prediction_sections.h"

namespace midcourse {
namespace {

/// Whether no data can conclude both.
bool exclusive(const Claim& one, const Claim& other) {
    const auto guarantee = [](const Claim& claim) { return claim.byTest ? 1 - claim.level : claim.level; };
    const Claim& above = one.side == Side::Above ? one : other;
    const Claim& below = one.side == Side::Above ? other : one;
    return one.oneSided() && other.oneSided() && one.side != other.side && below.cut <= above.cut &&
           one.byTest == other.byTest && one.prior == other.prior && guarantee(one) + guarantee(other) > 1;
}

/// Those that are not merely parts of another.
std::vector<std::size_t> ownConclusions(const Endpoint& endpoint) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < endpoint.conclusions.size(); ++i) {
        const auto names = [&](const Conclusion& whole) {
            return std::ranges::any_of(whole.parts(), [&](const ConclusionName& part) {
                return endpoint.isNamed(part.endpoint) && part.of == endpoint.conclusions[i].name;
            });
        };
        if (i == 0 || std::ranges::none_of(endpoint.conclusions, names))
            found.push_back(i);
    }
    return found;
}

/// Each set of the first few conclusions that may be drawn together.
std::vector<Ending> combinationsOf(const Study& study) {
    constexpr std::size_t mostCombined = 3;
    const auto& claims = study.results().protocol().claims;
    std::vector<std::size_t> own = ownConclusions(study.endpoint());
    std::erase_if(own, [&](std::size_t i) { return i > 0 && asksForBest(claims[i]); });
    own.resize(std::min(own.size(), mostCombined));
    std::vector<Ending> endings;
    for (unsigned set = 1; set < 1U << own.size(); ++set) {
        std::vector<std::size_t> drawn;
        std::ranges::copy_if(own, std::back_inserter(drawn),
                             [&, bit = 0U](std::size_t) mutable { return (set >> bit++) & 1U; });
        std::vector<Claim> parts;
        std::vector<std::string> names;
        bool possible = true;
        for (const std::size_t i : drawn) {
            parts.push_back(claims[i]);
            names.push_back(study.endpoint().conclusions[i].name);
        }
        for (const std::size_t i : own) {
            const bool ruledOut =
                std::ranges::any_of(drawn, [&](std::size_t j) { return exclusive(claims[i], claims[j]); });
            if (std::ranges::count(drawn, i) > 0)
                possible = possible && !ruledOut;
            else if (!ruledOut)
                parts.push_back(joined(Junction::None, std::vector{claims[i]}));
        }
        if (possible)
            endings.push_back({listText(names), study.words().toneOf(study.endpoint().conclusions[drawn.front()]),
                               parts.size() == 1 ? parts.front() : joined(Junction::All, parts)});
    }
    return endings;
}

/// Says whence the prediction knows how the endpoints go together.
std::string associationNote(const Study& study) {
    const Trial& trial = study.model().trial();
    std::vector<std::string> sentences;
    for (const std::size_t index : endpointsBehindVerdict(trial, study.endpoint())) {
        const Companion other(trial, trial.endpoints[index], study.results().sitting().look);
        const Association tie = associationOf(study.model(), study.data(), other.model(), other.data());
        const std::string name = inQuotes(trial.endpoints[index].name);
        sentences.push_back(tie.patients == 0 ? "The look does not say which patients had both outcomes, so " + name +
                                                    " is predicted as independent."
                                              : name + " is predicted together with this endpoint, from " +
                                                    countText(tie.patients, "patient") + " with both outcomes.");
    }
    return listText(sentences, " ", " ");
}

} // namespace

std::vector<Ending> endingsOf(const Study& study) {
    const Protocol& protocol = study.results().protocol();
    const PriorResult& main = study.results().prior(0);
    std::vector<Ending> endings;
    if (protocol.noGo) {
        const auto alone = [&](FinalVerdict verdict, const Claim& drawn, const Claim& other) {
            return Ending{nameOf(verdict), toneOf(verdict),
                          joined(Junction::All, {drawn, joined(Junction::None, std::vector{other})})};
        };
        const Claim& aim = protocol.claims.front();
        const Claim& noGo = protocol.claims[*protocol.noGo];
        endings = {alone(FinalVerdict::Go, aim, noGo), alone(FinalVerdict::NoGo, noGo, aim)};
    } else {
        endings = combinationsOf(study);
    }
    const auto chanceOf = [&](const Claim& claim) {
        const auto known = std::ranges::find(protocol.claims, claim);
        const auto chance = known != protocol.claims.end()
                                ? main.conclusions[known - protocol.claims.begin()].predictive
                                : study.results().chanceAtEnd(claim, {main.prior});
        if (!chance)
            throw NoResult("The analysis prior predicts nothing from these data.");
        return *chance;
    };
    std::vector<Claim> claims;
    Chance left{1};
    for (Ending& ending : endings) {
        ending.chance = chanceOf(ending.claim);
        claims.push_back(ending.claim);
        left = {left.value - ending.chance.value, std::hypot(left.standardError, ending.chance.standardError)};
    }
    constexpr double negligible = 1e-6;
    if (!protocol.noGo && endings.size() > 2)
        endings.erase(std::remove_if(endings.begin() + 1, endings.end(),
                                     [](const Ending& each) { return each.chance.value < negligible; }),
                      endings.end());
    const Claim rest = joined(Junction::None, std::move(claims));
    // Counts can tell an end that is impossible from one that is merely unlikely.
    const bool counted = study.model().traits().discrete && left.standardError == 0;
    endings.push_back(
        {protocol.noGo ? nameOf(FinalVerdict::Consider) : "Inconclusive",
         protocol.noGo ? toneOf(FinalVerdict::Consider) : Tone::Neutral, rest,
         counted ? chanceOf(rest) : Chance{shortOfCertain(std::max(left.value, 0.0)), left.standardError}});
    return endings;
}

Section endingSection(const Study& study, const std::vector<Ending>& endings, const std::vector<double>& places) {
    const Protocol& protocol = study.results().protocol();
    Section section{.title = "How the trial may end", .figure = Figure{}};
    auto& headlines = section.figure->headlines;
    for (const Ending& ending : endings)
        headlines.push_back({places[headlines.size()],
                             chanceText(ending.chance, ending.claim.parts.empty()
                                                           ? thresholdOn(study, Quantity::Predictive, ending.claim)
                                                           : std::nullopt),
                             ending.name, ending.tone});
    const std::string start =
        "If the trial runs to " + study.words().counted(study.model().finalSize(study.data())) + ", the chance of ";
    if (protocol.noGo)
        section.sentences = {start + "a go is " + headlines[0].value + ", of a no-go " + headlines[1].value +
                             ", and of a result to consider " + headlines[2].value + "."};
    else
        section.sentences = {start + "concluding " + inQuotes(study.endpoint().conclusions.front().name) + " is " +
                             chanceText(study.results().prior(0).conclusions.front().predictive,
                                        thresholdOn(study, Quantity::Predictive, protocol.claims.front())) +
                             ", and of an inconclusive end " + headlines.back().value + "."};
    return section;
}

bool endsByItself(const Study& study) {
    return study.hasFuture() && study.hasDesign() &&
           std::ranges::none_of(study.results().protocol().claims,
                                [&](const Claim& claim) { return reachesBeyond(claim, study.endpoint()); });
}

std::optional<Section> endingBarsSection(const Study& study) {
    if (!study.hasFuture() || !study.hasDesign())
        return std::nullopt;
    const std::vector<Ending> endings = endingsOf(study);
    // The aim stands on its own side, and what is left in the middle.
    std::vector<double> places(endings.size());
    const double way = study.endpoint().favourableSide() == Side::Above ? -1 : 1;
    for (std::size_t i = 0; i + 1 < endings.size(); ++i)
        places[i] = way * (i == 0 ? -1.0 : i);
    Section section = endingSection(study, endings, places);
    Figure& figure = *section.figure;
    for (std::size_t i = 0; i < endings.size(); ++i) {
        const Headline& headline = figure.headlines[i];
        figure.series.push_back({.kind = Series::Kind::Bars,
                                 .tone = headline.tone,
                                 .points = {{headline.x, 100 * endings[i].chance.value}},
                                 .name = headline.caption,
                                 .width = 0.6,
                                 .tips = {headline.caption + ": " + headline.value}});
        figure.x.ticks.emplace_back(headline.x, headline.caption);
    }
    std::ranges::sort(figure.x.ticks);
    figure.x.range = {figure.x.ticks.front().first - 0.5, figure.x.ticks.back().first + 0.5};
    figure.x.title = "The result at " + study.words().counted(study.model().finalSize(study.data()));
    figure.y = {"Chance (%)", {0, 100}};
    if (std::string note = associationNote(study); !note.empty())
        section.notes = {std::move(note)};
    return section;
}

} // namespace midcourse
