#pragma once

class QWidget;

namespace midcourse {

/// Recomputes the reference values, shows them, and offers to save the report.
void validateInstallation(QWidget* parent);

} // namespace midcourse
