#include "core/numerics/job.h"

#include <QThreadPool>

#include <condition_variable>
#include <mutex>
#include <utility>

// Every job gets a thread at once, and the system shares the cores among them. Helpers for a loop are taken on only
// while a core is idle, and leave when it is wanted: so loops within loops and jobs beside jobs add no threads.
namespace midcourse {
namespace {

QThreadPool& jobPool() {
    constexpr int neverReached = 1000;
    // The application waits for this pool before it ends.
    QThreadPool& pool = *QThreadPool::globalInstance();
    pool.setMaxThreadCount(neverReached);
    return pool;
}

std::atomic<int> coresInUse = 0;
thread_local bool holdsCore = false;

/// Counts this thread as computing, unless it is counted already.
class CoreInUse {
public:
    /// `reserved` if the thread that started this one has counted it.
    explicit CoreInUse(bool reserved = false) : outermost_(!std::exchange(holdsCore, true)) {
        if (outermost_ && !reserved)
            ++coresInUse;
    }
    ~CoreInUse() {
        if (outermost_) {
            holdsCore = false;
            --coresInUse;
        }
    }
    CoreInUse(const CoreInUse&) = delete;
    CoreInUse& operator=(const CoreInUse&) = delete;

private:
    bool outermost_;
};

bool reserveIdleCore() {
    for (int used = coresInUse; used < coreCount();)
        if (coresInUse.compare_exchange_weak(used, used + 1))
            return true;
    return false;
}

/// Its owner never waits for a helper to start. One that comes after the end finds nothing to do, and touches neither
/// the body nor the job, which may be gone.
class SharedLoop : public std::enable_shared_from_this<SharedLoop> {
public:
    SharedLoop(std::size_t count, const std::function<void(std::size_t)>& body) : count_(count), body_(body) {}

    void run() {
        const CoreInUse core;
        do
            takeOnHelpers();
        while (runNext());
        std::unique_lock lock(mutex_);
        // Meanwhile the core may serve a loop inside a helper's last item.
        --coresInUse;
        helperLeft_.wait(lock, [this] { return working_ == 0; });
        ++coresInUse;
        if (failure_)
            std::rethrow_exception(std::exchange(failure_, nullptr));
    }

private:
    void takeOnHelpers() {
        while (next_ + invited_ + 1 < count_ && reserveIdleCore()) {
            ++invited_;
            jobPool().start([loop = shared_from_this()] { loop->help(); });
        }
    }

    void help() {
        const CoreInUse core(true);
        std::unique_lock lock(mutex_);
        --invited_;
        if (next_ >= count_)
            return;
        ++working_;
        lock.unlock();
        {
            const JobScope scope(job_);
            while (coresInUse <= coreCount() && runNext()) {
            }
        }
        lock.lock();
        --working_;
        helperLeft_.notify_one();
    }

    bool runNext() {
        const std::size_t index = next_++;
        if (index >= count_)
            return false;
        try {
            checkpoint();
            body_(index);
        } catch (...) {
            next_ = count_;
            const std::scoped_lock lock(mutex_);
            if (!failure_ || index < failedAt_) {
                failure_ = std::current_exception();
                failedAt_ = index;
            }
        }
        return true;
    }

    const std::size_t count_;
    const std::function<void(std::size_t)>& body_;
    Job* const job_ = currentJob();
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> invited_ = 0; ///< helpers that have yet to start
    std::mutex mutex_;                     ///< for all below
    std::condition_variable helperLeft_;
    int working_ = 0;
    std::exception_ptr failure_;
    std::size_t failedAt_ = 0;
};

} // namespace

int coreCount() {
    static const int cores = QThread::idealThreadCount();
    return cores;
}

void startJob(std::shared_ptr<Job> job, std::function<void()> work) {
    jobPool().start([job = std::move(job), work = std::move(work)] {
        const CoreInUse core;
        const JobScope scope(job.get());
        work();
    });
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
    std::make_shared<SharedLoop>(count, body)->run();
}

} // namespace midcourse
