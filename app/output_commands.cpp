#include "app/command.h"
#include "core/report/catalogue.h"
#include "ui/figures/figure_export.h"

namespace midcourse {
namespace {

std::string figureNames(const Study& study) {
    std::vector<std::string> names;
    for (const std::string& id : sectionIds())
        if (const auto section = compose(study, id); section && section->figure)
            names.push_back(id);
    return listText(names, " or ");
}

int figure(Invocation& call) {
    const Trial trial = call.loadTrial();
    const QString path = call.text("o");
    ExportOptions options{.grey = call.has("grey"), .titled = !call.has("no-title")};
    if (call.has("width"))
        options.millimetres *= call.number("width") / options.millimetres.width();
    if (call.has("height"))
        options.millimetres.setHeight(call.number("height"));
    if (call.has("dpi"))
        options.dotsPerInch = call.count("dpi");
    const EndpointResults results(trial, call.endpoint(trial), {call.look(trial)});
    const Study study(results);
    const std::string name = call.argument(1).toStdString();
    auto section = compose(study, name);
    if (section && !section->figure && !section->table)
        throw Refusal("the figure", name, "it cannot be drawn. " + section->sentences.front());
    if (!section || !section->figure)
        throw Refusal("the figure", name, "for this endpoint at this look it must be " + figureNames(study));
    exportFigure(*section, options, path);
    call.print([&] { return Json{{"written", path.toStdString()}}; }, [] { return std::string(); });
    return 0;
}

} // namespace

std::vector<Command> outputCommands() {
    return {{"figure",
             "Draw a figure, such as posterior, predictive, boundaries or operating",
             {"FILE", "NAME"},
             {{{"o", "output"}, "The file to write: .svg, .pdf or .png.", "OUT"},
              {"width", "In millimetres (170).", "MM"},
              {"height", "In millimetres (in proportion).", "MM"},
              {"dpi", "The resolution of a PNG (300).", "N"},
              {"grey", "In greyscale."},
              {"no-title", "Leave the title to a caption."},
              lookOption(),
              endpointOption()},
             figure,
             true}};
}

} // namespace midcourse
