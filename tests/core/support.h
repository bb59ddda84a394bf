#pragma once

#include "core/decision/results.h"
#include "core/files/trial_file.h"
#include "core/model/family.h"

#include <QDir>
#include <gtest/gtest.h>

namespace midcourse {

inline Trial example(const std::string& name) {
    return loadTrial(QString::fromStdString(MIDCOURSE_EXAMPLES + name + ".trial.json"));
}

inline QFileInfoList exampleFiles() {
    QFileInfoList files = QDir(MIDCOURSE_EXAMPLES).entryInfoList({"*.trial.json"});
    EXPECT_FALSE(files.isEmpty());
    return files;
}

/// A trial whose one endpoint, "Outcome", has these keys, with a look for each entry of `data`.
inline Trial trialWith(int arms, const std::string& keys, const std::vector<std::string>& data = {},
                       const std::string& trialKeys = "") {
    std::string looks;
    for (const std::string& entry : data)
        looks += (looks.empty() ? "" : ",") + (R"({"data": {"Outcome": {)" + entry + "}}}");
    return parseTrial(R"({"format": 1, )" + trialKeys + R"("arms": )" + (arms == 1 ? R"(["A"])" : R"(["A", "B"])") +
                      R"(, "endpoints": [{"name": "Outcome", )" + keys + R"(}], "looks": [)" + looks + "]}");
}

/// The message of the Refusal that `action` throws, or a text that says there was none.
template <class Action>
std::string refusalOf(const Action& action) {
    try {
        action();
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
    return "(accepted)";
}

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

} // namespace midcourse
