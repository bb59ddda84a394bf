#pragma once

#include "core/data/cell_text.h"
#include "core/report/numbers.h"
#include "core/trial/problem.h"

namespace midcourse {

/// What a reader should know of how a table was read. These may quote the table, so the trial does not keep them.
struct Remarks {
    std::vector<std::string> notes;
    std::vector<std::string> cautions; ///< what may be a mistake
};

/// Counts rows by a value, for a remark. It refers to the values.
class Tally {
public:
    void add(std::string_view value) {
        constexpr std::size_t mostNamed = 5;
        ++total_;
        if (counts_.size() < mostNamed || counts_.contains(value))
            ++counts_[value];
    }
    long long total() const { return total_; }
    /// "“Low dose” (84) and blank (2)"
    std::string text() const {
        std::vector<std::string> parts;
        long long others = total_;
        for (const auto& [value, count] : counts_) {
            parts.push_back(cited(value) + " (" + groupedText(count) + ")");
            others -= count;
        }
        if (others > 0)
            parts.push_back("others (" + groupedText(others) + ")");
        return listText(parts);
    }

private:
    std::map<std::string_view, long long> counts_;
    long long total_ = 0;
};

} // namespace midcourse
