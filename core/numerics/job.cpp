#include "core/numerics/job.h"

#include <algorithm>
#include <future>
#include <thread>
#include <utility>
#include <vector>

namespace midcourse {
namespace {
thread_local Job* currentJob = nullptr;
} // namespace

JobScope::JobScope(Job* job) : outer_(std::exchange(currentJob, job)) {
    if (job != outer_)
        caches_.emplace();
}

JobScope::~JobScope() {
    currentJob = outer_;
}

void checkpoint() {
    if (currentJob && currentJob->cancelled.load(std::memory_order_relaxed))
        throw Cancelled();
}

void reportProgress(double fraction) {
    checkpoint();
    if (currentJob && currentJob->onProgress)
        currentJob->onProgress(fraction);
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (count == 1)
        return body(0);
    std::atomic<std::size_t> next = 0;
    const auto work = [&, job = currentJob] {
        const JobScope scope(job);
        try {
            for (std::size_t i = next++; i < count; i = next++) {
                checkpoint();
                body(i);
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    static const std::size_t cores = std::thread::hardware_concurrency();
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < std::min(count, cores); ++i)
        others.push_back(std::async(std::launch::async, work));
    work();
    for (auto& other : others)
        other.get();
}

} // namespace midcourse
