#include "ui/main_window.h"

#include "core/files/disk.h"
#include "core/files/trial_file.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/guide_dialog.h"
#include "ui/dialogs/named_design_dialog.h"
#include "ui/dialogs/record_dialogs.h"
#include "ui/dialogs/validation_dialog.h"
#include "ui/import/import_dialog.h"
#include "ui/import/log_dialog.h"
#include "ui/pages/start_page.h"
#include "ui/widgets/basics.h"

#include <QActionGroup>
#include <QApplication>
#include <QCloseEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>

namespace midcourse {
namespace {

constexpr const char* trialFilter = "Trial files (*.json)";

} // namespace

MainWindow::MainWindow() {
    setAcceptDrops(true);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    addFileMenu();
    addOtherMenus();
    showState();
    // A file that is opened straight away spares the start page.
    QTimer::singleShot(0, this, [this] {
        if (!centralWidget())
            showStart();
    });
}

QAction* MainWindow::trialAction(QMenu* menu, const QString& text, const QKeySequence& keys,
                                 const std::function<void()>& action) {
    return trialActions_.emplace_back(menu->addAction(text, keys, this, action));
}

void MainWindow::addFileMenu() {
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&New trial…", QKeySequence::New, this, [this] { newTrial(false); });
    file->addAction("New from a named &design…", this, [this] { newTrial(true); });
    file->addAction("&Open…", QKeySequence::Open, this, [this] { open(QString()); });
    QMenu* recent = file->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : recentFiles())
            recent->addAction(literal(path.toStdString()), this, [this, path] { open(path); });
    });
    file->addSeparator();
    trialAction(file, "&Save", QKeySequence::Save, [this] { save(false); });
    trialAction(file, "Save &as…", {Qt::CTRL | Qt::SHIFT | Qt::Key_S}, [this] { save(true); });
    file->addSeparator();
    trialAction(file, "Patient &log…", {Qt::CTRL | Qt::Key_L}, [this] { editLog(workspace_->document(), this); });
    trialAction(file, "&Import a data file…", {Qt::CTRL | Qt::Key_I}, [this] { import({}); });
    trialAction(file, "Import a &folder of tables…", {Qt::CTRL | Qt::SHIFT | Qt::Key_I}, [this] {
        if (const QString folder = askForFolder(this); !folder.isEmpty())
            import({folder});
    });
    trialAction(file, "&Export figure…", {Qt::CTRL | Qt::Key_E}, [this] { workspace_->exportFigure(); });
    file->addSeparator();
    trialAction(file, "&Close trial", {Qt::CTRL | Qt::Key_W}, [this] {
        if (mayClose())
            showStart();
    });
    file->addAction("&Quit", {Qt::CTRL | Qt::Key_Q}, this, &QWidget::close);
}

void MainWindow::addOtherMenus() {
    QMenu* edit = menuBar()->addMenu("&Edit");
    edit->addActions({undo_.createUndoAction(this), undo_.createRedoAction(this)});
    edit->actions().front()->setShortcuts(QKeySequence::Undo);
    edit->actions().back()->setShortcuts(QKeySequence::Redo);

    QMenu* view = menuBar()->addMenu("&View");
    const QStringList pages = Workspace::pageTitles();
    for (int page = 0; page < pages.size(); ++page)
        trialAction(view, pages[page], QString("Ctrl+%1").arg(page + 1), [this, page] { workspace_->showPage(page); });
    trialAction(view, "&Present", Qt::Key_F5, [this] { workspace_->present(); });
    trialAction(view, "Present with &coded arms", {Qt::SHIFT | Qt::Key_F5}, [this] { workspace_->present(true); });
    view->addSeparator();
    auto* appearances = new QActionGroup(this);
    const QStringList names{"Colours of the system", "Light", "Dark"};
    for (int i = 0; i < names.size(); ++i) {
        QAction* action = appearances->addAction(view->addAction(names[i], this, [i] {
            QSettings().setValue("appearance", i);
            applyAppearance(static_cast<Appearance>(i));
        }));
        action->setCheckable(true);
        action->setChecked(QSettings().value("appearance").toInt() == i);
    }

    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("&Validate this installation…", this, [this] { validateInstallation(this); });
    help->addAction("&About Midcourse", this, [this] {
        QMessageBox::about(this, "About Midcourse",
                           "Midcourse " + QApplication::applicationVersion() +
                               "\nBayesian interim monitoring of clinical trials.\n\nFree software under the GNU "
                               "General Public License, version 3, with no warranty. "
                               "Its advice informs a committee and does not replace its judgement.");
    });
}

