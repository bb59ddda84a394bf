#pragma once

#include <algorithm>

namespace midcourse {

/// The least of `low` to `high` at which `holds`, which stays true from there on; `high` + 1 if it never holds.
template <class Test>
int firstTrue(int low, int high, const Test& holds) {
    for (++high; low < high;) {
        const int middle = low + (high - low) / 2;
        if (holds(middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/// The same in two tests if the answer is `guess` or the next one, and in few more if it is near.
template <class Test>
int firstTrueNear(int low, int high, int guess, const Test& holds) {
    if (low > high)
        return low;
    int at = std::clamp(guess, low, high);
    int step = 1;
    if (holds(at)) {
        for (; at - step >= low && holds(at - step); step *= 2)
            at -= step;
        return firstTrue(std::max(low, at - step + 1), at - 1, holds);
    }
    for (; at + step <= high && !holds(at + step); step *= 2)
        at += step;
    return firstTrue(at + 1, std::min(high, at + step - 1), holds);
}

} // namespace midcourse
