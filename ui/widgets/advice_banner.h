#pragma once

#include "core/report/advice_words.h"
#include "ui/widgets/basics.h"

namespace midcourse {

/// The advice, its reason, a line for each endpoint, and any conflict.
class AdviceBanner : public Card {
public:
    explicit AdviceBanner(const QString& caption = "Advice to the committee");

    void setVerdict(const TrialVerdict& verdict);
    const TrialVerdict& verdict() const { return verdict_; }
    void markStale(bool atOnce = false) { veil_->lower(atOnce); }
    bool stale() const { return veil_->stale(); }

private:
    TrialVerdict verdict_;
    Text* headline_;
    std::vector<Text*> lines_;
    Card* alarm_;
    Text* conflicts_;
    Veil* veil_;
};

/// A shape for each kind of advice, so that colour is never the only signal.
QString symbolOf(std::optional<Guidance> guidance);

} // namespace midcourse
