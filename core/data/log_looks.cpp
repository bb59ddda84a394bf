#include "core/data/log_looks.h"

#include "core/arms/trial_results.h"
#include "core/data/comparison.h"
#include "core/data/log_course.h"
#include "core/data/missing_codes.h"
#include "core/decision/stage.h"
#include "core/model/family.h"
#include "core/model/validation.h"
#include "core/numerics/job.h"
#include "core/report/wording.h"

namespace midcourse {
namespace {

/// One endpoint's way through its planned looks and its checks for harm.
class Milestones {
public:
    Milestones(const Trial& trial, const Endpoint& endpoint) : endpoint_(endpoint), model_(makeModel(trial, endpoint)) {
        const std::vector<Stage> stages = stagesOf(*model_);
        if (!stages.empty() && stages.back().data) {
            count_ = model_->evaluated(*stages.back().data).total();
            reached_ = stages.back().reached;
            ended_ = stages.back().ended();
        }
    }

    const Endpoint& endpoint() const { return endpoint_; }
    const Model& model() const { return *model_; }

    /// The planned look that is due with these data, from 1; 0 for a check for harm alone; nothing if no look is.
    std::optional<int> due(const Data& data) const {
        if (ended_)
            return std::nullopt;
        const int count = model_->evaluated(data).total();
        const auto& plan = endpoint_.plan;
        if (!plan.empty() && model_->progress(data) >= plan.back().total()) {
            if (!model_->awaitsOutcomes(data))
                return static_cast<int>(plan.size());
        } else {
            for (std::size_t look = plan.size(); look-- > reached_ + 1;)
                if (count >= plan[look - 1].total())
                    return static_cast<int>(look);
        }
        const auto checks = [&](const Rule& rule) { return rule.every && count / *rule.every > count_ / *rule.every; };
        return std::ranges::any_of(endpoint_.rules, checks) ? std::optional(0) : std::nullopt;
    }

    void pass(const Data& data) {
        const auto planned = static_cast<std::size_t>(due(data).value_or(0));
        count_ = model_->evaluated(data).total();
        reached_ = std::max(reached_, planned);
        ended_ = ended_ || (planned > 0 && planned == endpoint_.plan.size());
    }

