#include "ui/pages/monitor_sidebar.h"

#include "core/model/family.h"
#include "core/model/row_form.h"
#include "core/report/catalogue.h"
#include "ui/dialogs/record_dialogs.h"
#include "ui/dialogs/what_if_dialog.h"
#include "ui/figures/plot_frame.h"
#include "ui/forms/data_form.h"
#include "ui/pages/look_view_choice.h"

#include <QDate>
#include <QPainter>
#include <QScrollArea>

namespace midcourse {
namespace {

/// The line with which figures draw a prior.
class StrokeSample : public QWidget {
public:
    explicit StrokeSample(std::size_t prior) : prior_(prior) { setFixedSize(36, 12); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QFont sized = font();
        sized.setPixelSize(fontInfo().pixelSize());
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(
            FigureStyle{Theme::screen(), sized}.pen(Tone::Plain, strokeOf(prior_), prior_ == 0 ? 1.3 : 0.85));
        painter.drawLine(0, height() / 2, width(), height() / 2);
    }

private:
    std::size_t prior_;
};

/// A choice of what the pages show, which is no edit.
QComboBox* selector(Form& form, const QString& name, const std::function<QStringList()>& options,
                    const std::function<std::size_t()>& current, const std::function<void(std::size_t)>& select) {
    QComboBox* box = form.choice(name, {}, [=](const Trial&) { return options(); },
                                 {[=](const Trial&) { return static_cast<int>(current()); }, [](Trial&, int) {}});
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    QObject::connect(box, &QComboBox::currentIndexChanged, &form, select);
    return box;
}

/// The data as they were locked, where those are shown and the fields would hold corrected ones. Otherwise null.
const SeenResults* dataBeforeCorrection(const Document& document) {
    if (!document.look())
        return nullptr;
    const Look& look = document.trial().looks[*document.look()];
    if (!look.locked || look.data == look.locked->data || document.lookView() == LookView::Revised)
        return nullptr;
    const auto& results = look.locked->results;
    const auto seen =
        std::ranges::find(results, document.trial().endpoints[document.endpoint()].name, &SeenResults::name);
    return seen == results.end() ? nullptr : &*seen;
}

QString dataInWords(const Document& document) {
    const Trial& trial = document.trial();
    const Endpoint& endpoint = trial.endpoints[document.endpoint()];
    const Data* data = document.look() ? trial.looks[*document.look()].find(endpoint.name) : nullptr;
    return data ? qt(capitalised(describeData(*makeModel(trial, endpoint), *data))) : "Not looked at this time";
}

/// The width at which the labels of the data's fields keep to one line.
int digitsAcross(const Trial& trial) {
    if (trial.arms.size() == 1)
        return 32;
    if (std::ranges::any_of(trial.endpoints, [](const Endpoint& each) { return !levelsOf(each).empty(); }))
        return trial.arms.size() == 3 ? 50 : 42;
    return isJudgedByArm(trial) ? 36 : 39;
}

} // namespace

MonitorSidebar::MonitorSidebar(Document& document, bool simulated, ViewOptions& view, std::function<void()> viewChanged)
    : simulated_(simulated), view_(view), viewChanged_(std::move(viewChanged)) {
    const auto shape = [&document] {
        std::string text = dataShape(document) + std::to_string(document.endpoint()) +
                           (dataBeforeCorrection(document) ? " as locked" : "");
        for (const Prior& prior : document.trial().endpoints[document.endpoint()].priors)
            text += "\n" + prior.name;
        return text;
    };
    QScrollArea* area = scrolling(new FormHost(document, shape, [this](Form& form) { build(form); }));
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    body()->addWidget(area, 1);
    QPushButton* whatIf = button("What if…", [this, &document] { askWhatIf(document, this); });
    const auto locked = [&document] { return document.look() && document.trial().looks[*document.look()].locked; };
    QPushButton* record =
        button({}, [this, &document, locked] { (locked() ? askForDecision : askToLock)(document, this); });
    const auto showState = [=, &document] {
        whatIf->setEnabled(document.valid());
        record->setEnabled(document.valid() && document.look());
        record->setText(locked() ? "Decision…" : "Lock this look…");
    };
    connect(&document, &Document::changed, this, showState);
    showState();
    body()->addLayout(row({whatIf, record}));
    if (simulated) {
        whatIf->hide();
        record->hide();
    }
    body()->setContentsMargins(12, 10, 12, 10);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * digitsAcross(document.trial()));
}

