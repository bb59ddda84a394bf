#include "core/numerics/job.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <latch>
#include <thread>

namespace midcourse {
namespace {

TEST(Jobs, NestedLoopsRunEachItemOnceOnNoMoreThreadsThanCores) {
    std::vector<std::atomic<int>> visits(6 * 5 * 4);
    std::atomic<int> running = 0;
    std::atomic<bool> crowded = false;
    parallelFor(6, [&](std::size_t i) {
        parallelFor(5, [&](std::size_t j) {
            parallelFor(4, [&](std::size_t k) {
                if (++running > coreCount())
                    crowded = true;
                std::this_thread::sleep_for(std::chrono::microseconds(200));
                ++visits[20 * i + 4 * j + k];
                --running;
            });
        });
    });
    EXPECT_TRUE(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
    EXPECT_FALSE(crowded);
}

TEST(Jobs, ALoopUsesEveryCore) {
    std::atomic<bool> allArrived = false;
    std::atomic<int> running = 0;
    // Each item lasts until they all run at once, or until the loop has had time to take on more helpers.
    parallelFor(10'000, [&](std::size_t) {
        if (++running == coreCount())
            allArrived = true;
        if (!allArrived)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        --running;
    });
    EXPECT_TRUE(allArrived);
}

TEST(Jobs, TheFailureOfTheEarliestItemIsRethrown) {
    for (int round = 0; round < 500; ++round) {
        std::string message;
        try {
            parallelFor(40, [](std::size_t i) {
                if (i >= 7)
                    throw std::runtime_error(std::to_string(i));
            });
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        ASSERT_EQ(message, "7");
    }
}

TEST(Jobs, AQuickOneEndsWhileSlowOnesRunAndCancellingReachesTheirHelpers) {
    const int slowJobs = 2 * coreCount() + 20;
    const auto slow = std::make_shared<Job>();
    const auto cancelled = std::make_shared<std::latch>(slowJobs);
    for (int i = 0; i < slowJobs; ++i)
        startJob(slow, [cancelled] {
            EXPECT_THROW(parallelFor(100,
                                     [](std::size_t) {
                                         for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1)))
                                             checkpoint();
                                     }),
                         Cancelled);
            cancelled->count_down();
        });
    const auto sum = std::make_shared<std::promise<std::size_t>>();
    std::future<std::size_t> quick = sum->get_future();
    startJob(std::make_shared<Job>(), [sum] {
        std::atomic<std::size_t> total = 0;
        parallelFor(10, [&](std::size_t i) { total += i; });
        sum->set_value(total);
    });
    EXPECT_EQ(quick.wait_for(std::chrono::minutes(1)), std::future_status::ready);
    slow->cancelled = true;
    cancelled->wait();
    EXPECT_EQ(quick.get(), 45U);
}

} // namespace
} // namespace midcourse
