#include "ui/outcomes/survival/patient_rows.h"
#include "core/outcomes/survival/pasted_patients.h"
#include "core/outcomes/survival/patients.h"
#include "core/outcomes/survival/survival_sections.h"
#include "core/report/arms/arm_words.h"
#include "ui/dialogs/live_dialog.h"

#include <QGridLayout>
#include <QPlainTextEdit>

namespace midcourse {
namespace {

constexpr std::array countNames{"Patients", "With the event", "Still observed", "Follow-up ended"};
/// For columns in the narrow side panel.
constexpr std::array briefCountNames{"In all", "Event", "At risk", "Ended"};
using ArmCounts = std::array<std::array<int, countNames.size()>, limits::arms>;

ArmCounts countsOf(const Patients& patients) {
    ArmCounts counts{};
    for (std::size_t i = 0; i < patients.time.size(); ++i) {
        auto& arm = counts[patients.armOf(i)];
        ++arm[0];
        ++arm[patients.event[i] == 1 ? 1 : patients.observed(i) ? 2 : 3];
    }
    return counts;
}

Section countsSection(const Patients& patients, const std::vector<std::string>& arms) {
    const ArmCounts counts = countsOf(patients);
    Table table{{"Arm"}};
    table.header.insert(table.header.end(), countNames.begin(), countNames.end());
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        auto& cells = table.rows.emplace_back(1, arms[arm]);
        for (const int count : counts[arm])
            cells.emplace_back(groupedText(count));
    }
    return {.title = "The rows as read", .table = std::move(table)};
}

class PatientsDialog : public LiveDialog {
public:
    PatientsDialog(QWidget* parent, const Patients& patients, std::vector<std::string> arms)
        : LiveDialog(parent, "The patients at this look", "Use these rows"), arms_(std::move(arms)) {
        questions->addWidget(new Text(QString("Paste one row for each patient, with these columns: %1time, event "
                                              "(1 or 0), and optionally ongoing (0 if lost for good).")
                                          .arg(arms_.size() > 1 ? "arm (its name or its number), " : "")));
        text_->setAccessibleName("Patient rows");
        text_->setTabChangesFocus(true);
        text_->setLineWrapMode(QPlainTextEdit::NoWrap);
        text_->setMinimumHeight(340);
        text_->setPlainText(qt(patientsText(patients, arms_)));
        text_->selectAll();
        questions->addWidget(text_, 100);
        connect(text_, &QPlainTextEdit::textChanged, this, [this] { recompute(); });
        recompute();
    }

    const Patients& patients() const { return patients_; }

private:
    void start() override {
        runner.run([this, text = text_->toPlainText().toStdString(), arms = arms_](const Runner::Post& post) {
            const Patients read = parsePatients(text, arms);
            std::vector sections{countsSection(read, arms)};
            if (!read.time.empty() && arms.size() <= 2)
                sections.push_back(kaplanMeierSection(read, arms));
            post([this, read, sections] {
                patients_ = read;
                present(sections);
            });
        });
    }

    std::vector<std::string> arms_;
    QPlainTextEdit* text_ = new QPlainTextEdit;
    Patients patients_;
};

} // namespace

void addPatientRows(Form& form, QVBoxLayout& layout, const DataPlace& place) {
    const std::vector<std::string> arms = armsAt(form.trial(), place.look);
    auto* grid = new QGridLayout;
    grid->setColumnStretch(0, 1);
    std::vector<Text*> cells;
    // More than two arms each take a row, in place of a column.
    const bool byRows = arms.size() > 2;
    grid->setHorizontalSpacing(byRows ? 6 : 10);
    const auto put = [=](QWidget* widget, int line, int arm) {
        grid->addWidget(widget, byRows ? arm : line, byRows ? line : arm,
                        (byRows ? line : arm) > 0 ? Qt::AlignRight : Qt::Alignment());
    };
    for (int line = 0; line < std::ssize(countNames); ++line)
        put(byRows ? new Text(briefCountNames[line], Text::Small) : new Text(countNames[line]), line + 1, 0);
    for (int arm = 0; arm < std::ssize(arms); ++arm) {
        auto* heading = new Text(qt(arms[arm]), Text::Small, toneOfArm(form.trial(), arm));
        heading->setAlignment((byRows ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignBottom);
        heading->setMaximumWidth(92);
        put(heading, 0, arm + 1);
        for (int line = 0; line < std::ssize(countNames); ++line)
            put(cells.emplace_back(word({})), line + 1, arm + 1);
    }
    layout.addLayout(grid);
    form.onRefresh([=, &form] {
        const ArmCounts counts = countsOf(patientsOf(place.in(form.trial())));
        for (std::size_t i = 0; i < cells.size(); ++i)
            cells[i]->setText(qt(groupedText(counts[i / countNames.size()][i % countNames.size()])));
    });
    layout.addWidget(button("Paste or edit patients…", [=, &document = form.document(), &form] {
        PatientsDialog dialog(form.window(), patientsOf(place.in(document.trial())), arms);
        if (dialog.exec() == QDialog::Accepted)
            document.edit("Enter patients", [&](Trial& trial) {
                place.in(trial).patients = dialog.patients();
                place.in(trial).imported.reset();
            });
    }));
}

} // namespace midcourse
