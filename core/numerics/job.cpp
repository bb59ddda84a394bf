#include "core/numerics/job.h"

#include <utility>

namespace midcourse {
namespace {
thread_local Job* threadsJob = nullptr;
} // namespace

JobScope::JobScope(Job* job) : outer_(std::exchange(threadsJob, job)) {
    if (job != outer_)
        caches_.emplace();
}

JobScope::~JobScope() {
    threadsJob = outer_;
}

Job* currentJob() {
    return threadsJob;
}

void checkpoint() {
    if (threadsJob && threadsJob->cancelled.load(std::memory_order_relaxed))
        throw Cancelled();
}

void reportProgress(double fraction) {
    checkpoint();
    if (threadsJob && threadsJob->onProgress)
        threadsJob->onProgress(fraction);
}

} // namespace midcourse
