#pragma once

#include "core/conduct/conduct.h"
#include "core/report/meeting/shown_look.h"
#include "core/report/section.h"

namespace midcourse {

/// One step of a meeting's story.
struct Slide {
    std::string topic;   ///< "How sure is it? · Response"
    std::string finding; ///< the heading
    std::string detail{};
    std::vector<Section> sections{}; ///< only their figures, tables and notes are shown
    Tone tone = Tone::Plain;
    bool titled = false; ///< and their titles too
};

struct Slides {
    std::string caption; ///< the trial and the look
    std::string mark;
    std::vector<Slide> slides{};
};

/// With `letters`, the arms are coded.
Slides slidesOf(const Trial& trial, std::optional<std::size_t> look, LookView view, const ArmOrder& letters = {});

} // namespace midcourse
