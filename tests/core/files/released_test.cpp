#include "core/files/arms_json.h"
#include "core/files/audit.h"
#include "core/files/disk.h"
#include "core/trial/limits.h"
#include "tests/core/support.h"

#include <QDirIterator>

namespace midcourse {
namespace {

/// The changelog says why each of these differs from release 0.1.0.
bool methodHasChanged(const Trial& trial, const std::string& pointer) {
    if (spendsError(trial.endpoints.front()) && (pointer.find("/predictive") != std::string::npos ||
                                                 pointer.ends_with("/threshold") || pointer.ends_with("/value")))
        return true;
    if (trial.endpoints.front().measure == Measure::HazardRatio &&
        (pointer.ends_with("/predictive") || pointer.ends_with("/rules/1/value")))
        return true;
    if (pointer.ends_with("/predictive_enrolled"))
        return makeModel(trial, trial.endpoints.front())->outlastsEnrolment();
    return pointer.ends_with("/bayes_factor_point");
}

TEST(ReleasedFiles, GiveTheResultsThatTheReleasePrinted) {
    int files = 0;
    for (QDirIterator found(MIDCOURSE_RELEASED, {"*.trial.json"}, QDir::Files, QDirIterator::Subdirectories);
         found.hasNext(); ++files) {
        QString path = found.next();
        SCOPED_TRACE(path.toStdString());
        const Trial trial = loadTrial(path);
        const bool ofFirstRelease = !path.contains("/format-2/");
        const Json now = resultsJson(TrialResults(trial)).flatten();
        const Json then =
            parseJson(readFile(path.replace(".trial.json", ".results.json"), limits::fileBytes).toStdString())
                .flatten();
        for (const auto& entry : then.items()) {
            if (ofFirstRelease && methodHasChanged(trial, entry.key()))
                continue;
            const Json value = now.value(entry.key(), Json());
            if (entry.value().is_number() && value.is_number())
                EXPECT_NEAR(value.get<double>(), entry.value().get<double>(),
                            1e-6 * (1 + std::abs(value.get<double>())))
                    << entry.key();
            else
                EXPECT_EQ(value, entry.value()) << entry.key();
        }
    }
    EXPECT_EQ(files, 45);
}

TEST(ReleasedFiles, OfFormat2KeepEveryValueWithNoFinding) {
    const QFileInfoList files = QDir(MIDCOURSE_RELEASED "format-2").entryInfoList({"*.trial.json"});
    ASSERT_EQ(files.size(), 14);
    for (const QFileInfo& file : files) {
        SCOPED_TRACE(file.fileName().toStdString());
        const std::string text = readFile(file.filePath(), limits::fileBytes).toStdString();
        const Trial trial = parseTrial(text);
        EXPECT_EQ(Json::diff(parseJson(text), parseJson(trialText(trial))), Json::array());
        EXPECT_EQ(auditRecord(trial).findings, std::vector<std::string>{});
    }
}

} // namespace
} // namespace midcourse
