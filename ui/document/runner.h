#pragma once

#include <QObject>

#include <functional>
#include <memory>

namespace midcourse {

struct Job;

/// Computes off the window's thread. A new job cancels the one before, whose results are then never delivered.
class Runner : public QObject {
    Q_OBJECT
public:
    /// Has a function run on the window's thread, unless the job has been cancelled by then.
    using Post = std::function<void(std::function<void()>)>;

    explicit Runner(QObject* parent) : QObject(parent) {}
    ~Runner() override;

    /// `work` must own what it reads, and touch widgets only through its `Post`.
    void run(std::function<void(const Post&)> work);
    /// Gives the value of `compute` to `show`.
    template <class Compute, class Show>
    void run(const Compute& compute, const Show& show) {
        run([compute, show](const Post& post) { post([show, result = compute()] { show(result); }); });
    }
    void cancel();
    bool busy() const { return job_ != nullptr; }
    static bool anyBusy();

signals:
    void started();
    void progressed(double fraction);
    /// With the message of a Refusal or NoResult.
    void failed(const QString& reason);
    void stopped();

private:
    std::shared_ptr<Job> job_;
};

} // namespace midcourse
