#include "core/report/meeting/composed_report.h"

#include "core/numerics/job.h"
#include "core/report/arms/arm_sections.h"
#include "core/report/arms/overview.h"
#include "core/report/arms/side_by_side.h"
#include "core/report/catalogue.h"
#include "core/report/conduct/conduct_study.h"
#include "core/report/import/cut_sections.h"
#include "core/report/look_words.h"
#include "core/report/meeting/outcome_section.h"
#include "core/report/meeting/plan_prose.h"
#include "core/report/meeting/record_sections.h"
#include "core/report/meeting/trial_sections.h"
#include "core/report/posterior_sections.h"
#include "core/trial/history.h"

#include "core/conduct/enrolment.h"
#include <deque>

namespace midcourse {
namespace {

/// A long table is for looking things up in, which the window and the commands serve better than paper.
void thin(Section& section) {
    constexpr std::size_t longest = 36;
    auto& rows = section.table->rows;
    const std::size_t stride = (rows.size() + longest - 1) / longest;
    if (stride < 2)
        return;
    const auto opensGroup = [](const std::vector<Cell>& row) { return !row.front().text.empty(); };
    const bool grouped = std::ranges::count_if(rows, opensGroup) <= static_cast<std::ptrdiff_t>(longest);
    std::vector<std::vector<Cell>> kept;
    for (std::size_t i = 0, inGroup = 0; i < rows.size(); ++i, ++inGroup) {
        inGroup = grouped && opensGroup(rows[i]) ? 0 : inGroup;
        if (inGroup % stride == 0 || (!grouped && i + 1 == rows.size()))
            kept.push_back(std::move(rows[i]));
    }
    rows = std::move(kept);
    section.notes.push_back("One row in " + std::to_string(stride) +
                            " is shown. The Rules tab and the boundaries command give them all.");
}

/// The closed report only recalls the design's figures, and should not wait long for them.
int simulatedFor(const Trial& trial, const ReportOptions& options) {
    constexpr int large = 10'000;
    const int all =
        options.kind != ReportKind::Closed ? usualTrials : usualTrials / (enrolmentTarget(trial) > large ? 20 : 10);
    return options.rough ? all / (usualTrials / roughTrials) : all;
}

/// A staircase is too long for a table.
const char* boundariesId(const Study& study) {
    const auto& plan = study.endpoint().plan;
    return !plan.empty() && study.model().rows(plan.back()) > 1 ? "boundaries" : "boundary-table";
}

class ReportComposer {
public:
    ReportComposer(const Trial& trial, const ReportOptions& options)
        : trial_(trial), options_(options), shown_(trial, options.look, options.view) {
        for (std::size_t endpoint = 0; endpoint < results_.trial->endpoints.size(); ++endpoint)
            for (const ArmResults& arm : results_.arms)
                studies_.emplace_back(arm.results.endpoints[endpoint], view_);
    }

    const ShownLook& shown() const { return shown_; }
    bool hasSimulated() const { return familySimulated_ || std::ranges::any_of(studies_, &Study::hasSimulated); }

