#include "core/report/meeting/slides.h"

#include "core/report/arms/arm_sections.h"
#include "core/report/arms/arm_words.h"
#include "core/report/arms/overview.h"
#include "core/report/arms/side_by_side.h"
#include "core/report/catalogue.h"
#include "core/report/conduct/conduct_study.h"
#include "core/report/meeting/coded_look.h"
#include "core/report/meeting/findings.h"
#include "core/report/meeting/outcome_section.h"
#include "core/report/meeting/report.h"
#include "core/report/meeting/trial_sections.h"
#include "core/report/numbers.h"
#include "core/trial/history.h"

namespace midcourse {
namespace {

std::string inOneText(const std::vector<std::string>& sentences) {
    return listText(sentences, " ", " ");
}

bool hasPicture(const std::optional<Section>& section) {
    return section && (section->figure || section->table);
}

void addAdverseEvents(std::vector<Slide>& slides, const ConductStudy& study) {
    constexpr std::size_t mostSignals = 5;
    if (auto brief = study.inBrief(mostSignals))
        slides.push_back({"Is it safe? · Adverse events",
                          brief->title,
                          brief->subtitle,
                          {*brief},
                          study.safety()->signalled().empty() ? Tone::Plain : Tone::Harm});
}

class Story {
public:
    Story(const ShownLook& shown, std::vector<Slide>& slides) : shown_(shown), slides_(slides) {}

    void tell() {
        advice();
        patients(0);
        certainty(0);
        boundaries();
        changes();
        ending();
        for (std::size_t endpoint = 1; endpoint < trial_.endpoints.size(); ++endpoint)
            if (!trial_.endpoints[endpoint].stopsFor(Stop::Harm))
                certainty(endpoint);
        safety();
        priors();
    }

private:
    Study studyOf(std::size_t endpoint) const { return {results_.arms.front().results.endpoints[endpoint]}; }

    /// A slide with nothing to show is left out.
    void add(const std::string& question, std::size_t endpoint, Finding finding, const std::optional<Section>& section,
             Tone tone = Tone::Plain) {
        if (!hasPicture(section) || finding.heading.empty())
            return;
        // Each slide carries the look's date, which is not that of earlier data.
        const Stage stage = results_.stage(endpoint);
        const std::string earlier =
            stage.data && stage.look != results_.look ? ", from " + datedLook(trial_, stage.look) : "";
        slides_.push_back({question + " · " + trial_.endpoints[endpoint].name + earlier,
                           std::move(finding.heading),
                           std::move(finding.detail),
                           {*section},
                           tone});
    }

    void advice() {
        constexpr std::size_t mostRows = 9;
        const TrialVerdict verdict = shown_.verdict();
        std::vector<std::string> lines{verdict.overall.reason};
        for (const std::string& conflict : verdict.conflicts)
            lines.push_back("Conflict: " + conflict);
        lines.insert(lines.end(), verdict.cautions.begin(), verdict.cautions.end());
        slides_.push_back({"The advice · The whole trial",
                           verdict.overall.headline,
                           listText(lines, "\n", "\n"),
                           {},
                           verdict.overall.tone,
                           true});
        for (std::size_t endpoint = 0; endpoint < trial_.endpoints.size(); ++endpoint) {
            if (endpoint > 0 && (slides_.back().sections.size() + 1) * (results_.arms.size() + 2) > mostRows + 1)
                slides_.push_back({"The advice · The whole trial, continued",
                                   verdict.overall.headline,
                                   "",
                                   {},
                                   verdict.overall.tone,
                                   true});
            slides_.back().sections.push_back(overviewSection(results_, endpoint));
        }
    }

    void patients(std::size_t endpoint) {
        const auto outcomes = outcomeSection(results_, endpoint);
        if (!outcomes)
            return;
        const char* question = "What happened to the patients?";
        const std::size_t before = slides_.size();
        if (!outcomes->figure)
            for (const ArmResults& arm : results_.arms)
                for (const std::string& id : dataSectionIds())
                    if (const auto own = id != "subgroups" && arm.state == ArmState::Open
                                             ? compose(Study(arm.results.endpoints[endpoint]), id)
                                             : std::nullopt;
                        own && own->figure) {
                        add(question, endpoint,
                            {outcomeSection(arm.results.endpoints[endpoint].model(),
                                            arm.results.endpoints[endpoint].data())
                                 .title},
                            own);
                        break;
                    }
        if (slides_.size() == before)
            add(question, endpoint, {outcomes->title}, outcomes);
    }

    std::optional<Section> posteriorOf(std::size_t endpoint) const {
        return results_.byArm() ? composeArms(results_, endpoint, "together") : compose(studyOf(endpoint), "posterior");
    }

