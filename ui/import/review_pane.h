#pragma once

#include "core/data/question.h"
#include "core/report/section.h"
#include "ui/import/table_preview.h"

class QGridLayout;

namespace midcourse {

class Card;
class SectionCard;
class Text;

/// The right side of an import: what is asked or wrong, the rows of a table, and what was read.
class ReviewPane : public QWidget {
public:
    struct Review {
        std::vector<std::string> alarms; ///< what must not be missed
        std::vector<std::string> cautions;
        std::vector<Section> sections;
    };

    ReviewPane();

    TablePreview& preview() const { return *preview_; }
    /// In place of a review.
    void say(const QString& message, Tone tone);
    void present(const Review& review);
    /// Above whatever is shown, until the next `say` or `present`.
    void ask(const TableQuestion& question, const std::function<void(const TableQuestion::Answer&)>& answered);
    void markStale();

private:
    void clearNotices();

    Card* question_;
    Text* asked_;
    QGridLayout* answers_;
    Card* alarm_;
    Text* alarmText_;
    Card* notice_;
    Text* message_;
    TablePreview* preview_;
    QWidget* sections_;
    std::vector<SectionCard*> cards_;
};

} // namespace midcourse
