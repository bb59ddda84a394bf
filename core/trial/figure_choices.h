#pragma once

#include "core/trial/keys.h"
#include "core/trial/problem.h"

#include <map>

// How a trial's figures are exported. None of it is part of the plan, and none of it changes a result.
namespace midcourse {

/// What all of them share.
struct FigureFormat {
    std::optional<double> width{}; ///< in millimetres
    std::optional<double> height{};
    std::optional<int> dpi{};
    std::string font{};
    std::optional<double> points{}; ///< of the axes' text; it suits the width if absent
    bool grey = false;
    bool untitled = false;

    double wide() const { return width.value_or(170); }
    double high() const { return height.value_or(wide() * 105 / 170); }
    int dots() const { return dpi.value_or(300); }

    static void keys(auto& self, auto& key) {
        key("width", self.width);
        key("height", self.height);
        key("dpi", self.dpi);
        key("font", self.font);
        key("font_size", self.points);
        key("grey", self.grey);
        key("no_title", self.untitled);
    }
    bool operator==(const FigureFormat&) const = default;
};

enum class LegendPlace { Below, Above, None };
constexpr auto spellings(LegendPlace) {
    return std::array{"below", "above", "none"};
}

struct AxisEdit {
    std::optional<std::string> title{};
    std::optional<double> from{}; ///< in the units shown
    std::optional<double> to{};

    static void keys(auto& self, auto& key) {
        key("title", self.title);
        key("from", self.from);
        key("to", self.to);
    }
    bool operator==(const AxisEdit&) const = default;
};

/// What the user has changed in one figure.
struct FigureEdit {
    std::string figure{};
    std::string endpoint{};
    std::string arm{};
    std::optional<std::string> title{};
    AxisEdit x{};
    AxisEdit y{};
    LegendPlace legend = LegendPlace::Below;
    std::map<std::string, std::string> names{}; ///< in the legend, by the usual ones
    bool bare = false;                          ///< without the subtitle and the large numbers above the plot

    bool concerns(const FigureEdit& other) const {
        return figure == other.figure && endpoint == other.endpoint && arm == other.arm;
    }

    static void keys(auto& self, auto& key) {
        key("figure", self.figure, required);
        key("endpoint", self.endpoint);
        key("arm", self.arm);
        key("title", self.title);
        key("x", self.x);
        key("y", self.y);
        key("legend", self.legend);
        key("names", self.names);
        key("no_numbers", self.bare);
    }
    bool operator==(const FigureEdit&) const = default;
};

struct FigureChoices {
    FigureFormat format{};
    std::vector<FigureEdit> edits{};

    /// In place of any other of its figure. One that changes nothing is dropped.
    void keep(const FigureEdit& edit);

    static void keys(auto& self, auto& key) {
        FigureFormat::keys(self.format, key);
        key("edits", self.edits);
    }
    bool operator==(const FigureChoices&) const = default;
};

void checkFigureFormat(const FigureFormat& format, const Checker& check);

} // namespace midcourse