    std::vector<Section> part(std::string_view id) {
        sections_.clear();
        if (results_.byArm() && armsPart(id))
            return std::move(sections_);
        if (id == "summary") {
            summary();
        } else if (id == "accrual") {
            accrual();
        } else if (id == "data") {
            addConduct(id);
            for (std::size_t endpoint = 0; endpoint < results_.trial->endpoints.size(); ++endpoint)
                addCut(endpoint);
            if (!results_.byArm())
                addForEach({"early-events"});
        } else if (id == "safety" || id == "all-events") {
            addConduct(id);
        } else if (id == "results") {
            std::vector<std::string> ids = sectionIds(Topic::Overview);
            std::ranges::copy(sectionIds(Topic::Estimates), std::back_inserter(ids));
            ids.insert(ids.end(), {"tests", "intervals"});
            std::erase_if(ids, [](const std::string& each) {
                return std::set<std::string>{"path",        "predictive", "priors",
                                             "prior-check", "cumulative", "early-events"}
                    .contains(each);
            });
            addForEach(ids);
        } else if (id == "change") {
            addChanges();
            if (!sections_.empty())
                addForEach({"history"});
        } else if (id == "sensitivity") {
            addForEach({"priors", "forest", "prior-check"});
        } else if (id == "prediction") {
            for (const Study& study : studies_)
                if (study.hasFuture())
                    addFor(study, {"predictive", "conclusions", "conditional"});
        } else if (id == "boundaries") {
            for (const Study& study : studies_)
                addFor(study, {"rules", "amended-error", "path", boundariesId(study), "scenarios", "operating",
                               "worst-error"});
        } else if (id == "design-boundaries") {
            addForEach({"boundaries", "boundary-table"});
        } else if (id == "performance") {
            addForEach({"scenarios", "operating", "expected-size", "fixed-design", "worst-error", "stopping-table",
                        "assurance", "accuracy", "coverage"});
        } else if (id == "methods") {
            methods();
        } else if (id == "record") {
            record();
        } else {
            provenance();
        }
        return std::move(sections_);
    }

private:
    /// The parts that differ where there are several arms. One comparison's error rates are not the trial's.
    bool armsPart(std::string_view id) {
        if (id == "results") {
            for (std::size_t endpoint = 0; endpoint < results_.trial->endpoints.size(); ++endpoint)
                addResultsOfArms(endpoint);
            addArms({"shares"});
            if (results_.lineup->closed(results_.look).any() || !results_.trial->opens.empty())
                addArms({"timeline"});
        } else if (id == "change") {
            addChanges();
            if (!sections_.empty())
                addArms({results_.trial->endpoints.front().firstBest() ? "best" : "",
                         results_.look > 1 ? "arm-looks" : ""});
        } else if (id == "sensitivity") {
            addSideBySide("priors", [](const Study& study) { return study.endpoint().priors.size() > 1; });
        } else if (id == "prediction") {
            addSideBySide("conclusions", &Study::hasFuture);
            for (const Study& study : studies_)
                if (study.hasFuture() && armOf(study).state == ArmState::Open)
                    addFor(study, {"conditional"});
        } else if (id == "boundaries") {
            addSideBySide("rules", [](const Study& /*study*/) { return true; });
            for (const Study& study : studies_)
                if (armOf(study).state == ArmState::Open)
                    addFor(study, {"amended-error", boundariesId(study)});
            addFamily({"scenarios", "by-arm"});
        } else if (id == "performance") {
            addFamily({"scenarios", "by-arm", "operating", "arm-sizes", "adaptation", "drift", "lone-cohort",
                       "fixed-design", "stopping-table", "accuracy"});
        } else {
            return false;
        }
        return true;
    }

    /// A figure joins the tables only where the page has room for it.
    void summary() {
        constexpr std::size_t roomyRows = 11;
        constexpr std::size_t rowsOfSafety = 6;
        constexpr std::size_t mostSignals = 3;
        const std::size_t endpoints = results_.trial->endpoints.size();
        for (std::size_t endpoint = 0; endpoint < endpoints; ++endpoint)
            add(overviewSection(results_, endpoint));
        add(conduct_.inBrief(mostSignals));
        if (endpoints * (results_.arms.size() + 1) + (conduct_.safety() ? rowsOfSafety : 0) > roomyRows)
            return;
        if (results_.byArm())
            addAbout(0, composeArms(results_, 0, "together"));
        else
            addFor(studies_.front(), {"posterior"});
    }

    void accrual() {
        addConduct("accrual");
        add(patientsSection(results_));
        auto forecast = results_.byArm() ? composeArms(results_, 0, "forecast") : compose(studies_.front(), "forecast");
        // A forecast of patients is drawn there already, and this one has the date of every look.
        if (Section& first = sections_.front();
            forecast && forecast->table && first.id == "enrolment" && !results_.model(0).traits().plansEvents) {
            first.table = forecast->table;
            first.notes = forecast->notes;
            first.sentences.insert(first.sentences.end(), forecast->sentences.begin(), forecast->sentences.end());
            return;
        }
        add(std::move(forecast));
    }

