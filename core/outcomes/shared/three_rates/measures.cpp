#include "core/outcomes/shared/three_rates/measures.h"

namespace midcourse {

const RateFunction& tableFunction(TableIndex index) {
    static const TrilinearFraction implication{
        trilinear([](double row, double own, double other) { return (1 - row) * (other - own); }),
        trilinear([](double row, double own, double other) { return row * own + (1 - row) * other; })};
    static const TrilinearFraction converse{
        trilinear([](double row, double own, double other) { return row * (other - own); }),
        trilinear([](double row, double own, double other) { return row * (1 - own) + (1 - row) * (1 - other); })};
    static const TrilinearFraction paired{
        trilinear([](double row, double own, double other) { return row * own - (1 - row) * (1 - other); }),
        trilinear([](double, double, double) { return 1.0; })};
    static const std::array<RateFunction, 3> all{
        {{{implication}, {-infinity, 1}}, {{implication, converse}, {-infinity, 1}}, {{paired}, {-1, 1}}}};
    return all[static_cast<std::size_t>(index)];
}

const RateFunction& diagnosisFunction(Measure measure) {
    static const RateFunction positive{
        {{trilinear([](double ill, double, double hit) { return ill * hit; }),
          trilinear([](double ill, double alarm, double hit) { return ill * hit + (1 - ill) * alarm; })}},
        {0, 1}};
    static const RateFunction negative{
        {{trilinear([](double ill, double alarm, double) { return (1 - ill) * (1 - alarm); }),
          trilinear([](double ill, double alarm, double hit) { return (1 - ill) * (1 - alarm) + ill * (1 - hit); })}},
        {0, 1}};
    return measure == Measure::PositivePredictiveValue ? positive : negative;
}

} // namespace midcourse
