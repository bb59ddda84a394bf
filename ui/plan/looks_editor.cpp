#include "core/model/pending.h"
#include "core/report/plan/setting_sentences.h"
#include "core/trial/limits.h"
#include "ui/plan/sheets.h"

#include <QFormLayout>

namespace midcourse {
namespace {

std::vector<Size> interimsOf(const Endpoint& endpoint) {
    return {endpoint.plan.begin(), endpoint.plan.end() - (endpoint.plan.empty() ? 0 : 1)};
}

/// The size with this number in the first arm, and the others in the plan's proportion.
Size sizeLike(const Endpoint& endpoint, std::size_t width, int first) {
    const Size like =
        endpoint.plan.empty() || endpoint.plan.back()[0] == 0 ? Size::filled(width, 1) : endpoint.plan.back();
    Size size;
    for (const int count : like)
        size.push_back(static_cast<int>(std::lround(1.0 * first * count / like[0])));
    return size;
}

/// The first arm's list sets the number of looks, and the others follow it in proportion until they are typed.
void setInterims(Endpoint& endpoint, std::size_t width, std::size_t arm, const std::vector<int>& sizes) {
    if (endpoint.plan.empty() && !sizes.empty())
        throw Unreadable("give the final size first");
    const std::vector<Size> old = interimsOf(endpoint);
    if (arm > 0 && sizes.size() != old.size())
        throw Unreadable("needs one size for each of the first arm’s " + countText(std::ssize(old), "interim look"));
    if (!sizes.empty() && sizes.back() > endpoint.plan.back()[arm])
        throw Unreadable("must come before the final analysis, at " + groupedText(endpoint.plan.back()[arm]));
    std::vector<Size> plan;
    plan.reserve(sizes.size() + 1);
    for (const int size : sizes) {
        const auto kept = arm > 0 ? old.begin() + std::ssize(plan)
                                  : std::ranges::find(old, size, [](const Size& each) { return each[0]; });
        plan.emplace_back(kept != old.end() ? *kept : sizeLike(endpoint, width, size))[arm] = size;
    }
    if (!endpoint.plan.empty())
        plan.push_back(endpoint.plan.back());
    setPlan(endpoint, std::move(plan));
}

/// Interim looks that the new end does not pass are dropped.
void setFinalSize(Endpoint& endpoint, std::size_t width, std::size_t arm, std::optional<int> size) {
    if (arm > 0 && (!size || endpoint.plan.empty()))
        throw Unreadable(size ? "give the first arm’s size first" : "needs a number");
    if (!size)
        return setPlan(endpoint, {});
    std::vector<Size> plan = interimsOf(endpoint);
    Size end = arm > 0 ? endpoint.plan.back() : sizeLike(endpoint, width, *size);
    end[arm] = *size;
    std::erase_if(plan, [&](const Size& look) { return look[0] >= end[0]; });
    for (Size& look : plan)
        if (arm > 0)
            look[arm] = static_cast<int>(std::lround(1.0 * look[0] * *size / std::max(end[0], 1)));
    plan.push_back(end);
    setPlan(endpoint, std::move(plan));
}

void buildLooksEditor(Form& form, std::size_t index) {
    const auto own = [=](auto& trial) -> auto& { return trial.endpoints[index]; };
    const auto model = makeModel(form.trial(), own(form.trial()));
    const Traits traits = model->traits();
    const std::size_t width = traits.planWidth;
    const bool lags = std::ranges::count(traits.endpointKeys, "lag") > 0 && !calendarGivesPending(*model);
    const FieldPath path = endpointPath(index) / "plan";
    auto* grid = new QGridLayout;
    form.body()->addLayout(grid);
    const bool byArm = width == form.trial().arms.size();
    // More than two arms each take a row, in place of a column.
    const auto put = [grid, byRows = byArm && width > 2](QWidget* widget, int line, int column) {
        grid->addWidget(widget, byRows ? column : line, byRows ? line : column,
                        line > 1 ? Qt::AlignLeft : Qt::Alignment());
    };
    put(word("Interim looks at"), 1, 0);
    put(word("Final analysis at"), 2, 0);
    if (lags)
        put(word("Pending at a look"), 3, 0);
    for (std::size_t arm = 0; arm < width; ++arm) {
        const int column = static_cast<int>(arm) + 1;
        const QString suffix = arm == 0 ? "" : QString(", %1 %2").arg(byArm ? "arm" : "sample").arg(column);
        QString title = byArm ? qt(form.trial().arms[arm]) : QString("Sample %1").arg(column);
        if (width == 1)
            title = traits.plansEvents ? "Events" : "Patients";
        put(word(title, Text::Small), 0, column);
        Entry* interims = form.entry(
            "Interim looks" + suffix, path,
            {[=](const Trial& trial) {
                 std::vector<int> sizes;
                 for (const Size& size : interimsOf(own(trial)))
                     sizes.push_back(size[arm]);
                 return sizesText(sizes);
             },
             [=](Trial& trial, const QString& text) { setInterims(own(trial), width, arm, readSizes(text)); }},
            width == 1 ? 28 : 17);
        interims->setPlaceholderText("none");
        put(interims, 1, column);
        const Binding<std::optional<double>> end{
            [=](const Trial& trial) {
                return own(trial).plan.empty() ? std::nullopt : std::optional<double>(own(trial).plan.back()[arm]);
            },
            [=](Trial& trial, const std::optional<double>& size) {
                if (size && *size != std::floor(*size))
                    throw Unreadable("must be a whole number");
                setFinalSize(own(trial), width, arm, size ? std::optional(static_cast<int>(*size)) : std::nullopt);
            }};
        put(form.optionalNumber("Final size" + suffix, {}, end, {{arm == 0 ? 1.0 : 0, limits::patients}, true}), 2,
            column);
        if (lags)
            put(form.count("Pending at each look" + suffix, endpointPath(index) / "lag",
                           {[=](const Trial& trial) { return own(trial).lag[arm]; },
                            [=](Trial& trial, int count) {
                                Size& lag = own(trial).lag;
                                lag = lag.empty() ? Size::filled(width) : lag;
                                lag[arm] = count;
                            }}),
                3, column);
    }
    form.body()->addWidget(new Text(index == 0 ? "Such as 10, 20, 30, or 10 to 60 by 5."
                                               : "Leave both empty to follow the primary endpoint’s looks.",
                                    Text::Small));
}

} // namespace

void writeLooks(PlanSheet& sheet, std::size_t index) {
    sheet.heading("Looks");
    sheet.sentence(
        {}, [=](const Trial& trial) { return looksSentence(*makeModel(trial, trial.endpoints[index])); },
        [=](const Run& run) {
            return Editor{run.term == Term::Looks ? "Interim looks" : "Final size",
                          {endpointPath(index) / "plan", endpointPath(index) / "lag"},
                          [=](Form& form) { buildLooksEditor(form, index); }};
        });
}

} // namespace midcourse
