#include "core/outcomes/binary/binary_data.h"
#include "core/outcomes/shared/counts/rate_model.h"
#include "core/outcomes/shared/hierarchy/centres.h"

namespace midcourse {

std::vector<DataField> binaryFields(const Endpoint& endpoint, std::size_t arms) {
    return {{"n", "Patients evaluated", arms, commonLens<int, &Data::n>()},
            {"events", endpoint.name, arms, commonLens<int, &Data::events>()},
            {"both"},
            {"pending", "Outcome pending", arms, commonLens<int, &Data::pending>()},
            {"lost", "Lost to follow-up", arms, commonLens<int, &Data::lost>()},
            {"centres"}};
}

void checkTwoRates(const Truth& truth, const Checker& check) {
    check.that(truth.size() == 2 && Range{0, 1}.contains(truth[0]) && Range{0, 1}.contains(truth[1]),
               "must be two rates from 0 to 1, one for each arm", exactText(truth));
}

bool checkBinaryLook(const Data& data, std::size_t arms, const Checker& check) {
    const bool sound = checkBinaryData(data, arms, check);
    if (sound)
        checkCentres(data, check);
    return sound;
}

} // namespace midcourse
