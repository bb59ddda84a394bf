#pragma once

#include "core/data/proposal.h"
#include "ui/document/document.h"
#include "ui/import/review_pane.h"
#include "ui/import/source_panel.h"

#include <QDialog>

class QCheckBox;
class QPushButton;

namespace midcourse {

class Entry;

/// Maps the tables of one cut and shows what they give, before anything is added to the trial.
class CutDialog : public QDialog {
public:
    CutDialog(QWidget* parent, const Document& document, std::shared_ptr<const Tables> tables);
    ~CutDialog() override;

    /// It has no trial while something is still open.
    const ImportProposal& proposal() const { return proposal_; }

private:
    void layOut();
    void addPanels(Trial draft, std::size_t shownEndpoint);
    void addEndpointTicks();
    void showPanel();
    void takeOverLook();
    std::optional<std::size_t> chosenLook() const;
    /// All of them; or of a single file, the one shown and those that are ticked.
    std::vector<SourcePanel*> panelsInUse() const;
    SourcePanel& shownPanel() const;
    void recompute();
    void propose(const std::vector<std::size_t>& endpoints);
    void askToConfirm();
    std::string nameOf(const SourcePanel& panel) const;
    /// Says what is wrong or still to choose in a mapping, and offers to show it.
    void pointTo(const SourcePanel* panel, const std::string& words);
    void ask(TableQuestion question, SourcePanel* panel);
    void present(const ImportProposal& proposal, const ReviewPane::Review& review);
    SourcePanel* panelOf(TableOwner owner) const;
    void allowAccepting();

    TrialPtr trial_;
    std::shared_ptr<const Tables> tables_;
    bool namesTables_;
    Trial draft_;
    ImportProposal proposal_;
    bool questionOpen_ = false;

    QComboBox* look_;
    Entry* label_;
    Entry* cutOff_;
    QComboBox* part_;
    QWidget* panelPlace_;
    std::vector<SourcePanel*> panels_;
    std::vector<QCheckBox*> alsoRead_; ///< for each panel, if there is a single file
    ReviewPane* review_;
    QCheckBox* confirmed_;
    Text* meaning_;
    QPushButton* save_;
    QPushButton* accept_;
    Runner runner_{nullptr};
};

} // namespace midcourse
