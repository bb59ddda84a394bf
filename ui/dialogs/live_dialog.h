#pragma once

#include "ui/widgets/section_grid.h"

#include <QDialog>
#include <QFormLayout>

namespace midcourse {

/// Questions on the left, and on the right what follows from the answers, recomputed at every change.
class LiveDialog : public QDialog {
public:
    LiveDialog(QWidget* parent, const QString& title, const QString& acceptText);

protected:
    void showEvent(QShowEvent* event) override;
    /// Reads the fields, which may throw Unreadable, and starts a job that ends by calling `present`.
    virtual void start() = 0;
    /// Call once the fields stand, and whenever they change in a way that the dialog cannot notice.
    void recompute();
    void present(const std::vector<Section>& sections, bool acceptable = true);

    QVBoxLayout* questions;
    QFormLayout* rows;
    Runner runner;

private:
    void fail(const QString& reason);

    SectionGrid* grid_;
    Text* message_;
    QPushButton* accept_;
    bool clicked_ = false;
};

/// Gives a field's row its label, which is also what a screen reader calls the field.
void nameRow(QFormLayout& rows, QWidget* field, const QString& label);

} // namespace midcourse