    void certainty(std::size_t endpoint) {
        add("How sure is it?", endpoint, certaintyFinding(results_, endpoint), posteriorOf(endpoint));
        if (endpoint > 0)
            return;
        if (const auto ranks = trial_.endpoints.front().firstBest() ? composeArms(results_, 0, "ranks") : std::nullopt)
            add("Which arm is the best?", 0, {ranks->title}, ranks);
        if (const auto subgroups = results_.byArm() ? std::nullopt : compose(studyOf(0), "subgroups");
            subgroups && !subgroups->sentences.empty())
            add("Does the effect differ among patients?", 0, {subgroups->sentences.front()}, subgroups);
    }

    void boundaries() {
        auto section = results_.byArm() ? std::nullopt : compose(studyOf(0), "path");
        if (!section || !section->figure)
            section = sideBySide(results_, 0, "rules");
        if (section)
            section->notes.clear();
        add("Against the boundaries", 0, rulesFinding(results_, 0), section);
    }

    void changes() {
        if (const std::vector<Section> all = changeSections(results_); !all.empty())
            add("Since the last look", 0, {all.front().sentences.front()}, all.front());
    }

    void ending() {
        if (!results_.byArm()) {
            if (studyOf(0).hasFuture())
                add("How may it end?", 0, endingFinding(results_), compose(studyOf(0), "predictive"));
            return;
        }
        add("How may it end?", 0, endingFinding(results_), endingBars(results_));
        if (const auto shares = composeArms(results_, 0, "shares"); hasPicture(shares))
            add("Where do the next patients go?", 0, {shares->sentences.front()}, shares);
    }

    void safety() {
        for (std::size_t endpoint = 1; endpoint < trial_.endpoints.size(); ++endpoint)
            if (const auto outcomes = trial_.endpoints[endpoint].stopsFor(Stop::Harm)
                                          ? outcomeSection(results_, endpoint)
                                          : std::nullopt) {
                Finding finding = rulesFinding(results_, endpoint);
                finding.detail.insert(0, outcomes->title + ". ");
                add("Is it safe?", endpoint, finding, outcomes->figure ? outcomes : posteriorOf(endpoint),
                    results_.guidanceOf(endpoint) == Guidance::StopHarm ? Tone::Harm : Tone::Plain);
            }
        addAdverseEvents(slides_, ConductStudy(trial_, results_.look));
    }

    void priors() {
        if (trial_.endpoints.front().priors.size() < 2)
            return;
        const auto section = sideBySide(results_, 0, "priors");
        if (!section || section->sentences.empty())
            return add("Does the prior matter?", 0, {"The results under each prior"}, section);
        std::vector<std::string> rest = section->sentences;
        const auto differs = std::ranges::find_if(
            rest, [](const std::string& sentence) { return sentence.find("would differ") != std::string::npos; });
        const auto lead = differs == rest.end() ? rest.begin() : differs;
        std::string heading = *lead;
        rest.erase(lead);
        add("Does the prior matter?", 0, {std::move(heading), inOneText(rest)}, section);
    }

    const ShownLook& shown_;
    const TrialResults& results_ = shown_.results();
    const Trial& trial_ = *results_.trial;
    std::vector<Slide>& slides_;
};

std::vector<Slide> codedSlides(const Trial& trial, std::size_t look, const ArmOrder& letters) {
    const Section advice = codedAdvice(trial, look, letters);
    std::vector<Slide> slides{
        {"The advice · The whole trial", advice.title, advice.subtitle + inOneText(advice.sentences), {advice}}};
    slides.front().sections.front().notes = whatGivesArmsAway(trial, look);
    for (std::size_t endpoint = 0; endpoint < trial.endpoints.size(); ++endpoint)
        if (const auto outcomes = codedOutcomes(trial, look, endpoint, letters); hasPicture(outcomes))
            slides.push_back({"What happened to the patients? · " + trial.endpoints[endpoint].name,
                              outcomes->title,
                              capitalised(outcomes->subtitle),
                              {*outcomes}});
    addAdverseEvents(slides, ConductStudy(trial, look, letters));
    return slides;
}

} // namespace

Slides slidesOf(const Trial& trial, std::optional<std::size_t> look, LookView view, const ArmOrder& letters) {
    if (!look && !trial.looks.empty())
        look = trial.looks.size() - 1;
    Slides all{trial.title + (look ? " · " + lookTitle(trial, *look) : ""),
               letters.empty() ? unblindedMark : codedMark};
    if (look && !trial.looks[*look].locked)
        all.caption += " · draft, not locked";
    if (look && changesSinceLock(trial, *look).any())
        all.caption += view == LookView::AsLocked ? " · as it was locked" : " · with later changes";
    if (letters.empty()) {
        const ShownLook shown(trial, look, view);
        Story(shown, all.slides).tell();
    } else {
        const auto locked = lockedTrialToShow(trial, look, view);
        all.slides =
            codedSlides(locked ? *locked : trial, *look, lettersAmong((locked ? *locked : trial).arms, trial, letters));
    }
    for (Slide& slide : all.slides)
        if (slide.finding.ends_with('.'))
            slide.finding.pop_back();
    return all;
}

} // namespace midcourse
