#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>

// What a command says on standard error, once it has taken long enough for someone to wonder.
namespace midcourse {

/// Says how far a computation has come.
std::function<void(double)> progressReporter();

/// While this exists, a computation of the thread's job that proves slow pauses once, to print a rough answer.
class FirstAnswer {
public:
    explicit FirstAnswer(std::function<std::string()> roughText);
    ~FirstAnswer();
    FirstAnswer(const FirstAnswer&) = delete;
    FirstAnswer& operator=(const FirstAnswer&) = delete;

private:
    void print() const;

    std::function<std::string()> roughText_;
    std::function<void(double)> reporter_;
    std::chrono::steady_clock::time_point due_;
    std::atomic<bool> given_ = false;
};

} // namespace midcourse
