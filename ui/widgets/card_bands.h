#pragma once

#include <vector>

namespace midcourse {

struct CardShape {
    bool wide = false;      ///< it needs a whole row
    bool stretches = false; ///< it makes use of any height, as a plot does
    double lines = 0;       ///< the height of one that does not, in lines of text
};

/// A strip across the page: two stacks of cards, or one card alone on the left.
struct Band {
    std::vector<std::size_t> left;
    std::vector<std::size_t> right{};
    bool operator==(const Band&) const = default;
};

/// Places cards, by index and as nearly in order as it can, so that none is left half empty.
std::vector<Band> bandsOf(const std::vector<CardShape>& cards);

} // namespace midcourse
