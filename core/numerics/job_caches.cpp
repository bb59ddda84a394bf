#include "core/numerics/job_caches.h"
#include <atomic>
#include <utility>

namespace midcourse {
namespace {

thread_local JobCaches* currentCaches = nullptr;

} // namespace

JobCaches::JobCaches() : outer_(std::exchange(currentCaches, this)) {}

JobCaches::~JobCaches() {
    currentCaches = outer_;
}

std::size_t JobCaches::newKind() {
    static std::atomic<std::size_t> kinds = 0;
    return kinds++;
}

void* JobCaches::find(std::size_t kind, const CacheOwner& owner) const {
    if (kind < byKind_.size())
        for (std::size_t i = byKind_[kind].size(); i-- > 0;)
            if (const Entry& entry = byKind_[kind][i]; entry.owner == owner.alive_.get())
                return entry.cache.get();
    return nullptr;
}

void* JobCaches::add(std::size_t kind, const CacheOwner& owner, std::shared_ptr<void> cache) {
    for (auto& entries : byKind_)
        std::erase_if(entries, [](const Entry& entry) { return entry.alive.expired(); });
    if (kind >= byKind_.size())
        byKind_.resize(kind + 1);
    return byKind_[kind].emplace_back(Entry{owner.alive_.get(), owner.alive_, std::move(cache)}).cache.get();
}

JobCaches& jobCaches() {
    if (currentCaches)
        return *currentCaches;
    thread_local JobCaches outsideJobs;
    return outsideJobs;
}

} // namespace midcourse
