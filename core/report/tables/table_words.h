#pragma once

#include "core/models/tables/table_model.h"

namespace midcourse {

/// The names of the rows' attribute and of the columns'.
std::array<std::string, 2> attributesOf(const Endpoint& endpoint);
/// "Infarction and no death", for a cell from 0.
std::string cellName(const Endpoint& endpoint, std::size_t cell);
/// "Infarction implies death", for the cell from 0 that this would leave empty.
std::string implicationName(const Endpoint& endpoint, std::size_t rareCell);
/// What the endpoint's index measures, such as "Infarction and death go together".
std::string indexName(const Endpoint& endpoint);

/// The three samples of a diagnosis, in the order of its data: who they are, what is counted, and the rate's name.
struct DiagnosisSample {
    const char* who;
    const char* counted;
    const char* rate;
};
inline constexpr std::array<DiagnosisSample, 3> diagnosisSamples{{{"Population", "ill", "Prevalence"},
                                                                  {"The ill", "positive", "Sensitivity"},
                                                                  {"The well", "positive", "False positive rate"}}};

std::string describeTablePrior(const Endpoint& endpoint, const Prior& prior);
std::string describeTableData(const Model& model, const Data& data);

} // namespace midcourse
