#include "tests/ui/window_fixture.h"

namespace midcourse {
namespace {

struct PriorNote : Window {
    std::string afterEditing(const std::function<void(QDialog&)>& edit) {
        openExample("vaccine");
        goTo("Plan");
        withDialogs([&] { click(window, "Edit prior 2"); }, {[&](QDialog& dialog) {
                        edit(dialog);
                        confirm(dialog, "Keep the changes");
                    }});
        return endpoint().priors[1].note;
    }
};

TEST_F(PriorNote, StaysWhileTheNumbersDo) {
    EXPECT_TRUE(afterEditing([](QDialog& dialog) {
                    type(dialog, "Name of the prior", "Doubter");
                }).ends_with("worth 20 events"));
}

TEST_F(PriorNote, LeavesWithTheNumbersThatItDescribes) {
    EXPECT_EQ(afterEditing([](QDialog& dialog) { type(dialog, "First shape", "80"); }), "");
}

TEST_F(PriorNote, CanBeKept) {
    const auto edit = [](QDialog& dialog) {
        type(dialog, "First shape", "8.3");
        settle();
        click(dialog, "Keep that justification");
        type(dialog, "Second shape", "11.7");
    };
    EXPECT_TRUE(afterEditing(edit).ends_with("worth 20 events"));
}

} // namespace

} // namespace midcourse
