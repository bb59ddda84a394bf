#pragma once

#include "ui/forms/type_forms.h"

// The cards of the Plan page, for one endpoint.
namespace midcourse {

Card* trialCard(Form& form);
Card* endpointCard(Form& form, std::size_t endpoint);
Card* priorsCard(Form& form, std::size_t endpoint);
Card* regionsCard(Form& form, std::size_t endpoint);
Card* conclusionsCard(Form& form, std::size_t endpoint);
Card* rulesCard(Form& form, std::size_t endpoint);
Card* scenariosCard(Form& form, std::size_t endpoint);
Card* timingCard(Form& form);
/// Changes whenever those cards must be built anew.
std::string planShape(const Document& document);

/// Whether the endpoint's type has this key of its own.
bool takesKey(const Trial& trial, const Endpoint& endpoint, std::string_view key);
/// The scenarios that an endpoint of an older file does not share with the trial.
std::vector<Scenario> ownScenarios(const Trial& trial, std::size_t endpoint);
/// Whether enrolment begins after time 0.
bool startsLate(const Trial& trial);

/// In the order of TimeUnit.
QStringList timeUnitTitles();
/// "a month"
QString perTimeUnit(TimeUnit unit);
/// A field for a time, labelled with the trial's unit.
Entry* timeField(Form& form, const QString& name, const FieldPath& path, const Binding<std::optional<double>>& binding);

/// The units of the endpoint's measure, and of each number of a true value.
Units measureUnits(const Trial& trial, std::size_t endpoint);
Units truthUnits(const Trial& trial, std::size_t endpoint);
/// A true value to start a new field from: the aim's cut, if there is one.
Truth plausibleTruth(const Trial& trial, std::size_t endpoint);
/// A field for each number of a true value, with the words between them.
std::vector<QWidget*> truthFields(Form& form, std::size_t endpoint, const QString& name, const FieldPath& path,
                                  const Binding<Truth>& binding);
/// A name that must differ from those of the other `items`, because references follow it.
Binding<std::string> uniqueName(const std::function<std::vector<std::string>(const Trial&)>& names, std::size_t index,
                                const std::function<void(Trial&, const std::string&)>& rename);

template <class Items>
std::vector<std::string> namesOf(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items)
        names.push_back(item.name);
    return names;
}

QFormLayout* addRows(Card& card);
/// A sentence of fields that can be removed, with its messages beneath.
void addSentence(Form& form, Card& card, const std::vector<QWidget*>& parts, QWidget* remover, const FieldPath& path);

} // namespace midcourse
