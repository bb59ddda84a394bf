#include "ui/dialogs/validation_dialog.h"

#include "core/files/self_check.h"
#include "ui/dialogs/live_dialog.h"
#include "ui/reports/report_files.h"

namespace midcourse {
namespace {

class ValidationDialog : public LiveDialog {
public:
    explicit ValidationDialog(QWidget* parent) : LiveDialog(parent, "Validate this installation", "Save the report…") {
        rows->addRow(new Text("Values from papers, closed forms and other programs are recomputed on this machine, for "
                              "every type of endpoint."));
        rows->addRow(verdict_);
        recompute();
    }

    void accept() override {
        try {
            if (const QString path =
                    askSavePath(this, "Save the validation report", "Midcourse validation", "PDF (*.pdf)", "pdf");
                !path.isEmpty()) {
                exportReport(report_, {}, path);
                LiveDialog::accept();
            }
        } catch (const Refusal& refusal) {
            showFailure(this, "The report was not saved.", refusal.what());
        }
    }

private:
    void start() override {
        runner.run([] { return validationReport(checkReferences(builtInReferences)); },
                   [this](const Report& report) {
                       report_ = report;
                       verdict_->setText(qt(report.verdict->overall.reason));
                       verdict_->setTone(report.verdict->overall.tone);
                       present(report.chapters.front().sections);
                   });
    }

    Text* verdict_ = new Text({}, Text::Title);
    Report report_;
};

} // namespace

void validateInstallation(QWidget* parent) {
    ValidationDialog(parent).exec();
}

} // namespace midcourse
