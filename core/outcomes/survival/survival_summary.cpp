#include "core/outcomes/survival/survival_summary.h"

#include "core/files/json_keys.h"
#include "core/numerics/special.h"
#include "core/outcomes/survival/kaplan_meier.h"
#include "core/outcomes/survival/time_axis.h"

namespace midcourse {
namespace {

struct CurveReadings {
    CurveReadings(const Model& model, const Data& data, double level)
        : unit(unitOfTimes(model.trial(), data)), errors(normalQuantile((1 + level) / 2)) {
        const Patients& patients = patientsOf(data);
        const std::vector<RiskSet> sets = riskSets(patients);
        double reach = longestTime(patients);
        curves.reserve(model.arms());
        for (std::size_t arm = 0; arm < model.arms(); ++arm)
            reach = std::min(reach, curves.emplace_back(patients, sets, arm).reach());
        constexpr int usualTimes = 3;
        const std::vector<double> round = roundTimes(reach, usualTimes, unit);
        const auto& plan = partOf<SurvivalPlan>(model.endpoint());
        times = !plan.milestones.empty() ? plan.milestones : plan.landmark ? std::vector{*plan.landmark} : round;
        if (!round.empty())
            horizon = round.back();
        for (const double time : times)
            horizon = isBefore(reach, time) ? horizon : time;
    }

    Range interval(Normal estimate) const {
        return {estimate.mean - errors * estimate.sd, estimate.mean + errors * estimate.sd};
    }
    static Normal difference(Normal first, Normal second) {
        return {first.mean - second.mean, std::hypot(first.sd, second.sd)};
    }

    std::optional<TimeUnit> unit;
    double errors; ///< on each side of an interval
    std::vector<KaplanMeier> curves;
    std::vector<double> times;
    /// Of the restricted mean: the last of those times that every arm has reached, or else a round one.
    std::optional<double> horizon;
};

std::string withInterval(double value, std::optional<Range> interval, int decimals, const char* suffix = "") {
    const std::string text = fixedText(value, decimals) + suffix;
    return interval && interval->width() > 0
               ? text + " (" + fixedText(interval->low, decimals) + " to " + fixedText(interval->high, decimals) + ")"
               : text;
}

std::string medianText(const KaplanMeier::Median& median, int decimals) {
    const auto time = [&](std::optional<double> value) { return value ? fixedText(*value, decimals) : "not reached"; };
    if (!median.time)
        return median.low ? "not reached (at least " + time(median.low) + ")" : "not reached";
    return time(median.time) + (median.low ? " (" + time(median.low) + " to " + time(median.high) + ")" : "");
}

std::vector<Cell> milestoneRow(const CurveReadings& readings, double time, double level) {
    std::vector<Cell> row{"Event-free at " + momentText(time, readings.unit)};
    std::vector<Normal> percents;
    for (const KaplanMeier& curve : readings.curves) {
        const auto step = curve.at(time);
        const auto interval = step ? step->interval(level) : std::nullopt;
        row.emplace_back(step ? withInterval(100 * step->survival,
                                             interval ? std::optional(Range{100 * interval->low, 100 * interval->high})
                                                      : std::nullopt,
                                             1, "%")
                              : "not yet followed so long");
        if (step)
            percents.push_back({100 * step->survival, 100 * step->error()});
    }
    if (percents.size() == 2) {
        const Normal gap = CurveReadings::difference(percents[0], percents[1]);
        row.emplace_back(withInterval(gap.mean, readings.interval(gap), 1, " points"));
    }
    return row;
}

} // namespace

std::optional<Section> survivalTableSection(const Study& study) {
    const Patients& patients = patientsOf(study.data());
    if (eventsOf(patients) == 0)
        return std::nullopt;
    const CurveReadings readings(study.model(), study.data(), study.level());
    const auto& arms = study.model().trial().arms;
    const std::string unit = readings.unit ? std::string(spell(*readings.unit)) : "";
    const std::string inUnit = readings.unit ? ", in " + unit : "";
    const int decimals = static_cast<int>(std::clamp(2 - std::floor(std::log10(longestTime(patients))), 0.0, 6.0));
    Table table{{""}, {{"Events"}, {"Median time" + inUnit}}};
    const Data totals = study.model().summary(study.data());
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        table.header.push_back(arms[arm]);
        table.rows[0].emplace_back(eventsAmongPatients(totals, arm));
        table.rows[1].emplace_back(medianText(readings.curves[arm].median(study.level()), decimals));
    }
    if (arms.size() == 2)
        table.header.emplace_back("Difference");
    for (const double time : readings.times)
        table.rows.push_back(milestoneRow(readings, time, study.level()));

    Section section{.title = "Medians, and survival at fixed times",
                    .notes = {"From the Kaplan–Meier curves, with no prior and no adjustment, and with " +
                              thresholdText(study.level()) + " confidence intervals."}};
    if (const auto followUp = medianFollowUp(patients))
        section.subtitle = "median follow-up " + fixedText(*followUp, decimals) + (readings.unit ? " " + unit : "");
    if (readings.horizon) {
        const std::string upTo = momentText(*readings.horizon, readings.unit);
        auto& row = table.rows.emplace_back(1, Cell("Restricted mean, up to " + upTo));
        std::vector<Normal> means(arms.size());
        std::ranges::transform(readings.curves, means.begin(),
                               [&](const KaplanMeier& curve) { return curve.restrictedMean(*readings.horizon); });
        if (arms.size() == 2) {
            const Normal gap = means.emplace_back(CurveReadings::difference(means[0], means[1]));
            section.sentences = {"Up to " + upTo + ", a patient on " + arms[0] + " is event-free for " +
                                 fixedText(std::abs(gap.mean), decimals) + (readings.unit ? " " + unit : "") +
                                 (gap.mean < 0 ? " less" : " more") + ", on average, than one on " + arms[1] +
                                 ". That holds whether or not the hazards are proportional."};
        }
        for (const Normal mean : means)
            row.emplace_back(withInterval(mean.mean, readings.interval(mean), decimals));
    }
    for (auto& row : table.rows)
        row.resize(table.header.size());
    section.table = std::move(table);
    return section;
}

void addSurvivalResults(const Model& model, const Data& data, double level, Json& json) {
    const CurveReadings readings(model, data, level);
    for (const KaplanMeier& curve : readings.curves) {
        const auto [median, low, high] = curve.median(level);
        Json arm{{"median", toJson(median)},
                 {"median_interval", Json::array({toJson(low), toJson(high)})},
                 {"at", Json::array()}};
        for (const double time : readings.times) {
            const auto step = curve.at(time);
            const auto interval = step ? step->interval(level) : std::nullopt;
            arm["at"].push_back({{"time", time},
                                 {"survival", step ? Json(step->survival) : Json()},
                                 {"interval", interval ? Json{interval->low, interval->high} : Json()}});
        }
        if (readings.horizon) {
            const Normal mean = curve.restrictedMean(*readings.horizon);
            arm["restricted_mean"] = {{"up_to", *readings.horizon}, {"mean", mean.mean}, {"se", mean.sd}};
        }
        json["kaplan_meier"].push_back(std::move(arm));
    }
}

} // namespace midcourse
