#include "ui/dialogs/export_dialog.h"

#include "core/report/figures/edited_figure.h"
#include "ui/dialogs/figure_forms.h"
#include "ui/dialogs/folder_dialog.h"
#include "ui/document/document.h"
#include "ui/figures/figure_export.h"
#include "ui/widgets/basics.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDir>
#include <QMimeData>
#include <QSettings>

namespace midcourse {
namespace {

/// Null in a dialog, whose figures are not the trial's own.
Document* documentOf(QWidget* widget) {
    for (; widget; widget = widget->isWindow() ? nullptr : widget->parentWidget())
        if (auto* document = widget->findChild<Document*>(QString(), Qt::FindDirectChildrenOnly))
            return document;
    return nullptr;
}

void putOnClipboard(const Section& section, const FigureFormat& format) {
    auto contents = std::make_unique<QMimeData>();
    contents->setImageData(figureImage(section, format));
    contents->setData("image/svg+xml", figureSvg(section, format));
    QApplication::clipboard()->setMimeData(contents.release());
}

class ExportDialog : public QDialog {
public:
    ExportDialog(QWidget* parent, std::vector<Section> sections)
        : QDialog(parent->window()), document_(documentOf(parent)), sections_(std::move(sections)),
          choices_(document_ ? document_->trial().figures : FigureChoices()) {
        setWindowTitle("Export figure");
        for (const Section& section : sections_)
            figure_->addItem(qt(section.title));
        figure_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        auto* fields = new QWidget;
        auto* rows = new QFormLayout(fields);
        rows->setContentsMargins({});
        rows->addRow("Figure", figure_);
        edit_.emplace(*rows);
        rows->addRow(new Text(document_ ? "All figures of this trial" : "Size and type", Text::Caption));
        format_.emplace(*rows, choices_.format);
        kind_->setCurrentIndex(std::clamp(QSettings().value("figure format").toInt(), 0, kind_->count() - 1));
        rows->addRow("Save as", kind_);
        rows->addRow(problem_);
        fields->setFixedWidth(fields->sizeHint().width());
        preview_->setFixedSize(620, 470);
        preview_->setAlignment(Qt::AlignCenter);
        preview_->setAccessibleName("Preview");
        auto* layout = new QVBoxLayout(this);
        layout->addLayout(row({fields, preview_}));
        save_->setDefault(true);
        layout->addLayout(row({copy_, all_, button("Undo this figure’s edits", [this] { showFigure({}); }), nullptr,
                               button("Cancel", [this] { reject(); }), save_}));
        connect(figure_, &QComboBox::currentIndexChanged, this, [this] { showFigure(choices_); });
        onAnyChange(this, [this] { showPreview(); });
        showFigure(choices_);
    }

private:
    const Section& section() const { return sections_[figure_->currentIndex()]; }
    Section editedSection() const { return edited(section(), edit_->edit()); }
    QString ending() const { return kind_->currentText().section(' ', 0, 0).toLower(); }

    void showFigure(const FigureChoices& choices) {
        edit_->show(section(), editFor(section(), choices));
        showPreview();
    }

    void showPreview() {
        choices_.format = format_->format();
        format_->enableResolution(ending() == "png" || ending() == "tiff");
        FigureFormat small = choices_.format;
        const QSizeF fitted = QSizeF(small.wide(), small.high()).scaled(preview_->size(), Qt::KeepAspectRatio);
        small.dpi = std::clamp(static_cast<int>(25.4 * fitted.width() * devicePixelRatio() / small.wide()), 30, 1200);
        QString problem;
        try {
            QPixmap picture = QPixmap::fromImage(figureImage(editedSection(), small));
            picture.setDevicePixelRatio(picture.width() / fitted.width());
            preview_->setPixmap(picture);
            choices_.keep(edit_->edit());
        } catch (const std::runtime_error& reason) {
            problem = reason.what();
            problem[0] = problem[0].toUpper();
        }
        problem_->setText(problem);
        for (QWidget* widget : std::initializer_list<QWidget*>{preview_, copy_, save_})
            widget->setEnabled(problem.isEmpty());
        all_->setEnabled(problem.isEmpty() && sections_.size() > 1);
    }

    void attempt(const std::function<void()>& action) {
        try {
            action();
        } catch (const Refusal& refusal) {
            return showFailure(this, "The figure was not exported.", refusal.what());
        }
        if (document_ && choices_ != document_->trial().figures)
            document_->edit("Edit figures", [this](Trial& trial) { trial.figures = choices_; });
        QSettings().setValue("figure format", kind_->currentIndex());
        accept();
    }

    void save() {
        if (const QString path = askSavePath(this, "Export figure", qt(section().title),
                                             ending().toUpper() + " (*." + ending() + ")", ending());
            !path.isEmpty())
            attempt([&] { exportFigure(editedSection(), choices_.format, path); });
    }

    void saveAll() {
        const QString folder = askFolder(this, "Export all figures");
        if (folder.isEmpty())
            return;
        // A new stem for each export, so that none replaces an earlier one.
        QString stem = "figure";
        for (int i = 2; !QDir(folder).entryList({stem + "-*"}).isEmpty(); ++i)
            stem = QString("figure%1").arg(i);
        attempt([&] { exportAllFigures(sections_, choices_, QDir(folder).filePath(stem + "." + ending())); });
    }

    Document* document_;
    std::vector<Section> sections_;
    FigureChoices choices_;
    std::optional<FigureEditRows> edit_;
    std::optional<FigureFormatRows> format_;
    QComboBox* figure_ = choiceBox("Figure", {});
    QComboBox* kind_ =
        choiceBox("Format", {"SVG (vector)", "PDF (vector)", "PNG (image)", "TIFF (image)", "CSV (the figure’s data)"});
    Text* problem_ = new Text({}, Text::Body, Tone::Harm);
    QLabel* preview_ = new QLabel;
    QPushButton* copy_ =
        button("Copy to clipboard", [this] { attempt([this] { putOnClipboard(editedSection(), choices_.format); }); });
    QPushButton* all_ = button("Save all in a folder…", [this] { saveAll(); });
    QPushButton* save_ = primary(button("Save…", [this] { save(); }));
};

} // namespace

void exportFigures(QWidget* parent, const std::vector<Section>& sections) {
    ExportDialog(parent, sections).exec();
}

void copyFigure(QWidget* parent, const Section& section) {
    const Document* document = documentOf(parent);
    const FigureChoices choices = document ? document->trial().figures : FigureChoices();
    try {
        putOnClipboard(edited(section, editFor(section, choices)), choices.format);
    } catch (const Refusal& refusal) {
        showFailure(parent, "The figure was not copied.", refusal.what());
    }
}

} // namespace midcourse
