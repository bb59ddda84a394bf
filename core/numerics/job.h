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

/// Throws Cancelled if this thread's job has been cancelled. Call it in every long loop.
void checkpoint();
void reportProgress(double fraction);

/// Runs body(0) to body(count - 1) on all cores, as part of this thread's job, and rethrows the first failure.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

} // namespace midcourse
