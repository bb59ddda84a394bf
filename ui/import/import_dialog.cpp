#include "ui/import/import_dialog.h"

#include "core/data/proposal.h"
#include "core/files/disk.h"
#include "ui/dialogs/folder_dialog.h"
#include "ui/import/cut_dialog.h"
#include "ui/widgets/basics.h"

#include <QFileDialog>
#include <QSettings>

namespace midcourse {
namespace {

constexpr const char* lastCutFolder = "cutFolder";

QString startingFolder() {
    const QSettings settings;
    return settings.value(lastCutFolder, settings.value("folder", QDir::homePath())).toString();
}

/// One of a cut's tables stands for all those beside it.
QStringList withCompanions(const Trial& trial, const QStringList& paths) {
    const QFileInfo only(paths.front());
    const Tables given(paths);
    bool named = trial.subjects && given.has(trial.subjects->source.table);
    bool lacking = trial.subjects && !named;
    if (trial.adverseEvents)
        (given.has(trial.adverseEvents->source.table) ? named : lacking) = true;
    for (const Endpoint& endpoint : trial.endpoints)
        if (endpoint.source && !endpoint.source->table.empty())
            (given.has(endpoint.source->table) ? named : lacking) = true;
    return paths.size() == 1 && only.isFile() && named && lacking ? QStringList{only.absolutePath()} : paths;
}

} // namespace

QString askForFolder(QWidget* parent) {
    return askFolder(parent, "Import a folder of tables", startingFolder());
}

void savePatients(QWidget* parent, const std::function<std::string()>& csv) {
    try {
        const std::string text = csv();
        if (const QString path = askSavePath(parent, "Save the patients", "patients", "CSV (*.csv)", "csv");
            !path.isEmpty())
            writeFile(path, text);
    } catch (const Refusal& refusal) {
        showFailure(parent, "The patients were not saved.", refusal.what());
    }
}

void importTables(Document& document, QWidget* parent, QStringList paths) {
    if (std::ranges::none_of(document.trial().endpoints, readsTables) &&
        (paths.isEmpty() || (paths.size() == 1 && QFileInfo(paths.front()).isFile())))
        return showFailure(
            parent, "Nothing was imported.",
            "A file of patients gives a yes/no outcome, a measurement, a scale or a time to an event, and this "
            "trial has no such endpoint. Type its data in on the Data page.");
    if (paths.isEmpty())
        paths = QFileDialog::getOpenFileNames(parent, "Import a data file", startingFolder(),
                                              "Data files (*." + tableSuffixes().join(" *.") + ");;All files (*)");
    if (paths.isEmpty())
        return;
    std::shared_ptr<const Tables> tables;
    try {
        paths = withCompanions(document.trial(), paths);
        tables = std::make_shared<const Tables>(paths);
    } catch (const Refusal& refusal) {
        return showFailure(parent, "Nothing was imported.", refusal.what());
    }
    QSettings().setValue(lastCutFolder, QFileInfo(QDir::cleanPath(paths.front())).absolutePath());
    CutDialog dialog(parent, document, tables);
    dialog.setWindowTitle("Import a data cut from " + QDir::toNativeSeparators(paths.join(", ")));
    if (dialog.exec() != QDialog::Accepted || !dialog.proposal().trial)
        return;
    const ImportProposal& proposal = dialog.proposal();
    document.edit("Import a data cut", [&](Trial& trial) { trial = *proposal.trial; });
    if (!proposal.endpoints.empty())
        document.selectEndpoint(proposal.endpoints.front().endpoint);
    document.selectLook(proposal.look);
}

} // namespace midcourse
