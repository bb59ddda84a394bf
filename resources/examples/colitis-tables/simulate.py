#!/usr/bin/env python3
"""Writes the simulated tables of the example colitis.trial.json beside this script. No patient here is real."""

import csv
import math
import random
from datetime import date, timedelta
from pathlib import Path

START = date(2025, 1, 13)
EXPORTED = date(2026, 9, 30)
WEEK_12 = 84
WEEK_24 = 168
ARMS = ["High dose", "Low dose", "Placebo"]
REMISSION = [0.40, 0.27, 0.20]
SITES = {f"Site {number}": weight for number, weight in enumerate([9, 7, 6, 5, 4, 3, 2, 1], 1)}

# Events per patient-year on placebo, and how many times as many on the high dose.
TERMS = {
    "Infections": {"Common cold": (0.30, 1), "Upper respiratory infection": (0.14, 1.8), "Shingles": (0.02, 9),
                   "Oral herpes": (0.04, 5), "Urinary infection": (0.08, 1.5), "Pneumonia": (0.02, 3), "Sepsis": (0.012, 2)},
    "Skin": {"Acne": (0.05, 9), "Rash": (0.10, 2), "Itching": (0.07, 1), "Dry skin": (0.04, 1)},
    "Gut": {"Worsening colitis": (0.34, 0.4), "Nausea": (0.16, 1), "Abdominal pain": (0.15, 1), "Vomiting": (0.05, 1),
            "Indigestion": (0.05, 1), "Constipation": (0.04, 1)},
    "Nervous system": {"Headache": (0.24, 1), "Dizziness": (0.07, 1), "Migraine": (0.03, 1), "Fainting": (0.01, 1)},
    "Laboratory tests": {"Raised creatine kinase": (0.04, 6), "Raised cholesterol": (0.04, 4),
                         "Raised liver enzymes": (0.05, 1), "Low lymphocytes": (0.02, 3)},
    "Muscles and joints": {"Joint pain": (0.14, 1), "Back pain": (0.08, 1), "Muscle pain": (0.04, 1)},
    "General": {"Tiredness": (0.12, 1), "Fever": (0.08, 1), "Swollen ankles": (0.03, 1)},
    "Blood and vessels": {"Anaemia": (0.11, 1), "High blood pressure": (0.05, 1), "Deep vein thrombosis": (0.008, 1)},
}
OFTEN_SERIOUS = {"Pneumonia": 0.7, "Sepsis": 1.0, "Deep vein thrombosis": 1.0, "Worsening colitis": 0.25, "Shingles": 0.1}

Row = list[object]


def adverse_events(chance: random.Random, patient: str, arm: int, entry: date, days: int) -> list[Row]:
    frailty = chance.gammavariate(3, 1 / 3)
    rows: list[Row] = []
    for organ_class, terms in TERMS.items():
        for term, (rate, ratio) in terms.items():
            daily = frailty * rate * ratio ** (1 - arm / 2) / 365
            day = chance.expovariate(daily)
            while day < days:
                serious = chance.random() < OFTEN_SERIOUS.get(term, 0.005)
                severity = chance.choices(["Mild", "Moderate", "Severe"], [0, 1, 3] if serious else [14, 6, 1])[0]
                fatal = term == "Sepsis" and chance.random() < 0.5
                rows.append([patient, organ_class, term, entry + timedelta(math.floor(day)), severity,
                             "Yes" if serious else "No", "Yes" if fatal else "No"])
                day += chance.expovariate(daily)
    return rows


def write(name: str, header: str, rows: list[Row]) -> None:
    with open(Path(__file__).with_name(name), "w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(","), *rows])


def main() -> None:
    chance = random.Random(13)
    subjects: list[Row] = []
    outcomes: list[Row] = []
    events: list[Row] = []
    block: list[int] = []
    day = 0.0
    while (entry := START + timedelta(math.floor(day))) <= EXPORTED:
        day += chance.expovariate(min(0.2 + day / 500, 0.55))
        block = block or chance.sample([0, 1, 2] * 2, 6)
        arm = block.pop()
        patient = f"SIM-{len(subjects) + 1:03}"
        hazards = {"Adverse event": [0.16, 0.09, 0.05][arm], "Lack of efficacy": [0.07, 0.14, 0.26][arm],
                   "Withdrew consent": 0.07, "Lost to follow-up": 0.03}
        days, reason = min([(WEEK_24, "Completed")] +
                           [(math.ceil(365 * chance.expovariate(hazard)), why) for why, hazard in hazards.items()])
        own = adverse_events(chance, patient, arm, entry, days)
        for fatal in (row[3] for row in own if row[-1] == "Yes"):
            assert isinstance(fatal, date)
            days, reason = min(days, (fatal - entry).days + 4), "Death"
        left = entry + timedelta(days)
        events += [row for row in own if str(row[3]) <= str(min(left, EXPORTED))]
        subjects.append([patient, ARMS[arm], entry, chance.choices(list(SITES), list(SITES.values()))[0],
                         max(18, round(chance.gauss(43, 13))), "" if chance.random() < 0.02 else round(chance.gauss(74, 14), 1),
                         chance.choice(["Female", "Male"]), chance.choices(["No", "Yes"], [3, 2])[0],
                         *([left, reason] if left <= EXPORTED else ["", ""])])
        remits = chance.random() < REMISSION[arm]
        if entry + timedelta(WEEK_12) <= EXPORTED and (days >= WEEK_12 or reason != "Lost to follow-up"):
            outcomes.append([patient, "Yes" if remits and days >= WEEK_12 else "No"])
    write("subjects.csv", "Patient,Arm,Randomised,Site,Age,Weight (kg),Sex,Earlier biologic,Left,Reason", subjects)
    write("remission.csv", "Patient,Remission", outcomes)
    write("adverse_events.csv", "Patient,Organ class,Term,Onset,Severity,Serious,Fatal", events)


if __name__ == "__main__":
    main()
