#include "ui/import/import_dialog.h"

namespace midcourse {

void importTable(Document& /*document*/, QWidget* /*parent*/, const QString& /*path*/) {}

} // namespace midcourse
