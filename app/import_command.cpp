#include "app/command.h"

namespace midcourse {

std::vector<Command> importCommands() {
    return {};
}

} // namespace midcourse