    /// "4 more patients with a result", or empty if nothing is planned.
    std::string untilNext(const Data& data) const {
        const int count = model_->evaluated(data).total();
        std::set<int> left;
        if (reached_ < endpoint_.plan.size())
            left.insert(endpoint_.plan[reached_].total() -
                        (reached_ + 1 == endpoint_.plan.size() ? model_->progress(data) : count));
        for (const Rule& rule : endpoint_.rules)
            if (rule.every)
                left.insert(*rule.every - count % *rule.every);
        if (ended_ || left.empty())
            return {};
        if (*left.begin() <= 0)
            return "the outcomes that are pending";
        return countText(*left.begin(), model_->traits().plansEvents ? "more event" : "more patient");
    }

private:
    const Endpoint& endpoint_;
    std::unique_ptr<Model> model_;
    int count_ = 0;
    std::size_t reached_ = 0;
    bool ended_ = false;
};

bool contradicts(const Trial& trial, const Course& course, const Look& look) {
    return std::ranges::any_of(trial.endpoints, [&](const Endpoint& endpoint) {
        const Data* then = look.find(endpoint.name);
        if (!then || trial.log.empty())
            return then != nullptr;
        const auto comparison = compareCuts(trial, endpoint, *then, course.data(endpoint, course.now()));
        return comparison &&
               std::ranges::any_of(comparison->pairs, [](const auto& pair) { return pair.change >= Change::Revised; });
    });
}

/// Takes out the last looks, as far back as the log contradicts one and none is locked or came from elsewhere.
std::vector<Look> withdrawContradicted(Trial& trial, const Course& course) {
    std::size_t first = trial.looks.size();
    const auto mayChange = [](const Look& look) { return isFromLog(look) && !look.locked && !look.decision; };
    for (std::size_t end = first; end > 0 && mayChange(trial.looks[end - 1]); --end)
        first = contradicts(trial, course, trial.looks[end - 1]) ? end - 1 : first;
    std::vector<Look> withdrawn(trial.looks.begin() + static_cast<std::ptrdiff_t>(first), trial.looks.end());
    trial.looks.resize(first);
    return withdrawn;
}

/// The moments that can come after the trial's last look.
std::vector<Moment> momentsAhead(const Trial& trial, const Course& course) {
    std::vector<Moment> moments = course.moments();
    if (trial.looks.empty())
        return moments;
    for (const auto& [name, data] : trial.looks.back().data) {
        const auto entered = static_cast<std::size_t>(Headcount(data, trial.arms.size()).entered.total());
        const auto day = data.patients ? dayOf(trial.looks.back().date) : std::nullopt;
        std::erase_if(moments, [&](const Moment& moment) {
            return !moment.now && (moment.patients < entered || moment.day < day);
        });
    }
    return moments;
}

std::vector<Look> looksDue(const Trial& trial, const Course& course, std::vector<Milestones>& all, bool alsoNow) {
    const auto dataAt = [&](const Milestones& each, const Moment& moment) {
        return rowFormOf(each.endpoint())->dataOf(trial, each.endpoint(), course.patients(each.endpoint(), moment));
    };
    std::vector<Look> looks;
    for (Moment moment : momentsAhead(trial, course)) {
        checkpoint();
        const bool due = std::ranges::any_of(
            all, [&](const Milestones& each) { return each.due(dataAt(each, moment)).has_value(); });
        if (!due && !(moment.now && alsoNow))
            continue;
        // If nothing that is counted has happened since, the look is today's, with those who are pending.
        const auto unchanged = [&](const Milestones& each) {
            const Data then = dataAt(each, moment);
            const Data today = dataAt(each, course.now());
            return each.model().progress(then) == each.model().progress(today) && each.due(then) == each.due(today);
        };
        moment = std::ranges::all_of(all, unchanged) ? course.now() : moment;
        Look& look = looks.emplace_back(Look{.date = isoDate(moment.day)});
        for (Milestones& each : all) {
            Data& data = look.data[each.endpoint().name] = course.data(each.endpoint(), moment);
            // A check for harm just short of a planned size must not stand for it.
            if (const auto& plan = each.endpoint().plan; !plan.empty() && each.due(data) != std::ssize(plan))
                data.planned = each.due(data).value_or(0);
            each.pass(data);
        }
        if (moment.now)
            break;
    }
    return looks;
}

void cautionOnCodes(const Trial& trial, const Course& course, std::vector<std::string>& sentences) {
    for (const Endpoint& endpoint : trial.endpoints) {
        std::vector<double> values;
        for (const Patient& patient : kindOf(endpoint) == OutcomeKind::Measurement
                                          ? course.patients(endpoint, course.now())
                                          : std::vector<Patient>())
            if (patient.status == Status::Known)
                values.push_back(patient.value);
        for (const double suspect : suspectedCodes(values))
            sentences.push_back("Caution: " + exactText(suspect) + " is far from the other values of " +
                                inQuotes(endpoint.name) + ", and counts as a result.");
    }
}

/// Harm must not wait unseen for the next check.
bool wouldStopForHarm(const Trial& trial, Day today) {
    const auto watches = [](const Endpoint& endpoint) { return endpoint.stopsFor(Stop::Harm); };
    if (trial.log.empty() || std::ranges::none_of(trial.endpoints, watches))
        return false;
    try {
        const Trial now = proposeLooks(trial, today, true).trial;
        const TrialResults results(now);
        return std::ranges::any_of(results.arms, [](const ArmResults& arm) {
            return arm.state == ArmState::Open && arm.results.guidance == Guidance::StopHarm;
        });
    } catch (const Refusal&) {
        // The first patients may allow no look.
        return false;
    }
}

} // namespace

LogProposal proposeLooks(Trial trial, Day today, bool alsoNow) {
    const Course course(trial, today);
    const std::vector<Look> withdrawn = withdrawContradicted(trial, course);
    const std::size_t first = trial.looks.size();
    std::vector<std::string> sentences;
    if (!withdrawn.empty())
        sentences.push_back("The log now contradicts " + countText(std::ssize(withdrawn), "look") +
                            " that came from it, so " + (withdrawn.size() == 1 ? "that is" : "those are") +
                            " formed again where still due.");
    if (first > 0 && isFromLog(trial.looks.back()) && contradicts(trial, course, trial.looks.back()))
        sentences.push_back("The log contradicts the locked look " + inQuotes(lookTitle(trial, first - 1, false)) +
                            ", which stays as it is. The next look will show the revision.");

    std::vector<Milestones> all;
    for (const Endpoint& endpoint : trial.endpoints)
        if (readsTables(endpoint) && !trial.log.empty())
            all.emplace_back(trial, endpoint);
    std::vector<Look> formed = all.empty() ? std::vector<Look>() : looksDue(trial, course, all, alsoNow);
    std::vector<std::string> sizes;
    for (std::size_t i = 0; i < formed.size(); ++i) {
        if (i < withdrawn.size()) {
            formed[i].label = withdrawn[i].label;
            formed[i].comments = withdrawn[i].comments;
        }
        const Milestones& primary = all.front();
        sizes.push_back(groupedText(primary.model().evaluated(formed[i].data.at(primary.endpoint().name)).total()));
    }
    if (!formed.empty())
        sentences.push_back("This adds " + countText(std::ssize(formed), "look") + ", at " + listText(sizes) + " " +
                            Wording(all.front().model()).unit() +
                            (sizes == std::vector<std::string>{"1"} ? "." : "s."));
    for (const Milestones& each : all)
        if (const std::string left = each.untilNext(course.data(each.endpoint(), course.now())); !left.empty())
            sentences.push_back("The next look" + (all.size() > 1 ? " for " + inQuotes(each.endpoint().name) : "") +
                                " needs " + left + ".");
    cautionOnCodes(trial, course, sentences);
    all.clear();
    for (Look& look : formed) {
        look.date = trial.looks.empty() ? look.date : std::max(look.date, trial.looks.back().date);
        trial.looks.push_back(std::move(look));
    }
    requireValid(trial);
    const bool harm = !alsoNow && wouldStopForHarm(trial, today);
    if (harm)
        sentences.insert(sentences.begin(), "Caution: a look at all the patients so far meets a harm rule.");
    return {std::move(trial), first, std::move(sentences), harm};
}

} // namespace midcourse
