#pragma once

#include "core/report/wording.h"

// A plan in the sentences of a protocol.
namespace midcourse {

std::string designSentence(const Trial& trial);
/// Its conclusions and rules.
std::vector<std::string> decisionSentences(const Model& model);
/// Its measure, looks, conclusions and rules.
std::vector<std::string> planSentences(const Model& model);
/// How its results are computed.
std::vector<std::string> methodSentences(const Model& model);
Table priorsTable(const Model& model);

/// The whole plan. Nothing for one that is not valid, which only a file that was edited by hand can hold.
std::vector<std::string> protocolSentences(const Plan& plan, bool named);
/// How a locked look's data differ from those on record.
std::vector<std::string> dataChanges(const Trial& trial, std::size_t look);

} // namespace midcourse
