#include "core/outcomes/shared/hierarchy/centres.h"

#include <numeric>
#include <set>

namespace midcourse {

void checkHeterogeneity(double scale, Range allowed, const Checker& check) {
    check.that(allowed.contains(scale), "must be from " + exactText(allowed.low) + " to " + exactText(allowed.high),
               exactText(scale));
}

void checkCentres(const Data& data, const Checker& check) {
    if (!partOf<ByCentre>(data).centres)
        return;
    const Centres& centres = *partOf<ByCentre>(data).centres;
    const Checker at = check / "centres";
    const std::size_t count = centres.name.size();
    if (!(at / "name").that(count >= 2, "must name at least two centres") || !(at / "name").atMost(count, mostGroups) ||
        !(at / "n").that(centres.n.size() == count, "must have one entry for each centre") ||
        !(at / "events").that(centres.events.size() == count, "must have one entry for each centre"))
        return;
    if (centres.standard)
        (at / "standard").probability(*centres.standard);
    if (centres.heterogeneity)
        checkHeterogeneity(*centres.heterogeneity, logitHeterogeneities, at / "heterogeneity");

    const std::size_t before = check.count();
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < count; ++i) {
        if ((at / "name")[i].that(!centres.name[i].empty(), "is needed"))
            (at / "name")[i].that(seen.insert(centres.name[i]).second, "another centre already has that name",
                                  "“" + centres.name[i] + "”");
        if ((at / "n")[i].counts({centres.n[i]}, 1) && (at / "events")[i].counts({centres.events[i]}, 1))
            (at / "events")[i].that(centres.events[i] <= centres.n[i],
                                    "cannot be more than the centre’s " + groupedText(centres.n[i]) + " patients",
                                    std::to_string(centres.events[i]));
    }
    if (check.count() > before)
        return;
    const auto agrees = [&](const char* key, const std::vector<int>& parts, const PerArm<int>& whole) {
        const long long sum = std::reduce(parts.begin(), parts.end(), 0LL);
        const long long total = std::reduce(whole.begin(), whole.end(), 0LL);
        (at / key).that(sum == total, "the centres must add up to the look’s " + groupedText(total),
                        groupedText(sum) + " in all");
    };
    agrees("n", centres.n, data.n);
    agrees("events", centres.events, data.events);
}

} // namespace midcourse
