#pragma once

#include "core/data/data_cut.h"
#include "core/data/proposal.h"
#include "core/data/readers.h"
#include "tests/core/support.h"

namespace midcourse {

inline constexpr const char* rateKeys =
    R"("type": "binary", "measure": "rate", "priors": [{"name": "Flat", "arms": [{"beta": [1, 1]}]}])";
inline constexpr const char* twoRatesKeys = R"("type": "binary", "measure": "difference",
    "priors": [{"name": "Flat", "arms": [{"beta": [1, 1]}, {"beta": [1, 1]}]}])";
inline constexpr const char* meanKeys = R"("type": "normal", "measure": "mean", "priors": [{"name": "Reference"}])";
inline constexpr const char* hazardKeys =
    R"("type": "survival", "measure": "hazard_ratio", "priors": [{"name": "Vague", "effect": {"normal": [0, 2]}}])";
inline constexpr const char* armKeys = R"("arm": {"column": "arm", "values": ["A", "B"]}, )";
inline constexpr const char* yesNoKeys = R"("outcome": {"column": "y", "event": ["yes"], "no_event": ["no"]})";

using Files = std::map<std::string, std::string>;

inline Trial sourced(int arms, const std::string& keys, const std::string& source) {
    return trialWith(arms, keys + R"(, "source": {)" + source + "}");
}

inline DataCut cutOf(const Trial& trial, std::string_view bytes, std::string_view cutOff = {},
                     const std::string& name = "cut.csv") {
    const Endpoint& endpoint = trial.endpoints.front();
    return cutData(parseTable(name, bytes, endpoint.source->encoding), trial, endpoint, dayOf(cutOff));
}

inline ImportProposal imported(const Trial& trial, std::string_view text, std::string_view cutOff = {},
                               const Destination& destination = {}) {
    return proposeImport(Tables(Files{{"cut.csv", std::string(text)}}), trial, {0}, dayOf(cutOff), destination);
}

inline std::string refusalOfCut(const Trial& trial, std::string_view bytes, std::string_view cutOff = {},
                                const std::string& name = "cut.csv") {
    return refusalOf([&] { cutOf(trial, bytes, cutOff, name); });
}

/// A zip archive of these parts, by name.
std::string zipOf(const std::map<std::string, std::string>& parts);
/// The parts of a workbook with these sheets, each a name and the XML inside its worksheet element. Style 1 is a
/// built-in date format, 2 a custom one and 3 a number with a quoted unit. Shared strings 0 and 1 are "yes" and "no".
std::map<std::string, std::string> workbookParts(const std::vector<std::pair<std::string, std::string>>& sheets,
                                                 bool from1904 = false);
/// A row of cells that hold text, or that are given as XML.
std::string sheetRow(const std::vector<std::string>& cells);

/// Patient i, from 0, is in arm 1 + i % 2 (labelled A and B), entered i days after 2 March 2026, and has y = 1 if 3
/// divides i and else 0; the last patient's y is missing. The columns are arm, entry and y.
std::string packageFile(Package package, int patients, int version = 0);
std::string packageFileName(Package package);

} // namespace midcourse
