#include "core/model/outcome_type.h"
#include "core/report/plan/decision_sentences.h"
#include "ui/plan/sheets.h"

#include <QFormLayout>

namespace midcourse {
namespace {

struct ConclusionPlace {
    std::size_t endpoint;
    std::size_t index;
    std::size_t number = index + 1; ///< on its sheet

    auto& in(auto& trial) const { return trial.endpoints[endpoint].conclusions[index]; }
    FieldPath path() const { return (endpointPath(endpoint) / "conclusions")[index]; }
    QString name() const { return QString("Conclusion %1").arg(number); }
};

Editor conclusionNameEditor(const ConclusionPlace& place) {
    const auto names = [=](const Trial& trial) { return namesOf(trial.endpoints[place.endpoint].conclusions); };
    const auto rename = [=](Trial& trial, const std::string& name) {
        renameConclusion(trial, place.endpoint, place.index, name);
    };
    return {place.name(),
            {place.path() / "name"},
            [=](Form& form) {
                addRows(form)->addRow(
                    "Name", form.text(place.name(), place.path() / "name", uniqueName(names, place.index, rename), 30));
            },
            PlanAction{"Remove this conclusion",
                       [=](Trial& trial) { removeConclusion(trial.endpoints[place.endpoint], place.index); }}};
}

void buildEvidenceEditor(Form& form, const ConclusionPlace& place) {
    const auto model = makeModel(form.trial(), form.trial().endpoints[place.endpoint]);
    const bool byTest = place.in(form.trial()).alpha.has_value();
    const auto swap = [=](Trial& trial, int choice) {
        Conclusion& conclusion = place.in(trial);
        std::swap(conclusion.alpha, conclusion.guarantee);
        auto& level = choice == 1 ? conclusion.alpha : conclusion.guarantee;
        level = std::round((1 - *level) * 1e12) / 1e12;
    };
    const auto level = member<double>(
        [=](auto& trial) -> auto& { return byTest ? *place.in(trial).alpha : *place.in(trial).guarantee; });
    form.body()->addLayout(
        row({form.choice(place.name() + " method", {},
                         QStringList{"With probability at least", "By a one-sided test at"}.first(
                             model->traits().hasTest && !place.in(form.trial()).best ? 2 : 1),
                         {[=](const Trial& trial) { return place.in(trial).alpha ? 1 : 0; }, swap}),
             model->endpoint().spendsOn(place.in(form.trial()))
                 ? static_cast<QWidget*>(word("set by the spending function"))
                 : form.number(place.name() + " evidence", place.path() / (byTest ? "alpha" : "guarantee"), level,
                               Units::percent()),
             nullptr}));
    if (!byTest)
        form.body()->addLayout(
            row({word("Judged under"),
                 priorChoice(
                     form, [=](const Trial&) { return place.endpoint; }, place.name() + " prior",
                     place.path() / "prior", "the prior that decides",
                     member<std::string>([=](auto& trial) -> auto& { return place.in(trial).prior; })),
                 nullptr}));
}

std::vector<ConclusionName>& listFor(Conclusion& conclusion, Junction junction) {
    return conclusion.*std::array{&Conclusion::all, &Conclusion::any, &Conclusion::none}[static_cast<int>(junction)];
}

/// A box for one conclusion that may be a part. The last part cannot be taken away.
QCheckBox* partBox(Form& form, const ConclusionPlace& place, const ConclusionName& name, const QString& title) {
    const auto isIt = [=](const Trial& trial, const ConclusionName& part) {
        const Endpoint& own = trial.endpoints[place.endpoint];
        return part.of == name.of &&
               (part.endpoint == name.endpoint || (own.isNamed(part.endpoint) && name.endpoint.empty()));
    };
    const auto has = [=](const Trial& trial) {
        return std::ranges::any_of(place.in(trial).parts(), [&](const auto& part) { return isIt(trial, part); });
    };
    QCheckBox* box = form.check(
        title, {has, [=](Trial& trial, bool wanted) {
                    auto& parts = listFor(place.in(trial), place.in(trial).junction());
                    if (wanted)
                        parts.push_back(name);
                    else if (!std::ranges::all_of(parts, [&](const auto& part) { return isIt(trial, part); }))
                        std::erase_if(parts, [&](const auto& part) { return isIt(trial, part); });
                }});
    form.onRefresh([=, &form] { box->setEnabled(!has(form.trial()) || place.in(form.trial()).parts().size() > 1); });
    return box;
}

void buildPartsEditor(Form& form, const ConclusionPlace& place) {
    const auto join = [=](Trial& trial, int choice) {
        Conclusion& conclusion = place.in(trial);
        auto parts = std::exchange(listFor(conclusion, conclusion.junction()), {});
        listFor(conclusion, static_cast<Junction>(choice)) = std::move(parts);
    };
    form.body()->addWidget(form.choice(
        place.name() + " parts", place.path(), {"All of these hold", "Any of these holds", "None of these holds"},
        {[=](const Trial& trial) { return static_cast<int>(place.in(trial).junction()); }, join}));
    const Trial& trial = form.trial();
    const Endpoint& own = trial.endpoints[place.endpoint];
    for (const Endpoint& endpoint : trial.endpoints)
        for (const Conclusion& each : endpoint.conclusions)
            if (&each != &place.in(trial))
                form.body()->addWidget(
                    partBox(form, place, {each.name, &endpoint == &own ? "" : endpoint.name},
                            literal(each.name + (&endpoint == &own ? "" : ", for " + endpoint.name))));
    for (const ConclusionName& part : place.in(trial).parts())
        if (const Endpoint* endpoint = endpointNamed(trial, own, part.endpoint);
            !endpoint || !endpoint->findConclusion(part.of))
            form.body()->addWidget(partBox(form, place, part, literal(part.of + ", which no longer exists")));
}

Editor conclusionEditor(const ConclusionPlace& place, Term term) {
    const FieldPath path = place.path();
    switch (term) {
    case Term::Name: return conclusionNameEditor(place);
    case Term::Statement:
        return {place.name() + " cut", {path / "above", path / "below", path / "best"}, [=](Form& form) {
                    form.body()->addLayout(row(statementFields(form, place.endpoint, place.index)));
                }};
    case Term::Parts:
        return {place.name() + " parts", {path / "all", path / "any", path / "none"}, [=](Form& form) {
                    buildPartsEditor(form, place);
                }};
    case Term::Prior:
        return {place.name() + " prior", {path / "prior"}, [=](Form& form) { buildEvidenceEditor(form, place); }};
    default:
        return {place.name() + " evidence", {path / "guarantee", path / "alpha"}, [=](Form& form) {
                    buildEvidenceEditor(form, place);
                }};
    }
}

void buildVerdictEditor(Form& form, std::size_t index) {
    const auto own = [=](auto& trial) -> auto& { return trial.endpoints[index]; };
    const auto names = [=](const Trial& trial) {
        QStringList all;
        for (const Conclusion& conclusion : own(trial).conclusions)
            all.append(qt(conclusion.name));
        return all;
    };
    QFormLayout* rows = addRows(form);
    rows->addRow("The aim, or go", form.choice("Aim", {}, names,
                                               {[](const Trial&) { return 0; },
                                                [=](Trial& trial, int choice) { makeAim(own(trial), choice); }}));
    rows->addRow("Giving up, or no-go",
                 form.choice("No-go", endpointPath(index) / "no_go",
                             [=](const Trial& trial) { return QStringList{"none"} + names(trial).mid(1); },
                             {[=](const Trial& trial) {
                                  return std::max(0, static_cast<int>(names(trial).indexOf(qt(own(trial).noGo))));
                              },
                              [=](Trial& trial, int choice) {
                                  own(trial).noGo = choice == 0 ? "" : own(trial).conclusions[choice].name;
                              }}));
}

Editor conclusionOffers(const Trial& trial, std::size_t index) {
    const Endpoint& endpoint = trial.endpoints[index];
    const auto offer = [=](const char* title, void (*add)(Trial&, std::size_t), const char* detail) {
        return PlanAction{title, [=](Trial& edited) { add(edited, index); }, detail};
    };
    Editor editor{
        .name = "Add a conclusion",
        .offers = {offer("A plain conclusion", addPlainConclusion, "The true value is above a cut, or below it."),
                   offer("Equivalence", addEquivalence, "The true value lies between two margins.")}};
    if (trial.arms.size() > 1 && trial.allocation.way != Allocation::PlayTheWinner && !endpoint.firstBest() &&
        std::ranges::all_of(trial.endpoints, [](const Endpoint& each) { return typeOf(each).severalArms; }))
        editor.offers.push_back(offer("The best arm", addBestConclusion, "This arm does better than every other."));
    if (endpoint.conclusions.empty())
        return editor;
    editor.offers.push_back(offer("A combination", addCombination, "All, any or none of the others, on any endpoint."));
    editor.offers.back().opens = ConclusionPlace{index, endpoint.conclusions.size()}.name() + " parts";
    if (const Conclusion& aim = endpoint.conclusions.front(); endpoint.noGo.empty() && !aim.compound() &&
                                                              !aim.between() && !aim.best &&
                                                              aim.side() == endpoint.favourableSide())
        editor.offers.push_back(
            offer("Go, consider or no-go", addGoNoGo, "Go if significant and relevant; no-go if neither."));
    return editor;
}

void writeConclusion(PlanSheet& sheet, const ConclusionPlace& place, bool foreign) {
    sheet.sentence(
        place.path(),
        [=](const Trial& trial) {
            return conclusionSentence(trial, trial.endpoints[place.endpoint], place.in(trial), foreign);
        },
        [=](const Run& run) { return conclusionEditor(place, run.term); });
}

} // namespace

std::set<std::pair<std::size_t, std::size_t>> conclusionsNamedElsewhere(const Trial& trial, std::size_t index) {
    std::set<std::pair<std::size_t, std::size_t>> places;
    const Endpoint& own = trial.endpoints[index];
    for (const Conclusion& conclusion : own.conclusions)
        for (const ConclusionName& part : conclusion.parts()) {
            const Endpoint* other = endpointNamed(trial, own, part.endpoint);
            if (const Conclusion* named = other && other != &own ? other->findConclusion(part.of) : nullptr)
                places.emplace(other - trial.endpoints.data(), named - other->conclusions.data());
        }
    return places;
}

std::vector<QWidget*> statementFields(Form& form, std::size_t endpoint, std::size_t conclusion) {
    const ConclusionPlace place{endpoint, conclusion};
    const Units units = measureUnits(form.trial(), endpoint);
    const bool reversed = units.scale->reversed();
    if (place.in(form.trial()).best)
        return {
            word("The arm’s " + qt(Wording(*makeModel(form.trial(), form.trial().endpoints[endpoint])).measure()) +
                 " is the"),
            form.choice(place.name() + " cut", place.path() / "best", {"highest of all", "lowest of all"},
                        {[=](const Trial& trial) { return (place.in(trial).best == Best::Lowest) != reversed ? 1 : 0; },
                         [=](Trial& trial, int choice) {
                             place.in(trial).best = (choice == 1) != reversed ? Best::Lowest : Best::Highest;
                         }}),
            nullptr};
    if (place.in(form.trial()).between()) {
        const auto end = [&](const char* name, bool above) {
            return form.number(place.name() + name, place.path() / (above ? "above" : "below"),
                               member<double>([=](auto& trial) -> auto& {
                                   return above ? *place.in(trial).above : *place.in(trial).below;
                               }),
                               units);
        };
        return {word("Between"), end(" cut", !reversed), word("and"), end(" upper cut", reversed), nullptr};
    }
    const auto state = [=](Trial& trial, bool above, double cut) {
        place.in(trial).above = above ? std::optional(cut) : std::nullopt;
        place.in(trial).below = above ? std::nullopt : std::optional(cut);
    };
    return {word("The " + qt(Wording(*makeModel(form.trial(), form.trial().endpoints[endpoint])).measure()) + " is"),
            form.choice(
                place.name() + " side", {}, {"below", "above"},
                {[=](const Trial& trial) { return place.in(trial).above.has_value() != reversed ? 1 : 0; },
                 [=](Trial& trial, int choice) { state(trial, (choice == 1) != reversed, place.in(trial).cut()); }}),
            form.number(place.name() + " cut", {},
                        {[=](const Trial& trial) { return place.in(trial).cut(); },
                         [=](Trial& trial, double cut) { state(trial, place.in(trial).above.has_value(), cut); }},
                        units),
            nullptr};
}

void writeConclusions(PlanSheet& sheet, std::size_t index) {
    const Form& form = sheet.form;
    const std::size_t count = form.trial().endpoints[index].conclusions.size();
    sheet.heading("At the end");
    std::size_t number = 0;
    for (std::size_t i = 0; i < count; ++i)
        writeConclusion(sheet, {index, i, ++number}, false);
    for (const auto& [endpoint, i] : conclusionsNamedElsewhere(form.trial(), index))
        writeConclusion(sheet, {endpoint, i, ++number}, true);
    if (count > 1)
        sheet.sentence(
            endpointPath(index) / "no_go", [=](const Trial& trial) { return verdictSentence(trial.endpoints[index]); },
            [=](const Run& run) {
                return Editor{
                    run.term == Term::Aim ? "Aim" : "No-go", {}, [=](Form& own) { buildVerdictEditor(own, index); }};
            });
    sheet.command("+ Add a conclusion", [=, &form] { return conclusionOffers(form.trial(), index); });
}

} // namespace midcourse
