#include "core/outcomes/shared/simulated/known_regions.h"

namespace midcourse {

std::optional<bool> KnownRegions::meet(const Criterion& criterion, const Size& size, const Span& place) {
    std::vector<Row>& rows = rows_.at(criterion, size);
    if (rows.empty())
        rows.resize(model_.rows(size));
    Row& row = rows[place.row];
    if (!row)
        row = std::make_unique<std::optional<Boundary>>(ifDefined([&] {
            const double only = place.row;
            return discrete_ ? model_.boundaryWithin(size, criterion, {only, only}, model_.extent(size, place.row))
                             : model_.boundary(size, criterion);
        }));
    if (!*row)
        return std::nullopt;
    for (const Span& span : **row)
        if (span.low <= place.high && place.low <= span.high)
            return span.low <= place.low && place.high <= span.high ? std::optional(true) : std::nullopt;
    return false;
}

} // namespace midcourse