void MonitorSidebar::build(Form& form) {
    Document& document = form.document();
    QVBoxLayout& layout = *form.body();
    const auto caption = [&](const QString& text) {
        layout.addSpacing(layout.isEmpty() ? 0 : 8);
        auto* label = new Text(text, Text::Caption);
        layout.addWidget(label);
        return label;
    };
    caption("Look");
    if (document.look()) {
        const auto titles = [&document] {
            QStringList all;
            for (std::size_t look = 0; look < document.trial().looks.size(); ++look) {
                const QDate date = QDate::fromString(qt(document.trial().looks[look].date), Qt::ISODate);
                all.append(qt(lookTitle(document.trial(), look, false)) + QLocale::c().toString(date, " · d MMM yyyy"));
            }
            return all;
        };
        QPushButton* add = button("+", [this, &document] { addLook(document, *this); });
        add->setAccessibleName("Add a look");
        add->setToolTip("Add a look");
        add->setFixedWidth(28);
        layout.addLayout(row({selector(
                                  form, "Look", titles, [&document] { return *document.look(); },
                                  [&document](std::size_t look) { document.selectLook(look); }),
                              add}));
        if (simulated_)
            add->hide();
        layout.addWidget(lookViewChoice(document));
    } else {
        layout.addWidget(new Text("There are no data yet, so these are the results of the prior.", Text::Small));
        layout.addWidget(primary(button("Add the first look", [this, &document] { addLook(document, *this); })));
    }
    const auto& endpoints = document.trial().endpoints;
    // A name keeps its case, since it may end in a unit.
    if (endpoints.size() == 1 && document.look())
        caption({})->setText(qt(endpoints.front().name));
    if (endpoints.size() > 1) {
        caption("Endpoint");
        QStringList names;
        for (const Endpoint& endpoint : endpoints)
            names.append(qt(endpoint.name));
        layout.addWidget(selector(
            form, "Endpoint", [names] { return names; }, [&document] { return document.endpoint(); },
            [&document](std::size_t index) { document.selectEndpoint(index); }));
    }
    if (simulated_) {
        auto* data = new Text;
        form.onRefresh([data, &document] { data->setText(dataInWords(document)); });
        layout.addWidget(data);
    } else if (const SeenResults* seen = dataBeforeCorrection(document)) {
        layout.addWidget(new Text(qt(seen->data)));
        layout.addWidget(new Text("Choose “With later changes” to see or change the corrected data.", Text::Small));
    } else if (document.look()) {
        addDataFields(form, layout, {*document.look(), document.endpoint(), false});
    }
    viewOptions_ = new QWidget;
    auto& options = *new QVBoxLayout(viewOptions_);
    options.setContentsMargins(0, 8, 0, 0);
    options.setSpacing(layout.spacing());
    layout.addWidget(viewOptions_);
    options.addWidget(new Text("Priors shown", Text::Caption));
    addPriors(form, options);
    options.addSpacing(8);
    options.addWidget(new Text("Also show", Text::Caption));
    options.addWidget(
        viewToggle("The analysis prior’s curve", view_.showPrior, [this](bool on) { view_.showPrior = on; }));
    options.addWidget(
        viewToggle("The likelihood", view_.showLikelihood, [this](bool on) { view_.showLikelihood = on; }));
    if (endpoints[document.endpoint()].measure == Measure::Rate)
        options.addWidget(viewToggle("Estimates as odds", view_.odds, [this](bool on) { view_.odds = on; }));
    layout.addStretch(1);
    showViewOptions(showsViewOptions_);
}

void MonitorSidebar::showViewOptions(bool shown) {
    showsViewOptions_ = shown;
    if (viewOptions_)
        viewOptions_->setHidden(!shown);
}

void MonitorSidebar::addPriors(Form& form, QVBoxLayout& layout) {
    descriptions_.clear();
    const auto& priors = form.trial().endpoints[form.document().endpoint()].priors;
    for (std::size_t i = 0; i < priors.size(); ++i) {
        const std::string name = priors[i].name;
        QCheckBox* shown = viewToggle(literal(name) + (i == 0 ? " (analysis)" : ""),
                                      i == 0 || !view_.hiddenPriors.contains(name), [this, name](bool on) {
                                          on ? static_cast<void>(view_.hiddenPriors.erase(name))
                                             : static_cast<void>(view_.hiddenPriors.insert(name));
                                      });
        if (i == 0)
            connect(shown, &QCheckBox::clicked, shown, [shown] { shown->setChecked(true); });
        shown->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* entry = new QVBoxLayout;
        entry->setSpacing(0);
        auto* line = row({shown, new StrokeSample(i)});
        line->setStretch(0, 1);
        entry->addLayout(line);
        Text* description = descriptions_[name] = new Text(" ", Text::Small);
        description->setIndent(21);
        entry->addWidget(description);
        layout.addLayout(entry);
    }
}

QCheckBox* MonitorSidebar::viewToggle(const QString& text, bool on, const std::function<void(bool)>& set) {
    auto* box = new QCheckBox(text);
    box->setChecked(on);
    connect(box, &QCheckBox::toggled, this, [this, set](bool checked) {
        set(checked);
        viewChanged_();
    });
    return box;
}

void MonitorSidebar::describePriors(const std::map<std::string, std::string>& descriptions) {
    for (const auto& [name, label] : descriptions_)
        label->setText(descriptions.contains(name) ? qt(descriptions.at(name)) : "Added after this look was locked");
}

} // namespace midcourse
