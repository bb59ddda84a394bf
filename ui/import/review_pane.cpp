#include "ui/import/review_pane.h"

#include "core/report/numbers.h"
#include "ui/import/form_words.h"
#include "ui/widgets/section_card.h"

#include <QGridLayout>

namespace midcourse {

ReviewPane::ReviewPane()
    : question_(new Card), asked_(new Text), answers_(new QGridLayout), alarm_(new Card), alarmText_(new Text),
      notice_(new Card), message_(new Text), preview_(new TablePreview), sections_(new QWidget) {
    sections_->setLayout(new QVBoxLayout);
    sections_->layout()->setContentsMargins({});
    question_->setTone(Tone::Favourable, true);
    question_->body()->addWidget(asked_);
    question_->body()->addLayout(answers_);
    alarm_->setTone(Tone::Harm, true);
    alarm_->body()->addWidget(alarmText_);
    notice_->body()->addWidget(message_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{question_, alarm_, notice_, sections_})
        layout->addWidget(part);
    layout->addWidget(preview_, 1);
    preview_->setMinimumHeight(12 * fontMetrics().height());
    say({}, Tone::Neutral);
}

void ReviewPane::clearNotices() {
    question_->hide();
    alarm_->hide();
    // One of them may be the button whose click led here.
    while (QLayoutItem* item = answers_->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
}

void ReviewPane::say(const QString& message, Tone tone) {
    clearNotices();
    sections_->hide();
    message_->setText(message);
    notice_->setTone(tone);
    notice_->setVisible(!message.isEmpty());
}

void ReviewPane::present(const Review& review) {
    QStringList cautions;
    for (const std::string& caution : review.cautions)
        cautions << "Caution: " + inFormWords(caution);
    say(cautions.join('\n'), Tone::Caution);
    alarmText_->setText(qt(listText(review.alarms, "\n", "\n")));
    alarm_->setVisible(!review.alarms.empty());
    while (cards_.size() < review.sections.size())
        sections_->layout()->addWidget(cards_.emplace_back(new SectionCard));
    for (std::size_t i = 0; i < cards_.size(); ++i) {
        if (i < review.sections.size())
            cards_[i]->setSection(review.sections[i]);
        cards_[i]->setVisible(i < review.sections.size());
    }
    sections_->show();
}

void ReviewPane::ask(const TableQuestion& question, const std::function<void(const TableQuestion::Answer&)>& answered) {
    asked_->setText(qt(capitalised(question.words)));
    constexpr std::size_t lettersInRow = 90;
    std::size_t longest = 1;
    for (const TableQuestion::Answer& answer : question.answers)
        longest = std::max(longest, answer.words.size());
    const int across = static_cast<int>(std::clamp<std::size_t>(lettersInRow / longest, 1, 4));
    for (const TableQuestion::Answer& answer : question.answers) {
        QPushButton* choice = button(literal(answer.words), [=] { answered(answer); });
        choice->setAutoDefault(false);
        choice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        const int place = answers_->count();
        answers_->addWidget(choice, place / across, place % across);
    }
    question_->show();
}

void ReviewPane::markStale() {
    for (SectionCard* card : cards_)
        card->markStale();
}

} // namespace midcourse