    void addConduct(std::string_view id) {
        std::ranges::move(conductPart(conduct_, id), std::back_inserter(sections_));
    }

    void addChanges() { std::ranges::move(changeSections(results_), std::back_inserter(sections_)); }

    void addAbout(std::size_t endpoint, std::optional<Section> section) {
        if (section && section->title != noResultTitle)
            section->title.insert(0, prefixOf(results_.model(endpoint)));
        add(std::move(section));
    }

    void addResultsOfArms(std::size_t endpoint) {
        const auto outcomes = outcomeSection(results_, endpoint);
        if (outcomes && outcomes->figure)
            addAbout(endpoint, outcomes);
        addAbout(endpoint, composeArms(results_, endpoint, "together"));
        if (endpoint == 0)
            addArms({"ranks"});
        addAbout(endpoint, sideBySide(results_, endpoint, "estimates"));
        // Each comparison's own picture of its data would repeat the one of all arms.
        std::vector<std::string> ids = dataSectionIds();
        std::erase_if(ids, [&](const std::string& id) { return outcomes && id == outcomes->id; });
        for (std::size_t arm = 0; arm < results_.arms.size(); ++arm)
            addFor(studies_[endpoint * results_.arms.size() + arm], ids);
    }

    void addSideBySide(const char* id, const std::function<bool(const Study&)>& suits) {
        for (std::size_t endpoint = 0; endpoint < results_.trial->endpoints.size(); ++endpoint)
            addAbout(endpoint, sideBySide(results_, endpoint, id, suits));
    }

    /// A table is read once for all arms, and so accounted for once.
    void addCut(std::size_t endpoint) {
        const Stage stage = results_.stage(endpoint);
        const Model& model = results_.model(endpoint);
        for (const CutSection compose : {dataCutSection, sinceLastCutSection, numbersSection, mappingSection})
            if (auto section = stage.data ? compose(model, stage.look) : std::nullopt) {
                section->title.insert(0, prefixOf(model));
                if (stage.look != results_.look)
                    markAsEarlier(*section, datedLook(*results_.trial, stage.look));
                add(std::move(section));
            }
    }

    static void markAsEarlier(Section& section, const std::string& look) {
        section.subtitle = "earlier data, from " + look + (section.subtitle.empty() ? "" : " · " + section.subtitle);
    }

    void addFamily(const std::vector<std::string>& ids) {
        const Study family(*results_.trial, 0, view_);
        for (const std::string& id : ids)
            add(compose(family, id));
        familySimulated_ = familySimulated_ || family.hasSimulated();
    }

    void addArms(const std::vector<std::string>& ids) {
        for (const std::string& id : ids)
            add(composeArms(results_, 0, id));
    }

    const ArmResults& armOf(const Study& study) const {
        return *std::ranges::find(results_.arms, &study.model().trial(),
                                  [](const ArmResults& arm) { return arm.results.trial; });
    }

    /// What a section's title needs before it, to say what it is about.
    std::string prefixOf(const Model& model, const Study* study = nullptr) const {
        const Trial& trial = *results_.trial;
        return (study && results_.byArm()
                    ? comparisonName(trial, armOf(*study).arm) + (trial.endpoints.size() > 1 ? ", " : ": ")
                    : "") +
               (trial.endpoints.size() > 1 ? model.endpoint().name + ": " : "");
    }

    void add(std::optional<Section> section, const Study* of = nullptr) {
        if (!section || section->title == noResultTitle)
            return;
        if (!section->figure && !section->table && !section->id.empty() &&
            std::ranges::count(sections_, section->sentences, &Section::sentences) > 0)
            return;
        if (section->id == "conditional" && of && of->results().advice().guidance == Guidance::StopHarm)
            return;
        if (section->figure && std::ranges::count(drawn_, *section->figure) > 0)
            return;
        if (section->figure)
            drawn_.push_back(*section->figure);
        if (of)
            section->title = prefixOf(of->model(), of) + section->title;
        if (of && armOf(*of).state == ArmState::Closed)
            section->subtitle = "at its last open look" + (section->subtitle.empty() ? "" : " · " + section->subtitle);
        if (of && of->results().carried() && !section->id.empty())
            markAsEarlier(*section, carriedFrom(of->results()));
        if (section->table && section->id == "boundary-table")
            thin(*section);
        sections_.push_back(std::move(*section));
    }

