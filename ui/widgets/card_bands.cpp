#include "ui/widgets/card_bands.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace midcourse {
namespace {

class Banding {
public:
    explicit Banding(const std::vector<CardShape>& cards) : cards_(cards) {
        for (std::size_t card = 0; card < cards.size(); ++card)
            place(card);
        for (std::size_t band = 0; band < bands_.size(); ++band)
            mend(band);
        std::erase(bands_, Band{});
    }

    const std::vector<Band>& bands() const { return bands_; }

private:
    double linesOf(const std::vector<std::size_t>& stack) const {
        double lines = 0;
        for (const std::size_t card : stack)
            lines += cards_[card].lines;
        return lines;
    }
    double gapIn(const Band& band) const { return std::abs(linesOf(band.left) - linesOf(band.right)); }
    bool stretches(const Band& band) const { return cards_[band.left.front()].stretches; }
    bool isAlone(const Band& band) const {
        return band.left.size() == 1 && band.right.empty() && !cards_[band.left.front()].wide;
    }
    bool isUneven(const Band& band) const {
        constexpr double unnoticed = 4;
        return !band.right.empty() && !stretches(band) &&
               gapIn(band) > std::max(unnoticed, 0.3 * std::max(linesOf(band.left), linesOf(band.right)));
    }
    bool isPairOfPlots(std::size_t band) const {
        return band < bands_.size() && bands_[band].left.size() == 1 && bands_[band].right.size() == 1 &&
               stretches(bands_[band]);
    }

    /// Plots pair with plots and tables with tables, and a further table may even out a pair.
    void place(std::size_t card) {
        if (cards_[card].wide)
            return bands_.push_back({{card}});
        std::optional<std::size_t>& open = cards_[card].stretches ? openPlots_ : openTables_;
        if (open && (isAlone(bands_[*open]) || isUneven(bands_[*open]))) {
            Band joined = bands_[*open];
            const bool alone = isAlone(joined);
            (alone || linesOf(joined.right) < linesOf(joined.left) ? joined.right : joined.left).push_back(card);
            if (alone || gapIn(joined) < gapIn(bands_[*open])) {
                bands_[*open] = joined;
                return;
            }
        }
        open = bands_.size();
        bands_.push_back({{card}});
    }

    /// The lower band's stacks go beneath the upper one's.
    void stack(std::size_t upper, std::size_t lower) {
        std::ranges::copy(bands_[lower].left, std::back_inserter(bands_[upper].left));
        std::ranges::copy(bands_[lower].right, std::back_inserter(bands_[upper].right));
        bands_[lower] = {};
    }

    /// A plot in each stack takes up the difference between them. Failing that, uneven tables get a row each.
    void mend(std::size_t band) {
        if (isPairOfPlots(band) && band + 2 < bands_.size() && isAlone(bands_[band + 1]) && isAlone(bands_[band + 2]) &&
            stretches(bands_[band + 1]) && !stretches(bands_[band + 2])) {
            std::swap(bands_[band + 2].left, bands_[band + 2].right);
            stack(band, band + 1);
            stack(band, band + 2);
        } else if (isUneven(bands_[band])) {
            if (isPairOfPlots(band + 1))
                stack(band, band + 1);
            else if (band > 0 && isPairOfPlots(band - 1))
                stack(band - 1, band);
            else
                split(band);
        }
    }

    void split(std::size_t band) {
        std::vector<std::size_t> cards;
        std::ranges::merge(bands_[band].left, bands_[band].right, std::back_inserter(cards));
        auto at = bands_.erase(bands_.begin() + static_cast<std::ptrdiff_t>(band));
        for (const std::size_t card : cards)
            at = bands_.insert(at, {{card}}) + 1;
    }

    const std::vector<CardShape>& cards_;
    std::vector<Band> bands_;
    std::optional<std::size_t> openPlots_;
    std::optional<std::size_t> openTables_;
};

} // namespace

std::vector<Band> bandsOf(const std::vector<CardShape>& cards) {
    return Banding(cards).bands();
}

} // namespace midcourse
