#include "core/data/cut_off.h"

namespace midcourse {
namespace {

/// A table that runs on for so long after the cut-off would show any patient who was still followed then.
constexpr int hindsightDays = 180;

std::optional<Day> middleOf(const std::optional<DayRange>& days) {
    return days ? std::optional(days->middle()) : std::nullopt;
}

} // namespace

CutOff::CutOff(const PatientRows& rows, std::optional<Day> day, const TimeScale& scale, TimeUnit unit)
    : rows_(rows), source_(rows.source), day_(day), scale_(scale), unit_(unit) {
    if (rows.kind == OutcomeKind::TimeToEvent)
        for (const PatientRow& patient : rows.patients)
            lastDay_ = std::max(lastDay_, completed(patient, {middleOf(patient.entry), middleOf(patient.date)}).date);
}

CutOff::Days CutOff::completed(const PatientRow& patient, Days days) const {
    if (patient.time && scale_.unit && days.date && !rows_.hasEntry())
        days.entry = *days.date - scale_.daysAfterEntry(*patient.time);
    if (patient.time && scale_.unit && days.entry && !days.date)
        days.date = *days.entry + scale_.daysAfterEntry(*patient.time);
    if (days.entry && days.date)
        days.date = std::max(days.date, days.entry);
    return days;
}

std::optional<Day> CutOff::entryOf(const PatientRow& patient) const {
    if (rows_.hasEntry())
        return middleOf(patient.entry);
    return completed(patient, {std::nullopt, middleOf(patient.date)}).entry;
}

void CutOff::refuseUnknown(const PatientRow& patient, const std::string& constraint) const {
    if (const Column* column = rows_.firstUnknown(patient))
        column->refuse(patient.row, constraint);
    throw Refusal("patient " + cited(rows_.identifier(patient)), "", "lacks a whole date: " + constraint);
}

Settled CutOff::operator()(const PatientRow& patient) const {
    const auto ended = rows_.subjects ? (*rows_.subjects)[patient.subject].ended : std::nullopt;
    const Settled settled = settle(patient, {middleOf(patient.entry), middleOf(patient.date), middleOf(ended)});
    const std::array ranges{patient.entry, patient.date, ended};
    if (std::ranges::all_of(ranges, [](const auto& range) { return !range || range->whole(); }))
        return settled;
    // Each rule compares days, so what holds at every extreme of the partial dates holds between them.
    for (unsigned ends = 0; ends < 1U << ranges.size(); ++ends) {
        const auto end = [&](unsigned i) -> std::optional<Day> {
            if (!ranges[i])
                return std::nullopt;
            return (ends >> i & 1) != 0 ? ranges[i]->last : ranges[i]->first;
        };
        const Settled other = settle(patient, {end(0), end(1), end(2)});
        if (other.patient != settled.patient || other.enteredLater != settled.enteredLater)
            refuseUnknown(patient, "the day decides how this patient counts, so a whole date is needed");
    }
    return settled;
}

Settled CutOff::settle(const PatientRow& patient, const Days& given) const {
    const Days days = completed(patient, given);
    Settled settled{{patient.arm}};
    if (day_ && rows_.hasEntry() && !days.entry) {
        if (rows_.entry && patient.row != PatientRow::none)
            rows_.entry->refuse(patient.row, "the cut-off needs each patient’s date of entry");
        refuseUnknown(patient, "the cut-off needs each patient’s date of entry");
    }
    settled.enteredLater = day_ && days.entry > day_;
    if (settled.enteredLater)
        return settled;
    if (rows_.kind == OutcomeKind::TimeToEvent)
        settleFollowUp(patient, days, settled);
    else
        settleOutcome(patient, days, settled);
    return settled;
}

void CutOff::settleOutcome(const PatientRow& patient, const Days& days, Settled& settled) const {
    const auto& window = source_.window;
    std::optional<double> outcome = patient.outcome;
    if (day_ && outcome && ((!days.date && !window) || (!days.entry && window > 0)))
        refuseUnknown(
            patient,
            std::string("the cut-off needs the date on which this outcome was known") +
                (rows_.date || window ? "" : ". Give its column as “date”, or “window”: the days that it takes, or 0"));
    // An outcome counts not before it is known, nor before its window has passed.
    const auto complete = days.entry && window ? std::optional(*days.entry + *window) : std::nullopt;
    std::optional<Day> from = std::max(complete, days.date);

    // A blank in place of a date says only that there was no event while the patient was followed.
    if (source_.outcome.dated && outcome == 0.0) {
        if (const auto seen = days.date ? days.date : days.ended; seen ? seen < complete : patient.lost)
            outcome.reset();
        from = complete ? complete : from;
    }

    std::optional<int> after;
    if (days.entry && days.date)
        after = *days.date - *days.entry;
    else if (patient.time && scale_.unit)
        after = scale_.daysAfterEntry(*patient.time);
    settled.late = rows_.kind == OutcomeKind::YesNo && outcome == 1.0 && window && after > window;
    if (settled.late && !source_.late) {
        const Column& column = rows_.date && patient.date ? static_cast<const Column&>(*rows_.date) : *rows_.time;
        const std::string fact =
            countText(*after, "day") + " after entry, and the window is " + countText(*window, "day");
        throw OpenQuestion(
            column.problem(patient.row, "that event is " + fact + "; give source.late as “count” or “ignore”"),
            {"The event in " + rows_.table.rowName(patient.row) + " came " + fact +
                 ". Do events after the window count?",
             {answer("No: such a patient had no event in the window", &Source::late, LateEvents::Ignore),
              answer("Yes: count them as events", &Source::late, LateEvents::Count)}});
    }
    if (settled.late && source_.late == LateEvents::Ignore) {
        outcome = 0;
        from = complete;
    }
    settled.late = settled.late && (!day_ || days.date <= day_);

    const bool due = !day_ || from <= day_;
    if (outcome && due) {
        settled.patient = {patient.arm, Status::Known, *outcome};
        settled.countsFrom = from;
    } else if (!outcome && ((patient.lost && due) || byCutOff(days.ended))) {
        settled.patient.status = Status::Lost;
    } else {
        settled.earlyEvent = rows_.kind == OutcomeKind::YesNo && outcome == 1.0 && days.date <= day_;
    }
}

Day CutOff::lastDayWithoutTime(const PatientRow& patient, const Days& days) const {
    const Column* column = rows_.firstUnknown(patient);
    const bool noResult = !column || column->isStatedMissing(column->text(patient.row));
    const bool enteredToday = day_ && days.entry == day_;
    if (source_.noTime == NoTime::Entry || enteredToday || (noResult && !source_.noTime) ||
        patient.row == PatientRow::none)
        return days.entry.value_or(0);
    if (source_.noTime == NoTime::CutOff) {
        if (days.entry && byCutOff(days.ended))
            return *days.ended;
        if (patient.lost || !days.entry || !day_)
            refuseUnknown(patient, patient.lost
                                       ? "this patient was lost, so the end of their follow-up is needed"
                                       : "following a patient up to the cut-off needs a cut-off and a date of entry");
        return *day_;
    }
    throw OpenQuestion(
        column->problem(patient.row,
                        "a patient without the event needs the end of their follow-up. Fill it in, or give "
                        "source.no_time: “cut_off” if such patients are known to be free of the event "
                        "until then, or “entry” if nothing is known of them"),
        {"The patient in " + rows_.table.rowName(patient.row) + " has no event, and nothing in " +
             cited(column->name()) + ". Until when are such patients known to be free of the event?",
         {answer("Until the cut-off: every event is in the table", &Source::noTime, NoTime::CutOff),
          answer("Only at entry: nothing is known of them since", &Source::noTime, NoTime::Entry)}});
}

void CutOff::settleFollowUp(const PatientRow& patient, Days days, Settled& settled) const {
    const bool event = patient.outcome == 1.0;
    const bool timed = patient.time || (days.entry && days.date);
    if (!timed && event)
        refuseUnknown(patient, "the time to the event is needed");
    if (day_ && patient.time && !days.date)
        refuseUnknown(patient, std::string("the cut-off needs the date on which follow-up ended") +
                                   (rows_.date || rows_.hasEntry()
                                        ? ""
                                        : ". Give its column as “date”, or that of the date of entry as “entry”"));
    const auto timeUntil = [&](Day day) { return (day - days.entry.value_or(0) + scale_.firstDay) / daysIn(unit_); };
    double& time = settled.patient.time;
    if (patient.time) {
        time = *patient.time * (daysIn(scale_.unit.value_or(unit_)) / daysIn(unit_));
    } else {
        const Day last = timed ? *days.date : lastDayWithoutTime(patient, days);
        time = timed || last != days.entry.value_or(0) ? timeUntil(last) : 0;
        days.date = days.entry ? std::optional(last) : std::nullopt;
    }

    if (day_ && days.date > day_) {
        time = std::min(time, timeUntil(*day_));
        return;
    }
    if (event) {
        settled.patient.status = Status::Known;
        settled.patient.value = 1;
        return;
    }
    const bool toldBySubjects = rows_.subjects && rows_.subjects->mapping().ended;
    const bool seenAtCutOff = day_ && days.date == day_;
    const bool open = timed && !seenAtCutOff && !toldBySubjects;
    const bool hindsight = !source_.censored && day_ && lastDay_ >= *day_ + hindsightDays;
    if (patient.lost || byCutOff(days.ended) || (open && (source_.censored == Censored::Ended || hindsight)))
        settled.patient.status = Status::Lost;
    else
        settled.unsure = open && !source_.censored && !(!day_ && days.date && days.date == lastDay_);
}

} // namespace midcourse
