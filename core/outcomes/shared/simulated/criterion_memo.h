#pragma once

#include "core/model/criterion.h"

#include <bit>
#include <unordered_map>

namespace midcourse {

/// A size near this one, on a grid whose steps are at most a sixteenth: trials that lose patients then share their
/// edges.
inline int roundedSize(int size) {
    const int step = std::max(static_cast<int>(std::bit_floor(static_cast<unsigned>(size)) / 16), 1);
    return (size + step / 2) / step * step;
}

/// The criterion and the size, moved onto the grid of `roundedSize`.
inline std::pair<Criterion, Size> atRoundedSizes(Criterion criterion, Size size) {
    for (std::size_t arm = 0; arm < size.size(); ++arm) {
        if (criterion.predicts())
            criterion.horizon[arm] =
                roundedSize(size[arm]) + roundedSize(std::max(criterion.horizon[arm] - size[arm], 0));
        size[arm] = roundedSize(size[arm]);
    }
    return {criterion, size};
}

/// What has been worked out about each criterion at each size.
template <class Value>
class CriterionMemo {
public:
    Value& at(const Criterion& criterion, const Size& size) {
        // Truths drawn from a prior give every trial criteria of its own.
        constexpr std::size_t mostEntries = 100'000;
        if (known_.size() > mostEntries)
            known_.clear();
        return known_[{criterion, size}];
    }

private:
    using Key = std::pair<Criterion, Size>;
    struct Hash {
        std::size_t operator()(const Key& key) const {
            const auto& [criterion, size] = key;
            std::uint64_t hash =
                std::bit_cast<std::uint64_t>(criterion.threshold) ^ std::bit_cast<std::uint64_t>(criterion.claim.cut);
            for (const int count : {size[0], size[1], criterion.horizon[0], criterion.horizon[1]})
                hash = hash * 1'000'003 + count;
            return hash;
        }
    };
    std::unordered_map<Key, Value, Hash> known_;
};

} // namespace midcourse
