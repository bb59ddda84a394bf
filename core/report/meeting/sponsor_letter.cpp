#include "core/report/meeting/sponsor_letter.h"

#include "core/decision/stage.h"
#include "core/model/family.h"
#include "core/report/numbers.h"
#include "core/trial/history.h"
#include "core/trial/problem.h"

namespace midcourse {

LetterFacts letterFactsOf(const Trial& trial, std::optional<std::size_t> look) {
    const Look* own = trial.looks.empty() ? nullptr : &trial.looks[look.value_or(trial.looks.size() - 1)];
    if (!own || !own->decision)
        throw Refusal("The letter", "", "needs the committee’s decision at this look, which is not on record yet");
    const std::size_t index = own - trial.looks.data();
    const Stage stage = stagesOf(*makeModel(trial, trial.endpoints.front()))[index];
    return {trial.title,
            own->decision->date,
            own->date,
            own->decision->resolution,
            own->decision->close,
            own->comments.contains("letter") ? own->comments.at("letter") : "",
            enrolmentEndedBefore(trial, index).has_value(),
            stage.kind == Stage::Kind::Final};
}

Report sponsorLetter(const LetterFacts& facts) {
    const bool closes = !facts.armsToClose.empty();
    std::string advice =
        std::array{"continue as planned", "continue with changes", "stop",
                   "stop enrolling, and go on following the patients who are enrolled"}[static_cast<std::size_t>(
            facts.resolution)];
    if (facts.enrolmentHadEnded && advice.starts_with("continue"))
        advice += ", with enrolment still closed";
    if (facts.final && facts.resolution == Resolution::Stop)
        advice = "end, since it has reached its final analysis";
    if (closes)
        advice = "close " + std::string(facts.armsToClose.size() == 1 ? "the arm " : "the arms ") +
                 listText(facts.armsToClose) + ", and otherwise " + advice;
    std::vector<std::string> paragraphs{"To the sponsor:",
                                        "The data monitoring committee has reviewed the trial’s data" +
                                            (facts.dataAsOf.empty() ? "" : " as of " + dateText(facts.dataAsOf)) +
                                            " in closed session.",
                                        "It recommends that the trial " + advice + ".", facts.words};
    if (facts.resolution == Resolution::Modify && facts.words.empty() && !closes)
        paragraphs.emplace_back("The chair will give you the changes separately.");
    paragraphs.emplace_back(
        "This letter holds no results. The closed report and the minutes stay with the committee until the trial is "
        "unblinded. Please confirm to the chair that you have received this letter, and what you will do.");
    paragraphs.emplace_back("For the committee:\n\n\n______________________________\nChair");
    Chapter chapter;
    for (const std::string& paragraph : paragraphs)
        chapter.sections.push_back({.sentences = {paragraph}});
    return {.title = facts.title,
            .kind = "Recommendation of the data monitoring committee",
            .subtitle = dateText(facts.decided),
            .mark = "To the sponsor: this letter holds no results",
            .chapters = {chapter}};
}

} // namespace midcourse
