#include "app/command.h"
#include "core/numerics/parse_number.h"
#include "core/report/arms/arm_sections.h"
#include "core/report/catalogue.h"
#include "core/report/conduct/conduct_study.h"
#include "core/report/figures/edited_figure.h"
#include "ui/figures/figure_export.h"

namespace midcourse {
namespace {

/// The sections of one comparison, or with several arms and none chosen those of all arms together.
class FigureSource {
public:
    FigureSource(const Invocation& call, const Trial& trial)
        : results_(trial, {call.look(trial)}), endpoint_(call.endpoint(trial)) {
        if (const auto arm = call.arm(trial); arm || !results_.byArm())
            study_.emplace(results_.arms[arm.value_or(0)].results.endpoints[endpoint_]);
        else
            study_.emplace(trial, endpoint_);
    }

    std::optional<Section> section(const std::string& id) const {
        auto together = study_->byArm() ? composeArms(results_, endpoint_, id) : std::nullopt;
        if (auto own = together ? together : compose(*study_, id))
            return own;
        const std::vector<Section> conduct = conductFigures();
        const auto found = std::ranges::find(conduct, id, &Section::id);
        return found == conduct.end() ? std::nullopt : std::optional(*found);
    }
    std::vector<Section> all() const {
        std::vector<Section> figures;
        std::vector<std::string> ids = study_->byArm() ? armSectionIds() : std::vector<std::string>();
        std::ranges::copy_if(sectionIds(), std::back_inserter(ids),
                             [&](const std::string& id) { return std::ranges::count(ids, id) == 0; });
        for (const std::string& id : ids)
            if (auto found = section(id); found && found->figure)
                figures.push_back(std::move(*found));
        std::ranges::move(conductFigures(), std::back_inserter(figures));
        return figures;
    }
    std::string names() const {
        std::vector<std::string> names{"all"};
        std::ranges::transform(all(), std::back_inserter(names), &Section::id);
        return listText(names, " or ") + (!study_->byArm() ? "" : "; --arm gives the figures of one arm");
    }

private:
    std::vector<Section> conductFigures() const {
        const ConductStudy study(*results_.trial, results_.look);
        std::vector<Section> figures;
        for (const ConductTopic topic : {ConductTopic::Enrolment, ConductTopic::Disposition})
            std::ranges::copy_if(study.sections(topic), std::back_inserter(figures),
                                 [](const Section& each) { return each.figure.has_value(); });
        return figures;
    }

    TrialResults results_;
    std::size_t endpoint_;
    std::optional<Study> study_;
};

void readFormat(const Invocation& call, FigureFormat& format) {
    if (call.has("width")) {
        if (format.height)
            format.height = *format.height * call.number("width") / format.wide();
        format.width = call.number("width");
    }
    if (call.has("height"))
        format.height = call.number("height");
    if (call.has("dpi"))
        format.dpi = call.count("dpi");
    if (call.has("font"))
        format.font = call.text("font").toStdString();
    if (call.has("font-size"))
        format.points = call.number("font-size");
    format.grey = format.grey || call.has("grey");
    format.untitled = (format.untitled && !call.has("title")) || call.has("no-title");
}

void readAxis(const Invocation& call, const char* title, const char* range, AxisEdit& axis) {
    if (call.has(title))
        axis.title = call.text(title).toStdString();
    if (!call.has(range))
        return;
    const QString ends = call.text(range);
    axis.from = parseNumber(ends.section(',', 0, 0).trimmed().toStdString());
    axis.to = parseNumber(ends.section(',', 1).trimmed().toStdString());
    if (!axis.from || !axis.to)
        throw Refusal(std::string("--") + range, ends.toStdString(), "must be two numbers, such as 0,100");
}

FigureEdit withOptions(const Invocation& call, FigureEdit edit) {
    if (call.has("title"))
        edit.title = call.text("title").toStdString();
    edit.bare = edit.bare || call.has("no-numbers");
    readAxis(call, "x-title", "x-range", edit.x);
    readAxis(call, "y-title", "y-range", edit.y);
    if (call.has("legend")) {
        const auto place = fromSpelling<LegendPlace>(call.text("legend").toStdString());
        if (!place)
            throw Refusal("--legend", call.text("legend").toStdString(), "must be below, above or none");
        edit.legend = *place;
    }
    return edit;
}

int figure(Invocation& call) {
    const Trial trial = call.loadTrial();
    const QString path = call.text("o");
    FigureChoices choices = call.has("plain") ? FigureChoices() : trial.figures;
    readFormat(call, choices.format);
    const FigureSource figures(call, trial);
    const std::string name = call.argument(1).toStdString();
    if (name == "all") {
        if (withOptions(call, {}) != FigureEdit())
            throw Refusal("the figure", name, "must be a single one, to be given titles, ranges or a legend");
        return printWritten(call, exportAllFigures(figures.all(), choices, path));
    }
    const auto section = figures.section(name);
    if (section && !section->figure && !section->table)
        throw Refusal("the figure", name, "it cannot be drawn. " + section->sentences.front());
    if (section && !section->figure)
        throw Refusal("the figure", name, "is a table, which the window and the reports give");
    if (!section)
        throw Refusal("the figure", name, "for this endpoint at this look it must be " + figures.names());
    exportFigure(edited(*section, withOptions(call, editFor(*section, choices))), choices.format, path);
    return printWritten(call, {path});
}

} // namespace

Command figureCommand() {
    return {"figure",
            "Draw a figure, such as posterior, predictive, boundaries or operating",
            {"FILE", "NAME"},
            {{{"o", "output"}, "The file to write: .svg, .pdf, .png, .tiff, or .csv for its data.", "OUT"},
             {"plain", "Ignore the choices that the trial keeps from the export dialog."},
             {"width", "In millimetres (170).", "MM"},
             {"height", "In millimetres (in proportion).", "MM"},
             {"dpi", "The resolution of a PNG or TIFF (300).", "N"},
             {"font", "An installed font.", "FAMILY"},
             {"font-size", "Of the axes' text (to suit the width).", "POINTS"},
             {"grey", "In greyscale."},
             {"no-title", "Leave the title to a caption."},
             {"no-numbers", "Leave out the subtitle and the large numbers above the plot."},
             {"title", "In place of its own.", "TEXT"},
             {"x-title", "Of the horizontal axis.", "TEXT"},
             {"y-title", "Of the vertical axis.", "TEXT"},
             {"x-range", "In the units shown.", "FROM,TO"},
             {"y-range", "In the units shown.", "FROM,TO"},
             {"legend", "below, above or none.", "PLACE"},
             lookOption(),
             endpointOption(),
             armOption()},
            figure,
            true};
}

} // namespace midcourse
