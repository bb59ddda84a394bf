#pragma once

#include "core/model/model.h"
#include "core/report/numbers.h"
#include "core/report/section.h"
#include <functional>

namespace midcourse {

/// How a measure is shown: a rate as a percentage, a rate ratio perhaps as vaccine efficacy.
struct Scale {
    explicit Scale(const Endpoint& endpoint);

    double shown(double value) const { return offset + factor * value; }
    double stored(double number) const;
    bool reversed() const { return factor < 0; }
    Range shown(Range range) const;

    double factor = 1;
    double offset = 0;
    bool logarithmic = false;
    std::string suffix; ///< "%" or " points"
};

/// The words for one endpoint. It refers to the model.
class Wording {
public:
    explicit Wording(const Model& model);

    const Scale& scale() const { return scale_; }
    /// "rate", "hazard ratio"
    const std::string& measure() const { return measure_; }
    std::string axisTitle() const;
    /// "True odds ratio, New against Standard". `arm` is the one whose truth varies, where there are several.
    std::string truthTitle(const std::string& arm = {}) const;
    /// For a type whose results are counts, what is counted: as the title of an axis, and within a sentence.
    std::string countTitle() const;
    std::string countName() const;
    /// "patient" or "event"
    const char* unit() const { return traits_.plansEvents ? "event" : "patient"; }

    /// An estimate, with the digits that an interval of this width (on the measure's own scale) deserves.
    std::string value(double value, double width = 0) const;
    std::string interval(Range range) const;
    /// A value that a person chose, such as a cut.
    std::string chosen(double value) const;
    std::string truth(const Truth& truth) const;
    /// "59", or "50 + 50"
    static std::string size(const Size& size);
    /// "59 patients"
    std::string counted(const Size& size) const;

    /// "the rate is above 70%"
    std::string statement(Side side, double cut) const;
    /// "rate > 70%"
    std::string inequality(Side side, double cut) const;
    /// The same for any statement: "the difference is between −3 and 3 points", "−3 < difference < 3 points"
    std::string statement(const Claim& claim) const;
    std::string inequality(const Claim& claim) const;
    std::string region(std::size_t index) const { return region(endpoint_.regions.cuts, index); }
    std::string region(const std::vector<double>& cuts, std::size_t index) const;
    /// "1.7 events"
    std::string worth(double size) const;
    /// "Beta(7, 3) · worth 10 patients"
    std::string prior(const Prior& prior) const;
    /// "the chance of concluding “Effective” at 59 patients"
    std::string quantity(const Rule& rule, const Size& horizon) const;
    static std::string quantityValue(Quantity quantity, Chance value, std::optional<double> threshold);
    /// In full, where it states the rule.
    static std::string threshold(Quantity quantity, double value);
    /// Rounded, where a result is read against it.
    static std::string thresholdBeside(const Criterion& criterion, const std::optional<Chance>& value);
    /// The sentence of a protocol.
    std::string rule(const Rule& rule) const;
    std::string conclusion(const Conclusion& conclusion) const;
    /// "13 or fewer", "0.61 or below", "never": the results of one row that are in a boundary.
    std::string results(const Size& size, const Boundary& boundary, int row = 0) const;

    Tone toneOf(const Conclusion& conclusion) const;
    Tone regionTone(const std::vector<double>& cuts, std::size_t index) const;

private:
    const Model& model_;
    const Endpoint& endpoint_;
    Traits traits_;
    Scale scale_;
    std::string measure_;
};

/// "0.8 Beta(7, 3) + 0.2 Beta(1, 1)"
template <class Shape>
std::string mixtureText(const Mixture<Shape>& mixture);
/// "18 of 20 against 9 of 20, 3 pending"
std::string armByArm(const Model& model, const Data& data, const std::function<std::string(std::size_t)>& describe);
/// "22 of 30 (73%)"
std::string eventsAmongPatients(const Data& summary, std::size_t arm);
Tone toneOf(Stop reason);
/// "Interim 1 · 2 March 2026"
std::string lookTitle(const Trial& trial, std::size_t look, bool withDate = true);
std::string chanceText(const std::optional<Chance>& chance, std::optional<double> threshold = std::nullopt);

} // namespace midcourse
