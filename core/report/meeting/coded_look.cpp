#include "core/report/meeting/coded_look.h"

#include "core/arms/trial_results.h"
#include "core/data/comparison.h"
#include "core/model/family.h"
#include "core/model/keep_arms.h"
#include "core/numerics/no_result.h"
#include "core/report/advice_words.h"
#include "core/report/meeting/outcome_section.h"
#include "core/report/meeting/trial_sections.h"
#include "core/report/numbers.h"

namespace midcourse {
namespace {

bool armsCameOrWent(const Trial& trial, std::size_t look) {
    return !trial.opens.empty() || closedByLook(trial)[look].any() || armsAt(trial, 0).size() != trial.arms.size();
}

bool hasOnlyDataByArm(const Trial& trial) {
    return std::ranges::all_of(trial.endpoints, [&](const Endpoint& endpoint) {
        return std::ranges::all_of(trial.looks, [&](const Look& look) {
            return !look.find(endpoint.name) || hasDataByArm(*makeModel(trial, endpoint), *look.find(endpoint.name));
        });
    });
}

/// The trial as it would be if each place of its plan had the patients of the arm that `order` gives.
Trial withDataOf(const Trial& trial, std::size_t look, const ArmOrder& order) {
    Trial read = trial;
    read.looks.resize(look + 1);
    const auto exchange = [&](LookData& all) {
        for (const Endpoint& endpoint : trial.endpoints)
            if (const auto data = all.find(endpoint.name); data != all.end())
                keepArms(data->second, endpoint, {order.size(), order});
    };
    for (Look& each : read.looks) {
        exchange(each.data);
        if (each.locked)
            exchange(each.locked->data);
        for (Correction& correction : each.corrections)
            exchange(correction.after);
    }
    return read;
}

/// A cell for each letter.
std::vector<Cell> adviceIf(const Trial& trial, std::size_t look, const ArmOrder& letters,
                           std::optional<std::size_t> control) {
    const std::size_t last = trial.arms.size() - 1;
    const bool truly = !control || letters[*control] == last;
    ArmOrder order;
    for (std::size_t place = 0; place <= last; ++place)
        if (truly || place != control)
            order.push_back(truly ? place : letters[place]);
    if (!truly)
        order.push_back(letters[*control]);
    const Trial read = withDataOf(trial, look, order);
    const TrialResults results(read, {.look = look, .recompute = true});
    std::vector<Cell> cells(letters.size(), Cell("Control", Tone::Muted));
    for (const ArmResults& arm : results.arms) {
        const Results& own = arm.results;
        const Endpoint& endpoint = own.trial->endpoints[own.decisive];
        const auto verdict = own.endpoints[own.decisive].advice().verdict;
        cells[std::ranges::find(letters, order[arm.arm]) - letters.begin()] = {
            headlineOf(endpoint, own.guidance, verdict), toneOf(endpoint, own.guidance, verdict), true};
    }
    return cells;
}

bool sizesDifferByDesign(const Trial& trial) {
    const auto uneven = [](const auto& values) {
        return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
    };
    const Allocation& allocation = trial.allocation;
    return allocation.way == Allocation::PlayTheWinner || !allocation.follow.empty() || allocation.control ||
           std::ranges::any_of(trial.endpoints, [&](const Endpoint& endpoint) {
               return endpoint.allocationRatio.value_or(1) != 1 || std::ranges::any_of(endpoint.plan, uneven);
           });
}

} // namespace

ArmOrder lettersAmong(const std::vector<std::string>& then, const Trial& today, const ArmOrder& letters) {
    ArmOrder order;
    for (const std::size_t arm : letters)
        if (const auto place = placeAmong(then, today, arm))
            order.push_back(*place);
    if (order.size() != then.size())
        throw Refusal("The arms of that look", "",
                      "have been renamed since, so their letters cannot be told; show it with later changes");
    return order;
}

std::optional<Section> codedOutcomes(const Trial& trial, std::size_t look, std::size_t index, const ArmOrder& letters) {
    const Endpoint& endpoint = trial.endpoints[index];
    const auto from = lookBefore(trial, endpoint, look + 1);
    if (!from)
        return std::nullopt;
    Data data = *trial.looks[*from].find(endpoint.name);
    const auto& then = armsAt(trial, *from);
    ArmChoice choice = widening(then, trial);
    ArmChoice{trial.arms.size(), letters}.apply(choice.kept);
    Trial coded{.allocation = trial.allocation, .timing = trial.timing, .endpoints = {endpoint}};
    for (std::size_t place = 0; place < letters.size(); ++place)
        coded.arms.push_back(armLetter(place));
    const auto model = makeModel(coded, coded.endpoints.front());
    if (!hasDataByArm(*model, data))
        return Section{
            .title = endpoint.name,
            .sentences = {
                "Its data are a comparison with the control, which no letters can hide, and so are left out."}};
    keepArms(data, endpoint, choice);
    if (model->isEmpty(data))
        return std::nullopt;
    Section section = outcomeSection(*model, data);
    section.title.insert(0, endpoint.name + ": ");
    if (*from != look)
        section.subtitle = "earlier data, from " + datedLook(trial, *from);
    // The last letter must not have the control's lack of colour.
    const auto colour = [&](auto& items) {
        for (auto& item : items)
            if (item.tone == Tone::Neutral)
                item.tone = toneOfPlace(letters.size() - 1);
    };
    if (section.figure) {
        colour(section.figure->series);
        colour(section.figure->headlines);
        colour(section.figure->rows);
    }
    return section;
}

Section codedAdvice(const Trial& trial, std::size_t look, const ArmOrder& letters) {
    if (armsCameOrWent(trial, look) || !hasOnlyDataByArm(trial)) {
        const TrialResults results(trial, {look});
        const auto guidance = results.ruling.guidance;
        if (!guidance)
            return {.id = "coded-advice",
                    .title = "There is no advice at this look",
                    .sentences = {"The reason could give the arms away: ask for the key."}};
        const bool quiet = guidance == Guidance::Continue || guidance == Guidance::BetweenLooks;
        return {
            .id = "coded-advice",
            .title = quiet ? "The plan asks for no change at this look" : "The plan asks for a decision at this look",
            .sentences = {
                std::string(quiet ? "No rule advises a stop."
                                  : "Which arm that concerns, and why, would give the arms away: ask for the key.")}};
    }
    const bool guesses = hasControl(trial);
    Table table{{guesses ? "If the control is" : ""}};
    for (std::size_t place = 0; place < letters.size(); ++place)
        table.header.push_back("Advice for\n" + armLetter(place));
    bool stops = false;
    for (std::size_t control = 0; control < (guesses ? letters.size() : 1); ++control) {
        auto& row =
            table.rows.emplace_back(adviceIf(trial, look, letters, guesses ? std::optional(control) : std::nullopt));
        stops = stops || std::ranges::any_of(row, [](const Cell& cell) {
                    return cell.strong && cell.tone != Tone::Favourable && cell.tone != Tone::Neutral;
                });
        row.insert(row.begin(), {guesses ? armLetter(control) : "By the plan", Tone::Plain, true});
    }
    if (!guesses)
        return {.id = "coded-advice", .title = "The plan’s advice for each arm", .table = table};
    return {.id = "coded-advice",
            .title = stops ? "The advice depends on which arm is the control: ask for the key"
                           : "Whichever arm is the control, no rule advises a stop",
            .subtitle = "The plan’s advice alone would give the arms away, so it is worked out for each possibility.",
            .table = table};
}

std::vector<std::string> whatGivesArmsAway(const Trial& trial, std::size_t look) {
    std::vector<std::string> ways;
    if (sizesDifferByDesign(trial))
        ways.emplace_back("The plan gives the arms different sizes, so their sizes can show which is which.");
    if (armsCameOrWent(trial, look))
        ways.emplace_back("An arm has closed or opened late, and its size shows which it is.");
    if (hasControl(trial) && trial.arms.size() > 2)
        ways.emplace_back(
            "The treatments share one control, so an arm that stands apart from the others is likely to be that.");
    if (trial.looks[look].conduct && trial.looks[look].conduct->adverseEvents)
        ways.emplace_back("An adverse event that a treatment is known to cause can show which arm has it.");
    return ways;
}

} // namespace midcourse
