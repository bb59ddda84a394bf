#include "app/command.h"

#include "core/files/disk.h"
#include "core/files/record.h"
#include "core/files/results_json.h"
#include "core/files/trial_file.h"
#include "core/numerics/parse_number.h"
#include "core/report/numbers.h"
#include "core/report/plain_text.h"
#include "core/report/rule_sections.h"
#include "core/trial/arms.h"
#include "core/trial/limits.h"

#include <QFileInfo>

#include <iostream>

namespace midcourse {
namespace {

std::string flag(const char* option) {
    return (std::string_view(option).size() == 1 ? "-" : "--") + std::string(option);
}

double numberIn(QStringView given, const char* option) {
    const QByteArray text = given.trimmed().toUtf8();
    const auto value = parseNumber({text.constData(), static_cast<std::size_t>(text.size())});
    if (!value)
        throw Refusal(flag(option), text.toStdString(), "must be a number, with a point for decimals");
    return *value;
}

bool differsOnlyInThresholds(const QByteArray& file, const Trial& trial) {
    try {
        Trial other = parseDraft(file.toStdString());
        for (std::size_t i = 0; i < std::min(other.endpoints.size(), trial.endpoints.size()); ++i) {
            other.endpoints[i].conclusions = trial.endpoints[i].conclusions;
            other.endpoints[i].rules = trial.endpoints[i].rules;
        }
        return other == trial;
    } catch (const Refusal&) {
        return false;
    }
}

} // namespace

QString Invocation::text(const char* option) const {
    if (parser_.values(option).size() != 1)
        throw Refusal(flag(option), "", has(option) ? "may be given only once" : "is needed");
    return parser_.value(option);
}

double Invocation::number(const char* option) const {
    return numberIn(text(option), option);
}

int Invocation::count(const char* option) const {
    bool valid = false;
    const int value = text(option).toInt(&valid);
    if (!valid)
        throw Refusal(flag(option), text(option).toStdString(), "must be a whole number");
    return value;
}

std::vector<Truth> Invocation::truths(const char* option, const Model& model) const {
    const QStringList texts = parser_.values(option);
    std::vector<Truth> truths(texts.size());
    std::vector<Problem> problems;
    const Checker check(problems, FieldPath(flag(option)));
    for (qsizetype i = 0; i < texts.size(); ++i) {
        if (texts[i].count(',') >= static_cast<qsizetype>(std::max<std::size_t>(model.arms(), 2)))
            throw Refusal(flag(option), texts[i].toStdString(), "must be one true value; repeat the option for more");
        for (const QStringView part : texts[i].tokenize(u','))
            truths[i].push_back(numberIn(part, option));
        model.checkTruth(truths[i], check);
    }
    if (!problems.empty())
        throw Refusal(std::move(problems));
    return truths;
}

std::optional<std::size_t> Invocation::arm(const Trial& trial) const {
    if (!has("arm"))
        return std::nullopt;
    const std::vector<std::string> judged(trial.arms.begin(), trial.arms.begin() + judgedArms(trial));
    const auto found = std::ranges::find(judged, text("arm").toStdString());
    if (found == judged.end())
        throw Refusal("--arm", text("arm").toStdString(), "must be " + listText(judged, " or "));
    return found - judged.begin();
}

Trial Invocation::loadTrial() {
    return trialIn(readFile(argument(0), limits::fileBytes));
}

Trial Invocation::editTrial(const QString& output) {
    return editAs(output, argument(0));
}

Trial Invocation::beginTrial(Trial blank) {
    if (has("o"))
        return editAs(text("o"), has("from") ? text("from") : QString(), std::move(blank));
    return has("from") ? trialIn(readFile(text("from"), limits::fileBytes)) : blank;
}

Trial Invocation::editAs(const QString& output, const QString& input, Trial blank) {
    claim_.emplace(output, FileClaim::Claimant::Command);
    claim_->require();
    if (!input.isNull() && claim_->path() == canonicalPath(input))
        return trialIn(claim_->read());
    Trial trial = input.isNull() ? std::move(blank) : trialIn(readFile(input, limits::fileBytes));
    if (QFileInfo(output).size() > 0 && !has("replace") && !differsOnlyInThresholds(claim_->read(), trial))
        throw Refusal("-o", output.toStdString(),
                      "that file holds other work, which would be lost. Give another name, or add --replace");
    return trial;
}

Trial Invocation::trialIn(QByteArray bytes) {
    trialBytes_ = std::move(bytes);
    Trial trial = parseTrial({trialBytes_.constData(), static_cast<std::size_t>(trialBytes_.size())});
    report({recordFindings(trial)});
    start_ = std::chrono::steady_clock::now();
    return trial;
}

const Audit& Invocation::audit(const Trial& trial) {
    report(auditRecord(trial));
    return audit_;
}

void Invocation::report(Audit audit) {
    for (const std::string& finding : audit.findings)
        if (!givesReason() && std::ranges::count(audit_.findings, finding) == 0)
            std::cerr << "midcourse: " << printable(finding) << "\n";
    for (const std::string& note : audit.notes)
        std::cerr << "midcourse: note: " << printable(note) << "\n";
    audit_ = std::move(audit);
}

std::string Invocation::reason() const {
    return has("reason") ? text("reason").trimmed().toStdString() : "";
}

Stamp Invocation::stamp() const {
    if (!parser_.optionNames().contains("by"))
        return stampNow();
    const std::string name = text("by").trimmed().toStdString();
    if (name.empty())
        throw Refusal("--by", "", "needs a name");
    return stampNow(name);
}

std::string Invocation::trialDigest() const {
    return sha256Of(trialBytes_.toStdString());
}

void Invocation::saveTrial(Trial trial) {
    recordChanges(trial, stamp(), reason());
    claim_.value().save(trial);
    // A change that now has its reason is no longer a finding.
    audit_.findings = recordFindings(trial);
}

std::size_t Invocation::endpoint(const Trial& trial) const {
    if (!has("endpoint"))
        return 0;
    const std::string name = text("endpoint").toStdString();
    const auto found = std::ranges::find(trial.endpoints, name, &Endpoint::name);
    if (found == trial.endpoints.end())
        throw Refusal("--endpoint", name, "the trial has no endpoint of that name");
    return found - trial.endpoints.begin();
}

std::optional<std::size_t> Invocation::look(const Trial& trial) const {
    if (!has("look"))
        return std::nullopt;
    const int look = count("look");
    if (look < 1 || look > std::ssize(trial.looks))
        throw Refusal("--look", std::to_string(look),
                      trial.looks.empty() ? "the trial has no looks"
                                          : "must be from 1 to " + std::to_string(trial.looks.size()));
    return look - 1;
}

void Invocation::print(const std::function<Json()>& json, const std::function<std::string()>& text) const {
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    // These had to wait, since the reason answers some of those that the file had at first.
    for (const std::string& finding : givesReason() ? audit_.findings : std::vector<std::string>())
        std::cerr << "midcourse: " << printable(finding) << "\n";
    if (has("json")) {
        Json output = json();
        if (!audit_.findings.empty())
            output["record_findings"] = audit_.findings;
        if (!audit_.notes.empty())
            output["record_notes"] = audit_.notes;
        if (has("timing"))
            output["seconds"] = seconds;
        std::cout << jsonText(output);
    } else {
        std::cout << text() << (has("timing") ? "\nSeconds: " + exactText(seconds) + "\n" : "");
    }
}

int printWritten(const Invocation& call, const QStringList& paths) {
    Json written = Json::array();
    for (const QString& path : paths)
        written.push_back(path.toStdString());
    call.print([&] { return Json{{"written", written}}; }, [] { return std::string(); });
    return 0;
}

QCommandLineOption endpointOption() {
    return {"endpoint", "The endpoint to work on, in place of the primary one.", "NAME"};
}

QCommandLineOption armOption() {
    return {"arm", "One of several arms, against the control if there is one.", "NAME"};
}

QCommandLineOption lookOption() {
    return {"look", "The look to use, from 1, in place of the last.", "K"};
}

QCommandLineOption reasonOption() {
    return {"reason", "Why, if this amends a plan or corrects data that are locked.", "TEXT"};
}

QCommandLineOption actualOption() {
    return {"actual", "Take every look so far, at the size that it really had."};
}

Json withAmendedError(Json output, const Invocation& call, const Trial& trial) {
    if (const auto errors = trial.looks.empty() || isJudgedByArm(trial)
                                ? std::nullopt
                                : conditionalErrors(EndpointResults(trial, call.endpoint(trial), {})))
        output["conditional_error"] = conditionalErrorsJson(*errors);
    return output;
}

std::string amendedErrorText(const Invocation& call, const Trial& trial) {
    if (trial.looks.empty() || isJudgedByArm(trial))
        return "";
    const EndpointResults results(trial, call.endpoint(trial), {});
    const auto section = amendedErrorSection(Study(results));
    return section ? "\n" + sectionText(*section) : "";
}

Looks looksOf(const Invocation& call) {
    return call.has("actual") ? Looks::AsTheyFell : Looks::AsPlanned;
}

} // namespace midcourse
