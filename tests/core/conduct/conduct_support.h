#pragma once

#include "core/conduct/conduct.h"
#include "core/numerics/random.h"
#include "core/report/meeting/report.h"
#include "core/report/numbers.h"
#include "core/report/plain_text.h"
#include "tests/core/data/import_support.h"

namespace midcourse {

/// The arms are 1, 2 and 3 in the tables, in the order of `armValues`.
inline Trial safetyTrial(const std::string& armValues = "1, 2, 3") {
    return parseTrial(R"({"format": 2, "title": "Safety", "arms": ["Strong", "Weak", "Dummy"],
      "subjects": {"table": "adsl", "id": "id", "arm": {"column": "arm", "values": [)" +
                      armValues + R"(]}, "entry": "entry", "site": "site",
        "numbers": ["age"], "groups": ["sex"], "ended": {"date": "left", "reason": "why"}},
      "adverse_events": {"table": "adae", "id": "id", "class": "class", "term": "term", "date": "began",
        "severity": {"column": "grade", "values": ["mild", "moderate", "severe"]}, "serious": {"column": "serious", "values": ["Y"]}},
      "endpoints": [{"name": "Response", "type": "binary", "measure": "difference", "plan": [[30, 30, 30], [60, 60, 60]],
        "priors": [{"name": "Flat", "arms": [{"beta": [1, 1]}]}], "conclusions": [{"name": "Effective", "above": 0, "guarantee": 0.975}],
        "rules": [{"stop": "efficacy", "when": "posterior", "of": "Effective", "at_least": 0.99}],
        "source": {"table": "adsl", "id": "id", "outcome": {"column": "y", "event": ["yes"], "no_event": ["no"]}, "window": 0}}]})");
}

inline constexpr const char* subjectHeader = "id,arm,entry,site,age,sex,left,why,y\n";
inline constexpr const char* eventHeader = "id,class,term,began,grade,serious\n";

inline Trial withCut(const Trial& trial, const Files& files, std::string_view cutOff,
                     const Destination& destination = {}) {
    const Tables tables(files);
    return *proposeImport(tables, trial, endpointsToRead(trial, tables, std::nullopt), dayOf(cutOff), destination)
                .trial;
}

/// Simulated: a patient a day from 1 January 2026, and arm 1 has more responses and more itch. Only `outcomeSeed`
/// changes the arms, the outcomes, the leaving and the events.
inline Files simulatedTables(int patients, int outcomeSeed = 1) {
    Random baseline(1, 0, 0);
    Random outcome(outcomeSeed, 0, 1);
    Files files{{"adsl.csv", subjectHeader}, {"adae.csv", eventHeader}};
    for (int i = 0; i < patients; ++i) {
        const std::string id = "p" + std::to_string(i);
        const std::string entry = isoDate(*dayOf("2026-01-01") + i);
        const int arm = (i + outcomeSeed) % 3 + 1;
        const std::string age = std::to_string(30 + baseline() % 40);
        const bool leaves = outcome.uniform() < 0.1;
        files["adsl.csv"] += listText({id, std::to_string(arm), entry, "site " + std::to_string(baseline() % 4), age,
                                       i % 5 < 2 ? "F" : "M", leaves ? entry : "", leaves ? "Death" : "",
                                       outcome.uniform() < (arm == 1 ? 0.8 : 0.3) ? "yes\n" : "no\n"},
                                      ",", ",");
        for (int term = 0; term < 6; ++term)
            if (outcome.uniform() < (term == 0 && arm == 1 ? 0.7 : 0.1))
                files["adae.csv"] +=
                    listText({id, term < 3 ? "Skin" : "Gut", term == 0 ? "Itch" : "Term " + std::to_string(term), entry,
                              "mild", term == 5 ? "Y\n" : "N\n"},
                             ",", ",");
    }
    return files;
}

inline std::vector<Section> sectionsOf(const Report& report) {
    std::vector<Section> all;
    for (const Chapter& chapter : report.chapters)
        all.insert(all.end(), chapter.sections.begin(), chapter.sections.end());
    return all;
}

inline std::string textOf(const std::vector<Section>& sections) {
    std::string text;
    for (const Section& section : sections)
        text += sectionText(section);
    return QString::fromStdString(text).simplified().toStdString();
}

} // namespace midcourse