    void addFor(const Study& study, const std::vector<std::string>& ids) {
        for (const std::string& id : ids) {
            checkpoint();
            auto section = compose(study, id);
            if (section && id == "predictive")
                section->notes.push_back(horizonNote(study));
            add(std::move(section), &study);
        }
    }

    void addForEach(const std::vector<std::string>& ids) {
        for (const Study& study : studies_)
            addFor(study, ids);
    }

    static std::string horizonNote(const Study& study) {
        const Claim& aim = study.results().protocol().aim();
        return "The horizon is " + study.words().counted(study.model().finalSize(study.data())) +
               ". Future data are predicted with the prior " + inQuotes(study.endpoint().priors.front().name) +
               ", and " + inQuotes(study.endpoint().aim().name) + " is judged " +
               (aim.byTest ? "by its test." : "with the prior " + inQuotes(aim.prior->name) + ".");
    }

    void methods() {
        add(Section{
            .sentences = {designSentence(*results_.trial), options_.kind == ReportKind::Closed ? trial_.note : ""}});
        for (std::size_t endpoint = 0; endpoint < results_.trial->endpoints.size(); ++endpoint) {
            const Model& model = results_.model(endpoint);
            const Model& first = results_.arms.front().results.endpoints[endpoint].model();
            const std::string prefix = prefixOf(model);
            add(Section{.title = prefix + "The plan", .sentences = planSentences(model)});
            add(Section{.title = prefix + "The priors", .table = priorsTable(model)});
            for (const Prior& prior : first.endpoint().priors)
                if (Section drawn = options_.kind == ReportKind::Design ? priorSection(first, prior) : Section{};
                    drawn.figure) {
                    drawn.title = prefix + "The prior " + inQuotes(prior.name);
                    add(std::move(drawn));
                }
            add(Section{.title = prefix + "The computation", .sentences = methodSentences(model)});
        }
    }

    /// Today's, also where the look is shown as it was locked.
    void record() {
        sections_ = recordSections(trial_);
        if (std::ranges::count(sections_, "revisions", &Section::id) == 0)
            add(Section{.sentences = {"The plan has not been amended, and no locked data have been corrected."}});
        if (!options_.notes.empty())
            add(Section{.title = "Locked results, recomputed", .sentences = options_.notes});
    }

    void provenance() {
        Table table{{"Item", "Value"},
                    {{"Program", "Midcourse " + options_.version},
                     {"Seed of any simulation", std::to_string(results_.trial->simulationSeed())}},
                    {0, 1}};
        const auto addDigest = [&](const std::string& what, const std::string& digest) {
            if (!digest.empty() && std::ranges::count(table.rows, "SHA-256 " + digest,
                                                      [](const auto& row) { return row.back().text; }) == 0)
                table.rows.push_back({what, "SHA-256 " + digest});
        };
        if (options_.kind == ReportKind::Closed) {
            if (options_.fileName.empty())
                table.rows.push_back({"Trial file", "Not saved as it stands"});
            else
                addDigest("Trial file " + options_.fileName, options_.fileDigest);
            if (!trial_.record.digest.empty())
                addDigest("The record, of " + countText(std::ssize(trial_.record.journal), "entry", "entries"),
                          trial_.record.digest);
            for (std::size_t look = 0; results_.look && look <= *results_.look; ++look) {
                if (const auto& conduct = results_.trial->looks[look].conduct) {
                    const std::string use = " (" + lookTitle(trial_, look, false) + ")";
                    addDigest(conduct->file + use, conduct->sha256);
                    if (conduct->adverseEvents)
                        addDigest(conduct->adverseEvents->file + use, conduct->adverseEvents->sha256);
                }
                for (const auto& entry : results_.trial->looks[look].data)
                    if (const auto& record = entry.second.imported) {
                        const std::string use = " (" + lookTitle(trial_, look, false) + ")";
                        addDigest(record->file + use, record->sha256);
                        if (!record->subjectsFile.empty() && record->subjectsFile != record->file)
                            addDigest(record->subjectsFile + use, record->subjectsSha256);
                    }
            }
        }
        add(Section{.title = "What this report was made from", .table = table});
    }

