#pragma once

#include "core/model/missing_assumption.h"
#include "ui/document/document.h"
#include "ui/document/runner.h"
#include "ui/widgets/basics.h"

namespace midcourse {

class FigureView;
class TableView;

/// What stands beside the plan's sentences: how the whole trial behaves, and its boundaries.
class Consequences : public QWidget {
public:
    /// `searches` are the buttons beneath the behaviour. `supply` leads to the entry for a missing assumption.
    Consequences(Document& document, Runner& runner, const std::vector<QWidget*>& searches,
                 std::function<void(const std::string& field)> supply);

    /// Marks what is shown as stale and, if the document is valid, starts computing what replaces it.
    void refresh();

protected:
    void hideEvent(QHideEvent* event) override;

private:
    struct Panel {
        Card* card = new Card;
        Text* title = word({}, Text::Title);
        TableView* table = nullptr;
        Text* remarks = new Text({}, Text::Small);
        Veil* veil = nullptr;
    };
    static Panel panel(const QString& title, const std::vector<QWidget*>& beside);
    static void present(const Panel& panel, const Section& section);
    void draw(const std::optional<Section>& section);
    void compute(const Runner::Post& post, const Trial& trial, std::size_t endpoint, bool charter);
    void explain(const std::string& reason, const std::string& missingField = {});
    void copyForProtocol();

    Document& document_;
    Runner& runner_;
    Runner copier_{nullptr};
    bool charter_ = false;
    std::optional<std::size_t> scenariosShown_;
    std::string missingField_;
    Text* method_ = word({}, Text::Small);
    Text* summary_ = new Text;
    Text* warnings_ = new Text({}, Text::Small, Tone::Caution);
    Text* copied_ = new Text({}, Text::Small);
    QPushButton* supply_;
    QPushButton* copy_ = button("Copy for the protocol", [this] { copyForProtocol(); });
    QPushButton* terms_;
    Panel behaviour_;
    Panel boundaries_;
    FigureView* figure_ = nullptr;
    Veil* figureVeil_ = nullptr;
};

} // namespace midcourse
