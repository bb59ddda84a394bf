#include "ui/document/runner.h"

#include "core/numerics/job.h"

#include <QCoreApplication>

namespace midcourse {
namespace {
int busyRunners = 0;
} // namespace

Runner::~Runner() {
    blockSignals(true);
    cancel();
}

bool Runner::anyBusy() {
    return busyRunners > 0;
}

void Runner::cancel() {
    if (!job_)
        return;
    job_->cancelled = true;
    job_.reset();
    --busyRunners;
    emit stopped();
}

void Runner::run(std::function<void(const Post&)> work) {
    cancel();
    job_ = std::make_shared<Job>();
    ++busyRunners;
    // Cancelling happens on the window's thread too, so a delivery that finds its job alive also finds this runner
    // alive.
    const Post post = [weak = std::weak_ptr(job_),
                       application = QCoreApplication::instance()](std::function<void()> deliver) {
        checkpoint();
        QMetaObject::invokeMethod(
            application,
            [weak, deliver = std::move(deliver)] {
                if (const auto job = weak.lock(); job && !job->cancelled)
                    deliver();
            },
            Qt::QueuedConnection);
    };
    job_->onProgress = [this, post](double fraction) { post([this, fraction] { emit progressed(fraction); }); };
    emit started();

    startJob(job_, [this, job = job_, post, work = std::move(work)] {
        const auto deliverEnd = [&](const QString& failure) {
            post([this, failure, job] {
                job_.reset();
                --busyRunners;
                emit stopped();
                if (!failure.isNull())
                    emit failed(failure);
            });
        };
        try {
            try {
                work(post);
                deliverEnd({});
            } catch (const std::bad_alloc&) {
                deliverEnd("There is not enough memory for this computation.");
            } catch (const std::exception& error) {
                deliverEnd(QString::fromUtf8(error.what()));
            }
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): a newer job has taken over
        }
    });
}

} // namespace midcourse