    const Trial& trial_;
    const ReportOptions& options_;
    ShownLook shown_;
    const TrialResults& results_ = shown_.results();
    ViewOptions view_{.boundariesAsAdvised = options_.kind == ReportKind::Closed,
                      .trials = simulatedFor(trial_, options_)};
    ConductStudy conduct_{*results_.trial, results_.look};
    std::deque<Study> studies_;
    bool familySimulated_ = false;
    std::vector<Figure> drawn_;
    std::vector<Section> sections_;
};

} // namespace

std::vector<Section> conductPart(const ConductStudy& study, std::string_view id) {
    using enum ConductTopic;
    constexpr std::size_t mostTerms = 24;
    constexpr std::size_t mostInDetail = 8;
    static const std::map<std::string_view, std::vector<ConductTopic>> topics{
        {"accrual", {Enrolment, Baseline, Disposition}},
        {"safety", {Events, NewEvents, Serious, Listings, Severity, Rates}},
        {"data", {Currency}},
        {"all-events", {}}};
    if (!topics.contains(id))
        return {};
    std::vector<Section> all;
    for (const ConductTopic topic : topics.at(id))
        std::ranges::move(
            study.sections(topic, {.leading = topic == Severity || topic == NewEvents ? mostInDetail : mostTerms}),
            std::back_inserter(all));
    if (const Safety* safety = study.safety();
        id == "all-events" && safety && safety->lines({.leading = mostTerms}).size() < safety->lines({}).size()) {
        all = study.sections(Events, {EventOrder::Name}, false);
        all.front().title = "All terms, by organ class";
    }
    return all;
}

std::string lookStanding(const Trial& trial, std::optional<std::size_t> look, LookView view) {
    if (!look)
        return "Before the first look";
    const auto& lock = trial.looks[*look].locked;
    return lookTitle(trial, *look) +
           (lock ? " · locked on " + dateText(lock->date) : " · draft: this look is not locked") +
           (view == LookView::Revised && changesSinceLock(trial, *look).any() ? " · revised since" : "");
}

Report composedReport(const Trial& trial, const ReportOptions& options) {
    ReportComposer composer(trial, options);
    const TrialResults& results = composer.shown().results();
    const auto look = results.look;
    const bool closed = options.kind == ReportKind::Closed;
    Report report{trial.title, closed ? "Closed report to the data monitoring committee" : "Design report", "",
                  closed ? unblindedMark : "Design report: it holds no data of the trial", closed};
    if (closed) {
        report.subtitle = lookStanding(trial, look, options.view) +
                          (results.stage(0).data ? "\n" + progressText(results.model(0), results.stage(0)) : "");
        report.verdict = composer.shown().verdict();
        report.verdict->conflicts.insert(report.verdict->conflicts.end(), options.findings.begin(),
                                         options.findings.end());
        report.summaryPage = !options.leftOut.contains("summary");
    }
    const auto parts = partsOf(options.kind);
    for (const ReportPart& part : parts) {
        reportProgress(static_cast<double>(&part - parts.data()) / parts.size());
        if (options.leftOut.contains(part.id))
            continue;
        Chapter chapter{part.title, composer.part(part.id)};
        if (look && trial.looks[*look].comments.contains(part.id))
            chapter.comment = trial.looks[*look].comments.at(part.id);
        if (!chapter.sections.empty() || !chapter.comment.empty())
            report.chapters.push_back(std::move(chapter));
    }
    report.rough = options.rough && composer.hasSimulated();
    if (report.rough)
        report.kind += " · a draft: simulations are still running";
    return report;
}

} // namespace midcourse
