#pragma once

#include <memory>
#include <vector>

namespace midcourse {

/// Gives an object caches of its own, which are dropped once it is gone.
class CacheOwner {
    friend class JobCaches;
    std::shared_ptr<const char> alive_ = std::make_shared<const char>();
};

/// What one thread of one job has worked out and may need again. While it exists, it is its thread's `jobCaches()`.
class JobCaches {
public:
    JobCaches();
    ~JobCaches();
    JobCaches(const JobCaches&) = delete;
    JobCaches& operator=(const JobCaches&) = delete;

    /// The owner's cache of this kind, which begins empty. It stays in place for as long as its owner does.
    template <class Cache>
    Cache& of(const CacheOwner& owner) {
        static const std::size_t kind = newKind();
        void* found = find(kind, owner);
        return *static_cast<Cache*>(found ? found : add(kind, owner, std::make_shared<Cache>()));
    }
    /// A cache that checks for itself what it was filled for.
    template <class Cache>
    Cache& shared() {
        return of<Cache>(self_);
    }

private:
    struct Entry {
        const char* owner;
        std::weak_ptr<const char> alive; ///< which also keeps the address from passing to another owner
        std::shared_ptr<void> cache;
    };

    static std::size_t newKind();
    void* find(std::size_t kind, const CacheOwner& owner) const;
    void* add(std::size_t kind, const CacheOwner& owner, std::shared_ptr<void> cache);

    JobCaches* outer_;
    CacheOwner self_;
    std::vector<std::vector<Entry>> byKind_;
};

/// Those of this thread's job, or outside any job the thread's own.
JobCaches& jobCaches();

} // namespace midcourse
