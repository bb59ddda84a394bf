#pragma once

#include "core/numerics/job_caches.h"

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <optional>

namespace midcourse {

class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// Lets the caller of a long computation follow it and stop it.
struct Job {
    std::atomic<bool> cancelled = false;
    /// Receives the fraction done, from any thread of the job.
    std::function<void(double)> onProgress;
};

/// Makes `job` the one that `checkpoint` and `reportProgress` speak to on this thread, and gives the thread
/// caches for it.
class JobScope {
public:
    explicit JobScope(Job* job);
    ~JobScope();
    JobScope(const JobScope&) = delete;
    JobScope& operator=(const JobScope&) = delete;

private:
    Job* outer_;
    std::optional<JobCaches> caches_;
};

/// Null outside any job.
Job* currentJob();
/// Throws Cancelled if this thread's job has been cancelled. Call it in every long loop.
void checkpoint();
void reportProgress(double fraction);

int coreCount();
/// Runs `work`, which must not throw, as `job` on a thread of the pool. It never waits for other jobs.
void startJob(std::shared_ptr<Job> job, std::function<void()> work);
/// Runs body(0) to body(count - 1) on this thread and on any idle cores, as part of this thread's job. It may be
/// nested. Rethrows the failure of the earliest item that failed.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

} // namespace midcourse
