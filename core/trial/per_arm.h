#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <numeric>

namespace midcourse {

/// One value for each arm (or for each of a diagnosis's three rates), held without allocating. Empty means absent,
/// and an absent entry reads as zero.
template <class T>
class PerArm {
public:
    using value_type = T;
    static constexpr std::size_t capacity = 3;

    PerArm() = default;
    PerArm(std::initializer_list<T> values) {
        for (const T value : values)
            push_back(value);
    }
    static PerArm filled(std::size_t arms, T value = {}) {
        PerArm all;
        while (all.size() < arms)
            all.push_back(value);
        return all;
    }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    void push_back(T value) { values_.at(size_++) = value; }
    T operator[](std::size_t arm) const { return values_[arm]; }
    T& operator[](std::size_t arm) { return values_[arm]; }
    const T* begin() const { return values_.data(); }
    const T* end() const { return values_.data() + size_; }
    T total() const { return values_[0] + values_[1] + values_[2]; }
    bool operator==(const PerArm&) const = default;

private:
    std::array<T, capacity> values_{};
    unsigned size_ = 0;
};

/// Patients (or events) at a look: per arm, or one number where the plan counts them in all.
using Size = PerArm<int>;
/// A true value: a rate, an effect, or the rates of two arms.
using Truth = PerArm<double>;

} // namespace midcourse
