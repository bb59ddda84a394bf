#pragma once

#include "core/model/model.h"

namespace midcourse {

/// Another endpoint that a conclusion or a rule names, with its latest data at a look. Without a plan of its own it
/// takes the primary one's.
class Companion {
public:
    /// `endpoint` may be that of a locked plan.
    Companion(const Trial& trial, const Endpoint& endpoint, std::size_t look);

    const Model& model() const { return *model_; }
    const Data& data() const { return data_ ? *data_ : none_; }
    /// Whether it has yet to reach the end of its plan.
    bool unfinished() const;

private:
    Endpoint endpoint_;
    std::unique_ptr<Model> model_;
    const Data* data_ = nullptr;
    std::size_t look_ = 0; ///< of those data
    Data none_;
};

/// The final size. Throws NoResult if the endpoint has no plan.
Size plannedEnd(const Model& model, const Data& data);

/// A condition on another endpoint, made to fit that one's sizes. The protocol leaves the horizon of a prediction open,
/// and gives in its place, for a count, the size that the threshold is meant for.
Criterion fitted(Criterion condition, const Size& evaluated, const Size& enrolled, const Size& final);

} // namespace midcourse