void MainWindow::showStart() {
    workspace_ = nullptr;
    setCentralWidget(
        startPage({[this] { newTrial(false); }, [this] { newTrial(true); }, [this](const QString& path) { open(path); },
                   [this](const Recovery::Abandoned& work) { open(std::make_unique<Document>(work)); }}));
    showState();
}

void MainWindow::newTrial(bool named) {
    if (!mayClose())
        return;
    if (auto trial = named ? chooseNamedDesign(this, nullptr) : guideNewTrial(this))
        open(std::make_unique<Document>(std::move(*trial), Document::Origin::Unsaved));
}

void MainWindow::open(QString path) {
    if (!mayClose())
        return;
    if (path.isEmpty())
        path = QFileDialog::getOpenFileName(this, "Open a trial",
                                            QSettings().value("folder", QDir::homePath()).toString(), trialFilter);
    if (path.isEmpty())
        return;
    try {
        Trial trial = loadTrial(path);
        if (path.startsWith(":/"))
            return open(std::make_unique<Document>(std::move(trial), Document::Origin::Example));
        // The trial that is open may be this very file, and must let go of it first.
        delete std::exchange(workspace_, nullptr);
        const auto work = askToRecover(canonicalPath(path), this);
        open(work ? std::make_unique<Document>(*work) : std::make_unique<Document>(path));
        rememberFile(canonicalPath(path));
    } catch (const Refusal& refusal) {
        if (!workspace_)
            showStart();
        showFailure(this, QFileInfo(path).fileName() + " could not be opened.", refusal.what());
    }
}

void MainWindow::open(std::unique_ptr<Document> document) {
    undo_.addStack(&document->undoStack());
    undo_.setActiveStack(&document->undoStack());
    connect(document.get(), &Document::fileChanged, this, &MainWindow::showState);
    setCentralWidget(workspace_ = new Workspace(std::move(document)));
    showState();
}

void MainWindow::import(const QStringList& paths) {
    Document& document = workspace_->document();
    if (!document.valid())
        return showFailure(this, "Nothing was imported.", "Put the marked entry right first.");
    const bool first = document.trial().looks.empty();
    importTables(document, this, paths);
    // A trial without looks opens on its plan, where nothing would show that it now has one.
    if (first && !document.trial().looks.empty())
        workspace_->showPage(Workspace::Monitor);
}

bool MainWindow::save(bool askWhere) {
    Document& document = workspace_->document();
    if (document.valid() && !askToRecordChanges(document, this))
        return false;
    QString path = document.path();
    if (document.valid() && (askWhere || path.isEmpty() || document.openElsewhere())) {
        path =
            askSavePath(this, "Save the trial", document.trial().title.empty() ? "trial" : qt(document.trial().title),
                        trialFilter, "trial.json");
        if (path.isEmpty())
            return false;
    }
    try {
        if (!document.valid())
            throw Refusal(document.problems());
        document.save(path);
        rememberFile(document.path());
        return true;
    } catch (const Refusal& refusal) {
        showFailure(this, "The trial was not saved.", refusal.what());
        return false;
    }
}

bool MainWindow::mayClose() {
    if (!workspace_ || !workspace_->document().modified())
        return true;
    const auto answer =
        QMessageBox::warning(this, "Midcourse", "This trial has changes that are not saved. Save them?",
                             QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(false));
}

void MainWindow::showState() {
    for (QAction* action : trialActions_)
        action->setEnabled(workspace_ != nullptr);
    const QString path = workspace_ ? workspace_->document().path() : QString();
    const QString name = path.isEmpty() ? "Not saved yet" : QFileInfo(path).fileName();
    setWindowTitle(workspace_ ? name + "[*] – Midcourse" : "Midcourse[*]");
    setWindowModified(workspace_ && workspace_->document().modified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayClose());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const auto urls = event->mimeData()->urls();
    if (!urls.empty() && std::ranges::all_of(urls, &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls())
        paths << url.toLocalFile();
    // A dialog must not open while the program that began the drag is still waiting.
    QTimer::singleShot(0, this, [this, paths] {
        if (paths.front().endsWith(".json", Qt::CaseInsensitive) || !workspace_)
            open(paths.front());
        else
            import(paths);
    });
}

} // namespace midcourse
