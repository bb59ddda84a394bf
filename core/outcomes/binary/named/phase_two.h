#pragma once

#include "core/design/named/named_design.h"

// The named designs for one arm with yes/no outcomes.
namespace midcourse {

std::vector<NamedDesign> phaseTwoDesigns();
std::vector<NamedDesign> bop2Designs();
NamedDesign toxicityDesign();

bool isOneRate(const Trial& trial);
Trial blankRate();
/// The rates and the type I error, as the trial has them.
std::vector<DesignQuestion> rateQuestions(const Trial& trial);
/// Makes Beta(worth × mean, worth × (1 − mean)) the analysis prior, and keeps the others.
void leadWithPrior(Endpoint& endpoint, const std::string& name, double mean, double worth);
/// Sets the guarantee of an endpoint's first conclusion so that it is drawn from this final count on, towards its side.
void concludeFrom(Trial& trial, std::size_t endpoint, int count);
/// The trial's second endpoint, which is added under this name unless it is a yes/no one already.
Endpoint& secondRate(Trial& trial, const std::string& name);

} // namespace midcourse
