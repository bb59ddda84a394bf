#pragma once

#include "core/model/model.h"
#include "core/outcomes/shared/simulated/criterion_memo.h"

namespace midcourse {

/// A model's boundaries, found a row at a time when a simulated trial first falls in it.
class KnownRegions {
public:
    explicit KnownRegions(const Model& model) : model_(model), discrete_(model.traits().discrete) {}

    /// Whether every result from `place.low` to `place.high` meets the criterion, or none does. Nothing if they differ,
    /// or the row has results with no value.
    std::optional<bool> meet(const Criterion& criterion, const Size& size, const Span& place);

private:
    /// Null until it is searched, as most never are.
    using Row = std::unique_ptr<std::optional<Boundary>>;

    const Model& model_;
    bool discrete_;
    CriterionMemo<std::vector<Row>> rows_;
};

} // namespace midcourse
