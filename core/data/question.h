#pragma once

#include "core/trial/problem.h"
#include "core/trial/source.h"

#include <functional>

namespace midcourse {

/// Something that a table leaves open, in words that name no key, with the answers that settle it.
struct TableQuestion {
    struct Answer {
        std::string words;
        std::function<void(Source&)> give;
    };
    std::string words;
    std::vector<Answer> answers{};
};

/// A refusal that an answer would lift. Its message names the key to give.
class OpenQuestion : public Refusal {
public:
    OpenQuestion(const Problem& problem, TableQuestion question) : Refusal({problem}), question_(std::move(question)) {}

    const TableQuestion& question() const { return question_; }

private:
    TableQuestion question_;
};

/// The answer that gives one key this value.
template <class Member, class Value>
TableQuestion::Answer answer(std::string words, Member Source::* key, Value value) {
    return {std::move(words), [key, value = std::move(value)](Source& source) { source.*key = value; }};
}

/// Offers to take a value as meaning no result. `fact` is a sentence that says where it was found.
TableQuestion missingQuestion(const std::string& fact, std::string_view value);

/// The encodings that tables most often come in: a name for `encoding`, and one for people.
const std::vector<std::pair<std::string, std::string>>& usualEncodings();
/// `fault` follows the name of `what`: "has bytes that are not UTF-8". Each answer shows `sample` as it would read.
OpenQuestion encodingQuestion(const std::string& what, const std::string& fault, std::string_view sample);

} // namespace midcourse
