#include "ui/outcomes/shared/continuous_forms.h"

#include "core/outcomes/survival/landmark_model.h"

#include <QFormLayout>

namespace midcourse {
namespace {

using OptionalNumber = std::optional<double>;

/// Rows for the keys of one endpoint's `ContinuousPlan`.
class PlanRows {
public:
    PlanRows(Form& form, QFormLayout& rows, std::size_t index) : form_(form), rows_(rows), index_(index) {}

    void means() const {
        const std::size_t index = index_;
        const bool twoArms = form_.trial().arms.size() == 2;
        if (twoArms)
            add("Variances",
                form_.choice("Variances", endpointPath(index) / "variances",
                             {"separate in each arm (the safer choice)", "common to both arms"},
                             {[=](const Trial& trial) { return planOf(trial, index).variances == Variances::Common; },
                              [=](Trial& trial, int common) {
                                  ContinuousPlan& plan = trial.endpoints[index].continuous;
                                  plan.variances = common == 1 ? Variances::Common : Variances::Separate;
                                  if (common == 1 && plan.planningSd.size() == 2)
                                      plan.planningSd = {plan.planningSd[0]};
                              }}));
        const Binding<QString> deviations{[=](const Trial& trial) {
                                              const auto& sd = planOf(trial, index).planningSd;
                                              return listText(std::vector(sd.begin(), sd.end()));
                                          },
                                          [=](Trial& trial, const QString& text) {
                                              const std::vector<double> values = readList(text, Units::positive());
                                              if (values.size() > 2)
                                                  throw Unreadable("must be one number, or one for each arm");
                                              auto& sd = trial.endpoints[index].continuous.planningSd;
                                              sd = {};
                                              for (const double value : values)
                                                  sd.push_back(value);
                                          }};
        add("Expected SD",
            form_.entry("Expected standard deviation", endpointPath(index) / "planning_sd", deviations, 9),
            "to judge the design; the analysis uses the data’s");
    }

    void estimate() const {
        const std::size_t index = index_;
        add("Size counts",
            form_.choice("Size counts", endpointPath(index) / "unit", {"patients", "events"},
                         {[=](const Trial& trial) { return static_cast<int>(planOf(trial, index).unit); },
                          [=](Trial& trial, int unit) {
                              trial.endpoints[index].continuous.unit = static_cast<CountedUnit>(unit);
                          }}));
        number("Standard error × √size", "unit_sd", &ContinuousPlan::unitSd,
               isRatio(form_.trial().endpoints[index].measure) ? "2 for a hazard ratio at 1:1"
                                                               : "twice the SD for two means at 1:1");
    }

    void hazardRatio() const {
        const std::size_t index = index_;
        add("Allocation",
            form_.number("Allocation ratio", endpointPath(index) / "allocation_ratio",
                         {[=](const Trial& trial) { return trial.endpoints[index].allocationRatio.value_or(1); },
                          [=](Trial& trial, double ratio) { trial.endpoints[index].allocationRatio = ratio; }},
                         Units::positive()),
            "to 1");
    }

    void landmark() const {
        const std::size_t index = index_;
        number("Landmark time", "landmark", &ContinuousPlan::landmark, "in the unit of the patients’ times");
        number("Longest follow-up", "follow_up", &ContinuousPlan::followUp, "the landmark, if left empty");
        add("Simulations",
            form_.count("Simulations", endpointPath(index) / "imputations",
                        {[=](const Trial& trial) {
                             return planOf(trial, index).imputations.value_or(LandmarkModel::usualImputations);
                         },
                         [=](Trial& trial, int count) { trial.endpoints[index].continuous.imputations = count; }}),
            "for each prediction");
    }

private:
    static const ContinuousPlan& planOf(const Trial& trial, std::size_t index) {
        return trial.endpoints[index].continuous;
    }

    void add(const QString& label, QWidget* field, const QString& hint = {}) const {
        QHBoxLayout* line = row({field});
        line->addWidget(new Text(hint, Text::Small, Tone::Muted), 1);
        rows_.addRow(label, line);
    }

    void number(const QString& label, const char* key, OptionalNumber ContinuousPlan::* value,
                const QString& hint) const {
        const auto lens = [index = index_, value](auto& trial) -> auto& {
            return trial.endpoints[index].continuous.*value;
        };
        add(label,
            form_.optionalNumber(label, endpointPath(index_) / key, member<OptionalNumber>(lens), Units::positive()),
            hint);
    }

    Form& form_;
    QFormLayout& rows_;
    std::size_t index_;
};

void endpointRows(Form& form, QFormLayout& rows, std::size_t index) {
    const Endpoint& endpoint = form.trial().endpoints[index];
    const PlanRows plan(form, rows, index);
    if (endpoint.type == EndpointType::Normal)
        plan.means();
    else if (endpoint.type == EndpointType::Estimate)
        plan.estimate();
    else if (endpoint.measure == Measure::HazardRatio)
        plan.hazardRatio();
    else if (endpoint.type == EndpointType::Survival)
        plan.landmark();
}

void dataRows(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    const EndpointType type = form.trial().endpoints[place.endpoint].type;
    if (type == EndpointType::Estimate)
        addEstimateRows(form, layout, place);
    else if (type == EndpointType::Survival)
        addPatientRows(form, layout, place);
}

} // namespace

FamilyForms continuousForms() {
    return {endpointRows, dataRows, continuousPriorEntries};
}

} // namespace midcourse
