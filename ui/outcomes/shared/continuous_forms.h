#pragma once

#include "ui/forms/family_forms.h"

namespace midcourse {

void addEstimateRows(Form& form, QVBoxLayout& layout, const DataPlace& place);
void addPatientRows(Form& form, QVBoxLayout& layout, const DataPlace& place);
std::vector<PriorEntry> continuousPriorEntries(const PriorContext& context);

} // namespace midcourse
