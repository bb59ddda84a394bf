#include "app/progress.h"

#include "core/numerics/job.h"
#include "core/numerics/no_result.h"
#include "core/trial/problem.h"

#include <iostream>
#include <mutex>
#include <utility>

namespace midcourse {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::seconds patience(1);

} // namespace

std::function<void(double)> progressReporter() {
    struct Course {
        std::mutex mutex;
        Clock::time_point due = Clock::now() + patience;
        int step = 1;
        double done = 0;
    };
    return [course = std::make_shared<Course>()](double fraction) {
        const std::scoped_lock lock(course->mutex);
        // A search or a report runs one computation after another, and each counts from 0. Threads report a little out
        // of order.
        course->step += fraction < std::exchange(course->done, fraction) - 0.1 ? 1 : 0;
        if (Clock::now() < course->due)
            return;
        course->due = Clock::now() + 2 * patience;
        std::cerr << "midcourse: " + std::to_string(static_cast<int>(100 * fraction)) + "% done" +
                         (course->step > 1 ? " of step " + std::to_string(course->step) : "") + "; Ctrl+C cancels\n";
    };
}

FirstAnswer::FirstAnswer(std::function<std::string()> roughText)
    : roughText_(std::move(roughText)), due_(Clock::now() + patience) {
    reporter_ = std::exchange(currentJob()->onProgress, [this](double fraction) {
        if (Clock::now() > due_ && !given_.exchange(true))
            print();
        reporter_(fraction);
    });
}

FirstAnswer::~FirstAnswer() {
    currentJob()->onProgress = std::move(reporter_);
}

void FirstAnswer::print() const {
    Job quiet;
    const JobScope scope(&quiet);
    try {
        if (const auto text = ifDefined(roughText_))
            std::cerr << "midcourse: a first rough answer, while the work goes on:\n" + *text + "\n";
    } catch (const Refusal&) {
        std::cerr << "midcourse: a first rough try missed the goal; the work goes on\n";
    }
}

} // namespace midcourse
