#include "core/numerics/elicit.h"
#include "core/outcomes/binary/play_the_winner_model.h"
#include "ui/forms/family_forms.h"
#include "ui/outcomes/shared/count_priors.h"

#include <QFormLayout>

namespace midcourse {
namespace {

void countEndpointRows(Form& form, QFormLayout& rows, std::size_t index) {
    if (form.trial().endpoints[index].type != EndpointType::Events)
        return;
    rows.addRow("Show as",
                form.choice("Show as", endpointPath(index) / "display", {"rate ratio", "vaccine efficacy"},
                            {[=](const Trial& trial) { return static_cast<int>(trial.endpoints[index].display); },
                             [=](Trial& trial, int choice) {
                                 trial.endpoints[index].display = static_cast<Display>(choice);
                             }}));
    // The file holds each prior on the share of events, so it must follow the ratio to mean the same.
    const auto setRatio = [=](Trial& trial, double ratio) {
        Endpoint& endpoint = trial.endpoints[index];
        for (Prior& prior : endpoint.priors)
            for (auto& part : prior.share)
                part.shape = reallocatedShare(part.shape, ratio / endpoint.allocationRatio.value_or(1));
        endpoint.allocationRatio = ratio;
    };
    rows.addRow(
        "Allocation",
        row({form.number(
                 "Allocation ratio", endpointPath(index) / "allocation_ratio",
                 {[=](const Trial& trial) { return trial.endpoints[index].allocationRatio.value_or(1); }, setRatio},
                 {{0.01, 100}, true}),
             word("to 1"), nullptr}));
}

std::vector<bool> readOutcomes(const QString& text) {
    std::vector<bool> outcomes;
    for (const QChar letter : text.toUpper()) {
        if (QStringView(u"S1+F0-").contains(letter))
            outcomes.push_back(QStringView(u"S1+").contains(letter));
        else if (!letter.isSpace() && letter != ',' && letter != ';')
            throw Unreadable("Write S for a success and F for a failure, one letter a patient.");
    }
    return outcomes;
}

void sequenceRows(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    const auto& arms = form.trial().arms;
    QComboBox* first = choiceBox("First patient’s arm", {"starting on " + qt(arms[0]), "starting on " + qt(arms[1])});
    auto* letters = new Entry("Sequence of outcomes");
    letters->setPlaceholderText("or every outcome in order: S S F S …");
    auto* message = new Text({}, Text::Small, Tone::Harm);
    message->hide();
    const auto apply = [=, &form] {
        try {
            const Data counted = dataFromSequence(first->currentIndex() + 1, readOutcomes(letters->text()));
            message->say({});
            if (counted.n.total() > 0)
                form.document().edit(
                    "Enter outcomes",
                    [&](Trial& trial) {
                        Data& data = place.in(trial);
                        data.n = counted.n;
                        data.events = counted.events;
                        data.next = counted.next;
                    },
                    letters);
        } catch (const Unreadable& reason) {
            message->say(reason.what());
        }
    };
    QObject::connect(letters, &QLineEdit::textEdited, &form, apply);
    QObject::connect(first, &QComboBox::currentIndexChanged, &form, apply);
    layout.addLayout(row({letters, first}));
    layout.addWidget(message);
}

void countDataRows(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    if (form.trial().allocation != Allocation::PlayTheWinner || place.endpoint > 0 || form.trial().arms.size() != 2)
        return;
    QComboBox* next = form.choice(
        "Next patient’s arm", place.path(form.trial()) / "next",
        [=](const Trial& trial) {
            const auto implied = nextArm(place.in(trial));
            return QStringList{implied ? qt(trial.arms[*implied - 1]) + ", by the rule" : "not known",
                               qt(trial.arms[0]), qt(trial.arms[1])};
        },
        {[=](const Trial& trial) { return place.in(trial).next.value_or(0); },
         [=](Trial& trial, int arm) { place.in(trial).next = arm > 0 ? std::optional(arm) : std::nullopt; }});
    layout.addLayout(row({word("Next on"), nullptr, next}));
    if (place.roomy)
        sequenceRows(form, layout, place);
}

} // namespace

FamilyForms countForms() {
    return {countEndpointRows, countDataRows, countPriorEntries};
}

} // namespace midcourse
